"""A wager's exact expectation under any rules, and the plainer game on which its luck is tested.

Luck is tested on whole odds and a cap by line, whose law is known at every stake. What fractions, rounding, fixed
prizes, the meter, envy and a cap on the hand add to that is counted exactly, and moves the tolerance by as much.
"""

from dataclasses import replace
from functools import cached_property
from math import floor
from typing import NamedTuple

import numpy as np

from tcpverify.game.prizes import Prize
from tcpverify.game.wagers import LINES, RANKING, WAGERS, lines_of
from tcpverify.oracle.counts import pattern_size
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, HAND_COUNT, Array, patterns
from tcpverify.oracle.pay_tables import PayTable
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game, Jackpot, total

_AT_ONCE = 4_096  # different bets


def is_plain(game: Game, wager: str) -> bool:
    uneven = any(game.tables[line].has_fractions or game.tables[line].has_amounts for line in lines_of(wager))
    return not (uneven or (game.jackpot.envy if LINES[wager].jackpot else game.hand_cap))


def keeps_amounts(game: Game, line: str) -> bool:
    """Whether the plain game keeps a line's fixed prizes and meter, as it would otherwise win nothing."""
    return not any(prize.odds >= 1 for prize in game.tables[line].prizes.flat)


def plain_game(game: Game) -> Game:
    """Odds are cut to whole ones. A fixed prize or the meter, which would drown the rest, counts as a loss."""
    if all(is_plain(game, wager) for wager in WAGERS):
        return game
    tables = {}
    for name, table in game.tables.items():
        keeps, stated = keeps_amounts(game, name), zip(table.prizes.flat, game.pays[name].flat, strict=True)
        odds = [floor(each) if keeps or prize.follows_the_stake else LINES[name].losing for prize, each in stated]
        tables[name] = PayTable(np.array(list(map(Prize, odds)), object).reshape(-1, ENDINGS))
    cap = min(filter(None, (game.cap, game.hand_cap)), default=None)
    return replace(game, tables=tables, cap=cap, hand_cap=None, rounding=None, jackpot=Jackpot())


class Expected(NamedTuple):
    """By hand."""

    whole: Array  # the designed win is this, and `rest` / DEAL_COUNT
    rest: Array
    departures: Array  # times DEALER_HANDS


class Design:
    """One wager under best play. Under a cap on the hand, the earlier wagers are paid first.

    A side bet that sees the dealer is taken to have that cap to itself.
    """

    def __init__(self, analysis: Analysis, wager: str) -> None:
        self._analysis, self._game, self._wager = analysis, analysis.game, wager

    def expected(self, deals: Deals, rivals: Array | None = None) -> Expected:
        """`rivals` counts the other hands of each one's round with a jackpot bet."""
        bets, bet_of = self._bets(deals)
        whole, rest = np.zeros((2, len(bets)), np.int64)
        for start in range(0, len(bets), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            sums = self._over_all_deals(bets[some])
            whole[some], rest[some] = sums // DEAL_COUNT, sums % DEAL_COUNT
        whole, rest = whole[bet_of], rest[bet_of]
        if LINES[self._wager].jackpot:
            more, left = np.divmod(self._beyond_the_stated(deals, rivals), HAND_COUNT)
            whole, rest = whole + more, rest + left * DEALER_HANDS
        return Expected(whole, rest, self.departures(deals))

    def departures(self, deals: Deals) -> Array:
        """What each decision added to the expectation of the best one, times DEALER_HANDS."""
        analysis, pattern = self._analysis, patterns()[1].take(deals.player)
        rows = np.flatnonzero((analysis.best_play.take(pattern) == deals.folded) & (deals.stake("ante") > 0))
        if not (len(rows) and WAGERS[self._wager].by_ranking):
            return np.zeros(len(deals), np.int64)
        own = replace(deals[rows], stakes=self._bearing(deals.stakes[rows]), others=None)
        wins = np.stack([total(self._game.settle(own, end), lines_of(self._wager)) for end in range(ENDINGS)], axis=1)
        wins = _roomy(wins, 2 * DEALER_HANDS * len(wins))
        by_playing = (wins * analysis.endings[pattern[rows]]).sum(axis=1) - wins[:, FOLD] * DEALER_HANDS
        found = np.zeros(len(deals), wins.dtype)
        found[rows] = np.where(own.folded, -by_playing, by_playing)
        return found

    def _bearing(self, stakes: Array) -> Array:
        """The stakes, less all that cannot change this wager's win. Of an Ante, it may matter only that it is there."""
        shares_a_cap = self._game.hand_cap and WAGERS[self._wager].by_ranking and not LINES[self._wager].jackpot
        bears = [name == self._wager or bool(shares_a_cap and each.by_ranking) for name, each in WAGERS.items()]
        kept = stakes * np.array(bears)
        kept[:, 0] = np.maximum(kept[:, 0], stakes[:, 0] > 0)
        return np.asarray(kept)

    def _bets(self, deals: Deals) -> tuple[Array, Array]:
        """The different rows of stakes, and each deal's place among them."""
        stakes, bet_of = self._bearing(deals.stakes), np.zeros(len(deals), np.intp)
        for column in (column for column in stakes.T if column.any()):
            values, places = np.unique(column, return_inverse=True)
            _, first, bet_of = np.unique(bet_of * len(values) + places, return_index=True, return_inverse=True)
        return stakes[first], bet_of

    def _over_all_deals(self, bets: Array) -> Array:
        game, wager = self._game, self._wager
        if not WAGERS[wager].by_ranking:
            counts, stakes = np.array(self._analysis.side_counts(wager)), bets[:, [list(WAGERS).index(wager)]]
            wins = game.tables[wager].wins(np.arange(len(counts)) * ENDINGS + ALONE, stakes, 0, game.rounding)
            cap = min(filter(None, (game.cap, game.hand_cap)), default=None)
            return np.asarray(_roomy(wins if cap is None else np.minimum(wins, cap), DEAL_COUNT) @ counts)
        hands, endings, counts = self._cells
        player, stakes = np.tile(hands, len(bets)), bets.repeat(len(hands), axis=0)
        ending = np.where(stakes[:, 0] > 0, np.tile(endings, len(bets)), ALONE)
        wins = total(game.settle(Deals(player, player, stakes, ending == FOLD), ending), lines_of(wager))
        return np.asarray(_roomy(wins.reshape(len(bets), -1), DEAL_COUNT) @ counts)

    @cached_property
    def _cells(self) -> tuple[Array, Array, Array]:
        """For each category and ending that best play meets: a hand of it, the ending, and the deals."""
        analysis, deals = self._analysis, np.zeros((len(RANKING.categories), ENDINGS), np.int64)
        by_pattern = analysis.endings * analysis.best_play[:, None]
        by_pattern[:, FOLD] = DEALER_HANDS * ~analysis.best_play
        np.add.at(deals, analysis.prize_category, by_pattern * pattern_size()[:, None])
        categories, endings = np.nonzero(deals)
        hands = (self._game.prize_category == categories[:, None]).argmax(axis=1)
        return hands, endings, deals[categories, endings]

    def _beyond_the_stated(self, deals: Deals, rivals: Array | None) -> Array:
        """What each deal's own meter and its rivals add, times HAND_COUNT."""
        game, more = self._game, np.zeros(len(deals), np.int64)
        if deals.meter is not None:
            cells = game.prize_category.astype(np.intp) * ENDINGS + ALONE
            winners = int(game.tables[self._wager].pays_the_meter(cells).sum())
            more += np.where(deals.meter == NOT_GIVEN, 0, deals.meter - game.jackpot.meter) * winners
        if rivals is not None and game.jackpot.envy:
            more += rivals.astype(np.int64) * int(np.take(game.jackpot.envy, game.prize_category).sum())
        return more


def _roomy(amounts: Array, times: int) -> Array:
    """As Python's integers, if so many of the largest would overflow."""
    return amounts.astype(object) if int(np.abs(amounts).max()) * times >= 2**63 else amounts
