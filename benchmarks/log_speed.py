"""`tcpverify log` beside Arrow's typed read: `python -m benchmarks.log_speed [ROUNDS]`, from the checkout."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.audit_speed import TCPVERIFY, Command, Cost, cost, side_by_side

GOALS = {"clean": 2.5, "jsonl": 2.5, "messy": 6}  # times the typed read
MOST_MEGABYTES = 1000
MOST_BYTES_A_ROUND = 24
LINEAR = 1.25  # the most that twice the rounds may slow each round, given the noise between runs


def typed_read(style: str, path: Path) -> Command:
    return [sys.executable, "-m", "benchmarks.typed_read", "arrow", style, path]


def measure(style: str, rounds: int, turns: int) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rounds.csv")
        # In a process of its own, since a child's peak memory starts at its parent's.
        cost([sys.executable, "-m", "benchmarks.fair_log", style, str(rounds), path])
        return side_by_side(turns, [*TCPVERIFY, "log", "--out", Path(folder, "out"), path], typed_read(style, path))


def row(style: str, what: str, ours: str, baseline: str, goal: str, met: bool) -> None:
    print(f"| {style} | {what} | {ours} | {baseline} | {goal} | {'met' if met else 'missed'} |", flush=True)


def report(style: str, rounds: int, turns: int) -> None:
    fewer = rounds // 2
    (half, half_read), (ours, read) = measure(style, fewer, turns), measure(style, rounds, turns)
    times, growth = ours.wall / read.wall, ours.wall / half.wall
    wall = f"{ours.wall:.2f} s, {times:.2f} times"
    row(style, f"Wall, {rounds:,} rounds", wall, f"{read.wall:.2f} s", f"{GOALS[style]} times", times <= GOALS[style])
    slower = f"{growth:.2f} times", f"{read.wall / half_read.wall:.2f} times"
    row(style, f"Wall, over that of {fewer:,}", *slower, f"linear: {2 * LINEAR:g} times", growth <= 2 * LINEAR)
    peaks = [side.megabytes * 2**20 / 10**6 for side in (ours, read)]
    row(style, "Peak memory", f"{peaks[0]:.0f} MB", f"{peaks[1]:.0f} MB", "1 GB", peaks[0] < MOST_MEGABYTES)
    added = [(a.megabytes - b.megabytes) * 2**20 / (rounds - fewer) for a, b in ((ours, half), (read, half_read))]
    each = f"{added[0]:.1f} B", f"{added[1]:.1f} B"
    row(style, "Memory for each added round", *each, f"{MOST_BYTES_A_ROUND} B", added[0] <= MOST_BYTES_A_ROUND)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="?", default=10_000_000)
    parser.add_argument("--turns", type=int, default=1, help="runs of each side, of which the best is kept")
    asked = parser.parse_args()
    print("| Log | Measure | `tcpverify log` | Typed read | Goal | |\n|---|---|--:|--:|---|---|")
    for name in GOALS:
        report(name, asked.rounds, asked.turns)
