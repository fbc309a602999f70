"""Speaks the protocol to a program directly, with no audit in between."""

import json
import subprocess
from pathlib import Path


def language(kit):
    return {"Scenarios": "java", "Scenarios.dll": "csharp", "scenarios.cjs": "js", "scenarios.py": "python"}[
        Path(kit[-1]).name
    ]


def run(command, *requests, **options):
    lines = "".join(json.dumps({"id": n, **request}) + "\n" for n, request in enumerate(requests, 1))
    return subprocess.run(
        command, input=lines, capture_output=True, encoding="utf-8", timeout=120, check=False, **options
    )


def talk(command, *requests, **options):
    """The replies, in order. Anything else on standard output fails the test."""
    done = run(command, *requests, **options)
    assert done.returncode == 0, done.stderr
    replies = [json.loads(line) for line in done.stdout.splitlines() if line]
    assert [reply["id"] for reply in replies] == list(range(1, len(requests) + 1))
    return replies
