"""Counts the situations that dealt rounds show, as they come. The tally keeps only a sample of the rounds."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from math import expm1, log

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import MISSING, Purpose, Settlements
from tcpverify.game.figures import fraction_text
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, RANKING, WAGER_OF, WAGERS, Decision
from tcpverify.judge.catalogue import Count, Situation, catalogue
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ENDINGS, FOLD
from tcpverify.oracle.hands import KIND_COUNT, PAY_KIND, PAY_KIND_HAND, Array, marked
from tcpverify.oracle.latitude import wins_an_unknown_meter
from tcpverify.oracle.settle import Game
from tcpverify.result.observed import Observed, SituationSeen

_MISSED = 0.01  # the chance of not meeting the rarest fault that is stated
_ENOUGH_TO_NAME = 12  # wrong rounds


def rarest_fault(rounds: int) -> int | None:
    """The largest N for which so many rounds meet a fault in 1 round in N with a chance of 99%."""
    return int(-1 / expm1(log(_MISSED) / rounds)) if rounds else None


@dataclass
class _Wins:
    """The wins on one line, with the least and the most that they staked."""

    count: int = 0
    least: int = 0
    at_least: int = 0
    most: int = 0
    at_most: int = 0

    def add(self, stakes: Array) -> None:
        if not len(stakes):
            return
        if (least := int(stakes.min())) < self.least or not self.count:
            self.least, self.at_least = least, 0
        if (most := int(stakes.max())) > self.most:
            self.most, self.at_most = most, 0
        self.count += len(stakes)
        self.at_least += int(np.count_nonzero(stakes == self.least))
        self.at_most += int(np.count_nonzero(stakes == self.most))


class Sightings:
    def __init__(self, spec: Spec, game: Game) -> None:
        self._spec, self._game, lines = spec, game, ("ante", *spec.pays)
        self._catalogue = cache(partial(catalogue, spec, game))
        self._cells = {
            (Count.SHOWDOWNS, ""): np.zeros(KIND_COUNT**2, np.int64),
            (Count.WAGER_SETS, ""): np.zeros(1 << len(WAGERS), np.int64),
            **{(Count.HANDS, line): np.zeros(len(PAY_KIND_HAND) * ENDINGS, np.int64) for line in lines},
            **{(Count.ROUNDED, line): np.zeros(3, np.int64) for line in lines},
        }
        self._wins, self._totals = {line: _Wins() for line in lines}, Counter[tuple[Count, str]]()
        self._awaited: dict[Betting, list[Situation]] = {}
        self._wrong = Counter[Decision]()
        self._every_wager = sum(1 << list(WAGERS).index(wager) for wager in spec.wagers)

    def add(self, seen: Settlements, among: Array, cases: Situations, due: dict[str, Array]) -> None:
        """Counts the rows marked that give an amount. `due` is what the rules give each row."""
        deals, ending = seen.deals, cases.ending
        among = among & seen.answered & np.logical_or.reduce([paid != MISSING for paid in seen.paid.values()])
        # A stacked hand shows its situation, but is not among the rounds that could have met a fault by chance.
        self._enter(Count.WAGER_SETS, "", deals.wager_set, among & ~seen.asked_for(Purpose.PRIZES))
        self._enter(Count.SHOWDOWNS, "", deals.player_kind * KIND_COUNT + deals.dealer_kind, among & (ending < FOLD))
        by_kind = PAY_KIND.take(deals.player) * ENDINGS + ending
        if self._game.hand_cap:
            with_all = among & (deals.wager_set == self._every_wager)
            self._totals[Count.OVER_THE_CAP, ""] += int(np.count_nonzero(cases.over_cap & with_all))
        uneven = self._game.uneven(deals) if self._game.rounding else {}
        for line, wins in self._wins.items():
            stake, grading = deals.stake(line), LINES[line].grading
            if not (staked := among & (stake > 0)).any():
                continue
            cells = by_kind if grading is RANKING else deals.grades(grading).astype(np.intp) * ENDINGS + ending
            # A jackpot at an unknown meter could have been any amount, and so shows nothing.
            shows = ~wins_an_unknown_meter(self._game, deals) if line == JACKPOT_WAGER else True
            self._enter(Count.HANDS, line, cells, staked & shows)
            if line in uneven:
                table, unit = self._game.tables[line], self._spec.rules.rounding_unit
                sides = table.against_a_half(self._game.cells(line, deals, ending), stake, unit)
                self._enter(Count.ROUNDED, line, sides + 1, staked & uneven[line])
            rows = np.flatnonzero(staked & (due[line] > 0))
            wins.add(won_on := stake[rows])
            found = {Count.BESIDE_ALL: deals.wager_set[rows] == self._every_wager}
            if line != "ante":
                others = (deals.stake(wager)[rows] for wager in self._spec.wagers)
                found[Count.UNEQUAL] = np.logical_or.reduce([(other > 0) & (other != won_on) for other in others])
            if self._game.has_a_cap:
                found[Count.OVER_THE_CAP] = self._game.uncapped.settle(deals[rows])[line] > due[line][rows]
            self._totals.update({(count, line): int(np.count_nonzero(marks)) for count, marks in found.items()})

    def add_wrong(self, folded: Array) -> None:
        """Counts rounds that are wrong under every reading of the rules, given whether each was folded."""
        self._wrong["fold"] += int(np.count_nonzero(folded))
        self._wrong["play"] += int(np.count_nonzero(~folded))

    def _enter(self, count: Count, line: str, cells: Array, among: Array) -> None:
        np.add.at(self._cells[count, line], marked(cells, among), 1)

    def _times(self, situation: Situation, betting: Betting) -> int:
        if (key := (situation.count, situation.line)) in self._cells:
            return int(self._cells[key][situation.cells].sum())
        if not situation.line:
            return self._totals[key]
        wins = self._wins[situation.line]
        if situation.count is Count.AT_THE_TOP:
            return wins.at_most if wins.most >= betting.most(WAGER_OF[situation.line]) else 0
        return wins.count - wins.at_least if situation.count is Count.ABOVE_THE_LEAST else self._totals[key]

    def wanted(self, betting: Betting) -> set[Decision]:
        """The decisions that could still show a required situation, with every wager placed.

        Some of those situations need stakes that vary, that differ between the wagers, or that are the top stake.
        A decision is also wanted while it has shown a fault too seldom for the cause to be named.
        """
        if betting not in self._awaited:
            within_reach = (each for each in self._catalogue(betting) if set(each.needs) <= set(betting.wagers))
            self._awaited[betting] = [each for each in within_reach if each.required]
        awaited = self._awaited[betting] = [each for each in self._awaited[betting] if not self._times(each, betting)]
        unnamed = {decision for decision, rounds in self._wrong.items() if 0 < rounds < _ENOUGH_TO_NAME}
        return {each.decision for each in awaited if each.decision} | unnamed

    def summary(self, betting: Betting) -> Observed:
        sets, wins = self._cells[Count.WAGER_SETS, ""], [each for each in self._wins.values() if each.count]
        by_wager = {wager: int(sets[np.arange(len(sets)) >> bit & 1 > 0].sum()) for bit, wager in enumerate(WAGERS)}
        return Observed(
            rounds=(rounds := int(sets.sum())),
            rounds_by_wager={wager: by_wager[wager] for wager in self._spec.wagers},
            rarest_fault=rarest_fault(rounds),
            stakes_won=(min(each.least for each in wins), max(each.most for each in wins)) if wins else None,
            situations=[
                SituationSeen(
                    words=each.words,
                    checks=list(each.checks),
                    wager=each.wager,
                    chance=fraction_text(each.chance),
                    required=each.required,
                    times=self._times(each, betting),
                )
                for each in self._catalogue(betting)
            ],
        )
