"""`System.Random` when it is given a seed, and always in the .NET Framework: Knuth's subtractive generator."""

from functools import partial

import numpy as np

from tcpverify.generators.family import Generator
from tcpverify.generators.scalings import Modulo, Multiply
from tcpverify.oracle.hands import Array

_LARGEST, _WORDS = 2**31 - 1, 55


def _less(one: Array, other: Array) -> Array:
    difference = one - other
    return np.asarray(difference + (difference >> 31 & _LARGEST))


def _outputs(mask: int, seeds: Array, count: int) -> Array:
    size = np.abs(np.maximum((seeds & np.uint64(mask)).astype(np.int32), -_LARGEST))
    words = np.empty((_WORDS + count, len(seeds)), np.int32)
    last, word = 161_803_398 - size, np.ones_like(size)
    words[_WORDS - 1] = last
    for step in range(1, _WORDS):
        words[21 * step % _WORDS - 1], last, word = word, word, _less(last, word)
    for at in [*range(_WORDS)] * 4:
        words[at] = _less(words[at], words[(at + 31) % _WORDS])
    for at in range(count):
        words[_WORDS + at] = _less(words[at], words[at + 21])
    return words[_WORDS:].view(np.uint32)


# A clock is cast to an int, or masked to keep it positive.
GENERATORS = tuple(
    Generator(
        ".NET's System.Random",
        "RandomNumberGenerator.GetInt32",
        partial(_outputs, mask),
        (Multiply(_LARGEST), Modulo(_LARGEST)),
    )
    for mask in (2**32 - 1, _LARGEST)
)
