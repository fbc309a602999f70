"""From what the user named to an engine that can be started."""

import re
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from tcpverify.engines.engine import Target
from tcpverify.engines.process import Process
from tcpverify.game.errors import InputError

DEFAULT_TIMEOUT = 30.0
PYTHON_KIT = Path(__file__).parent.parent / "kits" / "tcpverify_kit.py"
_MODULE_OBJECT = re.compile(r"[\w.]+:[\w.]+")


def find_engine(engine: str | Sequence[str] | None, spec: str, timeout: float = DEFAULT_TIMEOUT) -> Target:
    """A string is an adapter, a sequence is a command, and None is the reference engine playing `spec`."""
    if engine is None:
        return _child("reference", (), [sys.executable, "-m", "tcpverify.reference", spec], timeout)
    words = (engine,) if isinstance(engine, str) else tuple(engine)
    if not words or not words[0].strip():
        raise InputError("The engine is empty. Name an adapter or a URL, or give a command after `--`.")
    if not isinstance(engine, str):
        if not shutil.which(words[0]):
            raise InputError(
                f"Cannot start {words[0]}: there is no such program, or it is not executable. "
                "Give its path, or put it on the PATH; each argument is a word of its own."
            )
        return _child("command", words, words, timeout)
    if engine.lower().endswith(".py"):
        if not Path(engine).is_file():
            raise InputError(f"The adapter {engine} does not exist.")
    elif not _MODULE_OBJECT.fullmatch(engine):
        raise InputError(
            f"{engine} is not a Python adapter (adapter.py or package.module:object) or a URL. "
            "Give any other program after `--`, as in: tcpverify audit -- node adapter.js"
        )
    return _child("adapter", words, [sys.executable, str(PYTHON_KIT), engine], timeout)


def _child(
    kind: Literal["reference", "adapter", "command"],
    words: tuple[str, ...],
    command: Sequence[str],
    timeout: float,
) -> Target:
    return Target(kind, words, partial(Process, command), timeout)
