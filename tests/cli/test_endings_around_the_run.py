"""Pipes, disks and signals never give exit code 1, or a traceback. These need real processes."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import closing
from threading import Event, Timer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcpverify.engines.messages import Interrupted
from tcpverify.engines.process import Process
from tcpverify.report.folder import write_folder
from tcpverify.sources import hypothesis_runs
from tests.report.results import passing

AUDIT = ["audit", "--only", "spec", "--out", "out"]
SIGKILL = 9  # Windows has no such name
# The command line, which sends itself a signal when it comes to import a module.
SIGNALLED = """
import os, sys
number, module = int(sys.argv.pop(1)), sys.argv.pop(1)
sys.addaudithook(lambda event, args: event == "import" and args[0] == module and os.kill(os.getpid(), number))
from tcpverify.cli import main
main()
"""
needs_dev_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")


def run(cwd, *words, start=("-m", "tcpverify"), **streams):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    done = subprocess.run([sys.executable, *start, *words], cwd=cwd, text=True, timeout=60, check=False, **streams)
    assert "Traceback" not in (done.stderr or "")
    return done


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_an_audit_that_nobody_reads_keeps_its_result_and_code(tmp_path, closed_pipe):
    (tmp_path / "tcpverify.toml").write_text("seed = 1")  # so that it has something to say before it starts
    assert run(tmp_path, *AUDIT, stdout=closed_pipe, stderr=closed_pipe).returncode == 0
    assert json.loads((tmp_path / "out/result.json").read_text())["verdict"] == "pass"


def test_a_log_that_nobody_reads_is_not_dealt_to_its_end(tmp_path, closed_pipe):
    assert run(tmp_path, "simulate", "--rounds", "1000000000", stdout=closed_pipe).returncode == 3


@needs_dev_full
@pytest.mark.parametrize(("words", "code"), [(["verify", "."], 0), (["rtp"], 2)])
def test_a_full_standard_output_fails_only_a_command_that_makes_nothing_else(tmp_path, words, code):
    write_folder(passing(), tmp_path)
    with open("/dev/full", "w") as full:
        done = run(tmp_path, *words, stdout=full)
    assert done.returncode == code
    assert "Cannot write to standard output: No space left" in done.stderr


@pytest.mark.parametrize(
    ("number", "module", "code"),
    [
        (signal.SIGINT, "click", 3),
        (signal.SIGTERM, "tcpverify.auditing.run", 3),
        (SIGKILL, "tcpverify.auditing.run", -SIGKILL),
    ],
)
def test_a_signal_at_start_up_leaves_no_old_pass(tmp_path, number, module, code):
    (tmp_path / "out").mkdir()
    write_folder(passing(), tmp_path / "out")
    done = run(tmp_path, *AUDIT, start=("-c", SIGNALLED, str(int(number)), module))
    assert (done.returncode, "Interrupted." in done.stderr) == (code, code == 3)
    assert os.listdir(tmp_path / "out") == [".tcpverify-earlier"]


def test_an_engine_that_is_stopped_with_the_audit_has_not_failed():
    interrupt = Event()
    engine = Process(["sh", "-c", "read _; kill -TERM $$"], interrupt)
    Timer(0.05, interrupt.set).start()
    with closing(engine), pytest.raises(Interrupted):
        engine.exchange(b"{}", 30, 100)


def test_a_search_needs_no_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    monkeypatch.setattr(hypothesis_runs, "_PACKAGE", tmp_path / "installed")
    seen = []

    @hypothesis_runs.quiet_settings(3)
    @given(st.integers())
    def search(number):
        seen.append(number)

    with hypothesis_runs.searching():
        search()
    assert seen
