import errno
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from tcpverify.engines.digests import code_digest
from tcpverify.engines.launch import PYTHON_KIT
from tcpverify.settings import read_settings
from tests.gate.test_settings import recorded, run
from tests.tools import WINDOWS, batch_file, words_of

GAME = Path("games/a game")
CONFIG = GAME / "gate.toml"
START = "start.cmd" if WINDOWS else "start"


@pytest.fixture(autouse=True)
def monorepo(project):
    GAME.mkdir(parents=True)
    Path("fail.py").rename(GAME / "my engine.py")
    (GAME / "game.toml").write_text('extends = "three-card-stud"\nname = "Ours"')
    command = [sys.executable, str(PYTHON_KIT), "my engine.py"]
    if WINDOWS:
        batch_file(GAME / START, command)
    else:
        (GAME / START).write_text(f"#!/bin/sh\nexec {shlex.join(command)}")
        (GAME / START).chmod(0o755)
    Path("tcpverify.toml").write_text("not read")


@pytest.mark.parametrize(("engine", "file"), [("my engine.py", "my engine.py"), (["./start"], START)])
def test_the_engine_starts_beside_the_file_and_the_audit_can_be_run_again_from_here(engine, file):
    CONFIG.write_text(f'engine = {json.dumps(engine)}\nspec = "game.toml"\nonly = "spec"\nout = "out"')
    assert run("audit", "--config", str(CONFIG), "--engine-file", "pass.py").exit_code == 0
    first = recorded(GAME / "out")
    assert first["spec"]["source"] == str(GAME / "game.toml")
    assert [each["path"] for each in first["engine"]["files"]] == ["pass.py", (GAME / file).as_posix()]
    assert run(*words_of(first["reproduce"])[1:]).exit_code == 0
    second = recorded(GAME / "out")
    assert (second["id"] != first["id"], second["engine"]) == (True, first["engine"])
    assert ((GAME / "starts").read_text(), Path("starts").exists()) == ("xx", False)


def test_an_engine_given_as_a_flag_starts_here():
    CONFIG.write_text('engine = "my engine.py"\nonly = "spec"')
    assert run("audit", "--config", str(CONFIG), "--out", "out", "pass.py").exit_code == 0
    assert run(*words_of(recorded(Path("out"))["reproduce"])[1:]).exit_code == 0
    assert Path("starts").read_text() == "xx"


def test_the_other_commands_take_it():
    config = GAME / "pyproject.toml"
    config.write_text('[tool.tcpverify]\nengine = ["./start"]\nonly = "hands"\nprofile = "quick"')
    flag = f"--config={config}"
    assert run("audit", flag, "--out", "out").exit_code == 1
    assert "still fails" in run("replay", "out", flag).stdout
    assert "hello: ok" in run("smoke", flag).stdout
    assert run("infer", flag, "--out", "out").stderr.startswith(f"Using the settings in {config}.\nError: out exists")


def test_every_path_starts_from_the_file_and_no_name_does():
    paths = ("api", "out", "ca_bundle", "client_cert", "client_key", "sign", "accept", "supersedes")
    CONFIG.write_text(
        "".join(f'{key} = "x"\n' for key in paths)
        + 'engine_files = ["x", "/y"]\nhelp_text = "x"\nspec = "casino-table"\njurisdictions = ["gb", "lab.toml"]\n'
        + 'tester = "x"\nlocation = """\n  1 High  Street\r\n  Valletta\n"""'
    )
    assert read_settings(CONFIG)[1] == dict.fromkeys(paths, GAME / "x") | {
        "engine_files": (GAME / "x", Path("/y")),
        "help_text": (GAME / "x",),
        "spec": "casino-table",
        "jurisdictions": ("gb", str(GAME / "lab.toml")),
        "tester": "x",
        "location": "1 High Street\nValletta",
    }


def test_saved_progress_is_tied_to_the_code_beside_the_file():
    before = code_digest(["./start"], Path("out"), GAME)
    (GAME / "my engine.py").write_text("")
    assert code_digest(["./start"], Path("out"), GAME) != before


def test_an_earlier_result_is_set_aside_though_a_setting_is_wrong_unless_it_is_superseded():
    CONFIG.write_text('only = "spec"\nout = "out"')
    assert run("audit", "--config", str(CONFIG)).exit_code == 0
    CONFIG.write_text('out = "out"\nsupersedes = "out"')
    assert "which it supersedes" in run("audit", "--config", str(CONFIG)).stderr
    assert (GAME / "out" / "result.json").exists()
    CONFIG.write_text('only = "all"\nout = "out"')
    assert run("audit", "--config", str(CONFIG)).exit_code == 2
    assert not (GAME / "out" / "result.json").exists()


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("gone.toml", None, "gone.toml: cannot be read"),
        ("pyproject.toml", None, "pyproject.toml: cannot be read"),
        ("", None, os.strerror(errno.EACCES if WINDOWS else errno.EISDIR)),
        ("pyproject.toml", "[tool.ruff]", "has no [tool.tcpverify]"),
        ("gate.toml", 'engine = "pass.py"', f"The adapter {GAME}{os.sep}pass.py does not exist"),
        ("gate.toml", 'engine = ["./gone"]', f"Cannot start {GAME}{os.sep}./gone"),
    ],
)
def test_a_file_that_cannot_be_used_is_named(name, text, complaint):
    if text:
        (GAME / name).write_text(text)
    done = run("audit", "--config", str(GAME / name))
    assert (done.exit_code, complaint in done.stderr) == (2, True), done.stderr
