"""Every command, in the cheapest form that does its work."""

import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path
from subprocess import PIPE

from tcpverify.auditing.scrub import Scrubber
from tcpverify.cli.group import COMMANDS
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.cards import CARDS
from tcpverify.selftest.served import Served
from tests.brief import brief_audit, briefly, run
from tests.tools import batch_file, failed, tcpverify

ADAPTER = """
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine

print("Loading \\u2660")
engine = ReferenceEngine(load_spec().spec)


class Game:
    def classify(self, hand):
        return engine.classify(hand).replace("three_of_a_kind", "pair")


classify = Game().classify
"""
REFERENCE = [sys.executable, "-m", "tcpverify.reference", "three-card-stud"]
BROWSER = """
import sys
[printed] = [word.partition("=")[2] for word in sys.argv if word.startswith("--print-to-pdf=")]
open(printed, "wb").write(b"%PDF-1.4\\n%%EOF\\n")
"""


def output(*words, code=0):
    done = run(*words)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def test_every_command_is_tried_here():
    source = Path(__file__).read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f'"{name}"' not in source] == []


def test_the_reference_engine_passes_and_its_signed_folder_holds():
    output("keygen", "lab.key")
    output("audit", "--profile", "quick", "--out", "out", "--sign", "lab.key", "--only", "spec,payouts")
    assert "INTACT" in output("verify", "out", "--key", "lab.key.pub")
    assert "lab.key.pub" in run("keygen", "lab.key").stderr
    assert not [name for name in os.listdir("out") if name.startswith(".") or b"\r" in Path("out", name).read_bytes()]


def test_a_faulty_engine_fails_and_its_result_can_be_used(here, monkeypatch):
    (here / "adapter.py").write_text(ADAPTER, newline="\r\n")
    done, result = brief_audit("my out", "--only", "hands", here / "adapter.py")
    assert (done.returncode, failed(result)) == (1, {"hands.classify"})
    assert result["reproduce"].endswith(" adapter.py")
    output("replay", "my out/result.json", "adapter:Game", code=1)

    browser = [sys.executable, "-S", here.parent / "browser.py"]
    browser[-1].write_text(BROWSER)
    batch_file(here / "Microsoft" / "Edge" / "Application" / "msedge.cmd", browser)
    monkeypatch.setenv("PROGRAMFILES(X86)", str(here))
    monkeypatch.setenv("PATH", "")
    output("report", r"my out\result.json", "--out", "again", "--pdf", code=1)
    assert Path("again/report.pdf").read_bytes() == b"%PDF-1.4\n%%EOF\n"
    assert "No change" in output("compare", "my out", "again")


def test_a_result_that_is_held_open_stops_the_next_until_it_is_closed():
    words = ("audit", "--only", "spec", "--out", "out")
    output(*words)
    with open("out/result.json"):
        refused = run(*words)
    assert (refused.returncode, "Cannot move the earlier result" in refused.stderr) == (2, True)
    assert not Path("out/junit.xml").exists()
    output(*words)
    assert "INTACT" in output("verify", "out")


def test_an_engine_behind_a_url_passes():
    with briefly():
        assert Served(areas=("hands",))(PROFILES["quick"]).verdict == "pass"


def test_a_starter_is_written_and_the_next_step_is_quoted_for_cmd():
    assert 'cd "my audit"' in output("init", "--lang", "python", "my audit")


def test_an_engine_is_tried_and_its_spec_inferred():
    assert "settle" in output("smoke", "--", *REFERENCE)
    assert "[pays" in output("infer")


def test_a_simulated_log_is_read_from_an_archive_and_leaves_no_copy(here, monkeypatch):
    output("simulate", "--rounds", "200", "--out", "play.csv")
    with zipfile.ZipFile("play.zip", "w") as archive:
        archive.write("play.csv")
    first = Path("play.csv").read_text().splitlines()[1].split(",")[0]
    assert first in output("explain", "play.csv", "--round", first)
    (here / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(here / "temp"))
    done = tcpverify("log", "*.zip", "--out", "out")
    assert done.returncode in (0, 3), done.stderr  # so few rounds may leave the return in doubt
    assert ("200 rounds" in done.stdout, "Traceback" in done.stderr, os.listdir("temp")) == (True, False, [])


def test_a_file_of_decks_that_are_all_alike_fails():
    Path("decks.txt").write_text((" ".join(random.Random(1).sample(CARDS, 52)) + "\n") * 50, newline="\r\n")
    assert "FAIL" in output("shuffle", "decks.txt", "--out", "out", code=1)


def test_returns_are_exact():
    assert "5123/5525" in output("rtp")


def test_the_selftest_runs_in_workers():
    assert output("selftest", "--jobs", "2", "pay-lines-swapped", "edge-understated").count("caught") >= 2


def test_the_pytest_plugin_audits(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    Path("tcpverify.toml").write_text(f"engine = {json.dumps(REFERENCE)}")
    plugin = ["-p", "tcpverify.pytest_plugin", "--tcpverify", "--tcpverify-only=spec"]
    # pytest prints in the code page, and dev.cmd has this process read UTF-8.
    done = subprocess.run([sys.executable, "-m", "pytest", *plugin], capture_output=True, errors="replace", check=False)
    assert (done.returncode, " passed" in done.stdout) == (0, True), done.stdout + done.stderr


def test_a_closed_pipe_is_no_error():
    with subprocess.Popen([sys.executable, "-m", "tcpverify", "--version"], stdout=PIPE, stderr=PIPE) as done:
        done.stdout.close()
        assert (done.stderr.read(), done.wait()) == (b"", 0)


def test_home_is_hidden_however_it_is_spelt(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"D:\People\Jo Smith")
    said = [r"d:\people\JO SMITH\a.js", "D:/People/Jo Smith/a.js", r"D:\\People\\Jo Smith\a.js"]
    assert Scrubber().scrub(said) == [r"~\a.js", "~/a.js", r"~\a.js"]
    assert Scrubber().command(["node", r"D:\People\Jo Smith\my game\a.js"]) == r'node "~\my game\a.js"'
