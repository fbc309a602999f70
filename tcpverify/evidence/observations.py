"""What an engine or a log said about deals, in columns with a row for each hand."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, IntEnum, auto
from functools import cache, cached_property
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike

from tcpverify.game.wagers import LINES, WAGERS, Bet
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.oracle.settle import NOT_GIVEN, Deals
from tcpverify.result.model import Action

_FEW_ROWS = 256  # for which a copy is quicker than a view
MOST_OTHERS = 15  # hands in a round, beside one
MISSING = np.iinfo(np.int64).min  # in place of an amount that a row does not give


class Source(Enum):
    """Where rows came from. The earlier speaks with more authority."""

    SETTLE = "settle"  # with `sweep`
    ROUNDS = "rounds"
    TABLE = "table"
    SEATS = "seats"  # rounds at the table in which several hands share one wallet
    LOG = "log"
    CLASSIFY = "classify"
    QUALIFIES = "qualifies"
    COMPARE = "compare"

    @property
    def op(self) -> str:
        return "table" if self is Source.SEATS else self.value

    @property
    def chosen(self) -> bool:
        """Whether the audit chose the cards."""
        return self in (Source.SETTLE, Source.CLASSIFY, Source.QUALIFIES, Source.COMPARE)

    @property
    def area(self) -> str:
        return "hands" if self in (Source.CLASSIFY, Source.COMPARE) else "payouts"


class State(IntEnum):
    ANSWERED = 0
    UNASKED = auto()
    THREW = auto()
    STOPPED = auto()  # the engine died or hung
    UNPAYABLE = auto()  # an amount is no whole number of minor units


class Purpose(IntEnum):
    """Why a case was asked."""

    EQUALS = 0  # every hand against its equal, where any slip in strength shows
    RANDOM = auto()  # every hand against a dealer hand drawn fairly
    NEIGHBOURS = auto()
    PAIRS = auto()  # every pair of strengths
    STAKES = auto()
    PRIZES = auto()  # deals made for the categories of a pay table
    METERS = auto()  # a jackpot bet at other meters than the spec's
    PROPERTY = auto()
    SHRUNK = auto()  # the simplest example that Hypothesis found to break a law
    REPEAT = auto()
    SWEEP = auto()  # stands for the deals of one hand that went wrong in the same way
    SPOT = auto()  # a swept deal, put to `settle`
    DEALT = auto()  # by the engine itself
    REBET = auto()  # the same, on bets that a control placed again
    FOLLOW_UP = auto()  # to prove a cause, or to tell two apart


class Column(NamedTuple):
    """What an amount is the net win on: one line, a betting spot's lines together, or with none named, all."""

    lines: tuple[str, ...] = ()
    wallet: bool = False  # it is money that moved, and not only a figure shown


TOTAL, WALLET = Column(), Column(wallet=True)
MAY_GO_WITH_THE_ANTE = ("play", "ante_bonus")


def columns_with(included: Collection[str]) -> list[Column]:
    """The columns of a settlement whose Ante includes these lines."""
    return list(_columns_among(tuple(LINES), frozenset(included)))


@cache
def _columns_among(lines: tuple[str, ...], included: frozenset[str]) -> tuple[Column, ...]:
    with_the_ante = tuple(line for line in lines if line == "ante" or line in included)
    apart = [Column((line,)) for line in lines if line not in with_the_ante]
    return Column(with_the_ante), *apart, *[TOTAL] * bool(included)


class Origin(NamedTuple):
    """What a counterexample says of a row beside its cards and amounts."""

    error: str = ""
    unpayable: str = ""  # the line, or `net`, that held a fraction
    law: str = ""  # the one that it breaks
    actions: Sequence[Action] = ()


class Answer(NamedTuple):
    """One result of an op."""

    state: State = State.ANSWERED
    paid: tuple[tuple[Column, int], ...] = ()  # of a settlement
    value: int = 0  # of any other op
    origin: Origin = Origin()
    meter: int | None = None  # at which it says that it was paid

    def won(self, *lines: str) -> int | None:
        """The net win on the lines named, if they are given; with none named, by the wallet or else by every line."""
        paid = dict(self.paid)
        if not lines and (WALLET in paid or TOTAL in paid):
            return paid[WALLET if WALLET in paid else TOTAL]
        columns = [Column((line,)) for line in lines or LINES]
        return sum(paid[column] for column in columns) if all(column in paid for column in columns) else None


def every_row(value: object, rows: int, dtype: DTypeLike) -> Array:
    """A column that holds one value, and takes no memory."""
    cell: Array = np.empty((), dtype)
    cell[()] = value
    return np.broadcast_to(cell, rows) if rows > _FEW_ROWS else cell.repeat(rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class Observations:
    source: Source
    player: Array  # [row, 3] card numbers, in the order sent or dealt
    dealer: Array  # the same, or HIDDEN; for an op that takes one hand, that hand again
    stakes: Array  # [row, wager]
    folded: Array
    purpose: Array
    state: Array
    origin: Array  # of Origin
    weight: Array  # the deals that each row stands for
    meter: Array | None = None  # the jackpot that was set or shown, or NOT_GIVEN
    others: Array | None = None  # [row, MOST_OTHERS]: the round's other hands with a jackpot bet, or NOT_GIVEN

    def __len__(self) -> int:
        return len(self.state)

    def __getitem__(self, rows: Array | slice) -> Self:
        def part(value: Any) -> Any:
            if isinstance(value, dict):
                return {column: amounts[rows] for column, amounts in value.items()}
            return value[rows] if isinstance(value, np.ndarray) else value

        return replace(self, **{each.name: part(getattr(self, each.name)) for each in fields(self)})

    @classmethod
    def joined(cls, blocks: Sequence[Self]) -> Self:
        def whole(parts: list[Any]) -> Any:
            if isinstance(parts[0], dict):
                gap = every_row(MISSING, max(map(len, blocks)), np.int64)
                gaps = [gap[: len(block)] for block in blocks]
                columns = dict.fromkeys(column for part in parts for column in part)
                return {c: whole(list(map(dict.get, parts, repeat(c), gaps))) for c in columns}
            if not isinstance(given := next((part for part in parts if part is not None), None), np.ndarray):
                return given
            shapes = [(len(block), *given.shape[1:]) for block in blocks]
            filled = (
                np.full(shapes[n], NOT_GIVEN, given.dtype) if each is None else each for n, each in enumerate(parts)
            )
            return np.concatenate(list(filled))

        if len(blocks) == 1:
            return blocks[0]
        return cls(**{each.name: whole([getattr(block, each.name) for block in blocks]) for each in fields(cls)})

    @cached_property
    def deals(self) -> Deals:
        """A hand that is hidden, or holds a card twice, has the index -1."""
        return Deals(
            hand_index(self.player), hand_index(self.dealer), self.stakes, self.folded, self.meter, self.others
        )

    @cached_property
    def answered(self) -> Array:
        return np.asarray(self.state == State.ANSWERED.value)

    @property
    def failed(self) -> Array:
        """Marks the rows on which the engine threw, stopped or gave what cannot be paid."""
        return np.asarray(self.state > State.UNASKED)

    def asked_for(self, *purposes: Purpose) -> Array:
        return np.isin(np.arange(len(Purpose)), purposes).take(self.purpose)

    def bet(self, row: int) -> Bet:
        bet = Bet.of(dict(zip(WAGERS, self.stakes[row].tolist(), strict=True)), "fold" if self.folded[row] else "play")
        return bet if self.meter is None or self.meter[row] == NOT_GIVEN else bet.at(int(self.meter[row]))

    def on(self, bet: Bet) -> Array:
        """Marks the rows with these stakes and this decision."""
        marks = [stakes == stake for stakes, stake in zip(self.stakes.T, bet.row, strict=True)]
        return np.asarray(np.logical_and.reduce([*marks, self.folded == (bet.decision == "fold")]))

    def by_bet(self) -> dict[Bet, Array]:
        """The row numbers of each bet."""
        columns = np.column_stack([each for each in (self.stakes, self.folded, self.meter) if each is not None])
        order = np.lexsort(columns.T[::-1])
        changes = np.flatnonzero((columns[order[1:]] != columns[order[:-1]]).any(axis=1))
        return {self.bet(rows[0]): rows for rows in np.split(order, changes + 1) if len(rows)}


@dataclass(frozen=True, eq=False, kw_only=True)
class HandAnswers(Observations):
    """Answers of `classify`, `qualifies` or `compare`, which have no stakes."""

    value: Array  # an index into CATEGORIES; 1 or 0; or 1, 0 or -1


@dataclass(frozen=True, eq=False, kw_only=True)
class Settlements(Observations):
    """What was paid, whether through `settle`, `sweep`, `rounds`, the table or a log."""

    paid: dict[Column, Array]  # net wins, or MISSING
    opens_round: Array | None = None  # where rows share a wallet: marks the first of each round, whose rows follow

    def amounts(self, column: Column) -> Array:
        return self.paid.get(column, every_row(MISSING, len(self), np.int64))

    def line(self, line: str) -> Array:
        return self.amounts(Column((line,)))

    @cached_property
    def itemised(self) -> Array:
        """Marks the rows that give each of their staked lines apart."""
        given = [(self.line(line) != MISSING) | (self.deals.stake(line) == 0) for line in LINES]
        return np.asarray(np.logical_and.reduce(given))

    @cached_property
    def sum_of_lines(self) -> Array:
        """The sum of each itemised row's lines; or MISSING."""
        given = [np.where(won == MISSING, 0, won) for column, won in self.paid.items() if len(column.lines) == 1]
        return np.where(self.itemised, sum(given), MISSING)

    @cached_property
    def shown(self) -> Array:
        """Each row's whole net win as it was shown, apart from the wallet; or MISSING."""
        return np.where(self.amounts(TOTAL) == MISSING, self.sum_of_lines, self.amounts(TOTAL))

    @cached_property
    def net(self) -> Array:
        """Each row's net win by the wallet, or else as shown."""
        return np.where(self.amounts(WALLET) == MISSING, self.shown, self.amounts(WALLET))

    def by_round(self, amounts: Array) -> Array:
        """For each row, the sum of `amounts` over the rows that share its wallet."""
        if self.opens_round is None:
            return amounts
        return np.asarray(np.add.reduceat(amounts, np.flatnonzero(self.opens_round))[np.cumsum(self.opens_round) - 1])


Cards = tuple[Array, Array]  # [row, 3] for the player and for the dealer


def _columns(purpose: Purpose, cards: Cards, bet: Bet, answers: Sequence[Answer], code: Array) -> dict[str, Any]:
    rows, origins = len(code), np.fromiter((answer.origin for answer in answers), object, len(answers))
    return {
        "player": cards[0],
        "dealer": cards[1],
        "stakes": np.broadcast_to(np.array(bet.row, np.int64), (rows, len(WAGERS))),
        "folded": every_row(bet.decision == "fold", rows, bool),
        "purpose": every_row(purpose, rows, np.uint8),
        "state": np.array([answer.state for answer in answers], np.uint8).take(code),
        "origin": origins.take(code),
        "weight": every_row(1, rows, np.int32),
    }


def hand_answers(source: Source, purpose: Purpose, cards: Cards, answers: Sequence[Answer], code: Array) -> HandAnswers:
    """The cases of one op; `code` gives each row's place in `answers`."""
    value = np.array([answer.value for answer in answers], np.int8).take(code)
    return HandAnswers(source=source, value=value, **_columns(purpose, cards, Bet(), answers, code))


def settlements(
    source: Source, purpose: Purpose, cards: Cards, bet: Bet, answers: Sequence[Answer], code: Array
) -> Settlements:
    """The deals settled on one bet; `code` gives each row's place in `answers`."""
    given: dict[Column, list[int]] = defaultdict(lambda: [MISSING] * len(answers))
    for number, answer in enumerate(answers):
        for column, won in answer.paid:
            given[column][number] = won
    paid = {column: np.array(amounts, np.int64).take(code) for column, amounts in given.items()}
    meters = [bet.meter if source.chosen else answer.meter for answer in answers]
    meter = np.array([each or NOT_GIVEN for each in meters], np.int64).take(code) if any(meters) else None
    return Settlements(source=source, paid=paid, meter=meter, **_columns(purpose, cards, bet, answers, code))
