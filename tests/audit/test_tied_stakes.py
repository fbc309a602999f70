"""A game whose Pair Plus must equal the Ante. The reference engine throws on any other bet, so a pass shows none."""

from threading import Event

import msgspec
import pytest
from msgspec.structs import replace

from tcpverify.auditing.infer import infer
from tcpverify.auditing.log import audit_log
from tcpverify.auditing.replay import replay
from tcpverify.auditing.simulate import simulate
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Spec, SpecFile, WagerRules
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.entry import silent
from tcpverify.selftest.planted import Edited, Planted
from tcpverify.smoke.probes import Probes
from tcpverify.sources.logs.rounds.log import RoundLog
from tests.memory import BRIEF, STUD, audited, check_of, fewer_hands, fewer_stakes, having, in_memory, offering

RULE = {"pair_plus": WagerRules("ante")}
TIED = replace(STUD, wager_rules=RULE, examples=())
NEEDS_ANTE = replace(TIED, rules=replace(TIED.rules, side_bets_need_ante=True))
ROYAL = replace(load_spec("six-card-royal").spec, wager_rules=RULE, examples=())
AREAS = ("hands", "payouts", "rtp")


class WalletOnly(ReferenceEngine):
    def settle(self, *case):
        return {"net": super().settle(*case)["net"]}


def adapter(spec, engine=ReferenceEngine):
    return lambda: offering(engine(spec), "classify", "compare", "qualifies", "settle", "play_round")


def generous(spec):
    return replace(spec, pays=spec.pays | {"pair_plus": spec.pays["pair_plus"] | {"flush": 4}})


def test_the_reference_engine_throws_on_an_unequal_bet():
    engine, hands = ReferenceEngine(TIED), (["Jh", "9h", "5h"], ["2d", "2s", "3h"])
    for stake in (499, 501):
        with pytest.raises(ValueError, match="Ante's stake"):
            engine.settle(*hands, {"ante": 500, "pair_plus": stake}, "fold")
    assert engine.settle(*hands, {"pair_plus": 7}, None)["net"] == 21


@pytest.mark.parametrize(
    ("spec", "engine", "untested"),
    [
        (TIED, ReferenceEngine, set()),
        (TIED, WalletOnly, set()),
        (NEEDS_ANTE, ReferenceEngine, {"additive"}),
        (ROYAL, ReferenceEngine, set()),
    ],
    ids=["lines", "wallet", "needs-ante", "one-of-two"],
)
def test_a_right_engine_passes(spec, engine, untested):
    result = audited(
        adapter(spec, engine), *AREAS, spec=spec, every_stake=True, profile=BRIEF._replace(property_examples=30)
    )
    assert (result.verdict, result.findings) == ("pass", [])
    assert {law.name for law in result.laws if law.status != "pass"} == untested


@pytest.mark.parametrize("engine", [ReferenceEngine, WalletOnly])
@pytest.mark.parametrize("spec", [TIED, NEEDS_ANTE], ids=["alone-too", "needs-ante"])
def test_a_wrong_pay_table_fails_and_is_replayed(spec, engine):
    result = audited(adapter(generous(spec), engine), *AREAS, spec=spec)
    assert [finding.check for finding in result.findings] == ["payouts.pair-plus"]
    assert replay(result, in_memory(adapter(generous(spec), engine))).state == "fails"
    assert replay(result, in_memory(adapter(spec, engine))).state == "fixed"


def test_replay_sends_no_unequal_bet():
    result = audited(adapter(generous(NEEDS_ANTE)), "payouts", spec=NEEDS_ANTE)
    result.findings[0].counterexample.bets["pair_plus"] += 100
    [replayed] = replay(result, in_memory(adapter(NEEDS_ANTE))).findings
    assert replayed.state == "unknown"
    assert "differs from its Ante" in replayed.outcomes[0].why


def test_smoke_finds_no_slip():
    with in_memory(adapter(TIED)).start() as engine:
        probes = Probes(engine, TIED)
        assert probes.settle() + probes.sweep() + probes.rounds() == []


def test_an_inferred_spec_keeps_the_rule(tmp_path):
    with fewer_hands(), fewer_stakes():
        played, text, _ = infer(in_memory(adapter(generous(TIED))), TIED, BRIEF, silent)
    (tmp_path / "inferred.toml").write_text(text)
    spec = load_spec(str(tmp_path / "inferred.toml")).spec
    assert (played.unexplained, spec.pays, spec.wager_rules) == ([], generous(TIED).pays, RULE)


def test_a_simulated_log_passes_until_it_has_an_unequal_bet(tmp_path):
    def audit(text):
        (tmp_path / "play.csv").write_text(text)
        return audit_log(
            RoundLog([str(tmp_path / "play.csv")]), SpecFile(TIED, "memory", ""), tmp_path, silent, Event()
        )

    with in_memory(adapter(TIED)).start() as engine:
        text = "".join(simulate(engine, TIED, 300, silent))
    assert not having(audit(text), "fail")
    result = audit(text + "301,Jh 9h 5h,2d 2s 3h,10.00,5.00,play,35.00\n")
    assert having(result, "fail") == {"payouts.possible-rounds"}
    assert check_of(result, "payouts.logged-rounds").cases == 300


def test_a_planted_engine_is_given_the_rules():
    printed = Edited(wager_rules=RULE, table={"decision_order": "any"})
    given = msgspec.json.decode(Planted(printed=printed).command()[3], type=Spec)
    assert (given.equal_to_ante, given.table.decision_order) == (("pair_plus",), "any")
