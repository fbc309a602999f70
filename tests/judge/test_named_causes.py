"""Faults of real engines, each with the one sentence that is true of it."""

import random
from fractions import Fraction
from itertools import count

import pytest
from msgspec.structs import replace

from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ACE_TWO_THREE, ReferenceEngine
from tcpverify.reference.ranks import ranks_of
from tests.memory import BRIEF, STUD, audited, logged, offering

HANDS = ("classify", "compare", "qualifies")


class MixedLowStraightSecond(ReferenceEngine):
    def tie_breakers(self, cards, category):
        return ranks_of(cards) if category == "straight" else super().tie_breakers(cards, category)


class LowStraightBeatsOne(ReferenceEngine):
    def tie_breakers(self, cards, category):
        return [4, 9] if ranks_of(cards) == ACE_TWO_THREE else super().tie_breakers(cards, category)


class FiveCardOrder(ReferenceEngine):
    def category_rank(self, category):
        return ["high_card", "pair", "three_of_a_kind", "straight", "flush", "straight_flush"].index(category)


class NoStraights(ReferenceEngine):
    def is_straight(self, cards):
        return False


class PairsByLowestCard(ReferenceEngine):
    def tie_breakers(self, cards, category):
        return ranks_of(cards)[::-1] if category == "pair" else super().tie_breakers(cards, category)


class ForOne(ReferenceEngine):
    def pair_plus(self, stake, player, outcome):
        won = super().pair_plus(stake, player, outcome)
        return won - stake if won > 0 else won


class OnTheAnte(ReferenceEngine):
    def lines(self, player, dealer, bets, decision):
        lines = super().lines(player, dealer, bets, decision)
        if lines.get("pair_plus", 0) > 0 and bets.get("ante"):
            lines["pair_plus"] = lines["pair_plus"] // bets["pair_plus"] * bets["ante"]
        return lines


class BonusOnBothStakes(ReferenceEngine):
    def ante_bonus(self, stake, player, outcome):
        return super().ante_bonus(stake * (1 + (outcome != "fold")), player, outcome)


class StakesAsWinnings(ReferenceEngine):
    def ante(self, stake, outcome):
        return won + stake if (won := super().ante(stake, outcome)) > 0 else won

    def play(self, stake, outcome):
        return won + stake if (won := super().play(stake, outcome)) > 0 else won

    def showdown(self, player, dealer):
        return super().showdown(player, dealer).replace("push", "dealer")


class NoQualifier(ReferenceEngine):
    def showdown(self, player, dealer):
        return "player" if self.order(player, dealer) > 0 and dealer.qualifies else "dealer"


class MissesAStraight(ReferenceEngine):
    def six_card_bonus(self, stake, player, dealer, outcome):
        won = super().six_card_bonus(stake, player, dealer, outcome)
        ranks = sorted(ranks_of(player.cards + dealer.cards))
        return -stake if len(set(ranks)) == 5 and ranks[-1] - ranks[0] == 4 and won <= 10 * stake else won


def findings(engine, *functions, spec=STUD):
    return audited(lambda: offering(engine(spec), "settle", *functions), "hands", "payouts", "rtp", spec=spec)


@pytest.mark.parametrize("functions", [HANDS, ()])
@pytest.mark.parametrize(
    ("engine", "check", "opening"),
    [
        (MixedLowStraightSecond, "hands.ace-low-straight", "Mixed A-2-3 ranks between J-Q-K and A-K-Q;"),
        (LowStraightBeatsOne, "hands.ace-low-straight", "A-2-3 ranks between 2-3-4 and 3-4-5;"),
        (FiveCardOrder, "hands.ordering", "Hands rank as in five-card poker"),
        (NoStraights, "hands.classify", "There are no straights"),
        (PairsByLowestCard, "hands.ordering", "Pairs are compared on their lowest card first;"),
    ],
)
def test_a_fault_in_the_order_is_described_as_it_is(engine, check, opening, functions):
    (finding,) = findings(engine, *functions).findings
    assert (finding.check, finding.sentence[: len(opening)]) == (check, opening)
    assert finding.cost.deals


def test_odds_for_one_are_not_taken_for_a_rule_of_folding():
    (finding,) = findings(ForOne, spec=replace(STUD, rules=replace(STUD.rules, pair_plus_on_fold="unstated"))).findings
    assert finding.sentence.startswith('Pair Plus pays one stake too little, as if its odds were "for 1"')


def test_a_bonus_on_both_stakes_is_not_taken_for_two_prizes():
    (finding,) = findings(BonusOnBothStakes).findings
    assert finding.sentence.startswith("Ante Bonus prizes are paid on the stakes of the Ante and the Play bet together")


def test_a_log_shows_whose_stake_is_paid_on(tmp_path):
    (finding,) = logged(OnTheAnte(STUD), tmp_path).findings
    assert finding.sentence.startswith("Pair Plus prizes are paid on the Ante's stake")


def test_a_wager_that_is_never_placed_alone_is_not_called_right_alone():
    royal = load_spec("six-card-royal").spec
    (finding,) = findings(
        MissesAStraight, spec=replace(royal, rules=replace(royal.rules, side_bets_need_ante=True))
    ).findings
    assert finding.check == "payouts.six-card-bonus"
    assert "some of the six cards have the same rank" in finding.sentence


def test_the_dearest_fault_comes_first_and_the_whole_return_is_given():
    result = findings(StakesAsWinnings)
    assert [each.sentence.split()[:2] for each in result.findings] == [["The", "stake"], ["Ties", "are"]]
    assert [each.cost.favours for each in result.findings] == ["player", "house"]
    ante = result.played.returns[0]
    assert (Fraction(ante.engine) > Fraction(3, 2), ante.exact) == (True, False)
    assert "it returns an estimated 1" in result.played.sentence


def test_what_the_engine_plays_says_what_it_leaves_out():
    said = findings(NoQualifier).played.sentence
    assert "the dealer wins ties. That is not all: it leaves out F1." in said


def dealing(deals, engine=ReferenceEngine):
    """The audit of rounds whose cards come from an iterator, which all the engine's starts share."""

    def adapter():
        offered = offering(game := engine(STUD), "play_round")
        game.shuffle = lambda: list(next(deals))
        return offered

    return audited(adapter, "shuffle", "payouts", profile=BRIEF._replace(decks=3_000), black_box=True)


def seeded(seeds):
    return (random.Random(seed).sample(CARDS, 52) for seed in seeds)


def one_deck():
    return (deck[at:] + deck[:at] for deck in seeded(count()) for at in range(0, 48, 6))


@pytest.mark.parametrize(
    ("deals", "words"),
    [
        (
            lambda: seeded(n // 400 for n in count()),
            "the same as the one before, as when each is seeded from the clock",
        ),
        (lambda: seeded(0 for _ in count()), "were the same: one fixed deal"),
        (lambda: seeded(n * n % 251 for n in count()), "as when the generator has few seeds"),
        (one_deck, "as when one deck is kept and dealt on"),
    ],
)
def test_a_shuffle_finding_leads_with_what_decides_it(deals, words):
    assert words in dealing(deals()).findings[0].sentence.partition(". ")[0]


def test_one_fixed_deal_is_not_scaled_up_to_a_cost():
    result = dealing(seeded(0 for _ in count()), NoQualifier)
    assert len(result.findings) > 1
    assert not any(each.cost and each.cost.return_change for each in result.findings)
