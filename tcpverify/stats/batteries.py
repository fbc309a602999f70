"""The two sets of tests: for cards in dealt order, and for hands in any order.

Feed each its sound rows (see `hands.sound`) in the order dealt, in chunks of any size.
`finish` gives the outcomes by the id of the check that they answer.
"""

from functools import cache
from math import comb, perm

import numpy as np

from tcpverify.evidence.cards import CARD_POSITION, DEALT_HANDS, DECK_ORDER, DUPLICATES, INDEPENDENCE
from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import CATEGORIES, label
from tcpverify.oracle.counts import deals_by_kinds
from tcpverify.oracle.hands import (
    DEAL_COUNT,
    DEALER_HANDS,
    HAND_COUNT,
    HANDS,
    KIND,
    Array,
    both_hands,
    hand_index,
    marked,
)
from tcpverify.oracle.ranking import STRAIGHT_FLUSH, ranking
from tcpverify.stats.drift import Drift
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, Outcome, about, binomial, collisions, fit, pairs_alike, times
from tcpverify.stats.order import DeckOrder
from tcpverify.stats.positions import (
    Positions,
    by_name,
    by_number,
    cards_in_hands,
    hand_unevenness,
    suits_and_ranks,
    worst_card,
)
from tcpverify.stats.repeats import RepeatedDeals, RepeatedDecks, same_as_the_last
from tcpverify.stats.serial import CouponCollector, SerialCorrelation
from tcpverify.stats.showdowns import Showdowns

Outcomes = dict[str, list[Outcome]]

_DECKS_AT_ONCE = 4_096  # so that the working arrays stay in the processor's cache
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
    a, b, c = cards.T
    return np.asarray((a.astype(np.int64) * 51 + (b - (b > a))) * 50 + (c - (c > a) - (c > b)))


def among_the_rest(dealer: Array, player: Array) -> Array:
    """Returns the dealer's cards [row, 3] numbered among the 49 left, where they are uniform for any player."""
    return dealer - sum((player[:, column, None] < dealer).astype(np.uint8) for column in range(3))


def card_counts(hand_counts: Array) -> Array:
    """Returns counts [card] from counts [hand]."""
    return np.bincount(HANDS.ravel(), np.repeat(hand_counts, 3), 52).astype(np.int64)


class OrderedBattery:
    """Tests whole decks, or their first six or more cards: three to the player, then three to the dealer.

    Without `known_cards`, the tests of suits, ranks, categories and wins are left out, and cards go by number.
    """

    def __init__(self, known_cards: bool = True) -> None:
        self.known_cards = known_cards
        name = by_name if known_cards else by_number
        self.positions, self._order = Positions(name), DeckOrder(name)
        self._decks, self._deals, self._showdowns = RepeatedDecks(), RepeatedDeals(), Showdowns()
        self._serial = SerialCorrelation(6, 1, "the first six cards")
        self._coupons = CouponCollector("all 13 ranks" if known_cards else "each of card numbers 0-3, 4-7 ... 48-51")
        self.players, self.dealers = np.zeros((2, HAND_COUNT), np.int64)
        self._triples, self._bottoms = np.zeros((2, _TRIPLES), np.int64)
        self._meetings = np.zeros(len(_NAMES) ** 2, np.int64)

    @property
    def rows(self) -> int:
        return self.positions.rows

    def feed(self, cards: Array) -> None:
        for start in range(0, len(cards), _DECKS_AT_ONCE):
            rows = np.ascontiguousarray(cards[start : start + _DECKS_AT_ONCE], np.uint8)
            columns = np.ascontiguousarray(rows.T)
            self.positions.feed(columns.T)
            self._feed_deals(columns[:6].T)
            if len(columns) == 52:
                self._decks.feed(columns)
                self._order.feed(rows, columns)
                np.add.at(self._bottoms, _triple_index(columns[-3:].T), 1)

    def _feed_deals(self, cards: Array) -> None:
        player, dealer = hand_index(cards[:, :3]), hand_index(cards[:, 3:])
        triple, category = _triple_index(cards[:, :3]), _categories()[0]
        np.add.at(self.players, player, 1)
        np.add.at(self.dealers, dealer, 1)
        np.add.at(self._triples, triple, 1)
        np.add.at(self._meetings, category.take(player) * len(_NAMES) + category.take(dealer), 1)
        self._deals.feed(triple * _TRIPLES + _triple_index(cards[:, 3:]))
        self._showdowns.feed(player, dealer, np.ones(len(cards), bool))
        self._serial.feed(cards.T)
        self._coupons.feed(player)

    def finish(self) -> Outcomes:
        table, cards, hands = self.positions.table, self.positions.finish(), []
        order = self._order.within(table, self.known_cards)
        sequence = self._order.between() + self._showdowns.overlap() + self._serial.finish()
        sequence += self._coupons.finish() + self.positions.drift()
        if self._order.rows >= LEAST_FOR_APPROXIMATION:
            order.append(collisions("bottom triple", self._bottoms, "last three cards"))
        if self.rows >= LEAST_FOR_APPROXIMATION:
            hands += [
                collisions("player's hands", self.players, "player's hand"),
                collisions("dealer's hands", self.dealers, "dealer's hand"),
                collisions("first triple", self._triples, "first three cards"),
            ]
            if self.known_cards:
                labels = [f"the player's {mine} met the dealer's {theirs}" for mine in _NAMES for theirs in _NAMES]
                hands.append(fit("player by dealer category", self._meetings, _categories()[1].ravel(), labels))
                hands += self._showdowns.dealers_luck()
                cards += suits_and_ranks(table[:6].sum(axis=0), 6, "in the first six cards")
                sequence += self._showdowns.wins_in_a_row()
        repeats = self._deals.finish(comb(self.rows, 2) / perm(52, 6), perm(52, 6))
        return {
            DUPLICATES: self._decks.finish(self.known_cards) + repeats,
            CARD_POSITION: cards,
            DECK_ORDER: order,
            DEALT_HANDS: hands,
            INDEPENDENCE: sequence,
        }


class BlindBattery:
    """Tests rounds. Hands may be sorted, and the player's cards may decide whether the dealer's are shown."""

    def __init__(self) -> None:
        self._deals, self._showdowns = RepeatedDeals(), Showdowns()
        self._serial = SerialCorrelation(1, 3, "the player's cards")
        self._coupons = CouponCollector("all 13 ranks")
        self._last_hand, self._hands_again = -1, 0
        self._drift = Drift(lambda hands: np.bincount(hands.ravel("K"), minlength=52))
        # By hand: the player's, the player's where the dealer's was shown, and the dealer's twice over.
        self.players, self.facing, self.dealers, self._renumbered = np.zeros((4, HAND_COUNT), np.int64)

    @property
    def rows(self) -> int:
        return int(self.players.sum())

    @property
    def shown(self) -> int:
        return int(self.dealers.sum())

    def feed(self, cards: Array) -> None:
        """Takes cards [row, 6]: the player's, then the dealer's or HIDDEN."""
        if not len(cards):
            return
        shown = cards[:, 3] != HIDDEN
        (player, dealer), both = both_hands(cards), marked(cards, shown)
        mine, theirs = marked(player, shown), marked(dealer, shown)
        np.add.at(self.players, player, 1)
        np.add.at(self.facing, mine, 1)
        np.add.at(self.dealers, theirs, 1)
        np.add.at(self._renumbered, hand_index(among_the_rest(both[:, 3:], both[:, :3])).astype(np.intp), 1)
        self._deals.feed(mine * HAND_COUNT + theirs)
        self._showdowns.feed(player, dealer, shown)
        self._serial.feed(cards[:, :3].sum(axis=1, dtype=np.int16)[None])
        self._coupons.feed(player)
        self._drift.feed(cards[:, :3])
        self._hands_again += same_as_the_last(player, self._last_hand)
        self._last_hand = player[-1]

    def finish(self) -> Outcomes:
        cards, hands = [], self._showdowns.dealers_luck()
        sequence = self._showdowns.overlap() + self._showdowns.wins_in_a_row()
        sequence += self._serial.finish() + self._coupons.finish()
        if self.rows:
            again, pairs = self._hands_again, self.rows - 1
            detail = f"the player got the same hand twice running {times(again)}; {about(pairs / HAND_COUNT)} expected"
            sequence += (
                [binomial("same hand again", again, pairs, 1 / HAND_COUNT, detail, of_pairs=True)] if pairs else []
            )
            counts = card_counts(self.players)
            cards.append(worst_card("player's worst card", counts, self.rows, 3 / 52, "to the player"))
        if self.rows >= LEAST_FOR_APPROXIMATION:
            detail = f"the player gets some cards more than others (most of all, {cards[-1].detail})"
            cards.append(cards_in_hands("player's cards", counts, detail))
            cards += suits_and_ranks(counts, 3, "to the player")
            sequence += self._drift.finish(hand_unevenness, "the player got some cards more than others")
            category, chances = _categories()
            labels = [f"the player's hand was in the category {name}" for name in _NAMES]
            by_category = np.bincount(category, self.players)
            hands.append(fit("player's category", by_category, chances.sum(axis=1), labels))
            hands.append(collisions("player's hands", self.players, "player's hand"))
        if self.shown:
            free = self.shown - card_counts(self.facing)
            counts = card_counts(self.dealers)
            cards.append(worst_card("dealer's worst card", counts, free, 3 / 49, "to the dealer"))
        if self.shown >= LEAST_FOR_APPROXIMATION:
            detail = f"the dealer gets some cards more than others (most of all, {cards[-1].detail})"
            cards.append(cards_in_hands("dealer's cards", card_counts(self._renumbered)[:49], detail))
            among = self._renumbered[HANDS[:, 2] < 49]
            hands.append(collisions("dealer's hands", among, "dealer's hand among the 49 cards left"))
        repeats = self._deals.finish(pairs_alike(self.facing) / DEALER_HANDS)
        return {DUPLICATES: repeats, CARD_POSITION: cards, DEALT_HANDS: hands, INDEPENDENCE: sequence}
