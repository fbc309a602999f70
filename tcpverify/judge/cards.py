"""One sample of cards, tested as it comes, whoever dealt it. It loads SciPy, so import it late."""

from collections.abc import Sequence

import numpy as np

from tcpverify.evidence.cards import ROWS, CardEvidence
from tcpverify.game.wagers import Decision
from tcpverify.oracle.hands import Array
from tcpverify.result.shuffle import Attempt
from tcpverify.stats import decision
from tcpverify.stats.batteries import BlindBattery, OrderedBattery, Outcomes
from tcpverify.stats.dependence import Dependence
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION
from tcpverify.stats.sensitivity import shuffle_evidence

_CHUNK = 2_000  # small batches are gathered, as feeding a battery has a fixed cost


def joined(batches: Sequence[Array]) -> Array:
    """Batches of cards as one array [row, card], cut to the shortest."""
    batches = [cards for cards in batches if len(cards)] or [np.empty((0, 6), np.uint8)]
    width = min(cards.shape[1] for cards in batches)
    return batches[0] if len(batches) == 1 else np.concatenate([cards[:, :width] for cards in batches])


class CardSample:
    """Decks of `shuffle` come in dealt order. Hands of `rounds` may be sorted, and the dealer's hidden."""

    def __init__(self, ops: Sequence[str], *, known_cards: bool = True) -> None:
        self.batteries = {op: OrderedBattery(known_cards) if op == "shuffle" else BlindBattery() for op in ops}
        self._waiting: dict[str, list[Array]] = {op: [] for op in ops}
        self._dependence = Dependence()

    def feed(self, op: str, cards: Array, high: Array | bool | None = None, asked: Decision | None = None) -> None:
        """Takes sound rows in the order dealt. For rounds, say if the stake was `high`, and any decision `asked`."""
        if high is not None:
            self._dependence.feed(cards, high, asked)
        self._waiting[op].append(cards)
        if sum(map(len, self._waiting[op])) >= _CHUNK:
            self._flush(op)

    def outcomes(self) -> dict[str, Outcomes]:
        """By op, and then by check."""
        found = {op: self._flush(op).finish() for op in self.batteries}
        if "rounds" in found:
            found["rounds"] |= self._dependence.finish()
        return found

    def attempt(self, outcomes: dict[str, Outcomes], threshold: float = decision.ALARM) -> Attempt:
        """The outcomes judged as one family."""
        return decision.judge(outcomes, {op: self.batteries[op].rows for op in outcomes}, threshold)

    def record(self, cards: CardEvidence, attempt: Attempt, rule: str, false_alarm_rate: float) -> None:
        """Adds an attempt on this sample to the evidence, with what the sample is too small to show."""
        cards.attempts.append(attempt)
        batteries = {op: self.batteries[op] for op in attempt.samples}
        cards.gaps, cards.few_dealers = {}, ""
        for op, battery in batteries.items():
            if battery.rows < decision.LEAST_SAMPLE:
                cards.gaps[op] = f"Sound {ROWS[op]}: {battery.rows:,}. {decision.LEAST_SAMPLE:,} are needed."
            if isinstance(battery, OrderedBattery):
                cards.whole_decks |= len(battery.positions.table) == 52
            elif battery.shown < LEAST_FOR_APPROXIMATION:
                needed = f"{LEAST_FOR_APPROXIMATION:,} are needed."
                cards.few_dealers = f"Deals that show the dealer's hand: {battery.shown:,}. {needed}"
        if cards.summary:
            cards.summary.attempts.append(attempt)
        elif attempt.statistics:
            cards.summary = shuffle_evidence([attempt], batteries, rule, false_alarm_rate)

    def _flush(self, op: str) -> OrderedBattery | BlindBattery:
        self.batteries[op].feed(joined(self._waiting[op]))
        self._waiting[op] = []
        return self.batteries[op]
