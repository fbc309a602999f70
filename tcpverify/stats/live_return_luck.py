"""The tolerance for the luck of some hands, and its p-value. docs/methods.md gives the reasoning."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from tcpverify.oracle.hands import Array
from tcpverify.stats.live_return_law import CONFIDENCE, WagerLaw, chance_of, tolerance
from tcpverify.stats.live_return_total import Total, TotalLaws

# The convolved law is exact for stakes fixed beforehand. Players who stop at a goal, or stake by their results, about
# double its tails, and more than that far out. Stretching it covers both.
WIDENING = 1.15
# Where fewer rounds carry the stakes, the sizes of those few can give away their results, as in doubling after a loss.
LEAST_ROUNDS = 50


class HandClass(NamedTuple):
    least: int  # stake
    most: int
    seats: int  # the hands in its round
    bold: bool  # played, where best play folds


class Luck(NamedTuple):
    """What chance allows some hands: the narrower of a bound that always holds, and their law where that applies."""

    cumulants: Array
    total: Total | None

    def chance(self, luck: Fraction) -> float:
        """Returns at least the chance of luck so far out, either way."""
        bound = chance_of(luck, self.cumulants)
        if self.total is None:
            return bound
        median = self.total.ends(0.5)[0]
        chance = min(1.0, 2 * self.total.tail(median + (float(luck) - median) / WIDENING))
        return min(chance, bound) if bound <= 0.5 else chance

    def tolerance(self) -> tuple[int, int]:
        """The luck at which `chance` falls to 1 - CONFIDENCE."""
        low, high = tolerance(self.cumulants)
        if self.total is None:
            return low, high
        median = self.total.ends(0.5)[0]
        below, above = (median + (end - median) * WIDENING for end in self.total.ends((1 - CONFIDENCE) / 2))
        return max(low, floor(below)), min(high, ceil(above))


class Lucks:
    """Gives the Luck of any number of hands in each of some classes."""

    def __init__(self, law: WagerLaw, classes: Sequence[HandClass]) -> None:
        rounds = law.rounds
        self._bounds = np.array([law.cumulants(each.least, each.most, each.seats) for each in classes])
        terms = [(each.least, each.most, each.seats if rounds.tied_by_dealer else 1) for each in classes]
        distinct = {each: number for number, each in enumerate(dict.fromkeys(terms))}
        self._terms, self._bold = np.array([distinct[each] for each in terms]), np.array([c.bold for c in classes])
        self._seats, self._weak_share = np.array([seats for *_, seats in distinct]), rounds.weak_share
        styles = (False, True) if self._bold.any() else (False,)
        laws = [rounds.of(*each, bold=bold) for bold in styles for each in distinct]
        self._variances = np.array([each.variance() for each in laws[: len(distinct)]])
        self._totals = TotalLaws(laws)

    def of(self, hands: Array) -> Luck:
        """`hands` is by class, and may leave out the last classes."""
        hands = np.pad(hands.astype(float), (0, len(self._terms) - len(hands)))
        rounds = np.bincount(self._terms, hands) / self._seats
        variance = rounds @ self._variances
        if not variance or variance**2 < LEAST_ROUNDS * (rounds @ self._variances**2):
            return Luck(hands @ self._bounds, None)
        whole = np.ceil(rounds)
        if self._bold.any():
            # As many rounds are taken to play every hand as would give the weak hands that were played.
            played = (np.bincount(self._terms, hands * self._bold) / self._seats) @ self._variances
            bold = np.ceil(whole * min(1, played / variance / self._weak_share))
            whole = np.append(whole - bold, bold)
        return Luck(hands @ self._bounds, self._totals.of(whole))
