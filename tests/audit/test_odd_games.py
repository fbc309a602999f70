"""Unusual specs, stakes and answers, which must end in the right verdict and a report."""

import json
import random

import numpy as np
import pytest
from msgspec.structs import replace

from tcpverify.game.cards import split_cards
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits
from tcpverify.judge.diagnosis.cut_suspects import _ceilings
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.folder import write_folder
from tests.memory import audited

STUD = replace(load_spec().spec, claims=(), examples=())
BARE = replace(STUD, pays={})
STRICT = replace(STUD, rules=replace(STUD.rules, dealer_qualifies="always", tie="player", side_bets_need_ante=True))
CHANCE = random.Random(0)


class Changed:
    def __init__(self, spec, change, hello):
        self.engine, self.change, self.hello = ReferenceEngine(spec), change, hello

    def reply(self, request):
        asked = json.loads(request)
        reply = {"protocol": 1, "ops": ["settle"], "wagers": self.engine.wagers, **self.hello}
        if asked["op"] == "settle":
            terms = asked["bets"], asked.get("decision")
            reply = {"results": [self.change(self.engine.settle(*map(split_cards, c), *terms)) for c in asked["cases"]]}
        return json.dumps({"id": asked["id"], **reply})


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
    result = audited(lambda: Changed(played, change, hello), "hands", "payouts", "rtp", spec=spec)
    write_folder(result, tmp_path)
    assert result.verdict == verdict
    assert bool(result.findings) == (verdict == "fail")
    if len(result.findings) == 1 and result.findings[0].check == "payouts.answers":
        assert "pass" not in {check.status for check in result.checks}


def test_a_figure_that_is_paid_whatever_is_due_is_not_suspected_of_being_a_cap():
    due = np.array([100, 200, 300, 9_000, 9_500])
    assert _ceilings(np.full(5, 5_000), due) == []
    assert _ceilings(np.minimum(due, 5_000), due) == [5_000]
