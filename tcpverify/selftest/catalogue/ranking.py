"""Faults in what a hand is, and in which of two is better."""

from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.reference.engine import ACE_TWO_THREE, Cards, Hand, ReferenceEngine
from tcpverify.reference.ranks import ACE, ranks_of
from tcpverify.selftest.planted import Shelf

shelf = Shelf(one_finding=True)
plant, swap = shelf.plant, shelf.swap

_IN_TEXT_ORDER = sorted(range(1, ACE + 1), key=str)
_UPSIDE_DOWN = {(0, 13, 8, 3), (1, 9, 4)}  # strengths


def _top(hand: Hand) -> int:
    return max(CARD_NUMBERS[card] for card in hand.cards)


class _RankingFaults(ReferenceEngine):
    @swap("is_straight", "hands.ace-low-straight", "A-2-3 is not a straight")
    def wheel_is_no_straight(self, cards: Cards) -> bool:
        return ranks_of(cards) != ACE_TWO_THREE and super().is_straight(cards)

    @swap("tie_breakers", "hands.ace-low-straight", "A-2-3 beats every straight but A-K-Q")
    def wheel_too_high(self, cards: Cards, category: str) -> list[int]:
        return ranks_of(cards) if "straight" in category else super().tie_breakers(cards, category)

    @swap("is_straight", "hands.ace-low-straight", "K-A-2 is a straight")
    def straights_wrap_round(self, cards: Cards) -> bool:
        return ranks_of(cards) == [ACE, ACE - 1, 2] or super().is_straight(cards)

    @swap("tie_breakers", "hands.ordering", "Pairs are ordered by their highest card, paired or not")
    def pairs_by_top_card(self, cards: Cards, category: str) -> list[int]:
        return ranks_of(cards) if category == "pair" else super().tie_breakers(cards, category)

    @swap("tie_breakers", "hands.ordering", "Equal pairs tie whatever the odd card")
    def odd_card_ignored(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 1 if category == "pair" else 3]

    @swap("tie_breakers", "hands.ordering", "Flushes are compared on the top card only")
    def flush_by_top_card(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 1 if category == "flush" else 3]

    @swap("tie_breakers", "hands.ordering", "High-card hands are compared on two cards only")
    def third_card_ignored(self, cards: Cards, category: str) -> list[int]:
        return super().tie_breakers(cards, category)[: 2 if category == "high_card" else 3]

    @swap("category_rank", "hands.ordering", "A flush beats a straight, as with five cards")
    def flush_over_straight(self, category: str) -> int:
        return super().category_rank({"flush": "straight", "straight": "flush"}.get(category, category))

    @swap("tie_breakers", "hands.ordering", "Ranks are compared as text, so 9 beats 13")
    def ranks_as_text(self, cards: Cards, category: str) -> list[int]:
        return [_IN_TEXT_ORDER.index(rank) for rank in super().tie_breakers(cards, category)]

    @swap("order", "hands.ordering", "One pair of distant strengths is upside down: K-8-3 beats 9-9-4", "standard")
    def one_pair_of_strengths(self, first: Hand, second: Hand) -> int:
        order = super().order(first, second)
        return -order if first.strength in _UPSIDE_DOWN and second.strength in _UPSIDE_DOWN else order

    @swap("order", "payouts.ties", "The suit of the top card breaks ties")
    def suits_break_ties(self, first: Hand, second: Hand) -> int:
        return super().order(first, second) or (1 if _top(first) > _top(second) else -1)

    @swap("is_straight", "hands.classify", "A-A-2 is taken for a straight")
    def pair_taken_for_straight(self, cards: Cards) -> bool:
        return ranks_of(cards) == [ACE, ACE, 2] or super().is_straight(cards)

    @swap("is_flush", "hands.classify", "Three clubs are not a flush")
    def no_flush_in_clubs(self, cards: Cards) -> bool:
        return cards[0][1] != "c" and super().is_flush(cards)


class _CardOrderFaults(ReferenceEngine):
    minds_card_order = True

    @swap("category", "hands.classify", "A pair is missed when the odd card lies between its two")
    def split_pair_missed(self, cards: Cards) -> str:
        return "high_card" if cards[0][0] == cards[2][0] != cards[1][0] else super().category(cards)

    @swap("is_straight", "hands.classify", "One hand in one card order, 8d 6c 7h, is not a straight", "standard")
    def one_hand_in_one_order(self, cards: Cards) -> bool:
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
