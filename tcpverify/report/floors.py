"""A floor on return against what a result knows of each wager."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from tcpverify.game.figures import percent_below, share_of
from tcpverify.game.wagers import wager_label
from tcpverify.judge.floor import hold_to_floor
from tcpverify.oracle.cases import Case, every_case
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Result


class FloorOutcome(NamedTuple):
    holds: bool | None  # None if some wager's return in the game under test is not known well enough
    lowest: str  # the wager and its return


def against_floor(result: Result, printed: str) -> FloorOutcome | None:
    """None if the audit did not look at returns."""
    if not (result.spec and "rtp" in result.scope):
        return None
    # From the spec, as a log's result has no PAR sheet, and the first release stored no worst case.
    floor, spec = share_of(printed), result.spec.content
    cases = every_case(spec, Analysis.of(Game.of(spec)))
    rules = {(row.wager, row.basis): Fraction(row.spec) for row in result.returns}
    engine = {(row.wager, row.basis): Fraction(row.engine) for row in result.returns if row.engine}
    held = hold_to_floor(floor, cases, rules, engine, _known(result, spec.wagers))
    shown = held.short or (held.worst | held.in_engine if held.holds else held.worst)
    return FloorOutcome(held.holds, _lowest(list(shown.values()), floor))


def _lowest(cases: list[Case], floor: Fraction) -> str:
    case = min(cases, key=lambda case: case.figure)
    figure = "at least " * (not case.exact) + percent_below(case.figure, floor)
    return f"{wager_label(case.wager)}, {figure} {case.where}".strip()


def _known(result: Result, wagers: Collection[str]) -> Collection[str]:
    """The wagers that the audit recorded as measured, or as paid by the rules."""
    status = {check.id: check.status for check in result.checks}
    if "pass" in (status.get("rtp.exact"), status.get("rtp.floor")):
        return wagers
    if result.live and status.get("payouts.logged-rounds") == "pass" and status.get("rtp.floor") != "not_tested":
        return [each.wager for each in result.live.wagers]
    return [row.wager for row in result.returns if row.engine]
