"""Nothing that is printed may be a command to a CI runner."""

import json
import re
import tomllib

import pytest

from tcpverify.cli.streams import _Stream
from tcpverify.report.folder import write_folder
from tcpverify.report.text import for_a_build_log
from tests.report.results import saying
from tests.tools import WINDOWS, tcpverify

COMMANDS = "::error::a ##[warning]b \\###vso[task.complete]c"


def obeyed(output):
    lines = re.split("[\r\n]", output)
    return [line for line in lines if "##[" in line or "##vso[" in line or line.lstrip().startswith("::")]


@pytest.mark.parametrize("before", ["", "a\n", "a\r", "\n \t\xa0\u3000", "\n:", "##"])
def test_a_command_is_spoilt_however_it_is_cut_up(tmp_path, before):
    data = (before + COMMANDS).encode()
    for size in (1, 2, 3, len(data)):
        with _Stream(tmp_path / "log", "w") as stream:
            for start in range(0, len(data), size):
                stream.write(data[start : start + size])
        written = (tmp_path / "log").read_bytes().decode()
        assert (obeyed(written), written) == ([], for_a_build_log(data.decode()))


def test_other_text_and_all_values_are_kept():
    plain = "## tcpverify\n#[derive] std::sort http://[::1]/\n: a"
    assert for_a_build_log(plain) == plain
    assert tomllib.loads(for_a_build_log(f"name = {json.dumps(COMMANDS)}")) == {"name": COMMANDS}


def test_no_command_prints_one(project):
    (project / "game.toml").write_text(f'extends = "three-card-stud"\nname = {json.dumps(COMMANDS)}')
    (project / "loud.py").write_text(f"raise SystemExit({COMMANDS!r})")
    (project / "stored").mkdir()
    write_folder(saying(COMMANDS), project / "stored")
    (project / "stored" / ("##[warning]b" if WINDOWS else COMMANDS)).touch()  # where no name has a colon
    for args in (
        ["rtp", "--csv", "game.toml"],
        ["smoke", "loud.py"],
        ["shuffle", f"\n{COMMANDS}"],
        ["report", "stored", "--out", "again"],
        ["verify", "stored"],
        ["verify", "stored", f"\n{COMMANDS}"],  # click's own complaint
        ["rtp", "--json", "game.toml"],
    ):
        done = tcpverify(*args)
        assert ("warning]b" in done.stdout + done.stderr, obeyed(f"{done.stdout}\n{done.stderr}")) == (True, []), args
    assert COMMANDS in json.loads(done.stdout).values()
