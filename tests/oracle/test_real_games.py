"""The oracle on the rules that casinos offer, against figures counted elsewhere."""

from fractions import Fraction

import numpy as np
import pytest

from tcpverify.game.wagers import Bet
from tcpverify.oracle.counts import deals_by_kinds, pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, KIND_HAND, index_of
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, total
from tests.games import TRIPS_FIRST, game, variant

_RANKED = ("spade_royal", "mini_royal", "straight_flush", "three_of_a_kind", "straight")


def bonus(*odds):
    return variant(pays={"ante_bonus": dict(zip(_RANKED[-len(odds) :], odds, strict=True))})


def net(spec, wager="ante", stake=None):
    played = Game.of(spec).at(wager, stake) if stake else Game.of(spec)
    return (Analysis(played).returns(spec.wagers)[wager, "initial"] - 1) * DEAL_COUNT


@pytest.mark.parametrize(
    ("spec", "won"),
    [
        (lambda: bonus(50, 5, 4, 3, 1), -14_673_404),
        (lambda: bonus(50, 10, 4, 3, 1), -14_397_044),
        (lambda: bonus(12.5, 10, 1), -1_352_852),
        (lambda: game("teen-patti"), -13_660_084),
        (lambda: game("three-card-brag"), -13_660_084),
        (lambda: game("whole-hand"), -19_671_308),
        (lambda: game("bonus-on-a-win"), -14_041_380),
    ],
)
def test_the_antes_net_over_all_deals(spec, won):
    assert net(spec()) == won


def test_a_dealer_who_needs_a_whole_hand_changes_best_play():
    assert pattern_size() @ Analysis(Game.of(game("whole-hand"))).best_play == 14_780


@pytest.mark.parametrize(
    ("name", "wager", "figure"),
    [
        ("three-card-brag", "pair_plus", Fraction(5407, 5525)),
        ("teen-patti", "pair_plus", Fraction(5143, 5525)),
        ("pair-pushes", "pair_plus", Fraction(4883, 5525)),
        ("progressive-table", "progressive", Fraction(1029, 1105)),
    ],
)
def test_a_side_bets_return(name, wager, figure):
    assert 1 + net(game(name), wager) / DEAL_COUNT == figure


@pytest.mark.parametrize(("stake", "won"), [(None, -3_684_496), (500, -3_684_496), (1000, -3_814_496)])
def test_fixed_prizes_are_worth_less_at_a_higher_stake(stake, won):
    assert net(game("fixed-prizes"), "six_card_bonus", stake) == won * 20  # deals to a set of six cards


@pytest.mark.parametrize(("cap", "won"), [("max_hand_payout", -63_577_840), ("max_payout", -52_203_092)])
def test_a_cap_on_the_hand_and_on_each_line(cap, won):
    capped = Game.of(variant(limits={"max": 1, cap: 30}))
    every, played = deals_by_kinds(), deals_by_kinds(Analysis(capped).played_under("Q-6-4"))
    mine, theirs = np.nonzero(every)
    bets = (Bet.of({"ante": 1, "pair_plus": 1}, decision) for decision in ("play", "fold"))
    wins = [total(capped.settle(Deals.on(KIND_HAND[mine], KIND_HAND[theirs], bet))) for bet in bets]
    assert wins[0] @ played[mine, theirs] + wins[1] @ (every - played)[mine, theirs] == won


@pytest.mark.parametrize(
    ("rules", "better", "worse"),
    [
        ({"hand_order": TRIPS_FIRST}, "2c2d2h", "AsKsQs"),
        ({}, "As2s3s", "AcAdAh"),
        ({"best_three_of_a_kind": "3"}, "3c3d3h", "AcAdAh"),
        ({"best_three_of_a_kind": "3"}, "2s3s4s", "3c3d3h"),
        ({"ace_low_straight": "highest"}, "Ac2d3h", "AsKdQh"),
        ({"ace_low_straight": "highest"}, "Ac2c3c", "AsKsQs"),
    ],
)
def test_the_order_of_hands_shows_in_a_showdown(rules, better, worse):
    played = Game.of(variant(rules=rules))
    assert [played.settle_one(*hands, Bet.of({"ante": 1}))["play"] for hands in ((better, worse), (worse, better))] == [
        1,
        -1,
    ]


@pytest.mark.parametrize(
    ("name", "antes"),
    [("unqualified-push", [0, 0, 0]), ("unqualified-if-higher", [0, 0, 7]), ("unqualified-showdown", [-7, 0, 7])],
)
def test_other_endings_when_the_dealer_does_not_qualify(name, antes):
    won = [
        Game.of(game(name)).settle_one(hand, "Jc7d2h", Bet.of({"ante": 7})) for hand in ("9c7h2s", "Jd7h2s", "Kd7h2s")
    ]
    assert [(each["ante"], each["play"]) for each in won] == [(ante, 0) for ante in antes]


@pytest.mark.parametrize(
    ("rounding", "unit", "wins"),
    [
        ("down", 1, [1, 4, 37, 112, 113 * 3 // 2]),
        ("up", 1, [2, 5, 38, 113, 170]),
        ("nearest", 25, [0, 0, 50, 125, 175]),
        ("nearest_even", 25, [0, 0, 50, 100, 175]),
    ],
)
def test_three_to_two_is_rounded_by_the_rule(rounding, unit, wins):
    pays = {"ante_bonus": {"straight_flush": 5, "three_of_a_kind": 4, "straight": "3 to 2"}}
    played = Game.of(variant(pays=pays, rules={"rounding": rounding, "rounding_unit": unit}))
    assert [
        played.settle_one("9c8d7h", "Jd4s2h", Bet.of({"ante": n}))["ante_bonus"] for n in (1, 3, 25, 75, 113)
    ] == wins
    assert played.settle_one("9c9d9h", "Jd4s2h", Bet.of({"ante": 3}))["ante_bonus"] == 12  # whole odds are left alone


def test_envy_adds_up_over_the_other_hands_and_needs_a_bet():
    played, hands = Game.of(game("progressive-table")), [index_of(each) for each in ("AsKsQs", "AhKhQh", "2c5d9h")]
    others = np.array([[hands[1], hands[2]], [hands[0], hands[2]], [hands[0], hands[1]], [hands[0], hands[1]]])
    deals = Deals.on(np.array([*hands, hands[2]]), np.full(4, index_of("3c6d8h")), Bet.of({"progressive": 100}))
    stakes = deals.stakes * np.array([[1], [1], [1], [0]])
    seated = Deals(deals.player, deals.dealer, stakes, deals.folded, np.full(4, 123_456), others)
    assert played.settle(seated)["progressive"].tolist() == [123_356 + 2_500, 49_900 + 10_000, -100 + 12_500, 0]
