"""A sample's statistics in brief: those that raised an alarm, and the rest by the check that they belong to."""

from typing import NamedTuple

from tcpverify.jurisdictions.groups import OF_THE_CARDS
from tcpverify.report.text import sentences
from tcpverify.result.model import Finding, Result
from tcpverify.result.shuffle import Attempt, Statistic
from tcpverify.stats.decision import is_alarm

_MOST_NAMED = 8
_BIASED, _UNFAIR = "The shuffle is biased.", "The cards are not dealt fairly."
# What it means that the statistics of a check fail.
_FAULTS = {
    **dict.fromkeys(("shuffle.card-position", "shuffle.deck-order", "shuffle.ranks-and-suits"), _BIASED),
    **dict.fromkeys(("shuffle.dealt-hands", "shuffle.real-deal", "shuffle.prizes", "shuffle.duplicates"), _UNFAIR),
    **dict.fromkeys(("table.fair-deal", "table.prizes"), _UNFAIR),
    "shuffle.independence": "The deals are not independent.",
    "shuffle.stakes-and-decisions": "The cards depend on the bet or the decision.",
    "shuffle.circumstances": "The cards depend on the circumstances of play.",
    "table.circumstances": "The cards depend on the bet or the circumstances of play.",
}


class Group(NamedTuple):
    check: str
    tests: int
    names: str  # each once, though it may be run on several sources
    least: float  # adjusted p-value
    alarms: int


def in_brief(finding: Finding) -> str:
    """A finding for page one. A statistical one names the fault, and gives only its first figures."""
    if fault := _FAULTS.get(finding.check):
        return " ".join(dict.fromkeys([fault, sentences(finding.sentence)[0]]))
    return "Shuffle: " * (finding.check in OF_THE_CARDS) + finding.sentence


def by_check(attempt: Attempt) -> list[Group]:
    groups: dict[str, list[Statistic]] = {}
    for each in attempt.statistics:
        groups.setdefault(each.check, []).append(each)
    return [
        Group(
            check,
            len(tests),
            _some(list(dict.fromkeys(each.name for each in tests))),
            min(each.adjusted_p for each in tests),
            sum(is_alarm(each, attempt.threshold) for each in tests),
        )
        for check, tests in groups.items()
    ]


def _some(names: list[str]) -> str:
    return "; ".join(names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], "and others"])


def sample_sizes(result: Result) -> dict[str, int]:
    """The decks or deals of every sample together, by source."""
    attempts = result.shuffle.attempts if result.shuffle else []
    sources = dict.fromkeys(source for each in attempts for source in each.samples)
    return {source: size for source in sources if (size := sum(each.samples.get(source, 0) for each in attempts))}
