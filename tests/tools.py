"""What many tests need: outside programs, and the command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import forked

ROOT = Path(__file__).parent.parent
C_EXAMPLE = ROOT / "examples" / "c-engine"
# A JVM that lives for seconds spends more on its optimising compiler and parallel collector than they win back.
BRIEF_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(program):
    """The program's path. Without it the test skips, except in CI, where it fails."""
    return shutil.which(program) or unavailable(f"{program} is not installed")


def pytest_environment():
    """For a pytest inside a test. Unless it may write bytecode, it rewrites every plugin's asserts on each start."""
    dropped = ("PYTEST_", "PYTHONDONTWRITEBYTECODE")
    return {name: value for name, value in os.environ.items() if not name.startswith(dropped)}


def tcpverify(*args, **options):
    """Runs the command line. With no option but `cwd`, it spares the start of a new interpreter."""
    if options.keys() <= {"cwd"}:
        return forked.run([*map(str, args)], **options)
    command = [sys.executable, "-m", "tcpverify", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def audit(out, *args, **options):
    """Runs `tcpverify audit` into `out`; gives the finished process and its result.json."""
    done = tcpverify("audit", "--out", out, *args, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode != 2, done.stderr
    return done, json.loads((Path(out) / "result.json").read_text(encoding="utf-8"))


def statuses(result):
    return {check["id"]: check["status"] for check in result["checks"]}


def failed(result):
    return {check["id"] for check in result["checks"] if check["status"] == "fail"}


def c_engine(folder, game=None):
    """Compiles the C example, or its adapter with another game, and returns the program."""
    source = C_EXAMPLE / "game.c"
    if game:
        source = folder / "planted.c"
        source.write_text(game)
    command = [need("cc"), "-O2", "-I", C_EXAMPLE, "-o", folder / "engine", C_EXAMPLE / "adapter.c", source]
    subprocess.run(command, check=True)
    return folder / "engine"
