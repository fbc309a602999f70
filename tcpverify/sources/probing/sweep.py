"""Spreads the sweeps over several processes of the engine."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np
from numpy.random import Generator

from tcpverify.engines.answers import AnswerBook
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor, encode_cases
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Cards, Purpose, Source, settlements
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Stoppage
from tcpverify.evidence.sweeps import Sweep, Sweeps, WrongDeals
from tcpverify.game.cards import join_cards
from tcpverify.game.wagers import Bet
from tcpverify.oracle.choosing import random_dealers
from tcpverify.oracle.hands import DEALER_HANDS, HANDS, KIND, Array, patterns, spread
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.sources.probing.checkpoint import Checkpoint, SweptHands
from tcpverify.sources.probing.prober import Prober, Questions
from tcpverify.sources.probing.sweep_reader import SweepReader, dealers_left

_SHARE = 256  # hands that a process takes at a time
_RECHECKED_HANDS = 12  # of an earlier audit's, to see that the engine still plays the same
_MOST_FALLBACKS = 20  # hands whose sweep threw and that are settled deal by deal, in one process
_MOST_WRONG_GROUPS = 400_000  # past this the engine is answering at random, and memory matters more


def plan_sweeps(betting: Betting, game: Game, by_wallet: bool) -> list[Sweep]:
    """Every deal played, the deals that best play folds, and each wager alone if only a total shows it."""
    folded = np.flatnonzero(~Analysis(game).best_play[patterns()[1]])
    bets = [betting.together(decision) for decision in betting.decisions]
    if by_wallet:
        bets += [betting.alone(wager, decision) for wager in betting.wagers for decision in betting.decisions]
    sweeps = [Sweep(each, folded) if each.decision == "fold" else Sweep(each) for each in dict.fromkeys(bets)]
    return [sweep for sweep in sweeps if len(sweep.hands)]


@dataclass
class Sweeper:
    jobs: int
    checkpoint: Checkpoint | None = None
    _lock: Lock = field(default_factory=Lock)

    def gather(self, prober: Prober, game: Game, sweeps: list[Sweep], rng: Generator) -> Sweeps:
        """Sweeps, then hands the wrong deals and a spot check through `settle` to the tally."""
        found = self.run(prober.supervisor, game, sweeps, prober.progress)
        for sweep in (sweep for sweep in sweeps if sweep.wrong):
            hands, dealers, counts, answers = zip(*sorted(sweep.wrong, key=lambda group: group[:2]), strict=True)
            cards = _swept_cards(np.array(hands), np.array(dealers))
            seen = settlements(Source.SETTLE, Purpose.SWEEP, cards, sweep.bet, answers, np.arange(len(hands)))
            prober.tally.add(replace(seen, weight=np.array(counts, np.int32)))
        if found.through == "sweep" and found.complete:
            sampled = ((_swept_cards(each.hands, random_dealers(each.hands, rng)), each.bet) for each in sweeps)
            spots = [Questions(Purpose.SPOT, cards, bet) for cards, bet in sampled]
            prober.ask_all(Source.SETTLE, spots, "Spot-checking")
        return found

    def run(self, supervisor: Supervisor, game: Game, sweeps: list[Sweep], progress: Progress) -> Sweeps:
        found = Sweeps(sweeps, "sweep" if supervisor.engine.offers("sweep") else "settle")
        found.resumed = self._resume(_Worker(supervisor, game), sweeps)
        left = [sweep.hands[~sweep.done[sweep.hands]] for sweep in sweeps]
        left = [hands[np.argsort(KIND[hands], kind="stable")] for hands in left]
        shares = deque(
            (n, hands[at : at + _SHARE]) for n, hands in enumerate(left) for at in range(0, len(hands), _SHARE)
        )
        total, done = sum(map(len, left)) * DEALER_HANDS, 0

        def work(own: Supervisor) -> None:
            nonlocal done
            worker = _Worker(own, game)
            while not own.stopped:
                with self._lock:
                    if not shares or sum(len(sweep.wrong) for sweep in sweeps) > _MOST_WRONG_GROUPS:
                        return
                    number, hands = shares.popleft()
                for swept, wrong in worker.sweep(sweeps[number], hands):
                    if self.checkpoint:
                        self.checkpoint.add(SweptHands(number, swept, wrong))
                    with self._lock:
                        sweeps[number].done[swept] = True
                        sweeps[number].wrong += wrong
                        done += len(swept) * DEALER_HANDS
                        progress("Settling every deal", done, total)
            with self._lock:
                shares.clear()

        def work_apart() -> None:
            try:
                with supervisor.engine.target.start() as engine:
                    work(Supervisor(engine, supervisor.stoppages))
            except ProtocolError as error:
                supervisor.engine.target.report(error)

        if not supervisor.stopped:
            with ThreadPoolExecutor(self.jobs) as pool:
                others = [pool.submit(work_apart) for _ in range(min(self.jobs, len(shares)) - 1)]
                try:
                    work(supervisor)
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

    def __init__(self, supervisor: Supervisor, game: Game) -> None:
        self._supervisor, self._game = supervisor, game
        self._readers: dict[Bet, SweepReader] = {}
        self._fallbacks = 0

    def sweep(self, sweep: Sweep, hands: Array) -> Iterator[tuple[list[int], list[WrongDeals]]]:
        """Batches of hands finished, with what was wrong in them."""
        if sweep.bet not in self._readers:
            self._readers[sweep.bet] = SweepReader(self._game, sweep.bet)
        try:
            if self._supervisor.engine.offers("sweep"):
                yield from self._in_sweeps(sweep, hands)
                return
            for hand in hands.tolist():
                if (wrong := self._deal_by_deal(sweep, hand)) is not None:
                    yield [hand], wrong
        except ProtocolError as error:
            self._supervisor.complain(error)

    def _sent(self, sweep: Sweep) -> Bet:
        return sweep.bet.at(self._game.jackpot.meter or None)

    def _in_sweeps(self, sweep: Sweep, hands: Array) -> Iterator[tuple[list[int], list[WrongDeals]]]:
        reader, waiting = self._readers[sweep.bet], iter(hands.tolist())
        threw: list[tuple[int, str]] = []
        for results in self._supervisor.ask("sweep", encode_cases(_swept_cards(hands, hands)[0]), self._sent(sweep)):
            if isinstance(results, EngineFault):
                threw.append((next(waiting), str(results)))
                continue
            found = {hand: reader.swept(hand, result) for result, hand in zip(results, waiting, strict=False)}
            threw += [(hand, error) for hand, error in found.items() if isinstance(error, str)]
            swept = {hand: wrong for hand, wrong in found.items() if not isinstance(wrong, str)}
            yield list(swept), [group for wrong in swept.values() for group in wrong]
        for hand, error in threw:  # an error names no deal, so look for it
            self._fallbacks += 1
            if self._fallbacks > _MOST_FALLBACKS:
                return
            if wrong := self._deal_by_deal(sweep, hand):
                yield [hand], wrong
            else:
                self._note("sweep", hand, error)

    def _deal_by_deal(self, sweep: Sweep, hand: int) -> list[WrongDeals] | None:
        """What is wrong in one hand's deals, put to `settle`; None if some were never answered."""
        dealers, book = np.flatnonzero(dealers_left(hand)), AnswerBook("settle")
        cases = encode_cases(*_swept_cards(np.full(DEALER_HANDS, hand), dealers))
        code = [book.read(results) for results in self._supervisor.ask("settle", cases, self._sent(sweep))]
        if sum(map(len, code)) == DEALER_HANDS:
            return self._readers[sweep.bet].settled(hand, np.concatenate(code), book.answers.__getitem__)
        for error in [answer.origin.error for answer in book.answers if answer.origin.error][:1]:
            self._note("settle", hand, error)
        return None

    def _note(self, op: str, hand: int, error: str) -> None:
        self._supervisor.stoppages.append(Stoppage(op, f"The player held {join_cards(HANDS[hand])}: {error}"))


def _swept_cards(hands: Array, dealers: Array) -> Cards:
    """The player's card order goes round from hand to hand; the protocol fixes the dealer's."""
    return spread(hands, hands % 6), HANDS[dealers]
