"""From many p-values to one verdict."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tcpverify.result.shuffle import Attempt, Statistic

if TYPE_CHECKING:  # the batteries load SciPy
    from tcpverify.stats.batteries import Outcomes

BEYOND_CHANCE = 1e-9
LEAST_SAMPLE = 1_000  # fewer decks or deals can fail, but not pass
ALARM, CONFIRMATION = 0.01, 0.001
RETEST_FACTOR = 3
LIKELIHOOD_RATIO = "likelihood ratio against a fair deal, as a power of ten; p is its reciprocal"
_MOST_REASONS = 3
REPEATS = ("repeated decks", "repeated deals")
# By test: another that sees the same fault.
SAME_FAULT = {
    "worst cell": "card by position",
    "card by position, first six": "card by position",
    "player's worst card": "player's cards",
    "dealer's worst card": "dealer's cards",
}
FILE_FAILURE = 0.0001  # a file allows no fresh draw, so one sample decides, with a band of doubt below ALARM


class Rule(NamedTuple):
    words: str
    false_alarm_rate: float


def engine_rule(restartable: bool) -> Rule:
    anew = "from a new start of the engine" if restartable else "over a new connection to the same running engine"
    return Rule(
        "All p-values of a sample are adjusted as one family (Holm). "
        f"The cards pass if none is below {ALARM}, and fail at once if one is below 1 in a billion. "
        f"Otherwise each source that raised an alarm gives a fresh sample, {RETEST_FACTOR} times as large, {anew}, "
        f"and the cards fail if an adjusted p-value of that sample is below {CONFIRMATION}. "
        "An unsound deck, a repeated deck, or cards spread too evenly for chance also fail with no retest.",
        ALARM * CONFIRMATION,
    )


FILE_RULE = Rule(
    "All p-values of the file are adjusted as one family (Holm). "
    f"It passes if none is below {ALARM}, and fails if one is below {FILE_FAILURE}. "
    "Between the two the verdict is incomplete, and a fresh export is needed. "
    "A card twice on one line, a repeated deck, or cards spread too evenly for chance also fail.",
    FILE_FAILURE,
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
            too_rare=outcome.p_if_absent * len(family) >= threshold,
            names_the_cause=outcome.names_the_cause and adjusted < BEYOND_CHANCE,
        )
        for (source, check, outcome), adjusted in zip(family, holm([o.p for *_, o in family]), strict=True)
    ]
    alarm = any(is_alarm(statistic, threshold) for statistic in statistics)
    return Attempt(samples=samples, threshold=threshold, alarm=alarm, statistics=statistics)


def is_alarm(statistic: Statistic, level: float) -> bool:
    return statistic.outright or statistic.adjusted_p < level


def strength(statistic: Statistic) -> tuple[bool, bool, float, float]:
    """A key that sorts the strongest first. Where p is too small to hold, a likelihood ratio still tells."""
    ratio = statistic.value * (statistic.law == LIKELIHOOD_RATIO)
    return not statistic.names_the_cause, not statistic.outright, statistic.p, -ratio


def to_retest(first: Attempt) -> list[str]:
    """Returns the sources that raised an alarm, and have not failed already."""
    failed = {s.source for s in failures([first])}
    return list(dict.fromkeys(s.source for s in alarms(first) if s.source not in failed))


def failures(attempts: Sequence[Attempt]) -> list[Statistic]:
    """Returns what fails an engine, strongest first: the statistics that need no retest, and those confirmed."""
    found = [s for attempt in attempts for s in attempt.statistics if is_alarm(s, BEYOND_CHANCE)]
    failed = {s.source for s in found}  # these get no retest, so one sample must do for their other tests
    found += (
        [s for s in attempts[0].statistics if s.source in failed and s.adjusted_p < ALARM * CONFIRMATION]
        if found
        else []
    )
    found += [s for retest in attempts[1:] for s in alarms(retest)]
    return sorted({(s.source, s.name): s for s in found}.values(), key=strength)


def file_failures(attempt: Attempt) -> list[Statistic]:
    """Returns the statistics that fail a file judged at ALARM, strongest first."""
    return sorted((s for s in attempt.statistics if is_alarm(s, FILE_FAILURE)), key=strength)


def alarms(attempt: Attempt) -> list[Statistic]:
    """Returns the statistics that fail outright or are too unlikely to pass by themselves, strongest first."""
    return sorted((s for s in attempt.statistics if is_alarm(s, attempt.threshold)), key=strength)


def reasons(statistics: Sequence[Statistic]) -> str:
    """Returns what is off, in a few sentences. Each fault is told once, by the first statistic that shows it."""
    details: dict[object, str] = {}
    for each in [each for each in statistics if each.names_the_cause][:1] or statistics:  # the rest follow from it
        fault: object = each.check if each.outright else (each.source, SAME_FAULT.get(each.name, each.name))
        if each.law == LIKELIHOOD_RATIO:  # circumstances go together, so only the one that fits best is told
            fault = each.source
        details.setdefault(fault, each.detail)
    told = list(dict.fromkeys(details.values()))[:_MOST_REASONS]
    return " ".join(f"{detail[:1].upper()}{detail[1:]}." for detail in told)
