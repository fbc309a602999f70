"""The pipes to an engine, how it ends, and that nothing is left of it."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event, Timer

import pytest

from tcpverify.engines.child import find_program
from tcpverify.engines.digests import paths_named
from tcpverify.engines.messages import EngineFault, Interrupted
from tcpverify.engines.process import Process
from tcpverify.game.errors import InputError
from tests.tools import batch_file
from tests.windows.machine import ENGINE, family, living

LARGE = "x" * 3_000_000
# The command line, which presses Ctrl-C on its own console once a file tells it to.
PRESSING = """
import ctypes, os, signal, threading, time
from tcpverify.cli import main

def press():
    while not os.path.exists("key"):
        time.sleep(0.05)
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)

threading.Thread(target=press, daemon=True).start()
main()
"""


def started(*words, **options):
    return closing(Process([*ENGINE, *words], Event(), **options))


def ask(engine, echo=None, timeout=60):
    _, line = engine.exchange(json.dumps({"id": 1, "op": "echo", "echo": echo}).encode(), timeout, 10**7)
    return json.loads(line)["results"]


def pressable(*words):
    command = [sys.executable, "-c", PRESSING, *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen(command, creationflags=subprocess.CREATE_NO_WINDOW, **pipes)


def test_large_requests_replies_and_errors_do_not_block_each_other():
    with started("noisy") as engine:
        assert ask(engine, LARGE)[2] == LARGE
        assert str(engine.output).endswith("é♠é♠")


def test_an_engine_outlives_the_threads_that_started_and_asked_it():
    with ThreadPoolExecutor(1) as pool:
        opened = pool.submit(started, "plain").result()
        pool.submit(ask, opened.thing).result()
    with opened as engine:
        assert ask(engine, "again")[2] == "again"


def test_an_engine_that_reads_nothing_is_timed_out():
    with started("deaf") as engine, pytest.raises(EngineFault, match=r"no reply within 0\.3 s") as raised:
        ask(engine, LARGE, 0.3)
    assert raised.value.hung


def test_an_interrupt_ends_the_wait_for_it():
    interrupt = Event()
    Timer(0.2, interrupt.set).start()
    with closing(Process([*ENGINE, "deaf"], interrupt)) as engine, pytest.raises(Interrupted):
        ask(engine, LARGE, 600)


@pytest.mark.parametrize(
    ("status", "words"),
    [(-1, "exited with status -1."), (0xC0000005 - 2**32, "died (access violation, 0xC0000005).")],
)
def test_a_death_is_told_as_windows_tells_it(status, words):
    with started("exits", str(status)) as engine:
        with pytest.raises(EngineFault) as raised:
            ask(engine)
        assert (str(raised.value), str(engine.output)) == (f"The engine {words}", "last words")


def test_the_end_of_its_input_flushes_an_engine():
    with started("unflushed", one_request=True) as engine:
        assert ask(engine, "late")[2] == "late"


def test_a_batch_file_is_found_on_the_path_and_gets_its_arguments_unchanged(here, monkeypatch):
    tools = here / "Program Files (x86)"
    batch_file(tools / "npx.cmd", ENGINE)
    (tools / "npx").write_text("#!/bin/sh\n")
    monkeypatch.setenv("PATH", str(tools), prepend=os.pathsep)
    words = ["two words", "a&b|c>d", "", 'say "a&b"', "C:\\my game\\", "x=1,2;3", "!PATH!", "é"]
    with closing(Process(["npx", "plain", *words], Event())) as engine:
        assert ask(engine)[1] == words
    with pytest.raises(InputError, match="line break"):
        Process(["npx", "one\ntwo"], Event())


@pytest.mark.parametrize("name", ["bin/engine", r"bin\engine", r".\bin\ENGINE.EXE"])
def test_a_program_is_found_from_its_folder_and_its_file_is_known(name):
    program = Path("game", "bin", "engine.exe")
    program.parent.mkdir(parents=True)
    program.touch()
    assert Path(find_program(name, Path("game"))) == program
    assert paths_named([name], Path("game")) == [program]
    assert find_program(name) is None


def test_nothing_is_left_after_a_normal_end():
    with started("family") as engine:
        ask(engine)
        handles = family()
    assert living(handles) == 0


def test_an_interrupt_leaves_a_result_and_no_process():
    with pressable(
        "audit", "--only", "hands", "--timeout", "600", "--out", "out", "--", *ENGINE, "family-hangs"
    ) as run:
        handles = family()
        Path("key").touch()
        said, _ = run.communicate(timeout=120)
    assert (run.returncode, living(handles)) == (3, 0), said
    assert "Engine: ♠ 1" in said
    assert json.loads(Path("out/result.json").read_bytes())["verdict"] == "incomplete"


def test_nothing_is_left_after_a_kill(here):
    batch_file(here / "engine.cmd", ENGINE)
    with pressable("smoke", "--timeout", "600", "--", "engine", "family-hangs") as run:
        handles = family()
        run.kill()
    assert living(handles) == 0


def test_ctrl_break_is_heard_while_the_main_thread_waits_for_another():
    script = """
import signal, threading
from tcpverify.cli.signals import stopping_politely
interrupt = threading.Event()
with stopping_politely(interrupt):
    threading.Timer(0.2, signal.raise_signal, [signal.SIGBREAK]).start()  # Wine cannot send it
    interrupt.wait()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == 0
