"""Every way in which a wager can end, and how often."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tcpverify.game.prizes import Odds, exactly
from tcpverify.game.wagers import LINES, RANKING, label, lines_of
from tcpverify.oracle.counts import pattern_size
from tcpverify.oracle.endings import ALONE, FOLD, LOSE, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import DEALER_HANDS, Array
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

_ENDING_NAMES = {
    WIN: "beats the dealer",
    **dict.fromkeys(UNQUALIFIED, "dealer does not qualify"),
    TIE: "ties with the dealer",
    LOSE: "loses to the dealer",
    FOLD: "folded",
}


class WagerOutcome(NamedTuple):
    name: str
    pay: Odds  # the net win on an initial bet of 1
    staked: int
    deals: int


def outcomes(analysis: Analysis, wager: str, plays: Array | None = None) -> list[WagerOutcome]:
    """Returns the wager's outcomes, best first. `plays` [pattern] marks the Antes played: best play by default."""
    if wager == "ante":
        rows = _ante_outcomes(analysis, analysis.best_play if plays is None else plays)
    else:
        rows = _side_outcomes(analysis, wager)
    merged: Counter[tuple[str, Odds, int]] = Counter()
    for row in rows:
        merged[row.name, row.pay, row.staked] += row.deals
    return [WagerOutcome(*key, deals) for key, deals in merged.items() if deals]


def distribution(analysis: Analysis, wager: str, plays: Array | None = None) -> dict[Odds, int]:
    """Deals, of all 407,170,400, by the net win on an initial bet of 1. No cap is applied."""
    deals: Counter[Odds] = Counter()
    for outcome in outcomes(analysis, wager, plays):
        deals[outcome.pay] += outcome.deals
    return dict(sorted(deals.items()))


def variance(deals_by_pay: Mapping[Odds, int]) -> Fraction:
    total, first, second = (sum(deals * pay**power for pay, deals in deals_by_pay.items()) for power in range(3))
    return Fraction(second, total) - Fraction(first, total) ** 2


def _ante_outcomes(analysis: Analysis, plays: Array) -> Iterable[WagerOutcome]:
    game = analysis.game
    by_pattern = analysis.endings * plays[:, None]
    by_pattern[:, FOLD] = DEALER_HANDS * ~plays
    categories, bonus = analysis.prize_category, game.pays["ante_bonus"]
    pays = np.sum([game.pays[line] for line in lines_of("ante")], axis=0)
    for row in _best_first(game, "ante_bonus"):
        deals = (pattern_size() * (categories == row)) @ by_pattern
        hand = _line_name("ante_bonus", bonus, row) if bonus[row, WIN] else "no bonus" if bonus.any() else ""
        for ending, words in _ENDING_NAMES.items():
            name = f"{hand}, {words}" if hand else words
            yield WagerOutcome(
                name, exactly(pays[row].tolist()[ending]), 1 if ending == FOLD else 2, int(deals[ending])
            )


def _side_outcomes(analysis: Analysis, wager: str) -> Iterable[WagerOutcome]:
    table = analysis.game.pays[wager]
    counts = analysis.side_counts(wager)
    for row in _best_first(analysis.game, wager):
        pay = table[row].tolist()[ALONE]
        yield WagerOutcome("any other hand" if pay == -1 else _line_name(wager, table, row), pay, 1, counts[row])


def _best_first(game: Game, line: str) -> list[int]:
    """The rows of a line's table."""
    grading = LINES[line].grading
    wholes = [row for row, category in enumerate(grading.categories) if category not in grading.part_of]
    if grading is RANKING:
        wholes.sort(key=lambda row: game.strength[game.category == row].max(initial=0))
    parts = (part for row in wholes[::-1] for part in grading.with_parts(grading.categories[row]))
    return list(map(grading.categories.index, parts))


def _line_name(line: str, table: Array, row: int) -> str:
    """Returns the name of a table's row. A Mini Royal is only a straight flush unless it is paid apart."""
    grading = LINES[line].grading
    name, pays = grading.categories[row], dict(zip(grading.categories, table[:, WIN].tolist(), strict=True))
    while (name in grading.special or name == "mini_royal") and pays[name] == pays[grading.part_of[name]]:
        name = grading.part_of[name]
    return label(name)
