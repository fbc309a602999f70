"""Python's `random`: the Mersenne Twister, with the seed's words mixed into its whole state."""

from functools import cache, partial

import numpy as np

from tcpverify.generators.family import Generator
from tcpverify.generators.scalings import Rejecting
from tcpverify.generators.twister import DOUBLE, WORDS, from_state, spread, state_of
from tcpverify.oracle.hands import Array


@cache
def _unmixed() -> Array:
    return state_of(np.array([19_650_218]))[:, 0]


def _outputs(mask: int, seeds: Array, count: int) -> Array:
    seeds = seeds & np.uint64(mask)
    low, high = seeds.astype(np.uint32), (seeds >> 32).astype(np.uint32)
    key = (low, np.where(high, high + 1, low))  # its words in turn, each plus its index
    state, start, mixed = np.empty((WORDS, len(seeds)), np.uint32), _unmixed(), np.empty_like(low)
    state[0] = start[0]
    for at in range(1, WORDS):
        spread(state[at - 1], 1_664_525, word := state[at])
        word ^= start[at]
        word += key[(at - 1) % 2]
    spread(state[-1], 1_664_525, mixed)
    state[1] = (state[1] ^ mixed) + key[1]
    for at in (*range(2, WORDS), 1):
        spread(state[at - 1 if at > 1 else -1], 1_566_083_941, mixed)
        word = state[at]
        word ^= mixed
        word -= np.uint32(at)
    state[0] = 0x80000000
    return from_state(state, count)


def _top_bits(outputs: Array, bound: int) -> Array:
    return outputs >> (32 - bound.bit_length())


# A clock is given whole, or cut to 32 bits.
GENERATORS = tuple(
    Generator("Python's random module", "secrets.SystemRandom", partial(_outputs, mask), (Rejecting(_top_bits), DOUBLE))
    for mask in (2**64 - 1, 2**32 - 1)
)
