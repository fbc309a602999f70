"""The order within whole decks, and each deck against the one before it."""

import numpy as np

from tcpverify.oracle.hands import Array
from tcpverify.stats.laws import (
    LEAST_FOR_APPROXIMATION,
    Outcome,
    Spread,
    about,
    binomial,
    normal,
    poisson,
    poisson_tails,
    spread_test,
    times,
)
from tcpverify.stats.positions import Namer, unevenness

_PLACES = np.arange(52)
_EARLIER, _LATER = np.triu_indices(52, 1)
_SUIT_BY_SUIT = _PLACES.reshape(13, 4).T.ravel()


def pair_table(first: Array, second: Array) -> Array:
    """How often each pair of numbers below 52 stands at the same index of the two arrays."""
    cells = first.astype(np.uint16)
    cells *= 52
    cells += second
    return np.bincount(cells.ravel(), minlength=52 * 52).reshape(52, 52)


class DeckOrder:
    def __init__(self, name: Namer) -> None:
        self.rows = 0
        self._name = name
        self._successors = np.zeros((52, 52), np.int64)  # [card, next card], the top following the bottom
        self._moves = np.zeros((52, 52), np.int64)  # [position in one deck, position in the next]
        self._inverted = np.zeros(len(_EARLIER), np.int64)  # by pair of cards: the higher number came first
        self._odd = self._falls = self._falls_since_last = 0
        self._last = np.empty((0, 52), np.uint8)

    def feed(self, decks: Array, columns: Array) -> None:
        """Takes `decks` [deck, 52], and `columns`, their transpose, so that each step runs along memory."""
        self.rows += len(decks)
        self._successors += pair_table(columns, np.roll(columns, -1, axis=0))
        self._falls += int(np.count_nonzero(columns[1:] < columns[:-1]))

        chain = np.concatenate([self._last, decks])
        slots = (chain + np.arange(0, chain.size, 52)[:, None]).ravel()
        places = np.empty_like(chain)  # [deck, card]
        places.ravel()[slots] = np.tile(_PLACES.astype(np.uint8), len(chain))
        self._moves += pair_table(places[:-1], places[1:])
        moved = places[1:].take(slots[:-52], mode="wrap")  # where each card of the deck before now stands
        falls = moved[1:] < moved[:-1]
        self._falls_since_last += int(np.count_nonzero(falls) - np.count_nonzero(falls[51::52]))
        self._count_inversions(places[len(self._last) :])
        self._last = decks[-1:].copy()

    def _count_inversions(self, places: Array) -> None:
        # A bit for each deck, 64 decks to a word. The padding inverts nothing.
        by_card = np.zeros((52, -(-len(places) // 64) * 64), np.uint8)
        by_card[:, : len(places)] = places.T
        bits = np.concatenate([np.packbits(by_card[a + 1 :] < by_card[a], bitorder="little") for a in range(51)])
        words = bits.view(np.uint64).reshape(len(_EARLIER), -1)
        self._inverted += np.bitwise_count(words).sum(axis=1, dtype=np.uint32)
        self._odd += int(np.bitwise_count(np.bitwise_xor.reduce(words)).sum())

    def within(self, positions: Array, known_cards: bool) -> list[Outcome]:
        """Tests the order within decks. `positions` [position, card] counts them; it is short if some rows were."""
        if not self.rows:
            return []
        detail = f"{self._odd:,} of {self.rows:,} decks were an odd number of swaps from sorted; half should be"
        found = [binomial("parity", self._odd, self.rows, 1 / 2, detail)]
        if self.rows < LEAST_FOR_APPROXIMATION:
            return found
        before = np.zeros((52, 52), np.int64)  # [a, b]: decks with a before b
        before[_LATER, _EARLIER], before[_EARLIER, _LATER] = self._inverted, self.rows - self._inverted
        found += [self._successor(), self._pairwise(before), _falls("runs", self._falls, self.rows, "ascending runs")]
        starts = [("", _PLACES, "by rank" if known_cards else "by number")]
        if known_cards:
            starts.append((", suit by suit", _SUIT_BY_SUIT, "by suit"))
        for suffix, start, how in starts:
            pack, falls = f"a pack sorted {how}", int(before[start[1:], start[:-1]].sum())
            found.append(_falls(f"rising sequences{suffix}", falls, self.rows, f"rising sequences of {pack}"))
            if len(positions) == 52:
                found += _against_start(suffix, positions[:, start], self.rows, pack)
        return found

    def between(self) -> list[Outcome]:
        pairs = self.rows - 1
        if pairs < LEAST_FOR_APPROXIMATION:
            return []
        old, new = divmod(int(np.abs(self._moves - pairs / 52).argmax()), 52)
        detail = (
            f"a deck depends on the one before it (most of all, the card in position {old + 1} went on to "
            f"position {new + 1} {times(int(self._moves[old, new]))}; {about(pairs / 52)} expected)"
        )
        things = "rising sequences of the deck before it"
        # A deck put back makes two moves, and takes away the one that seemed to be made in their place.
        spread = unevenness(self._moves)
        spread = spread._replace(pull=2 * spread.pull + (self._moves.max(axis=1) * 52 / pairs - 1).sum())
        return [
            spread_test("previous deck", spread, detail),
            _falls("previous deck, rising sequences", self._falls_since_last, pairs, things, terms=3),
        ]

    def _successor(self) -> Outcome:
        excess = self._successors - self.rows / 51
        np.fill_diagonal(excess, 0)
        either_way, one_way = ((excess + excess.T) ** 2).sum() / 4, ((excess - excess.T) ** 2).sum() / 4
        card, follower = divmod(int(np.abs(excess).argmax()), 52)
        detail = (
            f"some cards tend to follow others (most of all, {self._name(follower)} came straight after "
            f"{self._name(card)} {times(int(self._successors[card, follower]))}; {about(self.rows / 51)} expected)"
        )
        slopes = 51 * (excess + excess.T + 50 / 52 * (excess - excess.T)) / (2 * self.rows)
        value = 51 * (either_way + 50 / 52 * one_way) / self.rows
        return spread_test("successor", Spread(value, 2549, self.rows, -slopes.min(axis=1).sum()), detail)

    def _pairwise(self, before: Array) -> Outcome:
        lead = (before - before.T).astype(float)
        # A card that comes early leads every other at once, so that part of the sum varies 53 times as much.
        shared = (lead.sum(axis=1) ** 2).sum() / 52
        value = 3 / self.rows * ((lead**2).sum() / 2 - shared + shared / 53)
        first, second = divmod(int(before.argmax()), 52)
        detail = (
            f"some cards tend to come before others (most of all, {self._name(first)} came before "
            f"{self._name(second)} in {before[first, second]:,} of {self.rows:,} decks; half expected)"
        )
        slopes = 3 / self.rows * (lead - (lead.sum(axis=1)[:, None] + lead.sum(axis=0)) / 53)
        return spread_test("pairwise order", Spread(value, 1326, self.rows, np.abs(slopes).sum() / 2), detail)


def _falls(name: str, falls: int, decks: int, things: str, terms: int = 1) -> Outcome:
    """One more deck changes so many `terms` of the sum."""
    detail = f"a deck held {1 + falls / decks:.3f} {things} on average; 26.5 expected"
    return normal(name, falls - 25.5 * decks, 53 / 12 * decks, detail, reach=25.5 * terms, noise=53 / 12)


def _against_start(suffix: str, table: Array, decks: int, pack: str) -> list[Outcome]:
    """Tests decks against a sorted pack. `table` counts cards by [position, position in the sorted pack]."""
    stayed, centred = int(table.trace()), _PLACES - 25.5
    total = float(centred @ table @ centred / (centred @ centred))
    in_place = f"{stayed:,} cards stood where they stand in {pack}; {decks:,} expected"
    alike = f"the order of a deck had a correlation of {total / decks:.2g} with that of {pack}; 0 expected"

    def restored(missing: int) -> float:
        return poisson_tails(stayed, stayed + 52 * missing, decks + missing, decks + missing)

    return [
        poisson(f"fixed points{suffix}", stayed, decks, in_place, restored),
        normal(f"rank correlation{suffix}", total, decks / 51, alike, reach=1, noise=1 / 51),
    ]
