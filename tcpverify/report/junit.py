"""junit.xml: one test case a check, and green only when the verdict is a pass."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tcpverify.report import summary
from tcpverify.report.counterexample import in_lines
from tcpverify.report.text import counted, one_line, visible
from tcpverify.result.model import CheckResult, Result


def draw_junit(result: Result) -> str:
    cases = [_check_case(check, result) for check in result.checks]
    for number, problem in enumerate(result.problems, 1):
        cases.append(_case("audit", f"audit.problem-{number}", "error", problem, [problem]))
    if not _shows_verdict(cases, result):
        outcome = "failure" if result.verdict == "fail" else "error"
        cases.append(_case("audit", "audit.verdict", outcome, summary.meaning(result), []))

    name = f"tcpverify{' reference engine' * summary.is_reference(result)}: {summary.headline(result)}"
    totals = {
        "name": one_line(name),
        "tests": str(len(cases)),
        "failures": str(_count(cases, "failure")),
        "errors": str(_count(cases, "error")),
    }
    root = Element("testsuites", totals)
    suite = SubElement(
        root, "testsuite", totals, skipped=str(_count(cases, "skipped")), timestamp=one_line(result.started)
    )
    suite.extend([_properties(result), *cases])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _check_case(check: CheckResult, result: Result) -> Element:
    outcome = {
        "pass": None,
        "fail": "failure",
        "error": "error",
        "not_tested": "error" if summary.is_needed(check, result) else "skipped",
    }[check.status]
    findings = [
        f"{finding.id}: {finding.sentence}"
        for finding in result.findings
        if finding.check == check.id or finding.id in check.caused_by
    ]
    lines = [check.title, f"Rule: {check.rule}", f"Method: {check.method}", counted(check.cases, "case")]
    lines += findings
    for case in check.counterexamples:
        lines += ["", *in_lines(case)]
    message = f"{summary.STATUS_WORDS[check.status]}: {check.detail or check.title}"
    return _case(summary.area_of(check), check.id, outcome, message, lines)


def _case(area: str, name: str, outcome: str | None, message: str, lines: list[str]) -> Element:
    case = Element("testcase", classname=one_line(f"tcpverify.{area}"), name=one_line(name))
    if outcome:
        SubElement(case, outcome, message=one_line(message)).text = "\n".join(map(visible, lines))
    return case


def _count(cases: list[Element], outcome: str) -> int:
    return sum(case.find(outcome) is not None for case in cases)


def _shows_verdict(cases: list[Element], result: Result) -> bool:
    return result.verdict == "pass" or _count(cases, "failure" if result.verdict == "fail" else "error") > 0


def _properties(result: Result) -> Element:
    values = {
        "verdict": summary.headline(result),
        "scope": ",".join(result.scope),
        "profile": result.profile,
        "game": result.spec.content.name if result.spec else "",
        "engine": summary.engine_name(result),
        "file": summary.input_names(result),
        "report": result.id,
    }
    properties = Element("properties")
    for name, value in values.items():
        if value:
            SubElement(properties, "property", name=name, value=one_line(value))
    return properties
