"""The two sets of tests: for cards in dealt order, and for hands in any order.

Feed each its sound rows (see `repeats.sound`) in the order dealt, in chunks of any size.
`finish` gives the outcomes by the id of the check that they answer.
"""

from functools import cache
from math import comb, perm

import numpy as np

from tcpverify.exact.counts import deals_by_kinds
from tcpverify.exact.hands import DEAL_COUNT, DEALER_HANDS, HAND_COUNT, HANDS, KIND, Array, hand_index
from tcpverify.exact.ranking import STRAIGHT_FLUSH, ranking
from tcpverify.game.terms import CATEGORIES, label
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, Outcome, collisions, fit, pairs_alike
from tcpverify.stats.positions import Positions, cards_in_hands, worst_card
from tcpverify.stats.repeats import RepeatedDeals, RepeatedDecks
from tcpverify.stats.showdowns import Showdowns

DUPLICATES, CARD_POSITION, DEALT_HANDS = "shuffle.duplicates", "shuffle.card-position", "shuffle.dealt-hands"
HIDDEN = 255  # in place of each card of a dealer's hand that was not shown
Outcomes = dict[str, list[Outcome]]

_TRIPLES = perm(52, 3)
_NAMES = [label(category) for category in CATEGORIES[: STRAIGHT_FLUSH + 1]]


@cache
def _categories() -> tuple[Array, Array]:
    """Each hand's category, and the exact chance of each [player's category, dealer's category]."""
    category = np.minimum(ranking().category, STRAIGHT_FLUSH)
    member = np.eye(len(_NAMES), dtype=np.int64)[category]
    return category[KIND], member.T @ deals_by_kinds() @ member / DEAL_COUNT


def _triple_index(cards: Array) -> Array:
    """Numbers the ordered triples of distinct cards from 0."""
    a, b, c = cards.T.astype(np.int64)
    return np.asarray((a * 51 + b - (b > a)) * 50 + c - (c > a) - (c > b))


def _card_counts(hand_counts: Array) -> Array:
    return np.bincount(HANDS.ravel(), np.repeat(hand_counts, 3), 52).astype(np.int64)


class OrderedBattery:
    """For whole decks, or their first six or more cards: three to the player, then three to the dealer."""

    def __init__(self) -> None:
        self.positions = Positions()
        self._decks, self._deals, self._showdowns = RepeatedDecks(), RepeatedDeals(), Showdowns()
        self._players, self._dealers = np.zeros((2, HAND_COUNT), np.int64)
        self._triples = np.zeros(_TRIPLES, np.int64)
        self._meetings = np.zeros(len(_NAMES) ** 2, np.int64)

    @property
    def rows(self) -> int:
        return self.positions.rows

    def feed(self, cards: Array) -> None:
        if not len(cards):
            return
        self.positions.feed(cards)
        if cards.shape[1] == 52:
            self._decks.feed(cards)
        player, dealer = hand_index(cards[:, :3]), hand_index(cards[:, 3:6])
        triple, category = _triple_index(cards[:, :3]), _categories()[0]
        np.add.at(self._players, player, 1)
        np.add.at(self._dealers, dealer, 1)
        np.add.at(self._triples, triple, 1)
        np.add.at(self._meetings, category[player] * len(_NAMES) + category[dealer], 1)
        self._deals.feed(triple * _TRIPLES + _triple_index(cards[:, 3:6]))
        self._showdowns.feed(player, dealer, np.ones(len(cards), bool))

    def finish(self) -> Outcomes:
        hands = self._showdowns.finish()
        if self.rows >= LEAST_FOR_APPROXIMATION:
            labels = [f"the player's {mine} met the dealer's {theirs}" for mine in _NAMES for theirs in _NAMES]
            hands += [
                fit("player by dealer category", self._meetings, _categories()[1].ravel(), labels),
                collisions("player's hands", self._players, "player's hand"),
                collisions("dealer's hands", self._dealers, "dealer's hand"),
                collisions("first triple", self._triples, "first three cards"),
            ]
        return {
            DUPLICATES: self._decks.finish() + self._deals.finish(comb(self.rows, 2) / perm(52, 6)),
            CARD_POSITION: self.positions.finish(),
            DEALT_HANDS: hands,
        }


class BlindBattery:
    """For rounds. Hands may be sorted, and the player's cards may decide whether the dealer's are shown."""

    def __init__(self) -> None:
        self._deals, self._showdowns = RepeatedDeals(), Showdowns()
        # By hand: the player's, the player's where the dealer's was shown, and the dealer's twice over.
        self._players, self._facing, self._dealers, self._renumbered = np.zeros((4, HAND_COUNT), np.int64)

    @property
    def rows(self) -> int:
        return int(self._players.sum())

    @property
    def shown(self) -> int:
        return int(self._dealers.sum())

    def feed(self, cards: Array) -> None:
        """Rows of six: the player's cards, then the dealer's or HIDDEN."""
        if not len(cards):
            return
        shown = cards[:, 3] != HIDDEN
        mine, theirs = cards[shown, :3], cards[shown, 3:]
        player, dealer = hand_index(cards[:, :3]), np.zeros(len(cards), np.int16)
        dealer[shown] = hand_index(theirs)
        # Numbered among the 49 cards left, the dealer's hand is uniform whatever the player holds.
        renumbered = theirs - sum((mine[:, [column]] < theirs).astype(np.uint8) for column in range(3))
        np.add.at(self._players, player, 1)
        np.add.at(self._facing, player[shown], 1)
        np.add.at(self._dealers, dealer[shown], 1)
        np.add.at(self._renumbered, hand_index(renumbered), 1)
        self._deals.feed(player[shown].astype(np.int64) * HAND_COUNT + dealer[shown])
        self._showdowns.feed(player, dealer, shown)

    def finish(self) -> Outcomes:
        cards, hands = [], self._showdowns.finish()
        if self.rows:
            counts = _card_counts(self._players)
            cards.append(worst_card("player's worst card", counts, self.rows, 3 / 52, "to the player"))
        if self.rows >= LEAST_FOR_APPROXIMATION:
            detail = f"the player gets some cards more than others (most of all, {cards[-1].detail})"
            cards.append(cards_in_hands("player's cards", counts, detail))
            category, chances = _categories()
            labels = [f"the player's hand was in the category {name}" for name in _NAMES]
            by_category = np.bincount(category, self._players)
            hands.append(fit("player's category", by_category, chances.sum(axis=1), labels))
            hands.append(collisions("player's hands", self._players, "player's hand"))
        if self.shown:
            free = self.shown - _card_counts(self._facing)
            counts = _card_counts(self._dealers)
            cards.append(worst_card("dealer's worst card", counts, free, 3 / 49, "to the dealer"))
        if self.shown >= LEAST_FOR_APPROXIMATION:
            detail = f"the dealer gets some cards more than others (most of all, {cards[-1].detail})"
            cards.append(cards_in_hands("dealer's cards", _card_counts(self._renumbered)[:49], detail))
            among = self._renumbered[HANDS[:, 2] < 49]
            hands.append(collisions("dealer's hands", among, "dealer's hand among the 49 cards left"))
        repeats = self._deals.finish(pairs_alike(self._facing) / DEALER_HANDS)
        return {DUPLICATES: repeats, CARD_POSITION: cards, DEALT_HANDS: hands}
