"""One pass over every deal beside the engine's own loop: `python -m benchmarks.every_deal_speed [NAME...]`."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.audit_speed import Command, cost

Commands = tuple[Command, Command]  # the engine behind its adapter, and its bare loop


def node(scratch: Path) -> Commands:
    return ["node", "examples/node-engine/adapter.js"], ["node", "benchmarks/bare/node.js"]


def java(scratch: Path) -> Commands:
    sources = [*Path("examples/java-engine").glob("*.java"), "tcpverify/kits/TcpverifyKit.java"]
    subprocess.run(["javac", "-d", scratch, *sources, "benchmarks/bare/Bare.java"], check=True)
    return ["java", "-cp", scratch, "Adapter"], ["java", "-cp", scratch, "Bare"]


def csharp(scratch: Path) -> Commands:
    for name, project in (("engine", "examples/csharp-engine"), ("bare", "benchmarks/bare/csharp")):
        build: Command = ["dotnet", "build", project, "-c", "Release", "-o", scratch / name, "--disable-build-servers"]
        subprocess.run(build, check=True, stdout=sys.stderr)
    return ["dotnet", scratch / "engine" / "Adapter.dll"], ["dotnet", scratch / "bare" / "Bare.dll"]


def c(scratch: Path) -> Commands:
    for name, main in (("engine", "examples/c-engine/adapter.c"), ("bare", "benchmarks/bare/bare.c")):
        sources = [main, "examples/c-engine/game.c"]
        subprocess.run(["cc", "-O2", "-I", "examples/c-engine", "-o", scratch / name, *sources], check=True)
    return [scratch / "engine"], [scratch / "bare"]


def python(scratch: Path) -> Commands:
    return [sys.executable, "-m", "tcpverify.reference"], [sys.executable, "-m", "benchmarks.bare.python"]


# For each name: the row's title, how the engine is built, and the N of "every Nth player's hand".
ENGINES: dict[str, tuple[str, Callable[[Path], Commands], int]] = {
    "c": ("C", c, 1),
    "csharp": ("C#", csharp, 1),
    "java": ("Java", java, 1),
    "node": ("Node", node, 1),
    "python": ("Python, a hundredth of the deals", python, 100),
}


def row(name: str) -> str:
    title, build, every = ENGINES[name]
    with tempfile.TemporaryDirectory() as folder:
        engine, loop = build(Path(folder))
        one_pass: Command = [sys.executable, "-m", "benchmarks.one_pass", "2", str(every), *engine]
        ours, bare = cost(one_pass), cost([*loop, str(every)])
    return (
        f"| {title} | {ours.cpu:.1f} s | {bare.cpu:.1f} s | {ours.cpu / bare.cpu:.2f} | {ours.cpu - bare.cpu:.1f} s |"
    )


if __name__ == "__main__":
    print("| Engine | Audit, CPU | Bare loop, CPU | Ratio | Added |\n|---|--:|--:|--:|--:|")
    for chosen in sys.argv[1:] or ENGINES:
        print(row(chosen), flush=True)
