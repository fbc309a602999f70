"""Unusual specs, stakes and answers, which must end in the right verdict and a report."""

import json
import random

import pytest
from msgspec.structs import replace

from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import read_reply
from tcpverify.engines.transport import Output
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.cards import split_cards
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits, SpecFile
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.folder import write_folder

STUD = replace(load_spec().spec, claims=(), examples=())
BARE = replace(STUD, pays={})
STRICT = replace(STUD, rules=replace(STUD.rules, dealer_qualifies="always", tie="player", side_bets_need_ante=True))
CHANCE = random.Random(0)


class InProcess:
    def __init__(self, spec, change, hello):
        self.engine, self.change, self.hello, self.output = ReferenceEngine(spec), change, hello, Output()

    def exchange(self, request, timeout, longest):
        asked = json.loads(request)
        reply = {"protocol": 1, "ops": ["settle"], "wagers": self.engine.wagers, **self.hello}
        if asked["op"] == "settle":
            terms = asked["bets"], asked.get("decision")
            reply = {"results": [self.change(self.engine.settle(*map(split_cards, c), *terms)) for c in asked["cases"]]}
        line = json.dumps({"id": asked["id"], **reply}).encode()
        return read_reply(line), line

    def close(self):
        pass


def wallet(won):
    return {"net": won["net"]}


@pytest.mark.parametrize(
    ("spec", "played", "change", "hello", "verdict"),
    [
        (BARE, BARE, dict, {}, "pass"),
        (STRICT, STRICT, wallet, {}, "pass"),
        (STUD, STUD, wallet, {"stakes": {"min": 500, "max": 500}}, "pass"),
        (STUD, STUD, dict, {"stakes": {"min": 10**11, "max": 10**20, "step": 10**10}}, "pass"),
        (STUD, STUD, dict, {"wagers": ["pair_plus"]}, "incomplete"),
        (replace(STUD, limits=Limits(1, 50)), STUD, dict, {}, "incomplete"),
        (BARE, STUD, dict, {}, "fail"),
        (BARE, STUD, wallet, {}, "fail"),
        (STUD, STUD, lambda won: {}, {}, "fail"),
        (STUD, STUD, lambda won: {"error": "always"}, {}, "fail"),
        (STUD, STUD, lambda won: {line: -amount for line, amount in won.items()}, {}, "fail"),
        (STUD, STUD, lambda won: dict.fromkeys(won, 2**60 - 1), {}, "fail"),
        (STUD, STUD, lambda won: {"net": CHANCE.randrange(-9, 9) * 100}, {}, "fail"),
        (STUD, STUD, lambda won: won | {"prime": 5}, {}, "fail"),
    ],
)
def test_the_verdict(tmp_path, spec, played, change, hello, verdict):
    target = Target("command", ("odd",), lambda interrupt: InProcess(played, change, hello), 30)
    options = {"profile": PROFILES["quick"], "only": ("hands", "payouts", "rtp"), "seed": 1, "jobs": 1}
    result = run_audit(Audit(spec=SpecFile(spec, "odd", ""), target=target, progress=lambda *_: None, **options))
    write_folder(result, tmp_path)
    assert result.verdict == verdict
    assert bool(result.findings) == (verdict == "fail")
    if len(result.findings) == 1 and result.findings[0].check == "payouts.answers":
        assert "pass" not in {check.status for check in result.checks}
