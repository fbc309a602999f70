import subprocess
import sys
from pathlib import Path

import pytest

from tests.dotnet import build, compiling, starting
from tests.kits.talk import talk
from tests.tools import BRIEF_JVM, ROOT, need

KITS = ROOT / "tcpverify" / "kits"
ADAPTERS = Path(__file__).parent / "adapters"


@pytest.fixture(scope="session")
def csharp_kit(tmp_path_factory):
    """Built as strictly as a studio may build it, and in the C# of .NET 8."""
    program = tmp_path_factory.mktemp("csharp") / "Scenarios.dll"
    strict = ["-langversion:12", "-nullable:enable", "-warn:9999", "-warnaserror", "-checked"]
    build(compiling(program, *strict, KITS / "TcpverifyKit.cs", *(ADAPTERS / "csharp").glob("*.cs")))
    return starting(program)


@pytest.fixture(scope="session", params=["python", "js", "java", "csharp"])
def kit(request, tmp_path_factory):
    """A command that serves, through one language's kit, the scenario whose name is added to it."""
    if request.param == "python":
        return [sys.executable, "-S", ADAPTERS / "python" / "scenarios.py"]
    if request.param == "js":
        return [need("node"), ADAPTERS / "js" / "scenarios.cjs"]
    if request.param == "csharp":
        return request.getfixturevalue("csharp_kit")
    classes = tmp_path_factory.mktemp("classes")
    sources = [*KITS.glob("*.java"), *(ADAPTERS / "java").glob("*.java")]
    subprocess.run(
        [need("javac"), *(f"-J{flag}" for flag in BRIEF_JVM), "-encoding", "UTF-8", "-d", classes, *sources], check=True
    )
    return [need("java"), *BRIEF_JVM, "-cp", classes, "Scenarios"]


@pytest.fixture
def ask(kit):
    """For each request, its results or the text of its refusal."""
    return lambda scenario, *requests: [
        reply.get("results", reply.get("error")) for reply in talk([*kit, scenario], *requests)
    ]
