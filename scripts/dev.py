"""What `dev` and `dev.cmd` run. Sets up .venv on first use, then: test | lint | ANY-TCPVERIFY-COMMAND"""

import os
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
WINDOWS = sys.platform == "win32"
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = BIN / ("python.exe" if WINDOWS else "python")


def run(*command: object, quiet: bool = False) -> None:
    """Exits if the command fails. A `quiet` one keeps off standard output, which may be the product."""
    if code := subprocess.call(list(map(str, command)), stdout=sys.stderr if quiet else None):
        sys.exit(code)


def become(*command: object) -> NoReturn:
    words = list(map(str, command))
    if not WINDOWS:
        os.execv(words[0], words)
    for stop in (signal.SIGINT, signal.SIGBREAK):  # the command hears these too, and needs time to write its result
        signal.signal(stop, lambda number, frame: None)
    sys.exit(subprocess.call(words))


def install() -> None:
    # The stamp holds the inputs of the last install, so that a change to them installs again.
    stamp, pins = VENV / "installed", ROOT / "requirements-dev.txt"
    inputs = str(zlib.crc32((ROOT / "pyproject.toml").read_bytes() + pins.read_bytes()))
    if stamp.exists() and stamp.read_text() == inputs:
        return
    print("Installing into .venv ...", file=sys.stderr, flush=True)
    if not any(BIN.glob("pip*")):
        run(sys.executable, "-m", "venv", VENV, quiet=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--requirement", pins, quiet=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ROOT, quiet=True)
    stamp.write_text(inputs)


def test(arguments: list[str]) -> NoReturn:
    npm = shutil.which("npm.cmd" if WINDOWS else "npm")
    for manifest in (*Path().glob("examples/*/package.json"), *Path().glob("tests/*/package.json")):
        if npm and not manifest.with_name("node_modules").is_dir():
            flags = ("--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
            if code := subprocess.call([npm, "install", *flags], cwd=manifest.parent, stdout=sys.stderr):
                sys.exit(code)
    # The tests start hundreds of processes, each of which compiles afresh where bytecode is not written.
    run(PYTHON, "-m", "compileall", "-q", "tcpverify")
    if WINDOWS:
        os.environ["PYTHONUTF8"] = "1"  # the tests name no encoding; those in tests/windows turn this off again
    workers = (os.cpu_count() or 1) + 1  # some tests only wait
    become(BIN / "pytest", f"--numprocesses={workers}", "--dist=worksteal", *arguments)


def lint() -> None:
    run(BIN / "ruff", "check", ".")
    run(BIN / "ruff", "format", "--check", ".")
    for platform in ("linux", "win32"):
        run(BIN / "mypy", "--platform", platform, "--cache-dir", f".mypy_cache/{platform}")
    run(BIN / "lint-imports", "--no-cache")


def main(arguments: list[str]) -> None:
    install()
    os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
    if arguments[:1] not in (["test"], ["lint"]):
        become(BIN / "tcpverify", *arguments)
    os.chdir(ROOT)
    if arguments[0] == "test":
        test(arguments[1:])
    lint()


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
