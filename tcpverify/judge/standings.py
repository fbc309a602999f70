"""What is known of each wager's return in the game under test, and so of each printed claim."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Settlements, Source
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import percent
from tcpverify.game.spec import Claim
from tcpverify.game.wagers import lines_of, wager_label
from tcpverify.judge.claims import judge_claim
from tcpverify.judge.compare import SUM, marks_of
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.causes import Diagnosis
from tcpverify.judge.returns import engine_returns
from tcpverify.oracle.cases import every_case
from tcpverify.oracle.hands import Array
from tcpverify.oracle.returns import Analysis, Returns
from tcpverify.result.model import ClaimResult, Status
from tcpverify.result.observed import in_brief


class Standing(NamedTuple):
    status: Status
    words: str
    cases: int = 0
    exact: bool = False
    causes: Sequence[Cause] = ()

    @property
    def known(self) -> bool:
        """A wager that agreed on every case tried stands in with the rules' figure, and its words say so."""
        return self.exact or self.status == "pass"


class Standings:
    def __init__(self, evidence: Evidence, diagnosis: Diagnosis, analysis: Analysis) -> None:
        self._evidence, self._diagnosis = evidence, diagnosis
        self.rules = analysis.returns(evidence.spec.wagers)
        self.cases = every_case(evidence.spec, analysis)
        self.engine = engine_returns(evidence, diagnosis.game, analysis)
        self.wagers = {wager: self._standing(wager) for wager in evidence.spec.wagers}
        self.claims = [self._claim(claim) for claim in evidence.spec.claims]

    @property
    def departures(self) -> Returns:
        """The engine's figures for each wager whose return is not the rules'."""
        differ = {key[0] for key, figure in self.engine.figures.items() if figure != self.rules[key]}
        return {key: figure for key, figure in self.engine.figures.items() if key[0] in differ}

    def about(self, wager: str | None = None) -> list[Standing]:
        """The standing of one wager, or with none named, of all."""
        return [standing for name, standing in self.wagers.items() if wager in (None, name)]

    def _standing(self, wager: str) -> Standing:
        name, right, settled = wager_label(wager), self.rules[wager, "initial"], self._evidence.settlements
        in_log = self._evidence.subject is Subject.LOG
        asked = answered = 0
        if self._evidence.black_box:
            asked = answered = sighted.rounds_by_wager[wager] if (sighted := self._evidence.sighted) else 0
        elif seen := settled.get(Source.LOG if in_log else Source.SETTLE):
            staked = seen.deals.stake(wager) > 0
            asked, answered = (
                int(seen.weight[r].sum() if in_log else r.sum()) for r in (staked, staked & seen.answered)
            )
        spoiled = {source: self._spoiled(wager, seen) for source, seen in settled.items()}
        every = self._diagnosis.causes
        causes = [c for c in every if any(c.marks[s][spoiled[s]].any() for s in c.marks if s in settled)]
        # A fraction at the table ends its session, and so leaves no row.
        unpayable = ((cause, case) for cause in every for case in cause.counterexamples if case.unpayable)
        rowless = [cause for cause, case in unpayable if any(action.wager == wager for action in case.actions)]
        causes = list(dict.fromkeys(causes + rowless))
        figure = self.engine.figures.get((wager, "initial"))
        # A figure may look right only because it misses a fault that was seen elsewhere.
        if figure == right and not all(self._is_counted(cause, wager) for cause in causes):
            self.engine.withdraw(wager)
        elif figure is not None:
            words = f"{name}: the engine returns {percent(figure, 4)}"
            words += ", as the rules do." if figure == right else f" and the rules {percent(right, 4)}."
            return Standing("pass" if figure == right else "fail", words, answered, True, causes)
        if rowless or any(len(rows) for rows in spoiled.values()):
            words = f"{name}: some settlements disagree with the rules, and no exact return was established."
            return Standing("fail", words, answered, False, causes)
        if self._evidence.black_box:
            return self._watched(wager, answered)
        if not answered:
            words = "the log holds no such wager" if in_log else "no such wager was put through `settle` and answered"
            return Standing("error" if asked else "not_tested", f"{name}: {words}.")
        if answered < asked:
            return Standing("error", f"{name}: some settlements are missing.", answered)
        words = f"{name}: no exact return was measured, but all {answered:,} cases agree with the rules."
        return Standing("pass", words, answered)

    def _watched(self, wager: str, rounds: int) -> Standing:
        """The standing in a black box of a wager that no wrong round is put down to."""
        name, sighted = wager_label(wager), self._evidence.sighted
        if not (sighted and rounds):
            return Standing("not_tested", f"{name}: no round showed what such a wager paid.")
        for source, seen in self._evidence.settlements.items():
            if (self._diagnosis.wrong[source][seen.deals.stake(wager) > 0] & SUM).any():
                return Standing("not_tested", f"{name}: it is part of some totals that are wrong.", rounds)
        if missing := [s.words for s in sighted.situations if s.wager == wager and s.required and not s.times]:
            return Standing("not_tested", f"{name}: its return needs what was not seen: {in_brief(missing)}.", rounds)
        right = percent(self.rules[wager, "initial"], 4)
        words = f"{name}: no exact return was measured. The rules' {right} is consistent with every round seen"
        return Standing("pass", f"{words}, {rounds:,} in all.", rounds)

    def consistent(self, wager: str | None) -> bool:
        """Whether a black box's play bears out the rules' return: of one wager, or with none named, of all."""
        return self._evidence.black_box and all(each.status == "pass" for each in self.about(wager))

    def _is_counted(self, cause: Cause, wager: str) -> bool:
        """Whether the cause is a rule of the cards alone, all of whose effect the engine's figure takes in."""
        by_cards = bool(cause.suspects) and cause.check != "payouts.cap"
        return by_cards and Source.SETTLE in cause.marks and self.engine.covers_dealers(wager)

    def _spoiled(self, wager: str, seen: Settlements) -> Array:
        """The rows that threw, are wrong on the wager's own lines, or in a sum that only it can have spoiled."""
        rows = np.flatnonzero(self._diagnosis.wrong[seen.source] | seen.failed)
        marks, seen = self._diagnosis.wrong[seen.source][rows], seen[rows]
        in_sum, single = marks & SUM > 0, np.bitwise_count(seen.deals.wager_set) == 1
        blamed = in_sum & single if (in_sum & single).any() else in_sum
        on_its_lines = marks & marks_of(lines_of(wager)) > 0
        return np.asarray(rows[(seen.deals.stake(wager) > 0) & (~seen.answered | on_its_lines | blamed)])

    def _claim(self, claim: Claim) -> ClaimResult:
        about = self.about(claim.wager)
        judged = judge_claim(claim, self.cases, self.departures if any(each.exact for each in about) else None)
        if judged.holds_for_engine and not all(each.known for each in about):
            judged.holds_for_engine = None
        judged.consistent = judged.holds_for_spec and self.consistent(claim.wager)
        return judged
