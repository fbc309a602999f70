"""The arithmetic of a linear congruential generator, and the recovery of its state from part of one deck."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import gcd

import numpy as np

from tcpverify.generators.family import Method, Recovered
from tcpverify.generators.lattice import hidden_numbers
from tcpverify.generators.matching import Lookup
from tcpverify.generators.scalings import Modulo, OneForOne
from tcpverify.oracle.hands import Array

_BITS_A_DRAW = 4  # that are counted on, of the five or more that each shows
_MOST_MISSED = 2  # draws, as a scaling may be right only nearly always


@dataclass(frozen=True)
class Recurrence:
    """state = (factor * state + increment) % modulus, and each state is an output."""

    factor: int
    increment: int
    modulus: int  # a power of two, or a prime of up to 32 bits
    scalings: tuple[OneForOne, ...]
    decks: int = 2  # one is enough, but a pack that is never reset is read beside the deck before

    def outputs(self, states: Array, count: int) -> Array:
        return self._at(states, np.arange(count))

    def recover(self, method: Method, draws: Array, most_spare: int) -> Iterator[Recovered]:
        """Looks only at the loop's `known` draws, and at each deck by itself."""
        scaling, loop = method
        assert isinstance(scaling, OneForOne)
        steps, bounds = np.arange(len(loop.bounds))[loop.known] * scaling.stride, np.array(loop.bounds)[loop.known]
        known = draws[loop.known].reshape(len(steps), -1)
        if isinstance(scaling, Modulo):
            trials, states = self._from_remainders(scaling, steps, bounds, known)
        else:
            trials, states = np.arange(known.shape[1]), self._from_shares(steps, bounds, known)
        for checked in (slice(2 * _MOST_MISSED), slice(None)):  # a few draws rule out nearly all
            made = scaling.scaled(scaling.values(self._at(states, steps[checked])), bounds[checked, None].astype("u4"))
            right = (made != known[checked][:, trials]).sum(axis=0) <= _MOST_MISSED
            trials, states = trials[right], states[right]
        for trial, state in zip(trials.tolist(), states, strict=True):
            deck, reading = divmod(trial, draws.shape[2])
            yield Recovered(deck, reading, 1, partial(self.outputs, state[None]))

    def _at(self, states: Array, steps: Array) -> Array:
        factors, increments = _jumps(self.factor, self.increment, self.modulus, int(steps.max()).bit_length())
        return _reduced(factors[steps, None] * states + increments[steps, None], self.modulus)

    def _factors(self, steps: Array) -> list[int]:
        return [pow(self.factor, step + 1, self.modulus) for step in steps.tolist()]

    def _from_shares(self, steps: Array, bounds: Array, draws: Array) -> Array:
        """Each draw says roughly what share of the modulus the state was."""
        used = _largest(bounds, np.ones(len(bounds), bool), self.modulus)
        added = self._at(np.zeros(1, np.uint64), steps[used]) / self.modulus
        rough = (draws[used] + 0.5) / bounds[used, None] - added
        return hidden_numbers(tuple(self._factors(steps[used])), self.modulus, rough)

    def _from_remainders(self, scaling: Modulo, steps: Array, bounds: Array, draws: Array) -> tuple[Array, Array]:
        """A value is draw + bound * q. So (value - draw) / bound, within the span, is q, and that is small."""
        span = scaling.span
        if span % 2:
            trials, low = np.arange(draws.shape[1]), np.zeros(draws.shape[1], np.uint64)
        else:
            trials, low = self._low_bits(scaling, steps, bounds, draws)
        if not len(trials):
            return trials, low
        used = _largest(bounds, np.array([gcd(bound, span) == 1 for bound in bounds.tolist()]), span)
        inverses = [pow(bound, -1, span) for bound in bounds[used].tolist()]
        rest = draws[used][:, trials] + np.uint64(span) - scaling.values(self._at(low, steps[used]))
        rough = _reduced(rest * np.array(inverses, np.uint64)[:, None], span) / span + 0.5 / bounds[used, None]
        factors = tuple(one * other % span for one, other in zip(inverses, self._factors(steps[used]), strict=True))
        return trials, low + (hidden_numbers(factors, span, rough) << scaling.shift)

    def _low_bits(self, scaling: Modulo, steps: Array, bounds: Array, draws: Array) -> tuple[Array, Array]:
        """The bits below the value run on by themselves, and a remainder by an even bound shows the next one up.

        Returns each trial with each setting of those bits that gives its parities.
        """
        even = np.flatnonzero(bounds % 2 == 0)  # every second draw
        mask = sum(scaling.shows_parity(bound) << at for at, bound in enumerate(bounds[even].tolist()))
        seen = ((draws[even] & 1).astype(np.uint32) << np.arange(len(even), dtype=np.uint32)[:, None]).sum(axis=0)
        cycle, parities = _cycle(self.factor, self.increment, scaling.shift, mask)
        seen &= mask
        wanted = np.zeros(mask + 1, bool)
        wanted[seen] = True
        likely = np.flatnonzero(wanted.take(parities))  # far quicker than looking up a whole period
        found, trials = Lookup(seen).pairs(parities[likely].astype(np.uint64))
        ages = likely[found]
        return trials, cycle.take(ages - steps[even[0]] - 1, mode="wrap").astype(np.uint64) & np.uint64(
            (1 << scaling.shift) - 1
        )


def _largest(bounds: Array, usable: Array, modulus: int) -> Array:
    """The indexes, in order, of the fewest draws that fix a number below the modulus."""
    count = -(-(modulus - 1).bit_length() // _BITS_A_DRAW)
    return np.sort(np.argsort(-bounds * usable)[:count])


def _reduced(numbers: Array, modulus: int) -> Array:
    if modulus % 2:
        return np.asarray(numbers - numbers // np.uint64(modulus) * np.uint64(modulus))
    return np.asarray(numbers & np.uint64(modulus - 1))


@cache
def _jumps(factor: int, increment: int, modulus: int, doublings: int) -> Sequence[Array]:
    """The factor and the increment that make 1, 2, ... 2 ** doublings steps at once."""
    factors, increments = np.array([factor % modulus], np.uint64), np.array([increment % modulus], np.uint64)
    for _ in range(doublings):
        increments = np.append(increments, _reduced(factors * increments[-1] + increments, modulus))
        factors = np.append(factors, _reduced(factors * factors[-1], modulus))
    return factors, increments


@cache
def _cycle(factor: int, increment: int, bit: int, mask: int) -> tuple[Array, Array]:
    """A whole period of the state up to this bit. With each, that bit at every second step on, where the mask has 1."""
    cycle = np.ones(2 << bit, np.uint32)  # the bits above take no part
    for done in (1 << doubling for doubling in range(bit + 1)):
        factor, increment = factor % 2**32, increment % 2**32
        cycle[done : 2 * done] = cycle[:done] * np.uint32(factor) + np.uint32(increment)
        factor, increment = factor * factor, factor * increment + increment
    parities = cycle >> bit & 1
    for held in (1, 2, 4, 8, 16):
        parities |= np.roll(parities, -2 * held) << held
    return cycle, (parities & mask).astype(np.intp)
