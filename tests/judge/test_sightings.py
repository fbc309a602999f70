from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import exp
from random import Random

import pytest

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.offer import Hello
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.wagers import Bet
from tcpverify.judge.sightings import rarest_fault
from tcpverify.judge.tally import Tally
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.catalogue.payouts import ALL_WAGERS
from tcpverify.sources.dealing.blocks import steered
from tests.judge.watching import played
from tests.memory import STUD


def counting(spec):
    return Tally(spec, counts_situations=True), Betting.allowed(spec, Hello(wagers=spec.wagers))


def test_chances_are_those_that_can_be_counted_by_hand():
    tally, betting = counting(STUD)
    found = {each.words: each for each in tally.sightings.summary(betting).situations}
    hands = {
        "Pair Plus on three of a kind": 52,
        "Pair Plus on a Mini Royal": 4,
        "Ante Bonus on A-2-3": 60,
        "the dealer just qualifies, with Q-3-2": 60,
        "the dealer just fails to qualify, with J-T-8": 60,
    }
    assert {words: Fraction(found[words].chance) * 22_100 for words in hands} == hands
    assert [words for words in hands if not found[words].required] == ["Pair Plus on a Mini Royal"]


def test_each_situation_comes_as_often_as_its_chance_says():
    spec, each_way = ALL_WAGERS.load(), 6_000
    tally, betting = counting(spec)
    bets = [betting.together("play"), betting.together("fold")] * each_way
    tally.add(played(ReferenceEngine(spec), bets, Random(1)))
    of_cards = [each for each in tally.sightings.summary(betting).situations if each.wager]
    assert len(of_cards) > 100
    for each in of_cards:
        due = float(Fraction(each.chance)) * each_way
        assert abs(each.times - due) < 5 * due**0.5 + 3, each.words


def test_a_decision_is_wanted_until_its_situations_are_seen():
    (tally, betting), engine, rng = counting(STUD), ReferenceEngine(STUD), Random(1)
    assert tally.sightings.wanted(betting) == {"play", "fold"}
    tally.add(played(engine, [betting.together("fold")] * 6_000, rng))
    assert tally.sightings.wanted(betting) == {"play"}
    assert tally.sightings.wanted(replace(betting, wagers=())) == set()


def test_rounds_that_give_no_amount_show_nothing():
    tally, betting = counting(STUD)
    tally.add(replace(played(ReferenceEngine(STUD), [Bet.of({"ante": 500})] * 50, Random(1)), paid={}))
    assert tally.sightings.summary(betting).rounds == 0


@pytest.mark.parametrize("name", built_in_specs())
def test_the_standard_budget_seldom_misses_a_required_situation(name):
    tally, betting = counting(load_spec(name).spec)
    required = [each for each in tally.sightings.summary(betting).situations if each.required]
    # Folds are wanted for 8,000 rounds, by when the rarest is overdue, and play for ever.
    dealt = Counter()
    for bet, count in steered(betting, 50_000, 50_000, lambda: {"play", "fold"} - enough(dealt), Random(1)):
        dealt[bet.decision] += count * (len(bet.placed) == len(betting.wagers))
    missed = [exp(-dealt["fold" if "fold" in each.words else "play"] * Fraction(each.chance)) for each in required]
    assert sum(missed) < 1e-5


def enough(dealt):
    return {"fold"} if dealt["fold"] >= 8_000 else set()


@pytest.mark.parametrize("rounds", [10, 2_000, 50_000])
def test_the_rarest_fault_is_the_last_that_is_met_99_times_in_100(rounds):
    one_in = rarest_fault(rounds)
    assert (1 - 1 / one_in) ** rounds <= 0.01 < (1 - 1 / (one_in + 1)) ** rounds
