"""The law of one round's luck on a wager, for a lone hand or for several that meet one dealer."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from tcpverify.game.wagers import LINES, RANKING, WAGERS, Grading, lines_of
from tcpverify.oracle.counts import dealers_by_pattern, pattern_kind, pattern_size
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD
from tcpverify.oracle.graders import GRADERS, among
from tcpverify.oracle.hands import (
    DEAL_COUNT,
    HAND_COUNT,
    HANDS,
    KIND_COUNT,
    KIND_HAND,
    KIND_SIZE,
    Array,
    dealer_hands,
    hand_index,
    patterns,
)
from tcpverify.oracle.returns import Analysis

_DEALER_GROUPS = 24  # by what a hand can expect against them; more would add under 1% to a round's variance
_ANTE_CELLS = (
    2,
    len(RANKING.categories),
    ENDINGS,
)  # whether best play folds the hand, its category, and its end if played
_PAIRINGS = ((0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))  # namings of the suits: the three ways to pair them by colour


class RoundLaw(NamedTuple):
    """Hands of equal stakes, independent once the dealer's cards are given."""

    luck: Array  # [outcome], of one hand
    chances: Array  # [dealer, outcome], given that dealer
    dealers: Array  # the chance of each
    seats: int

    def variance(self) -> float:
        means = self.chances @ self.luck
        return float(self.seats * self.dealers @ (self.chances @ self.luck**2 + (self.seats - 1) * means**2))

    def log_transform(self, points: Array) -> Array:
        """Returns the logarithm of the mean of exp(point * the round's luck), for real or imaginary points."""
        # Each transform is kept less 1, since its rounding error is multiplied by the number of rounds.
        total = hand = self.chances @ np.expm1(self.luck[:, None] * points)
        for _ in range(self.seats - 1):
            total = total + hand + total * hand
        mean = self.dealers @ total
        if np.isrealobj(mean):
            return np.asarray(np.log1p(mean))
        size = np.log1p(np.maximum(2 * mean.real + np.abs(mean) ** 2, -1 + 1e-15)) / 2
        return np.asarray(size + 1j * np.arctan2(mean.imag, 1 + mean.real))


class RoundLaws:
    """Makes the laws of one wager's rounds."""

    def __init__(self, analysis: Analysis, wager: str) -> None:
        self._analysis, self._wager, self._unit = analysis, wager, cache(self._of_unit_stake)
        # Other seats' cards alone correlate two hands by under 0.003, so only a dealer ties them.
        self.tied_by_dealer = wager == "ante" or WAGERS[wager].sees_dealer
        self.weak_share = float(pattern_size() @ ~analysis.best_play / HAND_COUNT) if wager == "ante" else 0.0
        self._top_odds = max(int(analysis.game.pays[line].max()) for line in lines_of(wager))

    def of(self, least: int, most: int, seats: int, *, bold: bool = False) -> RoundLaw:
        """The widest law for stakes from `least` to `most`: under best play, or if `bold` with every hand played."""
        cap = None if LINES[self._wager].jackpot else self._analysis.game.cap
        luck, chances, dealers = self._unit(min(self._top_odds, cap / least if cap else np.inf), seats > 1, bold)
        return RoundLaw(luck * float(most), chances, dealers, seats)

    def _of_unit_stake(self, top_odds: float, shared: bool, bold: bool) -> tuple[Array, Array, Array]:
        wins, deals = self._wins(top_odds, bold), self._deals_by_dealer if shared else self._deals[None]
        met = np.flatnonzero(self._deals)
        wins, deals = wins[met], deals[:, met]
        means = deals @ wins / deals.sum(axis=1)
        groups = np.unique(np.digitize(means, np.linspace(means.min(), means.max(), _DEALER_GROUPS)), True, True)[2]
        values, outcomes = np.unique(wins, return_inverse=True)
        table = np.zeros((groups.max() + 1, len(values)))
        np.add.at(table, (groups[:, None], outcomes), deals / DEAL_COUNT)
        dealers = table.sum(axis=1)
        return values - table.sum(axis=0) @ values, table / dealers[:, None], dealers

    def _wins(self, top_odds: float, bold: bool) -> Array:
        """By cell, the win on a stake of 1, less the expected cost of the decision."""
        pays = sum(np.minimum(self._analysis.game.pays[line], top_odds) for line in lines_of(self._wager))
        pays = np.asarray(pays, float)
        if self._wager != "ante":
            return pays[:, ALONE]
        weak = np.broadcast_to(pays[:, [FOLD]], pays.shape)
        if bold and self.weak_share:
            deals = self._deals.reshape(_ANTE_CELLS)[1]
            weak = pays + ((weak - pays) * deals).sum() / deals.sum()
        return np.stack([pays, weak]).ravel()

    @cached_property
    def _deals(self) -> Array:
        """[cell]: a side bet's cells are its categories."""
        analysis = self._analysis
        if self._wager != "ante":
            return np.array(analysis.side_counts(self._wager))
        deals, weak = np.zeros(_ANTE_CELLS, np.int64), (~analysis.best_play).astype(np.intp)
        np.add.at(deals, (weak, analysis.prize_category), analysis.endings * pattern_size()[:, None])
        return deals.ravel()

    @cached_property
    def _deals_by_dealer(self) -> Array:
        """[dealer's pattern, cell]"""
        if self._wager != "ante":
            return _graded_by_dealer(LINES[self._wager].grading)
        game, size = self._analysis.game, len(RANKING.categories) * ENDINGS
        endings = game.showdown(np.arange(KIND_COUNT), pattern_kind()[:, None])
        category = game.prize_category.take(KIND_HAND).astype(np.intp)
        cells = (np.arange(len(endings))[:, None] * size + category * ENDINGS + endings).ravel()
        deals = dealers_by_pattern() * pattern_size()[:, None]
        # Where suits decide the play of a kind of hand, it is folded in that share of its deals.
        weak = np.bincount(pattern_kind(), pattern_size() * ~self._analysis.best_play) / KIND_SIZE
        parts = (np.bincount(cells, (deals * share).ravel(), len(endings) * size) for share in (1 - weak, weak))
        return np.hstack([part.reshape(-1, size) for part in parts])


@cache
def _graded_by_dealer(grading: Grading) -> Array:
    """Returns deals [dealer, category]. A pattern stands for all its hands, unless the grading looks at colours."""
    grader, cards = GRADERS[grading], HANDS[patterns()[0]]

    def counted(suits: tuple[int, ...]) -> Array:
        dealers = hand_index(cards // 4 * 4 + np.take(suits, cards % 4))
        grades = (grader.grade(dealer_hands(dealer), dealer) for dealer in dealers)
        counts = [np.bincount(each, minlength=len(grading.categories)) for each in grades]
        return np.asarray(np.array(counts) * pattern_size()[:, None])

    deals, common = counted(_PAIRINGS[0]), among(grading, grading.common)
    if np.array_equal(np.bincount(common, deals.sum(axis=0)), np.bincount(common, grader.counts())):
        return np.asarray(deals)
    return np.asarray(np.vstack([deals, *map(counted, _PAIRINGS[1:])]) / len(_PAIRINGS))
