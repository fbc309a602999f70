"""Reads one hand's 18,424 settlements, and has the judge look at one deal of each kind among them."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial

import msgspec
import numpy as np
from msgspec import Raw, Struct

from tcpverify.engines.answers import error_in, read_answer
from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.evidence.observations import Answer, Purpose, Source, settlements
from tcpverify.evidence.sweeps import WrongDeals
from tcpverify.game.wagers import RANKING, WAGERS, Bet
from tcpverify.judge.compare import at_fault
from tcpverify.oracle.endings import ENDINGS
from tcpverify.oracle.hands import DEALER_HANDS, HANDS, KIND, KIND_HAND, PAY_KIND, PAY_KIND_HAND, Array
from tcpverify.oracle.settle import Deals, Game

MOST_OUTCOMES = 64
_FIRST_MARK = 48
_UNESCAPED_MARKS = ord("\\") - _FIRST_MARK
_INDEX_END = b'"}'
_MOST_REMEMBERED = 100_000
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Swept(Struct):
    outcomes: list[Raw]
    index: str


_decode = msgspec.json.Decoder(_Swept).decode


@cache
def _without_card() -> Array:
    return np.array([np.not_equal(HANDS, card).all(axis=1) for card in range(52)])


def dealers_left(hand: int) -> Array:
    """Marks the hands that the player's cards leave."""
    a, b, c = HANDS[hand].tolist()
    without = _without_card()
    return np.asarray(without[a] & without[b] & without[c])


def _first_ending_so(endings: bytes, ending: int, place: int) -> int:
    return endings.find(ending)


def read_sweep(text: bytes) -> tuple[list[Raw], Array] | str:
    """A result's outcomes and each dealer hand's place among them, or the engine's error. Raises ProtocolError."""
    try:
        swept = _decode(text)
    except _UNREADABLE:
        if error := error_in(Raw(text)):
            return error
        raise ProtocolError(f"A result of `sweep` needs `outcomes` and `index`, not {excerpt(text)}") from None
    code = np.frombuffer(swept.index.encode(), np.uint8) - np.uint8(_FIRST_MARK)
    if len(code) != DEALER_HANDS or not code.max() < len(swept.outcomes) <= MOST_OUTCOMES:
        raise ProtocolError(
            f"A result of `sweep` has {len(swept.outcomes):,} outcomes and an index of {len(code):,} characters. "
            f"Hint: the index has {DEALER_HANDS:,}, each naming one of up to {MOST_OUTCOMES} outcomes from '0'."
        )
    return swept.outcomes, code


class SweepReader:
    """Reads the sweeps on one bet. It is quickest when hands of one kind come together.

    Deals of one hand are alike if they end the same way and fall in the same categories. The rules pay them the same,
    so the judge need see only one for each answer given.
    """

    def __init__(self, game: Game, bet: Bet) -> None:
        self._game, self._bet = game, bet
        self._gradings = list({line.grading for wager in bet.stakes for line in WAGERS[wager].lines} - {RANKING})
        self._endings = lru_cache(4)(self._find_endings)
        self._marks = lru_cache(256)(self._find_marks)
        self._right: dict[tuple[int, int, Answer], bool] = {}  # by the player's category, the situation and the answer

    def swept(self, hand: int, result: Raw) -> Sequence[WrongDeals] | str:
        """What is wrong in a result of `sweep`; or the engine's error, if it gave none."""
        text = bytes(result)
        cut = len(text) - DEALER_HANDS - len(_INDEX_END)
        # Most results are right, and then the index can be foretold from the outcomes before it.
        if not self._gradings and cut > 0 and text.endswith(_INDEX_END):
            marks = self._marks(int(PAY_KIND[hand]), text[:cut])
            if marks is not None and text.startswith(marks[dealers_left(hand)].data, cut):
                return ()
        if isinstance(swept := read_sweep(text), str):
            return swept
        return self.settled(hand, swept[1], lambda number: read_answer("settle", bytes(swept[0][number])))

    def settled(self, hand: int, code: Array, answer_of: Callable[[int], Answer]) -> list[WrongDeals]:
        """What is wrong in one hand's answers. `code` has the number of an answer for each dealer hand in turn."""
        left = dealers_left(hand)
        dealers, situation = np.flatnonzero(left), self._endings(int(PAY_KIND[hand]))[left].astype(np.int64)
        deals = Deals.on(np.full(DEALER_HANDS, hand), dealers, self._bet)
        for grading in self._gradings:
            situation = situation * len(grading.categories) + deals.grades(grading)
        codes = int(code.max()) + 1
        pairs = situation * codes + code
        if codes <= MOST_OUTCOMES:
            counts = np.bincount(pairs)
            found, counts = np.flatnonzero(counts), counts[counts > 0]
        else:
            found, counts = np.unique(pairs, return_counts=True)

        def first(place: int) -> int:
            return int(dealers[(pairs == found[place]).argmax()])

        cases = [(pair // codes, answer_of(pair % codes)) for pair in found.tolist()]
        wrong = (place for place, right in enumerate(self._are_right(hand, cases, first)) if not right)
        return [WrongDeals(hand, first(place), int(counts[place]), cases[place][1]) for place in wrong]

    def _are_right(self, hand: int, cases: list[tuple[int, Answer]], dealer_of: Callable[[int], int]) -> list[bool]:
        """Whether each answer is right in its situation. `dealer_of` gives a dealer's hand for a place in the list."""
        if len(self._right) > _MOST_REMEMBERED:
            self._right.clear()
        keys = [(int(self._game.prize_category[hand]), *case) for case in cases]
        if new := [place for place, key in enumerate(keys) if key not in self._right]:
            cards = HANDS[[hand] * len(new)], HANDS[[*map(dealer_of, new)]]
            answers = [cases[place][1] for place in new]
            seen = settlements(Source.SETTLE, Purpose.SWEEP, cards, self._bet, answers, np.arange(len(new)))
            self._right.update(zip([keys[place] for place in new], (~at_fault(seen, self._game)).tolist(), strict=True))
        return [self._right[key] for key in keys]

    def _find_endings(self, kind: int) -> Array:
        """How a hand of this pay kind ends against each of the 22,100 hands."""
        deals = Deals.on(np.full(len(KIND_HAND), PAY_KIND_HAND[kind]), KIND_HAND, self._bet)
        return self._game.endings(deals).take(KIND)

    def _find_marks(self, kind: int, head: bytes) -> Array | None:
        """The right index character against each of the 22,100 hands, given all that precedes the index."""
        try:
            swept = _decode(head + _INDEX_END)
        except _UNREADABLE:
            return None
        if swept.index or not head.endswith(b'"index":"') or len(swept.outcomes) > MOST_OUTCOMES:
            return None
        answers = [read_answer("settle", bytes(raw)) for raw in swept.outcomes[:_UNESCAPED_MARKS]]
        endings = self._endings(kind).tobytes()
        table = bytearray(256)  # no index holds a zero byte
        for ending in (ending for ending in range(ENDINGS) if ending in endings):
            cases = [(ending, answer) for answer in answers]
            right = self._are_right(int(PAY_KIND_HAND[kind]), cases, partial(_first_ending_so, endings, ending))
            table[ending] = _FIRST_MARK + right.index(True) if any(right) else 0
        return np.frombuffer(endings.translate(table), np.uint8)
