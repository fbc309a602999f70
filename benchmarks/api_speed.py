"""The audit of a server beside a bare client: `python -m benchmarks.api_speed [speed] [memory]`, from the checkout."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from benchmarks.audit_speed import TCPVERIFY, cost

EXAMPLE = Path("examples/game-server")
PASS, INCOMPLETE = 0, 3  # a short run does not see every situation
FEW_ROUNDS = 100  # a run that is nearly all start-up and report


class Run(NamedTuple):
    rounds: int  # that the server dealt, which need not be the number asked for
    seconds: float
    megabytes: float = 0

    @property
    def rate(self) -> float:
        return self.rounds / self.seconds


@contextmanager
def example_server() -> Iterator[str]:
    with subprocess.Popen([sys.executable, EXAMPLE / "server.py", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def play(url: str, rounds: int) -> int:
    """The bare loop. It returns the last round's id, which counts all that the server has dealt."""
    with httpx.Client(base_url=url, trust_env=False) as client:
        headers = {"X-Session": client.post("/sessions").json()["session"]["token"]}
        for _ in range(rounds):
            bets = {"bets": {"ante": "1.00", "pairPlus": "1.00"}}
            dealt = client.post("/rounds", headers=headers, json=bets).json()["round"]
            decision = "play" if any(card[0] in "QKA" for card in dealt["hand"]) else "fold"
            last = client.post(f"/rounds/{dealt['id']}/{decision}", headers=headers).json()["round"]["id"]
    return last


def bare(url: str, rounds: int) -> Run:
    started = time.perf_counter()
    play(url, rounds)
    return Run(rounds, time.perf_counter() - started)


def audit(url: str, rounds: int) -> Run:
    before = play(url, 1)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "api.toml")
        file.write_text((EXAMPLE / "api.toml").read_text().replace("http://127.0.0.1:8080", url))
        command = [*TCPVERIFY, "audit", "--api", file, "--rounds", str(rounds), "--out", Path(folder, "report")]
        spent = cost(command, codes=(PASS, INCOMPLETE))
    dealt = play(url, 1) - before - 1
    if not dealt:
        sys.exit("The audit played no round.")
    return Run(dealt, spent.wall, spent.megabytes)


def speed(url: str, rounds: int, turns: int) -> None:
    """The best of each, from runs that take turns."""
    runs = [(bare(url, rounds), audit(url, rounds), audit(url, FEW_ROUNDS)) for _ in range(turns)]
    baselines, wholes, shorts = zip(*runs, strict=True)
    baseline, whole = (max(each, key=lambda run: run.rate) for each in (baselines, wholes))
    short = min(shorts, key=lambda run: run.seconds)
    steady = Run(whole.rounds - short.rounds, whole.seconds - short.seconds)
    if steady.rounds <= 0 or steady.seconds <= 0:
        sys.exit("The run was too short to tell play from start-up. Raise --rounds.")
    print("| Client | Rounds dealt | Wall | Rounds a second | Ratio |\n|---|--:|--:|--:|--:|")
    print(f"| Bare loop | {baseline.rounds:,} | {baseline.seconds:.1f} s | {baseline.rate:,.0f} | |")
    for name, run in (("Audit", whole), ("Audit, less start-up and report", steady)):
        ratio = baseline.rate / run.rate
        print(f"| {name} | {run.rounds:,} | {run.seconds:.1f} s | {run.rate:,.0f} | {ratio:.2f} |")
    print(flush=True)


def memory(url: str, sizes: list[int]) -> None:
    print("| Rounds asked for | Rounds dealt | Peak memory |\n|--:|--:|--:|")
    for size in sizes:
        run = audit(url, size)
        print(f"| {size:,} | {run.rounds:,} | {run.megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "memory"], help="speed, memory or both (the default)")
    parser.add_argument("--rounds", type=int, default=20_000, help="for speed")
    parser.add_argument("--turns", type=int, default=3, help="for speed")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 500_000], help="rounds, for memory")
    options = parser.parse_args()
    if set(options.parts) - {"speed", "memory"}:
        parser.error("the parts are speed and memory")
    if min(options.rounds, options.turns, *options.sizes) < 1:
        parser.error("rounds, turns and sizes must be at least 1")
    with example_server() as address:
        if "speed" in options.parts:
            speed(address, options.rounds, options.turns)
        if "memory" in options.parts:
            memory(address, options.sizes)
