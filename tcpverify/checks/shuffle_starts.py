"""Starts an engine several times at one moment, to expose a fixed seed or one from the clock."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import comb, perm
from threading import Barrier, BrokenBarrierError

from tcpverify.checks.shuffle_checks import FRESH_STARTS
from tcpverify.checks.shuffle_sample import ROWS, joined
from tcpverify.engines.engine import Target
from tcpverify.evidence.cards import CardReader
from tcpverify.game.cards import join_cards
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import HAND_COUNT, HANDS, Array, hand_index
from tcpverify.result.model import CheckResult
from tcpverify.stats.laws import BEYOND_CHANCE

_STARTS = 3  # if a second ticks among them, two still share one
_MOST_AT_ONCE = 6
_FIRST = 10  # decks or rounds from each start
_DECK_KEY = 22  # cards: decks that agree so far are the same deck


class FreshStarts:
    """Its readers hold whatever was drawn, even when `draw` raises."""

    def __init__(self, ops: list[str], terms: Terms | None) -> None:
        self._ops, self._terms = ops, terms
        self.readers: list[CardReader] = []
        self._starts: list[dict[str, Array]] = []
        self._shared_a_second = False

    def draw(self, target: Target) -> None:
        seconds = self._together(target, _STARTS)
        if not self._shared_a_second and not self.repeats():
            self._together(target, min(seconds + 2, _MOST_AT_ONCE))

    def repeats(self) -> str:
        """What came again beyond all chance, if anything did."""
        for op in self._ops:
            if found := _repeat([start[op] for start in self._starts if op in start], ROWS[op]):
                return found
        return ""

    def result(self) -> CheckResult:
        cases = len(self._starts)
        if found := self.repeats():
            return FRESH_STARTS.result("fail", cases=cases, detail=found)
        if any(len(cards) < _FIRST for start in self._starts for cards in start.values()):
            return FRESH_STARTS.result("not_tested", detail="Some of the first decks or deals were unsound.")
        caveat = "The engine was slow to start, so it is not certain that two starts read the clock in the same second."
        return FRESH_STARTS.result("pass", cases=cases, detail="" if self._shared_a_second else caveat)

    def _together(self, target: Target, count: int) -> int:
        """Gives the number of the clock's seconds in which these starts could have taken a seed."""
        ready, began = Barrier(count), int(time.time())
        with ThreadPoolExecutor(count) as pool:
            futures = [pool.submit(self._start, target, ready) for _ in range(count)]
            try:
                errors = [future.exception() for future in futures]
            except BaseException:
                target.interrupt.set()
                raise
        if error := next(filter(None, errors), None):
            raise error
        seconds = max(future.result() for future in futures) - began + 1
        self._shared_a_second |= count > seconds
        return seconds

    def _start(self, target: Target, ready: Barrier) -> int:
        """Gives the second in which the last card came."""
        try:
            engine = target.start()
        except BaseException:
            ready.abort()
            raise
        with engine:
            with suppress(BrokenBarrierError):
                ready.wait()  # some engines take their seed at the first shuffle
            cards: dict[str, Array] = {}
            self._starts.append(cards)
            for op in self._ops:
                reader = CardReader(op)
                self.readers.append(reader)
                if op == "rounds" and self._terms:
                    batches = [reader.rounds(r, self._terms).cards for r in engine.draw(op, _FIRST, self._terms)]
                else:
                    batches = [reader.decks(results) for results in engine.draw(op, _FIRST)]
                cards[op] = joined(batches)
            return int(time.time())


def _repeat(starts: list[Array], rows: str) -> str:
    """Deals are known by the player's hand alone, as the dealer's may be hidden and either may be sorted."""
    hands = [tuple(hand_index(cards[:, :3]).tolist()) for cards in starts]
    every = Counter(hand for start in hands for hand in start)
    if not every:
        return ""
    opening = f"Of {len(starts)} starts of the engine"

    # Reseeding for each deal: starts on either side of a tick differ, but each repeats itself.
    hand, count = every.most_common(1)[0]
    chance = comb(every.total(), count) / HAND_COUNT ** (count - 1)
    if chance < BEYOND_CHANCE and any(start.count(hand) > 1 for start in hands):
        return (
            f"The player's hand was {join_cards(HANDS[hand].tolist())} in {count} of the first {every.total()} {rows} "
            f"from {len(starts)} starts, as when the generator is seeded again for each shuffle or request."
        )

    cause = "as when the seed is fixed or comes from the clock."
    for sequence, count in Counter(hands).items():
        if count > 1 and comb(len(starts), 2) / HAND_COUNT ** len(sequence) < BEYOND_CHANCE:
            first = ", ".join(join_cards(HANDS[hand].tolist()) for hand in sequence[:3])
            return (
                f"{opening}, {count} gave the player the same hands in their first {len(sequence)} {rows} "
                f"({first} and so on), {cause}"
            )

    decks = Counter(deck.tobytes() for c in starts if c.shape[1] == 52 for deck in c[:, :_DECK_KEY])
    for deck, count in decks.most_common(1):
        if count > 1 and comb(decks.total(), 2) / perm(52, _DECK_KEY) < BEYOND_CHANCE:
            return (
                f"The deck that starts {join_cards(deck)} came {count} times in the first {decks.total()} "
                f"from {len(starts)} starts, {cause}"
            )
    return ""
