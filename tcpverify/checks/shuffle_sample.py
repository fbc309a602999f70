"""One sample of an engine's shuffles and rounds, tested as it is drawn."""

import random
from collections.abc import Callable, Iterator

import numpy as np
from msgspec import Raw

from tcpverify.engines.engine import Engine
from tcpverify.evidence.cards import CardReader
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import Array
from tcpverify.result.shuffle import Attempt
from tcpverify.stats.batteries import BlindBattery, OrderedBattery
from tcpverify.stats.decision import judge
from tcpverify.stats.dependence import Dependence

OnRounds = Callable[[Terms, Array, Array, Array, list[Raw | None]], None]

ROWS = {"shuffle": "decks", "rounds": "rounds"}  # what each op gives

_MOST_UNSOUND = 200  # past this the engine has failed, and the rows left are no fair sample
_LONGEST_BLOCK = 5_000
_BLOCKS_A_TERMS = 4  # at the least, so that no terms are tried only early or only late
_CHUNK = 2_000  # small batches are gathered, as feeding a battery has a fixed cost


class Sample:
    """Holds whatever was drawn, even when `draw` raises."""

    def __init__(self, ops: list[str], size: int) -> None:
        self.size = size
        self.readers = {op: CardReader(op) for op in ops}
        self.decks, self.rounds = OrderedBattery(), BlindBattery()
        self._dependence = Dependence()
        self.complete = False

    @property
    def batteries(self) -> dict[str, OrderedBattery | BlindBattery]:
        return {op: self.decks if op == "shuffle" else self.rounds for op in self.readers}

    def draw(
        self,
        engine: Engine,
        terms: list[Terms],
        rng: random.Random,
        progress: Callable[[int, int], None],
        on_rounds: OnRounds | None,
    ) -> None:
        for op, reader in self.readers.items():
            battery = self.batteries[op]
            batches = self._decks(engine) if op == "shuffle" else self._rounds(engine, terms, rng, on_rounds)
            waiting: list[Array] = []
            fed = 0
            try:
                for cards in batches:
                    waiting.append(cards)
                    if reader.seen - fed >= _CHUNK:
                        battery.feed(joined(waiting))
                        waiting, fed = [], reader.seen
                    progress(sum(r.seen for r in self.readers.values()), self.size * len(self.readers))
                    if reader.unsound >= _MOST_UNSOUND:
                        break
            finally:
                battery.feed(joined(waiting))
            reader.finish()
        self.complete = all(reader.seen == self.size for reader in self.readers.values())

    def judge(self, threshold: float) -> Attempt:
        outcomes = {op: battery.finish() for op, battery in self.batteries.items()}
        if "rounds" in outcomes:
            outcomes["rounds"] |= self._dependence.finish()
        return judge(outcomes, {op: battery.rows for op, battery in self.batteries.items()}, threshold)

    def _decks(self, engine: Engine) -> Iterator[Array]:
        return map(self.readers["shuffle"].decks, engine.draw("shuffle", self.size))

    def _rounds(
        self, engine: Engine, choices: list[Terms], rng: random.Random, on_rounds: OnRounds | None
    ) -> Iterator[Array]:
        least = min(map(_staked, choices))
        for terms, count in _blocks(choices, self.size, rng):
            for results in engine.draw("rounds", count, terms):
                cards, folded, settled = self.readers["rounds"].rounds(results, terms)
                self._dependence.feed(cards, _staked(terms) > least, terms.decision)
                if on_rounds and len(cards):
                    on_rounds(terms, cards[:, :3], cards[:, 3:], folded, settled)
                yield cards


def _staked(terms: Terms) -> int:
    return sum(terms.bets.values())


def _blocks(choices: list[Terms], size: int, rng: random.Random) -> Iterator[tuple[Terms, int]]:
    """Every choice in turn, in a new order each time round, for a random number of rounds."""
    longest = max(1, min(_LONGEST_BLOCK, size // (_BLOCKS_A_TERMS * len(choices))))
    while size:
        for terms in rng.sample(choices, len(choices)):
            if count := min(size, rng.randint((longest + 1) // 2, longest)):
                yield terms, count
                size -= count


def joined(batches: list[Array]) -> Array:
    batches = [cards for cards in batches if len(cards)] or [np.empty((0, 6), np.uint8)]
    width = min(cards.shape[1] for cards in batches)
    return np.concatenate([cards[:, :width] for cards in batches])
