"""What the first release stored still opens, and what was written against it still runs. See README.md."""

import csv
import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree.ElementTree import parse

import msgspec
import pytest

from tcpverify import Result
from tests.tools import BRIEF_JVM, ROOT, audit, need, statuses, tcpverify

STORED = Path(__file__).with_name("847365e")
RESULTS = ["signed", "half-cent", "table", "log", "decks"]
BUILT_IN = ["three-card-stud", "casino-table", "multi-hand", "six-card-royal"]
EXIT_CODES = {"pass": 0, "fail": 1, "incomplete": 3}


def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def stored_result(name):
    return load(STORED / "results" / name / "result.json")


def lost(old, new, *, ignoring=(), at=""):
    """The places where `new` does not hold what `old` does. It may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        parts = [(key, value, new.get(key, ...)) for key, value in old.items() if key not in ignoring]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        parts = [(place, value, new[place]) for place, value in enumerate(old)]
    else:
        # The last digits of a float depend on the platform's mathematics.
        return [] if new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old) else [at]
    return [place for key, was, now in parts for place in lost(was, now, ignoring=ignoring, at=f"{at}/{key}")]


@pytest.fixture
def copy(tmp_path):
    """To work in, so that nothing is written among the stored files."""
    return shutil.copytree(STORED, tmp_path / "copy")


def test_a_loss_would_be_noticed():
    old = {"kept": [{"a": 1}], "changed": 1, "dropped": None, "cut": [1, 2]}
    assert lost(old, {"kept": [{"a": 1, "b": 2}], "changed": 2, "cut": [1]}) == ["/changed", "/dropped", "/cut"]


def verify(folder):
    return tcpverify("verify", "results/signed", "--key", "lab.key.pub", cwd=folder).returncode


def test_the_signed_folder_verifies():
    assert verify(STORED) == 0


@pytest.mark.parametrize("manifest_too", [False, True])
def test_the_signed_folder_fails_once_altered(copy, manifest_too):
    record, manifest = copy / "results/signed/result.json", copy / "results/signed/manifest.json"
    before = record.read_bytes()
    after = before.replace(b'"fail"', b'"pass"')
    record.write_bytes(after)
    if manifest_too:
        digests = (hashlib.sha256(each).hexdigest().encode() for each in (before, after))
        manifest.write_bytes(manifest.read_bytes().replace(*digests))
    assert verify(copy) == 1


@pytest.mark.parametrize("name", RESULTS)
def test_every_stored_field_survives_a_read(name):
    # `report` copies the record, so only the type itself can show that a field was dropped.
    stored = stored_result(name)
    read = msgspec.convert(stored, Result, strict=False)
    assert lost(stored, json.loads(msgspec.json.encode(read))) == []


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_is_drawn_again(name, tmp_path):
    folder, stored = STORED / "results" / name, stored_result(name)
    done = tcpverify("report", folder, "--out", tmp_path)
    assert done.returncode == EXIT_CODES[stored["verdict"]], done.stderr
    for kept in {"result.json", "rounds.csv"} & {file.name for file in folder.iterdir()}:
        assert (tmp_path / kept).read_bytes() == (folder / kept).read_bytes()

    cases = parse(tmp_path / "junit.xml").iter("testcase")
    failures = {case.get("name"): case.find("failure") is not None for case in cases}
    assert lost({check: status == "fail" for check, status in statuses(stored).items()}, failures) == []
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    facts = [
        stored["id"],
        *statuses(stored),
        *filter(None, stored["parties"].values()),
        *(finding["sentence"] for finding in stored["findings"]),
        *(file["sha256"] for file in stored["inputs"] + (stored["engine"] or {}).get("files", [])),
    ]
    assert [fact for fact in facts if fact not in page] == []


@pytest.mark.parametrize(
    ("name", "check", "adapter", "codes"),
    [
        ("signed", "payouts.pair-plus", "wrong_odds.py", {1}),
        ("signed", "payouts.pair-plus", "adapter.py", {0}),
        ("half-cent", "payouts.whole-units", "half_cent.py", {1}),
        ("half-cent", "payouts.whole-units", "adapter.py", {0}),
        ("half-cent", "payouts.whole-units", "no_wallet.py", {3}),
        # That release could not resend a table's steps, and gave 3. A later one may, but must not get it wrong.
        ("table", "table.refusals", "negative_chip.py", {1, 3}),
        ("table", "table.refusals", "adapter.py", {0, 3}),
    ],
)
def test_findings_are_replayed(copy, name, check, adapter, codes):
    assert [finding["check"] for finding in stored_result(name)["findings"]] == [check]
    engine = [sys.executable, "tcpverify_kit.py", adapter]
    done = tcpverify("replay", copy / "results" / name, "--", *engine, cwd=copy / "python")
    assert done.returncode in codes, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert "F1" in done.stdout


def audit_again(name, command, file, out):
    """The stored result and today's, which agree on the verdict, the checks and the rows read."""
    done = tcpverify(command, file, "--out", out, cwd=STORED)
    stored = stored_result(name)
    assert done.returncode == EXIT_CODES[stored["verdict"]], done.stdout + done.stderr
    today = load(out / "result.json")
    assert today["verdict"] == stored["verdict"]
    assert lost(statuses(stored), statuses(today)) == []
    assert lost(stored["inputs"], today["inputs"], ignoring={"understood"}) == []
    return stored, today


def rows_at_fault(folder):
    with (folder / "rounds.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_log_has_the_same_rows_at_fault_and_money_owed(tmp_path):
    results = audit_again("log", "log", "play.csv", tmp_path)
    [stored], [today] = (result["findings"] for result in results)
    assert lost(stored["rounds"], today["rounds"]) == []
    # The finding now stands under the rule that is broken, and the check that held it points there.
    [logged] = [each for each in results[1]["checks"] if each["id"] == stored["check"]]
    assert (logged["status"], logged["caused_by"]) == ("fail", [today["id"]])
    assert lost(rows_at_fault(STORED / "results/log"), rows_at_fault(tmp_path), ignoring={"cause"}) == []


def test_the_deck_file_has_the_same_verdict(tmp_path):
    audit_again("decks", "shuffle", "deals.txt", tmp_path)


@pytest.mark.parametrize("name", [*BUILT_IN, "inferred"])
def test_a_spec_gives_the_same_figures(name):
    done = tcpverify("rtp", "--spec", STORED / "specs" / f"{name}.toml", "--json")
    assert done.returncode == 0, done.stderr
    wording = {"best_play", "explanation", "name", "range_method", "rests_on"}
    assert lost(load(STORED / "rtp" / f"{name}.json"), json.loads(done.stdout), ignoring=wording) == []


def test_the_settings_in_a_project_file_are_honoured(copy):
    need("python3")
    settings = tomllib.loads((copy / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["tcpverify"]
    done = tcpverify("audit", "--require-engine", cwd=copy)
    assert done.returncode == 0, done.stdout + done.stderr
    result = load(copy / settings["out"] / "result.json")
    expected = {
        "profile": settings["profile"],
        "scope": settings["only"],
        "seed": settings["seed"],
        "spec": {"source": settings["spec"]},
        "engine": {"name": "Wallet table"},
        "parties": {party: settings[party] for party in ("tester", "customer", "authoriser")},
    }
    assert lost(expected, result) == []
    assert [file["path"] for file in result["engine"]["files"] if file["named"]] == settings["engine_files"]
    assert statuses(result)["table.wallet"] == "pass"


@pytest.mark.parametrize(
    ("kit", "program", "name"),
    [("python", "python3", "Wallet table"), ("js", "node", "Example Node"), ("java", "java", "Example Java")],
)
def test_an_adapter_on_the_kit_passes_smoke_by_the_settings_from_init(copy, monkeypatch, kit, program, name):
    need(program)
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", " ".join(BRIEF_JVM))
    if kit == "java":
        sources = (copy / kit).glob("*.java")
        subprocess.run([need("javac"), "-d", copy / kit / "classes", *sources], check=True)
    done = tcpverify("smoke", cwd=copy / kit)
    assert done.returncode == 0, done.stdout + done.stderr
    assert name in done.stdout


def test_an_adapter_on_the_kit_passes_an_audit_by_the_settings_from_init(copy):
    need("node")
    options = ["--require-engine", "--profile", "quick", "--only", "hands,payouts,rtp", "--jobs", 1]
    done, result = audit(copy / "out", *options, cwd=copy / "js")
    assert (done.returncode, result["verdict"]) == (0, "pass"), done.stdout
    assert (result["engine"]["name"], result["spec"]["source"]) == ("Example Node engine", "game.toml")


def test_every_check_id_is_still_listed():
    page = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
    assert [check for check in (STORED / "check-ids.txt").read_text().split() if f"| `{check}`" not in page] == []


@pytest.mark.parametrize("spec", BUILT_IN)
def test_the_reference_engine_has_the_same_seeded_result(spec, tmp_path):
    # No seed reaches the engine's shuffle, so about one run in 100,000 fails by design.
    pinned = load(STORED / "reference.json")[spec]
    done, result = audit(tmp_path, "--spec", spec, "--profile", "quick", "--seed", 1, "--jobs", 1)
    assert (done.returncode, result["verdict"]) == (EXIT_CODES[pinned["verdict"]], pinned["verdict"]), done.stdout
    assert lost(pinned["statuses"], statuses(result)) == []
    returns = {(each["wager"], each["basis"]): each for each in result["returns"]}
    for each in pinned["returns"]:
        # A return that the release could not establish may be established now.
        known = {key: value for key, value in each.items() if value is not None}
        assert lost(known, returns[each["wager"], each["basis"]]) == []
