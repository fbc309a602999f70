"""The oracle against figures that two other enumerations agree on."""

from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from tcpverify.game.figures import percent
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import LINES, Bet
from tcpverify.oracle.counts import dealers_by_pattern, deals_by_kinds, pairs_that_meet, pattern_kind
from tcpverify.oracle.endings import LOSE, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import DEAL_COUNT, KIND, KIND_COUNT, KIND_SIZE, dealer_hands, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.oracle.six_cards import six_card_counts

STUD = load_spec().spec


def variant(rules=None, **tables):
    """Odds are given from the top line down; a leading None skips that line."""
    pays = dict(STUD.pays)
    for table, odds in tables.items():
        pays[table] = {line: pay for line, pay in zip(LINES[table].grading.common[::-1], odds, strict=False) if pay}
    return replace(STUD, rules=replace(STUD.rules, **rules or {}), pays=pays)


def test_counts():
    game = Game.of(STUD)
    assert np.bincount(game.category[KIND]).tolist() == [16_440, 3_744, 1_096, 720, 52, 44, 4]
    assert len(set(game.strength)) == KIND_COUNT == 741
    assert KIND_SIZE[game.qualifies].sum() == 15_380
    assert pairs_that_meet().sum() == 548_756
    assert deals_by_kinds().sum() == DEAL_COUNT == 407_170_400
    sets = [deals // 20 for deals in six_card_counts()[:0:-1]]
    assert (sets[:3], sets[3:]) == ([1, 3, 188 - 4], [1656, 14664, 165984, 205792, 361620, 732160])


def test_inclusion_and_exclusion_agrees_with_plain_counting():
    for hand in range(0, 22_100, 97):
        counted = np.bincount(KIND[dealer_hands(hand)], minlength=KIND_COUNT)
        assert (dealers_by_pattern()[patterns()[1][hand]] == counted).all()


def test_endings_under_best_play():
    analysis = Analysis(Game.of(STUD))
    deals = analysis.deals_by_ending
    assert [deals[list(UNQUALIFIED)].sum(), *deals[[WIN, TIE, LOSE]]] == [85_493_652, 97_354_684, 267_648, 91_401_616]
    assert analysis.best_play_in_words() == "Play Q-6-4 or better (14,900 hands); fold the rest."


@pytest.mark.parametrize(
    ("spec", "play", "net", "initial", "total"),
    [
        (STUD, "best", -13_733_780, "96.6270%", "97.9853%"),
        (variant(ante_bonus=(None, 5, 3, 1)), "best", -14_691_828, "96.3917%", "97.8448%"),
        (variant(ante_bonus=(None, 4, 3, 1)), "best", -15_576_180, "96.1745%", "97.7151%"),
        (variant(ante_bonus=()), "best", -35_253_012, "91.3420%", "94.8286%"),
        (STUD, "always", -31_163_984, "92.3462%", "96.1731%"),
        (STUD, "queen", -14_043_800, "96.5509%", "97.9662%"),
        (variant({"tie": "dealer"}), "best", -14_269_076, "96.4956%", "97.9068%"),
        (variant({"tie": "player"}), "best", -13_198_364, "96.7585%", "98.0651%"),
        (variant({"ace_low_straight": "second_highest"}), "best", -13_733_780, "96.6270%", "97.9853%"),
    ],
)
def test_ante_and_play(spec, play, net, initial, total):
    analysis = Analysis(Game.of(spec))
    queen = analysis.game.qualifies[pattern_kind()]
    figures = analysis.ante_returns({"best": analysis.best_play, "always": queen | True, "queen": queen}[play])
    assert (figures["ante", "initial"] - 1) * DEAL_COUNT == net
    assert [percent(figure, 4) for figure in figures.values()] == [initial, total]


def test_best_play_can_depend_on_suits():
    assert "24 lower hands" in Analysis(Game.of(variant({"tie": "player"}))).best_play_in_words()


@pytest.mark.parametrize(
    ("wager", "odds", "figure"),
    [
        ("pair_plus", (None, 40, 30, 6, 3, 1), "5123/5525"),
        ("pair_plus", (None, 40, 30, 6, 4, 1), "5397/5525"),
        ("pair_plus", (None, 35, 33, 6, 4, 1), "5376/5525"),
        ("pair_plus", (None, 40, 30, 5, 4, 1), "5217/5525"),
        ("pair_plus", (200, 40, 30, 6, 3, 1), "5283/5525"),
        ("six_card_bonus", (1000, 200, 100, 20, 15, 10, 7), "136879/149695"),
        ("six_card_bonus", (1000, 200, 50, 25, 20, 10, 5), "134389/149695"),
        ("prime", (4, 3), "10781/11186"),
    ],
)
def test_side_bets(wager, odds, figure):
    spec = variant(**{wager: odds})
    assert Analysis(Game.of(spec)).returns(spec.wagers)[wager, "initial"] == Fraction(figure)


def test_pair_plus_without_the_ace_low_straight():
    spec = variant({"ace_low_straight": "none"})
    assert percent(Analysis(Game.of(spec)).returns(spec.wagers)["pair_plus", "initial"]) == "90.15%"


@pytest.mark.parametrize(
    ("player", "dealer", "net"),
    [
        ("As2d3c", "KhKd4s", 3),
        ("As2d3c", "2h3s4d", -1),
        ("2c2dAs", "KhKd3s", -2),
        ("2c2d3s", "2h2s4d", -2),
        ("AhKh9h", "Ad4d2d", 2),
        ("5d3d2d", "2h3s4c", -2),
        ("9c9d2s", "KhKd3s", -2),
        ("Qc3d2h", "Qd3h2s", 0),
        ("5c3d2h", "5d4h2s", 1),
        ("5c4d2h", "5d3h2s", 1),
        ("2c3d4h", "3s4c5d", -1),
        ("2c3d4h", "Qd3h2s", 3),
        ("Kc3d2h", "Qd6h4s", 2),
        ("Qd6h4s", "Kc3d2h", -2),
        ("KcAd2h", "2c2d3h", -2),
    ],
)
def test_deals_that_real_engines_got_wrong(player, dealer, net):
    assert sum(Game.of(STUD).settle_one(player, dealer, Bet.of({"ante": 1})).values()) == net
