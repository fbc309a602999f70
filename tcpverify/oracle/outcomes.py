"""Every way in which a wager can end, and how often."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from tcpverify.game.prizes import Odds, Prize, exactly
from tcpverify.game.wagers import LINES, RANKING, label
from tcpverify.oracle.endings import AHEAD, ALONE, BEHIND, FOLD, LEVEL, LOSE, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import Array
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

_ENDING_NAMES = {
    WIN: "beats the dealer",
    **dict.fromkeys(UNQUALIFIED[::-1], "dealer does not qualify"),
    TIE: "ties with the dealer",
    LOSE: "loses to the dealer",
    FOLD: "folded",
}
_WHEN_UNQUALIFIED = {AHEAD: "higher hand", LEVEL: "equal hand", BEHIND: "lower hand"}


class WagerOutcome(NamedTuple):
    name: str
    pay: Odds  # the net win on an initial bet of 1
    staked: int
    deals: int
    prize: str = ""  # as the pay table prints it, unless that is whole odds to 1


def outcomes(analysis: Analysis, wager: str, plays: Array | None = None) -> list[WagerOutcome]:
    """Returns the wager's outcomes, best first. `plays` [pattern] marks the Antes played: best play by default."""
    if wager == "ante":
        rows = _ante_outcomes(analysis, analysis.best_play if plays is None else plays)
    else:
        rows = _side_outcomes(analysis, wager)
    merged: Counter[WagerOutcome] = Counter()
    for row in rows:
        merged[row._replace(deals=0)] += row.deals
    return [row._replace(deals=deals) for row, deals in merged.items() if deals]


def distribution(analysis: Analysis, wager: str, plays: Array | None = None) -> dict[Odds, int]:
    """Deals, of all 407,170,400, by the net win on an initial bet of 1. No cap is applied."""
    deals: Counter[Odds] = Counter()
    if wager == "ante":  # asked for each way to play, so its outcomes are not named first
        counts = analysis.deals_by_cell(wager, analysis.best_play if plays is None else plays)
        by_cell = zip(analysis.ante_table[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True)
    else:
        by_cell = zip(analysis.game.pays[wager][:, ALONE].tolist(), analysis.side_counts(wager), strict=True)
    for pay, count in (each for each in by_cell if each[1]):
        deals[exactly(pay)] += count
    return dict(sorted(deals.items()))


def variance(deals_by_pay: Mapping[Odds, int]) -> Fraction:
    total, first, second = (sum(deals * pay**power for pay, deals in deals_by_pay.items()) for power in range(3))
    return Fraction(second, total) - Fraction(first, total) ** 2


def _ante_outcomes(analysis: Analysis, plays: Array) -> Iterable[WagerOutcome]:
    game, deals = analysis.game, analysis.deals_by_cell("ante", plays).tolist()
    bonus, pays = game.pays["ante_bonus"], analysis.ante_table
    names = _ENDING_NAMES
    if len({game.pays["ante"][0, ending] for ending in UNQUALIFIED}) > 1:
        names = names | {ending: f"{names[ending]}, {words}" for ending, words in _WHEN_UNQUALIFIED.items()}
    for row in (row for row in _best_first(game, "ante_bonus") if any(deals[row])):
        hand = _line_name(game, "ante_bonus", row) if bonus[row, WIN] else "no bonus" if bonus.any() else ""
        for ending, words in ((ending, words) for ending, words in names.items() if deals[row][ending]):
            name, pay = f"{hand}, {words}" if hand else words, exactly(pays[row].tolist()[ending])
            prize = _printed("ante_bonus", game.tables["ante_bonus"].prizes[row, ending])
            yield WagerOutcome(name, pay, 1 if ending == FOLD else 2, deals[row][ending], prize)


def _side_outcomes(analysis: Analysis, wager: str) -> Iterable[WagerOutcome]:
    game, counts = analysis.game, analysis.side_counts(wager)
    for row in _best_first(game, wager):
        pay, prize = game.pays[wager][row].tolist()[ALONE], game.tables[wager].prizes[row, ALONE]
        if pay == -1:
            yield WagerOutcome("any other hand", pay, 1, counts[row])
        else:
            yield WagerOutcome(_line_name(game, wager, row), pay, 1, counts[row], _printed(wager, prize))


def _printed(line: str, prize: Prize) -> str:
    for_one = LINES[line].jackpot
    return "" if isinstance(prize.entry, int) and not for_one else prize.in_words(for_one=for_one)


def _best_first(game: Game, line: str) -> list[int]:
    """The rows of a line's table."""
    grading = LINES[line].grading
    wholes = [row for row, category in enumerate(grading.categories) if category not in grading.part_of]
    if grading is RANKING:
        wholes.sort(key=lambda row: game.strength[game.category == row].max(initial=0))
    parts = (part for row in wholes[::-1] for part in grading.with_parts(grading.categories[row]))
    return list(map(grading.categories.index, parts))


def _line_name(game: Game, line: str, row: int) -> str:
    """Returns the name of a table's row. A Mini Royal is only a straight flush unless it is paid apart."""
    grading, table = LINES[line].grading, game.tables[line].prizes
    name, pays = grading.categories[row], dict(zip(grading.categories, table[:, WIN].tolist(), strict=True))
    while (name in grading.special or name == "mini_royal") and pays[name] == pays[grading.part_of[name]]:
        name = grading.part_of[name]
    return label(name)
