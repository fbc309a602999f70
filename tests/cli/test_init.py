import subprocess
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.cli.init import description_for
from tcpverify.game.loader import load_spec
from tests import games
from tests.brief import brief_audit
from tests.dotnet import BRIEF_DOTNET
from tests.tools import BRIEF_JVM, WINDOWS, link, need, words_of
from tests.typescript.installed import install_typescript


def run(*args):
    return CliRunner().invoke(tcpverify, list(map(str, args)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("lang", "program"),
    [
        ("python", "python" if WINDOWS else "python3"),
        ("js", "node"),
        ("ts", "npx"),
        ("java", "javac"),
        ("csharp", "dotnet"),
    ],
)
def test_the_printed_commands_start_the_starter_and_it_does_not_pass(tmp_path, monkeypatch, lang, program):
    need(program)
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", " ".join(BRIEF_JVM))
    for name, value in BRIEF_DOTNET.items():
        monkeypatch.setenv(name, value)
    printed = run("init", "--lang", lang, tmp_path / "my game").output
    (_, folder), *builds, smoke, full = (words_of(line) for line in printed.splitlines() if line.startswith("  "))
    monkeypatch.chdir(folder)
    for build in builds:
        if build == ["npm", "install"]:
            install_typescript(Path(folder))
        else:
            subprocess.run(build, check=True)
    tried = run(*smoke[1:])
    assert tried.exit_code == 3
    assert "hello: ok" in tried.output
    assert tried.output.count("Adapter: Every case ended in an error") == 7
    assert "connect settle to the engine" in tried.output
    done, result = brief_audit(tmp_path / "out", "--only", "shuffle", *full[2:])
    assert (done.returncode, result["verdict"]) == (1, "fail")


def test_the_spec_is_copied_and_gives_the_wagers(tmp_path):
    assert run("init", "--lang", "js", "--spec", "casino-table", tmp_path / "a").exit_code == 0
    edited = tmp_path / "a" / "game.toml"
    assert load_spec(str(edited)).sha256 == load_spec("casino-table").sha256
    edited.write_bytes(edited.read_bytes() + b"\n[pays.prime]\nsix_cards = 4\nthree_cards = 3\n")
    assert run("init", "--lang", "java", "--spec", edited, tmp_path / "b").exit_code == 0
    assert (tmp_path / "b" / "game.toml").read_bytes() == edited.read_bytes()
    assert ".wagers(ANTE, PAIR_PLUS, PRIME)" in (tmp_path / "b" / "Adapter.java").read_text()


def test_one_file_in_the_way_stops_them_all(tmp_path):
    (tmp_path / "game.toml").write_text("mine")
    link(tmp_path / "adapter.py", tmp_path / "gone")
    done = run("init", "--lang", "python", tmp_path)
    assert done.exit_code == 2
    assert f"{tmp_path / 'adapter.py'} and {tmp_path / 'game.toml'}" in done.output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["adapter.py", "game.toml"]
    assert (tmp_path / "game.toml").read_text() == "mine"


def test_a_bad_spec_or_folder_writes_nothing(tmp_path):
    (tmp_path / "file").write_text("mine")
    assert run("init", "--lang", "js", "--spec", "no-such-game", tmp_path / "new").exit_code == 2
    assert "not a folder" in run("init", "--lang", "js", tmp_path / "file").output
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("kind", ["--lang=python", "--lang=js", "--lang=ts", "--lang=java", "--lang=csharp", "--api"])
def test_starters_speak_of_a_meter_only_to_a_game_that_has_one(tmp_path, kind):
    for spec in ("progressive-table", "three-card-brag"):
        assert run("init", kind, "--spec", spec, tmp_path / spec).exit_code == 0
        (starter,) = (path for path in (tmp_path / spec).glob("[Aa][dp]*") if path.suffix != ".csproj")
        text = starter.read_text()
        assert ("meter" in text) == ("progressive" in text.lower()) == (spec == "progressive-table")
        assert "\n?" not in text


@pytest.mark.parametrize(
    ("name", "stakes"),
    [
        ("own-limits", {"min": 100, "max": 50_000, "step": 100}),
        ("progressive-table", {"min": 500, "max": 50_000, "step": 100}),
        ("rounded", {"min": 110, "max": 55_000, "step": 10}),
    ],
)
def test_the_described_stakes_reach_every_wagers_limits(name, stakes):
    assert tomllib.loads(description_for(games.game(name)).decode())["stakes"] == stakes
