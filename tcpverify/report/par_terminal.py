"""The PAR sheet as plain text. It is laid out by hand, since importing rich would take longer than the sums."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from textwrap import wrap

from tcpverify.game.figures import money
from tcpverify.game.prizes import odds_in_words
from tcpverify.game.wagers import wager_label
from tcpverify.report.summary import as_percent
from tcpverify.result.par import CapEffect, ParSheet, ParWager

_percent = partial(as_percent, places=4)
_STRATEGY_HEADINGS = ("Strategy", "Hands", "Per Ante", "Per total", "Cost per Ante", "Deviation")


def par_lines(sheet: ParSheet) -> Iterator[str]:
    yield f"Counts are of all {sheet.deals:,} deals. Pays are net wins on an initial bet of 1."
    yield "The shares add up to the return per total staked."
    for wager in sheet.wagers:
        yield from _heading(wager_label(wager.wager))
        yield from _wager(wager)
    yield from _heading("Ways to play the Ante")
    yield from _table([_STRATEGY_HEADINGS, *strategy_rows(sheet)])
    yield from _heading("Actual return")
    yield from _ranges(sheet)


def _heading(text: str) -> list[str]:
    return ["", text, "-" * len(text)]


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Names to the left and figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()


def both_bases(wager: ParWager, initial: str, total: str) -> str:
    if wager.wager != "ante":
        return _percent(initial)
    return f"{_percent(initial)} per Ante, {_percent(total)} per total staked"


def _pay(pay: int | str) -> str:
    return f"{pay:,}" if isinstance(pay, int) else pay


def top_award(wager: ParWager) -> str:
    return odds_in_words(Fraction(wager.top_award))


def outcome_rows(wager: ParWager) -> list[tuple[str, ...]]:
    return [
        (row.name, f"{row.count:,}", _percent(row.probability, places=6), _pay(row.pay), _percent(row.share))
        for row in wager.outcomes
    ]


def _wager(wager: ParWager) -> Iterator[str]:
    yield from _table([("Outcome", "Count", "Probability", "Pay", "Share"), *outcome_rows(wager)])
    one_in = round(1 / Fraction(wager.top_award_probability))
    yield ""
    yield f"Return              {both_bases(wager, wager.return_initial, wager.return_total)}"
    yield f"House edge          {both_bases(wager, wager.house_edge_initial, wager.house_edge_total)}"
    yield f"Hit frequency       {_percent(wager.hit_frequency)} of rounds end in a net win"
    yield f"Standard deviation  {wager.standard_deviation:.4f} initial bets a round"
    yield f"Top award           {top_award(wager)}, once in {one_in:,} rounds"
    if wager.cap:
        yield from _cap(wager, wager.cap)


def _cap(wager: ParWager, cap: CapEffect) -> Iterator[str]:
    untouched = money(cap.largest_untouched_stake)
    yield f"Cap                 {money(cap.max_payout)} a line; touches no stake up to {untouched}"
    yield f"At the top stake    {money(cap.stake)} returns {both_bases(wager, cap.return_initial, cap.return_total)}"
    yield f"The cap costs       {_percent(cap.cost)} of the initial bet at that stake"
    if cap.best_play:
        yield f"Best play there     {cap.best_play}"


def strategy_rows(sheet: ParSheet) -> Iterator[tuple[str, ...]]:
    for way in sheet.strategies:
        figures = map(_percent, (way.return_initial, way.return_total, way.cost))
        yield way.name, f"{way.hands_played:,}", *figures, f"{way.standard_deviation:.4f}"


def _ranges(sheet: ParSheet) -> Iterator[str]:
    rows = [("Rounds", *(wager_label(wager.wager) for wager in sheet.wagers))]
    for ranges in zip(*(wager.ranges for wager in sheet.wagers), strict=True):
        cells = (f"{as_percent(each.low)} to {as_percent(each.high)}{'*' * each.widened}" for each in ranges)
        rows.append((f"{ranges[0].rounds:,}", *cells))
    yield from _table(rows)
    yield ""
    yield from wrap(sheet.range_method, 80)
    if any(each.widened for wager in sheet.wagers for each in wager.ranges):
        yield "* Wider than need be: the pays are so far apart that they were rounded outwards."
