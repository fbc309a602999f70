import re
from xml.etree.ElementTree import parse

import pytest

from tests.brief import brief_audit


@pytest.mark.parametrize(("verdict", "code"), [("pass", 0), ("fail", 1), ("incomplete", 3)])
def test_every_output_gives_the_same_verdict(project, verdict, code):
    out = project / "out"
    done, result = brief_audit(out, "--only", "hands", f"{verdict}.py")
    assert (done.returncode, result["verdict"]) == (code, verdict)

    junit = parse(out / "junit.xml").getroot()
    markdown = (out / "summary.md").read_text()
    page = re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", (out / "report.html").read_text())
    for shown in (done.stdout, junit.find("testsuite/system-out").text, markdown, page):
        assert set(re.findall(r"\b(?:PASS|FAIL|INCOMPLETE)\s+\([^)]*\)", shown)) == {f"{verdict.upper()} (hands only)"}

    assert (junit.get("failures") != "0", junit.get("errors") != "0") == (verdict == "fail", verdict == "incomplete")
    cases = {case.get("name"): [outcome.tag for outcome in case] for case in junit.iter("testcase")}
    for check in result["checks"]:
        untested = ["error"] if check["required"] else ["skipped"]
        assert cases[check["id"]] == {"pass": [], "fail": ["failure"], "not_tested": untested}[check["status"]]
    tally = re.search(r"Checks: (.*)", done.stdout)[1]
    assert tally in markdown
    for status, word in (("pass", "passed"), ("fail", "failed"), ("not_tested", "not tested")):
        count = sum(check["status"] == status for check in result["checks"])
        assert re.findall(rf"(\d+) {word}", tally) == [str(count)] * bool(count)
