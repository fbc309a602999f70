"""The evidence with all that is worked out from it, once, for the checks to share."""

from functools import cached_property

from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import money
from tcpverify.judge import dropped
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.causes import diagnose
from tcpverify.judge.situations import Situations
from tcpverify.judge.standings import Standings
from tcpverify.oracle.returns import Analysis
from tcpverify.result.shuffle import Statistic
from tcpverify.stats import decision


class Review:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.diagnosis = evidence, diagnose(evidence)

    @cached_property
    def situations(self) -> dict[Source, Situations]:
        return {source: Situations(seen, self.diagnosis.game) for source, seen in self.evidence.observed.items()}

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis.of(self.evidence.game)

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.evidence, self.diagnosis, self.analysis)

    @cached_property
    def doubted(self) -> list[Statistic]:
        return dropped.doubted(self.evidence)

    @cached_property
    def failures(self) -> list[Statistic]:
        """The tests of chance that fail, strongest first."""
        attempts = self.evidence.cards.attempts if self.evidence.cards else []
        if self.evidence.subject is Subject.ENGINE or not attempts:
            return decision.failures(attempts)
        return [each for each in decision.file_failures(attempts[0]) if each not in self.doubted]

    @property
    def no_stakes(self) -> str:
        """Why no bet at all can be placed, if that is for want of a stake."""
        if not (hello := self.evidence.hello) or any(self.evidence.betting.ranges.values()):
            return ""
        offered = f"from {money(hello.stakes.min)} to {money(hello.stakes.max)}"
        return f"The engine takes stakes {offered}, all outside the spec's limits."

    def own_causes(self, check: str) -> list[Cause]:
        return [cause for cause in self.diagnosis.causes if cause.check == check]
