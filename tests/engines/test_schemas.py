import json
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from jsonschema import Draft202012Validator

from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import OPS
from tcpverify.engines.process import Process
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tests.brief import briefly
from tests.tools import ROOT

REQUEST, REPLY = (json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("request", "reply"))
requests, replies = Draft202012Validator(REQUEST), Draft202012Validator(REPLY)
DEAL = ["9c8d7h", "QsTd3c"]
CHIP = {"do": "chip", "seat": 0, "wager": "ante", "amount": -5}
STACK = {"do": "stack", "hands": DEAL[:1], "dealer": DEAL[1]}


def replies_to(op):
    return Draft202012Validator({"$defs": REPLY["$defs"], "$ref": f"#/$defs/{op}"})


def test_they_are_schemas_and_ship_in_the_wheel(tmp_path):
    for schema in (REQUEST, REPLY):
        Draft202012Validator.check_schema(schema)
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as files:
        assert json.loads(files.read("tcpverify/schemas/request.schema.json")) == REQUEST
        assert json.loads(files.read("tcpverify/schemas/reply.schema.json")) == REPLY


def test_a_real_audits_exchanges_fit(monkeypatch):
    seen, exchange = {}, Process.exchange

    def recorded(self, line, *limits):
        answer = exchange(self, line, *limits)
        request = json.loads(line)
        seen.setdefault((request["op"], *request.get("bets", ()), request.get("decision")), (request, answer[1]))
        return answer

    monkeypatch.setattr(Process, "exchange", recorded)
    target = find_engine(None, DEFAULT_SPEC)
    with briefly():
        run_audit(Audit(spec=load_spec(), target=target, profile=PROFILES["quick"], seed=1, jobs=1))
    with target.start() as engine:
        engine.request("sweep", {"bets": {"ante": 500}, "decision": "play", "cases": DEAL[:1]}, 1)
    assert {request["op"] for request, _ in seen.values()} >= {"hello", *OPS}
    for request, line in seen.values():
        # A batch holds up to 10,000 cases of one shape, and jsonschema is slow.
        requests.validate(request | ({"cases": request["cases"][:500]} if "cases" in request else {}))
        reply = json.loads(line)
        reply |= {"results": reply["results"][:20]} if "results" in reply else {}
        replies.validate(reply)
        replies_to(request["op"]).validate(reply)


@pytest.mark.parametrize(
    ("good", "slip"),
    [
        ({"op": "hello", "protocol": 1}, {"protocol": 2}),
        ({"op": "classify", "cases": DEAL}, {"op": "rank"}),
        ({"op": "classify", "cases": DEAL}, {"cases": ["10c8d7h"]}),
        ({"op": "compare", "cases": [DEAL]}, {"cases": [DEAL[:1]]}),
        ({"op": "settle", "bets": {"prime": 100}, "cases": [DEAL]}, {"bets": {"ante": 100}}),
        ({"op": "settle", "bets": {"prime": 100}, "cases": [DEAL]}, {"decision": "play"}),
        ({"op": "sweep", "bets": {"prime": 100}, "cases": DEAL}, {"bets": {"prime": 0.5}}),
        ({"op": "shuffle", "count": 1}, {"count": 0}),
        ({"op": "shuffle", "count": 1}, {"id": "1"}),
        ({"op": "table", "cases": [{"do": "open", "balance": 0}]}, {"cases": [{"do": "open"}]}),
        ({"op": "table", "cases": [CHIP]}, {"cases": [CHIP | {"wager": "play"}]}),
        ({"op": "table", "cases": [{"do": "fold", "seat": 2}]}, {"cases": [{"do": "fold"}]}),
        ({"op": "table", "cases": [{"do": "void"}]}, {"cases": [{"do": "split"}]}),
        ({"op": "table", "cases": [STACK]}, {"cases": [{"do": "stack", "hands": DEAL}]}),
        ({"op": "table", "cases": [STACK]}, {"cases": [STACK | {"hands": DEAL[0]}]}),
        ({"op": "settle", "bets": {"progressive": 100}, "meter": 5000, "cases": [DEAL]}, {"meter": 0.5}),
        ({"op": "sweep", "bets": {"ante": 100}, "decision": "play", "cases": DEAL}, {"decision": "auto"}),
        ({"op": "rounds", "bets": {"ante": 100}, "decision": "auto", "count": 1}, {"bets": {"prime": 100}}),
    ],
)
def test_a_bad_request_does_not_fit(good, slip):
    requests.validate({"id": 1} | good)
    assert not requests.is_valid({"id": 1} | good | slip)


@pytest.mark.parametrize(
    ("op", "good", "bad"),
    [
        ("classify", "flush", "Flush"),
        ("classify", {"error": "boom"}, {"error": 5}),
        ("classify", "spade_royal", "heart_royal"),
        ("classify", "three_aces", "three_kings"),
        ("compare", -1, -2),
        ("compare", 1, True),
        ("qualifies", True, 1),
        ("settle", {"ante": 500.0}, {"ante": 500.5}),
        ("settle", {"net": -5}, {"net": "-5"}),
        ("settle", {"progressive": -100, "envy": 2500}, {"progressive": -100, "envy": 0.5}),
        ("settle", {"progressive": -100, "meter": 5000}, {"meter": "5000"}),
        ("rounds", {"player": DEAL[0], "decision": "fold"}, {"player": DEAL[0], "decision": "auto"}),
        ("table", {"meter": 5000, "seats": [{"bets": {"progressive": 100}}]}, {"seats": [{"bets": {"envy": 100}}]}),
        ("sweep", {"outcomes": [{}], "index": "0" * 18424}, {"outcomes": [{}], "index": "0" * 18423}),
        ("sweep", {"outcomes": [{}] * 64, "index": "o" * 18424}, {"outcomes": [{}] * 65, "index": "o" * 18424}),
        ("shuffle", "".join(DEAL), DEAL[0]),
        ("rounds", {"player": DEAL[0], "dealer": None}, {"dealer": DEAL[1]}),
        ("table", {"balance": 5, "refused": True, "sent": [1]}, {"balance": 5, "refused": 1}),
        ("table", {"balance": 5, "seats": [None, {"bets": {"play": 5}}]}, {"balance": 5, "seats": [{"cards": "9c"}]}),
    ],
)
def test_a_bad_result_does_not_fit(op, good, bad):
    replies_to(op).validate({"id": 1, "results": [good]})
    assert not replies_to(op).is_valid({"id": 1, "results": [good, bad]})


@pytest.mark.parametrize(
    "reply", [[], {"id": 1}, {"results": []}, {"id": 1, "results": {}}, {"id": 1, "protocol": 1, "max_batch": 0}]
)
def test_a_bad_reply_does_not_fit(reply):
    replies.validate({"id": 1, "error": "not today"})
    assert not replies.is_valid(reply)


@pytest.mark.parametrize(("bets", "fits"), [("with_deal", True), ("by_chip", True), ("later", False)])
def test_hello_may_say_when_a_table_takes_its_bets(bets, fits):
    hello = {"id": 1, "protocol": 1, "ops": ["table"], "table": {"bets": bets}}
    assert replies_to("hello").is_valid(hello) == fits
