"""What the checks on hands and payouts share: each looks at the situations that its rule is about, in every source."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from tcpverify.evidence.observations import Purpose, Settlements, Source, State
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import listed
from tcpverify.judge.checks import watched
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.compare import ANY_LINE, EVERY_MARK, NO_ANSWER
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.scopes import Where
from tcpverify.judge.review import Review
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array

_MOST_SPOILED = 1 / 3  # of the cases from which a rule is inferred
_DEALT = tuple(source for source in Source if not source.chosen)


def judge_rule(check: "RuleCheck", review: Review) -> Ruling:
    ruling = _judge_rule(check, review)
    # A log need not hold every situation.
    return ruling._replace(optional=True) if review.evidence.subject is Subject.LOG else ruling


def _judge_rule(check: "RuleCheck", review: Review) -> Ruling:
    evidence, causes = review.evidence, review.diagnosis.causes
    watches = evidence.watched and bool(check.watching)
    passes_on = _DEALT if watches else check.passes_on
    scope = {source: rows for source, seen in review.situations.items() if (rows := check.rows_of(seen)).any()}

    def touches(cause: Cause, marks: int) -> bool:
        return any((cause.marks[source][rows] & marks).any() for source, rows in scope.items() if source in cause.marks)

    counted = [source for source in scope if source.chosen or source in passes_on]
    unasked = sum(int(np.count_nonzero(evidence.observed[s].state[scope[s]] == State.UNASKED.value)) for s in counted)
    cases = sum(_count(evidence, source, scope[source]) for source in counted or scope) - unasked
    laws = [law for law in evidence.laws if law.check == check.id]
    broken = [law for law in laws if law.status == "fail"]
    behind = [
        cause
        for cause in causes
        if check.id in (cause.check, *cause.also_fails)
        or touches(cause, check.broken_by)
        or any(_shows(cause, law.name, evidence) for law in broken)
    ]
    # Coverage is a matter of the cases, so it is settled before the outcome is.
    planned = check.enumerated and evidence.profile.enumerates and not watches
    exhaustive = planned and bool(scope.keys() & set(passes_on)) and not unasked and not check.gap(review)
    if behind or broken:
        detail = " ".join(f"This law does not hold: {law.statement}" for law in broken)
        return Ruling("fail", detail, cases, exhaustive, behind, [case for law in broken for case in law.shown])
    if not watches and not scope.keys() & set(passes_on):
        return Ruling("not_tested", review.no_stakes or _unanswered(check, evidence) or f"It needs {check.needs}.")
    if gap := (check.watching_gap(review) or watched.unseen(check.id, review)) if watches else check.gap(review):
        return gap._replace(cases=cases)
    if not scope:
        return Ruling("not_tested", "No round that was seen bears on it.")
    if unasked or any(law.status == "error" for law in laws):
        return Ruling("error", f"{f'{unasked:,}' if unasked else 'Some'} of its cases were never answered.", cases)
    if doubts := [cause for cause in causes if not cause.suspects and touches(cause, check.doubted_by | NO_ANSWER)]:
        why = "Some of its cases go wrong in a way that may or may not break it"
        return Ruling("not_tested", why, cases, cites=doubts)
    others = [cause for cause in causes if check.about_amounts and touches(cause, EVERY_MARK)]
    if check.inferred and others and set(counted) == {Source.SETTLE}:
        spoiled = np.count_nonzero(review.diagnosis.wrong[Source.SETTLE][scope[Source.SETTLE]] & check.inferred)
        if spoiled > _MOST_SPOILED * cases:
            return Ruling("not_tested", "Too many of its cases go wrong for another reason", cases, cites=others)
    detail = "The rule holds, though some of these cases go wrong in another way" * bool(others)
    if watches:
        said = [check.reach(review), watched.rarer_unseen(check.id, review), detail]
        return Ruling("pass", " ".join(filter(None, said)), cases, cites=others)
    detail = " ".join(filter(None, [check.remark(review), detail]))
    return Ruling("pass", detail, cases, exhaustive, cites=others)


@dataclass(frozen=True, kw_only=True)
class RuleCheck(Check):
    """It fails if a case in its scope bears a mark that breaks its rule, whatever cause the diagnosis named."""

    settled: Where | None = None  # the settlements that bear on the rule, from any source
    asked: Mapping[Source, Where] = field(default_factory=dict)  # the same for single sources
    broken_by: int  # marks
    doubted_by: int = ANY_LINE  # marks that keep it from passing, where no rule explains them
    inferred: int = 0  # the marks of the amounts from which settlements let its rule be inferred
    passes_on: tuple[Source, ...] = (Source.SETTLE,)  # one of these must have cases in scope
    needs: str = "`settle`"  # the same, in words
    gap: Callable[[Review], Ruling | None] = lambda review: None  # what else keeps it from passing
    watching_gap: Callable[[Review], Ruling | None] = lambda review: None  # the same, beside unseen situations
    reach: Callable[[Review], str] = lambda review: ""  # how far a pass on watched play goes
    remark: Callable[[Review], str] = lambda review: ""  # the same, on chosen cases
    subjects: tuple[Subject, ...] = (Subject.ENGINE, Subject.LOG)
    enumerated: bool = True  # whether a profile that enumerates exhausts its cases
    judge: Callable[["RuleCheck", Review], Ruling] = judge_rule

    @property
    def about_amounts(self) -> bool:
        return bool(self.doubted_by & ANY_LINE or self.inferred)

    def is_due(self, evidence: Evidence) -> bool:
        """Where play is only watched, a rule that has no method for it does not apply. A log shows hands too."""
        if evidence.watched and self.area != "shuffle" and not self.watching:
            return False
        return super().is_due(evidence) or (self.area == "hands" and evidence.subject is Subject.LOG)

    def rows_of(self, situations: Situations) -> Array:
        seen = situations.seen
        pick = self.asked.get(seen.source, self.settled if isinstance(seen, Settlements) else None)
        return pick(situations) if pick else np.zeros(0, bool)


def _unanswered(check: RuleCheck, evidence: Evidence) -> str:
    """Why a check has no cases, if the engine offers what it needs and every answer failed."""
    asked = [seen for source, seen in evidence.observed.items() if source in check.passes_on]
    if not any(seen.failed.any() for seen in asked) or any(seen.answered.any() for seen in asked):
        return ""
    return f"The engine gave no usable answer to {listed([f'`{seen.source.op}`' for seen in asked])}."


def _count(evidence: Evidence, source: Source, rows: Array) -> int:
    return int(np.count_nonzero(rows) if source.chosen else evidence.observed[source].weight[rows].sum())


def _shows(cause: Cause, law: str, evidence: Evidence) -> bool:
    """Whether the cause spoils a case of the example that broke this law."""
    spoilt = ((evidence.observed[source], rows) for source, rows in cause.rows.items())
    shrunk = (seen.origin[rows[seen.purpose[rows] == Purpose.SHRUNK]] for seen, rows in spoilt)
    return any(each.law == law for origins in shrunk for each in origins)
