"""Cards, deals and decks that come twice. Only these keep anything for each row."""

from collections import defaultdict
from math import comb, perm

import numpy as np

from tcpverify.game.cards import join_cards
from tcpverify.oracle.hands import DEAL_COUNT, Array, marked
from tcpverify.stats.laws import Outcome, about, most_pairs_added, pairs_alike, poisson, poisson_tails

_WORD_CARDS = 11  # as digits in base 52, so many fit in 64 bits
_PLACES = 52 ** np.arange(_WORD_CARDS - 1, -1, -1, dtype=np.uint64)
_MANY = 0.1  # of the rows
_DECKS_A_PASS = 2_000_000  # searching a part at a time spares a copy of every key


def _repeated(keys: Array) -> tuple[Array, Array]:
    """The keys that come more than once, and how often. Sorts `keys` in place."""
    keys.sort()
    values, again = np.unique(keys[1:][keys[1:] == keys[:-1]], return_counts=True)
    return values, again + 1


def same_as_the_last(keys: Array, last: int) -> int:
    """How many keys equal the one before. `last` came before the first."""
    return int(np.count_nonzero(keys[1:] == keys[:-1])) + int(keys[0] == last)


def _word(columns: Array) -> Array:
    pairs = columns[:-1:2].astype(np.uint16) * 52 + columns[1::2]
    fours = pairs[:-1:2].astype(np.uint32) * 52**2 + pairs[1::2]
    last = pairs[-1].astype(np.uint32) * 52 + columns[-1]
    return np.asarray((fours[0].astype(np.uint64) * 52**4 + fours[1]) * 52**3 + last)


def _cause(rows: int, different: int, running: int, things: str) -> str:
    """What so many repeats show, where they are a large share. `running` rows were the same as the one before."""
    if different == 1:
        return f"all {rows:,} {things} were the same: one fixed deal, as when nothing is shuffled or the seed is fixed"
    if rows - different < _MANY * rows:
        return ""
    said = f"{rows:,} {things} held only {different:,} different"
    if 2 * running > rows - different:
        return (
            f"{said}, and {running:,} were the same as the one before, as when each is seeded from the clock "
            "or a shuffle is used more than once"
        )
    return f"{said}, as when the generator has few seeds or starts again from the same one"


class RepeatedDecks:
    """Keeps the first 22 cards of each deck, exactly, in 16 bytes."""

    def __init__(self) -> None:
        self._first, self._second = bytearray(), bytearray()

    def feed(self, columns: Array) -> None:
        """Takes cards [position, deck]."""
        self._first += _word(columns[:_WORD_CARDS]).tobytes()
        self._second += _word(columns[_WORD_CARDS : 2 * _WORD_CARDS]).tobytes()

    def finish(self, known_cards: bool = True) -> list[Outcome]:
        first, second = np.frombuffer(self._first, np.uint64), np.frombuffer(self._second, np.uint64)
        if len(first) < 2:
            return []
        repeats, most, commonest = 0, 0, first[:2]
        parts = len(first) // _DECKS_A_PASS + 1
        width = 52**_WORD_CARDS // parts + 1
        for low in range(0, parts * width, width):
            inside = (first >= low) & (first < low + width)
            if len(twice := _repeated(first[inside])[0]):
                suspects = np.flatnonzero(inside)[np.isin(first[inside], twice)]
                keys = np.column_stack([first[suspects], second[suspects]])
                keys, counts = np.unique(keys, axis=0, return_counts=True)
                repeats += int((counts - 1).sum())
                if counts.max() > most:
                    most, commonest = int(counts.max()), keys[counts.argmax()]
        law = "none expected: two decks share their first 22 cards once in 3e35"
        if not repeats:
            return [Outcome("repeated decks", law, 0.0, 1.0, "")]
        numbers = (commonest[:, None] // _PLACES % 52).ravel().tolist()
        cards = join_cards(numbers) if known_cards else f"with card numbers {' '.join(map(str, numbers))} of 0-51"
        most_often = f"the deck that starts {cards} came {most:,} times"
        detail = (
            f"{repeats:,} of {len(first):,} decks repeated an earlier one in at least the first 22 cards ({most_often})"
        )
        running = int(np.count_nonzero((first[1:] == first[:-1]) & (second[1:] == second[:-1])))
        if cause := _cause(len(first), len(first) - repeats, running, "decks"):
            detail = f"{cause} ({most_often})"
        p = len(first) * (len(first) - 1) / 2 / perm(52, 2 * _WORD_CARDS)
        outcome = Outcome("repeated decks", law, float(repeats), p, detail, detail, names_the_cause=bool(cause))
        return [outcome._replace(restored=lambda missing: p)]  # leaving decks out makes none repeat


class RepeatedDeals:
    """Deals repeat by chance, so their number is tested. Keeps 4 bytes a deal."""

    def __init__(self) -> None:
        self._bins: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._last, self._running = -1, 0

    def feed(self, keys: Array) -> None:
        """A bin keeps the low 32 bits of a key, and is chosen by the few bits above them."""
        if len(keys):
            self._running += same_as_the_last(keys, self._last)
            self._last = keys[-1]
        top, rest = keys >> 32, keys.astype(np.uint32)
        for index in range(top.max(initial=0) + 1):
            self._bins[index].extend(marked(rest, top == index).tobytes())

    def finish(self, expected: float, different: int = DEAL_COUNT) -> list[Outcome]:
        """`different` is the number of deals that the keys tell apart."""
        if not expected:
            return []
        counts = np.concatenate([_repeated(np.frombuffer(kept, np.uint32))[1] for kept in self._bins.values()])
        found, rows = pairs_alike(counts), sum(map(len, self._bins.values())) // 4
        detail = f"{found:,} pairs of deals were the same; {about(expected)} expected"
        cause = _cause(rows, rows - int((counts - 1).sum()), self._running, "deals") if found > 10 * expected else ""
        fullest = int(counts.max(initial=1))

        def restored(missing: int) -> float:
            """However rows are picked, they hold no more repeats than all the rows do."""
            among_all = max(expected, comb(rows + missing, 2) / different)
            return poisson_tails(found, found + most_pairs_added(missing, fullest), expected, among_all)

        outcome = poisson("repeated deals", found, expected, f"{cause} ({detail})" if cause else detail, restored)
        return [outcome._replace(names_the_cause=bool(cause))]
