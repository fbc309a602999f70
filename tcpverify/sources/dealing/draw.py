"""Draws samples of an engine's shuffles and rounds."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from operator import attrgetter
from random import Random

from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.evidence.cards import CardEvidence, Starts
from tcpverify.evidence.openings import Opening, UnseenStart
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence
from tcpverify.game.errors import InputError
from tcpverify.game.wagers import Bet, Decision
from tcpverify.judge.cards import CardSample, joined
from tcpverify.judge.starts import FIRST_CARDS
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array
from tcpverify.result.model import Counterexample
from tcpverify.sources.dealing.blocks import blocks, climb, steered
from tcpverify.sources.dealing.ledger import RoundsLedger
from tcpverify.sources.dealing.reader import CardReader
from tcpverify.sources.dealing.rewound import Decks, Rounds
from tcpverify.sources.dealing.streams import decks, rounds
from tcpverify.sources.rewinding import try_rewinding
from tcpverify.sources.together import CONNECTIONS, at_once, start_together
from tcpverify.stats.decision import RETEST_FACTOR

_OVERLAPPED = 1 / 8  # of a sample: so many more are drawn from a server, over all its connections
_CLIMBED = 1 / 30  # of a sample: so many more rounds at most, from each fresh start
_MOST_OVERLAPPED, _REQUESTS = 5_000, 25  # on each connection

_CARDS = attrgetter("cards")

Samples = dict[str, CardSample]  # by op


class Drawing:
    """What the rounds paid goes to the tally, and what goes wrong to `cards`."""

    def __init__(self, target: Target, evidence: Evidence, cards: CardEvidence, tally: Tally, seed: int) -> None:
        self._target, self._evidence, self._cards, self._tally = target, evidence, cards, tally
        self._rng, offered = Random(seed), evidence.hello.ops if evidence.hello else ()
        self._tests_cards = "shuffle" in evidence.areas  # otherwise a black box deals only to show its rules
        usable = {"shuffle": self._tests_cards, "rounds": bool(evidence.betting.wagers)}
        self.ops: list[str] = [op for op in usable if op in offered and usable[op]]
        self.openings: list[Opening] = []

    def sample(self, ops: list[str], size: int, progress: Progress, *, retest: bool = False) -> list[CardSample]:
        """Returns a sample of `size` for each op, or as much as came. A black box's rounds have a size of their own."""
        evidence, stage = self._evidence, "Shuffle, retest" if retest else "Shuffle"
        samples, sizes = {op: CardSample(op, evidence.spec, evidence.game) for op in ops}, dict.fromkeys(ops, size)
        if evidence.black_box and "rounds" in ops:
            sizes["rounds"], stage = self._watched_size(retest), stage if retest else "Dealing"
        readers, spent = [CardReader(op) for op in ops], 0
        self._cards.counts += [reader.count for reader in readers]
        # A server's connections come first, while forked workers are still in step; and if overlapping requests
        # break its generator, all that follows shows it.
        if self._tests_cards and not self._target.restartable:
            began = UnseenStart(time.time_ns(), "the audit")
            start_together(self._target, ops[0], self._cards.starts, partial(self._overlap, samples, sizes))
            if not (retest or evidence.table):  # or else we have had its first cards already
                self.openings += _of_a_server(self._cards.starts, began)
            if evidence.black_box and not retest and "rounds" in ops:  # those rounds come out of the budget
                spent = CONNECTIONS * _REQUESTS * _overlapped(sizes["rounds"])
                sizes["rounds"] = min(sizes["rounds"], evidence.profile.most_rounds - spent)
        with self._recording(readers), self._target.start() as engine:
            for reader in readers:
                if self._tests_cards and not retest:
                    reader.opening = engine.opening(reader.op)
                    self.openings.append(reader.opening)
                budget = evidence.profile.most_rounds - spent if evidence.watches_rules and not retest else 0
                for _ in self._fill(samples[reader.op], engine, reader, sizes[reader.op], budget):
                    done = sum(each.count.seen for each in readers)
                    progress(stage, done, max(done, sum(sizes.values())))
                reader.finish()
            if self._tests_cards and not retest:
                dealers = [Decks(engine) if op == "shuffle" else Rounds(engine, evidence.betting) for op in ops]
                try_rewinding(dealers, self._cards.predictions)
        if self._tests_cards and self._target.restartable and not (self._cards.fault or self._cards.problem):
            climbed = 0 if evidence.black_box else int(size * _CLIMBED)
            start_together(self._target, ops[0], self._cards.starts, partial(self._start_afresh, samples, climbed))
        for reader in readers:
            samples[reader.op].whole = reader.count.seen >= sizes[reader.op]
        return list(samples.values()) if self._tests_cards else []

    def _watched_size(self, retest: bool) -> int:
        if retest:
            return RETEST_FACTOR * self._cards.attempts[0].samples["rounds"]
        profile = self._evidence.profile
        return max(profile.table_rounds, min(profile.decks, profile.most_rounds) * self._tests_cards)

    def _fill(self, sample: CardSample, engine: Engine, reader: CardReader, size: int, budget: int) -> Iterator[None]:
        """Yields after each batch. With a `budget`, rounds go on for the situations that are still unseen."""
        if reader.op == "shuffle":
            yield from map(sample.feed, decks(engine, reader, [size]))
            return
        betting, sightings = self._evidence.betting, self._tally.sightings
        with RoundsLedger(self._evidence.game, self._tally, sample.feed_play if self._tests_cards else None) as ledger:

            def wanted() -> set[Decision]:
                ledger.flush()
                return sightings.wanted(betting) if sightings and ledger.has_results else set()

            on = steered(betting, size, budget, wanted, self._rng) if budget else blocks(betting, size, self._rng)
            yield from (None for _ in rounds(engine, reader, on, ledger))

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

    def _start_afresh(self, samples: Samples, climbed: int, engines: list[Engine]) -> None:
        """Adds the first cards of each start. Each has a hold of its own, and so is one more chance to see it low."""
        feed = samples["rounds"].feed_play if "rounds" in samples else None
        later = climb(self._evidence.betting, climbed) if feed else []
        ledgers = [RoundsLedger(self._evidence.game, self._tally, feed, patient=True) for _ in engines]
        for drawn in self._together(samples, engines, ledgers, [], later):
            if "shuffle" in drawn:
                samples["shuffle"].feed_start(drawn["shuffle"])

    def _overlap(self, samples: Samples, sizes: dict[str, int], engines: list[Engine]) -> None:
        """Adds many cards from each connection, drawn in short requests so that they overlap."""
        counts = {op: [_overlapped(size)] * _REQUESTS for op, size in sizes.items()}
        later = [(self._least_bet, count) for count in counts.get("rounds", [])]
        ledgers = [RoundsLedger(self._evidence.game, self._tally, None, patient=True) for _ in engines]
        for drawn in self._together(samples, engines, ledgers, counts.get("shuffle", []), later):
            for op, cards in drawn.items():
                samples[op].feed_overlapped(cards)

    @property
    def _least_bet(self) -> Bet:
        return self._evidence.betting.on(self._evidence.betting.wager_sets[0])

    def _together(
        self,
        samples: Samples,
        engines: list[Engine],
        ledgers: list[RoundsLedger],
        later_decks: list[int],
        later_rounds: list[tuple[Bet, int]],
    ) -> list[dict[str, Array]]:
        """Has all the engines deal at once: their first cards, then the later ones. Returns each one's cards by op."""
        starts = self._cards.starts

        def draw(work: tuple[Engine, RoundsLedger]) -> dict[str, Array]:
            (engine, ledger), first, every = work, dict[str, Array](), dict[str, Array]()
            starts.cards.append(first)
            for op in samples:
                starts.counts.append((reader := CardReader(op)).count)
                if op == "shuffle":
                    opening, rest = (decks(engine, reader, counts) for counts in ([FIRST_CARDS], later_decks))
                else:
                    bets = ([(self._least_bet, FIRST_CARDS)], later_rounds)
                    opening, rest = (map(_CARDS, rounds(engine, reader, on, ledger)) for on in bets)
                first[op] = joined(list(opening))
                every[op] = joined([first[op], *rest])
            return every

        drawn = at_once(self._target, draw, list(zip(engines, ledgers, strict=True)))
        for ledger in ledgers:
            ledger.flush()
        return drawn


def _of_a_server(starts: Starts, began: UnseenStart) -> list[Opening]:
    """The first decks of its connections. If it had dealt none before, one of them came straight from its seed."""
    dealt = [cards for each in starts.cards if len(cards := each.get("shuffle", ()))]
    opening = Opening("shuffle", began, firsts=len(dealt))
    for rows in (slice(1), slice(1, None)):
        for cards in dealt:
            opening.feed(cards[rows])
    return [opening] * opening.whole


def _overlapped(size: int) -> int:
    """The decks or rounds in each overlapping request, beside a sample of this size."""
    return min(int(size * _OVERLAPPED / CONNECTIONS), _MOST_OVERLAPPED) // _REQUESTS
