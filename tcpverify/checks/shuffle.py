"""The shuffle area: are the engine's decks, and the cards that it deals, those of a fair shuffle?"""

import random
from dataclasses import dataclass, field
from functools import partial

from tcpverify.checks.base import Check
from tcpverify.checks.shuffle_sample import OnRounds, Progress, Sample
from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.evidence.cards import CardReader
from tcpverify.game.errors import InputError
from tcpverify.game.terms import Terms
from tcpverify.result.model import CheckResult, Counterexample
from tcpverify.result.shuffle import Attempt, ShuffleEvidence, Statistic
from tcpverify.stats import batteries, decision
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION

ANSWERS = Check(
    id="shuffle.answers",
    title="The engine shuffles when asked",
    rule="The engine does not throw, die or hang when it shuffles or deals.",
    method="Every reply to a request for decks or rounds is read.",
)
INTEGRITY = Check(
    id="shuffle.integrity",
    title="Every deck is sound",
    rule="A deck or deal has the right number of cards, all from the 52, and none twice.",
    method="Every deck and deal drawn is inspected; one that is unsound fails.",
)
DUPLICATES = Check(
    id=batteries.DUPLICATES,
    title="Shuffles do not repeat",
    rule="No deck comes twice, and deals repeat only as often as chance has them.",
    method="Every deck is compared with every other, and repeated deals are counted against a Poisson law.",
)
CARD_POSITION = Check(
    id=batteries.CARD_POSITION,
    title="Any card is as likely in any position",
    rule="Each card has the same chance of each position in the deck, and so of being in each hand.",
    method="Chi-square tests of card by position, corrected for dealing without replacement, "
    "and an exact test of the count furthest from chance.",
)
DEALT_HANDS = Check(
    id=batteries.DEALT_HANDS,
    title="Hands come as often as they should",
    rule="Hands and wins come at their exact odds, and one deal has no bearing on the next.",
    method="Tests of hand frequencies and categories, the dealer's luck given the player's hand, "
    "wins in a row, and cards shared by consecutive deals.",
)
REAL_DEAL = Check(
    id="shuffle.real-deal",
    title="The cards dealt in real rounds are fair",
    rule="The rounds that the engine deals for itself come from a fair shuffle.",
    method="Rounds are dealt at varied stakes and decisions, and their cards are tested in ways that "
    "allow for sorted hands and for a dealer's hand hidden after a fold.",
    required=False,
)
CHECKS = (ANSWERS, INTEGRITY, DUPLICATES, CARD_POSITION, DEALT_HANDS, REAL_DEAL)

_ROWS = {"shuffle": "decks", "rounds": "rounds"}
_MOST_REASONS = 3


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
    ops = [op for op in _ROWS if engine.offers(op) and (op == "shuffle" or terms)]
    if not ops:
        why = "There is no bet to deal `rounds` with."
        why = why if engine.offers("rounds") else "The engine offers neither `shuffle` nor `rounds`."
        return [check.result("not_tested", detail=why) for check in CHECKS], None
    run, rng = _Run(ops), random.Random(seed)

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
    evidence = ShuffleEvidence(
        attempts=run.attempts,
        decision_rule=decision.DECISION_RULE,
        false_alarm_rate=decision.FALSE_ALARM_RATE,
    )
    return [run.result(check) for check in CHECKS], evidence if run.attempts[0].statistics else None


@dataclass
class _Run:
    ops: list[str]
    samples: list[Sample] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    fault: str = ""
    problem: str = ""

    def add(self, sample: Sample, threshold: float) -> None:
        attempt = sample.judge(threshold)
        if len(self.ops) > 1:
            for statistic in attempt.statistics:
                if statistic.source == "rounds":
                    statistic.check = REAL_DEAL.id
        self.samples.append(sample)
        self.attempts.append(attempt)

    def result(self, check: Check) -> CheckResult:
        if check is REAL_DEAL and "rounds" not in self.ops:
            return check.result("not_tested", detail="It needs `rounds`: deals made by the engine itself.")
        ops = self.ops if check in (ANSWERS, INTEGRITY) else ["rounds"] if check is REAL_DEAL else self.ops[:1]
        readers = [sample.readers[op] for sample in self.samples for op in ops]
        result = partial(check.result, cases=sum(reader.seen for reader in readers))
        if check is ANSWERS and self.fault:
            op = next((op for op, r in self.samples[-1].readers.items() if r.seen < self.samples[-1].size), "")
            example = Counterexample(op=op, actual={"error": self.fault})
            return result("fail", detail=self.fault, counterexamples=[example])
        if check in (INTEGRITY, REAL_DEAL) and (examples := [e for r in readers for e in r.examples]):
            return result("fail", detail=f"{_unsound(readers)} {examples[0].note}", counterexamples=examples)
        if failures := _belonging(check, decision.failures(self.attempts)):
            return result("fail", detail=_reasons(failures))
        if self.problem:
            return result("error", detail=self.problem)
        if gap := self._gap(check, ops):
            return result("not_tested", detail=gap)
        return result("pass", detail=self._cleared(check))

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
            return f"{rows:,} sound {_ROWS[op]} are too few; {decision.LEAST_SAMPLE:,} are needed."
        if op == "rounds" and last.rounds.shown < LEAST_FOR_APPROXIMATION:
            return (
                f"Only {last.rounds.shown:,} rounds showed the dealer's hand; {LEAST_FOR_APPROXIMATION:,} are needed."
            )
        if not _belonging(check, self.attempts[-1].statistics):
            return "The sample was too small for any of its tests."
        return ""

    def _cleared(self, check: Check) -> str:
        first = self.attempts[0]
        alarms = [s for s in _belonging(check, first.statistics) if s.adjusted_p < first.threshold]
        if not alarms:
            return ""
        return f"The first sample raised an alarm that a larger, fresh one did not confirm. {_reasons(alarms)}"


def _belonging(check: Check, statistics: list[Statistic]) -> list[Statistic]:
    return [s for s in statistics if s.check == check.id or (check is REAL_DEAL and s.source == "rounds")]


def _reasons(statistics: list[Statistic]) -> str:
    details: list[str] = []
    for statistic in statistics:
        if not any(detail in statistic.detail or statistic.detail in detail for detail in details):
            details.append(statistic.detail)
    return " ".join(f"{detail[0].upper()}{detail[1:]}." for detail in details[:_MOST_REASONS])


def _unsound(readers: list[CardReader]) -> str:
    counts = []
    for op, rows in _ROWS.items():
        if unsound := sum(reader.unsound for reader in readers if reader.op == op):
            counts.append(f"{unsound:,} of {sum(r.seen for r in readers if r.op == op):,} {rows}")
    return f"Unsound: {' and '.join(counts)}."
