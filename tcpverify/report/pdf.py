"""report.pdf: the page as a browser prints it, on A4."""

import os
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from tcpverify.engines.child import Child, find_program
from tcpverify.engines.transport import POLL_SECONDS, Output
from tcpverify.game.errors import InputError
from tcpverify.report.text import one_line

_VARIABLE = "TCPVERIFY_BROWSER"
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Windows puts neither on the PATH.
_INSTALLED = (r"Microsoft\Edge\Application\msedge", r"Google\Chrome\Application\chrome")
_INSTALLED_UNDER = ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")
_NEEDS = f"--pdf needs Chromium, Google Chrome or Microsoft Edge, on the PATH or named in {_VARIABLE}."
_HOW_TO_INSTALL = " On Debian or Ubuntu: apt-get install chromium." * (sys.platform != "win32")
# The page has no script and loads nothing, and the sandbox cannot start in most containers.
_FLAGS = ("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run")
_PRINTING = ("--no-pdf-header-footer", "--generate-pdf-document-outline")
_ON_A4 = "<style>@page { size: A4; }</style></head>"
_PATIENCE = 120  # seconds


class Printer(NamedTuple):
    browser: str

    def print(self, page: str) -> bytes:
        """Raises InputError."""
        with tempfile.TemporaryDirectory(prefix="tcpverify-", ignore_cleanup_errors=True) as folder:
            source, printed = Path(folder, "report.html"), Path(folder, "report.pdf")
            source.write_text(page.replace("</head>", _ON_A4, 1), encoding="utf-8")
            places = [f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={printed}", source.as_uri()]
            errors = self._run([*_FLAGS, *_PRINTING, *places])
            data = printed.read_bytes() if printed.exists() else b""
        if not (data.startswith(b"%PDF-") and data.rstrip().endswith(b"%%EOF")):
            said = one_line(errors[-300:])
            raise InputError(f"{self.browser} printed no PDF{f' ({said})' * bool(said)}.")
        return data

    def _run(self, arguments: list[str]) -> str:
        """Returns what the browser wrote to standard error. Ctrl-C does not reach it, so cannot cost the copy."""
        errors, deadline = Output(), time.monotonic() + _PATIENCE
        try:
            child = Child([self.browser, *arguments], os.environ, None, errors)
        except OSError as error:
            raise InputError(f"Cannot start {self.browser}: {error.strerror}.") from None
        with closing(child):
            child.end_input()
            while child.read(POLL_SECONDS) != b"" or child.status(POLL_SECONDS) is None:
                if time.monotonic() > deadline:
                    raise InputError(f"{self.browser} printed no PDF within {_PATIENCE} seconds.")
            child.read_errors()
        return str(errors)


def find_printer() -> Printer:
    """Prints a trial page, so that a long audit does not end without its copy."""
    named = os.environ.get(_VARIABLE)
    places = list(filter(None, map(os.environ.get, _INSTALLED_UNDER)))
    usual = [*_BROWSERS, *(os.path.join(place, each) for each in _INSTALLED for place in places)]
    browser = next(filter(None, map(find_program, [named] if named else usual)), None)
    if not browser:
        lack = f"{_VARIABLE} is {named}, which is no program." if named else "None was found."
        raise InputError(f"{_NEEDS} {lack}{_HOW_TO_INSTALL}")
    try:
        Printer(browser).print("<!DOCTYPE html><head></head><p>Trial")
    except InputError as error:
        raise InputError(f"{_NEEDS} {error}") from None
    return Printer(browser)
