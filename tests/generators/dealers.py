"""Builds and runs the programs in runtimes/, which shuffle with their own runtime's generators.

Each answers a line of numbers to a line of words:

    seed GENERATOR SOURCE              nothing; or the time in nanoseconds, if SOURCE is a fine clock
    outputs COUNT                      the generator's raw outputs
    deal COUNT LOOP SCALING HABIT      shuffles of 0 to 51; the pack is `fresh`, `kept` from the last, or `reseeded`

To try another version, put it first on the PATH; or for Python, name it in DEALER_PYTHON.

Tried: Node 18.20.5, 20.20.2, 22.22.3, 24.16.0 and 25.8.2 (26.10.0 gives no state away); OpenJDK 1.8.0_472, 17.0.15 and
25.0.2; Python 3.9.23, 3.11.7 and 3.14.8, with NumPy 2.0.2, 2.4.6 and 2.5.5; glibc 2.36, GCC 12.2 and .NET 10.0.12.
RANDU and the generators of Microsoft, Borland, Delphi and the VAX are C written from their published constants.
"""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tcpverify.evidence.openings import TIMED, Moment, Opening, Window
from tests.dotnet import BRIEF_DOTNET, compiling, starting
from tests.tools import BRIEF_JVM, WINDOWS, need, unavailable

SOURCES = Path(__file__).parent / "runtimes"
_BATCH = 216
_FINE = 2_000  # nanoseconds either side of a fine clock's reading


def _compile(made, *command):
    """Once, however many workers ask."""
    with open(f"{made}.lock", "w") as lock:
        if not WINDOWS:  # where each worker has a folder of its own
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        if not made.exists():
            subprocess.run(command, check=True, env=os.environ | BRIEF_DOTNET)
    return made


def _need_gnu():
    if WINDOWS:
        pytest.skip("POSIX only: it shuffles with the GNU C and C++ libraries")


def _c(folder):
    _need_gnu()
    return [_compile(folder / "c", need("cc"), "-o", folder / "c", SOURCES / "dealer.c")]


def _cpp(folder):
    _need_gnu()
    # C++17 dropped std::random_shuffle.
    command = [need("c++"), "-std=c++14", "-Wno-deprecated-declarations", "-o", folder / "cpp", SOURCES / "dealer.cpp"]
    return [_compile(folder / "cpp", *command)]


def _java(folder):
    brief = [f"-J{option}" for option in BRIEF_JVM]
    _compile(folder / "Dealer.class", need("javac"), *brief, "-d", folder, SOURCES / "Dealer.java")
    return [need("java"), *BRIEF_JVM, "-cp", folder, "Dealer"]


def _csharp(folder):
    made = folder / "Dealer.dll"
    return starting(_compile(made, *compiling(made, SOURCES / "Dealer.cs")))


COMMANDS = {
    "c": _c,
    "c++": _cpp,
    "c#": _csharp,
    "java": _java,
    "node": lambda folder: [need("node"), SOURCES / "dealer.js"],
    "python": lambda folder: [os.environ.get("DEALER_PYTHON", sys.executable), SOURCES / "dealer.py"],
}


@cache
def need_modelled_node():
    version = subprocess.run([need("node"), "--version"], capture_output=True, text=True, check=True).stdout
    if int(version[1:].partition(".")[0]) > 25:
        unavailable("Math.random is modelled only up to Node 25")


class Dealer:
    def __init__(self, command):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | BRIEF_DOTNET)

    def ask(self, *words):
        """Returns the answer, and the window in which it was made."""
        opened = Moment.now()
        print(*words, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        window = Window(opened, Moment.now())
        assert line, f"the dealer stopped at {words}"
        return [*map(int, line.split())], window

    def seed(self, generator, source):
        if generator == "Math.random":
            need_modelled_node()
        return self.ask("seed", generator, source)

    def outputs(self, generator, seed, count):
        self.seed(generator, seed)
        return self.ask("outputs", count)[0]

    def opening(self, generator, source, loop, scaling, habit, pack, end):
        """Asks for decks as an audit does."""
        reading, started = self.seed(generator, source)
        if reading:  # a window that was measured would hold more of its seeds the busier the machine is
            started = Window(*(started.opened._replace(wall=reading[0] + off) for off in (-_FINE, _FINE)))
        opening = Opening("shuffle", started=started, pid=self.process.pid)
        for count in [1] * TIMED + [_BATCH]:
            places, window = self.ask("deal", count, loop, scaling, habit)
            opening.feed(np.array(pack, np.uint8)[np.reshape(places, (count, 52))[:, ::end]], window)
        return opening
