"""The Java example, built and audited as its comment says."""

import subprocess

import pytest

from tests.kits.talk import talk
from tests.tools import BRIEF_JVM, ROOT, audit, need, statuses

SOURCES = [
    ROOT / "tcpverify/kits/TcpverifyKit.java",
    *sorted((ROOT / "examples/java-engine").glob("*.java")),
    ROOT / "benchmarks/bare/Bare.java",
]


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    classes = tmp_path_factory.mktemp("classes")
    strict = ["--release", "11", "-encoding", "ascii", "-Xlint:all,-options", "-Werror"]
    subprocess.run([need("javac"), *(f"-J{flag}" for flag in BRIEF_JVM), *strict, "-d", classes, *SOURCES], check=True)
    return [need("java"), *BRIEF_JVM, "-cp", str(classes)]


def test_the_example_passes_a_quick_audit(java, tmp_path):
    done, result = audit(tmp_path, "--profile", "quick", "--", *java, "Adapter")
    assert done.returncode == 0, done.stdout
    passed = {check.split(".")[0] for check, status in statuses(result).items() if status == "pass"}
    assert passed >= {"hands", "payouts", "rtp", "shuffle"}


def test_the_bare_loop_does_the_same_work_as_a_sweep(java):
    bare = subprocess.run([*java, "Bare", "22099"], capture_output=True, text=True, check=True)
    request = {"op": "sweep", "bets": {"ante": 500, "pair_plus": 700}, "decision": "play"}
    [reply] = talk([*java, "Adapter"], {**request, "cases": ["2c2d2h", "AdAhAs"]})
    nets = [sum(sweep["outcomes"][ord(mark) - 48].values()) for sweep in reply["results"] for mark in sweep["index"]]
    assert bare.stdout.split() == [str(len(nets)), str(sum(nets))]
