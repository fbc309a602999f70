"""From many p-values to one verdict."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tcpverify.result.shuffle import Attempt, Statistic

if TYPE_CHECKING:  # the batteries load SciPy
    from tcpverify.stats.batteries import Outcomes

BEYOND_CHANCE = 1e-9
LEAST_SAMPLE = 1_000  # fewer decks or deals can fail, but not pass
ALARM, CONFIRMATION = 0.01, 0.001
RETEST_FACTOR = 3
_MOST_REASONS = 3
# By test: another that sees the same fault.
SAME_FAULT = {
    "worst cell": "card by position",
    "card by position, first six": "card by position",
    "player's worst card": "player's cards",
    "dealer's worst card": "dealer's cards",
}
FALSE_ALARM_RATE = ALARM * CONFIRMATION
DECISION_RULE = (
    "All p-values of a sample are adjusted as one family (Holm). "
    f"The shuffle passes if none is below {ALARM}. Otherwise a fresh sample, {RETEST_FACTOR} times as large, "
    "is drawn once from a new start of the engine, "
    f"and the shuffle fails if an adjusted p-value of that sample is below {CONFIRMATION}. "
    "An unsound deck, a repeated deck, or cards spread too evenly for chance fail with no retest."
)

# A file allows no fresh draw, so one sample decides, with a band of doubt below ALARM.
FILE_FAILURE = 0.0001
FILE_DECISION_RULE = (
    "All p-values of the file are adjusted as one family (Holm). "
    f"It passes if none is below {ALARM}, and fails if one is below {FILE_FAILURE}. "
    "Between the two the verdict is incomplete, and a fresh export is needed. "
    "A card twice on one line, a repeated deck, or cards spread too evenly for chance also fail."
)


def holm(p_values: Sequence[float]) -> list[float]:
    p = np.array(p_values, float)
    order = np.argsort(p)
    p[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return [float(adjusted) for adjusted in p]


def judge(by_source: Mapping[str, "Outcomes"], samples: dict[str, int], threshold: float) -> Attempt:
    """Returns one sample's attempt, with all its outcomes adjusted as one family."""
    family = [
        (source, check, outcome)
        for source, by_check in by_source.items()
        for check, outcomes in by_check.items()
        for outcome in outcomes
    ]
    statistics = [
        Statistic(
            check=check,
            name=outcome.name,
            source=source,
            law=outcome.law,
            value=outcome.value,
            p=outcome.p,
            adjusted_p=adjusted,
            detail=outcome.outright or (outcome.detail if adjusted < threshold else ""),
            outright=bool(outcome.outright),
        )
        for (source, check, outcome), adjusted in zip(family, holm([o.p for *_, o in family]), strict=True)
    ]
    alarm = any(statistic.outright or statistic.adjusted_p < threshold for statistic in statistics)
    return Attempt(samples=samples, threshold=threshold, alarm=alarm, statistics=statistics)


def needs_retest(first: Attempt) -> bool:
    return any(s.adjusted_p < first.threshold and not s.outright for s in first.statistics)


def failures(attempts: Sequence[Attempt]) -> list[Statistic]:
    """Returns what fails an engine: the statistics that need no retest, then those confirmed, strongest first."""
    confirmed = [s for retest in attempts[1:] for s in retest.statistics if s.adjusted_p < retest.threshold]
    outright = {(s.source, s.name): s for attempt in attempts for s in attempt.statistics if s.outright}
    return [*outright.values(), *sorted((s for s in confirmed if not s.outright), key=lambda s: s.p)]


def file_failures(attempt: Attempt) -> list[Statistic]:
    """Returns the statistics that fail a file judged at ALARM, strongest first."""
    failed = (s for s in attempt.statistics if s.outright or s.adjusted_p < FILE_FAILURE)
    return sorted(failed, key=lambda s: (not s.outright, s.p))


def alarms(attempt: Attempt) -> list[Statistic]:
    """Returns the statistics too unlikely to pass by themselves, strongest first."""
    return sorted((s for s in attempt.statistics if s.adjusted_p < attempt.threshold), key=lambda s: s.p)


def reasons(statistics: Sequence[Statistic]) -> str:
    """Returns what is off, in a few sentences. Each fault is told once, by the first statistic that shows it."""
    details: dict[object, str] = {}
    for each in statistics:
        fault = each.check if each.outright else (each.source, SAME_FAULT.get(each.name, each.name))
        details.setdefault(fault, each.detail)
    told = list(dict.fromkeys(details.values()))[:_MOST_REASONS]
    return " ".join(f"{detail[:1].upper()}{detail[1:]}." for detail in told)
