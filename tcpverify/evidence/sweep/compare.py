"""Compares one hand's 18,424 settlements with the oracle."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Raw, Struct

from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.evidence.answers import ANSWERED, NET, THREW, Answer, read_answer
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import DEALER_HANDS, HANDS, KIND, KIND_HAND, Array
from tcpverify.oracle.settle import ENDINGS, SIX_CARD_WAGERS, Deals, Game

MOST_OUTCOMES = 64
_FIRST_MARK = 48
_UNESCAPED_MARKS = ord("\\") - _FIRST_MARK
_INDEX_END = b'"}'


class Wrong(NamedTuple):
    """Deals of one hand that should all pay the same, and all got the same other answer."""

    hand: int
    dealer: int  # the first of them
    deals: int
    answer: Answer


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


def is_right(answer: Answer, won: tuple[int, ...]) -> bool:
    lines_right = not answer.has_lines or answer.values[:NET] == won
    return answer.state == ANSWERED and lines_right and (not answer.has_net or answer.values[NET] == sum(won))


class Comparer:
    """For one set of terms. It is quickest when hands of one kind come together."""

    def __init__(self, game: Game, terms: Terms) -> None:
        self._game, self._terms = game, terms
        self._six_card_wagers = [wager for wager in SIX_CARD_WAGERS if wager in terms.bets]
        self._answer = lru_cache(4096)(lambda raw: read_answer("settle", raw))
        self._endings = lru_cache(4)(self._find_endings)
        self._marks = lru_cache(256)(self._find_marks)
        self._won: dict[tuple[int, int], tuple[int, ...]] = {}

    def swept(self, hand: int, result: Raw) -> Sequence[Wrong] | str:
        """What is wrong in a result of `sweep`; or the engine's error, if it gave none."""
        text = bytes(result)
        cut = len(text) - DEALER_HANDS - len(_INDEX_END)
        # Most results are right, and then the index can be foretold from the outcomes before it.
        if not self._six_card_wagers and cut > 0 and text.endswith(_INDEX_END):
            marks = self._marks(int(KIND[hand]), text[:cut])
            if marks is not None and text.startswith(marks[dealers_left(hand)].data, cut):
                return ()
        try:
            swept = _decode(text)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            if text.startswith(b"{") and b'"error"' in text and (answer := self._answer(text)).state == THREW:
                return answer.text
            raise ProtocolError(f"A result of `sweep` needs `outcomes` and `index`, not {excerpt(text)}") from None
        code = np.frombuffer(swept.index.encode(), np.uint8) - np.uint8(_FIRST_MARK)
        if len(code) != DEALER_HANDS or not code.max() < len(swept.outcomes) <= MOST_OUTCOMES:
            raise ProtocolError(
                f"A result of `sweep` has {len(swept.outcomes):,} outcomes and an index of {len(code):,} characters. "
                f"Hint: the index has {DEALER_HANDS:,}, each naming one of up to {MOST_OUTCOMES} outcomes from '0'."
            )
        return self.settled(hand, code, lambda number: self._answer(bytes(swept.outcomes[number])))

    def settled(self, hand: int, code: Array, answer_of: Callable[[int], Answer]) -> list[Wrong]:
        """`code` has the number of an answer for each dealer hand in turn."""
        left = dealers_left(hand)
        dealers, situation = np.flatnonzero(left), self._endings(int(KIND[hand]))[left].astype(np.int64)
        if self._six_card_wagers:
            deals = Deals.on_terms(np.full(DEALER_HANDS, hand), dealers, self._terms)
            for wager in self._six_card_wagers:
                situation = situation * ENDINGS + self._game.categories(wager, deals)
        codes = int(code.max()) + 1
        pairs = situation * codes + code
        if codes <= MOST_OUTCOMES:
            counts = np.bincount(pairs)
            found, counts = np.flatnonzero(counts), counts[counts > 0]
        else:
            found, counts = np.unique(pairs, return_counts=True)
        wrong = []
        for pair, count in zip(found.tolist(), counts.tolist(), strict=True):
            key, answer = (int(self._game.category[KIND[hand]]), pair // codes), answer_of(pair % codes)
            if key not in self._won or not is_right(answer, self._won[key]):
                dealer = int(dealers[(pairs == pair).argmax()])
                if not is_right(answer, self._expect(key, hand, dealer)):
                    wrong.append(Wrong(hand, dealer, count, answer))
        return wrong

    def _expect(self, key: tuple[int, int], hand: int, dealer: int) -> tuple[int, ...]:
        if key not in self._won:
            deal = Deals.on_terms(np.array([hand]), np.array([dealer]), self._terms)
            self._won[key] = tuple(self._game.settle(deal)[0].tolist())
        return self._won[key]

    def _find_endings(self, kind: int) -> Array:
        """Against each of the 22,100 hands."""
        by_kind = Deals.on_terms(np.full(len(KIND_HAND), KIND_HAND[kind]), KIND_HAND, self._terms)
        return self._game.endings(by_kind).take(KIND)

    def _find_marks(self, kind: int, head: bytes) -> Array | None:
        """The right index character against each of the 22,100 hands, given all that precedes the index."""
        try:
            swept = _decode(head + _INDEX_END)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return None
        if swept.index or not head.endswith(b'"index":"') or len(swept.outcomes) > MOST_OUTCOMES:
            return None
        answers, endings = [self._answer(bytes(raw)) for raw in swept.outcomes], self._endings(kind).tobytes()
        table = bytearray(256)  # no index holds a zero byte
        for ending in range(ENDINGS):
            if (dealer := endings.find(ending)) >= 0:
                won = self._expect((int(self._game.category[kind]), ending), int(KIND_HAND[kind]), dealer)
                right = [number for number, answer in enumerate(answers[:_UNESCAPED_MARKS]) if is_right(answer, won)]
                table[ending] = _FIRST_MARK + right[0] if right else 0
        return np.frombuffer(endings.translate(table), np.uint8)
