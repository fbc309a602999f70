"""The audit's cost beside its baselines: `python -m benchmarks.audit_speed [NAME...]`, from the checkout."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

Command = list[str | Path]
TCPVERIFY: Command = [sys.executable, "-m", "tcpverify"]
EARLIER = "847365e"  # the commit whose `quick` audit is the baseline
# The command sets this for itself; the baselines get the same advantage.
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}


class Cost(NamedTuple):
    wall: float
    cpu: float  # with every process that it started
    megabytes: float  # of the largest process


def cost(command: Command, codes: tuple[int, ...] = (0,)) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in codes:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(turns: int, ours: Command, baseline: Command) -> tuple[Cost, Cost]:
    """The best of each figure, from runs that take turns."""
    runs = [(cost(ours), cost(baseline)) for _ in range(turns)]
    first, second = (Cost(*map(min, zip(*side, strict=True))) for side in zip(*runs, strict=True))
    return first, second


def row(work: str, measure: str, ours: float, baseline: float) -> str:
    return f"| {work} | {measure} | {ours:.2f} s | {baseline:.2f} s | {ours / baseline:.2f} |"


def standard(scratch: Path) -> str:
    ours = cost([*TCPVERIFY, "audit", "--seed", "1", "--out", scratch])
    loop = [sys.executable, "-m", "benchmarks.bare.reference"]
    bare = subprocess.run(loop, stdout=subprocess.PIPE, check=True, env=ENVIRONMENT)
    return row("`standard`, reference engine", "CPU", ours.cpu, float(bare.stdout))


def quick(scratch: Path) -> str:
    """Each side runs from its own folder, with its bytecode written. The first turn also fills their caches."""
    archive, earlier = scratch / "earlier.zip", scratch / "earlier"
    subprocess.run(["git", "archive", "--output", archive, EARLIER], check=True)
    shutil.unpack_archive(archive, earlier)
    for folder in (Path(), earlier):
        compileall.compile_dir(folder / "tcpverify", quiet=1)

    def audit(folder: Path, out: str) -> float:
        with chdir(folder):
            return cost([*TCPVERIFY, "audit", "--profile", "quick", "--seed", "1", "--out", scratch / out]).cpu

    turns = [(audit(Path(), f"ours-{turn}"), audit(earlier, f"earlier-{turn}")) for turn in range(4)]
    return row("`quick`, reference engine", "CPU", *map(min, zip(*turns, strict=True)))


def rtp(scratch: Path) -> str:
    ours, bare = side_by_side(20, [*TCPVERIFY, "rtp"], [sys.executable, "-c", "import numpy"])
    return row("`tcpverify rtp`", "CPU", ours.cpu, bare.cpu)


BENCHMARKS: dict[str, Callable[[Path], str]] = {each.__name__: each for each in (standard, quick, rtp)}

if __name__ == "__main__":
    print("| Work | Measure | Audit | Baseline | Ratio |\n|---|---|--:|--:|--:|")
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            print(BENCHMARKS[name](Path(folder)), flush=True)
