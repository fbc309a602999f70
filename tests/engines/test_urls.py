"""What is made of an odd URL. Only the last test connects, and to its own server."""

import pytest

from tcpverify.engines.launch import find_engine
from tcpverify.engines.urls import read_url
from tcpverify.game.errors import InputError
from tcpverify.game.loader import DEFAULT_SPEC
from tests.engines.server import serving


@pytest.mark.parametrize(
    ("text", "host", "port", "header"),
    [
        (" HTTP://Game.Example ", "game.example", 80, "game.example"),
        ("https://game.example:443", "game.example", 443, "game.example"),
        ("https://game.example:80", "game.example", 80, "game.example:80"),
        ("http://game_1.example.:", "game_1.example.", 80, "game_1.example."),
        ("http://BÜCHER.example:81", "xn--bcher-kva.example", 81, "xn--bcher-kva.example:81"),
        ("http://faß.example", "xn--fa-hia.example", 80, "xn--fa-hia.example"),
        ("http://[::1]", "::1", 80, "[::1]"),
        ("http://ann:p@ss@[2001:db8::1]:8080", "2001:db8::1", 8080, "[2001:db8::1]:8080"),
    ],
)
def test_a_host_is_sent_in_ascii_and_a_usual_port_is_left_out(text, host, port, header):
    url = read_url(text)
    assert (url.host, url.port, url.host_header) == (host, port, header)


@pytest.mark.parametrize(
    ("tail", "target"),
    [
        ("", "/"),
        ("?a=1", "/?a=1"),
        ("/a?#b", "/a"),
        ("/a b/é?c d=é&e[]=/../", "/a%20b/%C3%A9?c%20d=%C3%A9&e[]=/../"),
        ("/a%20b/%2e%2e//c/", "/a%20b/%2e%2e//c/"),
        ("/a/./b/../c", "/a/c"),
        ("/../..", "/"),
    ],
)
def test_a_path_and_a_query_are_encoded_once(tail, target):
    assert read_url("http://game.example" + tail).target == target


def test_the_name_holds_no_login_and_no_query():
    url = read_url("https://%C3%A4nn:p%40ss@Bücher.example:443/a b?key=hush#part")
    assert (url.name, url.user, url.password) == ("https://Bücher.example:443/a%20b", "änn", "p@ss")


@pytest.mark.parametrize(
    "place",
    [
        *("", "a b", "a..b", "a" * 64, "a\\b", "☃.example", "999.0.0.1", "127.0.0.01"),
        *("::1", "[::1", "[::g]", "[v1.a]", "a[::1]", "[::1]a"),
        *("a:65536", "a:-1", "a:+80", "a:hush", "a:80:80", "ann:hush/x@a", "\udcff:hush@a", "a/\udcff"),
    ],
    ids=ascii,
)
def test_a_url_that_cannot_be_read_is_refused_and_not_quoted(place):
    with pytest.raises(InputError, match="cannot be read") as caught:
        read_url(f"http://{place}?key=hush")
    assert "hush" not in str(caught.value)


def test_the_server_gets_the_encoded_target_and_its_own_host():
    targets = []

    def note(call):
        targets.append(call.path)
        call.send(200, b'{"id":1,"protocol":1}')

    with serving(note) as server:
        place = server.url.split("/")[2]
        find_engine(f"http://{place}/x/../a b?é=1", DEFAULT_SPEC).start().close()
    assert targets == ["/a%20b?%C3%A9=1"]
    assert server.seen[0][1].get_all("Host") == [place]
