"""Whether the cards depend on the stake, or on the decision asked for.

Each test sets two groups of rounds against each other, so a bias that they share is left to the
batteries. The order within a hand is ignored, and the dealer is only tested given the player's
hand, so the laws hold with sorted hands and however that hand decides whether the dealer's is shown.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tcpverify.game.cards import HIDDEN, card_name
from tcpverify.game.wagers import CATEGORIES, Decision, label
from tcpverify.oracle.hands import KIND, Array, hand_index
from tcpverify.oracle.ranking import ranking
from tcpverify.stats.batteries import Outcomes, among_the_rest, rows_where
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, LEAST_IN_CELL, LEAST_VARIANCE, Outcome, chi_square, normal
from tcpverify.stats.showdowns import prospects

STAKES_AND_DECISIONS = "shuffle.stakes-and-decisions"

_STRAIGHT = CATEGORIES.index("straight")  # better hands are too rare to count apart
_CATEGORY_NAMES = [*map(label, CATEGORIES[:_STRAIGHT]), "straight or better"]


@cache
def _categories() -> tuple[Array, Array]:
    """Each hand's category, and the chance of each category."""
    category = np.minimum(ranking().category, _STRAIGHT)[KIND]
    return category, np.bincount(category) / len(category)


class _Group:
    def __init__(self, where: str) -> None:
        self.where = where
        self.rows = self.shown = self.wins = 0
        self.prospects = self.wins_due = self.wins_variance = 0.0
        self.categories = np.zeros(len(_CATEGORY_NAMES), np.int64)
        self.player_cards, self.dealer_cards = np.zeros(52, np.int64), np.zeros(49, np.int64)

    def feed(self, cards: Array) -> None:
        strength, chances, _ = prospects()
        player, shown = hand_index(cards[:, :3]).astype(np.intp), cards[:, 3] != HIDDEN
        self.rows += len(cards)
        self.prospects += float(chances[player].sum())
        self.categories += np.bincount(_categories()[0][player], minlength=len(_CATEGORY_NAMES))
        self.player_cards += np.bincount(cards[:, :3].ravel("K"), minlength=52)

        both, player = rows_where(cards, shown), player.compress(shown)
        mine, theirs, chance = both[:, :3], both[:, 3:6], chances[player]
        self.shown += len(mine)
        self.wins += int((strength[player] > strength.take(hand_index(theirs))).sum())
        self.wins_due += float(chance.sum())
        self.wins_variance += float((chance * (1 - chance)).sum())
        self.dealer_cards += np.bincount(among_the_rest(theirs, mine).ravel("K"), minlength=49)

    @property
    def shows_luck(self) -> bool:
        return self.shown >= LEAST_FOR_APPROXIMATION and self.wins_variance >= LEAST_VARIANCE

    @property
    def luck(self) -> str:
        return f"{self.wins:,} times {self.where} ({self.wins_due:,.0f} expected)"


class Dependence:
    def __init__(self) -> None:
        self._high, self._low = _Group("at high stakes"), _Group("at low stakes")
        self._asked = {"play": _Group("in rounds to be played"), "fold": _Group("in rounds to be folded")}

    def feed(self, cards: Array, high: Array | bool, asked: Decision | None = None) -> None:
        """Takes cards [row, 6] as BlindBattery does, and whether the stake was high, for each or for all.

        `asked` is a decision fixed before the deal. One made on seeing the cards does depend on them: leave it out.
        """
        high = np.broadcast_to(high, len(cards))
        self._high.feed(rows_where(cards, high))
        self._low.feed(rows_where(cards, ~high))
        if asked:
            self._asked[asked].feed(cards)

    def finish(self) -> Outcomes:
        played, folded = self._asked["play"], self._asked["fold"]
        found = [*_compare("stake", self._high, self._low), *_compare("decision", played, folded)]
        if played.shows_luck and folded.rows and not folded.shows_luck:
            detail = (
                f"the player outranked the dealer {played.luck}; "
                "folded rounds hide the dealer, so the same may be true of them"
            )
            found.append(normal("dealer's luck in play", played.wins - played.wins_due, played.wins_variance, detail))
        return {STAKES_AND_DECISIONS: found}


def _compare(by: str, one: _Group, other: _Group) -> Iterator[Outcome]:
    if min(one.rows, other.rows) >= LEAST_FOR_APPROXIMATION:
        yield from _compare_players(by, one, other)
    if one.shows_luck and other.shows_luck:
        excess = [(group.wins - group.wins_due) / group.wins_variance for group in (one, other)]
        variance = 1 / one.wins_variance + 1 / other.wins_variance
        detail = f"the dealer's luck depends on the {by}: the player outranked the dealer {one.luck} and {other.luck}"
        yield normal(f"dealer's luck by {by}", excess[0] - excess[1], variance, detail)
        value = _cards_apart(one.dealer_cards, other.dealer_cards)
        detail = f"the dealer gets different cards {one.where} and {other.where}"
        yield chi_square(f"dealer's cards by {by}", value, 48, detail)


def _compare_players(by: str, one: _Group, other: _Group) -> Iterator[Outcome]:
    spread = 1 / one.rows + 1 / other.rows

    def shares(first: float, second: float) -> str:
        return f"{first / one.rows:.2%} of the time {one.where} and {second / other.rows:.2%} {other.where}"

    gap = one.prospects / one.rows - other.prospects / other.rows
    detail = (
        f"the player's hands are {'better' if gap > 0 else 'worse'} {one.where}: "
        f"they would beat a fair dealer {shares(one.prospects, other.prospects)}"
    )
    yield normal(f"player's strength by {by}", gap, float(prospects()[1].var()) * spread, detail)

    if min(one.rows, other.rows) * _categories()[1].min() >= LEAST_IN_CELL:
        terms = (one.categories / one.rows - other.categories / other.rows) ** 2 / (_categories()[1] * spread)
        worst = int(terms.argmax())
        detail = (
            f"the player's hand was in the category {_CATEGORY_NAMES[worst]} "
            f"{shares(one.categories[worst], other.categories[worst])}"
        )
        yield chi_square(f"player's category by {by}", terms.sum(), len(terms) - 1, detail)

    card = int(np.abs(one.player_cards / one.rows - other.player_cards / other.rows).argmax())
    detail = f"the player held the {card_name(card)} {shares(one.player_cards[card], other.player_cards[card])}"
    yield chi_square(f"player's cards by {by}", _cards_apart(one.player_cards, other.player_cards), 51, detail)


def _cards_apart(one: Array, other: Array) -> float:
    """Pearson's sum for two counts of the cards in hands, rescaled because a hand holds no card twice."""
    pack, gap = len(one), one / one.sum() - other / other.sum()
    return float((pack - 1) / (pack - 3) * pack * (gap**2).sum() / (1 / one.sum() + 1 / other.sum()))
