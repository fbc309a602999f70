"""What the catalogue holds."""

from collections.abc import Callable
from dataclasses import dataclass

from tcpverify.evidence.profiles import PROFILES, Profile
from tcpverify.result.model import Result

SEED = 0  # for the audit's choice of cases and for planted files, so that a run can be repeated


@dataclass(frozen=True)
class Entry:
    """A planted fault, or something correct, with the audit to put it through."""

    name: str
    what: str
    catcher: str | None  # the check that must catch it; None for something correct, which must pass
    produce: Callable[[Profile], Result]  # it must pickle, to reach a worker process
    profile: str = "quick"  # the least that is all but certain to catch it
    one_finding: bool = False  # a broken rule is one cause; a bad shuffle may fail many checks

    def result(self) -> Result:
        return self.produce(PROFILES[self.profile])


def silent(stage: str, done: int, total: int) -> None:
    """Shows no progress: the selftest counts whole entries."""
