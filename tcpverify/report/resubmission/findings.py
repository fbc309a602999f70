"""Sorts the findings of two results into fixed, new and remaining."""

from collections.abc import Callable

from tcpverify.report.resubmission.retesting import failed_by, why_not_shown_fixed
from tcpverify.result.comparison import ComparedFinding, Comparison
from tcpverify.result.keys import UNFAIR, split_key
from tcpverify.result.model import Finding, Result


def sort_findings(old: Result, new: Result, into: Comparison) -> None:
    gone, fresh = list(old.findings), list(new.findings)
    passes: dict[str, Callable[[Finding, Finding], bool]] = {
        "": lambda earlier, later: _are_the_same(earlier, later, new),
        "Only part of the earlier finding was found again.": lambda earlier, later: _is_part_of(later, earlier),
    }
    for note, same in passes.items():
        for later in list(fresh):
            if earlier := next((each for each in gone if same(each, later)), None):
                into.remaining.append(_compared(later, old_id=earlier.id, new_id=later.id, note=note))
                gone.remove(earlier)
                fresh.remove(later)
    for later in fresh:
        untried = not any(each.id == later.check and each.status in ("pass", "fail") for each in old.checks)
        into.new.append(_compared(later, new_id=later.id, note="The earlier audit did not test for it." * untried))
    for earlier in gone:
        if larger := next((each for each in fresh if earlier.key and _is_part_of(earlier, each)), None):
            into.remaining.append(_compared(earlier, old_id=earlier.id, note=f"It is now part of {larger.id}."))
            continue
        why = why_not_shown_fixed(earlier, old, new, fresh)
        (into.remaining if why else into.fixed).append(_compared(earlier, old_id=earlier.id, untested=why))


def _compared(finding: Finding, **fields: str) -> ComparedFinding:
    return ComparedFinding(key=finding.key or finding.check, check=finding.check, sentence=finding.sentence, **fields)


def _are_the_same(earlier: Finding, later: Finding, new: Result) -> bool:
    if earlier.key and later.key:
        return earlier.key == later.key
    if UNFAIR in split_key(later.key)[1]:
        return earlier.check in failed_by(later, new)
    costs = [(cost.deals, cost.return_change) for cost in (earlier.cost, later.cost) if cost and cost.exact]
    alike = earlier.sentence == later.sentence or later.key == later.check or (costs[1:] and costs[0] == costs[1])
    return earlier.check == later.check and bool(alike)


def _is_part_of(part: Finding, whole: Finding) -> bool:
    (check, some), (its_check, every) = split_key(part.key), split_key(whole.key)
    return check == its_check and some < every
