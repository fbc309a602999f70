"""An audited engine as the checker sees it: its transcript, and the games that some of its departures make."""

from functools import cached_property
from itertools import combinations, product

from benchmarks.findings.cases import Transcript, answer, differ
from benchmarks.findings.departures import Departure
from benchmarks.findings.game import Game, House
from benchmarks.findings.generator import Engine
from benchmarks.findings.seen import Row
from benchmarks.findings.sums import Sums

Some = tuple[Departure, ...]


def readings(house: House) -> list[House]:
    """Every way to read the rules that the spec leaves open, the engine's own first."""
    lines = ("ante_bonus", "pair_plus")[: 1 + house.pair_plus_unstated]
    ways = (tuple(line for line in way if line) for way in product(*((line, "") for line in lines)))
    return [*dict.fromkeys([house, *(house._replace(lost_on_fold=lost) for lost in ways)])]


class Subject:
    def __init__(self, engine: Engine, transcript: Transcript, reading: House) -> None:
        self.engine, self.reading, self.right, self._transcript = engine, reading, Game(reading), transcript
        sizes = range(1, len(engine.departures) + 1)
        self.parts = {some: engine.game(some) for size in sizes for some in combinations(engine.departures, size)}
        self.whole = self.parts[engine.departures]
        self._sums: dict[tuple[Game, Game], Sums] = {}

    @cached_property
    def rows(self) -> list[Row]:
        return [Row(case, given, answer(self.right, case)) for case, given in self._transcript]

    @cached_property
    def wrong(self) -> list[Row]:
        return [row for row in self.rows if differ(self.engine, row.given, row.due)]

    def without(self, some: Some) -> Game:
        return self.parts.get(tuple(each for each in self.engine.departures if each not in some), self.right)

    def sums(self, game: Game, base: Game | None = None) -> Sums:
        if (key := (game, base or self.right)) not in self._sums:
            self._sums[key] = Sums(self.engine, *key)
        return self._sums[key]
