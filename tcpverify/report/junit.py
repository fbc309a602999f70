"""junit.xml: one test case a check, and green only when the verdict is a pass."""

from collections import Counter
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tcpverify.game.figures import counted
from tcpverify.report import summary
from tcpverify.report.cost import logged_rows
from tcpverify.report.counterexample import in_lines
from tcpverify.report.text import one_line, visible
from tcpverify.result.model import CheckResult, Result


class GateCase(NamedTuple):
    """One test case, as JUnit and pytest both show it."""

    area: str
    name: str
    outcome: str | None  # "failure", "error" or "skipped"; None if it passed
    message: str
    lines: list[str]


def gate_cases(result: Result) -> list[GateCase]:
    """Returns a case for each check and problem, and one for the verdict if no other shows it."""
    cases = [_check_case(check, result) for check in result.checks]
    for number, problem in enumerate(result.problems, 1):
        cases.append(GateCase("audit", f"audit.problem-{number}", "error", problem, [problem]))
    outcome = "failure" if result.verdict == "fail" else "error"
    if result.verdict != "pass" and all(case.outcome != outcome for case in cases):
        cases.append(GateCase("audit", "audit.verdict", outcome, summary.meaning(result), []))
    return [case._replace(message=one_line(case.message), lines=list(map(visible, case.lines))) for case in cases]


def draw_junit(result: Result) -> str:
    cases = gate_cases(result)
    name = f"tcpverify{' reference engine' * summary.is_reference(result)}: {summary.scoped_verdict(result)}"
    counts = Counter(case.outcome for case in cases)
    root = Element("testsuites", name=one_line(name), tests=str(len(cases)))
    root.attrib |= {"failures": str(counts["failure"]), "errors": str(counts["error"])}
    suite = SubElement(
        root, "testsuite", root.attrib, skipped=str(counts["skipped"]), timestamp=one_line(result.started)
    )
    suite.extend([_properties(result), *map(_element, cases)])
    if notices := summary.notices(result):
        said = [f"{summary.headline(result)}: {summary.meaning(result)}", *notices]
        SubElement(suite, "system-out").text = "\n".join(map(one_line, said))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _check_case(check: CheckResult, result: Result) -> GateCase:
    untested = "error" if summary.is_needed(check, result) else "skipped"
    outcome = {"pass": None, "fail": "failure", "error": "error", "not_tested": untested}[check.status]
    lines = [check.title, f"Rule: {check.rule}", f"Method: {check.method}", counted(check.cases, "case")]
    for finding in (each for each in result.findings if each.check == check.id or each.id in check.caused_by):
        lines.append(f"{finding.id}: {finding.sentence}")
        lines += [f"{name}: {words}" for name, words in logged_rows(finding.rounds).items()] if finding.rounds else []
    for case in check.counterexamples:
        lines += ["", *in_lines(case)]
    message = f"{summary.STATUS_WORDS[check.status]}: {check.detail or check.title}"
    return GateCase(summary.area_of(check), check.id, outcome, message, lines)


def _element(case: GateCase) -> Element:
    element = Element("testcase", classname=one_line(f"tcpverify.{case.area}"), name=one_line(case.name))
    if case.outcome:
        SubElement(element, case.outcome, message=case.message).text = "\n".join(case.lines)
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
        **{f"caution-{number}": caution for number, caution in enumerate(result.cautions, 1)},
    }
    properties = Element("properties")
    for name, value in values.items():
        if value:
            SubElement(properties, "property", name=name, value=one_line(value))
    return properties
