"""What a session sends to a described server, and what it makes of each kind of reply."""

import json
import time
from decimal import Decimal
from threading import Event
from types import SimpleNamespace

import pytest

from tcpverify.engines import retries
from tcpverify.engines.allowance import AllowanceSpent
from tcpverify.engines.api import pace
from tcpverify.engines.api.hidden import Hidden
from tcpverify.engines.messages import Interrupted, ProtocolError, SessionLost
from tests.engines.api.house import DROP, House, do, edited, started

ANTE = {"ante": 100}


@pytest.fixture(autouse=True)
def brief_pauses(monkeypatch):
    monkeypatch.setattr(retries, "BACK_OFF", (0.001,) * 5)
    monkeypatch.setattr(pace, "_FIRST_PAUSE", 0.001)


@pytest.fixture
def house():
    return House(one_wallet=True)


@pytest.fixture
def engine(house, tmp_path):
    with started(house, tmp_path) as engine:
        do(engine, "open", balance=1)
        yield engine


def replies(house, ending, *given):
    """Has the next requests to such a path answered so, in the game's place."""
    left = list(given)
    house.meddle = lambda request: left.pop(0) if left and request.path.endswith(ending) else None


def paths(house):
    return [request.path for request in house.requests]


@pytest.mark.parametrize("habits", [{}, {"protocol": "HTTP/1.0"}, {"closes_silently": True}])
def test_rounds_are_played_whatever_becomes_of_the_connection(tmp_path, habits):
    with started(house := House(**habits), tmp_path) as engine:
        assert do(engine, "open", balance=1)["balance"] == 1_000_000
        assert do(engine, "play")["unsent"]
        dealt, played = do(engine, "deal", bets=ANTE), do(engine, "play")
        assert (dealt["balance"], dealt["seats"], "dealer" in dealt) == (999_900, [{"cards": "4cJcAc"}], False)
        assert (played["dealer"], played["sent"]["round"]["dealer"]) == ("3c6c3s", ["3C", "6C", "3S"])
        assert do(engine, "deal", bets={"pair_plus": 100})["dealer"] == "9hQd8c"
        assert do(engine, "fold", earlier=True)["why"] == '409 {"error": "decided"}'
    assert paths(house) == ["/sessions", "/rounds", "/rounds/r0/play", "/rounds", "/rounds/r0/fold"]
    assert json.loads(house.requests[1].body) == {"bets": {"ante": "1.00", "pairPlus": "0.00"}}
    assert house.requests[2].body == b""


@pytest.mark.parametrize(("kept", "in_path"), [("..", "%2E%2E"), ('a/b?c\r\n"é; ', "a%2Fb%3Fc%0D%0A%22%C3%A9%3B%20")])
def test_values_are_escaped_for_where_they_go(house, tmp_path, monkeypatch, kept, in_path):
    monkeypatch.setenv("GAME_KEY", "k3y-of-the-game")
    request = (
        'put = "/r/{round}/go"\nquery = { r = "{round}" }\ncookies = { r = "{round}" }\n'
        'json = { r = "{round}", n = "{number}", t = "{{{number}}}", bets = [{ on = "pp", sum = "{pair_plus?}" }] }'
    )
    description = edited(
        ('post = "/rounds/{round}/play"', request),
        ('round = "round.id"', 'round = "round.id", number = "n"'),
        ("[open]", 'headers = { Key = "{env:GAME_KEY}", Round = "r {token}" }\n[open]'),
        ('URL"', 'URL/v1/"'),
    )
    script = [
        (
            200,
            {"session": {"token": kept}, "wallet": {"balance": 9}},
            ("Set-Cookie", "a=1; Path=/"),
            ("Set-Cookie", "b=2"),
        ),
        (200, {"round": {"id": kept, "hand": "2c3c4c"}, "n": 7}, ("Set-Cookie", "b=; Max-Age=0")),
        (200, {"round": {"dealer": "2d3d4d"}, "wallet": {"balance": 9}}),
    ]
    replies(house, "", *script)
    with started(house, tmp_path, description) as engine:
        do(engine, "open", balance=1), do(engine, "deal", bets=ANTE), do(engine, "play")
        assert "k3y-of-the-game" in engine.target.secrets
    opened, _, played = house.requests
    assert (opened.headers["Key"], opened.headers["Round"]) == ("k3y-of-the-game", None)
    assert (played.method, played.path) == ("PUT", f"/v1/r/{in_path}/go?r={in_path.replace('%2E', '.')}")
    assert json.loads(played.body) == {"r": kept, "n": 7, "t": "{7}", "bets": []}
    assert played.headers["Round"] == ("r .." if kept == ".." else 'r a/b?c%0D%0A"%C3%A9;')
    assert played.headers["Cookie"] == "a=1; r=" + (".." if kept == ".." else "a/b?c%0D%0A%22%C3%A9%3B%20")


def test_429_is_waited_out_with_the_same_request_id(house, tmp_path):
    with started(house, tmp_path, edited(("json = { bets", 'json = { id = "{request_id}", bets'))) as engine:
        do(engine, "open", balance=1)
        replies(house, "/rounds", *[(429, {})] * 7)
        do(engine, "deal", bets=ANTE), do(engine, "fold"), do(engine, "deal", bets=ANTE)
        ids = [json.loads(request.body)["id"] for request in house.requests if request.path == "/rounds"]
        assert (len(ids), len(set(ids[:8])), len(set(ids))) == (9, 1, 2)
        replies(house, "", (429, {}, ("Retry-After", "86400")))
        with pytest.raises(ProtocolError, match="asks for a pause of 86,400 s"):
            do(engine, "play")


def test_the_rate_holds_and_a_wait_can_be_interrupted(monkeypatch):
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: 100.0))
    waits, limited = [], pace.Pace(4)
    for _ in range(4):
        limited.wait(SimpleNamespace(is_set=lambda: False, wait=waits.append), 10)
    assert waits == [0.25, 0.5, 0.75]
    (interrupt := Event()).set()
    with pytest.raises(Interrupted):
        limited.wait(interrupt, 10)


@pytest.mark.parametrize("status", [401, 403, 404, 302])
def test_an_honest_action_that_is_denied_loses_the_session(house, engine, status):
    replies(house, "/rounds", (status, {}, ("Location", "/elsewhere")))
    with pytest.raises(SessionLost, match=f"deal: the server answered POST /rounds with {status}"):
        do(engine, "deal", bets=ANTE)
    assert (paths(house), engine.target.allowance.staked) == (["/sessions", "/rounds"], 0)


@pytest.mark.parametrize("bets", [{"ante": -100}, {"ante": 50_100}, {"ante": 150}, {}])
def test_a_bad_bet_may_be_refused_with_403(house, engine, bets):
    replies(house, "/rounds", (403, b"no"))
    assert do(engine, "deal", bets=bets) == {"refused": True, "why": "403 no", "sent": "no"}


@pytest.mark.parametrize("reply", [DROP, (503, {})])
def test_a_lost_decision_is_not_sent_again_and_its_round_is_folded(house, engine, reply):
    do(engine, "deal", bets=ANTE)
    replies(house, "/play", reply)
    with pytest.raises(SessionLost):
        do(engine, "play")
    replies(house, "/fold", DROP)  # at close; the next session must try again
    engine.restart()
    do(engine, "open", balance=1)
    assert "seats" in do(engine, "deal", bets=ANTE)
    engine.target.interrupt.set()
    engine.close()
    assert [path.rpartition("/")[2] for path in paths(house)[2:]] == [
        "play",
        "fold",
        "fold",
        "sessions",
        "rounds",
        "fold",
    ]


def test_a_round_left_open_by_a_lost_deal_is_no_finding(house, engine):
    house.alter = lambda request, reply: DROP
    with pytest.raises(SessionLost):
        do(engine, "deal", bets=ANTE)
    house.alter = lambda request, reply: reply
    engine.restart()
    do(engine, "open", balance=1)
    with pytest.raises(ProtocolError, match="its round may still be open"):
        do(engine, "deal", bets=ANTE)


def test_500_is_the_games_error_but_going_away_is_not(house, engine):
    replies(house, "/rounds", (500, b"boom"))
    assert do(engine, "deal", bets=ANTE) == {"error": "500 boom"}
    house.stop()
    with pytest.raises(ProtocolError, match="Cannot reach"):
        do(engine, "deal", bets=ANTE)


def test_silence_loses_the_session(house, engine):
    house.meddle = lambda request: time.sleep(0.3)
    engine.target.timeout = 0.01
    with pytest.raises(SessionLost, match="no reply within"):
        do(engine, "deal", bets=ANTE)


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (b" " * 2_000_000, "over 1,048,576 bytes"),
        (b"[" * 65 + b"]" * 65, "nested"),
        (b"[" * 99_999, "nested"),
        (b"<p>", "no JSON"),
    ],
    ids=["long", "deep", "very deep", "html"],
)
def test_replies_have_limits(house, engine, body, says):
    replies(house, "/rounds", (200, body))
    with pytest.raises(ProtocolError, match=says):
        do(engine, "deal", bets=ANTE)


def test_a_replay_may_have_any_shape(house, engine):
    do(engine, "deal", bets=ANTE)
    replies(house, "/play", (204, b""))
    result = do(engine, "play", beside="play")
    assert (result["dealer"], result["again"]) == ("3c6c3s", {})
    replies(house, "/play", (200, {"done": True}))
    assert do(engine, "play") == {"sent": {"done": True}}


def test_a_poll_gives_the_result_and_a_200_may_refuse(house, tmp_path):
    poll = 'refused = "error"\n[play.poll]\nget = "/state"\nuntil = "done"\nevery = 0.001\n[fold]'
    with started(house, tmp_path, edited(("[fold]", poll))) as engine:
        do(engine, "open", balance=1), do(engine, "deal", bets=ANTE)
        replies(house, "/play", (200, {"error": "not yet"}))
        assert do(engine, "play")["refused"]
        done = {"done": True, "round": {"dealer": "2c3c4c"}, "wallet": {"balance": "1.005"}}
        replies(house, "/state", (404, {}), (503, {}), (200, {"done": False}), (200, done))
        result = do(engine, "play")
    assert (result["dealer"], result["balance"], result["sent"][1]) == ("2c3c4c", Decimal("100.5"), done)


def test_a_low_wallet_is_topped_up(house, tmp_path):
    step = '[top_up]\npost = "/cash"\nform = { sum = "{amount}" }\nbalance = "now"\n[deal]'
    replies(house, "/cash", (200, {"now": 10_005}))
    with started(house, tmp_path, edited(("[deal]", step))) as engine:
        assert [do(engine, "open", balance=wish)["balance"] for wish in (5, 1_000_500)] == [1_000_000, 1_000_500]
    assert [request.body for request in house.requests] == [b"", b"", b"sum=5.00"]


def test_no_bet_is_sent_past_the_total_stake(house, tmp_path):
    with started(house, tmp_path, edited(("[open]", "[limits]\ntotal_stake = 499\n[open]"))) as engine:
        do(engine, "open", balance=1)
        for decision in ("play", "fold"):
            do(engine, "deal", bets=ANTE), do(engine, decision)
        with pytest.raises(AllowanceSpent):
            do(engine, "deal", bets=ANTE)
        assert (engine.target.allowance.staked, len(house.rounds)) == (300, 2)


def test_tokens_are_hidden_without_piling_up():
    hidden = Hidden({"ours"})
    hidden.add("quoted-token-1", quoted=True)
    for token in ("r1", "gamesession", *(f"token-{number:04}" for number in range(1000))):
        hidden.add(token)
    assert {"ours", "quoted-token-1", "token-0000", "token-0999"} <= set(hidden)
    assert (len(hidden), "r1" in hidden, "gamesession" in hidden) == (66, False, False)
