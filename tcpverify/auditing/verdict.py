"""From checks to a verdict, and the record that holds both."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from tcpverify import __version__
from tcpverify.auditing.shuffle_causes import shuffle_cause
from tcpverify.game.spec import SpecFile
from tcpverify.result.model import AREAS, CheckResult, Finding, Result, SpecInfo, Verdict


def verdict_of(checks: Sequence[CheckResult], problems: Sequence[str]) -> Verdict:
    if any(check.status == "fail" for check in checks):
        return "fail"
    gaps = [c for c in checks if c.status == "error" or (c.required and c.status == "not_tested")]
    tested = any(check.status == "pass" for check in checks)
    return "pass" if tested and not gaps and not problems else "incomplete"


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


@dataclass
class Record:
    """A result while it is being filled in."""

    checks: list[CheckResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    fields: dict[str, Any] = field(default_factory=dict)  # the rest of Result's
    started: datetime = field(default_factory=_now)

    def next_finding_id(self) -> str:
        return f"F{len(self.findings) + 1}"

    def finish(self, *, profile: str, scope: Sequence[str], spec: SpecFile | None = None) -> Result:
        self._give_every_failure_a_finding()
        return Result(
            verdict=verdict_of(self.checks, self.problems),
            id=f"TCP-{self.started:%Y%m%d}-{secrets.token_hex(4).upper()}",
            tool_version=__version__,
            started=self.started.isoformat(),
            finished=_now().isoformat(),
            profile=profile,
            scope=list(scope),
            spec=SpecInfo(source=spec.source, sha256=spec.sha256, content=spec.spec) if spec else None,
            problems=self.problems,
            notes=self.notes,
            findings=self.findings,
            checks=sorted(self.checks, key=lambda check: AREAS.index(check.id.partition(".")[0])),
            **self.fields,
        )

    def _give_every_failure_a_finding(self) -> None:
        follows = shuffle_cause(self.checks, self.fields.get("shuffle"))
        covered = {finding.check for finding in self.findings} | follows.keys()
        for check in self.checks:
            if check.status == "fail" and not check.caused_by and check.id not in covered:
                example = next(iter(check.counterexamples), None)
                number = self.next_finding_id()
                self.findings.append(Finding(id=number, check=check.id, sentence=check.detail, counterexample=example))
                for other in self.checks:
                    if follows.get(other.id) == check.id:
                        other.caused_by = [number]
