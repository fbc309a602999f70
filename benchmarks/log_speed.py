"""`tcpverify log` beside Arrow's typed read: `python -m benchmarks.log_speed [ROUNDS]`, from the checkout."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.audit_speed import TCPVERIFY, Command, Cost, cost, side_by_side

STYLES = ("clean", "jsonl", "messy")


def typed_read(style: str, path: Path) -> Command:
    return [sys.executable, "-m", "benchmarks.typed_read", "arrow", style, path]


def measure(style: str, rounds: int, turns: int) -> tuple[Cost, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rounds.csv")
        # In a process of its own, since a child's peak memory starts at its parent's.
        cost([sys.executable, "-m", "benchmarks.fair_log", style, str(rounds), path])
        return side_by_side(turns, [*TCPVERIFY, "log", "--out", Path(folder, "out"), path], typed_read(style, path))


def figures(whole: Cost, half: Cost, added_rounds: int) -> list[str]:
    """The wall time, its growth from half the rounds, the peak memory, and the memory that each round adds."""
    peak, added = whole.megabytes * 2**20 / 10**6, (whole.megabytes - half.megabytes) * 2**20 / added_rounds
    return [f"{whole.wall:.2f} s", f"{whole.wall / half.wall:.2f}", f"{peak:.0f} MB", f"{added:.1f} B"]


def report(style: str, rounds: int, turns: int) -> None:
    fewer = rounds // 2
    (half, half_read), (ours, read) = measure(style, fewer, turns), measure(style, rounds, turns)
    sides = zip(figures(ours, half, rounds - fewer), figures(read, half_read, rounds - fewer), strict=True)
    wall, *rest = (f"{own} ({baseline})" for own, baseline in sides)
    print(f"| {style} | {wall} | {ours.wall / read.wall:.2f} | {' | '.join(rest)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", type=int, nargs="?", default=10_000_000)
    parser.add_argument("--turns", type=int, default=1, help="runs of each side, of which the best is kept")
    asked = parser.parse_args()
    print("| Log | Wall | Ratio | Growth | Peak memory | Memory a round |\n|---|--:|--:|--:|--:|--:|")
    for name in STYLES:
        report(name, asked.rounds, asked.turns)
