"""summary.md: the verdict and its reasons, short enough for a CI job's page."""

import re
from collections.abc import Iterator

from tcpverify.report import monitoring, summary
from tcpverify.report.clauses import jurisdiction_lines
from tcpverify.report.cost import favours
from tcpverify.report.gate import gate_lines
from tcpverify.report.text import one_line
from tcpverify.result.model import Result

_MOST_ITEMS = 20  # under one heading
_LONGEST_ITEM = 600


def draw_markdown(result: Result) -> str:
    blocks = [f"## tcpverify: {_escaped(summary.headline(result))}", summary.meaning(result)]
    # The cautions on a file may quote it, or the flags that it was read with.
    theirs = result.cautions if result.inputs else []
    blocks += [f"**{_quoted(notice) if notice in theirs else notice}**" for notice in summary.notices(result)]
    facts = summary.subject(result) | {"Report": result.id}
    blocks.append("\n".join(f"- {name}: {_quoted(fact)}" for name, fact in facts.items() if fact))
    for heading, items in _sections(result):
        lines = [f"- {_quoted(item)}" for item in items[:_MOST_ITEMS]]
        if len(items) > _MOST_ITEMS:
            lines.append(f"- and {len(items) - _MOST_ITEMS} more in the report")
        if lines:
            blocks += [f"### {heading}", "\n".join(lines)]
    if rows := [f"| {_escaped(wager)} | {rules} | {engine} |" for wager, rules, engine in summary.return_rows(result)]:
        blocks += ["### Returns", "\n".join(["| Wager | Rules | Engine |", "|---|--:|--:|", *rows])]
        blocks.append(summary.return_caveat(result))
    blocks.append("This is test evidence, not an accredited certificate. The details are in `report.html`.")
    return "\n\n".join(blocks) + "\n"


def _sections(result: Result) -> Iterator[tuple[str, list[str]]]:
    findings = [f"{each.id} ({each.key or each.check}): {each.sentence} {favours(each)}" for each in result.findings]
    failures = [f"{check.id}: {check.detail or check.title}" for check in summary.unexplained_failures(result)]
    yield "Findings", findings + failures
    yield "Accepted findings", [f"{each.id}: {summary.acceptance(each)}" for each in result.findings if each.accepted]
    yield "The gate", list(gate_lines(result))
    yield "The audit could not finish", result.problems
    yield "Jurisdictions", jurisdiction_lines(result)
    if result.supersedes:
        yield "Resubmission", [summary.superseded(result), *result.supersedes.cautions]
    for heading, reasons in summary.gaps(result).items():
        yield heading, [f"{why} ({', '.join(check.id for check in checks)})" for why, checks in reasons.items()]
    yield "Turnover and return", [line.replace("\n", "; ") for line in monitoring.in_lines(result)]
    yield "Claims", [f"{claim.printed} {summary.claim_outcome(claim)}" for claim in result.claims]
    yield "Notes", result.notes


def _quoted(text: str) -> str:
    """Returns text as a code span, since hosts make links, mentions and emoji even of escaped text."""
    text = one_line(text, _LONGEST_ITEM)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def _escaped(words: str) -> str:
    """Escapes the tool's own words, which an edited result.json could still replace."""
    return re.sub(r"[^\w (),-]|_", lambda mark: f"&#{ord(mark[0])};", one_line(words, _LONGEST_ITEM))
