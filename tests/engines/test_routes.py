"""The way to a server, for a URL and for --api alike: interim replies, certificates and proxies."""

import os
import socket
import ssl
import time
from base64 import b64encode
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives import serialization

from tcpverify import audit
from tcpverify.engines.api.pace import Pace
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.proxy import proxy_for
from tcpverify.engines.transport import PASSPHRASE_VARIABLE
from tcpverify.game.errors import InputError
from tcpverify.game.loader import DEFAULT_SPEC
from tests.brief import brief_audit, run
from tests.engines.api import house
from tests.engines.proxy import proxying
from tests.engines.server import HOST, certificate, serving

PASSWORD, PASSPHRASE = "s3cr/t-Pa55", "open sesame, 7 times"
LOGIN, BASIC = "ci-runner:s3cr%2Ft-Pa55@", b64encode(f"ci-runner:{PASSWORD}".encode()).decode()


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    """No proxy but a test's own is named, and no name is looked up."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")] + [PASSPHRASE_VARIABLE]:
        monkeypatch.delenv(name, raising=False)
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *rest: look_up("127.0.0.1", *rest))
    monkeypatch.setattr("tcpverify.engines.retries.BACK_OFF", (0.001,) * 5)
    monkeypatch.setattr("tcpverify.engines.http._CLOSING_SECONDS", 0.01)
    monkeypatch.setattr("tcpverify.engines.api.connection._CLOSING_SECONDS", 0.01)


@pytest.fixture
def walled(monkeypatch):
    """HOST cannot be reached directly."""
    look_up = socket.getaddrinfo

    def not_the_host(host, *rest):
        if host == HOST:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, *rest)

    monkeypatch.setattr(socket, "getaddrinfo", not_the_host)


@pytest.fixture
def pems(tmp_path):
    """A plain authority, with no key usage or key identifiers, and what it signed."""
    authority = certificate(tmp_path / "authority.pem", authority=True)
    signed = {name: certificate(tmp_path / f"{name}.pem", issuer=authority) for name in ("server", "client")}
    return SimpleNamespace(authority=authority, stranger=certificate(tmp_path / "stranger.pem"), **signed)


@pytest.fixture(params=["url", "api"])
def game(request, tmp_path):
    """Serves a game as HOST. Gives `ask`, which gets one right answer from it, its `words` and the `headers` it saw."""

    @contextmanager
    def by_url(interim=b"", **tls):
        def ask(**options):
            with find_engine(url, DEFAULT_SPEC, **options).start() as engine:
                assert bytes(engine.request("classify", {"cases": ["7c7dKh"]}, 1)[0]) == b'"pair"'

        with serving(lambda call: call.wfile.write(interim) < 0, **tls) as server:
            url = server.url.replace("127.0.0.1", HOST)
            yield SimpleNamespace(ask=ask, words=[url], headers=lambda: [seen[1] for seen in server.seen])

    @contextmanager
    def by_api(interim=b"", **tls):
        def ask(**options):
            with find_engine(None, DEFAULT_SPEC, api=file, **options).start() as engine:
                house.do(engine, "open", balance=1)
                assert house.do(engine, "deal", bets={"ante": 100})["balance"] == 999_900

        with house.serving(casino := house.House(interim=interim), tmp_path, **tls) as file:
            file.write_text(file.read_text().replace("127.0.0.1", HOST))
            yield SimpleNamespace(ask=ask, words=["--api", file], headers=lambda: [r.headers for r in casino.requests])

    return by_url if request.param == "url" else by_api


def test_an_interim_reply_is_passed_over(game):
    with game(b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n") as served:
        served.ask()


def test_an_api_is_left_alone_until_a_date_with_no_zone_in_utc(tmp_path, monkeypatch):
    pauses, date = [], time.asctime(time.gmtime(time.time() + 25))
    monkeypatch.setattr(Pace, "turned_away", lambda self, pause, patience: pauses.append(pause))
    with house.started(house.House(meddle=lambda _: not pauses and (429, {}, ("Retry-After", date))), tmp_path) as api:
        try:
            with monkeypatch.context() as patch:
                patch.setenv("TZ", "EAST-9")
                time.tzset()
                house.do(api, "open", balance=1)
        finally:
            time.tzset()
    assert 5 < pauses[0] <= 25


@pytest.mark.parametrize("installed", [False, True])
def test_a_plain_private_authority_is_trusted_under_the_defaults_of_python_3_13(game, pems, monkeypatch, installed):
    def strict(create=ssl.create_default_context, **options):
        context = create(**options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    monkeypatch.setenv("SSL_CERT_FILE", str(pems.authority if installed else pems.stranger))
    with game(pem=pems.server) as served:
        served.ask(ca_bundle=None if installed else pems.authority)


@pytest.mark.parametrize(
    ("made", "bundle", "hint"),
    [
        ({}, None, "give a private authority with --ca-bundle"),
        ({}, "stranger", r"\S+stranger.pem must hold the root"),
        ({"address": "127.0.0.2", "host": "other.test"}, "authority", "the URL's host must be among"),
        ({"days": -1}, "authority", "renew it"),
    ],
)
def test_the_hint_for_an_untrusted_certificate_follows_its_cause(game, pems, made, bundle, hint):
    with game(pem=certificate(pems.server, issuer=pems.authority, **made)) as served:
        with pytest.raises(ProtocolError, match=f"not trusted.*Hint: {hint}") as caught:
            served.ask(ca_bundle=bundle and getattr(pems, bundle))
        assert not served.headers()
    assert ("--ca-bundle" in str(caught.value)) == (bundle is None)


def locked_key(pem):
    """Moves the key to a file of its own, under PASSPHRASE."""
    data, key = pem.read_bytes(), pem.with_suffix(".key")
    lock = serialization.BestAvailableEncryption(PASSPHRASE.encode())
    private = serialization.load_pem_private_key(data, None)
    key.write_bytes(private.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, lock))
    pem.write_bytes(data[data.index(b"-----BEGIN CERTIFICATE") :])
    return key


def test_a_client_certificate_is_shown(game, pems, monkeypatch):
    with game(pem=pems.server, clients=pems.authority) as served:
        with pytest.raises(ProtocolError, match="give it with --client-cert"):
            served.ask(ca_bundle=pems.authority)
        with pytest.raises(ProtocolError, match=r"server trusts \S+stranger.pem"):
            served.ask(ca_bundle=pems.authority, client_cert=pems.stranger)
        assert not served.headers()
        pems.client.write_bytes(b"\xef\xbb\xbf" + pems.client.read_bytes().replace(b"\n", b"\r\n"))
        served.ask(ca_bundle=pems.authority, client_cert=pems.client)
        monkeypatch.setenv(PASSPHRASE_VARIABLE, f"{PASSPHRASE}\n")
        served.ask(ca_bundle=pems.authority, client_cert=pems.client, client_key=locked_key(pems.client))


@pytest.mark.parametrize(
    ("cert", "key", "passphrase", "says"),
    [
        ("client.pem", "client.key", "", f"is locked. Set {PASSPHRASE_VARIABLE}"),
        ("client.pem", "client.key", "a wrong guess", "does not unlock"),
        ("stranger.pem", "client.key", PASSPHRASE, "not that of the first certificate"),
        ("client.pem", None, "", "holds no private key.*--client-key"),
        ("client.key", "client.pem", "", "holds no certificate.*pkcs12"),
        ("wide.pem", None, "", "not UTF-16"),
        ("damaged.pem", None, "", "cannot be used"),
        ("missing.pem", None, "", "Cannot read the client's certificate missing.pem"),
        ("client.pem", f"-----BEGIN PRIVATE KEY-----\n{PASSPHRASE}", "", "given as text"),
        (None, "client.key", "", "--client-key needs --client-cert"),
    ],
)
def test_a_client_certificate_that_cannot_be_used_is_explained(pems, monkeypatch, cert, key, passphrase, says):
    monkeypatch.chdir(pems.client.parent)
    monkeypatch.setenv(PASSPHRASE_VARIABLE, passphrase)
    locked_key(pems.client)
    pems.client.with_stem("wide").write_text(pems.stranger.read_text(), "utf-16")
    pems.client.with_stem("damaged").write_text(pems.stranger.read_text().replace("\nMI", "\n"))
    with serving(pem=pems.server) as server, pytest.raises(InputError, match=says) as caught:
        audit(server.url, client_cert=cert, client_key=key)
    assert PASSPHRASE not in str(caught.value)
    assert "guess" not in str(caught.value)


def test_a_client_certificate_is_only_for_https(game, pems):
    with game() as served, pytest.raises(InputError, match="--client-cert needs an https"):
        served.ask(client_cert=pems.client)
    with pytest.raises(InputError, match="--client-cert is only for"):
        find_engine(None, DEFAULT_SPEC, client_cert=pems.client)


def test_the_settings_name_the_certificate_but_not_its_passphrase(pems, monkeypatch):
    monkeypatch.setenv(PASSPHRASE_VARIABLE, PASSPHRASE)
    config = locked_key(pems.client).with_name("tcpverify.toml")
    with serving(pem=pems.server, clients=pems.authority) as server:
        files = 'ca_bundle = "authority.pem"\nclient_cert = "client.pem"\nclient_key = "client.key"'
        config.write_text(f'engine = "{server.url}"\n{files}')
        assert "hello: ok" in run("smoke", "--config", config).stdout
        # Another engine is not shown this one's certificate.
        assert "--client-cert" in run("smoke", "--config", config, "--ca-bundle", pems.authority, server.url).stdout
    config.write_text(f'client_key_passphrase = "{PASSPHRASE}"')
    said = run("smoke", "--config", config).stderr
    assert PASSPHRASE_VARIABLE in said
    assert PASSPHRASE not in said


@pytest.mark.parametrize(
    ("variable", "tls", "proxy_tls"),
    [("http_proxy", False, False), ("HTTPS_PROXY", True, False), ("ALL_PROXY", True, True)],
)
def test_a_tunnel_leads_through_the_proxy(walled, game, pems, monkeypatch, variable, tls, proxy_tls):
    both_ways = {"pem": pems.server, "clients": pems.authority} if tls else {}
    with game(**both_ways) as served, proxying(proxy_tls and pems.server) as proxy:
        monkeypatch.setenv(variable, proxy.url.replace("://", f"://{LOGIN}"))
        served.ask(**{"ca_bundle": pems.authority, "client_cert": pems.client} if tls else {})
    assert set(proxy.seen) == {(served.headers()[0]["Host"], f"Basic {BASIC}")}
    assert not any("Proxy-Authorization" in headers for headers in served.headers())


@pytest.mark.parametrize("scheme", ["http", "socks5"])
def test_a_server_that_can_be_reached_directly_still_is(game, monkeypatch, scheme):
    with game() as served, proxying() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("http", scheme))
        served.ask()
    assert not proxy.seen


@pytest.mark.parametrize(("variable", "exempt"), [("https_proxy", ""), ("http_proxy", f"other.test, {HOST}")])
def test_a_proxy_for_other_servers_is_not_used(game, walled, monkeypatch, variable, exempt):
    with game() as served, proxying() as proxy:
        monkeypatch.setenv(variable, proxy.url)
        monkeypatch.setenv("NO_PROXY", exempt)
        with pytest.raises(ProtocolError, match="Cannot reach"):
            served.ask()
    assert not proxy.seen


@pytest.mark.parametrize(
    ("host", "exempt", "direct"),
    [
        *[(host, "", True) for host in ("localhost", "game.localhost", "127.0.0.2", "::1")],
        *[(HOST, entry, True) for entry in ("*", "a,*", "TEST", ".test", "*.test", f"a {HOST}:443")],
        *[(HOST, entry, False) for entry in ("", ",", "me.test", f"{HOST}:80", "192.0.2.0/24")],
        *[("192.0.2.7", entry, True) for entry in ("192.0.2.7", "192.0.2.7:443", "192.0.2.0/24")],
        ("192.0.2.7", "192.0.2.8/29", False),
        ("2001:db8::7", "[2001:db8::7]:443", True),
    ],
)
def test_no_proxy_is_read_as_other_tools_read_it(monkeypatch, host, exempt, direct):
    monkeypatch.setenv("https_proxy", "127.0.0.1:3128")  # only chosen here, never reached
    monkeypatch.setenv("no_proxy", exempt)
    assert (proxy_for("https", host, 443, None) is None) == direct


@pytest.mark.parametrize(("status", "says"), [(407, "password@ in HTTP_PROXY"), (403, "CONNECT"), (500, "is running")])
def test_a_proxys_refusal_is_not_the_games(walled, game, monkeypatch, status, says):
    with game() as served, proxying(refusal=status) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("://", f"://{LOGIN}"))
        with pytest.raises(ProtocolError, match=rf"the proxy 127.0.0.1:\d+ answered {status}.*{says}") as caught:
            served.ask()
    assert BASIC not in str(caught.value)
    assert (len(proxy.seen) > 1) == (status == 500)


def test_a_proxy_that_is_down_leaves_the_audit_incomplete(walled, game, tmp_path, monkeypatch):
    with game() as served, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://{LOGIN}127.0.0.1:{deaf.getsockname()[1]}")
        done, result = brief_audit(tmp_path / "out", *served.words)
    assert (done.returncode, result["findings"], served.headers()) == (3, [], [])
    assert "Cannot reach the proxy" in done.stdout
    written = done.stdout + done.stderr + "".join(file.read_text("utf-8") for file in (tmp_path / "out").iterdir())
    assert not any(secret in written for secret in ("Pa55", "ci-runner", BASIC))


def test_an_echo_of_the_proxys_login_is_hidden(walled, monkeypatch):
    with serving(lambda call: call.send(400, f"{PASSWORD} {BASIC}".encode())) as server, proxying() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url.replace("://", f"://{LOGIN}"))
        assert "[hidden] [hidden]" in run("smoke", server.url.replace("127.0.0.1", HOST)).stdout


def test_a_hang_behind_a_proxy_is_the_engines(walled, monkeypatch):
    with serving(lambda call: call.cases and call.hang()) as server, proxying() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        target = find_engine(server.url.replace("127.0.0.1", HOST), DEFAULT_SPEC)
        with target.start() as engine, pytest.raises(EngineFault):
            engine.request("classify", {"cases": ["7c7dKh"]}, 1, 0.2)
    assert len(proxy.seen) == 2  # the second asks whether the host is still there


@pytest.mark.parametrize("url", ["socks5://me:Pa55@127.0.0.1", "http://me:Pa55/x@127.0.0.1", "Pa55:12#@127.0.0.1"])
def test_a_proxy_that_cannot_be_used_is_named_by_its_variable(walled, game, monkeypatch, url):
    monkeypatch.setenv("all_proxy", url)
    with game() as served, pytest.raises(ProtocolError, match="ALL_PROXY cannot be used") as caught:
        served.ask()
    assert "pa55" not in str(caught.value).lower()
