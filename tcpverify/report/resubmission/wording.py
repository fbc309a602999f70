"""A comparison in words, the same for the terminal and the page."""

from tcpverify.result.comparison import Change, ComparedFinding, Comparison


def findings_by_heading(comparison: Comparison) -> dict[str, list[ComparedFinding]]:
    groups = {
        "New": comparison.new,
        "Found again": [each for each in comparison.remaining if not each.untested],
        "Not shown to be fixed": [each for each in comparison.remaining if each.untested],
        "Fixed": comparison.fixed,
    }
    return {heading: findings for heading, findings in groups.items() if findings}


def changes_by_heading(comparison: Comparison) -> dict[str, list[Change]]:
    return {
        "Rules": comparison.rules,
        "Returns": comparison.returns,
        "Item tested": comparison.engine_files,
        "Coverage": comparison.coverage,
    }


def ids_of(finding: ComparedFinding) -> str:
    """Returns such as "F1, was F3"."""
    return ", ".join(filter(None, [finding.new_id, f"was {finding.old_id}" * bool(finding.old_id)]))


def tally(comparison: Comparison) -> str:
    untested = sum(bool(each.untested) for each in comparison.remaining)
    remaining = f"{len(comparison.remaining)} remaining" + f" ({untested} not shown to be fixed)" * bool(untested)
    return f"{len(comparison.fixed)} fixed, {len(comparison.new)} new, {remaining}"
