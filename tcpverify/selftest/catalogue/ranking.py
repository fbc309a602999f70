"""Faults in what a hand is, and in which of two is better."""

from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.reference.engine import ACE_TWO_THREE, Cards, Hand, ReferenceEngine
from tcpverify.reference.ranks import ACE, ranks_of
from tcpverify.selftest.planted import Shelf

shelf = Shelf(one_finding=True)
plant = shelf.plant


@plant("hands.ace-low-straight", "A-2-3 is not a straight")
class WheelIsNoStraight(ReferenceEngine):
    def is_straight(self, cards: Cards) -> bool:
        return ranks_of(cards) != ACE_TWO_THREE and super().is_straight(cards)


@plant("hands.ace-low-straight", "A-2-3 beats every straight but A-K-Q")
class WheelTooHigh(ReferenceEngine):
    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return ranks_of(cards) if "straight" in category else super().tie_breakers(cards, category)


@plant("hands.ace-low-straight", "K-A-2 is a straight")
class StraightsWrapRound(ReferenceEngine):
    def is_straight(self, cards: Cards) -> bool:
        return ranks_of(cards) == [ACE, ACE - 1, 2] or super().is_straight(cards)


@plant("hands.ordering", "Pairs are ordered by their highest card, paired or not")
class PairsByTopCard(ReferenceEngine):
    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return ranks_of(cards) if category == "pair" else super().tie_breakers(cards, category)


@plant("hands.ordering", "Equal pairs tie whatever the odd card")
class OddCardIgnored(ReferenceEngine):
    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 1 if category == "pair" else 3]


@plant("hands.ordering", "Flushes are compared on the top card only")
class FlushByTopCard(ReferenceEngine):
    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 1 if category == "flush" else 3]


@plant("hands.ordering", "High-card hands are compared on two cards only")
class ThirdCardIgnored(ReferenceEngine):
    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 2 if category == "high_card" else 3]


@plant("hands.ordering", "A flush beats a straight, as with five cards")
class FlushOverStraight(ReferenceEngine):
    def category_rank(self, category: str) -> int:
        return super().category_rank({"flush": "straight", "straight": "flush"}.get(category, category))


@plant("hands.ordering", "Ranks are compared as text, so 9 beats 13")
class RanksAsText(ReferenceEngine):
    _IN_TEXT_ORDER = tuple(sorted(range(1, ACE + 1), key=str))

    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        return [self._IN_TEXT_ORDER.index(rank) for rank in super().tie_breakers(cards, category)]


@plant("hands.ordering", "One pair of distant strengths is upside down: K-8-3 beats 9-9-4", "standard")
class OnePairOfStrengths(ReferenceEngine):
    _PAIR = frozenset({(0, 13, 8, 3), (1, 9, 4)})

    def order(self, first: Hand, second: Hand) -> int:
        order = super().order(first, second)
        return -order if first.strength in self._PAIR and second.strength in self._PAIR else order


@plant("payouts.ties", "The suit of the top card breaks ties")
class SuitsBreakTies(ReferenceEngine):
    def order(self, first: Hand, second: Hand) -> int:
        return super().order(first, second) or (1 if self._top(first) > self._top(second) else -1)

    @staticmethod
    def _top(hand: Hand) -> int:
        return max(CARD_NUMBERS[card] for card in hand.cards)


@plant("hands.classify", "A-A-2 is taken for a straight")
class PairTakenForStraight(ReferenceEngine):
    def is_straight(self, cards: Cards) -> bool:
        return ranks_of(cards) == [ACE, ACE, 2] or super().is_straight(cards)


@plant("hands.classify", "Three clubs are not a flush")
class NoFlushInClubs(ReferenceEngine):
    def is_flush(self, cards: Cards) -> bool:
        return cards[0][1] != "c" and super().is_flush(cards)


@plant("hands.classify", "A pair is missed when the odd card lies between its two")
class SplitPairMissed(ReferenceEngine):
    minds_card_order = True

    def category(self, cards: Cards) -> str:
        return "high_card" if cards[0][0] == cards[2][0] != cards[1][0] else super().category(cards)


@plant("hands.classify", "One hand in one card order, 8d 6c 7h, is not a straight", "standard")
class OneHandInOneOrder(ReferenceEngine):
    minds_card_order = True

    def is_straight(self, cards: Cards) -> bool:
        return tuple(cards) != ("8d", "6c", "7h") and super().is_straight(cards)


@plant("hands.answers", "Naming three aces throws")
class ThreeAcesThrow(ReferenceEngine):
    def classify(self, cards: Cards) -> str:
        if all(card[0] == "A" for card in cards):
            raise IndexError("no rank above the ace")
        return super().classify(cards)


@plant("hands.repeatable", "After 20,000 hands, flushes are named as high cards")
class NamingWearsOut(ReferenceEngine):
    named = 0

    def classify(self, cards: Cards) -> str:
        self.named += 1
        category = super().classify(cards)
        return "high_card" if self.named > 20_000 and category == "flush" else category
