"""An audit as pytest items. They are the cases of its JUnit, so the two cannot disagree."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

_Case = tuple[str, str, str]  # name, "passed" or a JUnit outcome, and why
_SHARED = "tcpverify_cases"


class AuditPlugin:
    """Runs the audit once, before its checks are collected, since which there are depends on the engine."""

    def __init__(self, flags: dict[str, Any]) -> None:
        self._flags = flags
        self._summary: list[str] = []

    @cached_property
    def _cases(self) -> list[_Case]:
        from tcpverify.api import audit
        from tcpverify.game.errors import InputError
        from tcpverify.report import summary
        from tcpverify.report.earlier import set_aside
        from tcpverify.report.junit import gate_cases
        from tcpverify.report.text import one_line, visible
        from tcpverify.settings import out_in_settings, read_settings

        try:
            if out := self._flags.get("out") or out_in_settings():
                self._summary += map(one_line, set_aside(Path(out)))
            file, settings = read_settings(other_engine="engine" in self._flags)
            if file:
                self._summary.append(f"Using the settings in {file}.")
            chosen = settings | self._flags
            if not chosen.keys() & {"engine", "api"}:
                raise InputError("No engine is named. Set `engine` in tcpverify.toml, or give --tcpverify-engine.")
            result = audit(**chosen)
        except InputError as error:
            return [("audit.start", "error", visible(str(error)))]
        self._summary += [f"{summary.headline(result)}: {summary.meaning(result)}", *summary.notices(result)]
        if "out" in chosen:
            self._summary.append(one_line(f"Report: {Path(chosen['out'], 'report.html')}"))
        return [
            (case.name, case.outcome or "passed", _marked(case.message, case.lines * (case.outcome != "skipped")))
            for case in gate_cases(result)
        ]

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Under xdist, every worker is handed the same audit."""
        node.workerinput[_SHARED] = self._cases

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # before any plugin selects or orders the items
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Any:
        cases = getattr(session.config, "workerinput", {}).get(_SHARED) or self._cases
        items += session.genitems(
            AuditCollector.from_parent(session, name="tcpverify", nodeid="tcpverify", cases=cases)
        )
        return (yield)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.section("tcpverify")
            terminalreporter.line("\n".join(self._summary))


def _marked(message: str, lines: list[str]) -> str:
    """Returns the text with each line marked, so that an engine's words cannot pose as a command to the CI runner."""
    return "\n| ".join([message, *"\n".join(lines).splitlines()])


class AuditCollector(pytest.Collector):
    def __init__(self, *, cases: list[_Case], **node: Any) -> None:
        super().__init__(**node)
        self._cases = cases

    def collect(self) -> Iterator[pytest.Item]:
        for name, outcome, why in self._cases:
            yield CheckItem.from_parent(self, name=name, outcome=outcome, why=why)


class CheckItem(pytest.Item):
    def __init__(self, *, outcome: str, why: str, **node: Any) -> None:
        super().__init__(**node)
        self._outcome, self._why = outcome, why

    def runtest(self) -> None:
        if self._outcome == "skipped":
            pytest.skip(f"{self.name}: {self._why}")
        if self._outcome != "passed":
            pytest.fail(self._why, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        # With the bare name as its heading, pytest would show the dot in an id as `::`.
        return self.path / "tcpverify", 0, f"check {self.name}"
