"""Fair shuffles on Python's ordinary generator, seeded by the operating system. Only rewinding shows them up."""

import random

from tcpverify.game.cards import CARDS
from tcpverify.game.spec import Spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("shuffle",), offers=("shuffle",), one_finding=True)
correct = Shelf(areas=("shuffle",), offers=("shuffle", "play_round"))
plant = shelf.plant


@plant("shuffle.predictable", "The deck is shuffled by Python's `random`")
class OrdinaryGenerator(ReferenceEngine):
    def shuffle(self) -> list[str]:
        return random.sample(CARDS, len(CARDS))


@plant("shuffle.predictable", "Rounds draw six cards from a `Random` of their own", offers=("play_round",))
class RoundsOwnGenerator(Shuffling):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.random = random.Random()


@plant("shuffle.predictable", "Rounds shuffle one deck with `random`, and never reset it", offers=("play_round",))
class DeckNeverReset(Shuffling):
    def deal(self) -> tuple[list[str], list[str]]:
        self.deck = self.deck or list(CARDS)
        random.shuffle(self.deck)
        return sorted(self.deck[:3]), sorted(self.deck[3:6])


@plant(
    "shuffle.predictable",
    "The shuffle is secure, but the table uses `random`",
    areas=("shuffle", "table"),
    offers=("shuffle", "open_table"),
)
class TableOrdinaryGenerator(ReferenceTable):
    def deck(self) -> list[str]:
        return random.sample(CARDS, len(CARDS))


@correct.plant(None, "Cuts the deck with `random` after a secure shuffle")
class OrdinaryCut(Shuffling):
    def shuffle(self) -> list[str]:
        deck, cut = super().shuffle(), random.randrange(len(CARDS))
        return deck[cut:] + deck[:cut]

    def deal(self) -> tuple[list[str], list[str]]:
        deck = self.shuffle()
        return deck[:3], deck[3:6]
