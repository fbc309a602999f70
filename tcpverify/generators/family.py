"""What each family of generators provides."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tcpverify.generators.loops import IN_PAIRS, INSERTING, PLAIN, Loop
from tcpverify.generators.scalings import Multiply, Ranks, Scaling
from tcpverify.oracle.hands import Array

Stream = Callable[[int], Array]  # so many outputs [output, trial]

IN_C = "getrandom or arc4random_uniform"
IN_ANY_LANGUAGE = (
    "a secure generator (getrandom in C and C++, SecureRandom in Java, crypto.randomInt in JavaScript, "
    "RandomNumberGenerator in C#, secrets.SystemRandom in Python)"
)


class Method(NamedTuple):
    """One way to shuffle with a generator."""

    scaling: Scaling
    loop: Loop

    def sources(
        self, stream: Stream, places: Sequence[int], decks: int = 1, lead: Sequence[int] = (), each: Sequence[int] = ()
    ) -> Array:
        """Shuffles, after draws with the bounds `lead`. Returns [place, deck and trial].

        `each` is the bounds of all that is drawn for one deck, if that is more or less than the loop's own.
        """
        each = each or self.loop.bounds
        bounds = [*lead, *[*each] * decks]
        draws = self.scaling.draws(stream(self.scaling.needs(len(bounds))), bounds, len(lead))
        by_step = draws.reshape(decks, len(each), -1).swapaxes(0, 1).reshape(len(each), -1)
        return self.loop.sources(by_step[: len(self.loop.bounds)], places)


class Recovered(NamedTuple):
    deck: int  # at which the stream starts
    reading: int
    decks: int  # that it was worked out from
    stream: Stream


class Recovery(Protocol):
    """Works out a generator's state from its draws, whatever its seed."""

    @property
    def scalings(self) -> Sequence[Scaling]: ...

    @property
    def decks(self) -> int:
        """How many in a row it should be given."""

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        """Takes draws [draw, deck, reading]. Up to `most_spare` others may come between two decks."""


@dataclass(frozen=True)
class Generator:
    name: str
    remedy: str
    outputs: Callable[[Array, int], Array]  # so many [output, seed], for 64-bit seeds, cut as a program would cut them
    scalings: tuple[Scaling, ...]
    recovery: Recovery | None = None
    family: str = ""  # under which a pass lists it, if not its name

    @property
    def methods(self) -> list[Method]:
        methods = [Method(scaling, loop) for scaling in self.scalings for loop in PLAIN]
        for scaling in (each for each in self.scalings if isinstance(each, Multiply)):
            methods += [Method(Ranks(scaling), INSERTING), *[Method(scaling, IN_PAIRS)] * (scaling.stride == 1)]
        return methods

    def can_recover(self, method: Method) -> bool:
        return self.recovery is not None and method.scaling in self.recovery.scalings
