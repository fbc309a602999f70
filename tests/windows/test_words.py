import os

import pytest

from tcpverify.cli.wildcards import expanded
from tcpverify.game.quoting import for_cmd
from tests.posix_only import POSIX_ONLY
from tests.tools import ROOT


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\game\adapter.py", r"C:\game\adapter.py"),
        ("", '""'),
        ("a&b", '"a&b"'),
        ("status=void", '"status=void"'),
        ("C:\\my game\\", '"C:\\my game\\\\"'),
        ('say "hi"', '"say ""hi"""'),
        ("%PATH% x", '^%PATH^%" x"'),
    ],
)
def test_a_word_is_quoted_for_cmd(word, quoted):
    assert for_cmd(word) == quoted


def test_wildcards_are_expanded_but_not_in_an_engines_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KEY", "expanded")
    for name in ("[may] 2.csv", "[may] 1.csv", "m 1.csv"):
        (tmp_path / name).touch()
    words = ["log", "[may]*.csv", "*.xlsx", "X: $KEY %KEY%", "--", "*.csv", "~/engine"]
    home = os.path.expanduser("~/engine")
    assert expanded(words) == ["log", "[may] 1.csv", "[may] 2.csv", "*.xlsx", "X: $KEY %KEY%", "--", "*.csv", home]


def test_every_test_that_skips_on_windows_exists():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py")}
    known = "".join(f"{path.as_posix()}\n{source}" for path, source in sources.items())
    names = [name.rpartition("::")[2].partition("[")[0] for names in POSIX_ONLY.values() for name in names]
    assert [name for name in names if name not in known] == []
