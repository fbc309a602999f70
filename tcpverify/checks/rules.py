"""What the checks on hands and payouts share: each is a view of the evidence, judged by its causes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tcpverify.checks.base import Check
from tcpverify.diagnosis.causes import Cause, Diagnosis
from tcpverify.diagnosis.residue import EVERY_COLUMN
from tcpverify.evidence.answers import UNASKED
from tcpverify.evidence.cases import Cases, Run
from tcpverify.evidence.rules import Evidence
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.model import CheckResult


@dataclass(frozen=True)
class Seen:
    """One op's cases, as the rules see them."""

    cases: Cases
    game: Game

    @cached_property
    def ending(self) -> Array:
        return self.game.endings(self.cases.deals)

    def ends(self, *endings: int) -> Array:
        return np.isin(np.arange(8), endings).take(self.ending)

    def staked(self, line: str) -> Array:
        return self.cases.deals.stake(line) > 0

    def asked_for(self, *runs: Run) -> Array:
        return np.isin(np.arange(len(Run)), runs).take(self.cases.run)

    def holding(self, kinds: Array) -> Array:
        return np.asarray(kinds.take(self.cases.deals.player_kind) | kinds.take(self.cases.deals.dealer_kind))


Scope = Callable[[Seen], Array]


def everything(seen: Seen) -> Array:
    return np.ones(len(seen.cases), bool)


@dataclass(frozen=True, kw_only=True)
class RuleCheck(Check):
    scope: dict[str, Scope]  # by op: the cases that bear on the rule
    needs: str  # what the engine must offer, in words
    enough: tuple[str, ...] = ()  # ops of which one must be in scope; any, if none is named
    columns: int = EVERY_COLUMN  # the lines of a settlement that it looks at
    enumerated: bool = True  # whether a profile that enumerates exhausts its cases
    watches_only: bool = False  # it is about how the engine answers, so wrong answers do not touch it
    applies: Callable[[Spec], bool] = field(default=lambda spec: True)
    untestable: Callable[[Evidence], bool] = field(default=lambda evidence: False)
    hidden_by: Callable[[Cause], bool] = field(default=lambda cause: bool(cause.unexplained))
    # Causes that fail it, other than its own and those that leave its cases unexplained.
    follows: Callable[[Cause, Evidence], bool] = field(default=lambda cause, evidence: False)


def judge(
    checks: Sequence[RuleCheck], areas: Collection[str], evidence: Evidence, diagnosis: Diagnosis
) -> list[CheckResult]:
    seen = {op: Seen(cases, evidence.game) for op, cases in evidence.cases.items() if len(cases)}
    at_fault = {cause.check for cause in diagnosis.causes}
    return [
        _judge(check, seen, evidence, diagnosis)
        for check in checks
        if (check.area in areas and (check.applies(evidence.spec) or check.id in at_fault))
        # An engine that throws, dies or hangs fails whatever the scope.
        or (check.id in at_fault and check.id.endswith(".answers"))
    ]


def _judge(check: RuleCheck, seen: dict[str, Seen], evidence: Evidence, diagnosis: Diagnosis) -> CheckResult:
    scope = {op: rows for op, pick in check.scope.items() if op in seen and (rows := pick(seen[op])).any()}

    def blurs(cause: Cause) -> bool:
        return not check.watches_only and any(
            (bits[scope[op]] & (check.columns if seen[op].cases.settles else EVERY_COLUMN)).any()
            for op, bits in cause.unexplained.items()
            if op in scope
        )

    unasked = sum(int((rows & (seen[op].cases.state == UNASKED)).sum()) for op, rows in scope.items())
    cases = sum(int(rows.sum()) + evidence.not_kept.get(op, 0) for op, rows in scope.items()) - unasked
    own = [cause for cause in diagnosis.causes if cause.check == check.id]
    behind = own or [cause for cause in diagnosis.causes if blurs(cause) or check.follows(cause, evidence)]
    if behind:
        firsts = [example for cause in behind for example in cause.counterexamples[:1]]
        return check.result(
            "fail",
            cases=cases,
            detail=" ".join(cause.sentence for cause in behind),
            counterexamples=firsts + [example for cause in behind for example in cause.counterexamples[1:]],
            caused_by=[] if own else [cause.id for cause in behind],
        )
    if not scope.keys() & set(check.enough or scope) or check.untestable(evidence):
        return check.result("not_tested", detail=f"It needs {check.needs}.")
    if unasked or check.id in evidence.unfinished:
        missing = f"{unasked:,} of its cases were" if unasked else "Some of its cases were"
        return check.result("error", cases=cases, detail=f"{missing} never answered.")
    if hiding := _hiding(check, scope, diagnosis, cases):
        detail = f"Too many of its cases go wrong for another reason{_citing(hiding)}."
        return check.result("not_tested", cases=cases, detail=detail)
    others = [
        cause.id
        for cause in diagnosis.causes
        if cause.id
        and not check.watches_only
        and any(scope[op][cause.rows[op]].any() for op in scope.keys() & cause.rows)
    ]
    return check.result(
        "pass",
        cases=cases,
        coverage="exhaustive" if check.enumerated and evidence.profile.enumerates else "sampled",
        detail=f"The rule holds, though some of these cases go wrong through {', '.join(others)}." if others else "",
    )


def _hiding(check: RuleCheck, scope: dict[str, Array], diagnosis: Diagnosis, cases: int) -> list[Cause]:
    """Causes that spoil so many of the check's cases that its rule was not really seen to hold."""
    spoiled = [
        (cause, sum(int(scope[op][cause.rows[op]].sum()) for op in scope.keys() & cause.rows))
        for cause in diagnosis.causes
        if check.hidden_by(cause)
    ]
    return [cause for cause, count in spoiled if count] if 2 * sum(count for _, count in spoiled) > cases else []


def _citing(causes: Sequence[Cause]) -> str:
    ids = ", ".join(cause.id for cause in causes if cause.id)
    return f" ({ids})" if ids else ""
