"""The audit's cost beside its baselines: `python -m benchmarks.audit_speed [NAME...]`, from the checkout."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Command = list[str | Path]
TCPVERIFY: Command = [sys.executable, "-m", "tcpverify"]
ONE_PASS: Command = [sys.executable, "-m", "benchmarks.one_pass", "2"]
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


def row(work: str, measure: str, ours: float, baseline: float, times: float, plus: float = 0) -> str:
    goal = times * baseline + plus
    wanted = f"{times:g} times" + (f" plus {plus:g} s" if plus else "")
    figures = f"{ours:.2f} s | {baseline:.2f} s | {ours / baseline:.2f}"
    return f"| {work} | {measure} | {figures} | {wanted}: {goal:.2f} s | {'met' if ours <= goal else 'missed'} |"


def node(scratch: Path) -> str:
    ours, bare = side_by_side(
        1, [*ONE_PASS, "node", "examples/node-engine/adapter.js"], ["node", "benchmarks/bare/node.js", "1"]
    )
    return row("Every deal, Node", "CPU", ours.cpu, bare.cpu, 1.25, 12)


def java(scratch: Path) -> str:
    sources = [*Path("examples/java-engine").glob("*.java"), "tcpverify/kits/TcpverifyKit.java"]
    subprocess.run(["javac", "-d", scratch, *sources, "benchmarks/bare/Bare.java"], check=True)
    ours, bare = side_by_side(1, [*ONE_PASS, "java", "-cp", scratch, "Adapter"], ["java", "-cp", scratch, "Bare", "1"])
    return row("Every deal, Java", "CPU", ours.cpu, bare.cpu, 1.25, 8)


def c(scratch: Path) -> str:
    for name, main in (("engine", "examples/c-engine/adapter.c"), ("bare", "benchmarks/bare/bare.c")):
        sources = [main, "examples/c-engine/game.c"]
        subprocess.run(["cc", "-O2", "-I", "examples/c-engine", "-o", scratch / name, *sources], check=True)
    ours, bare = side_by_side(3, [*ONE_PASS, scratch / "engine"], [scratch / "bare"])
    return row(f"Every deal, C ({ours.megabytes:.0f} MB)", "wall", ours.wall, bare.wall, 3)


def standard(scratch: Path) -> str:
    ours = cost([*TCPVERIFY, "audit", "--seed", "1", "--out", scratch])
    bare = subprocess.run([sys.executable, "-m", "benchmarks.bare.reference"], capture_output=True, check=True)
    return row("`standard`, reference engine", "CPU", ours.cpu, float(bare.stdout), 2)


def quick(scratch: Path) -> str:
    audit: Command = [*TCPVERIFY, "audit", "--profile", "quick", "--out", scratch]
    ours, bare = side_by_side(5, audit, [sys.executable, "-c", "import scipy.stats"])
    return row("`quick`, reference engine", "wall", ours.wall, bare.wall, 2.5)


def rtp(scratch: Path) -> str:
    ours, bare = side_by_side(20, [*TCPVERIFY, "rtp"], [sys.executable, "-c", "import numpy"])
    return row("`tcpverify rtp`", "wall", ours.wall, bare.wall, 2)


BENCHMARKS: dict[str, Callable[[Path], str]] = {each.__name__: each for each in (node, java, c, standard, quick, rtp)}

if __name__ == "__main__":
    print("| Work | Measure | Audit | Baseline | Ratio | Goal | |\n|---|---|--:|--:|--:|---|---|")
    for name in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            print(BENCHMARKS[name](Path(folder)), flush=True)
