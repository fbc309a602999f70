"""The selftest's results, for a terminal or as Markdown."""

from collections.abc import Sequence

from tcpverify.report.text import one_line
from tcpverify.selftest.run import EntryOutcome

_FAULTS = ("Planted fault", "Must be caught by", "Profile", "Outcome", "Findings", "What it is")
_CORRECT = ("Correct", "Profile", "Outcome", "What it is")
_Table = list[tuple[str, ...]]


def as_text(trials: Sequence[EntryOutcome]) -> str:
    return "\n\n".join([*map(_aligned, _tables(trials, "")), *_summary(trials)])


def as_markdown(trials: Sequence[EntryOutcome]) -> str:
    return "\n\n".join([*map(_piped, _tables(trials, "`")), *_summary(trials)])


def _tables(trials: Sequence[EntryOutcome], quote: str) -> list[_Table]:
    faults: _Table = [_FAULTS]
    correct: _Table = [_CORRECT]
    for trial in trials:
        entry = trial.entry
        name = f"{quote}{entry.name}{quote}"
        if entry.catcher:
            findings = str(len(trial.findings)) if entry.one_finding else "-"
            faults.append((name, f"{quote}{entry.catcher}{quote}", entry.profile, trial.outcome, findings, entry.what))
        else:
            correct.append((name, entry.profile, trial.outcome, entry.what))
    return [table for table in (faults, correct) if len(table) > 1]


def _aligned(table: _Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def _piped(table: _Table) -> str:
    heading, *rows = (f"| {' | '.join(row)} |" for row in table)
    return "\n".join([heading, "|---" * len(table[0]) + "|", *rows])


def _summary(trials: Sequence[EntryOutcome]) -> list[str]:
    def share(some: list[EntryOutcome]) -> str:
        return f"{sum(trial.as_expected for trial in some)} of {len(some)}"

    faults = [trial for trial in trials if trial.entry.catcher]
    correct = [trial for trial in trials if not trial.entry.catcher]
    return [
        *(f"{t.outcome}: {t.entry.name}. {one_line(t.detail)}" for t in trials if not t.as_expected),
        f"Faults reported as they must be: {share(faults)}. Correct entries passed: {share(correct)}.",
    ]
