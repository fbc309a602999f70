"""report.pdf: the page as a browser prints it, on A4."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from tcpverify.game.errors import InputError
from tcpverify.report.text import one_line

_VARIABLE = "TCPVERIFY_BROWSER"
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_NEEDS = f"--pdf needs Chromium, Google Chrome or Microsoft Edge, on the PATH or named in {_VARIABLE}."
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
            try:
                done = subprocess.run(
                    [self.browser, *_FLAGS, *_PRINTING, *places],
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_PATIENCE,
                    start_new_session=True,  # so that Ctrl-C does not cost the copy
                )
            except subprocess.TimeoutExpired:
                raise InputError(f"{self.browser} printed no PDF within {_PATIENCE} seconds.") from None
            except OSError as error:
                raise InputError(f"Cannot start {self.browser}: {error.strerror}.") from None
            data = printed.read_bytes() if printed.exists() else b""
        if not (data.startswith(b"%PDF-") and data.rstrip().endswith(b"%%EOF")):
            said = one_line(done.stderr.decode(errors="replace").strip()[-300:])
            raise InputError(f"{self.browser} printed no PDF{f' ({said})' * bool(said)}.")
        return data


def find_printer() -> Printer:
    """Prints a trial page, so that a long audit does not end without its copy."""
    named = os.environ.get(_VARIABLE)
    browser = next(filter(None, map(shutil.which, [named] if named else _BROWSERS)), None)
    if not browser:
        lack = f"{_VARIABLE} is {named}, which is no program." if named else "None was found."
        raise InputError(f"{_NEEDS} {lack} On Debian or Ubuntu: apt-get install chromium.")
    try:
        Printer(browser).print("<!DOCTYPE html><head></head><p>Trial")
    except InputError as error:
        raise InputError(f"{_NEEDS} {error}") from None
    return Printer(browser)
