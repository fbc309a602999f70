"""Puts a comparison together."""

from collections.abc import Iterator

from tcpverify.report import summary
from tcpverify.report.resubmission import differences
from tcpverify.report.resubmission.findings import sort_findings
from tcpverify.report.stored import Stored, digest
from tcpverify.result.comparison import Compared, Comparison
from tcpverify.result.model import Result


def compare(earlier: Stored, later: Stored | Result) -> Comparison:
    """`later` is a bare result if it is to hold the comparison."""
    old, new = earlier.result, later.result if isinstance(later, Stored) else later
    stored = [each for each in (earlier, later) if isinstance(each, Stored)]
    comparison = Comparison(
        old_result=_named(old, digest(earlier.record)),
        new_result=_named(new, digest(later.record) if isinstance(later, Stored) else ""),
        rules=[*map(differences.narrowed, differences.between(differences.rules, old, new))],
        returns=differences.between(differences.returns, old, new),
        engine_files=differences.between(differences.item, old, new),
        coverage=differences.between(differences.coverage, old, new),
    )
    sort_findings(old, new, comparison)
    altered = "NOT VERIFIED: the result of {} does not match the manifest beside it, so do not rely on this comparison."
    comparison.cautions = [altered.format(each.result.id) for each in stored if each.altered]
    comparison.cautions += _cautions(old, new, comparison)
    return comparison


def _named(result: Result, sha256: str) -> Compared:
    return Compared(id=result.id, verdict=result.verdict, finished=result.finished, sha256=sha256)


def _cautions(old: Result, new: Result, comparison: Comparison) -> Iterator[str]:
    if old.id == new.id:
        yield "The two are the same report."
    elif old.started > new.finished:
        yield "The result given as the old one is the later of the two."
    if new.verdict == "incomplete" or new.problems:
        yield "The new audit did not test all that it must, so it may have missed a new fault."
    if comparison.rules and (comparison.fixed or any(each.untested for each in comparison.remaining)):
        yield "The rules changed, so a finding may have gone because the rules now allow what the game does."
    elif comparison.fixed and summary.named_files(new) and summary.named_files(old) == summary.named_files(new):
        yield "The engine's files are the same in both, so whatever mended a finding lies outside them."
    if not all(finding.key for finding in (*old.findings, *new.findings)):
        yield "A result from an earlier release has no keys, so findings were matched by check, wording and cost."
