"""The best five of six cards, and the usual ways to misread them."""

from collections import Counter
from collections.abc import Iterable

from benchmarks.findings.cards import ACE, RANK, SUITS, Cards

PRIZES = ("royal_flush", "straight_flush", "four_of_a_kind", "full_house", "flush", "straight", "three_of_a_kind")
NOTHING = "nothing"
LAST_LEFT_OUT = "the last card is left out"
MISREADINGS = (
    "no ace-low straight",
    "a pair breaks a straight",
    "two threes are no full house",
    "six of a suit are no flush",
    "any straight with any flush",
    "no royal flush",
    LAST_LEFT_OUT,
)


def best_five(cards: Cards, misread: frozenset[str] = frozenset()) -> str:
    if LAST_LEFT_OUT in misread:
        cards = cards[:5]
    ranks = sorted([RANK[card] for card in cards])
    suits = "".join(cards)[1::2]
    suit = max(SUITS, key=suits.count)
    flush = suits.count(suit) == 5 or (suits.count(suit) == 6 and "six of a suit are no flush" not in misread)
    distinct = len(set(ranks))
    top = _run(ranks, misread) if distinct >= 5 else 0
    if flush and top:
        suited = (RANK[card] for card in cards if card[1] == suit)
        if high := top if "any straight with any flush" in misread else _run(suited, misread):
            return "royal_flush" if high == ACE and "no royal flush" not in misread else "straight_flush"
    if distinct >= 5:
        return "flush" if flush else "straight" if top else NOTHING
    most, second, *_ = sorted(Counter(ranks).values(), reverse=True)
    if most == 4:
        return "four_of_a_kind"
    if most == 3 and (second == 2 or (second == 3 and "two threes are no full house" not in misread)):
        return "full_house"
    return "three_of_a_kind" if most == 3 else NOTHING


def _run(held: Iterable[int], misread: frozenset[str]) -> int:
    """The top rank of the best five in a row, or 0."""
    ranks = sorted(held if "a pair breaks a straight" in misread else set(held))
    if ranks[-1] == ACE and "no ace-low straight" not in misread:
        ranks.insert(0, 1)
    for at in range(len(ranks) - 5, -1, -1):
        if ranks[at : at + 5] == list(range(ranks[at], ranks[at] + 5)):
            return ranks[at] + 4
    return 0
