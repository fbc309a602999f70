import hashlib
import json
import sys

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.engines.launch import PYTHON_KIT
from tcpverify.settings import read_settings
from tests.brief import briefly

SETTINGS = """engine = "pass.py"
engine_files = ["pass.py"]
only = "spec"
spec = "casino-table"
profile = "quick"
seed = 0
out = "out"
tester = "Zoë"
"""


def run(*args):
    with briefly():
        return CliRunner().invoke(tcpverify, args, catch_exceptions=False)


def recorded(folder):
    return json.loads((folder / "result.json").read_text())


@pytest.mark.parametrize(("file", "heading"), [("tcpverify.toml", ""), ("pyproject.toml", "[tool.tcpverify]\n")])
def test_the_settings_are_used_and_named(project, file, heading):
    (project / file).write_text(heading + SETTINGS)
    done = run("audit", "--require-engine")
    assert done.exit_code == 0
    assert f"Using the settings in {file}." in done.stderr
    result = recorded(project / "out")
    assert (result["profile"], result["seed"], result["scope"]) == ("quick", 0, ["spec"])
    assert (result["spec"]["source"], result["parties"]["tester"]) == ("casino-table", "Zoë")
    [file] = result["engine"]["files"]
    assert (file["named"], file["sha256"]) == (True, hashlib.sha256((project / "pass.py").read_bytes()).hexdigest())


def test_flags_win_even_when_they_give_the_default(project):
    (project / "tcpverify.toml").write_text(SETTINGS)
    run("audit", "--profile", "standard", "--spec", "three-card-stud", "--out", "other", "--tester", "", "fail.py")
    result = recorded(project / "other")
    assert (result["profile"], result["spec"]["source"], result["seed"]) == ("standard", "three-card-stud", 0)
    assert (result["engine"]["target"], result["parties"]["tester"]) == ("fail.py", "")
    assert [file["path"] for file in result["engine"]["files"]] == ["fail.py"]


@pytest.mark.parametrize("empty", [[""], ["--"], ["--", ""]])
def test_an_empty_engine_does_not_fall_back_on_the_settings(project, empty):
    (project / "tcpverify.toml").write_text(SETTINGS)
    done = run("audit", *empty)
    assert (done.exit_code, "The engine is empty" in done.stderr) == (2, True)


def test_settings_with_no_engine_do_not_meet_require_engine(project):
    (project / "tcpverify.toml").write_text('only = "spec"')
    assert run("audit", "--require-engine").exit_code == 2


def test_other_commands_take_the_engine_and_leave_the_audits_own_settings(project):
    command = json.dumps([sys.executable, str(PYTHON_KIT), "fail.py"])
    (project / "tcpverify.toml").write_text(f'engine = {command}\nonly = "hands"\nprofile = "quick"\nout = "out"')
    assert run("audit").exit_code == 1
    assert "still fails" in run("replay", "out").stdout
    assert "hello: ok" in run("smoke").stdout
    assert "overwrites nothing" not in run("infer").output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(project, encoding):
    file = project / "tcpverify.toml"
    file.write_text('engine_files = ["a  b"]\nonly = ["hands", "rtp"]\nprofile = "quick"\ntimeout = 5\ntester = "Zoë"')
    clean = read_settings()
    typed = 'Engine-Files = "a  b"\r\nONLY = "Hands, RTP"\r\nprofile\xa0= "Quick"\r\ntimeout = "5 s"\r\ntester = "Zoë"'
    file.write_bytes(typed.encode(encoding))
    assert read_settings() == clean


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('profil = "quick"', "profil: unknown key. Did you mean profile?"),
        ('[tool.tcpverify]\nprofile = "quick"', "tool: unknown key"),
        ('only = ["hand"]', "only[1]: cannot be 'hand'. Did you mean hands?"),
        ('engine = ""', "engine: needs some text"),
        ("engine = []", "engine: is empty"),
        ('engine = "node adapter.js"', "Write a command as a list"),
        ("timeout = nan", "timeout: cannot be nan"),
        ("jobs = 0", "jobs: cannot be 0"),
        ("profile = quick", "line 1 is not valid TOML"),
        (r'out = "build\reports"', "out: holds a control character, since in double quotes a backslash"),
        (r'engine = "game\bin.py"', "Write the path in single quotes"),
        ("only = " + "[" * 99, "nested more than"),
        ("#" * 300_000, "the most for settings"),
        ('headers = ["X-Key: hunter2"]', "Keep secrets out"),
        ('engine = "https://me:hunter2@engine.invalid/"', "Keep secrets out"),
        ("engine = https://engine.invalid/?key=hunter2", "not valid TOML"),
        ('sign = "-----BEGIN PRIVATE KEY----- hunter2"', "holds a private key"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_settings_are_refused_by_name(project, text, complaint):
    (project / "tcpverify.toml").write_text(text)
    done = run("audit", "--only", "spec")
    assert done.exit_code == 2
    assert done.stderr.startswith("Error: tcpverify.toml: ")
    assert complaint in done.stderr
    assert "hunter2" not in done.output


def test_a_project_file_matters_only_for_our_table(project):
    file = project / "pyproject.toml"
    for text in ('[project]\ndependencies = ["tcpverify"]\n[tool.ruff]', "not toml"):
        file.write_text(text)
        assert read_settings() == ("", {})
    file.write_text("[tool.tcp-verify]")
    assert "Did you mean [tool.tcpverify]?" in run("audit").stderr
    file.write_text("[tool.tcpverify]")
    assert "Nothing was written" in run("init", "--lang", "js").stderr
    (project / "tcpverify.toml").write_text("")
    assert "Keep the settings in one of the two" in run("audit").stderr
