"""Shuffles with known faults, made many decks at a time.

A stream stands for one start of an engine: it yields `count` decks in order, in chunks.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from tcpverify.oracle.hands import KIND, Array, hand_index
from tcpverify.oracle.ranking import ranking

Shuffle = Callable[[Generator, int], Array]
Stream = Callable[[Generator, int], Iterator[Array]]

_CHUNK = 10_000
_STRENGTH = ranking().strength()[KIND]
_DOWN = np.arange(51, 0, -1)  # the places that the usual loop visits
_CHOICES = _DOWN[:, None] + 1  # how many partners each may have


def strength(hands: Array) -> Array:
    return np.asarray(_STRENGTH[hand_index(hands)])


def _wins(decks: Array) -> Array:
    return strength(decks[:, :3]) > strength(decks[:, 3:6])


def _chunks(count: int) -> list[int]:
    return [min(_CHUNK, count - start) for start in range(0, count, _CHUNK)]


def _each(shuffle: Shuffle) -> Stream:
    """For a shuffle that remembers nothing from deck to deck."""
    return lambda rng, count: (shuffle(rng, size) for size in _chunks(count))


def _swapped(places: Array, partners: Array) -> Array:
    """New decks after a run of swaps. `partners` is [swap, deck]; `places` is that or [swap]."""
    count = partners.shape[1]
    cards, starts = np.tile(np.arange(52, dtype=np.uint8), count), np.arange(count) * 52
    for place, partner in zip(places, partners.astype(np.intp), strict=True):
        here, there = starts + place, starts + partner
        cards[here], cards[there] = cards[there], cards[here]
    return cards.reshape(count, 52)


def _below(rng: Generator, limits: Array, count: int) -> Array:
    return (rng.random((len(limits), count)) * limits).astype(np.intp)


def _fair(rng: Generator, count: int) -> Array:
    decks = np.tile(np.arange(52), (count, 1))  # numpy shuffles whole words faster than bytes
    return rng.permuted(decks, axis=1, out=decks).astype(np.uint8)


def _any_index(rng: Generator, count: int) -> Array:
    return _swapped(np.arange(52), rng.integers(52, size=(52, count)))


def _rounded(rng: Generator, count: int) -> Array:
    return _swapped(_DOWN, np.rint(rng.random((51, count)) * _DOWN[:, None]))


def _random_swaps(rng: Generator, count: int) -> Array:
    return _swapped(rng.integers(52, size=(100, count)), rng.integers(52, size=(100, count)))


def _sattolo(rng: Generator, count: int) -> Array:
    return _swapped(_DOWN, _below(rng, _CHOICES - 1, count))


def _last_card_stays(rng: Generator, count: int) -> Array:
    return _swapped(_DOWN[1:], _below(rng, _CHOICES[1:], count))


def _coin_toss_sort(rng: Generator, count: int) -> Array:
    """Binary insertion sort, with a coin for the comparison."""
    places = np.zeros((52, count), np.uint8)
    for card in range(1, 52):
        low, high = np.zeros(count, np.uint8), np.full(count, card, np.uint8)
        for heads in rng.integers(2, size=(card.bit_length(), count), dtype=bool):
            middle = (low + high) // 2
            low, high = np.where(heads & (low < high), middle + 1, low), np.where(heads, high, middle)
        places[:card] += places[:card] >= low
        places[card] = low
    return np.argsort(places.T, axis=1).astype(np.uint8)


def _cut(rng: Generator, count: int) -> Array:
    return ((np.arange(52) + rng.integers(52, size=(count, 1))) % 52).astype(np.uint8)


def _even_only(rng: Generator, count: int) -> Array:
    partners = _below(rng, _CHOICES, count)
    odd = (partners[:-1] != _DOWN[:-1, None]).sum(axis=0) % 2
    partners[-1] = 1 - odd  # the last step swaps only to make the number of swaps even
    return _swapped(_DOWN, partners)


def _byte_modulo(rng: Generator, count: int) -> Array:
    return _swapped(_DOWN, rng.integers(256, size=(51, count), dtype=np.uint8) % _CHOICES.astype(np.uint8))


def _key_sort(bits: int, rng: Generator, count: int) -> Array:
    keys = rng.integers(2**bits, size=(count, 52), dtype=np.uint32)
    return (np.sort(keys << 6 | np.arange(52, dtype=np.uint32)) & 63).astype(np.uint8)


def _riffles(times: int, rng: Generator, count: int) -> Array:
    """So many Gilbert-Shannon-Reeds riffles are the inverse of a stable sort on as many random bits."""
    decks = np.empty((count, 52), np.uint8)
    np.put_along_axis(decks, _key_sort(times, rng, count), np.arange(52, dtype=np.uint8), axis=1)
    return decks


def _reseeded(bits: int, rng: Generator, count: int) -> Array:
    """A good generator (SplitMix64) and a good loop, given a short seed for each deck."""
    steps = np.arange(1, 52, dtype=np.uint64)[:, None] * 0x9E3779B97F4A7C15
    words = rng.integers(2**bits, size=count, dtype=np.uint64) + steps
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        words ^= words >> shift
        words *= factor
    return _swapped(_DOWN, (words >> 33).astype(np.int64) * _CHOICES >> 31)


def _dealer_redraws(rng: Generator, count: int) -> Array:
    decks = _fair(rng, count)
    again = _wins(decks) & (rng.random(count) < 0.01)
    decks[again, 3:9] = np.roll(decks[again, 3:9], 3, axis=1)
    return decks


def _congruential(factor: int, increment: int, rng: Generator, count: int) -> Iterator[Array]:
    """The states of one generator modulo 2^31, as [swap, deck]."""
    state = int(rng.integers(2**30)) * 2 + 1
    powers = np.cumprod(np.full(51 * min(count, _CHUNK), factor, np.uint64))  # wrapping keeps the low bits
    offsets = (np.cumsum(powers) - powers + 1) * increment
    for size in _chunks(count):
        states = (powers * state + offsets)[: 51 * size] % 2**31
        state = int(states[-1])
        yield states.astype(np.int64).reshape(size, 51).T


def _low_bits(rng: Generator, count: int) -> Iterator[Array]:
    for states in _congruential(1_103_515_245, 12_345, rng, count):
        yield _swapped(_DOWN, states % _CHOICES)


def _randu(upwards: bool, rng: Generator, count: int) -> Iterator[Array]:
    for states in _congruential(65_539, 0, rng, count):
        picks = states * _CHOICES >> 31
        yield _swapped(51 - _DOWN, 51 - _DOWN[:, None] + picks) if upwards else _swapped(_DOWN, picks)


def _dealt_cards_left_out(rng: Generator, count: int) -> Iterator[Array]:
    """The six cards dealt go to the bottom, and only the other 46 are shuffled."""
    last = _fair(rng, 1)[0]
    for size in _chunks(count):
        decks = np.tile(np.roll(np.arange(52, dtype=np.uint8), -6), (size, 1))
        decks[:, :46] = rng.permuted(decks[:, :46], axis=1)
        for deck in decks:
            deck[:] = last = last[deck]
        yield decks


def _streaks_broken(rng: Generator, count: int) -> Iterator[Array]:
    """One time in twenty, a win that follows a win has its hands exchanged."""
    won_last = False
    for decks in fair(rng, count):
        won = np.concatenate([[won_last], _wins(decks)])
        for row in np.flatnonzero(won[1:] & (rng.random(len(decks)) < 0.05)):
            if won[row]:
                won[row + 1] = False
                decks[row, :6] = np.roll(decks[row, :6], 3)
        won_last = bool(won[-1])
        yield decks


def _late_any_index(rng: Generator, count: int) -> Iterator[Array]:
    yield from fair(rng, count - count // 10)
    yield from _each(_any_index)(rng, count // 10)


class Fault(NamedTuple):
    """With the samples that should catch it nine times in ten, or None where none is expected to."""

    stream: Stream
    decks: int
    deals: int | None


fair = _each(_fair)

FAULTS = {
    "swap with any index": Fault(_each(_any_index), 1_000, 3_000),
    "`round` for `floor`": Fault(_each(_rounded), 1_000, 3_000),
    "100 random swaps": Fault(_each(_random_swaps), 1_000, 3_000),
    "Sattolo's loop": Fault(_each(_sattolo), 300, 1_000),
    "last card never moves": Fault(_each(_last_card_stays), 300, 1_000),
    "sort by coin toss": Fault(_each(_coin_toss_sort), 300, 1_000),
    "low bits of a power-of-two LCG": Fault(_low_bits, 100, 100),
    "cut only": Fault(_each(_cut), 100, 100),
    "dealt cards left out of the next shuffle": Fault(_dealt_cards_left_out, 100, 100),
    "even permutations only": Fault(_each(_even_only), 100, None),
    "RANDU, loop from the bottom card": Fault(partial(_randu, False), 1_000, None),
    "RANDU, loop from the top card": Fault(partial(_randu, True), 1_000, 1_000),
    "a byte modulo the range": Fault(_each(_byte_modulo), 10_000, 30_000),
    "stable sort on an 8-bit key": Fault(_each(partial(_key_sort, 8)), 3_000, 100_000),
    "7 riffles": Fault(_each(partial(_riffles, 7)), 1_000, 30_000),
    "10 riffles": Fault(_each(partial(_riffles, 10)), 30_000, 1_000_000),
    "reseeded per deck from 16 bits": Fault(_each(partial(_reseeded, 16)), 1_000, 1_000),
    "reseeded per deck from 24 bits": Fault(_each(partial(_reseeded, 24)), 10_000, 30_000),
    "reseeded per deck from 32 bits": Fault(_each(partial(_reseeded, 32)), 300_000, 1_000_000),
    "5% of second wins in a row turned into losses": Fault(_streaks_broken, 30_000, 30_000),
    "swap with any index, in the last tenth only": Fault(_late_any_index, 10_000, 100_000),
    "a beaten dealer redraws 1% of the time": Fault(_each(_dealer_redraws), 3_000_000, 3_000_000),
}
