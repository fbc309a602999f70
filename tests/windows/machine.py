"""What the native tests share."""

import _winapi
import sys
import time
from pathlib import Path

ENGINE = [sys.executable, "-S", str(Path(__file__).with_name("engine.py"))]


def family():
    """Waits for the engine to name itself and its child, and returns their handles, which no other can take over."""
    deadline = time.monotonic() + 120
    while not Path("family").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    handles = [_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, int(pid)) for pid in Path("family").read_text().split()]
    assert living(handles, 0) == len(handles)
    return handles


def living(handles, seconds=10):
    return sum(_winapi.WaitForSingleObject(each, seconds * 1000) == _winapi.WAIT_TIMEOUT for each in handles)
