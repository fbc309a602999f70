"""The flags of `tcpverify log` reach the reader."""

import json

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify

GERMAN = "Spiel;Karten;Geber;Ante;Decision;Ergebnis\n1;As 2d 3c;Kh Kd 4s;5;play;15\n2;As 2d;Kh Kd 4s;5;play;15\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_text(GERMAN)
    (tmp_path / "map.toml").write_text('round_id = "Spiel"\nplayer = "Karten"\ndealer = "Geber"\n', "utf-8-sig")
    return lambda *words: CliRunner().invoke(tcpverify, ["log", *words, "--out", "out"])


def test_a_mapped_log_with_an_unreadable_row_is_incomplete(run, tmp_path):
    ended = run("log.csv", "--map", "map.toml", "--column", "net=Ergebnis", "--amounts", "major")
    assert ended.exit_code == 3, ended.output
    (file,) = json.loads((tmp_path / "out" / "result.json").read_text("utf-8"))["inputs"]
    assert (file["rows"], file["unreadable"]) == (1, 1)
    assert "major units" in " ".join(file["understood"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["."], "not a folder"),
        (["log.csv", "--map", "map.toml"], "--column net=NAME"),
        (["log.csv", "--map", "log.csv"], "Write lines such as"),
        (["log.csv", "--column", "net"], "ROLE=NAME"),
        (["log.csv", "--column", "gain=Ergebnis"], "The roles are"),
        (["log.csv", "--column", "net=Gewinn"], "no columns named 'Gewinn'"),
        (["log.csv", "./log.csv", "--map", "map.toml", "--column", "net=Ergebnis"], "given twice"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, tmp_path, words, message):
    ended = run(*words)
    assert ended.exit_code == 2
    assert message in ended.output
    assert not (tmp_path / "out").exists()
