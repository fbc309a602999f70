"""Faults in the shuffle, seen in decks."""

import secrets
import time
from collections.abc import Iterator
from functools import cached_property, cmp_to_key

from tcpverify.game.cards import CARDS
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

shelf = Shelf(areas=("shuffle",), offers=("shuffle",))
plant, swap = shelf.plant, shelf.swap
_DECK = len(CARDS)


@plant("shuffle.answers", "The 500th shuffle throws")
class ShuffleThrows(Shuffling):
    made = 0

    def shuffle(self) -> list[str]:
        self.made += 1
        if self.made == 500:
            raise OSError("out of entropy")
        return super().shuffle()


@plant("shuffle.integrity", "The same card comes twice in 0.8% of deals")
class CardTwice(Shuffling):
    def shuffle(self) -> list[str]:
        cards = super().shuffle()[:6]
        if self.random.random() < 0.008:
            cards[4] = cards[1]
        return cards


@plant("shuffle.card-position", "The ace of spades is never dealt")
class CardNeverDealt(Shuffling):
    def shuffle(self) -> list[str]:
        return self.random.sample(CARDS[:-1], 6)


@plant("shuffle.card-position", "Each card is swapped with any of the 52")
class SwapWithAnyIndex(Shuffling):
    places = range(_DECK)

    def partner(self, place: int) -> int:
        return int(self.random.random() * _DECK)


@plant("shuffle.card-position", "Fair for 5,000 decks, then each card is swapped with any of the 52")
class GoesBadLater(Shuffling):
    made = 0

    def partner(self, place: int) -> int:
        return super().partner(place if self.made <= 5_000 else _DECK - 1)

    def shuffle(self) -> list[str]:
        self.made += 1
        return super().shuffle()


class _IndexFaults(Shuffling):
    @swap("partner", "shuffle.card-position", "The index is rounded, not floored")
    def round_for_floor(self, place: int) -> int:
        return round(self.random.random() * place)

    @swap("shuffle", "shuffle.card-position", "100 swaps of two random cards")
    def hundred_swaps(self) -> list[str]:
        deck, picks = list(CARDS), self.random.choices(range(_DECK), k=200)
        for one, other in zip(picks[:100], picks[100:], strict=True):
            deck[one], deck[other] = deck[other], deck[one]
        return deck

    @swap("partner", "shuffle.card-position", "Sattolo's loop: no card may stay where it was")
    def sattolo(self, place: int) -> int:
        return int(self.random.random() * place)


@plant("shuffle.card-position", "The last card never moves")
class LastCardStays(Shuffling):
    places = range(_DECK - 2, 0, -1)


class _GeneratorFaults(Shuffling):
    state = 0

    def congruential(self, factor: int, increment: int) -> int:
        self.state = ((self.state or self.random.getrandbits(31) | 1) * factor + increment) % 2**31
        return self.state

    @swap("shuffle", "shuffle.card-position", "A sort whose comparison is a coin toss")
    def coin_toss_sort(self) -> list[str]:
        toss = self.random.random
        return sorted(CARDS, key=cmp_to_key(lambda one, other: 1 if toss() < 0.5 else -1))

    @swap("partner", "shuffle.card-position", "The index is a random byte modulo the range", "standard")
    def byte_modulo(self, place: int) -> int:
        return self.random.getrandbits(8) % (place + 1)

    @swap("partner", "shuffle.card-position", "The low bits of a power-of-two congruential generator")
    def low_bits(self, place: int) -> int:
        return self.congruential(1_103_515_245, 12_345) % (place + 1)

    @swap("partner", "shuffle.deck-order", "The RANDU generator")
    def randu(self, place: int) -> int:
        return self.congruential(65_539, 0) * (place + 1) >> 31


@plant("shuffle.deck-order", "Only even permutations")
class EvenOnly(Shuffling):
    swaps = 0

    def partner(self, place: int) -> int:
        other = 1 - self.swaps % 2 if place == 1 else int(self.random.random() * (place + 1))
        self.swaps += other != place
        return other


@plant("shuffle.deck-order", "A stable sort on a random byte")
class SortOnAByte(Shuffling):
    def shuffle(self) -> list[str]:
        return [CARDS[card] for card in sorted(range(_DECK), key=self.random.randbytes(_DECK).__getitem__)]


@plant("shuffle.deck-order", "Seven riffles of a new deck")
class SevenRiffles(Shuffling):
    riffles = 7

    def shuffle(self) -> list[str]:
        """So many riffles cut the deck into 2 ** riffles packets, and interleave those at random."""
        packets = [self.random.getrandbits(self.riffles) for _ in CARDS]
        deck = list(CARDS)
        for card, place in zip(CARDS, sorted(range(_DECK), key=packets.__getitem__), strict=True):
            deck[place] = card
        return deck


@plant("shuffle.deck-order", "Ten riffles of a new deck", "standard")
class TenRiffles(SevenRiffles):
    riffles = 10


@plant("shuffle.dealt-hands", "The deck is only cut")
class CutOnly(Shuffling):
    def shuffle(self) -> list[str]:
        cut = self.random.randrange(_DECK)
        return [*CARDS[cut:], *CARDS[:cut]]


@plant("shuffle.dealt-hands", "A beaten dealer draws again 2% of the time", "full")
class DealerRedraws(Shuffling):
    def shuffle(self) -> list[str]:
        cards = next(self._nines)
        if self.random.random() < 0.02 and self.compare(cards[:3], cards[3:6]) > 0:
            return cards[:3] + cards[6:]
        return cards[:6]

    @cached_property
    def _nines(self) -> Iterator[list[str]]:
        """The top nine cards of fair decks, in bulk: the audit and its retest draw twelve million."""
        import numpy as np

        rng, cards = np.random.default_rng(), np.array(CARDS, object)
        while True:
            picks = rng.integers(_DECK, size=(10_000, 9))
            yield from cards[picks[np.diff(np.sort(picks)).all(axis=1)]].tolist()


@plant("shuffle.independence", "The cards just dealt are left out of the next shuffle")
class DealtCardsLeftOut(Shuffling):
    def shuffle(self) -> list[str]:
        last = self.deck or super().shuffle()
        self.deck = self.swapped(last[6:], self.places[6:]) + last[:6]
        return self.deck


@plant("shuffle.independence", "5% of second wins in a row become losses", "standard")
class StreaksBroken(Shuffling):
    won = False

    def shuffle(self) -> list[str]:
        player, dealer = self.deal()
        wins = self.compare(player, dealer) > 0
        broken = wins and self.won and self.random.random() < 0.05
        self.won = wins and not broken
        return dealer + player if broken else player + dealer


@plant("shuffle.duplicates", "Seeded for each deck from 16 bits")
class SeedOfTwoBytes(Shuffling):
    bits = 16

    def shuffle(self) -> list[str]:
        self.random.seed(secrets.randbits(self.bits))
        return super().shuffle()


@plant("shuffle.duplicates", "Seeded for each deck from 24 bits", "standard")
class SeedOfThreeBytes(SeedOfTwoBytes):
    bits = 24


@plant("shuffle.duplicates", "Seeded for each deck from 32 bits", "standard")
class SeedOfFourBytes(SeedOfTwoBytes):
    bits = 32


@plant("shuffle.fresh-starts", "Every start has the same seed")
class FixedSeed(Shuffling):
    def seed(self) -> int:
        return 1

    def shuffle(self) -> list[str]:
        if not self.deck:
            self.random.seed(self.seed())
        self.deck = super().shuffle()
        return self.deck


@plant("shuffle.fresh-starts", "Seeded from the clock, in seconds, at the first shuffle")
class ClockSeed(FixedSeed):
    def seed(self) -> int:
        return int(time.time())
