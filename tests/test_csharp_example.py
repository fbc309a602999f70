"""The C# example, built and audited as its comment says."""

import shutil
import subprocess

import pytest

from tests.brief import brief_audit
from tests.dotnet import build, compiling, starting
from tests.kits.talk import talk
from tests.tools import ROOT, need, statuses

EXAMPLE = "examples/csharp-engine"


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for folder in (EXAMPLE, "tcpverify/kits"):
        shutil.copytree(ROOT / folder, clone / folder, ignore=shutil.ignore_patterns("obj"))
    # With no source of packages, a build that needed one would fail.
    (clone / "nuget.config").write_text("<configuration><packageSources><clear/></packageSources></configuration>")
    build([need("dotnet"), "build", EXAMPLE, "-c", "Release", "-o", "build/csharp", "-warnaserror"], cwd=clone)
    return starting(clone / "build/csharp/Adapter.dll")


def test_the_example_passes_an_audit(adapter, tmp_path):
    done, result = brief_audit(tmp_path, "--", *adapter, every_hand=True)
    assert done.returncode == 0, done.stdout
    passed = {check.split(".")[0] for check, status in statuses(result).items() if status == "pass"}
    assert passed >= {"hands", "payouts", "rtp", "shuffle"}


def test_the_bare_loop_does_the_same_work_as_a_sweep(adapter, tmp_path):
    program = tmp_path / "Bare.dll"
    build(compiling(program, ROOT / "benchmarks/bare/csharp/Bare.cs", ROOT / EXAMPLE / "Game.cs"))
    bare = subprocess.run([*starting(program), "22099"], capture_output=True, text=True, check=True)
    request = {"op": "sweep", "bets": {"ante": 500, "pair_plus": 700}, "decision": "play"}
    [reply] = talk(adapter, {**request, "cases": ["2s2h2d", "AhAdAc"]})
    nets = [sum(sweep["outcomes"][ord(mark) - 48].values()) for sweep in reply["results"] for mark in sweep["index"]]
    assert bare.stdout.split() == [str(len(nets)), str(sum(nets))]
