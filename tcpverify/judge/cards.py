"""The cards of one source, tested as they come, whoever dealt them. It loads SciPy, so import it late."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tcpverify.evidence import cards as ids
from tcpverify.evidence import table
from tcpverify.evidence.cards import ROWS, CardEvidence, Gaps
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.shuffle import Attempt
from tcpverify.stats import decision
from tcpverify.stats.batteries import BlindBattery, OrderedBattery, Outcomes
from tcpverify.stats.dependence import Dependence
from tcpverify.stats.history import History
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, Outcome, least_of
from tcpverify.stats.prizes import Prizes
from tcpverify.stats.sensitivity import shuffle_evidence

_CHUNK = 2_000  # small batches are gathered, as feeding a battery has a fixed cost
_LATER = {ids.DUPLICATES: "repeats", ids.CARD_POSITION: "cards", ids.DEALT_HANDS: "hands", ids.INDEPENDENCE: "sequence"}

_AT_THE_TABLE = {
    ids.STAKES_AND_DECISIONS: table.CIRCUMSTANCES,
    ids.CIRCUMSTANCES: table.CIRCUMSTANCES,
    ids.PRIZES: table.PRIZES,
    ids.CONNECTIONS: table.CONNECTIONS,
}


def joined(batches: Sequence[Array]) -> Array:
    """Batches of cards as one array [row, card], cut to the shortest."""
    batches = [cards for cards in batches if len(cards)] or [np.empty((0, 6), np.uint8)]
    width = min(cards.shape[1] for cards in batches)
    return batches[0] if len(batches) == 1 else np.concatenate([cards[:, :width] for cards in batches])


class CardSample:
    """Decks of `shuffle` come in dealt order. Hands of `rounds` and `table` may be sorted, and the dealer's hidden.

    Feed it only sound rows, in the order dealt. Without a spec, the cards are numbers in an unknown order.
    """

    def __init__(self, source: str, spec: Spec | None, game: Game | None = None) -> None:
        self.source, self.whole = source, True  # it is not whole if drawing stopped early
        self.battery, self._overlapped = self._battery(spec), self._battery(spec)
        self._by_seat: dict[int, BlindBattery] = defaultdict(BlindBattery)  # of the hands after a round's first
        self._waiting: list[Array] = []
        self._prizes = self._dependence = None
        if spec:
            game = game or Game.of(spec)
            self._prizes, self._dependence = Prizes(spec, game), Dependence(game, int(source == "table"))

    def _battery(self, spec: Spec | None) -> OrderedBattery | BlindBattery:
        return OrderedBattery(spec is not None) if self.source == "shuffle" else BlindBattery()

    def feed(self, cards: Array, rounds: PlayedRounds | None = None) -> None:
        """Takes decks or deals [row, card]."""
        if self._prizes and len(cards):
            self._prizes.feed(cards, rounds)
        self._waiting.append(cards)
        if sum(map(len, self._waiting)) >= _CHUNK:
            self._flush()

    def feed_play(self, rounds: PlayedRounds, history: History) -> None:
        """Takes rounds that follow those in `history`."""
        if self._dependence and len(rounds):
            self.feed(rounds.cards, rounds)
            self._dependence.feed(rounds, history)

    def feed_later(self, hands: LaterHands) -> None:
        if self._dependence and len(hands.seat):
            self._dependence.feed_later(hands)
            for seat in np.unique(hands.seat[hands.seat >= 0]).tolist():
                self._by_seat[seat].feed(hands.cards[hands.seat == seat])

    def feed_start(self, decks: Array) -> None:
        """Takes the first decks of another start, unless they are shorter and would cut the rest."""
        self._flush()
        if isinstance(self.battery, OrderedBattery) and decks.shape[1] >= len(self.battery.positions.table) > 0:
            self.feed(decks[:, : len(self.battery.positions.table)])

    def feed_overlapped(self, cards: Array) -> None:
        """Takes what one of a server's connections was dealt while others were being dealt to."""
        self._overlapped.feed(cards)

    def outcomes(self) -> Outcomes:
        """By check. The tests of later hands, and those of overlapping requests, are told by their least likely."""
        self._flush()
        found: Outcomes = defaultdict(list, self.battery.finish())
        later: Outcomes = defaultdict(list)
        for battery in self._by_seat.values():
            for check, tests in battery.finish().items():
                later[check] += tests
        for check, tests in later.items():
            found[check] += _least(tests, f"{_LATER[check]} at later seats", "among the hands after a round's first")
        if self._overlapped.rows:
            tests = [test for each in self._overlapped.finish().values() for test in each]
            found[ids.CONNECTIONS] = _least(tests, "several connections", "over several connections at once")
        if self._prizes and self._dependence:
            found[ids.PRIZES] = self._prizes.finish()
            for check, tests in self._dependence.finish().items():
                found[check] += tests
        return found

    @property
    def gaps(self) -> Gaps:
        """What the sample is too small or too narrow to show, once its outcomes are known."""
        battery, gaps = self.battery, Gaps()
        if not self.whole:
            gaps.every_test = "Drawing stopped early, because so many decks or deals were unsound."
        elif battery.rows < decision.LEAST_SAMPLE:
            gaps.every_test = f"Sound {ROWS[self.source]}: {battery.rows:,}. {decision.LEAST_SAMPLE:,} are needed."
        if isinstance(battery, BlindBattery) and battery.shown < LEAST_FOR_APPROXIMATION:
            needed = f"{LEAST_FOR_APPROXIMATION:,} are needed."
            gaps.dealers = f"Deals that show the dealer's hand: {battery.shown:,}. {needed}"
        if self._prizes and self._dependence:
            gaps.pay_tables, gaps.topics = self._prizes.unseen, self._dependence.uncompared
        return gaps

    def _flush(self) -> None:
        self.battery.feed(joined(self._waiting))
        self._waiting = []


def _least(tests: list[Outcome], name: str, where: str) -> list[Outcome]:
    return [least_of(tests, name, where)] if tests else []


def _by_public_check(source: str, found: Outcomes, cards: CardEvidence) -> Outcomes:
    """The table's tests answer to its own area, unless they are alone; and beside decks, a battery to one check."""
    moved = dict.fromkeys(ids.OF_A_BATTERY, ids.REAL_DEAL) if source == "rounds" and "shuffle" in cards.ops else {}
    if source == "table" and not cards.only_a_table:
        moved = dict.fromkeys(ids.OF_A_BATTERY, table.FAIR_DEAL) | _AT_THE_TABLE
    kept: Outcomes = defaultdict(list)
    for check, tests in found.items():
        kept[moved.get(check, check)] += tests
    return kept


def record(
    cards: CardEvidence,
    samples: Iterable[CardSample],
    rule: decision.Rule,
    outcomes: Mapping[str, Outcomes] | None = None,
) -> Attempt:
    """Judges samples as one family, the first or a retest, and adds that to the evidence."""
    by_source = {sample.source: sample for sample in samples}
    batteries = {source: sample.battery for source, sample in by_source.items()}
    outcomes = outcomes or {source: sample.outcomes() for source, sample in by_source.items()}
    outcomes = {source: _by_public_check(source, found, cards) for source, found in outcomes.items()}
    threshold = decision.CONFIRMATION if cards.attempts else decision.ALARM
    attempt = decision.judge(outcomes, {source: battery.rows for source, battery in batteries.items()}, threshold)
    if not cards.attempts:
        cards.gaps = {source: sample.gaps for source, sample in by_source.items()}
        cards.whole_decks = any(
            isinstance(b, OrderedBattery) and len(b.positions.table) == 52 for b in batteries.values()
        )
    if rule is decision.FILE_RULE:
        tests = ((check, test) for found in outcomes.values() for check, own in found.items() for test in own)
        cards.restored = {(check, test.name): test.restored for check, test in tests if test.restored}
    cards.attempts.append(attempt)
    if cards.summary:
        cards.summary.attempts.append(attempt)
    elif attempt.statistics:
        cards.summary = shuffle_evidence([attempt], batteries, rule.words, rule.false_alarm_rate)
    return attempt
