"""No run deletes or replaces a file that it did not write, or leaves an old pass looking new."""

import errno
import json
import os
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import tcpverify
from tcpverify.cli import tcpverify as command
from tcpverify.report import files, folder
from tcpverify.report.earlier import WAITING, set_aside
from tcpverify.report.folder import listing_name, write_folder, write_listing
from tcpverify.report.ownership import OUTPUTS
from tcpverify.report.seal import load_signing_key
from tests.report.results import bare, failing, incomplete, passing
from tests.tools import ROOT, link

OUT = Path("out")
UNSIGNED = {"result.json", "report.html", "junit.xml", "summary.md", "manifest.json"}
ADAPTER = ROOT / "examples/wallet-engine/adapter.py"
SHUFFLE = ("shuffle", "decks", "--out", OUT)


def run(*args):
    done = CliRunner().invoke(command, list(map(str, args)))
    assert "Traceback" not in done.output, done.output
    return done.exit_code, done.output


def says(outcome, code, words):
    assert outcome[0] == code, outcome
    return str(words) in outcome[1]


def contents(place=OUT):
    return {path.name: path.read_bytes() for path in place.iterdir() if path.is_file()}


def no_room(*args, **options):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def fill_the_disk_at(patch, name, module=folder):
    def write_new(path, data):
        with files.drafting(path) as draft:
            draft.write_bytes(data[:100] if path == OUT / name else data)
            if path == OUT / name:
                no_room()

    patch.setattr(f"{module.__name__}.write_new", write_new)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OUT.mkdir()
    Path("decks").write_text("2c 3c 4c 5c 6c 7c\n")


@pytest.fixture
def key():
    run("keygen", "lab")
    return load_signing_key(Path("lab"))


@pytest.mark.parametrize("name", OUTPUTS)
@pytest.mark.parametrize("kind", ["file", "link", "broken link"])
def test_the_users_own_file_is_refused_and_left(name, kind):
    mine = OUT / name if kind == "file" else Path("mine").absolute()
    if kind != "file":
        link(OUT / name, mine)
    if kind != "broken link":
        mine.write_text('{"about": "tcpverify"}')
    write_folder(passing(), Path())
    for words in (SHUFFLE, ("report", ".", "--out", OUT)):
        assert says(run(*words), 2, name)
    with pytest.raises(tcpverify.InputError, match=name):
        tcpverify.audit(ADAPTER, out=OUT)
    assert os.listdir(OUT) == [name]
    assert not mine.exists() if kind == "broken link" else mine.read_text() == '{"about": "tcpverify"}'


def test_a_file_made_during_the_run_is_left_and_the_result_saved_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (OUT / "junit.xml").write_text("mine")
    with pytest.raises(tcpverify.InputError, match=r"junit\.xml.*verdict is fail, is saved as"):
        write_folder(failing(), OUT)
    assert contents() == {"junit.xml": b"mine"}
    assert run("report", *tmp_path.glob("tcpverify-*"))[0] == 1


def test_an_unsigned_folder_is_replaced_without_a_trace():
    write_listing(OUT, [["a"]])
    write_folder(failing(profile="log"), OUT)
    assert "earlier" not in run(*SHUFFLE)[1]
    assert set(os.listdir(OUT)) == UNSIGNED


@pytest.mark.parametrize("name", sorted(UNSIGNED))
def test_a_file_edited_since_is_kept(name):
    write_folder(passing(), OUT)
    (OUT / name).write_bytes((OUT / name).read_bytes() + b"\n")
    before, outcome = contents(), run(*SHUFFLE)
    [kept] = OUT.glob("earlier*")
    assert says(outcome, 3, kept)
    assert contents(kept) == before


@pytest.mark.parametrize("make", [bare, passing, failing, incomplete])
def test_our_files_are_known_without_their_manifest(make):
    write_folder(make(), OUT)
    (OUT / "manifest.json").unlink()
    before = contents()
    assert set_aside(OUT)
    assert (contents(), contents(OUT / "earlier")) == ({}, before)


@pytest.mark.parametrize("hard_links", [True, False])
def test_each_signed_result_is_kept_and_still_verifies(key, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", no_room)
    write_listing(OUT, [["a"]])
    write_folder(failing(profile="log"), OUT, key)
    outcomes = [run(*SHUFFLE, "--sign", "lab"), run(*SHUFFLE), run(*SHUFFLE)]
    kept = list(OUT.glob("earlier-*"))
    assert len(kept) == 2
    for place in kept:
        assert any(says(outcome, 3, f"kept in {place}.") for outcome in outcomes)
        assert run("verify", place, "--key", "lab.pub")[0] == 0


def test_the_api_says_where_a_signed_result_is_kept(key):
    write_folder(passing(), OUT, key)
    result = tcpverify.audit(ADAPTER, only=["spec"], out=OUT)
    [kept] = OUT.glob("earlier-*")
    assert str(kept) in result.notes[-1]


def test_the_users_own_listing_is_left_with_or_without_faults():
    (OUT / "rounds.csv").write_text("mine")
    link(OUT / "rounds-2.csv", "nowhere")
    for rows in ([["a"]], [["b"]], None):
        assert listing_name(OUT) == "rounds-3.csv"
        write_listing(OUT, rows)
        write_folder(failing(profile="log"), OUT)
        listed = json.loads((OUT / "manifest.json").read_text())["sha256"]
        assert [name for name in listed if "rounds" in name] == ["rounds-3.csv"] * bool(rows)
        assert set(contents()) == {"rounds.csv", "manifest.json", *listed}
        assert (OUT / "rounds.csv").read_text() == "mine"
        assert run("report", OUT, "--out", f"copy{rows}")[0] == 1
        assert set(os.listdir(f"copy{rows}")) == {"manifest.json", *listed}


def test_a_listing_edited_since_stays_where_it_is():
    write_listing(OUT, [["a"]])
    write_folder(failing(profile="log"), OUT)
    (OUT / "rounds.csv").write_text("paid back")
    assert listing_name(OUT) == "rounds-2.csv"
    run(*SHUFFLE)
    assert (OUT / "rounds.csv").read_text() == "paid back"


@pytest.mark.parametrize(
    "words",
    [
        ("audit", "--spec", "missing.toml", "--out", OUT),
        ("audit", "--no-such-flag", f"--out={OUT}"),
        ("audit", "--out", OUT, "--", "no-such-program", "--out", "other"),
        ("audit",),
        ("log", "missing.csv", "--out", OUT),
        ("log", "--out", OUT),
        (*SHUFFLE, "--sign", "missing.key"),
    ],
)
def test_bad_usage_leaves_no_old_pass_and_loses_none(words):
    if words == ("audit",):
        Path("tcpverify.toml").write_text('out = "out"\nprofil = "quick"')
    write_folder(passing(), OUT)
    before = contents()
    assert says(run(*words), 2, OUT / WAITING)
    assert (contents(), contents(OUT / WAITING)) == ({}, before)


def test_a_bad_argument_to_the_api_leaves_no_old_pass():
    write_folder(passing(), OUT)
    with pytest.raises(tcpverify.InputError, match=WAITING):
        tcpverify.audit(ADAPTER, profile="nope", out=OUT)
    assert contents() == {}


def test_asking_for_help_moves_nothing():
    write_folder(passing(), OUT)
    assert run("audit", "--out", OUT, "-h")[0] == 0
    assert set(os.listdir(OUT)) == UNSIGNED


def test_a_waiting_result_that_was_added_to_is_kept():
    write_folder(passing(), OUT)
    set_aside(OUT)
    (OUT / WAITING / "notes.txt").write_text("mine")
    assert says(run(*SHUFFLE), 3, "kept in")
    assert [path.read_text() for path in OUT.glob("earlier-*/notes.txt")] == ["mine"]


def test_an_old_pass_goes_even_with_no_room_to_keep_it(monkeypatch):
    write_folder(passing(), OUT)
    monkeypatch.setattr(Path, "mkdir", no_room)
    set_aside(OUT)
    assert os.listdir(OUT) == []


def test_a_full_disk_leaves_the_record_and_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        fill_the_disk_at(patch, "report.html")
        assert says(run(*SHUFFLE), 2, f"verdict is incomplete, is saved as out{os.sep}result.json")
    assert run("report", OUT, "--out", OUT)[0] == 3
    assert set(os.listdir(OUT)) == UNSIGNED


@pytest.mark.parametrize("name", ["result.json", "junit.xml"])
def test_report_cut_short_can_be_run_again(monkeypatch, name):
    from tcpverify.report import redraw

    write_folder(passing(), Path())
    with monkeypatch.context() as patch:
        fill_the_disk_at(patch, name, redraw)
        assert says(run("report", ".", "--out", OUT), 2, "No space left")
    assert not (OUT / name).exists()
    assert run("report", ".", "--out", OUT)[0] == 0
    assert contents() == {name: Path(name).read_bytes() for name in UNSIGNED}


def test_report_keeps_an_edited_file_that_it_restores(key):
    write_folder(passing(), OUT, key)
    (OUT / "summary.md").write_text("my notes")
    assert says(run("report", OUT, "--out", OUT), 0, "kept in")
    assert [path.read_text() for path in OUT.glob("earlier-*/*")] == ["my notes"]
    assert run("verify", OUT, "--key", "lab.pub")[0] == 0


@pytest.mark.parametrize("signed", [False, True])
def test_report_says_everywhere_that_a_result_is_not_its_manifests(key, signed):
    write_folder(failing(), OUT, key if signed else None)
    write_folder(passing(), Path())
    for name in ["result.json", *["manifest.json"] * signed]:
        Path(name).replace(OUT / name)
    assert says(run("report", OUT, "--out", "copy"), 0, "NOT VERIFIED")
    assert all("NOT VERIFIED" in Path("copy", name).read_text() for name in folder.DRAWN)
    assert says(run("verify", "copy"), 1, "result.json has changed")
    assert says(run("report", "copy"), 0, "NOT VERIFIED")


def test_a_result_that_was_only_saved_again_is_drawn_with_no_alarm():
    write_folder(passing(notes=["café"]), OUT)
    text = json.dumps(json.loads((OUT / "result.json").read_text()), indent=1, ensure_ascii=False)
    (OUT / "result.json").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert not says(run("report", OUT), 0, "NOT VERIFIED")


def test_infer_does_not_write_through_a_broken_link():
    link(Path("game.toml"), "elsewhere")
    assert says(run("infer", "--out", "game.toml"), 2, "exists")


@pytest.mark.parametrize("words", [("rtp",), ("selftest", "reference")])
def test_a_full_temporary_folder_is_a_plain_error(monkeypatch, words):
    monkeypatch.setattr("tcpverify.oracle.settle.Game.of", no_room)
    assert says(run(*words), 2, "TMPDIR")
