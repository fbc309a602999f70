"""junit.xml: one test case a check, and green only when the verdict is a pass."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from msgspec.structs import replace

from tcpverify.game.figures import counted
from tcpverify.report import summary
from tcpverify.report.cost import favours, logged_rows
from tcpverify.report.counterexample import in_lines
from tcpverify.report.text import one_line, visible
from tcpverify.result.model import CheckResult, Finding, Result, exit_code, findings_behind, only_accepted

# GitLab and Jenkins follow a test from run to run by its suite's name, so that says nothing of the run.
_SUITE = "tcpverify checks"
_RED = ("failure", "error")


class GateCase(NamedTuple):
    """One test case, as JUnit and pytest both show it."""

    area: str
    name: str
    outcome: str | None  # "failure", "error" or "skipped"; None if it passed
    message: str
    lines: list[str]
    accepted: str = ""  # for a failure that does not stop the gate: why, by whom and until when

    @property
    def stops_the_gate(self) -> bool:
        return self.outcome in _RED and not self.accepted


def gate_cases(result: Result) -> list[GateCase]:
    """Returns a case for each check, problem and stale acceptance, and one for the verdict if no other shows it."""
    cases = [_check_case(check, result) for check in result.checks]
    for number, problem in enumerate(result.problems, 1):
        cases.append(GateCase("audit", f"audit.problem-{number}", "error", problem, [problem] * ("\n" in problem)))
    if result.verdict != "pass":
        verdict = _verdict_case(result)
        unshown = all(case.outcome != verdict.outcome for case in cases)
        if unshown or (verdict.stops_the_gate and not any(case.stops_the_gate for case in cases)):
            cases.append(verdict)
    for number, stale in enumerate(result.acceptances.stale if result.acceptances else (), 1):
        cases.append(GateCase("audit", f"audit.acceptance-{number}", "failure", stale, []))
    return [
        case._replace(
            message=one_line(case.message), lines=list(map(visible, case.lines)), accepted=one_line(case.accepted)
        )
        for case in cases
    ]


def draw_junit(result: Result) -> str:
    cases = gate_cases(result)
    counts = Counter(case.outcome for case in cases)
    root = Element("testsuites", name=_SUITE, tests=str(len(cases)))
    root.attrib |= {"failures": str(counts["failure"]), "errors": str(counts["error"])}
    with suppress(ValueError, TypeError):  # a stored result's times are only text
        taken = datetime.fromisoformat(result.finished) - datetime.fromisoformat(result.started)
        root.set("time", f"{max(0, taken.total_seconds()):.0f}")
    suite = SubElement(
        root, "testsuite", root.attrib, skipped=str(counts["skipped"]), timestamp=one_line(result.started)
    )
    suite.extend([_properties(result), *map(_element, cases)])
    SubElement(suite, "system-out").text = "\n".join(verdict_lines(result))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def verdict_lines(result: Result) -> list[str]:
    return list(map(one_line, [f"{summary.headline(result)}: {summary.meaning(result)}", *summary.notices(result)]))


def _check_case(check: CheckResult, result: Result) -> GateCase:
    untested = "error" if summary.is_needed(check, result) else "skipped"
    outcome = {"pass": None, "fail": "failure", "error": "error", "not_tested": untested}[check.status]
    behind = findings_behind(check, result)
    findings = [each for each in result.findings if each in behind or each.id in check.obscured_by]
    lines = [check.title, f"Rule: {check.rule}", f"Method: {check.method}", counted(check.cases, "case")]
    lines += _finding_lines(findings)
    for case in check.counterexamples:
        lines += ["", *in_lines(case)]
    message = f"{summary.status_word(check)}: {check.detail or check.title}"
    accepted = _acceptances(findings) if outcome in _RED and only_accepted(result, check) else ""
    return GateCase(summary.area_of(check), check.id, outcome, message, lines, accepted)


def _verdict_case(result: Result) -> GateCase:
    failed = [check for check in result.checks if check.status == "fail"]
    shown = [each for check in failed for each in findings_behind(check, result)]
    unshown = [each for each in result.findings if each not in shown]
    outcome = "failure" if result.verdict == "fail" else "error"
    # A stale entry has a case of its own.
    accepted = "" if exit_code(replace(result, acceptances=None)) else _acceptances(result.findings)
    return GateCase("audit", "audit.verdict", outcome, summary.meaning(result), [*_finding_lines(unshown)], accepted)


def _finding_lines(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"{finding.id}: {finding.sentence}"
        yield favours(finding)
        if finding.key:
            yield f"Key: {finding.key}"
        if finding.accepted:
            yield summary.acceptance(finding)
        if finding.rounds:
            yield from (f"{name}: {words}" for name, words in logged_rows(finding.rounds).items())


def _acceptances(findings: list[Finding]) -> str:
    return "; ".join(f"{finding.id}: {summary.acceptance(finding)}" for finding in findings)


def _element(case: GateCase) -> Element:
    # Checks are judged together from shared evidence, so the time is all the suite's.
    element = Element("testcase", classname=one_line(f"tcpverify.{case.area}"), name=one_line(case.name), time="0")
    if case.outcome:
        # GitLab shows only the text.
        SubElement(element, case.outcome, message=case.message).text = "\n".join([case.message, *case.lines])
    return element


def _properties(result: Result) -> Element:
    values = {
        "verdict": summary.headline(result),
        "evidence": result.evidence,
        "reach": summary.reach(result),
        "scope": ",".join(result.scope),
        "profile": result.profile,
        "game": result.spec.content.name if result.spec else "",
        "engine": summary.engine_name(result),
        "file": summary.input_names(result),
        "report": result.id,
        "timing": "The suite's time is the whole run's. Checks are not timed one by one, so each has 0.",
        **{f"caution-{number}": caution for number, caution in enumerate(result.cautions, 1)},
    }
    properties = Element("properties")
    for name, value in values.items():
        if value:
            SubElement(properties, "property", name=name, value=one_line(value))
    return properties
