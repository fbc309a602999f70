"""report.html in real Chromium."""

import json
import subprocess
from pathlib import Path

import pytest

from tcpverify.report.page import draw_page
from tcpverify.result.reading import read_result
from tests.browser import largest
from tests.report.results import saying
from tests.tools import ROOT, need, unavailable

HERE = Path(__file__).parent
HOSTILE = '"\'></style></title><script>console.log(1)</script><img src="picture.png">' + "W" * 200


def printed_pages(pdf):
    text = subprocess.run([need("pdftotext"), "-layout", pdf, "-"], capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


def opened(result, file, *flags):
    if not (HERE / "node_modules").is_dir():
        unavailable("npm install has not been run in tests/browser")
    file.write_text(draw_page(result), encoding="utf-8")
    command = [need("node"), HERE / "look.js", need("chromium"), file, *flags]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def look(result, file):
    seen = opened(result, file)
    assert seen["requests"] == []
    assert seen["messages"] == []
    assert seen["active"] == 0
    assert seen["sideways"] == 0
    assert seen["violations"] == []
    return seen["text"]


def printed(result, file):
    """The pages on each paper, once page one and the marks on every page are seen to be right."""
    papers = [printed_pages(f"{file}.{paper}.pdf") for paper in ("A4", "Letter")]
    for pages in papers:
        for number, page in enumerate(pages, 1):
            assert page.endswith(f"Test report {result.id} Page {number} of {len(pages)}")
        for words in (result.verdict.upper(), "What was not tested", "not an accredited certificate"):
            assert words in pages[0]
        assert pages[1].startswith("Contents")
        assert "Authorised by" in pages[-1]
        assert f"End of test report {result.id}" in pages[-1]
    return papers


@pytest.mark.parametrize("stored", [ROOT / "reports/samples/fail", HERE / "log-result.json"], ids=["audit", "log"])
def test_a_report_is_accessible_stands_alone_fits_a_phone_and_prints(stored, tmp_path):
    result, file = read_result(stored), tmp_path / "report.html"
    look(result, file)
    printed(result, file)


@pytest.mark.parametrize("make", [largest.audit, largest.log])
def test_the_largest_pass_prints_on_ten_pages(make, tmp_path):
    result, file = make(tmp_path), tmp_path / "report.html"
    assert result.verdict == "pass"
    opened(result, file, "--only-print")
    for pages in printed(result, file):
        assert len(pages) <= 10
        assert all(check.id in " ".join(pages) for check in result.checks)


def test_hostile_text_stays_text(tmp_path):
    assert f"Test report: {HOSTILE}" in look(saying(HOSTILE), tmp_path / "report.html")
