"""What a wager is expected to win, and a bound on its luck that holds however it is staked.

A hand's luck is what it was due, less the designed win and less the expected cost of the decision taken. Its mean
is zero whatever the strategy. With K(t) a bound on the sum of the hands' cumulant functions, exp(t * luck - K(t))
has a mean of at most 1, even if stakes follow earlier results. Markov's inequality at each of a fixed set of tilts
t then bounds the chance of any luck, at any sample size.
"""

from fractions import Fraction
from functools import cache
from math import ceil, exp, floor, log

import numpy as np

from tcpverify.game.wagers import LINES, lines_of
from tcpverify.oracle.counts import pattern_size
from tcpverify.oracle.endings import ALONE, FOLD, PLAYED
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, Array, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals
from tcpverify.stats.live_return_rounds import RoundLaws

LAW = "exact convolution of the hands' laws, widened by 15%, or a Chernoff bound; two-sided"
CONFIDENCE = 0.99
_RISING = 2 ** -np.arange(0, 40, 0.5)  # per minor unit; fixed, since a tilt fitted to the stakes could follow the luck
TILTS = np.concatenate([_RISING, -_RISING])
_STEEPEST = 16  # per stake; beyond it terms underflow
_NO_BOUND = 1e100


class WagerLaw:
    """One wager's law of chance in a plain game. Expectations are sums over `odds`, as a cap treats each apart."""

    def __init__(self, analysis: Analysis, wager: str) -> None:
        game = analysis.game
        self.wager, self.game, self._analysis = wager, game, analysis
        self.cap = None if LINES[wager].jackpot else game.cap
        if wager == "ante":
            # [line, pattern, ending]
            self._pays = np.array([game.pays[line][analysis.prize_category] for line in lines_of("ante")])
            self.odds: list[int] = np.unique(self._pays).tolist()
            lines = np.array([(self._pays == odds).sum(axis=0) for odds in self.odds])
            played, folded = (lines * analysis.endings).sum(axis=2), lines[:, :, FOLD] * DEALER_HANDS
            best = np.where(analysis.best_play, played, folded)
            self.deals: list[int] = (best @ pattern_size()).tolist()
            self._other_way = (played + folded - 2 * best)[:, patterns()[1]]
            self.best_play: Array = analysis.best_play[patterns()[1]]
        else:
            # A fold may forfeit Pair Plus. That is the player's doing, so it is a departure and not luck.
            self.odds, self.deals = game.pays[wager][:, ALONE].tolist(), analysis.side_counts(wager)
        self.cumulants, self._unit_law = cache(self._cumulants), cache(self._luck_of_one)
        self.rounds = RoundLaws(analysis, wager)

    def win(self, odds: int, stakes: Array) -> Array:
        return odds * stakes if self.cap is None else np.minimum(odds * stakes, self.cap)

    def designed(self, staked: int, over_cap: list[int]) -> Fraction:
        """`over_cap` is, for each of `odds`, the sum over the hands of what the cap would hold back."""
        terms = zip(self.deals, self.odds, over_cap, strict=True)
        return Fraction(sum(deals * (odds * staked - over) for deals, odds, over in terms), DEAL_COUNT)

    def departures(self, deals: Deals, stakes: Array) -> tuple[Array, Array]:
        """The rows whose decision changed the expectation, and by how much, times DEALER_HANDS."""
        player, folded = deals.player, deals.folded
        if self.wager == "ante":
            rows = np.flatnonzero(self.best_play.take(player) == folded)
            player, stakes = player[rows], stakes[rows]
            terms = zip(self.odds, self._other_way, strict=True)
            return rows, np.asarray(sum(by_hand.take(player) * self.win(odds, stakes) for odds, by_hand in terms))
        game = self.game
        pays = game.pays[self.wager]
        if (pays[:, FOLD] == pays[:, ALONE]).all():
            return np.zeros(0, np.intp), stakes[:0]
        rows = np.flatnonzero(folded)
        odds = pays[game.categories(self.wager, deals[rows])]
        wins = odds[:, [FOLD, ALONE]] * stakes[rows, None]
        wins = wins if self.cap is None else np.minimum(wins, self.cap)
        return rows, (wins[:, 0] - wins[:, 1]) * DEALER_HANDS

    def _cumulants(self, least: int, most: int, sharing: int) -> Array:
        """Returns bounds [tilt] for one hand staked from `least` to `most`, among `sharing` that meet one dealer.

        Hölder's inequality covers any dependence between those: it treats them as one hand staked that many times.
        """
        luck, chances = self._unit_law(min(max(self.odds), self.cap / least if self.cap else np.inf))
        tilts = TILTS * most * sharing
        gentle, bound = np.abs(tilts) <= _STEEPEST, np.full(len(TILTS), _NO_BOUND)
        with np.errstate(over="ignore"):
            bound[gentle] = np.log1p(np.expm1(tilts[gentle, None] * luck) @ chances) / sharing
        return np.asarray(np.clip(bound, 0, _NO_BOUND))

    def _luck_of_one(self, top_odds: float) -> tuple[Array, Array]:
        """The luck of a stake of 1, and its chances."""
        if self.wager == "ante":
            # Playing only adds noise of mean zero to the luck of a fold, so always playing is the widest case.
            pays, endings = np.minimum(self._pays, top_odds).sum(axis=0), self._analysis.endings
            if_played = (pays * endings).sum(axis=1) / DEALER_HANDS
            regret = np.where(self._analysis.best_play, 0, pays[:, FOLD] - if_played)
            wins, deals = (pays + regret[:, None])[:, PLAYED], (endings * pattern_size()[:, None])[:, PLAYED]
        else:
            wins, deals = np.minimum(self.odds, top_odds), np.array(self.deals)
        values, index = np.unique(wins[deals > 0], return_inverse=True)
        chances = np.bincount(index, deals[deals > 0]) / DEAL_COUNT
        return values - values @ chances, chances


def chance_of(luck: Fraction, cumulants: Array) -> float:
    """Returns at least the chance of luck so far from zero, either way."""
    evidence = float((TILTS * float(luck) - cumulants).max())
    bound = len(TILTS) * exp(-max(0.0, evidence))
    return bound if bound <= 0.5 else 1 - 1 / (4 * bound)  # not cut off at 1, since splits are ranked by it


def tolerance(cumulants: Array) -> tuple[int, int]:
    """The luck at which `chance_of` falls to 1 - CONFIDENCE."""
    edges = (cumulants + log(len(TILTS) / (1 - CONFIDENCE))) / TILTS
    return floor(edges[TILTS < 0].max()), ceil(edges[TILTS > 0].min())
