"""Bias that holds in only a part of the sample."""

from collections.abc import Callable, Iterator

from tcpverify.oracle.hands import Array
from tcpverify.stats.laws import Outcome, Spread, gamma_tails

_FIRST_SIZE, _MOST_BLOCKS = 125, 16


class Drift:
    """Counts by block of rows. Blocks merge in pairs as they fill, so the sample's size need not be known."""

    def __init__(self, count: Callable[[Array], Array]) -> None:
        self._count, self._size, self._rows = count, _FIRST_SIZE, 0
        self.tables: list[Array] = []

    def feed(self, rows: Array) -> None:
        while len(rows):
            if self._rows == self._size * _MOST_BLOCKS:
                self.tables = [a + b for a, b in zip(self.tables[::2], self.tables[1::2], strict=True)]
                self._size *= 2
            filled = self._rows % self._size
            piece, rows = rows[: self._size - filled], rows[self._size - filled :]
            self.tables.append(self._count(piece) + (self.tables.pop() if filled else 0))
            self._rows += len(piece)

    def _blocks(self) -> Iterator[tuple[int, int, Array]]:
        """Each block's start, end and counts. A last block too small to test joins the one before."""
        for index, start in enumerate(range(0, self._rows, self._size)):
            if self._rows - start < self._size + _FIRST_SIZE:
                yield start, self._rows, sum(self.tables[index + 1 :], self.tables[index])
                return
            yield start, start + self._size, self.tables[index]

    def finish(self, unevenness: Callable[[Array], Spread], fault: str) -> list[Outcome]:
        """Tests the most uneven block. `unevenness` gives a block's chi-square."""
        blocks = [(unevenness(table), start, end) for start, end, table in self._blocks()]
        tested = [
            (_tail(each.value, each.degrees, end - start), -each.value, start, end) for each, start, end in blocks
        ]

        def restored(missing: int) -> float:
            """All the missing rows may belong to one block."""
            tails = (_tail(each.least(missing), each.degrees, each.rows + missing) for each, *_ in blocks)
            return min(tails) * len(blocks)

        p, value, start, end = min(tested)
        law = f"shifted gamma for a block's chi-square, times {len(tested)} blocks"
        detail = f"in deals {start + 1:,} to {end:,}, taken alone, {fault}"
        return [Outcome("drift", law, -value, min(1.0, p * len(tested)), detail, restored=restored)]


def _tail(value: float, degrees: int, rows: float) -> float:
    """In a small block the sum varies less than chi-square does, and is more skewed."""
    variance, third = 2 * degrees * (1 - 1 / rows), 8 * degrees * (rows - 1) * (rows + 23) / rows**2
    return gamma_tails(value - degrees, variance, third)[1]
