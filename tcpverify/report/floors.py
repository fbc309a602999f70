"""A floor on return against what a result knows of each wager."""

from fractions import Fraction
from typing import NamedTuple

from tcpverify.game.figures import percent_below, share_of
from tcpverify.game.wagers import wager_label
from tcpverify.oracle.cases import Case, below, every_case, worst_cases
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.report import summary
from tcpverify.result.jurisdiction import floor_in_force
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
    departures = {
        row.wager: Case(row.wager, "initial", Fraction(row.engine), where="in the engine")
        for row in result.returns
        if row.basis == "initial" and row.engine and summary.engine_differs(row)
    }
    if short := [*below(cases, floor).values(), *(case for case in departures.values() if case.figure < floor)]:
        return FloorOutcome(False, _lowest(short, floor))
    worst = worst_cases(cases)
    holds = all(case.figure >= floor for case in worst.values()) and _is_borne_out(result, floor, worst)
    return FloorOutcome(holds or None, _lowest(list((worst | departures if holds else worst).values()), floor))


def _lowest(cases: list[Case], floor: Fraction) -> str:
    case = min(cases, key=lambda case: case.figure)
    figure = "at least " * (not case.exact) + percent_below(case.figure, floor)
    return f"{wager_label(case.wager)}, {figure} {case.where}".strip()


def _is_borne_out(result: Result, floor: Fraction, worst: dict[str, Case]) -> bool:
    """Whether the game under test pays every wager by the rules, or was measured in its worst case."""
    assert result.spec
    status = {check.id: check.status for check in result.checks}
    in_force = floor_in_force(result.spec.content.minimum_return, result.jurisdictions)
    if in_force and "rtp.floor" in status:
        checked, passed = share_of(in_force[0]), status["rtp.floor"] == "pass"
        if floor == checked or (passed and floor < checked):
            return passed
    if result.live:
        played = {each.wager for each in result.live.wagers}
        return status.get("payouts.logged-rounds") == "pass" and played >= set(worst)
    measured = {
        row.wager
        for row in result.returns
        if row.basis == "initial" and row.engine and row.wager in worst
        if not summary.engine_differs(row) or worst[row.wager].figure == Fraction(row.spec)
    }
    return status.get("rtp.exact") == "pass" or measured == set(worst)
