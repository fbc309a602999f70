"""A fair shuffle in small steps, for faults to change one of them."""

import secrets
from collections.abc import Iterator
from hashlib import shake_128
from itertools import chain, count, repeat
from operator import methodcaller, mul
from random import Random

from tcpverify.game.cards import CARDS
from tcpverify.game.spec import Spec
from tcpverify.reference.engine import ReferenceEngine


class KeyedRandom(Random):
    """A secure generator that, unlike the system's, is quick and takes a seed: SHAKE-128 of a key and a counter."""

    def seed(self, a: object = None, version: int = 2) -> None:
        key = secrets.token_bytes(32) if a is None else repr(a).encode()
        # No step runs Python code, so threads may share it. Two inside one generator can crash the interpreter.
        hashes = map(shake_128, map(b"%d:%b".__mod__, zip(count(), repeat(key))))
        blocks: Iterator[memoryview[int]] = map(memoryview, map(methodcaller("digest", 672), hashes))
        self._words: Iterator[int] = chain.from_iterable(map(methodcaller("cast", "I"), blocks))
        self.random = map(mul, self._words, repeat(2**-32)).__next__  # type: ignore[method-assign]

    def getrandbits(self, k: int, /) -> int:
        bits = next(self._words)
        while k > 32:
            bits, k = bits << 32 | next(self._words), k - 32
        return bits >> 32 - k


class Shuffling(ReferenceEngine):
    """Fisher and Yates's loop, on a secure generator."""

    places = range(len(CARDS) - 1, 0, -1)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.random: Random = KeyedRandom()
        self.deck: list[str] = []  # for faults that keep cards between calls

    def partner(self, place: int) -> int:
        return int(self.random.random() * (place + 1))

    def swapped(self, deck: list[str], places: range) -> list[str]:
        partner = self.partner
        for place in places:
            other = partner(place)
            deck[place], deck[other] = deck[other], deck[place]
        return deck

    def shuffle(self) -> list[str]:
        return self.swapped(list(CARDS), self.places)

    def deal(self) -> tuple[list[str], list[str]]:
        cards = self.random.sample(CARDS, 6)
        return cards[:3], cards[3:]
