"""What `shuffle.predictable` adds to the audit of a secure engine: `python -m benchmarks.foretelling_speed`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.audit_speed import TCPVERIFY, Command, side_by_side

# The same command, with no search, no rewinding and no decks asked for singly.
_WITHOUT = """
import sys, types
attempt = sys.modules["tcpverify.judge.foretelling.attempt"] = types.ModuleType("attempt")
attempt.try_each_stream = lambda *_: None
import tcpverify.cli
from tcpverify.evidence import openings
from tcpverify.sources import rewinding
openings.TIMED, rewinding.try_rewinding = 0, lambda *_: None
tcpverify.cli.main()
"""
_TURNS = {"quick": 7, "standard": 3}


def main(scratch: Path) -> None:
    sources = ["examples/c-engine/adapter.c", "examples/c-engine/game.c"]
    subprocess.run(["cc", "-O2", "-o", scratch / "engine", *sources], check=True)
    engines: dict[str, Command] = {
        "C example": ["--", scratch / "engine"],
        "Node example": ["--", "node", "examples/node-engine/adapter.js"],
        "Reference": [],
    }
    print("| Engine | Profile | With | Without | Added |\n|---|---|--:|--:|--:|")
    for profile, turns in _TURNS.items():
        for name, engine in engines.items():
            audit: Command = ["audit", "--profile", profile, "--seed", "1", "--out", scratch / "out", *engine]
            ours, bare = side_by_side(turns, [*TCPVERIFY, *audit], [sys.executable, "-c", _WITHOUT, *audit])
            added = ours.cpu / bare.cpu - 1
            print(f"| {name} | `{profile}` | {ours.cpu:.2f} s | {bare.cpu:.2f} s | {added:.1%} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
