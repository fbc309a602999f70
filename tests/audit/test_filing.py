"""The papers that go with a report: help text, addresses, versions and the filed PDF."""

import ctypes
import hashlib
import json
import re
import subprocess
import tomllib
from unittest.mock import Mock

import hypothesis
import pytest

from tcpverify.auditing.heading import LIBRARIES
from tcpverify.game.errors import InputError
from tcpverify.report.folder import write_folder
from tcpverify.report.pdf import Printer
from tests.brief import run
from tests.report.results import passing
from tests.tools import ROOT, WINDOWS, need

NO_FILE = ctypes.FormatError(2).rstrip(".") if WINDOWS else "No such file"  # in the system's own words
SPEC_ONLY = ("audit", "--only", "spec", "--out", "out")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_help_text_addresses_and_versions_reach_the_report(here):
    (here / "help.html").write_bytes(b"<p>Ties push.")
    addresses = ("--tester-address", "1 Example St\nExampletown", "--customer-address", "<i>2", "--location", "Room 3")
    assert run(*SPEC_ONLY, "--help-text", "help.html", *addresses).returncode == 0
    result, page = json.loads((here / "out/result.json").read_text()), (here / "out/report.html").read_text("utf-8")
    digest = hashlib.sha256(b"<p>Ties push.").hexdigest()
    assert result["help_text"] == [{"path": "help.html", "sha256": digest}]
    assert result["software"]["hypothesis"] == hypothesis.__version__
    for shown in (digest, "Exampletown", "&lt;i&gt;2", "Room 3", result["software"]["Python"], hypothesis.__version__):
        assert shown in page


def test_every_dependency_has_its_version_recorded():
    required = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert sorted(LIBRARIES) == sorted(re.match(r"[\w-]+", each)[0] for each in required if ";" not in each)


@pytest.mark.parametrize(("name", "said"), [("none.txt", NO_FILE), (".", "not a plain file"), ("empty", "is empty")])
def test_help_text_that_cannot_be_digested_is_refused(name, said, here):
    (here / "empty").touch()
    done = run(*SPEC_ONLY, "--help-text", name)
    assert (done.returncode, said in done.stderr, (here / "out").exists()) == (2, True, False)


def test_the_pdf_is_inside_the_signed_manifest(here):
    need("chromium")
    run("keygen")
    assert run(*SPEC_ONLY, "--pdf", "--sign", "tcpverify.key").returncode == 0
    text = subprocess.run([need("pdftotext"), "out/report.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert f"End of test report {json.loads((here / 'out/result.json').read_text())['id']}" in text
    assert run("verify", "out", "--key", "tcpverify.key.pub").returncode == 0
    with (here / "out/report.pdf").open("ab") as file:
        file.write(b"\n")
    assert "report.pdf has changed" in run("verify", "out", "--key", "tcpverify.key.pub").stdout


@pytest.mark.parametrize(
    ("browser", "said"), [("", "None was found"), ("none", "no program"), ("true", "printed no PDF")]
)
def test_a_missing_browser_is_named_before_the_audit_starts(browser, said, here, monkeypatch):
    monkeypatch.setenv("TCPVERIFY_BROWSER", need(browser) if browser == "true" else browser)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("tcpverify.report.pdf._BROWSERS", ["chromium"])
    done = run(*SPEC_ONLY, "--pdf")
    assert (done.returncode, (here / "out").exists()) == (2, False)
    assert "needs Chromium" in done.stderr
    assert said in done.stderr


def test_an_earlier_pdf_goes_with_its_result_and_a_users_own_is_left(here):
    printer = Mock(Printer, print=lambda page: b"%PDF-")
    write_folder(passing(), here, printer=printer)
    write_folder(passing(), here)
    assert sorted(path.name for path in here.glob("**/report.*")) == ["report.html"]
    (here / "report.pdf").write_bytes(b"mine")
    write_folder(passing(), here)
    with pytest.raises(InputError, match=r"would replace report\.pdf"):
        write_folder(passing(), here, printer=printer)
    assert (here / "report.pdf").read_bytes() == b"mine"


def test_a_browser_that_fails_at_the_end_costs_only_the_pdf(here):
    with pytest.raises(InputError, match=r"No PDF\. The result, whose verdict is pass, is saved"):
        write_folder(passing(), here, printer=Mock(Printer, print=Mock(side_effect=InputError("No PDF."))))
    assert run("verify", here).returncode == 0
