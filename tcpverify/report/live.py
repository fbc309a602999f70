"""Actual against designed return, in words and as a plot."""

from collections import Counter
from fractions import Fraction
from math import ceil, floor, log10
from typing import NamedTuple

from tcpverify.game.figures import Unit, counted, listed, money, money_in_words, percent
from tcpverify.result.live import Breakdown, LiveReturn, LiveWager, Split

WIDTH, HEIGHT = 620, 170  # of the plot inside its axes
MOST_IN_FULL = 12  # wagers with a plot and breakdowns, so that many currencies leave room for the findings
MOST_PRINTED, MOST_PLOTS = 5, 2  # the rest are folded away, so that a report stays within ten pages
_MOST_ROWS = 31
_PRINTED_ROWS = 24  # of all wagers together
_MOST_NAMED = 3


class Plot(NamedTuple):
    actual: str  # SVG points, as is the band
    band: str
    designed: int
    ticks: list[tuple[int, str]]


def signed(amount: int | str, unit: Unit) -> str:
    """Returns money with its sign, to the nearest minor unit."""
    units = round(Fraction(amount))
    return f"{'+' * (units > 0)}{money(units, unit)}"


def as_return(net: int | str, split: Split) -> str:
    return percent(1 + Fraction(net) / split.staked)


def outside(split: Split) -> bool:
    return not split.luck_low <= Fraction(split.luck) <= split.luck_high


def bare_unit(wager: LiveWager) -> Unit:
    """For figures under a heading that names the currency."""
    return Unit(places=wager.currency.places)


def breakdowns(wager: LiveWager) -> list[Breakdown]:
    """Returns those that have more than one part: by stake, by month, and then the rest."""
    order = {"stake": 0, "month": 1}
    return sorted((each for each in wager.breakdowns if len(each.splits) > 1), key=lambda each: order.get(each.by, 2))


def shown(breakdown: Breakdown) -> list[Split]:
    """Returns a breakdown's parts in their own order; or if they are many, the least likely, from the least."""
    if len(breakdown.splits) <= _MOST_ROWS:
        return breakdown.splits
    return sorted(breakdown.splits, key=lambda split: split.likeliness)[:_MOST_ROWS]


def printed_breakdowns(live: LiveReturn) -> list[str]:
    """What the breakdowns that fit on paper are by. Each is printed for every wager or for none."""
    rows = Counter[str]()
    for each in (each for wager in live.wagers[:MOST_PRINTED] for each in breakdowns(wager)):
        rows[each.by] += len(shown(each))
    printed, room = [], _PRINTED_ROWS
    for by, count in rows.items():
        if count <= room:
            printed.append(by)
            room -= count
    return printed


def parts_in_brief(wager: LiveWager, folded: list[Breakdown]) -> str:
    """Stands for breakdowns that are not printed, and names their parts that are outside tolerance."""
    said = []
    for each in folded:
        far = [split.label for split in sorted(each.splits, key=lambda split: split.likeliness) if outside(split)]
        judged = "" if wager.untested else f", {_outside_in_brief(far)}"
        said.append(f"By {each.by}: {counted(len(each.splits) + each.omitted, 'part')}{judged}")
    return ". ".join(said)


def others_in_brief(wagers: list[LiveWager]) -> str:
    far = [each.name for each in wagers if not each.untested and outside(each.overall)]
    untested = sum(bool(each.untested) for each in wagers)
    return f"{counted(len(wagers), 'more return')}, {_outside_in_brief(far)}" + f", {untested} not tested" * bool(
        untested
    )


def _outside_in_brief(names: list[str]) -> str:
    named = listed(names[:_MOST_NAMED] + ["others"] * (len(names) > _MOST_NAMED))
    return f"{len(names):,} outside tolerance ({named})" if names else "none outside tolerance"


def has_a_plot(wager: LiveWager) -> bool:
    return not wager.untested and len(wager.running) > 1


def in_lines(live: LiveReturn) -> list[str]:
    lines = []
    for wager in live.wagers:
        split = wager.overall
        amounts = (split.mispaid, split.departures, split.luck, split.luck_low, split.luck_high)
        mispaid, departures, luck, low, high = (signed(amount, bare_unit(wager)) for amount in amounts)
        judged = "not tested" if wager.untested else f"tolerance {low} to {high}"
        lines.append(
            f"{wager.name}: actual {as_return(split.actual, split)}, "
            f"designed {as_return(split.designed, split)}, over {counted(split.hands, 'hand')}\n"
            f"mis-payment {mispaid}, departures from best play {departures}, luck {luck} ({judged})"
            + "".join(f"\n{each}" for each in wager.caveats)
        )
    return lines + [words for words in [mixed_words(live)] if words]


def mixed_words(live: LiveReturn) -> str:
    """Returns nothing if every mis-payment has its wager."""
    mixed = {each.currency: each.mispaid_mixed for each in live.totals} or {Unit(): live.mispaid_mixed}
    amounts = ["+" * (amount > 0) + money_in_words({unit: amount}) for unit, amount in mixed.items() if amount]
    words = "Mis-payment that the log does not assign to one wager, and so is in no wager's return"
    return f"{words}: {listed(amounts)}" if amounts else ""


def plot_words(wager: LiveWager) -> str:
    split, points = wager.overall, wager.running
    out = sum(not point.low <= point.actual <= point.high for point in points)
    where = f"outside its band at {out} of {len(points)} points" if out else "inside its band at every point plotted"
    return (
        f"The running return on {wager.name} ends at {as_return(split.actual, split)} after "
        f"{counted(split.hands, 'hand')}, where the band is {as_return(points[-1].low, split)} to "
        f"{as_return(points[-1].high, split)}. It is {where}."
    )


def plot(wager: LiveWager) -> Plot:
    points, split = wager.running, wager.overall
    lows, actuals, highs = zip(
        *([100 + 100 * net / p.staked for net in (p.low, p.actual, p.high)] for p in points), strict=True
    )
    designed = float(100 + 100 * Fraction(split.designed) / split.staked)
    # The first hands swing so widely that they would flatten the rest, so they may run off the plot.
    settled = [value for series in (lows, actuals, highs) for value in series[len(points) // 6 :]]
    least, most = max(0.0, min(designed, *settled)), max(designed, *settled)
    rough = max(most - least, 0.1) / 6
    step = next(size for unit in (1, 2, 5, 10) if (size := unit * 10 ** floor(log10(rough))) >= rough)
    first = floor(least / step)
    last = max(first + 1, ceil(most / step))

    def height(value: float) -> int:
        return round(HEIGHT * min(2, max(-1, (last - value / step) / (last - first))))

    def line(values: tuple[float, ...]) -> list[str]:
        return [f"{round(WIDTH * p.hands / split.hands)},{height(v)}" for p, v in zip(points, values, strict=True)]

    ticks = [(height(tick * step), f"{tick * step:,g}%") for tick in range(first, last + 1)]
    return Plot(" ".join(line(actuals)), " ".join(line(highs) + line(lows)[::-1]), height(designed), ticks)
