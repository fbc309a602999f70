"""The checks that a finding fails beside its own."""

from typing import NamedTuple

from tcpverify.result.model import CheckResult, Finding, Result


class Consequences(NamedTuple):
    certain: list[CheckResult]
    shared: list[CheckResult]  # failed by several faults together, and perhaps not by this one alone


def of(finding: Finding, result: Result) -> Consequences:
    failed = [check for check in result.checks if finding.id in check.caused_by and check.id != finding.check]
    shared = [check for check in failed if len(check.caused_by) > 1 and _may_pass_with_only(finding, check)]
    return Consequences([check for check in failed if check not in shared], shared)


def _may_pass_with_only(finding: Finding, check: CheckResult) -> bool:
    """A return is measured with all its faults at once, so a check on it cites every fault in the wagers concerned."""
    if check.id == "rtp.exact":
        return finding.cost is not None and not finding.cost.return_change
    return check.id in ("rtp.claim", "rtp.floor")
