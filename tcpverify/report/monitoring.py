"""What a log came to, for someone who watches a game month by month."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import NamedTuple

from tcpverify.game.figures import Unit, counted, listed, money, money_in_words, percent
from tcpverify.report.live import signed
from tcpverify.result.live import Split, Turnover
from tcpverify.result.model import LogFacts, Result, Voids

_WHOLE = 10_000  # hundredths of a point
_FEW_LINES = 4  # a longer list may be cut, so what qualifies it goes first


class Figure(NamedTuple):
    share: str  # of the turnover
    amount: str


class Row(NamedTuple):
    """One currency. As printed, the last four add up to `wins`, in shares and in amounts."""

    currency: str
    hands: int
    turnover: str
    wins: Figure
    designed: Figure
    luck: Figure
    decisions: Figure
    mispaid: Figure


def rows(result: Result) -> list[Row]:
    totals = result.live.totals if result.live else []
    return [_row(each, several=len(totals) > 1) for each in totals]


def _row(total: Turnover, several: bool) -> Row:
    unit = Unit(places=total.currency.places)
    parts = [*map(Fraction, (total.designed, total.luck, total.departures)), Fraction(total.mispaid)]
    parts[0] += total.staked
    amounts, shares = rounded_together(parts), rounded_together([_WHOLE * part / total.staked for part in parts])
    wins, designed = (
        Figure(percent(Fraction(share, _WHOLE)), money(amount, unit))
        for share, amount in ((sum(shares), total.wins), (shares[0], amounts[0]))
    )
    # Hundredths of a point print as cents do.
    gap = [Figure(signed(share, Unit()), signed(n, unit)) for share, n in zip(shares[1:], amounts[1:], strict=True)]
    name = total.currency.code or ("No currency named" if several else "All wagers")
    return Row(name, total.hands, money(total.staked, unit), wins, designed, *gap)


def gap_of(split: Split) -> str:
    """Why a wager's actual return is not its designed one, in percentage points."""
    parts = {"luck": split.luck, "decisions": split.departures, "mis-payment": str(split.mispaid)}
    points = {name: round(_WHOLE * Fraction(part) / split.staked) for name, part in parts.items()}
    said = ", ".join(f"{name} {signed(part, Unit())}" for name, part in points.items() if part)
    return said and f"{said} points"


def rounded_together(parts: Sequence[Fraction]) -> list[int]:
    """Each part rounded up or down, so that they add up to their rounded sum. A whole part stays as it is."""
    rounded, whole = [floor(part) for part in parts], sum(parts, Fraction(0))
    target = floor(abs(whole) + Fraction(1, 2)) * (-1 if whole < 0 else 1)
    for at in sorted(range(len(parts)), key=lambda at: rounded[at] - parts[at])[: target - sum(rounded)]:
        rounded[at] += 1
    return rounded


def period(facts: LogFacts) -> str:
    if not facts.period:
        return "not known from the log"
    return " to ".join(dict.fromkeys(facts.period)) + ", and some rows with no date" * facts.undated


def asides(result: Result) -> list[str]:
    """What a reader must know to read the totals."""
    facts, said = result.log, list[str]()
    if not facts:
        return said
    if facts.voids:
        said.append(_voids(facts.voids))
    if facts.partial:
        said.append("These totals may cover only part of the log, as the audit was interrupted.")
    elif result.live and (outside := facts.rows - sum(total.hands for total in result.live.totals)):
        said.append(f"Outside these totals, as impossible or not settled: {counted(outside, 'row')}.")
    if any(unit.places is None for unit in facts.currencies):
        said.append("Amounts are whole numbers as written, in the log's own unit, which it does not name.")
    return said


def _voids(voids: Voids) -> str:
    staked = money_in_words({each.currency: each.amount for each in voids.staked if each.amount})
    stakes = f"{voids.unreturned:,} did not return exactly" if voids.unreturned else "Each returned"
    unseen = "" if voids.with_cards else " None shows its cards, so whether good hands were voided is unknown."
    return (
        f"Voided, and outside the return: {counted(voids.count, 'round')}{f', staking {staked}' * bool(staked)}. "
        f"{stakes} what was staked.{unseen}"
    )


def in_lines(result: Result) -> list[str]:
    """The same, for the terminal and summary.md. A result that was stored without these facts has none."""
    if not result.log:
        return []
    lines = [f"Period: {period(result.log)}"] * bool(result.log.period)
    for row in rows(result):
        gap = zip(("luck", "decisions", "mis-payment"), (row.luck, row.decisions, row.mispaid), strict=True)
        parts = listed([f"{name} {part.share} ({part.amount})" for name, part in gap])
        lines.append(
            f"{row.currency}: turnover {row.turnover} over {counted(row.hands, 'hand')}, wins {row.wins.amount}, "
            f"return {row.wins.share} of all stakes\n"
            f"designed {row.designed.share}; the gap, in points and in money, is {parts}"
        )
    return asides(result) + lines if len(lines) > _FEW_LINES else lines + asides(result)
