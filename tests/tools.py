"""What many tests need: outside programs, and the command line."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from ast import literal_eval
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

from tcpverify.game.quoting import for_cmd
from tests import forked

ROOT = Path(__file__).parent.parent
WINDOWS = sys.platform == "win32"
C_EXAMPLE = ROOT / "examples" / "c-engine"
# A JVM that lives for seconds spends more on its optimising compiler and parallel collector than they win back.
BRIEF_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def need(program):
    """The program's path. Without it the test skips, except in CI, where it fails."""
    return shutil.which(program) or unavailable(f"{program} is not installed")


def link(path, target):
    """Makes a symbolic link. On Windows that takes a privilege, without which the test skips."""
    with suppress(OSError) if WINDOWS else nullcontext():
        path.symlink_to(target)
    if WINDOWS and not path.is_symlink():
        pytest.skip("this account cannot make a symbolic link")


def batch_file(path, command):
    """Writes a wrapper of the kind that npm installs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("@" + " ".join(f'"{word}"' for word in command) + " %*\n", encoding="oem")


def as_printed(line):
    """A command in sh's quoting, as it is printed on this platform."""
    return " ".join(map(for_cmd, shlex.split(line))) if WINDOWS else line


def words_of(line):
    """A printed command, as the user's shell hands it to a program."""
    if not WINDOWS:
        return shlex.split(line)
    echo = f'"{sys.executable}" -S -c "import sys; print(ascii(sys.argv[1:]))"'
    return literal_eval(subprocess.check_output(f"{echo} {line}", shell=True, text=True))


def only_environment(**variables):
    """These and no others, but for what Windows needs to start Python and to find a home and a temporary folder."""
    needed = ("SYSTEMROOT", "USERPROFILE", "TEMP") if WINDOWS else ()
    return {name: os.environ[name] for name in needed} | variables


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
