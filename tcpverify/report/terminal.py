"""What is printed when an audit or a comparison ends."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from tcpverify.game.figures import listed
from tcpverify.report import live, monitoring, summary
from tcpverify.report.clauses import jurisdiction_lines
from tcpverify.report.cost import cost_rows
from tcpverify.report.counterexample import in_lines
from tcpverify.report.gate import gate_lines
from tcpverify.report.progress import is_terminal
from tcpverify.report.resubmission import wording
from tcpverify.report.text import one_line
from tcpverify.result.comparison import Change, Comparison
from tcpverify.result.model import Result

_COLOURS = {"pass": "green", "fail": "red", "incomplete": "yellow"}
_MOST_ITEMS = 8  # under one heading
_MOST_COMPARED = 200
_LONGEST_ITEM = 600
_SHORT = 60  # characters of a change that is told on one line


def print_summary(result: Result, folder: Path) -> None:
    """Prints the summary. The verdict comes last, where it stays in view."""
    terminal = is_terminal(sys.stdout)
    blocks = [[f"{name + ':':8}{one_line(fact, _LONGEST_ITEM)}" for name, fact in summary.subject(result).items()]]
    for heading, items in _sections(result):
        if items:
            blocks.append([f"{heading}:", *_bullets(items, wrap=terminal)])
    verdict = one_line(summary.headline(result))
    if terminal and not os.environ.get("NO_COLOR"):
        verdict = click.style(verdict, fg=_COLOURS[result.verdict], bold=True)
    report = one_line(str(folder / "report.html"))
    notices = map(one_line, summary.notices(result))
    blocks.append([f"{verdict}: {summary.meaning(result)}", *notices, f"Report: {report}"])
    _print(blocks)


def print_comparison(comparison: Comparison) -> None:
    both = {"Old": comparison.old_result, "New": comparison.new_result}
    blocks = [[one_line(f"{name}: {each.id}, {each.verdict.upper()}, {each.finished}") for name, each in both.items()]]
    sections = {
        heading: [_changed(each) for each in changes]
        for heading, changes in wording.changes_by_heading(comparison).items()
    }
    if unchanged := [heading.lower() for heading, items in sections.items() if not items]:
        blocks.append([f"No change in {listed(unchanged)}."])
    for heading, findings in reversed(wording.findings_by_heading(comparison).items()):
        sections[heading] = [
            f"{wording.ids_of(each)} ({each.key}): {each.sentence}\n{each.untested or each.note}" for each in findings
        ]
    sections["Take care"] = comparison.cautions
    wrap = is_terminal(sys.stdout)
    blocks += [[f"{heading}:", *_bullets(items, wrap, _MOST_COMPARED)] for heading, items in sections.items() if items]
    _print([*blocks, [f"Findings: {wording.tally(comparison)}."]])


def _print(blocks: list[list[str]]) -> None:
    text = "\n\n".join("\n".join(block) for block in blocks)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def _sections(result: Result) -> Iterator[tuple[str, list[str]]]:
    for file in result.inputs:
        yield f"How {one_line(file.name, _LONGEST_ITEM)} was read", [summary.input_rows(file), *file.understood]
    returns = [f"{wager}: rules {rules}, engine {own}" for wager, rules, own in summary.return_rows(result)]
    yield "Returns", returns + [summary.return_caveat(result)] * bool(returns)
    yield "Turnover and return", monitoring.in_lines(result)
    yield "Actual against designed return", live.in_lines(result.live) if result.live else []
    yield "Claims", [f"{claim.printed} {summary.claim_outcome(claim)}" for claim in result.claims]
    yield "Notes", result.notes
    for heading, reasons in summary.gaps(result).items():
        yield heading, [f"{_some([check.id for check in checks])}. {why}" for why, checks in reasons.items()]
    yield "Findings", list(_findings(result))
    if result.played:
        yield "What the engine plays", [result.played.sentence]
    yield "The audit could not finish", result.problems
    yield "Jurisdictions", jurisdiction_lines(result)
    if result.supersedes:
        yield "Resubmission", [summary.superseded(result), *result.supersedes.cautions]
    yield "The gate", list(gate_lines(result))


def _findings(result: Result) -> Iterator[str]:
    for finding in result.findings:
        case = in_lines(finding.counterexample) if finding.counterexample else []
        cost = [f"{name}: {words}" for name, words in cost_rows(finding).items()]
        named = filter(None, [summary.acceptance(finding), finding.key and f"Key: {finding.key}"])
        yield "\n".join([f"{finding.id} ({finding.check}): {finding.sentence}", *named, *case, *cost])
    for check in summary.unexplained_failures(result):
        yield f"{check.id}: {check.detail or check.title}"


def _changed(change: Change) -> str:
    old, new = change.old or "absent", change.new or "absent"
    return f"{change.what}\nwas: {old}\nnow: {new}" if len(old + new) > _SHORT else f"{change.what}: {old}, now {new}"


def _some(ids: list[str]) -> str:
    return ", ".join(ids if len(ids) <= 4 else [*ids[:3], f"and {len(ids) - 3} more"])


def _bullets(items: list[str], wrap: bool, most: int = _MOST_ITEMS) -> Iterator[str]:
    """Every line has a mark before it, so an engine's words cannot pose as a verdict or a CI command."""
    width = max(40, shutil.get_terminal_size().columns - 5) if wrap else sys.maxsize
    for item in items[:most]:
        lines = (one_line(line, _LONGEST_ITEM) for line in item.split("\n")[: 2 * _MOST_ITEMS])
        parts = [part for line in lines for part in textwrap.wrap(line, width, break_on_hyphens=False)]
        for number, part in enumerate(parts):
            yield f"  {'|' if number else '-'} {part}"
    if len(items) > most:
        yield f"  - and {len(items) - most} more in the report"
