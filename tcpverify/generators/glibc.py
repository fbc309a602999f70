"""`rand` and `random` in glibc: each word is the sum of the third and the thirty-first before it."""

import numpy as np

from tcpverify.generators.family import IN_C, Generator
from tcpverify.generators.scalings import Modulo, Multiply
from tcpverify.oracle.hands import Array

_PRIME, _WORDS, _DISCARDED = 2**31 - 1, 31, 344


def _outputs(seeds: Array, count: int) -> Array:
    words = np.empty((_DISCARDED + count + 2, len(seeds)), np.uint32)
    word = seeds.astype(np.int32).astype(np.int64)
    word[word == 0] = 1
    for at in range(_WORDS):
        words[at], word = word, word * 16_807
        word -= word // _PRIME * _PRIME
    words[_WORDS : _WORDS + 3] = words[:3]
    for at in range(_WORDS + 3, _DISCARDED + count, 3):
        np.add(words[at - 3 : at], words[at - _WORDS : at - _WORDS + 3], out=words[at : at + 3])
    return words[_DISCARDED:-2] >> 1


GENERATOR = Generator("glibc's rand", IN_C, _outputs, (Modulo(2**31), Multiply(2**31)))
