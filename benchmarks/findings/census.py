"""Sorts every deal into the few situations that some games tell apart, so that one deal can stand for each."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from benchmarks.findings.cards import DECK, QUEEN, RANKS, SUITS, Cards, shape_of
from benchmarks.findings.game import Game
from benchmarks.findings.six_cards import LAST_LEFT_OUT, best_five

DEALS = comb(52, 3) * comb(49, 3)
Array = NDArray[Any]


class Situation(NamedTuple):
    player: Cards
    dealer: Cards
    deals: Fraction  # a deal counts in part if only some orders of its cards belong here

    @property
    def best_play(self) -> str:
        return "play" if _worth_playing(self.player) else "fold"


def _worth_playing(hand: Cards) -> bool:
    """The published strategy: Q-6-4 or better."""
    (high, middle, low), suited = shape_of(hand)
    return suited or middle in (high, low) or high - low == 2 or (high, middle, low) >= (QUEEN, 6, 4)


def _numbered(values: Iterable[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values])


@cache
def _hands(sees: int) -> list[Cards]:
    """One hand of each shape; or every hand; or every hand in every order."""
    if sees == 2:
        return [order for hand in _hands(1) for order in permutations(hand)]
    return [*combinations(DECK, 3)] if sees else [*{shape_of(hand): hand for hand in _hands(1)}.values()]


@cache
def _within(coarse: int, fine: int) -> Array:
    """For each of the finer hands, its place among the coarser."""
    if coarse == fine:
        return np.arange(len(_hands(fine)))
    return np.repeat(_within(coarse, 1), 6) if fine == 2 else _numbered(map(shape_of, _hands(1)))


@lru_cache(maxsize=32)
def _readings(game: Game) -> Array:
    """Rows of numbers: what a payment sees of each hand as the player's, as the dealer's, and its strength."""
    hands = [game.hand(cards) for cards in _hands(game.rules.sees)]
    place = {strength: at for at, strength in enumerate(sorted({hand.strength for hand in hands}))}
    mine = _numbered((hand.category, hand.marks) for hand in hands)
    theirs = _numbered((hand.category, hand.qualifies, hand.marks) for hand in hands)
    return np.array([mine, theirs, [place[hand.strength] for hand in hands]])


@cache
def _holding(size: int) -> Any:
    """Which hands hold each set of so many cards."""
    held = _numbered(some for hand in _hands(1) for some in combinations(hand, size))
    return sparse.csr_array((np.ones(len(held), np.int64), (np.arange(len(held)) // comb(3, size), held)))


def _meetings(groups: Array) -> Array:
    """How many pairs of hands from each two groups share no card, by inclusion and exclusion."""
    hands = _within(1, 2 if len(groups) > len(_hands(1)) else 1)
    members = sparse.csr_array((np.ones(len(groups), np.int64), (groups, hands)))
    size, one, two = np.bincount(groups), (members @ _holding(1)).toarray().astype(float), members @ _holding(2)
    meetings: Array = np.outer(size, size) - one @ one.T + (two @ two.T - members @ members.T).toarray()
    return meetings


@cache
def _meetings_of_shapes() -> Array:
    return _meetings(_within(0, 1))


def _joined(rows: Iterable[Array]) -> Array:
    """One small number for each distinct column."""
    joined: Any = 0
    for row in rows:
        joined = np.unique(joined * (int(row.max()) + 1) + row, return_inverse=True)[1]
    return np.asarray(joined)


def situations(games: Sequence[Game]) -> list[Situation]:
    """Within one, each game reads and compares the hands alike. The Six Card Bonus has `six_card_situations`."""
    sees = max(game.rules.sees for game in games)
    fine = max(sees, 1)
    hands = _hands(fine)
    if sees:
        readings = np.array([_readings(game)[:, _within(game.rules.sees, fine)] for game in games])
        groups = _joined([_within(0, fine), *readings.reshape(-1, len(hands))])
        meetings = _meetings(groups)
    else:
        readings, groups, meetings = np.array([*map(_readings, games)]), _within(0, 1), _meetings_of_shapes()
    by_group, starts = np.argsort(groups, kind="stable"), np.r_[0, np.bincount(groups).cumsum()]
    firsts = by_group[starts[:-1]]
    if sees:
        readings = readings[:, :, firsts]
    mine = _joined([np.array([_worth_playing(hands[at]) for at in firsts]), *readings[:, 0]])
    theirs = _joined(readings[:, 1])
    code = (mine[:, None] * (theirs.max() + 1) + theirs + 1).astype(np.int32)
    for strength in {row.tobytes(): row.astype(np.int16) for row in readings[:, 2]}.values():
        code = code * 3 + 1 + np.sign(strength[:, None] - strength)
    code = (code * (meetings > 0)).ravel()
    counts = np.bincount(code, meetings.ravel())
    cell = np.zeros(len(counts), np.int64)
    cell[code] = np.arange(len(code))

    def situation(number: int) -> Situation:
        both = divmod(int(cell[number]), len(firsts))
        players, dealers = ([hands[at] for at in by_group[starts[group] : starts[group + 1]]] for group in both)
        player, dealer = next((one, other) for one in players for other in dealers if not set(one) & set(other))
        return Situation(player, dealer, Fraction(int(counts[number]), 36 if sees == 2 else 1))

    return [situation(int(number)) for number in np.flatnonzero(counts)]


@cache
def _sixes(turned: bool) -> dict[Cards, int]:
    """Six cards of each pattern, with how many sets are like them. `turned` puts each card last in turn."""
    if turned:
        return {cards[at:] + cards[:at]: count for cards, count in _sixes(False).items() for at in range(6)}
    sixes, flushes = {}, Counter[Cards]()
    for suited in combinations(RANKS, 6):
        sixes[tuple(rank + "c" for rank in suited)] = 4
        flushes[suited] += 4
    for five in combinations(RANKS, 5):
        for other in RANKS:
            sixes[(*(rank + "c" for rank in five), other + "d")] = 12
            flushes[tuple(sorted((*five, other), key=RANKS.index))] += 12
    for ranks in combinations_with_replacement(RANKS, 6):
        if count := prod(comb(4, ranks.count(rank)) for rank in set(ranks)) - flushes[ranks]:
            sixes[tuple(rank + SUITS[at % 4] for at, rank in enumerate(ranks))] = count
    return sixes


@cache
def _best_fives(misread: frozenset[str], turned: bool) -> list[str]:
    return [best_five(cards, misread) for cards in _sixes(turned)]


@cache
def _six_card_situations(misreadings: frozenset[frozenset[str]]) -> list[Situation]:
    turned = any(LAST_LEFT_OUT in misread for misread in misreadings)
    counts, first = Counter[Hashable](), dict[Hashable, Cards]()
    prizes = zip(*(_best_fives(misread, turned) for misread in misreadings), strict=True)
    for (cards, count), key in zip(_sixes(turned).items(), prizes, strict=True):
        counts[key] += count
        first.setdefault(key, cards)
    share = Fraction(DEALS, counts.total())
    return [Situation(cards[:3], cards[3:], counts[key] * share) for key, cards in first.items()]


def six_card_situations(games: Sequence[Game]) -> list[Situation]:
    """Within one, each game finds the same best five."""
    if not games[0].rules.house.six_cards:
        return []
    return _six_card_situations(frozenset(game.rules.misread for game in games))
