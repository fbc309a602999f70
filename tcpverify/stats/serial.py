"""Tests of a stream of deals as a sequence: serial correlation and the coupon collector."""

from functools import cache
from math import comb

import numpy as np

from tcpverify.oracle.hands import HANDS, Array
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, Outcome, gamma_tails, normal

_WINDOW = 25  # deals allowed for one collection; nineteen in twenty are complete by then
_EVERY_RANK = 2**13 - 1
_RANKS_HELD = np.bitwise_or.reduce(np.uint16(1) << (HANDS >> 2), axis=1)


class SerialCorrelation:
    """The correlation between each of some scores of one deal and the same score of the next."""

    def __init__(self, scores: int, cards_a_score: int, things: str) -> None:
        """Each score is the sum of the numbers of its own `cards_a_score` cards."""
        self._things, self._pairs, self._products = things, 0, 0
        self._last = np.empty((scores, 0), np.int32)
        # Scores are doubled, which makes their mean a whole number.
        self._mean = 51 * cards_a_score
        covariance = 52 * 53 / 3 * (cards_a_score * np.eye(scores) - cards_a_score**2 / 52)
        self._perfect, self._variance = float(covariance.trace()), float((covariance**2).sum())

    def feed(self, scores: Array) -> None:
        """Takes scores [score, deal]."""
        chain = np.concatenate([self._last, 2 * scores.astype(np.int32) - self._mean], axis=1)
        self._products += int((chain[:, 1:] * chain[:, :-1]).sum(dtype=np.int64))
        self._pairs += chain.shape[1] - 1
        self._last = chain[:, -1:]

    def finish(self) -> list[Outcome]:
        if self._pairs < LEAST_FOR_APPROXIMATION:
            return []
        correlation = self._products / self._pairs / self._perfect
        detail = f"{self._things} had a correlation of {correlation:.2g} with those of the deal before; 0 expected"
        reach = 3 * len(self._last) * self._mean**2  # a deal put back changes three products of each score
        variance = self._pairs * self._variance
        return [normal("serial correlation", self._products, variance, detail, reach=reach, noise=self._variance)]


@cache
def _wait_cumulants() -> tuple[float, float, float]:
    """Returns three cumulants of the number of deals in a window after which the player still lacks a rank."""
    deals = np.arange(_WINDOW + 1)
    # Inclusion and exclusion over the ranks that no hand has held.
    complete = sum((-1) ** k * comb(13, k) * (comb(52 - 4 * k, 3) / comb(52, 3)) ** deals for k in range(14))
    chances = np.diff(complete, append=1)
    mean = float(chances @ deals)
    return mean, float(chances @ (deals - mean) ** 2), float(chances @ (deals - mean) ** 3)


class CouponCollector:
    """How long the player waits to see every rank. Fixed windows keep the waits independent."""

    def __init__(self, coupons: str) -> None:
        self._coupons, self._windows, self._waited = coupons, 0, 0
        self._left = np.empty(0, np.uint16)

    def feed(self, player: Array) -> None:
        ranks = np.concatenate([self._left, _RANKS_HELD.take(player)])
        windows = len(ranks) // _WINDOW
        seen = np.bitwise_or.accumulate(ranks[: windows * _WINDOW].reshape(windows, _WINDOW), axis=1)
        self._waited += int(np.count_nonzero(seen != _EVERY_RANK))
        self._windows += windows
        self._left = ranks[windows * _WINDOW :]

    def finish(self) -> list[Outcome]:
        if self._windows * _WINDOW < LEAST_FOR_APPROXIMATION:
            return []
        mean, variance, third = (self._windows * cumulant for cumulant in _wait_cumulants())
        excess = self._waited - mean

        def p_with(missing: int) -> float:
            """Each missing deal would have stood in place of another, and so changes the wait in one window."""
            reach = missing * _WINDOW
            below, above = (gamma_tails(excess + moved, variance, third, step=1) for moved in (reach, -reach))
            return min(1.0, 2 * min(below[0], above[1]))

        detail = (
            f"it took {1 + self._waited / self._windows:.2f} deals on average for the player to see "
            f"{self._coupons}; {1 + mean / self._windows:.2f} expected"
        )
        law = "shifted gamma for a sum of waits, two-sided"
        return [Outcome("coupon collector", law, float(self._waited), p_with(0), detail, restored=p_with)]
