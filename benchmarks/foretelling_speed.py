"""What `shuffle.predictable` adds to the audit of a secure engine: `python -m benchmarks.foretelling_speed`.

The check is timed inside a whole audit, and the rest of that same audit is its baseline.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from statistics import median_low

from benchmarks.audit_speed import Command, cost

_TURNS = {"quick": 5, "standard": 3}
_PATIENCE = 100  # CPU seconds, after which a row gets no more turns


def timed_audit(record: Path) -> None:
    """Runs the command line, and writes down the seconds that the check took."""
    spent = []

    def timed(work: Callable[..., object], clock: Callable[[], float]) -> Callable[..., object]:
        def run(*arguments: object) -> object:
            began = clock()
            try:
                return work(*arguments)
            finally:
                spent.append(clock() - began)

        return run

    from tcpverify.cli import main
    from tcpverify.sources import rewinding

    import_module("tcpverify.auditing.run")
    attempt = timed(import_module, time.thread_time)("tcpverify.judge.foretelling.attempt")
    attempt.try_each_stream = timed(attempt.try_each_stream, time.thread_time)
    rewinding.try_rewinding = timed(rewinding.try_rewinding, time.perf_counter)  # to count the engine's time too
    try:
        main()
    finally:
        record.write_text(str(sum(spent)))


def measure(scratch: Path) -> None:
    sources = ["examples/c-engine/adapter.c", "examples/c-engine/game.c"]
    subprocess.run(["cc", "-O2", "-o", scratch / "engine", *sources], check=True)
    engines: dict[str, Command] = {
        "C example": ["--", scratch / "engine"],
        "Node example": ["--", "node", "examples/node-engine/adapter.js"],
        "Reference": [],
    }
    audit: Command = [sys.executable, "-m", __spec__.name, scratch / "spent", "audit", "--out", scratch / "out"]
    print("| Engine | Profile | The check | The rest | Added |\n|---|---|--:|--:|--:|")
    for profile, turns in _TURNS.items():
        for name, engine in engines.items():
            runs = []
            for _ in range(turns):
                whole, own = cost([*audit, "--profile", profile, *engine]).cpu, float((scratch / "spent").read_text())
                runs.append((own / (whole - own), own, whole - own))
                if whole > _PATIENCE:
                    break
            added, own, rest = median_low(runs)
            print(f"| {name} | `{profile}` | {own:.2f} s | {rest:.2f} s | {added:.1%} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        timed_audit(Path(sys.argv.pop(1)))
    else:
        with tempfile.TemporaryDirectory() as folder:
            measure(Path(folder))
