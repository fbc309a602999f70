"""summary.md: the verdict and its reasons, short enough for a CI job's page."""

import re
from collections.abc import Iterator

from tcpverify.game.wagers import wager_label
from tcpverify.report import summary
from tcpverify.report.text import one_line
from tcpverify.result.model import Result

_MOST_ITEMS = 20  # under one heading
_LONGEST_ITEM = 600


def draw_markdown(result: Result) -> str:
    blocks = [f"## tcpverify: {_escaped(summary.headline(result))}", summary.meaning(result)]
    blocks += [f"**{notice}**" for notice in summary.notices(result)]
    blocks.append("\n".join(f"- {name}: {_quoted(fact)}" for name, fact in _facts(result).items() if fact))
    for heading, items in _sections(result):
        lines = [f"- {_quoted(item)}" for item in items[:_MOST_ITEMS]]
        if len(items) > _MOST_ITEMS:
            lines.append(f"- and {len(items) - _MOST_ITEMS} more in the report")
        if lines:
            blocks += [f"### {heading}", "\n".join(lines)]
    if rows := list(_returns(result)):
        blocks += ["### Returns", "\n".join(["| Wager | Rules | Engine |", "|---|--:|--:|", *rows])]
    blocks.append("This is test evidence, not an accredited certificate. The details are in `report.html`.")
    return "\n\n".join(blocks) + "\n"


def _facts(result: Result) -> dict[str, str]:
    return {
        "Game": result.spec.content.name if result.spec else "",
        "Engine": summary.engine_name(result),
        "File": summary.input_names(result),
        "Scope": ", ".join(result.scope) + summary.profile_aside(result),
        "Checks": summary.tally(result.checks),
        "Report": result.id,
    }


def _sections(result: Result) -> Iterator[tuple[str, list[str]]]:
    findings = [f"{finding.id} ({finding.check}): {finding.sentence}" for finding in result.findings]
    failures = [f"{check.id}: {check.detail or check.title}" for check in summary.unexplained_failures(result)]
    yield "Findings", findings + failures
    yield "The audit could not finish", result.problems
    for heading, reasons in summary.gaps(result).items():
        yield heading, [f"{why} ({', '.join(check.id for check in checks)})" for why, checks in reasons.items()]
    yield "Claims", [f"{claim.printed} {summary.claim_outcome(claim)}" for claim in result.claims]
    yield "Notes", result.notes


def _returns(result: Result) -> Iterator[str]:
    for row in result.returns:
        if row.basis == "initial":
            engine = summary.as_percent(row.engine) if row.engine else "not established"
            engine += " (differs)" * summary.engine_differs(row)
            yield f"| {_escaped(wager_label(row.wager))} | {summary.as_percent(row.spec)} | {engine} |"


def _quoted(text: str) -> str:
    """As a code span. Escapes are not enough: hosts make links, mentions and emoji even of escaped text."""
    text = one_line(text, _LONGEST_ITEM)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _escaped(words: str) -> str:
    """For the tool's own words, which an edited result.json could still replace."""
    return re.sub(r"[^\w (),-]|_", lambda mark: f"&#{ord(mark[0])};", one_line(words, _LONGEST_ITEM))
