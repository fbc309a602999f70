"""The ways in which programs turn a generator's outputs into draws below a bound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Protocol

import numpy as np

from tcpverify.oracle.hands import Array


class Scaling(Protocol):
    def needs(self, draws: int) -> int:
        """The outputs that are all but sure to be enough."""

    def draws(self, outputs: Array, bounds: Sequence[int], skipped: int = 0) -> Array:
        """A draw for each bound after those `skipped`."""


@dataclass(frozen=True)
class OneForOne:
    """Takes a value, below `span`, from the top of every `stride`th output."""

    span: int
    shift: int = 0
    stride: int = 1  # a double is made of two outputs, and the second changes under one draw in a million
    lead: int = 0  # outputs of each stride that come before the one that counts

    def needs(self, draws: int) -> int:
        return draws * self.stride

    def values(self, outputs: Array) -> Array:
        return outputs >> self.shift if self.shift else outputs

    def draws(self, outputs: Array, bounds: Sequence[int], skipped: int = 0) -> Array:
        taken = outputs[skipped * self.stride + self.lead : len(bounds) * self.stride : self.stride]
        return self.scaled(self.values(taken), np.array(bounds[skipped:], np.uint32)[:, None])

    def scaled(self, values: Array, bounds: Array) -> Array:
        raise NotImplementedError


class Multiply(OneForOne):
    """`floor(random() * bound)`. Dividing by a bucket's size, or rejecting a sliver, seldom gives another draw."""

    def scaled(self, values: Array, bounds: Array) -> Array:
        return np.asarray(values * bounds.astype(np.uint64) // np.uint64(self.span), np.uint16)


class Modulo(OneForOne):
    """`rand() % bound`."""

    def scaled(self, values: Array, bounds: Array) -> Array:
        values = values.astype(np.uint32, copy=False)
        return np.asarray(values - values // bounds * bounds, np.uint8)  # NumPy's % is far slower

    def shows_parity(self, bound: int) -> bool:
        return bound % 2 == 0


@dataclass(frozen=True)
class Ranks:
    """Gives each card a random key: a draw is the key's rank among those of its deck so far."""

    keys: OneForOne

    def needs(self, draws: int) -> int:
        return self.keys.needs(draws)

    def draws(self, outputs: Array, bounds: Sequence[int], skipped: int = 0) -> Array:
        keys = self.keys.values(outputs[self.keys.lead : self.needs(len(bounds)) : self.keys.stride])
        keys = (keys >> max(0, (self.keys.span - 1).bit_length() - 32)).astype(np.uint32, copy=False)
        earlier = (keys[at + 1 - bounds[at] : at] <= keys[at] for at in range(skipped, len(bounds)))
        return np.stack([each.view(np.uint8).sum(axis=0, dtype=np.uint8) for each in earlier])


@dataclass(frozen=True)
class Rejecting:
    """Takes a few bits of an output, and tries the next while they are not below the bound."""

    bits: Callable[[Array, int], Array]  # of outputs, for a bound

    def needs(self, draws: int) -> int:
        return 2 * draws + 5 * isqrt(draws) + 10

    def draws(self, outputs: Array, bounds: Sequence[int], skipped: int = 0) -> Array:
        flat, trials = outputs.ravel(), outputs.shape[1]
        cursor, draws = np.arange(trials), np.zeros((len(bounds), trials), np.uint8)
        for draw, bound in zip(draws, bounds, strict=True):
            draw[:] = self.bits(flat.take(cursor, mode="clip"), bound)
            cursor += trials
            left = np.flatnonzero(draw >= bound)
            while len(left):
                at = cursor[left]
                draw[left] = again = self.bits(flat.take(at, mode="clip"), bound) * (at < len(flat))
                cursor[left] = at + trials
                left = left[again >= bound]
        return draws[skipped:]
