"""The summary printed when an audit ends."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from tcpverify.report import live, monitoring, summary
from tcpverify.report.cost import cost_rows
from tcpverify.report.counterexample import in_lines
from tcpverify.report.progress import is_terminal
from tcpverify.report.text import one_line
from tcpverify.result.model import Result

_COLOURS = {"pass": "green", "fail": "red", "incomplete": "yellow"}
_MOST_ITEMS = 8  # under one heading
_LONGEST_ITEM = 600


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
    text = "\n\n".join("\n".join(block) for block in blocks)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def _sections(result: Result) -> Iterator[tuple[str, list[str]]]:
    for file in result.inputs:
        yield f"How {one_line(file.name, _LONGEST_ITEM)} was read", [summary.input_rows(file), *file.understood]
    yield "Returns", [f"{wager}: rules {rules}, engine {own}" for wager, rules, own in summary.return_rows(result)]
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


def _findings(result: Result) -> Iterator[str]:
    for finding in result.findings:
        case = in_lines(finding.counterexample) if finding.counterexample else []
        cost = [f"{name}: {words}" for name, words in cost_rows(finding).items()]
        yield "\n".join([f"{finding.id} ({finding.check}): {finding.sentence}", *case, *cost])
    for check in summary.unexplained_failures(result):
        yield f"{check.id}: {check.detail or check.title}"


def _some(ids: list[str]) -> str:
    return ", ".join(ids if len(ids) <= 4 else [*ids[:3], f"and {len(ids) - 3} more"])


def _bullets(items: list[str], wrap: bool) -> Iterator[str]:
    """Every line has a mark before it, so an engine's words cannot pose as a verdict or a CI command."""
    width = max(40, shutil.get_terminal_size().columns - 5) if wrap else sys.maxsize
    for item in items[:_MOST_ITEMS]:
        lines = (one_line(line, _LONGEST_ITEM) for line in item.split("\n")[: 2 * _MOST_ITEMS])
        parts = [part for line in lines for part in textwrap.wrap(line, width, break_on_hyphens=False)]
        for number, part in enumerate(parts):
            yield f"  {'|' if number else '-'} {part}"
    if len(items) > _MOST_ITEMS:
        yield f"  - and {len(items) - _MOST_ITEMS} more in the report"
