import json
import re
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import msgspec
import pytest

from tcpverify import pytest_plugin
from tests.gate.test_build_log import COMMANDS, obeyed
from tests.report.results import check, passing
from tests.report.test_junit import finding
from tests.tools import ROOT, pytest_environment

HANDS = ("--tcpverify-only=hands", "--tcpverify-profile=quick")


def run_pytest(*args):
    command = [sys.executable, "-m", "pytest", "-v", "-rs", "-p", "no:hypothesispytest", *args]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=pytest_environment())


def run_on(project, result, *args):
    """Runs pytest on an audit that gives this result."""
    (project / "result.json").write_bytes(msgspec.json.encode(result))
    (project / "conftest.py").write_text(
        "import pathlib, sys, types\nfrom tcpverify.result.reading import read_result\n"
        "stored = read_result(pathlib.Path('result.json'))\n"
        "sys.modules['tcpverify.api'] = types.SimpleNamespace(audit=lambda **settings: stored)\n"
    )
    return run_pytest("--tcpverify-engine=any.py", *args)


def tie_fails(accepted):
    checks = [
        check("hands.ordering"),
        check("payouts.ties", "fail", detail=COMMANDS),
        check("payouts.wallet", "not_tested", required=False, detail=f"{COMMANDS} " * 20),
    ]
    return passing(verdict="fail", checks=checks, findings=[finding("F1", "payouts.ties", accepted)])


def test_no_selection_hides_a_failure(project):
    done = run_on(project, tie_fails(accepted=False), "-k", "ordering")
    assert (done.returncode, re.findall(r"::(\S+) FAILED", done.stdout)) == (1, ["audit.verdict"])
    assert obeyed(done.stdout) == []


def test_a_failure_that_never_runs_is_not_green(project):
    done = run_on(project, tie_fails(accepted=False), "--collect-only")
    assert (done.returncode, "pytest exits with 1" in done.stdout) == (1, True)


def test_an_accepted_failure_is_expected_and_the_verdict_stays(project):
    done = run_on(project, tie_fails(accepted=True), "-vv", "-rsx")
    assert (done.returncode, "payouts.ties XFAIL" in done.stdout, "\nFAIL" in done.stdout) == (0, True, True)
    assert (
        'F1: Still a fault. Accepted by QA until 2027-03-31. Their reason, not checked: "Fixed in 2.4"' in done.stdout
    )
    assert ("warning]b" in done.stdout, obeyed(done.stdout)) == (True, [])


def test_a_pytest_older_than_the_extra_is_told_so_only_if_it_asks(monkeypatch):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    oldest = extras["pytest"][0].removeprefix("pytest>=")
    monkeypatch.setattr(pytest, "__version__", "6.2.5")
    pytest_plugin.pytest_configure(SimpleNamespace(getoption={}.get))
    with pytest.raises(pytest.UsageError, match=f"needs pytest {oldest} or later, and this is 6.2.5"):
        pytest_plugin.pytest_configure(SimpleNamespace(getoption={"tcpverify": True}.get))


def test_each_check_is_a_test_and_workers_share_one_audit(project):
    (project / "tcpverify.toml").write_text('engine = "fail.py"\nout = "out"\njobs = 1')
    done = run_pytest("--tcpverify", *HANDS, "-n", "2")
    assert done.returncode == 1
    checks = json.loads((project / "out" / "result.json").read_text())["checks"]
    words = {"pass": "PASSED", "fail": "FAILED"}
    assert sorted(re.findall(r"\] (\w+) tcpverify::(\S+)", done.stdout)) == sorted(
        (words[check["status"]], check["id"]) for check in checks
    )
    assert (project / "starts").read_text() == "x"
    assert "FAIL (hands only)" in done.stdout


def test_a_pass_passes_beside_the_users_own_tests(project):
    (project / "test_mine.py").write_text("def test_mine():\n    assert True\n")
    (project / "game").mkdir()
    (project / "game" / "gate.toml").write_text('engine = "../pass.py"')
    done = run_pytest("--tcpverify-config=game/gate.toml", *HANDS, "-k", "mine or ordering")
    assert (project / "game" / "starts").exists()
    assert done.returncode == 0
    assert re.findall(r"::(\S+) PASSED", done.stdout) == ["test_mine", "hands.ordering"]
    assert "PASS (hands only)" in done.stdout


def test_an_incomplete_audit_fails_and_optional_checks_skip_with_their_reason(project):
    done = run_pytest("--tcpverify-engine=incomplete.py", "--tcpverify-only=payouts", "--tcpverify-profile=quick")
    assert done.returncode == 1
    assert "payouts.ties FAILED" in done.stdout
    assert re.search(r"SKIPPED .*payouts.wallet: Not tested: \w+", done.stdout)


@pytest.mark.parametrize(("flag", "why"), [("--tcpverify", "No engine is named"), ("--tcpverify-engine=", "is empty")])
def test_a_missing_engine_fails(project, flag, why):
    done = run_pytest(flag)
    assert done.returncode == 1
    assert why in done.stdout


def test_unused_it_adds_no_test_and_loads_nothing(project):
    (project / "tcpverify.toml").write_text('engine = "fail.py"')
    (project / "test_mine.py").write_text(
        "import sys\n\ndef test_mine():\n"
        "    assert 'tcpverify.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'click', 'msgspec'} & set(sys.modules)\n"
    )
    done = run_pytest()
    assert (done.returncode, "collected 1 item" in done.stdout) == (0, True)
