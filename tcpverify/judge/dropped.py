"""Whether the rows that a file lacks could be why the rest look biased.

Which rows went may depend on their cards. So a test fails a file only if it would still do so with that many rows
put back, holding whatever cards suit the shuffle best. The rows that were really dealt are one such choice, so a fair
file fails no more often than a whole one does.
"""

import sys
from math import exp, lgamma, log

from msgspec.structs import replace

from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import counted
from tcpverify.result.shuffle import ShuffleEvidence, Statistic
from tcpverify.stats import decision

_RULE = "Rows are missing, so a test fails only if it still would with any {} put back. If not, it is undecided."
_CURES = {
    Subject.DECKS: "Correct those lines, or export the file again, and test it with none left out.",
    Subject.LOG: "Test a fresh export in which every row can be read, from a time with few voids or none. In place of "
    "--where, export the rows of that game or table apart, and never pick rows by their cards, decisions or results.",
}


def doubted(evidence: Evidence) -> list[Statistic]:
    """The statistics that would fail a whole file, but that its missing rows could explain; strongest first."""
    cards, missing = evidence.cards, evidence.dropped
    if not (missing and cards and cards.attempts):
        return []
    first = cards.attempts[0]
    rows = max(evidence.log.rows, evidence.log.hands, *first.samples.values())

    def restored(each: Statistic) -> float:
        own = cards.restored.get((each.check, each.name))
        return own(missing) if own else of_any_test(each.p, rows, missing)

    limit = decision.FILE_FAILURE / max(1, len(first.statistics))
    return [each for each in decision.file_failures(first) if restored(each) >= limit]


def of_any_test(p: float, rows: int, missing: int) -> float:
    """For a test with no bound of its own: its p-value, times the number of ways to choose the rows that went."""
    ways = lgamma(rows + missing + 1) - lgamma(rows + 1) - lgamma(missing + 1)
    return exp(min(0, log(max(p, sys.float_info.min)) + ways))


def in_doubt(evidence: Evidence, statistics: list[Statistic]) -> str:
    """What a check says of its doubted statistics."""
    missing = counted(evidence.dropped, "missing row")
    return f"Undecided, as the {missing} may explain what the rest show. {decision.reasons(statistics)}"


def advice(evidence: Evidence) -> str:
    return (
        f"The tests of chance lack the cards of {counted(evidence.dropped, 'row')}. If which rows went depended on "
        "their cards, that alone may be why the rest look biased, so their alarm is left undecided. "
        + _CURES[evidence.subject]
    )


def summary(evidence: Evidence, undecided: list[Statistic]) -> ShuffleEvidence | None:
    """The statistics for the result, with the rule that was applied, and none said to fail that is in doubt."""
    whole = evidence.cards.summary if evidence.cards else None
    if not (whole and evidence.dropped):
        return whole
    first = whole.attempts[0]
    tests = [replace(s, outright=False, names_the_cause=False) if s in undecided else s for s in first.statistics]
    rule = f"{whole.decision_rule} {_RULE.format(counted(evidence.dropped, 'row'))}"
    return replace(whole, attempts=[replace(first, statistics=tests)], decision_rule=rule)
