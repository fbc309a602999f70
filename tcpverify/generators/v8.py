"""`Math.random` in V8, and so in Node: xorshift128+, made 64 numbers at a time and handed out backwards.

Up to Node 25 (V8 14.1) an output is the top of one word of the state, so each of its bits is an exclusive or of bits of
the first state. A draw below a multiple of 2 ** k shows an output's top k bits: 49 in a deck. So three decks give more
equations than the state has bits. Node 26 (V8 14.6) adds the two words, and the carries leave no such equation.
"""

from collections.abc import Iterator
from functools import cache, partial
from math import gcd

import numpy as np

from tcpverify.generators.equations import Equations
from tcpverify.generators.family import Generator, Method, Recovered, Stream
from tcpverify.generators.loops import DECK, EVERY_PLACE, INSERTING, PLAIN
from tcpverify.generators.scalings import Multiply, Ranks
from tcpverify.oracle.hands import Array

_BLOCK = 64
_DECKS = 4  # which leave 68 equations to check a solution by
_STARTS = 16  # decks at which to begin; each is at another point of a block, so few systems cover every point
_DOUBLE = Multiply(2**52, 12)  # Node 24 takes one more bit, which all but never changes a draw

# For a sort on random keys. If the first of these decks is at one of the first points of a block, none crosses a
# block's end, and the same checks hold. One of any _STARTS decks in a row is at such a point.
_SORTED, _SORTED_FIRSTS = (0, 5, 10), range(5)
_LOW_KEYS = range(16, 37)  # how many of a deck's keys are below a half, in all but 1 deck in 300
_FILTER = 1024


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


@cache
def _of_each_bit() -> Array:
    """The outputs [output, bit] of states with one bit set."""
    alone, none = np.uint64(1) << np.arange(64, dtype=np.uint64), np.zeros(64, np.uint64)
    return _from_states(np.block([[alone, none], [none, alone]]), 0, 9 * _BLOCK)


def _stream(state: int, first: int) -> Stream:
    return partial(_from_states, np.array([[state % 2**64], [state >> 64]], np.uint64), first)


def _shown(bounds: tuple[int, ...]) -> list[tuple[int, int]]:
    """Each step with each bit from the top that its draw shows."""
    return [(step, bit) for step, bound in enumerate(bounds) for bit in range(1, (bound & -bound).bit_length())]


@cache
def _of_draws(bounds: tuple[int, ...], stride: int, first: int) -> Equations:
    steps, bits = np.array(_shown(bounds)).T
    outputs = _of_each_bit()[first + np.arange(_DECKS)[:, None] * stride + steps]
    return Equations(np.vstack(outputs >> (64 - bits[:, None]).astype(np.uint64) & 1))


def _firsts(stride: int) -> list[int]:
    """Points of a block, such that one of any _STARTS decks in a row begins at one of them."""
    apart = gcd(stride, _BLOCK)
    return [(rest + deck * stride) % _BLOCK for rest in range(apart) for deck in range(0, _BLOCK // apart, _STARTS)]


def _from_draws(bounds: tuple[int, ...], draws: Array, most_spare: int) -> Iterator[Recovered]:
    draws = draws[:, : _STARTS + _DECKS - 1]
    seen = np.stack([draws[step] // (bounds[step] >> bit) & 1 for step, bit in _shown(bounds)])
    sums = np.vstack([seen[:, deck : deck + _STARTS].reshape(len(seen), -1) for deck in range(_DECKS)])
    packed = np.packbits(sums, axis=1)
    for stride in range(len(bounds), len(bounds) + most_spare + 1):
        for first in _firsts(stride):
            equations = _of_draws(bounds, stride, first)
            for trial in equations.solvable(packed).tolist():
                if state := equations.solution(sums[:, trial]):  # an unshuffled pack fits a state of zeros
                    deck, reading = divmod(trial, draws.shape[2])
                    yield Recovered(deck, reading, _DECKS, _stream(state, first))


@cache
def _of_keys(first: int) -> Equations:
    return Equations(np.vstack(_of_each_bit()[first + DECK * np.array(_SORTED)[:, None] + np.arange(DECK)] >> 63))


def _from_keys(order: Array) -> Iterator[Recovered]:
    """Takes the cards [rank of key, deck, reading]. The count of low keys in a deck gives the top bit of all 52."""
    checks = _of_keys(0).checks
    fails = (checks.T @ (1 << np.arange(len(checks)))).astype(np.uint32).reshape(-1, DECK)  # with each key's bit set
    orders = [order[:, deck : deck + _STARTS].reshape(DECK, -1) for deck in _SORTED]
    failed = []  # by each deck [count of low keys, trial]
    for of_card, cards in zip(fails, orders, strict=True):
        high = of_card.take(cards[_LOW_KEYS.start :])
        for rank in reversed(range(len(high) - 1)):
            high[rank] ^= high[rank + 1]
        failed.append(high[: len(_LOW_KEYS)])
    for trial, counts in _cancelling(*failed):
        sums = np.concatenate(
            [np.argsort(each[:, trial]) >= _LOW_KEYS[at] for each, at in zip(orders, counts, strict=True)]
        )
        deck, reading = divmod(trial, order.shape[2])
        for first in _SORTED_FIRSTS:
            state = _of_keys(first).solution(sums)
            keys = np.bitwise_xor.reduce(_of_each_bit()[:, [bit for bit in range(128) if state >> bit & 1]], axis=1)
            # The next deck crosses a block's end, so it settles the point, and rules out chance.
            if state and np.array_equal(np.argsort(keys[first + DECK :][:DECK]), order[:, deck + 1, reading]):
                yield Recovered(deck, reading, _SORTED[-1] + 1, _stream(state, first))


def _cancelling(one: Array, two: Array, three: Array) -> Iterator[tuple[int, tuple[int, int, int]]]:
    """Takes numbers [choice, trial]. Yields each trial with each choice of three whose exclusive or is zero."""
    trials = one.shape[1]
    own = np.arange(trials, dtype=np.uint32) * _FILTER
    wanted = np.zeros(trials * _FILTER, bool)
    wanted[own | three & _FILTER - 1] = True
    seconds = np.ascontiguousarray((own | two & _FILTER - 1).T, np.intp)
    for first, numbers in enumerate(one):
        likely, second = np.divmod(np.flatnonzero(wanted.take(seconds ^ (numbers & _FILTER - 1)[:, None])), len(two))
        equal = three.take(likely, axis=1) == numbers[likely] ^ two[second, likely]
        for third, at in (divmod(each, len(likely)) for each in np.flatnonzero(equal).tolist()):
            yield int(likely[at]), (first, int(second[at]), third)


class _Recovery:
    scalings, decks = (_DOUBLE, Ranks(_DOUBLE)), _STARTS + _SORTED[-1]

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        if draws.shape[1] < self.decks:
            return
        if method.loop in PLAIN:
            yield from _from_draws(method.loop.bounds, draws, most_spare)
        elif method.loop is INSERTING:
            yield from _from_keys(INSERTING.sources(draws.reshape(DECK, -1), EVERY_PLACE).reshape(draws.shape))


GENERATOR = Generator(
    "JavaScript's Math.random", "crypto.randomInt", _outputs, (_DOUBLE,), _Recovery(), "V8's Math.random up to Node 25"
)
