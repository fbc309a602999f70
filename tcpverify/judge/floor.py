"""Holds a game to a floor on return: for the check `rtp.floor`, and for each jurisdiction that a report lists."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from tcpverify.oracle.cases import Case, below, worst_cases
from tcpverify.oracle.returns import Returns


class FloorRuling(NamedTuple):
    """Each mapping is by wager, on the initial basis."""

    worst: dict[str, Case]  # by the rules
    in_engine: dict[str, Case]  # where the engine's return is not the rules'
    short: dict[str, Case]  # known to be under the floor: by the rules, or else in the engine
    unmeasured: list[str]  # these depart from the rules, and their worst case is not the one that was measured
    gaps: list[str]  # those, and the wagers of which too little is known
    holds: bool | None  # None if it is not established


def hold_to_floor(
    floor: Fraction, cases: list[Case], rules: Returns, engine: Returns, known: Collection[str]
) -> FloorRuling:
    """`known` are the wagers that `engine` has a figure for, or that agreed with the rules on every case tried."""
    worst = worst_cases(cases)
    differ = {key[0] for key, figure in engine.items() if figure != rules[key]}
    departing = [wager for wager in worst if wager in differ and (wager, "initial") in engine]
    in_engine = {wager: Case(wager, "initial", engine[wager, "initial"], where="in the engine") for wager in departing}
    short = {wager: case for wager, case in in_engine.items() if case.figure < floor} | below(cases, floor)
    unmeasured = [wager for wager in departing if worst[wager].figure != rules[wager, "initial"]]
    gaps = [wager for wager in worst if wager in unmeasured or wager not in known]
    established = not gaps and all(case.figure >= floor for case in worst.values())
    return FloorRuling(worst, in_engine, short, unmeasured, gaps, False if short else established or None)
