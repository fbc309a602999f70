"""A fair shuffle in small steps, for faults to change one of them."""

from random import Random

from tcpverify.game.cards import CARDS
from tcpverify.game.spec import Spec
from tcpverify.reference.engine import ReferenceEngine


class Shuffling(ReferenceEngine):
    """Fisher and Yates's loop, on a generator seeded by the operating system."""

    places = range(len(CARDS) - 1, 0, -1)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.random = Random()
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
