"""`java.util.Random`, which is also behind Java's `Math.random` and `Collections.shuffle`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from tcpverify.generators.family import Generator, Method, Recovered
from tcpverify.generators.loops import PLAIN, Loop
from tcpverify.generators.recurrence import Recurrence
from tcpverify.generators.scalings import Modulo, Multiply
from tcpverify.oracle.hands import Array

FACTOR, INCREMENT = 0x5DEECE66D, 11


class _NextInt(Modulo):
    """`nextInt(bound)`, which takes the top bits where the bound is a power of two."""

    def scaled(self, values: Array, bounds: Array) -> Array:
        draws, powers = super().scaled(values, bounds), (bounds & (bounds - 1) == 0).ravel()
        draws[powers] = values[powers] * bounds[powers] >> 31
        return draws

    def shows_parity(self, bound: int) -> bool:
        return super().shows_parity(bound) and bound.bit_count() > 1


class _NextIntBetween(_NextInt):
    """`nextInt(origin, bound)` and `ints`, which take the low bits of a whole int where the range is a power of two.

    A value lacks the last of those, so only `draws` is right there. A recovery allows for a draw that is missed.
    """

    def draws(self, outputs: Array, bounds: Sequence[int], skipped: int = 0) -> Array:
        draws, own = super().draws(outputs, bounds, skipped), np.array(bounds[skipped:], np.uint64)
        powers = np.flatnonzero(own & (own - 1) == 0)
        draws[powers] = outputs[skipped + powers] >> 16 & own[powers, None] - 1
        return draws


class _AbsoluteModulo(Modulo):
    """`Math.abs(nextInt()) % bound`."""

    def scaled(self, values: Array, bounds: Array) -> Array:
        return super().scaled(np.abs(values.astype(np.int32)), bounds)


_NEXT_INT = _NextInt(2**31, 17)
_RECURRENCE = Recurrence(FACTOR, INCREMENT, 2**48, (_NEXT_INT, _NextIntBetween(2**31, 17), Multiply(2**48, stride=2)))


class _Recovery:
    """Both kinds of `nextInt` lead to the same states, so those are worked out once."""

    scalings, decks = _RECURRENCE.scalings, _RECURRENCE.decks

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        if not isinstance(method.scaling, _NextInt):
            return _RECURRENCE.recover(method, draws, most_spare)
        return iter(_from_next_int(method.loop, draws.astype(np.uint8).tobytes(), draws.shape))


@lru_cache(len(PLAIN))
def _from_next_int(loop: Loop, draws: bytes, shape: tuple[int, ...]) -> list[Recovered]:
    return list(_RECURRENCE.recover(Method(_NEXT_INT, loop), np.frombuffer(draws, np.uint8).reshape(shape), 0))


def _outputs(seeds: Array, count: int) -> Array:
    return _RECURRENCE.outputs(seeds ^ np.uint64(FACTOR), count)


GENERATOR = Generator(
    "java.util.Random",
    "java.security.SecureRandom",
    _outputs,
    (*_RECURRENCE.scalings, Multiply(2**24, 24), _AbsoluteModulo(2**32, 16)),
    _Recovery(),
)
