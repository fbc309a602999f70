"""Has Hypothesis search for an example that breaks each law."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

import numpy as np
from hypothesis import given, seed
from hypothesis import strategies as st

from tcpverify.evidence.observations import Observations, Origin, Purpose, Source, State, every_row
from tcpverify.evidence.record import Evidence
from tcpverify.game.wagers import Bet
from tcpverify.judge.compare import counterexample
from tcpverify.judge.laws import LAWS, Law, Trial
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.model import LawResult
from tcpverify.sources.hypothesis_runs import Falsified, numbers, quiet_settings, searching
from tcpverify.sources.probing.prober import Prober, Questions

_MOST_SHRINKS = 100  # examples, as the engine may be slow


def try_laws(prober: Prober, evidence: Evidence, game: Game, first_seed: int) -> Iterator[LawResult]:
    """The result of each law in scope. Every answer also goes to the tally, and so meets the oracle."""
    laws = [law for law in LAWS if law.check.partition(".")[0] in evidence.areas]
    for number, law in enumerate(laws):
        yield _LawSearch(law, prober, evidence, game).run(first_seed + number)
        prober.progress("Testing properties", number + 1, len(laws))


class _LawSearch:
    def __init__(self, law: Law, prober: Prober, evidence: Evidence, game: Game) -> None:
        self._law, self._prober, self._evidence, self._game = law, prober, evidence, game
        self._betting, self._restarts = evidence.betting, prober.supervisor.restarts
        self._asked: list[Observations] = []  # for the example in hand
        self._shown: list[Observations] = []
        self._examples = self._shrinks = 0
        self._broken = self._cut_short = False

    def run(self, seed_value: int) -> LawResult:
        law = self._law

        @seed(seed_value)
        @quiet_settings(self._evidence.profile.property_examples)
        @given(st.data())
        def holds(data: st.DataObject) -> None:
            self._try(numbers(data))

        on_money = not law.check.startswith("hands.")
        if (self._betting.wagers and self._prober.offers(Source.SETTLE)) or not on_money:
            with searching():
                for chip in self._betting.chips * law.at_every_chip:
                    self._try(Random(seed_value + chip).randrange, chip)
                holds()
        result = LawResult(
            name=law.name, statement=law.statement, check=law.check, status="pass", examples=self._examples
        )
        if self._broken:
            result.status = "fail"
            for seen in self._shown:
                purpose = every_row(Purpose.SHRUNK, len(seen), np.uint8)
                origin = every_row(Origin(law=law.name), len(seen), object)
                self._prober.tally.add(replace(seen, purpose=purpose, origin=origin))
        elif self._cut_short:
            result.status, result.detail = "error", "The engine stopped answering."
        elif not self._examples:
            result.status, result.detail = "not_tested", f"It needs {law.needs}."
        result.shown = [counterexample(seen, row, self._game) for seen in self._shown for row in range(len(seen))]
        return result

    def _try(self, number: Callable[[int], int], chip: int | None = None) -> None:
        self._asked = []
        self._shrinks += self._broken
        holds = self._law.holds(Trial(self._evidence.spec, self._game, self._betting, number, self._ask, chip))
        if holds is not None and not (holds and self._broken):
            self._examples += not self._broken
            self._shown, self._broken = self._asked, not holds
        if holds is False:
            raise Falsified

    def _ask(self, source: Source, player: Array, dealer: Array, bet: Bet) -> Observations | None:
        if self._cut_short or self._shrinks > _MOST_SHRINKS or not self._prober.offers(source):
            return None
        seen = self._prober.ask(source, Questions(Purpose.PROPERTY, (player, dealer), bet))
        self._cut_short = self._prober.supervisor.restarts > self._restarts or State.UNASKED in seen.state
        self._asked.append(seen)
        return seen if seen.answered.all() else None
