"""The decision rule for files, as checks and problems."""

from tcpverify.checks.base import Check
from tcpverify.result.model import CheckResult
from tcpverify.result.shuffle import Attempt
from tcpverify.stats import decision
from tcpverify.stats.decision import reasons
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION


def file_result(check: Check, attempt: Attempt, cases: int, gap: str) -> CheckResult:
    """`gap` is why the check cannot pass, if it cannot. It can fail all the same."""
    if failures := [s for s in decision.file_failures(attempt) if s.check == check.id]:
        return check.result("fail", cases=cases, detail=reasons(failures))
    if doubts := [s for s in decision.file_doubts(attempt) if s.check == check.id]:
        detail = f"Too unlikely to pass, but not enough to fail. {reasons(doubts)}"
        return check.result("error", cases=cases, detail=detail)
    if not gap and not any(statistic.check == check.id for statistic in attempt.statistics):
        gap = "The sample was too small for any of its tests."
    return check.result("not_tested" if gap else "pass", cases=cases, detail=gap)


def too_few_dealers(shown: int) -> str:
    if shown >= LEAST_FOR_APPROXIMATION:
        return ""
    return (
        f"No fault showed in the player's cards, but {shown:,} deals show the dealer's hand, "
        f"and {LEAST_FOR_APPROXIMATION:,} are needed."
    )


def doubts(attempt: Attempt) -> list[str]:
    if not decision.file_doubts(attempt) or decision.file_failures(attempt):
        return []
    return [
        "A test raised an alarm, as up to 1 fair file in 100 does. "
        "Export a fresh sample, if possible three times as large, and test that alone."
    ]
