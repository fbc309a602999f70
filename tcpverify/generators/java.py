"""`java.util.Random`, which is also behind Java's `Math.random` and `Collections.shuffle`."""

import numpy as np

from tcpverify.generators.family import Generator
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


class _AbsoluteModulo(Modulo):
    """`Math.abs(nextInt()) % bound`."""

    def scaled(self, values: Array, bounds: Array) -> Array:
        return super().scaled(np.abs(values.astype(np.int32)), bounds)


_RECURRENCE = Recurrence(FACTOR, INCREMENT, 2**48, (_NextInt(2**31, 17), Multiply(2**48, stride=2)))


def _outputs(seeds: Array, count: int) -> Array:
    return _RECURRENCE.outputs(seeds ^ np.uint64(FACTOR), count)


GENERATOR = Generator(
    "java.util.Random",
    "java.security.SecureRandom",
    _outputs,
    (*_RECURRENCE.scalings, Multiply(2**24, 24), _AbsoluteModulo(2**32, 16)),
    _RECURRENCE,
)
