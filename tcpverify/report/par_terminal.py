"""The PAR sheet as plain text. It is laid out by hand, since importing rich would take longer than the sums."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from textwrap import wrap

from tcpverify.game.figures import listed, money, percent
from tcpverify.game.prizes import odds_in_words
from tcpverify.game.wagers import label, wager_label
from tcpverify.report.summary import as_percent
from tcpverify.result.par import CapEffect, HandCap, JackpotFigures, ParOutcome, ParSheet, ParWager

_percent = partial(as_percent, places=4)
BUILT_IN = (
    "The game decides for the player by its built-in strategy, so claims and the floor are held against that return. "
    "The sheet's other figures are for best play."
)
_STRATEGY_HEADINGS = ("Strategy", "Hands", "Per Ante", "Per total", "Cost per Ante", "Deviation")


def par_lines(sheet: ParSheet) -> Iterator[str]:
    yield f"Counts are of all {sheet.deals:,} deals. Pays are net wins on an initial bet of 1."
    yield "The shares add up to the return per total staked."
    for wager in sheet.wagers:
        yield from _heading(wager_label(wager.wager))
        yield from _wager(wager)
    if sheet.hand_cap:
        yield from _heading("The cap on a hand")
        yield from wrap(hand_cap_words(sheet.hand_cap), 80)
    yield from _heading("Ways to play the Ante")
    yield from table([_STRATEGY_HEADINGS, *strategy_rows(sheet)])
    if sheet.built_in_strategy:
        yield from ["", *wrap(BUILT_IN, 80)]
    yield from _heading("Actual return")
    yield from _ranges(sheet)


def _heading(text: str) -> list[str]:
    return ["", text, "-" * len(text)]


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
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
    def name(row: ParOutcome) -> str:
        return f"{row.name} ({'bonus: ' * (wager.wager == 'ante')}{row.prize})" if row.prize else row.name

    return [
        (name(row), f"{row.count:,}", _percent(row.probability, places=6), _pay(row.pay), _percent(row.share))
        for row in wager.outcomes
    ]


def _wager(wager: ParWager) -> Iterator[str]:
    yield from table([("Outcome", "Count", "Probability", "Pay", "Share"), *outcome_rows(wager)])
    one_in = round(1 / Fraction(wager.top_award_probability))
    yield ""
    yield f"Return              {both_bases(wager, wager.return_initial, wager.return_total)}"
    yield f"House edge          {both_bases(wager, wager.house_edge_initial, wager.house_edge_total)}"
    yield f"Hit frequency       {_percent(wager.hit_frequency)} of rounds end in a net win"
    yield f"Standard deviation  {wager.standard_deviation:.4f} initial bets a round"
    yield f"Top award           {top_award(wager)}, once in {one_in:,} rounds"
    if wager.cap:
        yield from _cap(wager, wager.cap)
    for heading, words in further_figures(wager):
        yield from wrap(f"{heading:<20}{words}", 100, subsequent_indent=" " * 20)


def cap_amounts(cap: CapEffect) -> str:
    caps = ((cap.max_payout, "a line"), (cap.max_hand_payout, "a hand"))
    return " and ".join(f"{money(amount)} {per}" for amount, per in caps if amount)


def cap_reach(cap: CapEffect) -> str:
    if not cap.largest_untouched_stake:
        return "touches every stake"
    alone = " on this wager by itself" * bool(cap.max_hand_payout)
    return f"touches no stake up to {money(cap.largest_untouched_stake)}{alone}"


def hand_cap_words(cap: HandCap) -> str:
    stakes = listed([f"{money(stake)} on {label(wager)}" for wager, stake in cap.stakes.items()])
    least, most = ("", "") if cap.exact else ("at least ", "at most ")
    return (
        f"A hand wins at most {money(cap.max_hand_payout)}. With every top stake placed ({stakes}), played as if "
        f"there were no cap, these initial bets together return {least}{_percent(cap.return_initial)}: that cap "
        f"costs {most}{_percent(cap.cost)} of them."
    )


def further_figures(wager: ParWager) -> Iterator[tuple[str, str]]:
    """Yields (heading, words) for what a stake or a meter changes."""
    if wager.stake:
        meter = f", with the meter at {money(wager.jackpot.meter)}" if wager.jackpot and wager.jackpot.meter else ""
        yield "Stated at", f"a stake of {money(wager.stake)}{meter}"
    for each in wager.at_stakes:
        cost = Fraction(each.cost)
        change = f"; {percent(abs(cost), 4)} of the initial bet {'less' if cost > 0 else 'more'}" * bool(cost)
        returns = both_bases(wager, each.return_initial, each.return_total)
        yield "At one stake", f"{money(each.stake)}, {each.name}, returns {returns}{change}"
    if wager.jackpot:
        yield from _jackpot(wager.jackpot, wager.stake or 1)
    if worst := wager.worst:
        yield "Counted for a floor", f"{'at least ' * (not worst.exact)}{_percent(worst.return_initial)} {worst.where}"


def _jackpot(jackpot: JackpotFigures, stake: int) -> Iterator[tuple[str, str]]:
    if jackpot.meter:
        yield "Without the meter", f"{_percent(jackpot.return_without_meter)} from the other prizes"
    if jackpot.seed and jackpot.return_at_seed:
        yield "At the seed", f"{_percent(jackpot.return_at_seed)}, with the meter at {money(jackpot.seed)}"
    if (meter := jackpot.break_even_meter) is not None:
        stakes = f"{'about ' * bool(meter % stake)}{round(Fraction(meter, stake)):,} stakes"
        yield "Break-even meter", f"{money(meter)} ({stakes}), with no envy"
    if Fraction(jackpot.envy):
        yield "Envy", f"adds {_percent(jackpot.envy)} for each other player with this bet; no return here includes it"
    if jackpot.return_long_run and jackpot.contribution:
        formula = f"the return at the seed plus the contribution of {_percent(jackpot.contribution)}"
        assumed = "that the house pays each seed, and that all that goes on the meter is won in the end"
        yield "In the long run", f"{_percent(jackpot.return_long_run)}: {formula}. This takes it {assumed}"
    if own := jackpot.return_long_run_own_seed:
        formula = "the other prizes plus the contribution, in the long run"
        yield "With no house seed", f"{_percent(own)}: {formula}, if seeds were paid out of the contribution"


def _cap(wager: ParWager, cap: CapEffect) -> Iterator[str]:
    yield f"Cap                 {cap_amounts(cap)}; {cap_reach(cap)}"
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
    yield from table(rows)
    yield ""
    yield from wrap(sheet.range_method, 80)
    if any(each.widened for wager in sheet.wagers for each in wager.ranges):
        yield "* Wider than need be: the pays are so far apart that they were rounded outwards."
