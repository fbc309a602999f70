"""The catalogue of kinds of departure. A kind draws its parameters, and gives them in words with the change."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from benchmarks.findings.game import Change

Drawn = tuple[str, Change]
Draw = Callable[[Random], Drawn]


class Kind(NamedTuple):
    name: str
    draw: Draw
    has_name: bool  # whether a diagnosis could sensibly have a sentence for it
    six_cards: bool


class Departure(NamedTuple):
    kind: Kind
    words: str
    change: Change

    def __str__(self) -> str:
        return f"{self.kind.name} ({self.words})"


KINDS: dict[str, Kind] = {}
UNSEEN_KINDS: dict[str, Kind] = {}  # held back, to show how the diagnosis does on faults that it was not tuned to


def kind(has_name: bool = True, six_cards: bool = False, unseen: bool = False) -> Callable[[Draw], Draw]:
    def register(draw: Draw) -> Draw:
        (UNSEEN_KINDS if unseen else KINDS)[draw.__name__] = Kind(draw.__name__, draw, has_name, six_cards)
        return draw

    return register
