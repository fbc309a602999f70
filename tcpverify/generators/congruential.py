"""The common congruential generators of up to 32 bits, and the `drand48` family."""

from collections.abc import Iterator

import numpy as np

from tcpverify.generators.family import IN_ANY_LANGUAGE, IN_C, Generator, Method, Recovered
from tcpverify.generators.java import FACTOR, INCREMENT
from tcpverify.generators.recurrence import Recurrence
from tcpverify.generators.scalings import Modulo, Multiply
from tcpverify.oracle.hands import Array

_PRIME = 2**31 - 1


class _Multiplicative(Recurrence):
    """It has no increment, so a state of 0 stays 0. That fits any deck that repeats, whatever generator made it."""

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        return (found for found in super().recover(method, draws, most_spare) if found.stream(1).any())


def _generator(name: str, factor: int, increment: int, modulus: int, *shifts: int) -> Generator:
    """`shifts` are the numbers of low bits that programs drop."""
    kept = min(shifts, default=0)
    scalings = (Multiply(modulus >> kept, kept), *(Modulo(modulus >> shift, shift) for shift in shifts))
    recurrence = (Recurrence if increment else _Multiplicative)(factor, increment, modulus, scalings)

    def outputs(seeds: Array, count: int) -> Array:
        states = seeds % np.uint64(modulus)
        return recurrence.outputs(states if increment else np.maximum(states, 1), count)  # as C++ avoids 0

    name = f"the congruential generator {name}"
    return Generator(name, IN_ANY_LANGUAGE, outputs, scalings, recurrence, "the common congruential generators")


_RAND48 = Recurrence(FACTOR, INCREMENT, 2**48, (Multiply(2**48), Modulo(2**31, 17)))


def _rand48(seeds: Array, count: int) -> Array:
    return _RAND48.outputs((seeds.astype(np.uint32).astype(np.uint64) << 16) | 0x330E, count)


GENERATORS = (
    _generator("of the C standard's sample rand", 1_103_515_245, 12_345, 2**31, 0, 16),
    _generator("of the C standard's sample rand, in 32 bits", 1_103_515_245, 12_345, 2**32, 0, 16),
    _generator("of Microsoft's rand", 214_013, 2_531_011, 2**31, 16),
    _generator("of Borland's rand", 22_695_477, 1, 2**31, 16),
    _generator("of Delphi's Random", 134_775_813, 1, 2**32),
    _generator("of Numerical Recipes", 1_664_525, 1_013_904_223, 2**32, 0, 8, 16),
    _generator("of the VAX", 69_069, 1, 2**32, 0, 16),
    _generator("RANDU", 65_539, 0, 2**31, 0),
    _generator("minstd_rand0", 16_807, 0, _PRIME, 0),
    _generator("minstd_rand", 48_271, 0, _PRIME, 0),
    # Java's nextFloat takes the same bits as drand48, so the decks cannot tell them apart.
    Generator(
        "the 48-bit generator of C's drand48 and of java.util.Random",
        f"{IN_C} in C, or java.security.SecureRandom in Java,",
        _rand48,
        _RAND48.scalings,
        _RAND48,
        "drand48",
    ),
)
