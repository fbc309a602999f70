"""Two hands in a player's words: what each is, and why one wins. The oracle says which does."""

from collections.abc import Iterator, Sequence

import numpy as np

from tcpverify.game.cards import RANK_NAMES, RANKS, card_name
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, RANKING, a_hand
from tcpverify.game.wording import least_in_words, rules_in_words
from tcpverify.oracle.hands import KIND, hand_index
from tcpverify.oracle.ranking import (
    ACE_TWO_THREE,
    HIGH_CARD,
    KING_ACE_TWO,
    PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
)
from tcpverify.oracle.settle import Game

Cards = Sequence[int]
_UNQUALIFIED = {
    "ante_wins": "So it does not matter which hand is better.",
    "push": "In this game the Ante and the Play bet are then returned, whichever hand is better.",
    "ante_wins_if_higher": "In this game the Play bet is then returned, and so is the Ante unless the player's hand "
    "is the better.",
    "ante_by_showdown": "In this game the Play bet is then returned, and the Ante goes to the better hand.",
}


def by_name(cards: Cards) -> str:
    return listed([f"the {card_name(card)}" for card in cards])


class Showdown:
    def __init__(self, spec: Spec) -> None:
        self._spec, self._game = spec, Game.of(spec)

    def hand(self, cards: Cards) -> str:
        """Within a sentence: 'ace-high', 'a pair of sixes', 'a flush'."""
        category, first = self._category(cards), RANK_NAMES[_ranks(cards)[0]]
        if category == HIGH_CARD:
            return f"{first}-high"
        if category == PAIR:
            return f"a pair of {_plural(first)}"
        return self.category(RANKING.categories[self._game.prize_category[hand_index(np.array([cards]))[0]]])

    def category(self, name: str) -> str:
        """A game that pays no Mini Royal apart knows it only as a straight flush."""
        named = {*self._spec.jackpot.envy, *(category for table in self._spec.pays.values() for category in table)}
        return a_hand(RANKING.paid_as(name, named))

    def aces(self, *hands: Cards) -> Iterator[str]:
        """The rule on aces, if it bears on one of these hands."""
        if any((ACE_TWO_THREE | KING_ACE_TWO)[_kind(cards)] for cards in hands if cards):
            yield dict(rules_in_words(self._spec))["Aces"]

    def played(self, player: Cards, dealer: Cards) -> Iterator[str]:
        least, ending = self._spec.rules.dealer_qualifies, ""
        if least == "always":
            yield "In this game the dealer always qualifies."
        else:
            needs = f"The dealer needs {least_in_words(least)} or better to qualify"
            ending = "" if self._game.qualifies[_kind(dealer)] else self._spec.rules.dealer_not_qualified
            yield f"{needs}, and does not. {_UNQUALIFIED[ending]}" if ending else f"{needs}, and does."
        if ending in ("ante_wins", "push"):
            return
        mine, theirs = (self._game.strength[_kind(cards)] for cards in (player, dealer))
        is_showdown = ending != "ante_wins_if_higher"
        wins = "wins" if is_showdown else "is the better"
        if mine == theirs:
            fate = {"push": "neither side wins", "player": "the player wins", "dealer": "the dealer wins"}
            rule = f" In this game {fate[self._spec.rules.tie]} a tie." * is_showdown
            yield f"The hands tie, as suits have no rank.{rule}"
        elif mine > theirs:
            yield f"The player's hand {wins}: {self._why(player, dealer)}."
        else:
            yield f"The dealer's hand {wins}: {self._why(dealer, player)}."

    def _why(self, better: Cards, worse: Cards) -> str:
        category, other = (min(self._category(cards), STRAIGHT_FLUSH) for cards in (better, worse))
        if category != other:
            return "in this game " * (category < other) + f"{self.hand(better)} beats {self.hand(worse)}"
        if category in (STRAIGHT, STRAIGHT_FLUSH):
            return f"{_run(better)} is a higher {a_hand(CATEGORIES[category])[2:]} than {_run(worse)}"
        place, high, low = next(
            (place, RANK_NAMES[high], RANK_NAMES[low])
            for place, (high, low) in enumerate(zip(_ranks(better), _ranks(worse), strict=True))
            if high != low
        )
        if category == THREE_OF_A_KIND:
            unusual = _ranks(better) < _ranks(worse)
            return "in this game " * unusual + f"three {_plural(high)} beat three {_plural(low)}"
        if category == PAIR and not place:
            return f"{self.hand(better)} beats {self.hand(worse)}"
        if category == PAIR:
            return f"the pairs are equal, so the odd card decides, and the {high} beats the {low}"
        which = (
            "the highest card decides",
            "the highest cards are equal, so the second decides",
            "the two highest cards are equal, so the third decides",
        )
        return f"{which[place]}, and the {high} beats the {low}"

    def _category(self, cards: Cards) -> int:
        return int(self._game.category[_kind(cards)])


def _kind(cards: Cards) -> int:
    return int(KIND[hand_index(np.array([cards]))][0])


def _ranks(cards: Cards) -> list[int]:
    """In the order in which they count: a pair first, and then the highest."""
    ranks = [card // 4 for card in cards]
    return sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)


def _run(cards: Cards) -> str:
    if ACE_TWO_THREE[_kind(cards)]:
        return "A-2-3"
    return "-".join(RANKS[rank].replace("T", "10") for rank in _ranks(cards))


def _plural(rank: str) -> str:
    return f"{rank}es" if rank.endswith("x") else f"{rank}s"
