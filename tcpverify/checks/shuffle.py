"""The shuffle area: are the engine's decks, and the cards that it deals, those of a fair shuffle?"""

import random
from dataclasses import dataclass, field, replace
from functools import partial

from tcpverify.checks.base import Check
from tcpverify.checks.shuffle_checks import (
    ANSWERS,
    CHECKS,
    DECK_ORDER,
    FRESH_STARTS,
    INTEGRITY,
    REAL_DEAL,
    STAKES_AND_DECISIONS,
)
from tcpverify.checks.shuffle_sample import ROWS, OnRounds, Sample
from tcpverify.checks.shuffle_starts import FreshStarts
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.evidence.cards import CardReader
from tcpverify.evidence.profiles import Progress
from tcpverify.game.errors import InputError
from tcpverify.game.terms import Terms
from tcpverify.result.model import CheckResult, Counterexample
from tcpverify.result.shuffle import Attempt, ShuffleEvidence, Statistic
from tcpverify.stats import decision
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION
from tcpverify.stats.sensitivity import shuffle_evidence

_NO_RESTART = "An engine behind a URL cannot be restarted, so its seeding at start-up was not seen."


def audit_shuffle(
    engine: Engine,
    *,
    size: int,
    terms: list[Terms],
    seed: int,
    progress: Progress,
    on_rounds: OnRounds | None = None,
) -> tuple[list[CheckResult], ShuffleEvidence | None]:
    """Draws `size` from each op offered, and retests an alarm on a new start. Without `terms`, no rounds."""
    ops = [op for op in ROWS if engine.offers(op) and (op == "shuffle" or terms)]
    if not ops:
        why = "There is no bet to deal `rounds` with."
        why = why if engine.offers("rounds") else "The engine offers neither `shuffle` nor `rounds`."
        return [_for(engine.target, check).result("not_tested", detail=why) for check in CHECKS], None
    run, rng = _Run(ops, engine.target, FreshStarts(ops, terms[0] if terms else None)), random.Random(seed)

    def attempt(source: Engine, count: int, threshold: float, stage: str) -> None:
        sample = Sample(ops, count)
        try:
            sample.draw(source, terms, rng, partial(progress, stage), on_rounds)
        finally:
            run.add(sample, threshold)

    try:
        attempt(engine, size, decision.ALARM, "Shuffle")
        if run.samples[0].complete and decision.needs_retest(run.attempts[0]):
            with engine.target.start() as fresh:
                attempt(fresh, decision.RETEST_FACTOR * size, decision.CONFIRMATION, "Shuffle, retest")
    except EngineFault as fault:
        run.fault = str(fault)
    except (ProtocolError, InputError) as error:  # the latter if the program has gone by the retest
        run.problem = str(error)
        engine.target.report(run.problem)
    else:
        run.start_afresh()
    rule = decision.DECISION_RULE
    if not engine.target.restartable:
        rule = rule.replace("from a new start of the engine", "over a new connection to the same running engine")
    evidence = shuffle_evidence(run.attempts, run.samples[0].batteries, rule, decision.FALSE_ALARM_RATE)
    return [run.result(check) for check in CHECKS], evidence if run.attempts[0].statistics else None


def _for(target: Target, check: Check) -> Check:
    return replace(check, required=False) if check is FRESH_STARTS and not target.restartable else check


@dataclass
class _Run:
    ops: list[str]
    target: Target
    starts: FreshStarts
    samples: list[Sample] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    fault: str = ""
    problem: str = ""
    start_fault: str = ""
    start_problem: str = ""

    def add(self, sample: Sample, threshold: float) -> None:
        attempt = sample.judge(threshold)
        if len(self.ops) > 1:
            for statistic in attempt.statistics:
                if _of_real_deal(statistic):
                    statistic.check = REAL_DEAL.id
        self.samples.append(sample)
        self.attempts.append(attempt)

    def start_afresh(self) -> None:
        """What goes wrong here takes nothing from the sample already drawn."""
        if not self.target.restartable:
            return
        try:
            self.starts.draw(self.target)
        except EngineFault as fault:
            self.start_fault = f"With several starts running at once: {fault}"
        except (ProtocolError, InputError) as error:
            self.start_problem = f"With several starts running at once: {error}"
            self.target.report(self.start_problem)

    def result(self, check: Check) -> CheckResult:
        if check is FRESH_STARTS:
            return self._fresh_starts()
        of_rounds = check in (REAL_DEAL, STAKES_AND_DECISIONS)
        if check is DECK_ORDER and not self._whole_decks() and not self.fault:
            return check.result("not_tested", detail="It needs a `shuffle` that gives all 52 cards.")
        if of_rounds and "rounds" not in self.ops:
            return check.result("not_tested", detail="It needs `rounds`: deals made by the engine itself.")
        ops = self.ops if check in (ANSWERS, INTEGRITY) else ["rounds"] if of_rounds else self.ops[:1]
        readers = [sample.readers[op] for sample in self.samples for op in ops]
        if check in (ANSWERS, INTEGRITY):
            readers += self.starts.readers
        result = partial(check.result, cases=sum(reader.seen for reader in readers))
        if check is ANSWERS and self.fault:
            op = next((op for op, r in self.samples[-1].readers.items() if r.seen < self.samples[-1].size), "")
            example = Counterexample(op=op, actual={"error": self.fault})
            return result("fail", detail=self.fault, counterexamples=[example])
        if check is ANSWERS and self.start_fault:
            return result("fail", detail=self.start_fault)
        if check in (INTEGRITY, REAL_DEAL) and (examples := [e for r in readers for e in r.examples]):
            return result("fail", detail=f"{_unsound(readers)} {examples[0].note}", counterexamples=examples)
        if failures := _belonging(check, decision.failures(self.attempts)):
            return result("fail", detail=decision.reasons(failures))
        if self.problem:
            return result("error", detail=self.problem)
        if gap := self._gap(check, ops):
            return result("not_tested", detail=gap)
        return result("pass", detail=f"{self._cleared(check)} {self._uncompared(check)}".strip())

    def _whole_decks(self) -> bool:
        return "shuffle" in self.ops and len(self.samples[0].decks.positions.table) == 52

    def _fresh_starts(self) -> CheckResult:
        if not self.target.restartable:
            return _for(self.target, FRESH_STARTS).result("not_tested", detail=_NO_RESTART)
        if not self.starts.repeats():
            if problem := self.problem or self.start_problem:
                return FRESH_STARTS.result("error", detail=problem)
            if self.fault or self.start_fault:
                return FRESH_STARTS.result("not_tested", detail="The engine failed before its starts were compared.")
        return self.starts.result()

    def _uncompared(self, check: Check) -> str:
        """What a pass for stakes and decisions does not cover."""
        if check is not STAKES_AND_DECISIONS:
            return ""
        names = {statistic.name for statistic in self.attempts[-1].statistics}
        gaps = []
        for by in ("stake", "decision"):
            if f"player's strength by {by}" not in names:
                gaps.append(f"Rounds were not compared by {by}: there were too few at a second one.")
            elif f"dealer's luck by {by}" not in names:
                gaps.append(f"Dealers' hands were not compared by {by}: too many were hidden.")
        return " ".join(gaps)

    def _gap(self, check: Check, ops: list[str]) -> str:
        """Why a check that did not fail cannot pass either."""
        if self.fault:
            return "The engine failed before the sample was complete."
        if check in (ANSWERS, INTEGRITY):
            return ""
        last, (op,) = self.samples[-1], ops
        if not last.complete:
            return "Drawing stopped early, because so many decks or deals were unsound."
        rows = self.attempts[-1].samples[op]
        if rows < decision.LEAST_SAMPLE:
            return f"{rows:,} sound {ROWS[op]} are too few; {decision.LEAST_SAMPLE:,} are needed."
        if op == "rounds" and last.rounds.shown < LEAST_FOR_APPROXIMATION:
            return (
                f"Only {last.rounds.shown:,} rounds showed the dealer's hand; {LEAST_FOR_APPROXIMATION:,} are needed."
            )
        if not _belonging(check, self.attempts[-1].statistics):
            if check is STAKES_AND_DECISIONS:
                return "There were not two stakes or two decisions with enough rounds to compare."
            return "The sample was too small for any of its tests."
        return ""

    def _cleared(self, check: Check) -> str:
        first = self.attempts[0]
        alarms = [s for s in _belonging(check, first.statistics) if s.adjusted_p < first.threshold]
        if not alarms:
            return ""
        return f"The first sample raised an alarm that a larger, fresh one did not confirm. {decision.reasons(alarms)}"


def _belonging(check: Check, statistics: list[Statistic]) -> list[Statistic]:
    return [s for s in statistics if s.check == check.id or (check is REAL_DEAL and _of_real_deal(s))]


def _of_real_deal(statistic: Statistic) -> bool:
    return statistic.source == "rounds" and statistic.check != STAKES_AND_DECISIONS.id


def _unsound(readers: list[CardReader]) -> str:
    counts = []
    for op, rows in ROWS.items():
        if unsound := sum(reader.unsound for reader in readers if reader.op == op):
            counts.append(f"{unsound:,} of {sum(r.seen for r in readers if r.op == op):,} {rows}")
    return f"Unsound: {' and '.join(counts)}."
