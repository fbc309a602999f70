"""The PAR sheet against known figures, and against deals settled one by one."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from tcpverify.game.figures import percent
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits
from tcpverify.game.wagers import Bet
from tcpverify.oracle.counts import pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, dealer_hands, patterns
from tcpverify.oracle.outcomes import distribution
from tcpverify.oracle.par import par_sheet
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, total
from tests.oracle.test_known_figures import STUD, variant

ROYAL = load_spec("six-card-royal").spec


def sheet(spec):
    return par_sheet(spec, Analysis(Game.of(spec)))


def wagers(spec):
    return {wager.wager: wager for wager in sheet(spec).wagers}


@pytest.mark.parametrize(
    ("spec", "strategy", "hands", "net", "deviation"),
    [
        (STUD, "best play", 14_900, -13_733_780, 1.6393),
        (variant(ante_bonus=(None, 5, 3, 1)), "best play", 14_900, -14_691_828, 1.6317),
        (variant(ante_bonus=(None, 4, 3, 1)), "best play", 14_900, -15_576_180, 1.6234),
        (variant(ante_bonus=()), "best play", 14_900, -35_253_012, 1.5436),
        (STUD, "always play", 22_100, -31_163_984, 1.8378),
        (STUD, "queen-high or better", 15_380, -14_043_800, 1.6528),
        (variant({"tie": "dealer"}), "best play", 14_900, -14_269_076, 1.6400),
        (variant({"tie": "player"}), "best play", 14_924, -13_198_364, 1.6408),
    ],
)
def test_known_ways_to_play(spec, strategy, hands, net, deviation):
    par = sheet(spec)
    best, way = par.strategies[0], next(way for way in par.strategies if way.name == strategy)
    assert (way.hands_played, round(way.standard_deviation, 4)) == (hands, deviation)
    assert Fraction(way.return_initial) == 1 + Fraction(net, DEAL_COUNT)
    assert Fraction(way.cost) == Fraction(best.return_initial) - Fraction(way.return_initial)
    assert par.wagers[0].standard_deviation == best.standard_deviation


@pytest.mark.parametrize(
    ("wager", "odds", "printed"),
    [
        ("pair_plus", (None, 40, 30, 6, 3, 1), "92.7240%"),
        ("pair_plus", (None, 40, 30, 6, 4, 1), "97.6833%"),
        ("pair_plus", (None, 35, 33, 6, 4, 1), "97.3032%"),
        ("pair_plus", (None, 40, 30, 5, 4, 1), "94.4253%"),
        ("pair_plus", (200, 40, 30, 6, 3, 1), "95.6199%"),
        ("six_card_bonus", (1000, 200, 100, 20, 15, 10, 7), "91.4386%"),
        ("six_card_bonus", (1000, 200, 50, 25, 20, 10, 5), "89.7752%"),
        ("prime", (4, 3), "96.3794%"),
    ],
)
def test_known_side_bets(wager, odds, printed):
    assert percent(Fraction(wagers(variant(**{wager: odds}))[wager].return_initial), 4) == printed


@pytest.mark.parametrize("spec", [STUD, ROYAL, variant({"tie": "player", "dealer_qualifies": "always"}, prime=(4, 3))])
def test_the_outcomes_add_up_to_the_returns(spec):
    figures = Analysis(Game.of(spec)).returns(spec.wagers)
    for name, wager in wagers(spec).items():
        initial = figures[name, "initial"]
        total = figures.get((name, "total"), initial)
        assert len({row.name for row in wager.outcomes}) == len(wager.outcomes)
        assert sum(row.count for row in wager.outcomes) == DEAL_COUNT
        assert 1 + sum(Fraction(row.probability) * row.pay for row in wager.outcomes) == initial
        assert sum(Fraction(row.share) for row in wager.outcomes) == Fraction(wager.return_total) == total
        assert (Fraction(wager.house_edge_initial), Fraction(wager.house_edge_total)) == (1 - initial, 1 - total)


def test_hits_and_top_awards():
    ante, pair_plus = wagers(STUD).values()
    assert [row.count // 18_424 for row in pair_plus.outcomes] == [48, 52, 720, 1_096, 3_744, 16_440]
    assert Fraction(pair_plus.hit_frequency) == Fraction(5_660, 22_100)
    assert (pair_plus.top_award, Fraction(pair_plus.top_award_probability)) == (40, Fraction(48, 22_100))
    # Wins, dealers who do not qualify, and the losses and ties that the Ante Bonus turns into a gain.
    assert Fraction(ante.hit_frequency) * DEAL_COUNT == 97_354_684 + 85_493_652 + 968 + 3_312 + 144 + 18_288
    assert (ante.top_award, ante.cap) == (7, None)


def test_the_ante_distribution_is_that_of_deals_settled_one_by_one():
    analysis, counted = Analysis(Game.of(STUD)), Counter()
    for hand, size, plays in zip(patterns()[0], pattern_size(), analysis.best_play, strict=True):
        dealers = dealer_hands(hand)
        deals = Deals.on(np.full(len(dealers), hand), dealers, Bet.of({"ante": 1}, "play" if plays else "fold"))
        counted.update(dict(enumerate(np.bincount(total(analysis.game.settle(deals)) + 2) * size, -2)))
    assert distribution(analysis, "ante") == +counted


def test_the_cap_halves_the_royal_flush_and_touches_nothing_else():
    ante, pair_plus, six_cards = (wager.cap for wager in sheet(ROYAL).wagers)
    assert [cap.largest_untouched_stake for cap in (ante, pair_plus, six_cards)] == [1_000_000, 25_000, 5_000]
    assert Fraction(ante.cost) == Fraction(pair_plus.cost) == 0
    assert Fraction(six_cards.cost) == Fraction(188 * 500, 20_358_520)


@pytest.mark.parametrize("stake", [100, 10**11])
def test_a_cap_acts_on_each_line_as_lower_odds_would(stake):
    capped = wagers(replace(STUD, limits=Limits(max=stake, max_payout=3 * stake)))
    lower = wagers(variant(ante_bonus=(None, 3, 3, 1), pair_plus=(None, 3, 3, 3, 3, 1)))
    for name, wager in lower.items():
        cap = capped[name].cap
        assert (cap.return_initial, cap.return_total) == (wager.return_initial, wager.return_total)
    assert capped["ante"].cap.best_play.startswith("Play Q-6-4 or better")


def test_a_cap_that_is_no_multiple_of_the_stake():
    cap = wagers(replace(STUD, limits=Limits(max=300, max_payout=10_000)))["pair_plus"].cap
    assert Fraction(cap.cost) == (40 - Fraction(100, 3)) * Fraction(48, 22_100)
    assert cap.largest_untouched_stake == 250
