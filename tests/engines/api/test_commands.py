"""The commands and the Python API, on a described server."""

import hashlib

import pytest

from tcpverify import InputError, audit
from tests.engines.api.house import SPEC, House, edited, serving
from tests.engines.api.test_trial import ShortPair
from tests.tools import tcpverify


def test_what_init_writes_fits_the_usual_server_and_smoke_shows_no_secret(tmp_path):
    assert tcpverify("init", "--api", tmp_path).returncode == 0
    assert tcpverify("init", "--api", tmp_path).returncode == tcpverify("init", cwd=tmp_path).returncode == 2
    with serving(House(), tmp_path, (tmp_path / "api.toml").read_text().replace("http://127.0.0.1:8080", "URL")):
        done = tcpverify("smoke", "--header", "Key: 0pen-5esame", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert '> POST /rounds [Key: [hidden]] [X-Session: [hidden]] {"bets":{"ante":"1.00"' in done.stdout
    assert '< 200 {"session": {"token": "[hidden]"}' in done.stdout
    assert "/rounds/r0/play" in done.stdout
    assert "5e" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("edits", "habits", "code", "says"),
    [
        ([("round.dealer", "round.house")], {}, 3, "`round` has the keys: id, hand, dealer, net, returned"),
        ([("[play]", "[paly]")], {}, 2, "Did you mean play?"),
        ([], {"engine": ShortPair(SPEC)}, 1, "were not paid as the rules say"),
    ],
)
def test_smoke_tells_the_file_from_the_game(tmp_path, edits, habits, code, says):
    with serving(House(**habits), tmp_path, edited(*edits)) as file:
        done = tcpverify("smoke", "--api", file, cwd=tmp_path)
    assert (done.returncode, says in done.stdout + done.stderr) == (code, True), done.stdout + done.stderr


def test_the_description_identifies_the_audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with serving(House(), tmp_path) as file:
        result = audit(api="api.toml", only=["spec"])
    assert result.reproduce.endswith(" --api api.toml")
    assert [each.sha256 for each in result.engine.files] == [hashlib.sha256(file.read_bytes()).hexdigest()]
    with pytest.raises(InputError, match="not both"):
        audit("adapter.py", api=file)
    with pytest.raises(InputError, match="The engine is empty"):
        audit()
