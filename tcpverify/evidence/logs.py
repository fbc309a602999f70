"""The rows of a round log, in columns, and what they came to. A row is one hand; a round may have several."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tcpverify.evidence.observations import TOTAL, WALLET, Column, Origin, Purpose, Settlements, Source, every_row
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Deals
from tcpverify.result.live import LiveReturn
from tcpverify.result.model import LogFacts, LoggedRounds


class Currency(NamedTuple):
    """What a row's amounts count."""

    code: str = ""  # as the log names it, in capitals; empty if it names none
    places: int | None = 2  # None if its amounts are whole numbers and nothing says of what: show them as written


@dataclass(frozen=True, eq=False, kw_only=True)
class LoggedHands:
    """Readable rows of one file, in its order. Money is int64 minor units; cards are uint8, as logged."""

    file: int  # its place among the files given
    line: Array  # as an editor counts them; the row number for Parquet
    round_key: Array  # uint64, a hash of the round id; all different if the log has no ids
    round_ids: Callable[[Array], Sequence[str]]  # of some rows, as written; valid until the next chunk is read
    player: Array  # [row, 3]; a card may be repeated, which is a finding
    dealer: Array
    stakes: Array  # [row, wager]; may be negative, which is a finding
    folded: Array  # never true without an Ante
    net: Array  # the player's net win on the row
    credited: Array | None = None  # the net win again, by the total returned, if the log gives both
    play: Array | None = None  # the Play bet, if logged
    parts: dict[tuple[str, ...], Array] = field(default_factory=dict)  # net wins given apart, by the lines covered
    account: Array | None = None  # uint64, a hash of the player's or the session's id, if logged
    seat: Array | None = None  # from 0; -1 where the cell names none
    balance: Array | None = None  # before the round's bets; -1 where the cell gives none
    meter: Array | None = None  # the jackpot as it stood; NOT_GIVEN where the cell gives none
    table: Array | None = None  # uint64, a hash of the table's id, if a game with a jackpot logs it
    jackpot: Array | None = None  # in place of `meter`, once the whole log has shown what each winner is held to
    meter_doubts: "dict[Unverified, Array]" = field(default_factory=dict)  # marks; and likewise
    envy: Array | None = None  # if it is logged apart; it is also in `net`, and in the jackpot line's part
    others: Array | None = None  # as in Observations, once the whole log has shown them
    oldest_first: bool = False  # the file's times or ids show that it runs in the order of play
    currency: Array | None = None  # each row's place among `currencies`; None if all are in the first
    currencies: Sequence[Currency] = (Currency(),)  # of the whole log so far; they only ever grow
    # Rounds that were called off, which are not among the rows above. Their `net` is all that the wallet moved, so 0
    # if the stakes came back. Their cards may be HIDDEN, the player's too, and their stakes may be all 0.
    voided: "LoggedHands | None" = None
    # By "day", "month" or a column's name: each row's place among the labels, and the labels, which only ever grow.
    groups: dict[str, tuple[Array, Sequence[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.line)

    @cached_property
    def shown(self) -> Array:
        """Marks the rows that give the dealer's hand."""
        return np.asarray(self.dealer[:, 0] != HIDDEN)

    @cached_property
    def settlements(self) -> Settlements:
        rows, totals = len(self), {WALLET: self.net}
        if self.credited is not None:
            totals = {TOTAL: self.net, WALLET: self.credited}
        return Settlements(
            source=Source.LOG,
            player=self.player,
            dealer=self.dealer,
            stakes=self.stakes,
            folded=self.folded,
            paid={Column(lines): won for lines, won in self.parts.items()} | totals,
            purpose=every_row(Purpose.DEALT, rows, np.uint8),
            state=every_row(0, rows, np.uint8),
            origin=every_row(Origin(), rows, object),
            weight=every_row(1, rows, np.int32),
            meter=self.meter if self.jackpot is None else self.jackpot,
            others=self.others,
        )

    @property
    def deals(self) -> Deals:
        return self.settlements.deals

    def alone(self, row: int) -> "LoggedHands":
        """One row, to be kept after its chunk has gone. Its id is not kept."""
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        own: dict[str, Any] = {name: each[[row]] for name, each in columns.items() if isinstance(each, np.ndarray)}
        parts = {lines: won[[row]] for lines, won in self.parts.items()}
        return replace(self, **own, parts=parts, groups={}, voided=None, round_ids=lambda rows: [""] * len(rows))

    def by_currency(self, rows: Array | slice = slice(None)) -> Iterator[tuple[Unit, Array | slice]]:
        """Each currency that some of these rows are in, with those rows."""
        if not len(self.line[rows]):
            return
        places = np.zeros(1, np.intp) if self.currency is None else self.currency[rows]
        if places.min() == places.max():
            yield Unit(*self.currencies[places[0]]), rows
            return
        numbers = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        for place in np.flatnonzero(np.bincount(places)).tolist():
            yield Unit(*self.currencies[place]), numbers[places == place]


class SharedRounds(NamedTuple):
    """How each row of a log stands to the others with its round id."""

    sharing: Array  # the hands in its round
    first: Array
    repeated: Array  # its id was used by an earlier row that cannot be of the same round
    clashing: Array  # two hands of its round hold the same card
    rivals: Array | None = None  # the round's other hands with a jackpot bet; None if there are none anywhere

    def part(self, start: int, count: int) -> "SharedRounds":
        return SharedRounds(*(each if each is None else each[start : start + count] for each in self))  # type: ignore[arg-type]


class Unverified(Enum):
    """Why a row is neither at fault nor shown to be right, as the listing says it."""

    CAP = "It cannot be settled, because the payout cap in its currency is unknown."
    AMOUNT = "It cannot be settled, because a prize, the envy or the unit of rounding in its currency is unknown."
    METER = "Its jackpot cannot be verified, because the log does not give the meter."
    METER_BELIED = "Its jackpot cannot be verified, because the rows around it contradict its meter."
    METER_RESET = "Its jackpot cannot be verified, because its meter may be the one after the reset."
    METER_SHARED = "Its jackpot cannot be verified, because another hand of its round won the meter too."
    ENVY = "Its envy cannot be verified, because the log does not show a hand that earned it."
    ENVY_APART = "Its envy cannot be verified, because the envy that is logged is not what its total holds."


@dataclass
class LogTotals:
    rows: int = 0
    hands: int = 0  # those in the tests of the return
    oldest_first: bool = True  # of every file
    repeats_ids: bool = False
    live: LiveReturn | None = None
    unsettled: LoggedRounds = field(default_factory=LoggedRounds)  # for want of the dealer's hand
    unverified: dict[Unverified, LoggedRounds] = field(default_factory=dict)
    voided_alone: int = 0  # hands due the meter or a top prize that were voided while their round stood
    facts: LogFacts = field(default_factory=lambda: LogFacts(rows=0))
    rules: Spec | None = None  # the spec less the limits that cannot be held against this log, if there are any
