"""Draws samples of an engine's shuffles and rounds."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random

from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.cards import CardEvidence
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence
from tcpverify.game.errors import InputError
from tcpverify.game.wagers import Bet
from tcpverify.judge.cards import CardSample, joined
from tcpverify.judge.starts import FIRST_CARDS
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array
from tcpverify.result.model import Counterexample
from tcpverify.sources.dealing.blocks import blocks, climb
from tcpverify.sources.dealing.ledger import RoundsLedger
from tcpverify.sources.dealing.reader import CardReader
from tcpverify.sources.together import at_once, start_together

_MOST_UNSOUND = 200  # past this the engine has failed, and the rows left are no fair sample
_OVERLAPPED = 1 / 8  # of a sample: so many more are drawn from a server, over all its connections
_CLIMBED = 1 / 30  # of a sample: so many more rounds at most, from each fresh start
_MOST_OVERLAPPED, _REQUESTS = 5_000, 25  # on each connection

Blocks = Iterable[tuple[Bet | None, int]]


class Drawing:
    """What the rounds paid goes to the tally, and what goes wrong to `cards`."""

    def __init__(self, target: Target, evidence: Evidence, cards: CardEvidence, tally: Tally, seed: int) -> None:
        self._target, self._evidence, self._cards, self._tally = target, evidence, cards, tally
        self._rng, offered = Random(seed), evidence.hello.ops if evidence.hello else ()
        self.ops: list[str] = [
            op for op in ("shuffle", "rounds") if op in offered and (op == "shuffle" or evidence.betting.wagers)
        ]

    def sample(self, ops: list[str], size: int, progress: Progress, *, retest: bool = False) -> list[CardSample]:
        """Returns a sample of `size` for each op, or as much as came."""
        samples = {op: CardSample(op, self._evidence.spec, self._evidence.game) for op in ops}
        readers, stage = [CardReader(op) for op in ops], "Shuffle, retest" if retest else "Shuffle"
        self._cards.counts += [reader.count for reader in readers]
        # A server's connections come first, while forked workers are still in step; and if overlapping requests
        # break its generator, all that follows shows it.
        if not self._target.restartable:
            self._together(samples, size)
        with self._recording(readers), self._target.start() as engine:
            for reader in readers:
                sample = samples[reader.op]
                on = blocks(self._evidence.betting, size, self._rng) if reader.op == "rounds" else [(None, size)]
                with RoundsLedger(self._evidence.game, self._tally, sample.feed_play) as ledger:
                    for cards in _draw(engine, reader, on, ledger):
                        if reader.op == "shuffle":
                            sample.feed(cards)
                        progress(stage, sum(each.count.seen for each in readers), size * len(readers))
                reader.finish()
        if self._target.restartable and not (self._cards.fault or self._cards.problem):
            self._together(samples, size)
        for reader in readers:
            samples[reader.op].whole = reader.count.seen >= size
        return list(samples.values())

    @contextmanager
    def _recording(self, readers: list[CardReader]) -> Iterator[None]:
        try:
            yield
        except EngineFault as fault:
            op = [each.op for each in readers if each.asked][-1]
            self._cards.fault = Counterexample(op=op, actual={"error": str(fault)})
        except (ProtocolError, InputError) as error:  # the latter if the program has gone by the retest
            self._cards.problem = str(error)
            self._target.report(error if isinstance(error, ProtocolError) else str(error))

    def _together(self, samples: dict[str, CardSample], size: int) -> None:
        """Adds the first cards of several starts to the samples; or many cards, from several connections."""
        evidence, starts, server = self._evidence, self._cards.starts, not self._target.restartable
        bet = evidence.betting.on(evidence.betting.wager_sets[0]) if "rounds" in samples else None

        def draw(work: tuple[Engine, int]) -> list[tuple[str, Array, RoundsLedger]]:
            (engine, more), first, drawn = work, dict[str, Array](), []
            starts.cards.append(first)
            for op, sample in samples.items():
                reader, on = CardReader(op), bet if op == "rounds" else None
                starts.counts.append(reader.count)
                ledger = RoundsLedger(evidence.game, self._tally, None if server else sample.feed_play, patient=True)
                first[op] = joined(list(_draw(engine, reader, [(on, FIRST_CARDS)], ledger)))
                # Each start has a hold of its own, and so is one more chance to see it low.
                later = climb(evidence.betting, int(size * _CLIMBED)) if on and not server else []
                rest = _draw(engine, reader, later or [(on, more // _REQUESTS)] * _REQUESTS, ledger)
                drawn.append((op, joined([first[op], *rest]), ledger))
            return drawn

        def deal(engines: list[Engine]) -> None:
            more = min(int(size * _OVERLAPPED / len(engines)), _MOST_OVERLAPPED) if server else 0
            for drawn in at_once(self._target, draw, [(engine, more) for engine in engines]):
                for op, cards, ledger in drawn:
                    ledger.flush()
                    if server:
                        samples[op].feed_overlapped(cards)
                    elif op == "shuffle":
                        samples[op].feed_start(cards)

        start_together(self._target, next(iter(samples)), starts, deal)


def _draw(engine: Engine, reader: CardReader, on: Blocks, ledger: RoundsLedger) -> Iterator[Array]:
    """Yields each batch's sound cards. Rounds are also entered in the ledger."""
    supervisor, reader.asked = Supervisor(engine), True
    for bet, count in on:
        for results in supervisor.draw(reader.op, count, bet):
            yield ledger.enter(reader.dealt(results, bet), bet) if bet else reader.decks(results)
            if reader.count.unsound >= _MOST_UNSOUND:
                return
