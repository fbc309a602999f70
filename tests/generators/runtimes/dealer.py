"""Answers the requests that tests/generators/dealers.py describes."""

import random
import secrets
import sys
import time

import numpy as np

GENERATORS = {
    "random": random.Random,
    "random32": lambda seed: random.Random(seed & 0xFFFFFFFF),
    "RandomState": lambda seed: np.random.RandomState(seed % 2**32),
    "SystemRandom": lambda seed: secrets.SystemRandom(),
}


class Dealer:
    def seed(self, generator, source):
        self.seeding, self.deck, now = (generator, source), list(range(52)), time.time()
        clocks = {"seconds": int(now), "milliseconds": int(now * 1000), "float": now}
        self.random = GENERATORS[generator](clocks.get(source) or int(source))
        return [int(now * 1e9)] if source == "float" else []

    def outputs(self, count):
        if isinstance(self.random, random.Random):
            return [self.random.getrandbits(32) for _ in range(int(count))]
        return self.random.randint(2**32, size=int(count), dtype=np.uint32)

    def deal(self, count, loop, scaling, habit):
        for _ in range(int(count)):
            if habit == "reseeded":
                self.seed(*self.seeding)
            if habit != "kept":
                self.deck.sort()
            self.deck = self.shuffled(self.deck, loop, scaling)
            yield from self.deck

    def below(self, scaling, bound):
        return int(self.random.random() * bound) if scaling == "scaled" else self.random.randint(0, bound - 1)

    def shuffled(self, deck, loop, scaling):
        if loop == "sample":
            return self.random.sample(deck, 52)
        if loop == "permutation":
            return list(self.random.permutation(deck))
        if loop == "keys":
            return sorted(deck, key=lambda card: self.random.random())
        if loop == "pop":
            return [deck.pop(self.below(scaling, len(deck))) for _ in range(52)]
        if loop == "shuffle":
            self.random.shuffle(deck)
        if loop == "down":
            for i in range(51, 0, -1):
                j = self.below(scaling, i + 1)
                deck[i], deck[j] = deck[j], deck[i]
        return deck


if __name__ == "__main__":
    dealer = Dealer()
    for line in sys.stdin:
        verb, *words = line.split()
        print(" ".join(map(str, getattr(dealer, verb)(*words))), flush=True)
