"""One faulty shuffle trips many tests. This picks the check that names the cause."""

from collections.abc import Sequence

from tcpverify.checks import shuffle_checks as checks
from tcpverify.result.model import CheckResult
from tcpverify.result.shuffle import ShuffleEvidence

_APART = (checks.ANSWERS.id, checks.FRESH_STARTS.id)
# Any strong bias also makes deals repeat, so repeats name the cause only when nothing else shows it as plainly.
_STATISTICAL = [
    check.id for check in (*checks.CHECKS, checks.RANKS_AND_SUITS) if check.id not in (*_APART, checks.INTEGRITY.id)
]
_STATISTICAL.sort(key=checks.DUPLICATES.id.__eq__)


def shuffle_cause(results: Sequence[CheckResult], evidence: ShuffleEvidence | None) -> dict[str, str]:
    """For each check that fails only as a consequence, the check that it follows from."""
    failed = {result.id for result in results if result.status == "fail"}
    tripped = [check for check in _STATISTICAL if check in failed]
    statistics = [each for attempt in (evidence.attempts if evidence else []) for each in attempt.statistics]
    if checks.INTEGRITY.id in failed:
        cause = checks.INTEGRITY.id  # unsound rows are left out, which biases the rest
    elif {checks.FRESH_STARTS.id, checks.DUPLICATES.id} <= failed:
        cause = checks.FRESH_STARTS.id  # seeded afresh for every deck
    elif telling := [each for each in statistics if each.check in tripped]:
        # Far into the tail, sizes of p mean little, so the plainest symptom is named.
        cause = min(telling, key=lambda s: (not s.outright, max(s.p, 1e-30), _STATISTICAL.index(s.check))).check
    else:
        return {}
    return {check: cause for check in tripped if check != cause}
