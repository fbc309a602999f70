"""Fair shuffles on weak generators that no kit can put back, so that the cards alone must give them away."""

import secrets
import time
from random import Random

from tcpverify.game.cards import CARDS
from tcpverify.game.spec import Spec
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("shuffle",), offers=("shuffle",))
plant = shelf.plant


@plant("shuffle.predictable", "The generator of `java.util.Random`, with a secret seed")
class JavaRandom(Shuffling):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.state = secrets.randbits(48)

    def partner(self, place: int) -> int:
        self.state = (self.state * 25_214_903_917 + 11) % 2**48
        return (self.state >> 17) % (place + 1) if place & (place + 1) else self.state * (place + 1) >> 48


@plant("shuffle.predictable", "A Mersenne Twister, seeded for each deck from the time in microseconds", "standard")
class MicrosecondSeed(Shuffling):
    def shuffle(self) -> list[str]:
        deck = list(CARDS)
        Random(time.time_ns() // 1_000).shuffle(deck)
        return deck


@plant(
    "shuffle.predictable", "Rounds on a 32-bit generator, seeded from the time in milliseconds", offers=("play_round",)
)
class MillisecondSeed(Shuffling):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.state = time.time_ns() // 1_000_000

    def partner(self, place: int) -> int:
        self.state = (self.state * 1_664_525 + 1_013_904_223) % 2**32
        return self.state * (place + 1) >> 32

    def deal(self) -> tuple[list[str], list[str]]:
        deck = self.shuffle()
        return deck[:3], deck[3:6]
