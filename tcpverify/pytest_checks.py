"""An audit as pytest items. They are the cases of its JUnit, so the two cannot disagree."""

import traceback
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from tcpverify.game.errors import InputError
from tcpverify.report.earlier import refuse_to_replace, set_aside
from tcpverify.report.junit import GateCase, gate_cases, verdict_lines
from tcpverify.report.text import for_a_build_log, one_line, visible
from tcpverify.result.model import Result
from tcpverify.settings import path_in_settings, read_settings

_SHARED = "tcpverify_cases"
_NO_ENGINE = "No engine is named. Set `engine` in tcpverify.toml, or give --tcpverify-engine."


class AuditPlugin:
    """Runs the audit once, before its checks are collected, since which there are depends on the engine."""

    def __init__(self, flags: dict[str, Any]) -> None:
        self._config = Path(flags["config"]) if "config" in flags else None
        self._flags = {name: value for name, value in flags.items() if name != "config"}
        self._summary: list[str] = []
        self._stopped = False  # by an audit that ran in this process

    @cached_property
    def _cases(self) -> list[GateCase]:
        try:
            cases = gate_cases(self._audit())
        except InputError as error:
            cases = [GateCase("audit", "audit.start", "error", one_line(str(error)), [])]
        except Exception:  # left to pytest, an engine's words in it would be printed as they are
            lines = list(map(visible, traceback.format_exc().splitlines()))
            cases = [GateCase("audit", "audit.start", "error", "A fault in tcpverify itself.", lines)]
        self._stopped = any(case.stops_the_gate for case in cases)
        return cases

    def _audit(self) -> Result:
        from tcpverify.api import audit  # slow to import, and no worker needs it

        if out := self._flags.get("out") or path_in_settings("out", self._config):
            refuse_to_replace(path_in_settings("supersedes", self._config), Path(out))
            self._summary += set_aside(Path(out))
        file, settings = read_settings(self._config, other_engine="engine" in self._flags)
        if file:
            self._summary.append(f"Using the settings in {file}.")
        chosen = settings | self._flags
        if not chosen.keys() & {"engine", "api"}:
            raise InputError(_NO_ENGINE)
        result = audit(**chosen)
        self._summary += verdict_lines(result)
        if "out" in chosen:
            self._summary.append(f"Report: {Path(chosen['out'], 'report.html')}")
        return result

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Under xdist, every worker is handed the same audit."""
        node.workerinput[_SHARED] = list(map(tuple, self._cases))

    # Around every plugin that selects or orders the items. The newer kind of wrapper needs pluggy 1.2.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Iterator[None]:
        shared = getattr(session.config, "workerinput", {}).get(_SHARED)
        cases = [GateCase(*case) for case in shared] if shared else self._cases
        items += _items(session, cases)
        yield
        stopping = [case for case in cases if case.stops_the_gate]
        if stopping and not any(isinstance(item, CheckItem) and item.case.stops_the_gate for item in items):
            why = "The audit did not pass, and the tests that say so were deselected."
            lines = [f"{case.name}: {case.message}" for case in stopping]
            items += _items(session, [GateCase("audit", "audit.verdict", "failure", why, lines)])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """A failing item may still never run, or be skipped by another plugin."""
        if self._stopped and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
            self._summary.append("The audit did not pass, so pytest exits with 1 though no test failed.")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.section("tcpverify")
            terminalreporter.line(_harmless("\n".join(map(one_line, self._summary))))


def _items(session: pytest.Session, cases: list[GateCase]) -> Iterator[pytest.Item]:
    return session.genitems(AuditCollector.from_parent(session, name="tcpverify", nodeid="tcpverify", cases=cases))


def _harmless(text: str) -> str:
    """pytest may wrap a reason, so any `::` could come to start a line."""
    return for_a_build_log(text).replace("::", r"\u003a\u003a")


class AuditCollector(pytest.Collector):
    def __init__(self, *, cases: list[GateCase], **node: Any) -> None:
        super().__init__(**node)
        self._cases = cases

    def collect(self) -> Iterator[pytest.Item]:
        for case in self._cases:
            yield CheckItem.from_parent(self, name=case.name, case=case)


class CheckItem(pytest.Item):
    def __init__(self, *, case: GateCase, **node: Any) -> None:
        super().__init__(**node)
        self.case = case
        if case.accepted:
            self.add_marker(pytest.mark.xfail(reason=_harmless(case.accepted)))

    def runtest(self) -> None:
        if self.case.outcome == "skipped":
            pytest.skip(_harmless(f"{self.name}: {self.case.message}"))
        if self.case.outcome:
            # Each line is marked, so that an engine's words cannot pose as pytest's.
            lines = [self.case.message, *"\n".join(self.case.lines).splitlines()]
            pytest.fail(_harmless("\n| ".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        # With the bare name as its heading, pytest would show the dot in an id as `::`.
        return self.path / "tcpverify", 0, f"check {self.name}"
