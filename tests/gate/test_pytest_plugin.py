import json
import re
import subprocess
import sys

import pytest

from tests.tools import pytest_environment

HANDS = ("--tcpverify-only=hands", "--tcpverify-profile=quick")


def run_pytest(*args):
    command = [sys.executable, "-m", "pytest", "-v", "-rs", "-p", "no:hypothesispytest", *args]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=pytest_environment())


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
    done = run_pytest("--tcpverify-engine=pass.py", *HANDS, "-k", "mine or ordering")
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
