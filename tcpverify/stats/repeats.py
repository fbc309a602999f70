"""Cards, deals and decks that come twice. Only these keep anything for each row."""

from math import perm

import numpy as np

from tcpverify.exact.hands import Array
from tcpverify.game.cards import join_cards
from tcpverify.stats.laws import Outcome, about, pairs_alike, poisson

_WORD_CARDS = 11  # as digits in base 52, so many fit in 64 bits
_PLACES = 52 ** np.arange(_WORD_CARDS, dtype=np.uint64)


def sound(cards: Array) -> Array:
    """Which rows hold only cards (0 to 51), and none of them twice."""
    held = np.bitwise_or.reduce(np.uint64(1) << np.minimum(cards, 52), axis=1)
    return np.asarray(np.bitwise_count(held & np.uint64(2**52 - 1)) == cards.shape[1])


def _repeated(keys: Array) -> tuple[Array, Array]:
    """The keys that come more than once, and how often. Sorts `keys` in place."""
    keys.sort()
    values, again = np.unique(keys[1:][keys[1:] == keys[:-1]], return_counts=True)
    return values, again + 1


class RepeatedDecks:
    """Keeps the first 22 cards of each deck, exactly, in 16 bytes."""

    def __init__(self) -> None:
        self._first, self._second = bytearray(), bytearray()

    def feed(self, decks: Array) -> None:
        self._first += (decks[:, :_WORD_CARDS] @ _PLACES).tobytes()
        self._second += (decks[:, _WORD_CARDS : 2 * _WORD_CARDS] @ _PLACES).tobytes()

    def finish(self) -> list[Outcome]:
        first, second = np.frombuffer(self._first, np.uint64), np.frombuffer(self._second, np.uint64)
        if len(first) < 2:
            return []
        suspects = np.flatnonzero(np.isin(first, _repeated(first.copy())[0]))
        keys = np.column_stack([first[suspects], second[suspects]])
        keys, counts = np.unique(keys, axis=0, return_counts=True)
        repeats = int((counts - 1).sum())
        law = "none expected: two decks share their first 22 cards once in 3e35"
        if not repeats:
            return [Outcome("repeated decks", law, 0.0, 1.0, "")]
        cards = join_cards((keys[counts.argmax(), :, None] // _PLACES % 52).ravel().tolist())
        detail = (
            f"{repeats:,} of {len(first):,} decks repeated an earlier one in at least the first 22 cards "
            f"(the deck that starts {cards} came {counts.max():,} times)"
        )
        p = len(first) * (len(first) - 1) / 2 / perm(52, 2 * _WORD_CARDS)
        return [Outcome("repeated decks", law, float(repeats), p, detail, outright=detail)]


class RepeatedDeals:
    """Deals repeat by chance, so their number is tested. Keeps 8 bytes a deal."""

    def __init__(self) -> None:
        self._keys = bytearray()

    def feed(self, keys: Array) -> None:
        self._keys += keys.astype(np.int64).tobytes()

    def finish(self, expected: float) -> list[Outcome]:
        if not expected:
            return []
        found = pairs_alike(_repeated(np.frombuffer(self._keys, np.int64))[1])
        detail = f"{found:,} pairs of deals were the same; {about(expected)} expected"
        return [poisson("repeated deals", found, expected, detail)]
