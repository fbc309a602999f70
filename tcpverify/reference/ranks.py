"""Ranks, and the hands that the six-card side bets look at. No spec changes these."""

from collections.abc import Iterable, Sequence

from tcpverify.game.cards import RANKS

RANK_VALUES = {rank: value for value, rank in enumerate(RANKS, start=2)}
ACE = RANK_VALUES["A"]
COLOURS = {"c": "black", "d": "red", "h": "red", "s": "black"}


def ranks_of(cards: Iterable[str]) -> list[int]:
    """Highest first, from 14 for an ace down to 2."""
    return sorted([RANK_VALUES[card[0]] for card in cards], reverse=True)


def _straight_top(cards: Iterable[str]) -> int | None:
    """The top rank of the best five in a row. An ace also counts as 1."""
    ranks = sorted(set(ranks_of(cards)), reverse=True)
    if ACE in ranks:
        ranks.append(1)
    for top, fifth in zip(ranks, ranks[4:], strict=False):
        if top - fifth == 4:
            return top
    return None


def six_card_category(cards: Sequence[str]) -> str:
    """The best five-card poker hand among six cards, if it is three of a kind or better."""
    ranks, suits = [card[0] for card in cards], [card[1] for card in cards]
    most, next_most, *_ = sorted(map(ranks.count, set(ranks)), reverse=True)
    flush = [card for card in cards if suits.count(card[1]) >= 5]
    if flush and (top := _straight_top(flush)):
        if ranks_of(flush) == [*range(ACE, 8, -1)]:
            return "diamond_super_royal" if flush[0][1] == "d" else "super_royal"
        return "royal_flush" if top == ACE else "straight_flush"
    if most == 4:
        return "four_of_a_kind"
    if most == 3 and next_most >= 2:
        return "full_house"
    if flush:
        return "flush"
    if _straight_top(cards):
        return "straight"
    return "three_of_a_kind" if most == 3 else "nothing"


def prime_category(player: Sequence[str], dealer: Sequence[str]) -> str:
    colours = {COLOURS[card[1]] for card in player}
    if len(colours) > 1:
        return "nothing"
    return "six_cards" if {COLOURS[card[1]] for card in dealer} == colours else "three_cards"
