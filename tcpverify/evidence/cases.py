"""The cases put to one op and its answers, in columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Raw

from tcpverify.evidence.answers import ANSWERED, COLUMNS, NET, NO_ANSWER, THREW, Answer, read_answer
from tcpverify.game.cards import HIDDEN, join_cards
from tcpverify.game.terms import CATEGORIES, Terms
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.oracle.ranking import MINI_ROYAL, STRAIGHT_FLUSH
from tcpverify.oracle.settle import Deals, Game, staked_lines
from tcpverify.result.model import Counterexample

NO_TERMS = Terms()
_KEPT = 50_000


class Run(IntEnum):
    """Why a case was asked."""

    EQUALS = 0  # every hand against its equal, where any slip in strength shows
    RANDOM = 1  # every hand against a dealer hand drawn fairly
    NEIGHBOURS = 2
    PAIRS = 3  # every pair of strengths
    STAKES = 4
    SIX_CARDS = 5
    PROPERTY = 6
    SHRUNK = 7  # the simplest failing case that Hypothesis found
    REPEAT = 8
    DEALT = 9  # by the engine itself
    SWEEP = 10  # stands for deals that went wrong in the same way
    SPOT = 11  # a swept deal, put to `settle`


@dataclass(frozen=True, eq=False)
class Cases:
    """For an op that takes one hand, player and dealer are both that hand."""

    op: str
    player_cards: Array  # in the order sent
    dealer_cards: Array
    run: Array
    term: Array  # into `terms`
    code: Array  # into `answers`
    terms: Sequence[Terms]
    answers: Sequence[Answer]

    def __len__(self) -> int:
        return len(self.code)

    def __getitem__(self, rows: Array | slice) -> "Cases":
        columns = ("player_cards", "dealer_cards", "run", "term", "code")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    @property
    def settles(self) -> bool:
        return self.op not in ("classify", "compare", "qualifies")

    @cached_property
    def deals(self) -> Deals:
        stakes = np.array([terms[:4] for terms in self.terms], np.int64).reshape(-1, 4)
        folded = np.array([terms.decision == "fold" for terms in self.terms], bool)
        # Hidden cards become a stand-in: nothing that is checked on such a round depends on them.
        dealer = np.maximum(hand_index(np.minimum(self.dealer_cards, 51)), 0)
        columns = stakes.T.take(self.term, axis=1).T
        return Deals(hand_index(self.player_cards), dealer, columns, folded.take(self.term))

    @cached_property
    def wagers(self) -> Array:
        """The set of wagers in each case, a bit for each."""
        bits = [sum(1 << bit for bit in range(4) if terms[bit]) for terms in self.terms]
        return np.array(bits, np.uint8).take(self.term)

    @cached_property
    def state(self) -> Array:
        return np.array([answer.state for answer in self.answers], np.uint8).take(self.code)

    @cached_property
    def has_lines(self) -> Array:
        return np.array([answer.has_lines for answer in self.answers]).take(self.code)

    @cached_property
    def has_net(self) -> Array:
        return np.array([answer.has_net for answer in self.answers]).take(self.code)

    @cached_property
    def _values(self) -> Array:
        blank = (0,) * (len(COLUMNS) if self.settles else 1)
        return np.array([answer.values or blank for answer in self.answers], np.int64).T

    def actual(self, column: int = 0) -> Array:
        return np.asarray(self._values[column].take(self.code))

    def lines_total(self) -> Array:
        return np.asarray(self._values[:NET].sum(axis=0).take(self.code))

    def on_terms(self, run: Run, terms: Terms) -> "Cases":
        term = self.terms.index(terms) if terms in self.terms else -1
        return self[np.flatnonzero((self.run == run) & (self.term == term))]

    def thinned(self, game: Game) -> "Cases":
        """The first cases, and as many wrong ones as a diagnosis can use, so that millions fit in memory."""
        keep, room = [np.arange(min(len(self), _KEPT))], _KEPT * 4
        for start in range(_KEPT, len(self), _KEPT):
            block = self[start : start + _KEPT]
            keep.append(start + np.flatnonzero((block.wrong(game) > 0) | (block.state != ANSWERED))[:room])
            room -= len(keep[-1])
        return self[np.concatenate(keep)]

    def cards_key(self) -> Array:
        """Equal for cases with the same cards, in the same order, and the same decision."""
        cards = np.column_stack([self.player_cards, self.dealer_cards, self.deals.folded])
        return np.asarray(cards @ 256 ** np.arange(7))

    def expected(self, game: Game) -> Array:
        """For an op that does not settle."""
        player, dealer = self.deals.player_kind, self.deals.dealer_kind
        if self.op == "classify":
            return np.asarray(game.category[player])
        if self.op == "qualifies":
            return np.asarray(game.qualifies[dealer])
        return np.asarray(np.sign(game.strength[player] - game.strength[dealer]))

    def wrong(self, game: Game) -> Array:
        """For each answered case, a bit for every column that is not what the game gives."""
        if self.settles:
            bits = self._wrong_columns(game)
        else:
            expected, actual = self.expected(game), self.actual()
            if self.op == "classify":
                actual = np.where((expected == MINI_ROYAL) & (actual == STRAIGHT_FLUSH), MINI_ROYAL, actual)
            bits = (expected != actual).view(np.uint8)
        return np.asarray(bits * (self.state == ANSWERED))

    def _wrong_columns(self, game: Game) -> Array:
        won = game.settle(self.deals).T
        bits = np.zeros(len(self), np.uint8)
        for column in range(NET):
            if self._values[column].any() or won[column].any():
                bits |= (won[column] != self.actual(column)).view(np.uint8) << column
        bits *= self.has_lines
        if self.has_net.any():
            net = self.actual(NET) - game.leaked(self.deals)
            # A wallet that follows wrong lines is not a second fault.
            follows = self.has_lines & (net == self.lines_total())
            bits |= (self.has_net & ~follows & (net != won.sum(axis=0))).view(np.uint8) << NET
        return bits

    def counterexample(self, row: int, game: Game, note: str = "") -> Counterexample:
        case = self[row : row + 1]
        answer, terms = self.answers[self.code[row]], self.terms[self.term[row]]
        expected: dict[str, Any]
        if self.settles:
            expected = staked_lines(game.settle(case.deals)[0], terms)
            given = dict(zip(COLUMNS, answer.values, strict=False))
            actual = {line: won for line, won in given.items() if line != "net" and (won or line in expected)}
            actual = actual if answer.has_lines else {}
            if answer.has_net:
                expected["net"], actual["net"] = sum(expected.values()), given["net"]
        else:
            expected = self._shown(int(case.expected(game)[0]))
            actual = self._shown(answer.values[0]) if answer.values else {}
        if answer.state != ANSWERED:
            actual = {"error": answer.text if answer.state == THREW else f"cannot be paid: {answer.text}"}
        hidden = self.op == "classify" or self.dealer_cards[row, 0] == HIDDEN
        if self.run[row] == Run.SHRUNK:
            note = f"Found and shrunk by Hypothesis. {note}".strip()
        return Counterexample(
            op=self.op,
            player=None if self.op == "qualifies" else join_cards(self.player_cards[row]),
            dealer=None if hidden else join_cards(self.dealer_cards[row]),
            bets=terms.bets,
            decision=terms.decision,
            expected=expected,
            actual=actual,
            note=note,
        )

    def _shown(self, value: int) -> dict[str, Any]:
        if self.op == "classify":
            return {"category": CATEGORIES[value]}
        return {"qualifies": bool(value)} if self.op == "qualifies" else {"comparison": value}


class _Codes(dict[bytes, int]):
    """Engines give few distinct results, so each is read once."""

    def __init__(self, op: str) -> None:
        self._op = op
        self._numbers = {NO_ANSWER: 0}
        self.answers = [NO_ANSWER]

    def number(self, answer: Answer) -> int:
        if answer not in self._numbers:
            self._numbers[answer] = len(self.answers)
            self.answers.append(answer)
        return self._numbers[answer]

    def __missing__(self, raw: bytes) -> int:
        if len(self) > 100_000:  # results that each carry an id never recur
            self.clear()
        self[raw] = self.number(read_answer(self._op, raw))
        return self[raw]


class Ledger:
    """Collects Cases a block at a time."""

    def __init__(self, op: str) -> None:
        self.op = op
        self._codes = _Codes(op if op in ("classify", "compare", "qualifies") else "settle")
        self._terms = {NO_TERMS: 0}
        nobody, nothing = np.empty((0, 3), np.uint8), np.empty(0, np.int32)
        self._blocks = [(nobody, nobody, nothing.astype(np.uint8), nothing, nothing)]

    def read(self, results: Sequence[Raw]) -> Array:
        """Codes for results; raises ProtocolError. Code 0 stands for no answer."""
        return np.fromiter(map(self._codes.__getitem__, map(bytes, results)), np.int32, len(results))

    def add(self, run: Run, player: Array, dealer: Array, terms: Terms, code: Array) -> Cases:
        """Gives the block back as a table of its own."""
        term = np.full(len(code), self._terms.setdefault(terms, len(self._terms)), np.int32)
        runs = np.full(len(code), run, np.uint8)
        self._blocks.append((player, dealer, runs, term, code))
        used = np.flatnonzero(np.bincount(code))
        answers = [self._codes.answers[number] for number in used] or [NO_ANSWER]
        return Cases(self.op, player, dealer, runs, term * 0, used.searchsorted(code), [terms], answers)

    def numbers(self, answers: Sequence[Answer]) -> Array:
        """Codes for answers that were read elsewhere."""
        return np.array([self._codes.number(answer) for answer in answers], np.int32)

    def answer(self, code: int) -> Answer:
        return self._codes.answers[code]

    def copy(self, run: Run, cases: Cases) -> None:
        """Adds cases that were all asked on one set of terms."""
        code = self.numbers(cases.answers)[cases.code]
        self.add(run, cases.player_cards, cases.dealer_cards, cases.terms[cases.term[0]], code)

    def cases(self) -> Cases:
        player, dealer, run, term, code = (np.concatenate(column) for column in zip(*self._blocks, strict=True))
        self._blocks = [(player, dealer, run, term, code)]
        return Cases(self.op, player, dealer, run, term, code, list(self._terms), list(self._codes.answers))
