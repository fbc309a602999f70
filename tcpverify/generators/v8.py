"""`Math.random` in V8, and so in Node: xorshift128+, made 64 numbers at a time and handed out backwards.

Each bit of an output is an exclusive or of bits of the state, and a draw below a multiple of 2 ** k shows an output's
top k bits: 49 in a deck. So three decks give more equations than the state has bits.
"""

from collections.abc import Iterator
from functools import cache, partial
from math import gcd

import numpy as np

from tcpverify.generators.family import Generator, Method, Recovered
from tcpverify.generators.scalings import Multiply
from tcpverify.oracle.hands import Array

_BLOCK, _BITS = 64, 128
_DECKS = 4  # which leave 68 equations to check a solution by
_STARTS = 16  # decks at which to begin; each is at another point of a block, so few systems cover every point
_SCALINGS = (Multiply(2**52, 12),)


def _from_states(states: Array, first: int, count: int) -> Array:
    """Outputs from the `first` of a block on, given the two words [word, trial] from which the block is made."""
    words = np.empty((2 + -(-(first + count) // _BLOCK) * _BLOCK, states.shape[1]), np.uint64)
    words[:2] = states
    for at in range(2, len(words)):
        mixed = words[at - 2] ^ (words[at - 2] << 23)
        words[at] = mixed ^ (mixed >> 17) ^ words[at - 1] ^ (words[at - 1] >> 26)
    return words[1 + (np.arange(first, first + count) ^ (_BLOCK - 1))]


def _outputs(seeds: Array, count: int) -> Array:
    """As under `--random-seed`."""
    seeds = seeds.astype(np.int32).astype(np.uint64)
    states = np.stack([seeds, ~seeds])
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        states = (states ^ (states >> 33)) * np.uint64(factor)
    return _from_states(states ^ (states >> 33), 0, count)


def _as_numbers(bits: Array) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(bits, axis=1, bitorder="little")]


@cache
def _of_each_bit(blocks: int) -> Array:
    """The outputs [output, bit] of states with one bit set."""
    alone, none = np.uint64(1) << np.arange(64, dtype=np.uint64), np.zeros(64, np.uint64)
    return _from_states(np.block([[alone, none], [none, alone]]), 0, blocks * _BLOCK)


def _solutions(terms: list[int], sums: list[int], trials: int) -> Iterator[tuple[int, int]]:
    """Solves equations over GF(2) for all trials at once: bit t of a sum is trial t's. Yields trials with states."""
    pivots, consistent = dict[int, tuple[int, int]](), (1 << trials) - 1
    for term, total in zip(terms, sums, strict=True):
        while pivot := pivots.get(term.bit_length()):
            term, total = term ^ pivot[0], total ^ pivot[1]
        if term:
            pivots[term.bit_length()] = term, total
        elif not (consistent := consistent & ~total):
            return
    while consistent:
        trial, state = consistent.bit_length() - 1, 0
        consistent ^= 1 << trial
        for length, (term, total) in sorted(pivots.items()):
            state |= ((term & state).bit_count() + (total >> trial)) % 2 << (length - 1)
        yield trial, state


class _Recovery:
    scalings, decks = _SCALINGS, _STARTS + _DECKS - 1

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        bounds, readings = method.loop.bounds, draws.shape[2]
        if (starts := draws.shape[1] - _DECKS + 1) < _STARTS:
            return
        shown = [(step, bit) for step, bound in enumerate(bounds) for bit in range(1, (bound & -bound).bit_length())]
        seen = np.stack([draws[step] // (bounds[step] >> bit) & 1 for step, bit in shown]).astype(np.uint8)
        sums = [
            row for deck in range(_DECKS) for row in _as_numbers(seen[:, deck : deck + starts].reshape(len(shown), -1))
        ]
        steps, bits = np.array(shown).T
        for stride in range(len(bounds), len(bounds) + most_spare + 1):
            at = (np.arange(_DECKS)[:, None] * stride + steps).ravel()
            outputs, shifts = _of_each_bit(2 + int(at[-1]) // _BLOCK), np.tile(64 - bits, _DECKS).astype(np.uint64)
            for first in _firsts(stride):
                terms = _as_numbers((outputs[first + at] >> shifts[:, None] & 1).astype(np.uint8))
                for trial, state in _solutions(terms, sums, starts * readings):
                    if state:  # which an unshuffled pack fits
                        words = np.array([[state % 2**64], [state >> 64]], np.uint64)
                        deck, reading = divmod(trial, readings)
                        yield Recovered(deck, reading, _DECKS, partial(_from_states, words, first))


def _firsts(stride: int) -> list[int]:
    """Points of a block, such that one of any _STARTS decks in a row begins at one of them."""
    apart = gcd(stride, _BLOCK)
    return [(rest + deck * stride) % _BLOCK for rest in range(apart) for deck in range(0, _BLOCK // apart, _STARTS)]


GENERATOR = Generator(
    "JavaScript's Math.random", "crypto.randomInt", _outputs, _SCALINGS, _Recovery(), "V8's Math.random"
)
