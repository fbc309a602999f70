import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tcpverify.auditing.identity import engine_digests, identified
from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.launch import find_engine
from tcpverify.game.errors import InputError
from tcpverify.result.model import Parties
from tests.brief import brief_audit
from tests.report.results import passing
from tests.tools import WINDOWS, as_printed, need, words_of


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    folder = tmp_path / "someone" / "game"
    (folder / "src").mkdir(parents=True)
    (folder / "src" / "rules.py").write_text("rules")
    (folder / "adapter.py").write_text("adapter")
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(folder.parent))
    monkeypatch.chdir(folder)
    return folder


def digests(engine, *named):
    found = engine_digests(find_engine(engine, ""), [Path(path) for path in named], Path("src/out"))
    return [(file.path, file.sha256, file.named) for file in found]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("--token=abc", "'--token=***'"),
        ("--password 'a b' x.js", "--password '***' x.js"),
        ("API_KEY=1 DB_PASSWORD='a b' JOBS=2", "'API_KEY=***' 'DB_PASSWORD=***' JOBS=2"),
        ("KEY=abc", "'KEY=***'"),
        ("AWS_SECRET_ACCESS_KEY=a/b", "'AWS_SECRET_ACCESS_KEY=***'"),
        ("-Ddb.password=abc", "'-Ddb.password=***'"),
        ("--db=postgres://me:abc@db/game", "'--db=postgres://me:***@db/game'"),
        ("me:abc@db", "'me:***@db'"),
        ("-u me:abc", "-u 'me:***'"),
        ("-H 'Authorization: Bearer abc'", "-H 'Authorization: Bearer ***'"),
        ("'http://db/?apiKey=abc&n=1'", "'http://db/?apiKey=***&n=1'"),
        ("-c 'TOKEN=abc node x.js --secret def'", "-c 'TOKEN=*** node x.js --secret ***'"),
        ("--no-auth x.js --key-file k.pem --seed 12", "--no-auth x.js --key-file k.pem --seed 12"),
        ("--auth adapter.py", "--auth adapter.py"),
    ],
)
def test_credentials_on_a_command_line_are_masked(given, shown):
    words = shlex.split(given)
    assert Scrubber(words).command(words) == as_printed(shown)


def test_paths_lose_the_working_folder_and_any_home(game):
    cases = {
        f'File "{game}/src/a.py"': 'File "src/a.py"',
        f"in {game} and {game.parent}.": "in . and ~.",
        f"{game}2/a": f"~{os.sep}game2/a",
        f"-I{game.parent}/lib:{game}/b": "-I~/lib:b",
        "\x1b[90m/home/other/x file:///Users/other/y": "\x1b[90m~/x file://~/y",
        r"C:\Users\other\x": r"~\x",
        "http://casino/home/page 5123/5525": "http://casino/home/page 5123/5525",
    }
    assert Scrubber().scrub(list(cases)) == list(cases.values())


@pytest.mark.parametrize("password", ["pass", "5525", "1", "pair_plus"])
def test_a_weak_password_does_not_rewrite_the_result(password):
    assert Scrubber(["--password", password]).scrub(passing()) == passing()


def test_a_program_in_the_working_folder_can_still_be_started(game):
    (game / "adapter.py").chmod(0o755)
    target = find_engine([str(game / "adapter.py"), str(game.parent / "a b")], "")
    assert identified(passing(), Parties(), ["audit"], target).reproduce == "tcpverify audit -- ./adapter.py ~/'a b'"


def test_a_secret_that_names_a_file_is_masked_among_the_digests(game):
    (game / "s3cr3t.pem").write_text("key")
    target, result = find_engine([sys.executable, "adapter.py", "--key=s3cr3t.pem"], ""), passing()
    result.engine.files = engine_digests(target, [Path("s3cr3t.pem")], None)
    assert "s3cr3t" not in repr(identified(result, Parties(), ["audit"], target))


def test_files_on_the_command_line_are_told_from_those_named():
    adapter, rules = (hashlib.sha256(text).hexdigest() for text in (b"adapter", b"rules"))
    assert digests("adapter.py", "src/rules.py") == [("src/rules.py", rules, True), ("adapter.py", adapter, False)]
    assert digests("./adapter.py", "adapter.py") == [("adapter.py", adapter, True)]
    assert digests("src.rules:engine") == [("src/rules.py", rules, False)]


def test_a_folders_digest_is_that_of_its_sha256sum_listing(game):
    (game / "src" / "deep").mkdir()
    (game / "src" / "deep" / "z").write_text("z")
    script = f"find . -type f | LC_ALL=C sort | xargs {need('sha256sum')}"
    listing = subprocess.run(script, shell=True, cwd="src", capture_output=True, check=True).stdout
    for passed_over in ("out", "__pycache__"):
        (game / "src" / passed_over).mkdir()
        (game / "src" / passed_over / "x").write_text("x")
    (game / "src" / "deep" / "loop").symlink_to("..")
    assert digests(None, "src") == [("src/", hashlib.sha256(listing).hexdigest(), True)]


@pytest.mark.parametrize("name", ["missing", "empty", "NUL" if WINDOWS else "pipe"])
def test_what_cannot_identify_an_engine_is_refused(name):
    os.mkdir("empty")
    if name == "pipe":
        os.mkfifo(name)
    with pytest.raises(InputError, match=name):
        digests(None, name)


def test_what_an_engine_prints_reaches_no_output_and_the_command_runs_again(game):
    script = "import os, sys; print(sys.argv, os.path.expanduser('~/db'), file=sys.stderr); sys.exit(1)"
    (game / "adapter.py").write_text(script)
    engine = [sys.executable, game / "adapter.py", "--token=s3cr3t-Value", "--password", "hunter2"]
    done, result = brief_audit("out", "--only", "hands", "--", *engine)
    written = done.stdout + done.stderr + "".join(path.read_text() for path in Path("out").iterdir())
    assert "~/db" in written
    assert [text for text in ("s3cr3t", "hunter2", str(game.parent)) if text in written] == []
    assert "adapter.py" in [file["path"] for file in result["engine"]["files"]]
    words = words_of(result["reproduce"])
    _, again = brief_audit("again", *words[2:-5], sys.executable, *words[-4:])
    assert again["reproduce"] == result["reproduce"]
    assert (again["seed"], again["scope"], again["profile"]) == (result["seed"], ["hands"], "quick")
