"""However an audit ends, it keeps what it found and leaves no process behind."""

import json
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from tcpverify.engines.launch import find_engine
from tcpverify.engines.recovery import MOST_RESTARTS, Supervisor, encode_cases
from tcpverify.game.loader import DEFAULT_SPEC
from tests.brief import brief_audit
from tests.tools import audit, failed, statuses

UNRULY = [sys.executable, str(Path(__file__).with_name("unruly.py"))]
# Each start of the engine notes its own id, and that of a grandchild that ignores SIGTERM.
FAMILY = ["sh", "-c", 'trap "" TERM; sleep 600 & echo $$ $! >> family; exec "$@"', "sh"]


def after_hello(ending):
    hello = json.dumps({"id": 1, "protocol": 1, "ops": ["classify", "compare", "qualifies", "settle", "shuffle"]})
    return ["sh", "-c", f'read _; echo "$0"; read _; {ending}', hello]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def running(pid):
    if Path("/proc/self").exists():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except OSError:
            return False
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def family(folder):
    return (folder / "family").read_text().split()


def all_gone(folder):
    return eventually(lambda: not any(map(running, family(folder))))


@contextmanager
def stalled(folder, habit):
    """An audit that has asked about hands, and now waits on its first settlement."""
    options = ["--profile", "quick", "--only", "hands,payouts", "--timeout", "600", "--out", "out"]
    command = [sys.executable, "-m", "tcpverify", "audit", *options, "--", *FAMILY, *UNRULY, habit]
    with subprocess.Popen([*command, "classify", "settle"], cwd=folder) as process:
        try:
            assert eventually((folder / "stalled").exists)
            assert all(map(running, family(folder)[-2:]))
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("engine", "timeout", "code"),
    [([*UNRULY, "none", "classify", "compare"], 30, 0), (["sleep", "600"], 1, 3), (after_hello("sleep 600"), 1, 1)],
    ids=["normal", "mute", "hangs"],
)
def test_nothing_outlives_an_audit(tmp_path, monkeypatch, engine, timeout, code):
    monkeypatch.chdir(tmp_path)
    done, _ = brief_audit(tmp_path / "out", "--only", "hands", "--timeout", timeout, "--", *FAMILY, *engine)
    assert done.returncode == code
    assert all_gone(tmp_path)


def test_nothing_outlives_an_audit_that_is_killed(tmp_path):
    with stalled(tmp_path, "stalls") as process:
        process.kill()
    assert all_gone(tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
@pytest.mark.parametrize(("habit", "code", "verdict"), [("stalls", 3, "incomplete"), ("throws-and-stalls", 1, "fail")])
def test_an_interruption_keeps_what_was_found(tmp_path, number, habit, code, verdict):
    with stalled(tmp_path, habit) as process:
        process.send_signal(number)
        assert process.wait(60) == code
    text = (tmp_path / "out/result.json").read_text()
    result = json.loads(text)
    assert result["verdict"] == verdict
    assert "interrupted" in text
    assert [finding["check"] for finding in result["findings"]] == ["hands.answers"] * (verdict == "fail")
    assert next(check["cases"] for check in result["checks"] if check["id"] == "hands.answers") > 22_000
    assert statuses(result)["payouts.ties"] == "error"
    assert {"report.html", "junit.xml"} <= {file.name for file in (tmp_path / "out").iterdir()}
    assert all_gone(tmp_path)


def test_a_slow_engine_is_not_taken_for_hung():
    # At 2 ms a case, these would outlast the timeout in one batch, and in the fifth batch of eightfold growth.
    cases = encode_cases(np.tile(np.arange(3, dtype=np.uint8), (1700, 1)))
    target = find_engine([*UNRULY, "slow"], DEFAULT_SPEC)
    with target.start() as engine:
        target.timeout, supervisor = 2, Supervisor(engine)
        answers = [bytes(answer) for batch in supervisor.ask("classify", cases) for answer in batch]
    assert answers == [b'"three_of_a_kind"'] * 1700
    assert (supervisor.restarts, supervisor.stoppages, target.problems) == (0, [], [])


def test_an_engine_that_dies_on_every_case_is_soon_given_up(tmp_path):
    engine = ["sh", "-c", 'echo $$ >> family; exec "$@"', "sh", *after_hello("exit 7")]
    done, result = audit(tmp_path / "out", "--profile", "quick", "--", *engine, cwd=tmp_path, timeout=120)
    assert done.returncode == 1
    assert "exited with status 7" in done.stdout
    assert {"hands.answers", "payouts.answers"} <= failed(result)
    assert statuses(result)["payouts.ties"] != "pass"
    assert len(family(tmp_path)) <= MOST_RESTARTS + 10
