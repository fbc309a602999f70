"""What each row of a file is: a round, a void, a transaction, or no part of the play."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from tcpverify.game.quoting import shell_word
from tcpverify.game.spellings import spells_cards
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import CellBatch, CellReader
from tcpverify.sources.logs.rounds.columns import is_known, is_money
from tcpverify.sources.logs.rounds.entries import Faults, RowCounts
from tcpverify.sources.logs.rounds.layout import Layout
from tcpverify.sources.logs.rounds.remarks import is_footer
from tcpverify.sources.logs.rounds.words import (
    NO_BET,
    Kind,
    bet_in,
    says_failed,
    says_pending,
    says_undone,
    says_void,
    says_yes,
    transaction_in,
)

_WHERE = ". To audit the other rows alone, use --where"
_STRANGE = "does not say whether the money moved. Say --column status= if every transaction was made"


class RowKinds:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._places, self._reader_of = layout, layout.roles | layout.marks, cache(CellReader)
        self._status = layout.marks.get("status")
        self._kind_in, self._bet_in = (partial(read, jackpot=layout.has_jackpot) for read in (transaction_in, bet_in))

    def voids(self, batch: CellBatch) -> Array:
        """Marks the rows that say they are void."""
        void = self._saying(batch, self._status, says_void) | self._saying(
            batch, self._places.get("decision"), says_void
        )
        void |= self._saying(batch, self._places.get("voided"), says_yes)
        return void | self._layout.void.met(batch).any(axis=0) if self._layout.void else void

    def of_rounds(self, batch: CellBatch, void: Array, faults: Faults) -> dict[str, Any]:
        """Returns the fields of Entries that say what its rows are."""
        unfinished = self._saying(batch, self._status, says_undone)
        self._refuse(batch, self._status, unfinished & ~void, "says that it was not settled" + _WHERE, faults)
        self._heed_second_statuses(batch, ~void, faults)
        return {"kind": (void * Kind.VOID).astype(np.uint8) if void.any() else None}

    def of_transactions(self, batch: CellBatch, void: Array, idle: Array, faults: Faults) -> dict[str, Any]:
        """The same for a wallet. `idle` marks the rows that show cards and move no money."""
        kind, bet = (self._read(batch, "type", read) for read in (self._kind_in, self._bet_in))
        self._refuse(
            batch,
            self._places["type"],
            (kind == Kind.OTHER) & ~idle,
            "is not a bet, a win or a refund" + _WHERE,
            faults,
        )
        self._refuse(batch, self._status, self._saying(batch, self._status, says_pending), "is not yet settled", faults)
        if "wager" in self._places and not self._places.keys() & WAGERS:
            bet = np.where(bet == NO_BET, self._read(batch, "wager", self._bet_in), bet)
            self._refuse(
                batch,
                self._places["wager"],
                (kind == Kind.BET) & (bet == NO_BET),
                "is not a wager of this game",
                faults,
            )
        failed = self._saying(batch, self._status, says_failed)
        strange = self._saying(batch, self._status, self._layout.is_strange_status) & ~void
        self._refuse(batch, self._status, strange, _STRANGE, faults)
        self._heed_second_statuses(batch, ~void & ~failed, faults)
        ids = batch.column(self._places["transaction_id"]).trimmed() if "transaction_id" in self._places else None
        transaction = None if ids is None else ids.cut(200).keys() * (ids.size > 0)
        return {
            "kind": kind.astype(np.uint8),
            "marked_void": void,
            "failed": failed,
            "bet": bet.astype(np.int8),
            "transaction": transaction,
        }

    def not_play(self, batch: CellBatch, rows: Array, at_end: Array, counts: RowCounts) -> Array:
        """Of some rows that cannot be read as play, marks the blanks, headers, footers, deposits and the like."""
        layout, names, result = self._layout, self._layout.table.names, np.zeros(len(rows), bool)
        player = layout.roles[layout.player_role]
        suspects = np.flatnonzero(self._reader_of(spells_cards)(batch.column(player).take(rows)) == 0)
        not_summed = [at for role, at in layout.roles.items() if not is_money(role)]
        columns = [batch.column(place).take(rows[suspects]).texts() for place in range(len(names))]
        for at, cells in zip(suspects.tolist(), zip(*columns, strict=True), strict=True):
            if self._is_outside_rounds(cells):
                result[at], counts.not_play = True, counts.not_play + 1
                continue
            is_total = at_end[at] and not any(cells[place] for place in not_summed)
            is_units = not (counts.read or counts.unreadable or rows[at] or any(map(str.isdigit, "".join(cells))))
            result[at] = is_total or is_units or not any(cells) or list(cells) == names or is_footer(cells)
            counts.remarks += bool(result[at] and any(cells))
            if not result[at] and sum(map(_is_heading, cells)) >= 3:
                raise layout.refusal(
                    f"line {batch.line[rows[at]]:,} is a header with other names. Give each part as a file of its own"
                )
        return result

    def _heed_second_statuses(self, batch: CellBatch, rows: Array, faults: Faults) -> None:
        """Only the user can say which of two columns speaks of the money."""
        names = self._layout.table.names
        for place, went_wrong in self._layout.second_statuses.items():
            this, other = (
                shell_word(f"status={'' if at is None else names[at][:200]}") for at in (place, self._status)
            )
            use = f"say --column {this}" if went_wrong("failed") else "leave such rows out with --where"
            reason = f"may say that the money did not move. If so, {use}; if not, say --column {other}"
            self._refuse(batch, place, rows & self._saying(batch, place, went_wrong), reason, faults)

    def _is_outside_rounds(self, cells: tuple[str, ...]) -> bool:
        if not self._layout.is_wallet or cells[self._places["round_id"]]:
            return False
        return bool(text := cells[self._places["type"]]) and self._kind_in(text) == Kind.OTHER

    def _read(self, batch: CellBatch, role: str, read: Callable[[str], int]) -> Array:
        return self._reader_of(read)(batch.column(self._places[role]))

    def _saying(self, batch: CellBatch, at: int | None, says: Callable[[str], bool]) -> Array:
        if at is not None and self._reader_of(says).of_distinct(batch.column(at)).any():
            return np.asarray(self._reader_of(says)(batch.column(at)) == 1)
        return np.zeros(len(batch.line), bool)

    def _refuse(self, batch: CellBatch, at: int | None, rows: Array, reason: str, faults: Faults) -> None:
        if at is None or not rows.any():
            return

        def why(row: int) -> str:
            name, (text,) = self._layout.table.names[at], batch.column(at).take(slice(row, row + 1)).texts()
            return f"Under {name[:40]!r}, {text[:40]!r} {reason}."

        faults.insert(0, (rows, why))  # it accounts for whatever else the row lacks


@lru_cache(1024)
def _is_heading(text: str) -> bool:
    return is_known(text) and text.lower() not in ("play", "fold", "win", "ante", "raise", "call", "payout")
