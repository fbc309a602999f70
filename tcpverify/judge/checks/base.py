"""What a check is, and what it rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tcpverify.evidence.record import Evidence, Subject
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.review import Review
from tcpverify.result.model import Counterexample, Status


class Ruling(NamedTuple):
    status: Status
    detail: str = ""  # what was found, or why it could not be tested
    cases: int = 0
    exhaustive: bool = False
    causes: Sequence[Cause] = ()  # of a failure; with none, the check's own detail is the finding
    counterexamples: Sequence[Counterexample] = ()  # beside those of the causes
    cites: Sequence[Cause] = ()  # whose findings are named after the detail
    about: str = ""  # what tells this failure from the check's others, as in a `Cause`; several are joined by +
    unretested: bool = False  # its alarm was left, as the same cards had failed another test
    optional: bool = False  # this input cannot show it, so the audit may pass without it


@dataclass(frozen=True, kw_only=True)
class Check:
    id: str  # area.name; public, and never changes meaning
    title: str
    rule: str
    method: str
    watching: str = ""  # the method where play is only watched, if that differs
    judge: Callable[[Any, Review], Ruling]  # given the check itself
    required: bool = True
    subjects: tuple[Subject, ...] = (Subject.ENGINE,)
    applies: Callable[[Evidence], bool] = lambda evidence: True
    in_any_scope: bool = False  # a fault under it fails the audit even if its area was left out

    @property
    def area(self) -> str:
        return self.id.partition(".")[0]

    def method_for(self, evidence: Evidence) -> str:
        return self.watching if evidence.watched and self.watching else self.method

    def is_due(self, evidence: Evidence) -> bool:
        """Whether the audit must list it, whatever was found."""
        return self.area in evidence.areas and evidence.subject in self.subjects and self.applies(evidence)
