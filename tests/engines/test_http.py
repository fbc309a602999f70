import json
import socket
import subprocess
import sys
import time
from email.utils import formatdate
from threading import Event

import pytest

from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, SessionLost
from tcpverify.engines.retries import BACK_OFF
from tcpverify.game.cards import split_cards
from tcpverify.game.loader import DEFAULT_SPEC
from tests.brief import brief_audit, timing_only
from tests.engines.server import certificate, losing, serving

HANDS = ("--only", "hands")
OPEN, CHIP = {"do": "open", "balance": 10_000}, {"do": "chip", "seat": 0, "wager": "ante", "amount": 500}


class Impatient(Event):
    """Notes each pause between tries, and skips it."""

    def __init__(self):
        super().__init__()
        self.pauses = []

    def wait(self, timeout=None):
        self.pauses.append(timeout)


@pytest.fixture
def hasty(monkeypatch):
    """Shortens the pauses between tries, and the wait to see whether a server that keeps connections closes one."""
    monkeypatch.setattr("tcpverify.engines.retries.BACK_OFF", [pause / 100 for pause in BACK_OFF])
    monkeypatch.setattr("tcpverify.engines.http._SLOW_CLOSING_SECONDS", 0.01)


def target_of(url, timeout=30, **options):
    target = find_engine(url, DEFAULT_SPEC, timeout, **options)
    target.interrupt = Impatient()
    return target


def classify(target, timeout=None):
    with target.start() as engine:
        return bytes(engine.request("classify", {"cases": ["7c7dKh"]}, 1, timeout)[0])


def test_an_audit_keeps_one_connection_and_the_batch_limit(tmp_path):
    pem = certificate(tmp_path / "ours.pem")
    with serving(pem=pem, max_batch=700) as server:
        done, result = brief_audit(tmp_path / "out", *HANDS, "--ca-bundle", pem, server.url)
    assert done.returncode == 0
    assert (result["engine"]["kind"], result["engine"]["target"]) == ("http", server.url)
    assert server.connections == 1
    assert max(len(request.get("cases", ())) for request, *_ in server.seen) == 700


@pytest.mark.parametrize(
    ("fault", "says", "timeout"),
    [
        (lambda call: call.send(500, b"NullPointerException"), "NullPointerException", 30),
        (lambda call: call.drop(), "dropped the connection", 30),
        (lambda call: call.hang(), "no reply within 0.5", 0.5),
    ],
    ids=["500", "drop", "hang"],
)
def test_a_fault_is_narrowed_to_its_case(tmp_path, hasty, fault, says, timeout):
    def habit(call):
        culprit = call.asked["op"] == "classify" and {"7c", "7d", "Kh"} in map(set, map(split_cards, call.cases))
        return culprit and fault(call)

    with serving(habit, max_batch=500, ops=["classify"]) as server, timing_only("7c", "7d", "Kh"):
        done, result = brief_audit(tmp_path, *HANDS, "--timeout", timeout, server.url, every_hand=True)
    assert done.returncode == 1
    [finding] = result["findings"]
    assert sorted(finding["counterexample"]["player"]) == sorted("7c7dKh")
    assert says in finding["counterexample"]["actual"]["error"]


def leave(call):
    call.server.shutdown()
    call.server.socket.close()
    return True


def test_a_server_that_goes_away_is_incomplete(tmp_path, hasty):
    with serving(lambda call: len(call.server.seen) == 4 and leave(call) and call.drop()) as server:
        done, result = brief_audit(tmp_path, *HANDS, server.url)
    assert (done.returncode, result["findings"]) == (3, [])
    assert "Cannot reach" in done.stdout


@pytest.mark.parametrize(
    "gone", [lambda call: call.drop(), lambda call: call.send(500), lambda call: leave(call) and call.hang()]
)
def test_no_case_is_blamed_once_hello_goes_unanswered_too(gone):
    def habit(call):
        return len(call.server.seen) > 1 and gone(call)

    with serving(habit) as server, pytest.raises(ProtocolError, match="gone away"):
        classify(target_of(server.url), timeout=1)


@pytest.mark.parametrize("status", [429, 502, 503, 504])
def test_a_busy_server_is_tried_again_but_not_for_ever(status):
    with serving(lambda call: len(call.server.seen) in (1, 3, 4) and call.send(status)) as server:
        assert classify(target_of(server.url)) == b'"pair"'
    with serving(lambda call: call.cases and call.send(status)) as server:
        target = target_of(server.url)
        with pytest.raises(ProtocolError, match=f"{status}.*tried 6 times"):
            classify(target)
    assert target.interrupt.pauses == list(BACK_OFF)


@pytest.mark.parametrize(("asked", "pause"), [("7", 7), ("86400", 30), ("soon", 0.1), (formatdate(4e9), 30)])
def test_retry_after_is_honoured_within_the_timeout(asked, pause):
    with serving(lambda call: len(call.server.seen) == 1 and call.send(429, Retry_After=asked)) as server:
        target = target_of(server.url)
        classify(target)
    assert target.interrupt.pauses == [pause]


@pytest.mark.parametrize("headers", [{}, {"Connection": "close"}])
def test_a_server_may_close_after_each_reply(headers):
    with serving(lambda call: call.send(200, call.answer(), **headers) and call.drop()) as server:
        assert classify(target_of(server.url)) == b'"pair"'


def test_a_reply_cut_short_is_asked_for_again(hasty):
    def habit(call):
        return len(call.server.seen) == 2 and call.send(200, b'{"id":', Content_Length=99) and call.drop()

    with serving(habit) as server:
        assert classify(target_of(server.url)) == b'"pair"'


@pytest.mark.parametrize(
    ("habit", "says"),
    [
        (lambda call: call.send(401), "--header"),
        (lambda call: call.send(404), "path"),
        (lambda call: call.send(413), "max_batch"),
        (lambda call: call.send(400, b"no such table"), "no such table"),
        (lambda call: call.send(307, Location=call.server.url + "/new"), "redirects are not followed"),
        (lambda call: call.send(200, b"<html>Log in</html>"), "garbled reply: <html>Log in"),
        (lambda call: call.send(200, b" " * 2_000_000), "reply of over"),
        (lambda call: call.wfile.write(b"SSH-2.0\r\n"), "not valid HTTP"),
        (lambda call: call.wfile.write(b"HTTP/1.1 fine\r\n\r\n"), "not valid HTTP"),
    ],
)
def test_a_refusal_or_nonsense_breaks_the_protocol_at_once(habit, says):
    with serving(lambda call: call.cases and habit(call)) as server, pytest.raises(ProtocolError, match=says):
        classify(target_of(server.url))
    assert len(server.seen) == 2


def test_a_500_for_hello_is_not_the_games_fault():
    with serving(lambda call: call.send(500)) as server, pytest.raises(ProtocolError, match="No reply to hello"):
        target_of(server.url).start()


def test_the_timeout_covers_a_reply_that_trickles_in():
    def trickle(call):
        call.send(200, Content_Length=10_000)
        while not call.server.over.wait(0.02):
            call.wfile.write(b" ")
        return True

    with serving(lambda call: call.cases and trickle(call)) as server, pytest.raises(EngineFault) as caught:
        classify(target_of(server.url), timeout=0.3)
    assert caught.value.hung


@pytest.mark.parametrize("stall", [lambda call: call.hang(), lambda call: call.send(503, Retry_After=60)])
def test_an_interruption_ends_the_wait(stall):
    with serving(lambda call: target.interrupt.set() or stall(call)) as server:
        target, started = find_engine(server.url, DEFAULT_SPEC, 60), time.monotonic()
        with pytest.raises(Interrupted):
            target.start()
    assert time.monotonic() - started < 60


def test_tls_is_checked(tmp_path):
    ours, misnamed = certificate(tmp_path / "ours.pem"), certificate(tmp_path / "misnamed.pem", "127.0.0.2")
    with serving(pem=ours) as server:
        with pytest.raises(ProtocolError, match=r"not trusted.*--ca-bundle"):
            target_of(server.url).start()
        assert not server.seen
        assert classify(target_of(server.url, ca_bundle=ours)) == b'"pair"'
    with serving(pem=misnamed) as server, pytest.raises(ProtocolError, match="mismatch"):
        target_of(server.url, ca_bundle=misnamed).start()


def test_a_date_with_no_zone_is_in_utc(monkeypatch):
    date = time.asctime(time.gmtime(time.time() + 25))
    with serving(lambda call: len(call.server.seen) == 1 and call.send(429, Retry_After=date)) as server:
        target = target_of(server.url)
        try:
            with monkeypatch.context() as patch:
                patch.setenv("TZ", "EAST-9")
                time.tzset()
                classify(target)
        finally:
            time.tzset()
    assert 5 < target.interrupt.pauses[0] <= 25


def test_loopback_is_never_reached_through_a_proxy(monkeypatch):
    with serving() as proxy, serving() as server:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/engine"))
        monkeypatch.setenv("no_proxy", "")
        assert classify(target_of(server.url)) == b'"pair"'
    assert proxy.connections == 0


def test_httpx_is_imported_only_for_a_url():
    script = "import sys, tcpverify.api as api; api.find_engine(None, ''); sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def act(engine, action):
    """Returns the balance after one action at the table."""
    return json.loads(bytes(engine.request("table", {"cases": [action]}, 1)[0]))["balance"]


def ask(engine, op):
    fields = {
        "table": {"cases": [OPEN]},
        "rounds": {"bets": {"ante": 500}, "decision": "play", "count": 1},
        "shuffle": {"count": 1},
    }
    return engine.request(op, fields[op], 1)


def ops(server):
    return [asked["op"] for asked, *_ in server.seen]


def each_connection_starts_with_hello(server):
    return all(
        requests[0][1] == "hello" and [number for number, _ in requests] == list(range(1, len(requests) + 1))
        for requests in server.by_connection
    )


@pytest.mark.parametrize("http", ["HTTP/1.1", "HTTP/1.0"])
@pytest.mark.parametrize("status", [502, 503, 504, None])
@pytest.mark.parametrize("op", ["table", "rounds"])
def test_a_request_that_changes_state_is_never_sent_twice(op, status, http):
    with serving(losing(op, {1}, status, Retry_After=7), table="global", http=http) as server:
        target = target_of(server.url)
        with target.start() as engine:
            with pytest.raises(SessionLost):
                ask(engine, op)
            assert (ops(server), target.interrupt.pauses) == (["hello", op], [7 if status else BACK_OFF[0]])
            engine.restart()
            ask(engine, op)
    assert ops(server) == ["hello", op] * 2


@pytest.mark.parametrize("op", ["table", "rounds"])
def test_a_request_that_was_turned_away_is_sent_again(op):
    with (
        serving(lambda call: len(call.server.seen) == 2 and call.send(429), table="connection") as server,
        target_of(server.url).start() as engine,
    ):
        ask(engine, op)
    assert (ops(server), len(server.acted)) == (["hello", op, op], 2)


@pytest.mark.parametrize("fault", [lambda call: call.send(500), lambda call: call.hang()], ids=["500", "hang"])
@pytest.mark.parametrize("op", ["table", "rounds"])
def test_a_500_or_a_hang_is_the_engines_fault_whatever_the_op(op, fault):
    with (
        serving(lambda call: call.asked["op"] == op and fault(call), table="global") as server,
        target_of(server.url, timeout=1).start() as engine,
        pytest.raises(EngineFault),
    ):
        ask(engine, op)
    assert ops(server).count(op) == 1


@pytest.mark.parametrize(("op", "last"), [("rounds", EngineFault), ("table", SessionLost)])
def test_three_drops_in_a_row_are_a_fault_of_rounds(hasty, op, last):
    outcomes = []
    with serving(losing(op, {1, 2, 4, 5, 6}), table="global") as server, target_of(server.url).start() as engine:
        for _ in range(6):
            try:
                outcomes.append(len(ask(engine, op)))
            except (SessionLost, EngineFault) as error:
                outcomes.append(type(error))
                engine.restart()
    assert outcomes == [SessionLost, SessionLost, 1, SessionLost, SessionLost, last]


@pytest.mark.parametrize("silently", [False, True])
@pytest.mark.parametrize("close_after", [2, 5])
def test_a_new_connection_is_greeted_first(close_after, silently):
    with (
        serving(table="connection", close_after=close_after, silently=silently) as server,
        target_of(server.url).start() as engine,
    ):
        for _ in range(12):
            ask(engine, "shuffle")
    assert (ops(server).count("shuffle"), server.connections) == (12, 12 // (close_after - 1))
    assert each_connection_starts_with_hello(server)


@pytest.mark.parametrize("silently", [False, True])
@pytest.mark.parametrize("between", [[], ["shuffle"]])
def test_a_session_is_not_carried_over_to_a_new_connection(between, silently):
    with (
        serving(table="connection", close_after=3, silently=silently) as server,
        target_of(server.url).start() as engine,
    ):
        for _ in range(2):
            assert (act(engine, OPEN), act(engine, CHIP)) == (10_000, 9_500)
            for op in between:
                ask(engine, op)
            with pytest.raises(SessionLost):
                act(engine, CHIP)
            engine.restart()
    assert ops(server).count("table") == 4
    assert each_connection_starts_with_hello(server)


def test_a_connection_that_ends_while_idle_is_not_taken_for_a_server_that_keeps_none():
    calls = []
    with serving(calls.append, table="connection") as server, target_of(server.url).start() as engine:
        calls[0].connection.shutdown(socket.SHUT_RDWR)
        assert (act(engine, OPEN), act(engine, CHIP)) == (10_000, 9_500)
    assert server.by_connection == [[(1, "hello")], [(1, "hello"), (2, "table"), (3, "table")]]


@pytest.mark.parametrize("how", [{"http": "HTTP/1.0"}, {"close_after": 1}, {"close_after": 1, "silently": True}])
def test_a_server_that_keeps_no_connection_keeps_its_one_table(how):
    with serving(table="global", **how) as server, target_of(server.url).start() as engine:
        act(engine, OPEN)
        assert [act(engine, CHIP) for _ in range(15)] == list(range(9_500, 2_000, -500))
        ask(engine, "rounds")
    assert ops(server) == ["hello", *["table"] * 16, "rounds"]


def test_a_server_that_is_slow_to_close_after_each_reply_is_not_blamed():
    def habit(call):
        call.send(200, call.answer())
        time.sleep(0.3)
        return call.drop()

    with serving(habit) as server:
        assert classify(target_of(server.url)) == b'"pair"'
