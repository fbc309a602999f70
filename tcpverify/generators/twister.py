"""The 32-bit Mersenne Twister, seeded with one word, as in C++'s `mt19937` and NumPy's `RandomState`."""

import numpy as np

from tcpverify.generators.family import IN_ANY_LANGUAGE, Generator
from tcpverify.generators.scalings import Modulo, Multiply, Rejecting
from tcpverify.oracle.hands import Array

WORDS, _AHEAD = 624, 397
DOUBLE = Multiply(2**32, stride=2)


def spread(word: Array, factor: int, out: Array) -> None:
    """The step from one word of a new state to the next. It makes no array, as this is most of a search's time."""
    np.right_shift(word, 30, out=out)
    out ^= word
    out *= np.uint32(factor)


def state_of(seeds: Array, words: int = WORDS) -> Array:
    state = np.empty((words, len(seeds)), np.uint32)
    state[0] = seeds
    for at in range(1, words):
        spread(state[at - 1], 1_812_433_253, word := state[at])
        word += np.uint32(at)
    return state


def from_state(state: Array, count: int) -> Array:
    made = []
    for done in range(0, count, WORDS - _AHEAD):
        more = min(WORDS - _AHEAD, count - done)
        joined = state[:more] & 0x80000000 | state[1 : more + 1] & 0x7FFFFFFF
        made.append(state[_AHEAD : _AHEAD + more] ^ joined >> 1 ^ (joined & 1) * np.uint32(0x9908B0DF))
        if done + more < count:
            state = np.concatenate([state[more:], made[-1]])
    words = np.concatenate(made)
    words ^= words >> 11
    words ^= words << 7 & 0x9D2C5680
    words ^= words << 15 & 0xEFC60000
    return np.asarray(words ^ words >> 18)


def _outputs(seeds: Array, count: int) -> Array:
    return from_state(state_of(seeds, min(WORDS, _AHEAD + count)), count)


def _masked(outputs: Array, bound: int) -> Array:
    return outputs & ((1 << (bound - 1).bit_length()) - 1)


_UNIFORM_REAL = Multiply(2**32, stride=2, lead=1)  # C++ makes a double with the low word first
_SCALINGS = (Modulo(2**32), Multiply(2**32), DOUBLE, _UNIFORM_REAL, Rejecting(_masked))
GENERATOR = Generator(
    "the Mersenne Twister", IN_ANY_LANGUAGE, _outputs, _SCALINGS, family="the 32-bit Mersenne Twister"
)
