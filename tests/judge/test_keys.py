"""Users store findings' keys, so those here may never change."""

import hashlib
from dataclasses import replace

from tcpverify.judge.diagnosis.category_suspects import ace_low_readings, usual_misreadings
from tcpverify.judge.diagnosis.order_suspects import usual_orders
from tcpverify.judge.diagnosis.pay_suspects import pay_suspects
from tcpverify.judge.diagnosis.qualifier_suspects import usual_qualifiers
from tcpverify.judge.diagnosis.stake_suspects import stake_suspects
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.result.acceptance import Acceptance
from tcpverify.result.model import exit_code, unaccepted_checks
from tcpverify.selftest.run import choose
from tests.judge.watching import watched
from tests.memory import STUD, audited, logged, offering, planted_in_memory

KEYS = {
    "flush-pays-four": "payouts.pair-plus/flush=4",
    "tie-loses": "payouts.ties/on-a-tie-loses-2",
    "jack-qualifies": "payouts.dealer-qualifies/from-j",
}


def planted(*names):
    faults = [entry.produce for entry in choose(names, "quick")]
    return replace(faults[0], classes=tuple(each for fault in faults for each in fault.classes))


def keys(result):
    return {finding.key for finding in result.findings}


def still_stopping(result):
    """What would stop the gate if every finding were accepted."""
    for finding in result.findings:
        finding.accepted = Acceptance(key=finding.key, reason="", by="", until="")
    return [check.id for check in unaccepted_checks(result)] + result.problems if exit_code(result) else []


def test_a_key_is_the_same_whatever_the_seed_and_the_other_findings():
    assert keys(planted_in_memory(planted(*KEYS), seed=5)) == set(KEYS.values())
    assert keys(planted_in_memory(planted("tie-loses"), seed=6)) == {KEYS["tie-loses"]}


def test_it_is_the_same_in_a_black_box_and_a_log(tmp_path):
    engine = type("Faulty", planted("flush-pays-four", "jack-qualifies").classes, {})(STUD)
    assert keys(watched(engine)) == keys(logged(engine, tmp_path)) == {KEYS["flush-pays-four"], KEYS["jack-qualifies"]}


def test_a_bad_shuffle_has_one_key_and_can_be_accepted():
    result = planted_in_memory(planted("seed-of-two-bytes"), seed=0)
    assert (keys(result), still_stopping(result)) == ({"shuffle/unfair-cards"}, [])


class ShortAtHighStakes(ReferenceEngine):
    def settle(self, player, dealer, bets, decision):
        won = super().settle(player, dealer, bets, decision).get("pair_plus", 0)
        return {"pair_plus": won - (won > 0 and bets["pair_plus"] >= 50_000)}


def test_a_wrong_prize_is_not_hidden_in_the_key_of_a_fault_that_no_rule_explains():
    both = type("Both", (ShortAtHighStakes, *planted("flush-pays-four").classes), {})
    small, large = (
        audited(lambda kind=kind: offering(kind(STUD), "settle", wagers=["pair_plus"]), "payouts")
        for kind in (ShortAtHighStakes, both)
    )
    assert keys(small) == {"payouts.stakes/unexplained"}
    assert keys(large) == {"payouts.stakes/every-pair-plus-flush+unexplained"}


def test_an_unexplained_fault_in_dealt_rounds_has_no_part_that_chance_decides():
    (key,) = keys(planted_in_memory(planted("table-short-changes"), seed=0))
    assert key.endswith("/unexplained")


def usual_suspects():
    makers = (ace_low_readings, usual_misreadings, pay_suspects, usual_qualifiers, stake_suspects)
    return [*usual_orders(STUD.rules), *(suspect for make in makers for suspect in make(STUD))]


def test_rewording_a_sentence_has_not_changed_a_key():
    """Some keys share words with sentences, and must keep the old ones. Only a new suspect may change the digest."""
    every = sorted({f"{each.check}/{each.key}" for each in usual_suspects()})
    assert hashlib.sha256("\n".join(every).encode()).hexdigest()[:16] == "a9271e261c5ac184"
