"""A cause of failure, which becomes a finding."""

from dataclasses import dataclass, field

import numpy as np

from tcpverify.evidence.observations import Observations, Source
from tcpverify.judge.diagnosis.theory import Suspect
from tcpverify.oracle.hands import Array
from tcpverify.result.keys import key_part, make_key
from tcpverify.result.model import Counterexample, LoggedRounds


@dataclass(eq=False)
class Cause:
    check: str  # the one whose rule it breaks first
    sentences: list[str]
    suspects: list[Suspect] = field(default_factory=list)  # none if no rule explains it
    marks: dict[Source, Array] = field(default_factory=dict)  # for every row: what it spoils there, as in `compare`
    counterexamples: list[Counterexample] = field(default_factory=list)
    also_fails: tuple[str, ...] = ()  # checks that it breaks, where it has no rows to show it
    rounds: LoggedRounds | None = None
    holds_in: list[Source] = field(default_factory=list)  # the sources whose every answer in its scope it predicts
    fails_in: list[Source] = field(default_factory=list)  # those with an answer against it
    about: str = ""  # what tells it from the check's other causes, the same in any run
    finding: str = ""  # its id, once it has failed a check
    filed_under: str = ""  # what begins its key, if `check` may differ from run to run

    @property
    def key(self) -> str:
        if self.suspects:
            return make_key(min(each.check for each in self.suspects), [each.key for each in self.suspects])
        return make_key(self.filed_under or self.check, [key_part(each) for each in self.about.split("+")])

    @property
    def sentence(self) -> str:
        return " ".join(dict.fromkeys(self.sentences))

    @property
    def rows(self) -> dict[Source, Array]:
        """The numbers of the rows that it spoils."""
        return {source: np.flatnonzero(marks) for source, marks in self.marks.items()}

    def add(self, seen: Observations, rows: Array, marks: Array | int) -> None:
        if len(rows):
            self.marks.setdefault(seen.source, np.zeros(len(seen), np.uint32))[rows] |= np.asarray(marks, np.uint32)
