"""Has the engine deal for itself on every path in scope, and judges all its cards as one family."""

from collections.abc import Callable
from contextlib import suppress

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import Interrupted
from tcpverify.evidence.cards import CardEvidence
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence
from tcpverify.judge.cards import CardSample, record
from tcpverify.judge.foretelling.attempt import try_each_stream
from tcpverify.judge.tally import Tally
from tcpverify.sources.dealing.draw import Drawing
from tcpverify.sources.dealing.strategy import watch_strategy
from tcpverify.stats import decision


class Dealing:
    """Call `draw`, `play` or both, in either order, and then `decide`. Rounds that show a strategy join no sample."""

    def __init__(self, target: Target, evidence: Evidence, tally: Tally, seed: int, progress: Progress) -> None:
        self._target, self._evidence, self._tally, self._seed, self._progress = target, evidence, tally, seed, progress
        self._cards = evidence.cards = CardEvidence(only_a_table=evidence.only_a_table)
        self._drawing = Drawing(target, evidence, self._cards, tally, seed)
        self._drawn: list[CardSample] = []
        self._played: list[CardSample] = []
        self._play_again: Callable[[int], list[CardSample]] = lambda rounds: []

    def draw(self) -> None:
        """Samples `shuffle` and `rounds`."""
        if ops := self._drawing.ops:
            self._drawn = self._drawing.sample(ops, self._evidence.profile.decks, self._progress)

    def watch_strategy(self) -> None:
        watch_strategy(self._target, self._evidence, self._tally, self._seed, self._progress)

    def play(self) -> None:
        from tcpverify.sources.table.play import TableVisit  # Hypothesis is slow to import

        visit = TableVisit(self._target, self._evidence, self._tally, self._seed, self._progress)
        self._played, self._play_again, self._evidence.table = visit.sample(), visit.retest, visit.play

    def decide(self) -> None:
        """Judges the samples, and then a larger one from each source that raised an alarm."""
        cards, rule = self._cards, decision.engine_rule(self._target.restartable)
        if not (samples := [*self._drawn, *self._played]):
            return
        doubted = decision.to_retest(first := record(cards, samples, rule))
        if self._target.interrupt.is_set():
            return
        if "shuffle" in self._evidence.areas:
            self._foretell()
        again = self._play_again(decision.RETEST_FACTOR * first.samples["table"]) if "table" in doubted else []
        if (ops := [op for op in self._drawing.ops if op in doubted]) and not (cards.fault or cards.problem):
            size = decision.RETEST_FACTOR * self._evidence.profile.decks
            again = self._drawing.sample(ops, size, self._progress, retest=True) + again
        if again:
            record(cards, again, rule)

    def _foretell(self) -> None:
        def progress(stage: str, done: int, total: int) -> None:
            if self._target.interrupt.is_set():
                raise Interrupted
            self._progress(stage, done, total)

        table = self._evidence.table
        openings = [*self._drawing.openings, *filter(None, [table.starts.opening] if table else [])]
        with suppress(Interrupted):  # the audit reports it
            try_each_stream(openings, self._evidence.profile.search, self._cards.predictions, progress)
