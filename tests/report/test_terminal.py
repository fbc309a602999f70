import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from tcpverify.report import progress
from tcpverify.report.summary import REFERENCE_NOTICE
from tcpverify.report.terminal import print_summary
from tcpverify.result.model import EngineInfo
from tests.report.results import bare, check, failing, passing, saying


class Screen(io.StringIO):
    def isatty(self):
        return True


def printed(result, stream=None):
    with redirect_stdout(stream or io.StringIO()) as stream:
        print_summary(result, Path("out"))
    stream.seek(0)
    return stream.read()


def test_a_narrowed_pass_of_the_reference_engine_says_both():
    text = printed(passing(scope=["hands"], narrowed=True, engine=EngineInfo(kind="reference", target="")))
    assert "\nPASS (hands only): " in text
    assert REFERENCE_NOTICE in text
    assert "Optional checks that could not run:\n  - payouts.wallet. The engine sends no net." in text
    assert text.endswith(f"Report: {Path('out/report.html')}\n")


def test_a_failure_gives_findings_with_their_cards():
    text = printed(failing())
    assert "F1 (payouts.ties): A tie loses the Ante.\n  | Player: QcTd2h" in text
    assert "Pair Plus: rules 92.72%, engine 97.68% (differs)" in text


def test_it_stays_short_when_nothing_ran():
    checks = [check(f"hands.{number}", "not_tested", detail="No hello.") for number in range(40)]
    text = printed(bare(checks=checks, problems=["It never answered."]))
    assert "and 37 more. No hello." in text
    assert "It never answered." in text
    assert text.count("\n") < 15


def test_a_reason_about_one_check_is_said_of_each_that_shares_it():
    checks = [check(f"hands.{number}", "not_tested", detail="It needs `compare`.") for number in range(2)]
    assert "hands.0, hands.1. For each: It needs `compare`." in printed(bare(checks=checks))
    assert "hands.0. It needs `compare`." in printed(bare(checks=checks[:1]))


def test_a_version_that_was_not_given_is_no_part_of_the_name():
    for version, shown in {"unknown": "C# engine", "2.1": "C# engine 2.1"}.items():
        engine = EngineInfo(kind="command", target="dotnet", name="C# engine", version=version)
        assert f"Engine: {shown}\n" in printed(passing(engine=engine))


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in printed(passing(), Screen())
    assert "\x1b" not in printed(passing())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in printed(passing(), Screen())


def test_an_engines_words_cannot_steer_the_terminal_or_pose_as_a_verdict():
    text = printed(saying("\x1b[2J\u202e\rx\nPASS: all is well"))
    assert r"\x1b[2J\u202e\rx" in text
    assert not any(line.lstrip().startswith("PASS") for line in text.splitlines())


def test_a_terminal_that_cannot_encode_a_name_gets_escapes():
    assert r"Game:   Café \u2660" in printed(saying("Café ♠"), io.TextIOWrapper(io.BytesIO(), "latin-1"))


def test_plain_progress_is_sparse_under_many_threads(capsys, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", lambda: 0)
    with progress.live_progress() as update:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda done: update("Settling", done, 2000), range(1000)))
        monkeypatch.setattr(progress, "monotonic", lambda: 60)
        update("Settling", 1500, 2000)
    assert capsys.readouterr() == ("", "Settling...\nSettling: 1,500 of 2,000, about 0:00:20 left\n")


def test_plain_output_never_imports_rich():
    program = (
        "import sys, tcpverify.report.terminal, tcpverify.report.progress as p\n"
        "with p.live_progress() as update: update('Settling', 0, 1)\n"
        "assert 'rich' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=False).returncode == 0


def test_a_terminal_gets_a_bar_with_time_remaining(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with redirect_stderr(Screen()) as screen, progress.live_progress() as update:
        update("Starting", 0, 0)
        update("[/Settling]", 10, 10)
        update("[/Settling]", 4, 10)
    last = screen.getvalue().rpartition("[/Settling]")[2]
    assert "40%" in last
    assert last.count(":") == 2
