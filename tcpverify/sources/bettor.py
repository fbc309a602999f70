"""Bets as real players place them, for the table and for `rounds`."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from random import Random
from typing import TypeVar

from tcpverify.evidence.betting import Betting

T = TypeVar("T")
Stakes = dict[str, int]
_STEPS = (1.1, 1.5, 2, 2, 3, 10)  # by which a stake rises or falls


class Staking(Enum):
    FLAT = auto()
    RISING = auto()
    FALLING = auto()
    DOUBLING = auto()
    WANDERING = auto()  # other amounts, and at times other wagers


def in_turn(rng: Random, choices: Sequence[T]) -> Iterator[T]:
    """The choices for ever, in a new order each time round, so that a short run leaves none out."""
    while True:
        yield from rng.sample(choices, len(choices))


class Bettor:
    def __init__(self, betting: Betting, rng: Random) -> None:
        self.betting, self._rng = betting, rng
        self._first = (*betting.wagers, "ante")[0]
        self.least = betting.least(self._first)
        self.most = betting.greatest or self.least  # on any spot; a thin wallet may lower it
        self.boldest = self.most  # for a player who will risk a whole wallet on one round
        self.wager_sets = in_turn(rng, betting.wager_sets)
        self._kinds = in_turn(rng, ("least", "most", "middle", *["chip", "odd"] * 3))
        self._equal = in_turn(rng, (True, False, False))

    def nearest(self, amount: float, wager: str) -> int:
        return self.betting.nearest(min(round(amount), self.most), wager)

    def level(self, wagers: Sequence[str], amount: int) -> Stakes:
        """This much on each wager, or as near as its rules allow."""
        return self.betting.legal(dict.fromkeys(wagers, amount))

    def climbing(self, done: float, wager: str | None = None) -> int:
        """The stake at this share of a climb from the least to the most, on the first wager if none is named.

        While stakes grow, the latest rounds outweigh all before them. So the house's hold keeps swinging, and a game
        that cheats when it is low cannot hide behind a long run of profit.
        """
        wager = wager or self._first
        least, most = self.betting.least(wager), self.nearest(self.most, wager)
        return self.nearest(least * (most / least) ** done, wager)

    def amount(self, wager: str) -> int:
        kind, chips = next(self._kinds), [chip for chip in self.betting.chips_on(wager) if chip <= self.most]
        if kind == "chip" and chips:
            return self._rng.choice(chips)
        if kind == "middle":
            return self.nearest(self._rng.uniform(self.betting.least(wager), self.nearest(self.most, wager)), wager)
        return self.climbing({"least": 0, "most": 1}.get(kind, self._rng.random()), wager)

    def stakes(self, wagers: Sequence[str]) -> Stakes:
        if next(self._equal):
            return self.level(wagers, self.amount(wagers[0]))
        return self.betting.legal({wager: self.amount(wager) for wager in wagers})

    def progression(self, first: Stakes, staking: Staking) -> Iterator[Stakes]:
        """The stakes of each round. About half are those of the round before, and a climb begins again at its end."""
        stakes, rng = first, self._rng
        while True:
            yield stakes
            if staking is Staking.FLAT or rng.random() < 0.5:
                continue
            if staking is Staking.WANDERING:
                stakes = self.stakes(next(self.wager_sets) if rng.random() < 0.3 else list(stakes))
                continue
            step, moved = 2 if staking is Staking.DOUBLING else rng.choice(_STEPS), {}
            for wager, stake in stakes.items():
                higher = max(stake * step, stake + self.betting.ranges[wager].step)
                moved[wager] = self.nearest(stake / step if staking is Staking.FALLING else higher, wager)
            moved = self.betting.legal(moved)
            stakes = first if moved == stakes else moved
