"""An installed copy must need nothing from the checkout."""

import shutil
import subprocess
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.tools import ROOT, need, only_environment


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options)


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


# Both must install every file, so one whole audit does for the two.
@pytest.mark.parametrize(("source", "scope"), [("wheel", []), ("git", ["--only", "spec"])], ids=["wheel", "git"])
def test_an_install_audits_outside_the_checkout(tmp_path, source, scope):
    copy = tmp_path / "copy"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "node_modules", "reports", "__pycache__"))
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        [package] = WheelBuilder(str(copy)).build(directory=str(tmp_path), versions=["standard"])
    else:
        git = [need("git"), "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Copy"]):
            run(*git, *step)
        package = f"git+{copy.as_uri()}"
    site, work = tmp_path / "site", tmp_path / "work"
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--no-compile", "--target", site, package)
    assert files_in(copy / "tcpverify") <= files_in(site / "tcpverify")
    work.mkdir()
    options = {"cwd": work, "env": only_environment(PYTHONPATH=str(site))}
    found = run(sys.executable, "-c", "from tcpverify.game.loader import *; print(built_in_specs())", **options)
    assert site.as_posix() in found.stdout
    assert (ROOT / "specs").as_posix() not in found.stdout
    for lang, kit in (("csharp", "TcpverifyKit.cs"), ("ts", "tcpverify_kit.d.cts")):
        run(site / "bin" / "tcpverify", "init", "--lang", lang, tmp_path / lang, **options)
        assert (tmp_path / lang / kit).read_bytes() == (ROOT / "tcpverify" / "kits" / kit).read_bytes()
    assert "PASS" in run(site / "bin" / "tcpverify", "audit", "--profile", "quick", *scope, **options).stdout
    [folder] = (work / "reports").iterdir()
    assert {"result.json", "report.html", "junit.xml"} <= {path.name for path in folder.iterdir()}
