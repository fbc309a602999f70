"""Spreads the sweeps over several processes of the engine."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

import numpy as np
from numpy.random import Generator

from tcpverify.engines.asker import Asker, encode_cases
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence import dealing
from tcpverify.evidence.cases import Ledger, Run
from tcpverify.evidence.inquiry import Inquiry
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.stakes import Betting
from tcpverify.evidence.sweep.checkpoint import Batch, Checkpoint
from tcpverify.evidence.sweep.compare import Comparer, Wrong, dealers_left
from tcpverify.evidence.sweep.record import Sweep, Sweeps, swept_cards
from tcpverify.game.cards import join_cards
from tcpverify.oracle.hands import DEALER_HANDS, HANDS, KIND, Array, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

_SHARE = 256  # hands that a process takes at a time
_RECHECKED_HANDS = 12  # of an earlier audit's, to see that the engine still plays the same
_MOST_FALLBACKS = 20  # hands whose sweep threw and that are settled deal by deal, in one process
_MOST_WRONG_GROUPS = 400_000  # past this the engine is answering at random, and memory matters more


def plan_sweeps(betting: Betting, game: Game, by_wallet: bool) -> list[Sweep]:
    """Every deal played, the deals that best play folds, and each wager alone if only a total shows it."""
    folded = np.flatnonzero(~Analysis(game).best_play[patterns()[1]])
    terms = [betting.together(decision) for decision in betting.decisions]
    if by_wallet:
        terms += [betting.alone(wager, decision) for wager in betting.wagers for decision in betting.decisions]
    sweeps = [Sweep(each, folded) if each.decision == "fold" else Sweep(each) for each in dict.fromkeys(terms)]
    return [sweep for sweep in sweeps if len(sweep.hands)]


@dataclass
class Sweeper:
    jobs: int
    checkpoint: Checkpoint | None = None
    _lock: Lock = field(default_factory=Lock)

    def gather(self, inquiry: Inquiry, game: Game, sweeps: list[Sweep], rng: Generator) -> Sweeps:
        """Sweeps, then writes the wrong deals and a spot check through `settle` into the inquiry."""
        found = self.run(inquiry.asker, game, sweeps, inquiry.progress)
        ledger = inquiry.ledgers["settle"]
        for sweep in sweeps:
            sweep.wrong.sort(key=lambda group: group[:2])
            hands, dealers = np.array([group[:2] for group in sweep.wrong], np.intp).reshape(-1, 2).T
            code = ledger.numbers([group.answer for group in sweep.wrong])
            ledger.add(Run.SWEEP, *swept_cards(hands, dealers), sweep.terms, code)
        if found.through == "sweep" and found.complete:
            spots = [(sweep, dealing.random_dealers(sweep.hands, rng)) for sweep in sweeps]
            inquiry.ask_all(
                "settle", [(Run.SPOT, swept_cards(s.hands, dealers), s.terms) for s, dealers in spots], "Spot-checking"
            )
        return found

    def run(self, asker: Asker, game: Game, sweeps: list[Sweep], progress: Progress) -> Sweeps:
        found = Sweeps(sweeps, "sweep" if asker.engine.offers("sweep") else "settle")
        found.resumed = self._resume(_Worker(asker, game), sweeps)
        left = [sweep.hands[~sweep.done[sweep.hands]] for sweep in sweeps]
        left = [hands[np.argsort(KIND[hands], kind="stable")] for hands in left]
        shares = deque(
            (n, hands[at : at + _SHARE]) for n, hands in enumerate(left) for at in range(0, len(hands), _SHARE)
        )
        total, done = sum(map(len, left)) * DEALER_HANDS, 0

        def work(own: Asker) -> None:
            nonlocal done
            worker = _Worker(own, game)
            while not own.stopped:
                with self._lock:
                    if not shares or sum(len(sweep.wrong) for sweep in sweeps) > _MOST_WRONG_GROUPS:
                        return
                    number, hands = shares.popleft()
                for swept, wrong in worker.sweep(sweeps[number], hands):
                    if self.checkpoint:
                        self.checkpoint.add(Batch(number, swept, wrong))
                    with self._lock:
                        sweeps[number].done[swept] = True
                        sweeps[number].wrong += wrong
                        done += len(swept) * DEALER_HANDS
                        progress("Settling every deal", done, total)
            with self._lock:
                shares.clear()

        def work_apart() -> None:
            try:
                with asker.engine.target.start() as engine:
                    work(Asker(engine, asker.mishaps))
            except ProtocolError as error:
                asker.engine.target.report(error)

        if not asker.stopped:
            with ThreadPoolExecutor(self.jobs) as pool:
                others = [pool.submit(work_apart) for _ in range(min(self.jobs, len(shares)) - 1)]
                try:
                    work(asker)
                finally:
                    shares.clear()
            for other in others:
                other.result()
        return found

    def _resume(self, worker: "_Worker", sweeps: list[Sweep]) -> int:
        if not self.checkpoint:
            return 0
        for batch in self.checkpoint.earlier:
            if batch.sweep >= len(sweeps):
                raise self.checkpoint.refusal("the engine")
            if not sweeps[batch.sweep].done[batch.hands].any():
                sweeps[batch.sweep].done[batch.hands] = True
                sweeps[batch.sweep].wrong += batch.wrong
        for sweep in sweeps:
            faulty = list(dict.fromkeys(group.hand for group in sweep.wrong))[:_RECHECKED_HANDS]
            done = np.flatnonzero(sweep.done)
            hands = np.union1d(done[:: len(done) // _RECHECKED_HANDS + 1], faulty).astype(np.intp)
            for swept, wrong in worker.sweep(sweep, hands):
                if {group[:3] for group in wrong} != {group[:3] for group in sweep.wrong if group.hand in swept}:
                    raise self.checkpoint.refusal("the engine")
        return sum(sweep.deals for sweep in sweeps)


class _Worker:
    """One process of the engine."""

    def __init__(self, asker: Asker, game: Game) -> None:
        self._asker, self._game = asker, game
        self._comparers: dict[object, Comparer] = {}
        self._fallbacks = 0

    def sweep(self, sweep: Sweep, hands: Array) -> Iterator[tuple[list[int], list[Wrong]]]:
        """Batches of hands finished, with what was wrong in them."""
        if sweep.terms not in self._comparers:
            self._comparers[sweep.terms] = Comparer(self._game, sweep.terms)
        try:
            if self._asker.engine.offers("sweep"):
                yield from self._in_sweeps(sweep, hands)
                return
            for hand in hands.tolist():
                if (wrong := self._deal_by_deal(sweep, hand)) is not None:
                    yield [hand], wrong
        except ProtocolError as error:
            self._asker.complain(error)

    def _in_sweeps(self, sweep: Sweep, hands: Array) -> Iterator[tuple[list[int], list[Wrong]]]:
        comparer, waiting = self._comparers[sweep.terms], iter(hands.tolist())
        threw: list[tuple[int, str]] = []
        for results in self._asker.ask("sweep", encode_cases(swept_cards(hands, hands)[0]), sweep.terms):
            swept: list[int] = []
            wrong: list[Wrong] = []
            for result, hand in zip(results, waiting, strict=False):
                if isinstance(verdict := comparer.swept(hand, result), str):
                    threw.append((hand, verdict))
                else:
                    swept.append(hand)
                    wrong += verdict
            yield swept, wrong
        for hand, error in threw:  # an error names no deal, so look for it
            self._fallbacks += 1
            found = self._deal_by_deal(sweep, hand) if self._fallbacks <= _MOST_FALLBACKS else None
            if found:
                yield [hand], found
            elif self._fallbacks <= _MOST_FALLBACKS:
                self._asker.mishaps.append(("sweep", f"The player held {join_cards(HANDS[hand])}: {error}"))

    def _deal_by_deal(self, sweep: Sweep, hand: int) -> list[Wrong] | None:
        dealers, ledger = np.flatnonzero(dealers_left(hand)), Ledger("settle")
        cases = encode_cases(*swept_cards(np.full(DEALER_HANDS, hand), dealers))
        code = [ledger.read(results) for results in self._asker.ask("settle", cases, sweep.terms)]
        if sum(map(len, code)) < DEALER_HANDS:
            errors = [each.text for block in code for each in map(ledger.answer, set(block.tolist())) if each.text]
            self._asker.mishaps += [
                ("settle", f"The player held {join_cards(HANDS[hand])}: {text}") for text in errors[:1]
            ]
            return None
        return self._comparers[sweep.terms].settled(hand, np.concatenate(code), ledger.answer)
