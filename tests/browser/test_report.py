"""report.html in real Chromium."""

import json
import subprocess
from pathlib import Path

import pytest

from tcpverify.report.page import draw_page
from tcpverify.result.reading import read_result
from tests.report.results import saying
from tests.tools import ROOT, need, unavailable

HERE = Path(__file__).parent
HOSTILE = '"\'></style></title><script>console.log(1)</script><img src="picture.png">' + "W" * 200


def printed_pages(pdf):
    text = subprocess.run([need("pdftotext"), "-layout", pdf, "-"], capture_output=True, check=True).stdout
    return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]


def look(result, file):
    if not (HERE / "node_modules").is_dir():
        unavailable("npm install has not been run in tests/browser")
    file.write_text(draw_page(result), encoding="utf-8")
    command = [need("node"), HERE / "look.js", need("chromium"), file]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert seen["requests"] == []
    assert seen["messages"] == []
    assert seen["active"] == 0
    assert seen["sideways"] == 0
    assert seen["violations"] == []
    return seen["text"]


@pytest.mark.parametrize("stored", [ROOT / "reports/samples/fail", HERE / "log-result.json"], ids=["audit", "log"])
def test_a_report_is_accessible_stands_alone_fits_a_phone_and_prints(stored, tmp_path):
    result, file = read_result(stored), tmp_path / "report.html"
    look(result, file)
    for paper in ("A4", "Letter"):
        pages = printed_pages(f"{file}.{paper}.pdf")
        for number, page in enumerate(pages, 1):
            assert page.endswith(f"Test report {result.id} Page {number} of {len(pages)}")
        for words in (result.verdict.upper(), "What was not tested", "not an accredited certificate"):
            assert words in pages[0]
        assert pages[1].startswith("Contents")
        assert "Authorised by" in pages[-1]
        assert f"End of test report {result.id}" in pages[-1]


def test_hostile_text_stays_text(tmp_path):
    assert f"Test report: {HOSTILE}" in look(saying(HOSTILE), tmp_path / "report.html")
