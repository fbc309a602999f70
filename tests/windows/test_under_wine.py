"""Runs the tests in native/ with Python for Windows, which .ci/wine installs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tools import ROOT, need, pytest_environment, unavailable

WINE = ROOT / ".wine"


@pytest.mark.skipif(sys.platform == "win32", reason="on Windows they run directly")
def test_the_native_tests_pass_under_wine():
    wine = need("wine")
    if not (WINE / "installed").exists():
        unavailable("Python for Windows is not installed; .ci/wine installs it")
    environment = pytest_environment() | {
        "WINEPREFIX": str(WINE / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",  # NumPy crashes in Wine's own C library
        "PYTHONPATH": f"Z:{ROOT}",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "LC_ALL": "C.UTF-8",
    }
    native = os.path.relpath(Path(__file__).with_name("native"), ROOT)
    command = [wine, WINE / "python" / "python.exe", "-m", "pytest", "-q", "-p", "no:cacheprovider", native]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(command, cwd=ROOT, env=environment, timeout=900, check=False, **pipes)
    said = done.stdout.decode(errors="replace")
    assert done.returncode == 0, said
    assert re.search(r"^\d+ passed in ", said, re.MULTILINE), said
