"""What a check is."""

from collections.abc import Sequence
from dataclasses import dataclass

from tcpverify.result.model import CheckResult, Counterexample, Coverage, Status

# Enough to see a pattern, few enough to read.
MOST_COUNTEREXAMPLES = 3


@dataclass(frozen=True, kw_only=True)
class Check:
    id: str  # area.name; public, and never changes meaning
    title: str
    rule: str
    method: str
    required: bool = True

    @property
    def area(self) -> str:
        return self.id.partition(".")[0]

    def result(
        self,
        status: Status,
        *,
        cases: int = 0,
        detail: str = "",
        coverage: Coverage = "sampled",
        counterexamples: Sequence[Counterexample] = (),
        caused_by: Sequence[str] = (),
    ) -> CheckResult:
        if status == "pass" and cases == 0:
            status, detail = "not_tested", "There was no case to test."
        return CheckResult(
            id=self.id,
            title=self.title,
            rule=self.rule,
            method=self.method,
            required=self.required,
            status=status,
            cases=cases,
            detail=detail,
            coverage=coverage,
            counterexamples=list(counterexamples[:MOST_COUNTEREXAMPLES]),
            caused_by=list(caused_by),
        )
