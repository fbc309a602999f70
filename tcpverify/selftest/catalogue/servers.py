"""Faults that show only when a server has several connections."""

import time
from random import Random
from threading import Lock

from tcpverify.game.cards import CARDS
from tcpverify.game.spec import Spec
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.served import Served
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(Served, areas=("shuffle",), offers=("shuffle",))
plant = shelf.plant
_BEFORE_THE_FORK = Random().getstate()
_IN_USE = Lock()
_FROM_ZEROS = [*CARDS[1:], CARDS[0]]  # the deck that Fisher-Yates makes of them


def _forked() -> Random:
    generator = Random()
    generator.setstate(_BEFORE_THE_FORK)
    return generator


@plant("shuffle.connections", "Each connection has a worker, and all are forked from one generator")
class ForkedWorkers(Shuffling):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.random = _forked()


@plant("shuffle.connections", "The generator gives only zeros while two requests overlap")
class GeneratorNotThreadSafe(Shuffling):
    def shuffle(self) -> list[str]:
        if not _IN_USE.acquire(blocking=False):
            return _FROM_ZEROS
        time.sleep(0)  # as a call to the operating system would, this lets another request in
        _IN_USE.release()
        return super().shuffle()


@plant("shuffle.connections", "Once its request has overlapped another, a worker's generator gives only zeros")
class GeneratorDiesInAnOverlap(GeneratorNotThreadSafe):
    dead = False

    def shuffle(self) -> list[str]:
        deck = _FROM_ZEROS if self.dead else super().shuffle()
        self.dead = deck is _FROM_ZEROS
        return deck


@plant("table.connections", "Each connection's table has the same seed", areas=("table",), offers=("open_table",))
class ForkedTables(ReferenceTable):
    def deck(self) -> list[str]:
        return list(vars(self.engine).setdefault("generator", _forked()).sample(CARDS, len(CARDS)))


shelf.add(
    "served",
    None,
    "The reference engine behind a URL",
    classes=(ReferenceTable,),
    offers=("shuffle", "play_round", "open_table"),
    areas=("shuffle", "table"),
)
