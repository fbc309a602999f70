"""From the cells of one file to hands, stakes and results."""

import re
from functools import partial

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import JACKPOT_WAGER, WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import NOT_GIVEN
from tcpverify.sources.logs.rounds.amounts import BLANKS, LARGEST, Ambiguous, size_of
from tcpverify.sources.logs.rounds.cards import CardCellReader
from tcpverify.sources.logs.rounds.cells import REFUSED, CellBatch, CellReader, Cells, Unreadable, scramble
from tcpverify.sources.logs.rounds.columns import CARD_ROLES, DECISIONS, is_money
from tcpverify.sources.logs.rounds.entries import Entries, Faults, Gap, Ids, RowCounts
from tcpverify.sources.logs.rounds.layout import MOST_SEATS, Layout
from tcpverify.sources.logs.rounds.notation import Notation
from tcpverify.sources.logs.rounds.row_kinds import RowKinds
from tcpverify.sources.logs.rounds.words import (
    FOLDED,
    PLAYED,
    UNSAID,
    decision_in,
)

LONGEST_ID = 200  # bytes

_NO_HAND = int.from_bytes([HIDDEN] * 3, "little")
_WHOLE_CENTS = re.compile(r"[.,]\d\d|[^\d.,]$")

Reader = CellReader | CardCellReader


def _seat(text: str) -> int:
    seat = size_of(text)
    return int(seat) if seat is not None and seat in range(MOST_SEATS) else -1


class Rows:
    """Reads the batches of one file."""

    def __init__(self, file: int, layout: Layout, notation: Notation) -> None:
        self._file, self._layout, self._notation = file, layout, notation
        self._groups = notation.group_columns(layout)
        self._readers: dict[str, Reader] = {}
        for role in layout.roles:
            if role in DECISIONS:
                self._readers[role] = CellReader(partial(decision_in, role))
            elif role.startswith(tuple(CARD_ROLES)):
                self._readers[role] = notation.cards[3 if role in CARD_ROLES else 1]
        self._money = [role for role in layout.roles if is_money(role)]
        self.kinds, self._seats = RowKinds(layout), CellReader(_seat)
        self._blank = CellReader(lambda text: text.lower() in BLANKS)

    def keys(self, batch: CellBatch, ids: Cells | None = None) -> Array:
        """Returns uint64 [row]: a hash of each row's round, or of its place in the log if there are no ids."""
        roles = self._layout.roles
        if "round_id" not in roles:
            return scramble(batch.line.astype(np.uint64) | np.uint64(self._file + 1 << 40))
        keys = (batch.column(roles["round_id"]).trimmed() if ids is None else ids).cut(LONGEST_ID).keys()
        for place in self._layout.id_within:
            cells = batch.column(place)
            if place == roles.get("time") and "day" in self._groups:
                keys = scramble(keys) ^ self._groups["day"][1](cells).astype(np.uint64)
            else:
                keys = scramble(keys) ^ cells.trimmed().cut(LONGEST_ID).keys()
        return keys

    def entries(self, batch: CellBatch, counts: RowCounts, spoilt: list[Array] | None = None) -> Entries:
        """Returns the readable rows, and counts the others. `spoilt` gains the round keys of those."""
        layout, roles, faults = self._layout, self._layout.roles, Faults()
        void, zeros = self.kinds.voids(batch), np.zeros(len(batch.line), np.int64)
        values = {role: self._column(batch, role, reader, faults) for role, reader in self._readers.items()}
        player, dealer = (self._hand(hand, values, zeros, faults) for hand in CARD_ROLES)
        if void.any():  # what a round had come to when it was called off does not matter
            unclear = np.logical_or.reduce([rows for rows, _ in faults]) & void
            player[unclear] = dealer[unclear] = HIDDEN
            faults = [(rows & ~void, reason) for rows, reason in faults]
        currency = self._amounts(batch, values, void, faults)
        stakes = {wager: values.get(wager, zeros) for wager in WAGERS}
        decision = self._decision(values, stakes["ante"] != 0, faults)
        net, credited, parts = self._results(batch, values, stakes, decision, void, faults)
        ids = batch.column(roles["round_id"]).trimmed() if "round_id" in roles else None
        if ids is not None:
            faults.append((ids.size == 0, "The round id is missing."))
            faults.append((ids.size > LONGEST_ID, f"The round id is over {LONGEST_ID} bytes long."))
        extras = {role: self._extra(role, batch.column(at), currency) for role, at in layout.extras.items()}
        if layout.is_wallet:
            kinds = self.kinds.of_transactions(batch, void, (net == 0) & (player[:, 0] != HIDDEN), faults)
        else:
            kinds = self.kinds.of_rounds(batch, void, faults)
        entries = Entries(
            file=self._file,
            line=batch.line,
            round_key=self.keys(batch, ids),
            round_ids=Ids(ids),
            player=player,
            dealer=dealer,
            stakes=np.stack(list(stakes.values())).T,
            decision=decision,
            folded=(stakes["ante"] != 0) & (decision == FOLDED),
            net=net,
            credited=credited,
            play=values.get("play"),
            parts=parts,
            account=extras.get("account"),
            seat=extras.get("seat"),
            balance=extras.get("balance_before"),
            meter=extras.get("meter"),
            table=extras.get("table"),
            envy=values.get("envy"),
            oldest_first=layout.oldest_first,
            currency=(currency + zeros).astype(np.uint8) if np.any(currency) else None,
            currencies=self._notation.currencies.met,
            groups={name: (read(batch.column(at)), labels) for name, (at, read, labels) in self._groups.items()},
            gap=self._gaps(batch, stakes["ante"], decision),
            **kinds,
        )
        if not layout.is_wallet:
            faults += [(rows & ~void, reason) for rows, reason in entries.omissions()]
        return self._sifted(batch, entries, faults, counts, spoilt)

    def _extra(self, role: str, cells: Cells, currency: Array | int) -> Array:
        if role in ("account", "table"):
            return cells.cut(LONGEST_ID).trimmed().keys()
        if role == "seat":
            return self._seats(cells)
        if role == "meter":
            return self._meters(cells, currency)
        balances = np.rint(self._notation.balances(cells, currency))
        return np.where(balances <= LARGEST, balances, -1).astype(np.int64)

    def _meters(self, cells: Cells, currency: Array | int) -> Array:
        """One that is blank, 0 or no whole number of minor units is not given."""
        places, meters = np.array(self._notation.currencies.places or [2])[currency], np.int64(NOT_GIVEN)
        for count in np.unique(places).tolist() or [2]:
            try:
                read = self._notation.money(count, True)(cells)
            except Ambiguous as error:
                raise self._layout.refusal(f"in its column for the meter, {error}") from None
            meters = np.where((places == count) & (read > 0), read, meters)  # type: ignore[assignment]
        return np.asarray(meters)

    def _column(
        self,
        batch: CellBatch,
        role: str,
        reader: Reader,
        faults: Faults,
        among: Array | None = None,
    ) -> Array:
        """Returns a column's values. If `among` marks some rows, only they can be at fault."""
        cells = batch.column(self._layout.roles[role])

        def why(row: int) -> str:
            (text,) = cells.take(slice(row, row + 1)).texts()
            try:
                reader.read(text)
            except Unreadable as error:
                shown = f"{text[:40]!r} {error}" if text else "the cell is empty"
                return f"Under {self._layout.name(role)[:40]!r}, {shown}."
            return ""

        try:
            values = reader(cells)
        except Ambiguous:
            for row in np.unique(cells.distinct[1], return_index=True)[1].tolist():
                try:
                    why(row)
                except Ambiguous as error:
                    raise self._layout.refusal(f"on line {batch.line[row]:,}, {error}") from None
            raise
        faults.append((values == REFUSED if among is None else among & (values == REFUSED), why))
        return values

    def _amounts(self, batch: CellBatch, values: dict[str, Array], void: Array, faults: Faults) -> Array | int:
        """Adds the columns of money to `values`, each row in its own currency's minor units, which it returns."""
        layout, currencies = self._layout, self._notation.currencies
        named = batch.column(layout.marks["currency"]) if "currency" in layout.marks else None
        currency = currencies.of_rows(named, [batch.column(layout.roles[role]) for role in self._money])
        if not isinstance(currency, int):
            faults.append((currency == REFUSED, "Its currency cannot be read, or its amounts are in two."))
            currency = np.maximum(currency, 0)
        places = np.array(currencies.places or [2])[currency]
        for role in self._money:
            for count in np.unique(places).tolist() or [2]:
                reader, among = self._notation.money(count, role != "net"), places == count
                among = among & ~(void & self._is_blank(batch, role)) if role == "net" and void.any() else among
                read = self._column(batch, role, reader, faults, None if among.all() else among)
                values[role] = read if among.all() else np.where(among, read, values.get(role, 0))
            if layout.roles[role] in layout.negated:
                values[role] = -values[role]
            if layout.negated_rows:
                values[role] = np.where(layout.negated_rows.met(batch).any(axis=0), -values[role], values[role])
        return currency

    def _is_blank(self, batch: CellBatch, role: str) -> Array:
        return np.asarray(self._blank(batch.column(self._layout.roles[role])) == 1)

    def _hand(self, hand: str, values: dict[str, Array], zeros: Array, faults: Faults) -> Array:
        if hand in values or f"{hand}_1" not in values:
            packed = values[hand] if hand in values else zeros + _NO_HAND
            return np.asarray(packed.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3])
        cards = np.stack([values[role].astype(np.uint8) for role in CARD_ROLES[hand]], axis=1)
        first, second, third = (cards == HIDDEN).T
        faults.append(((first != second) | (first != third), f"Some of the {hand}'s cards are missing."))
        return cards

    def _decision(self, values: dict[str, Array], anted: Array, faults: Faults) -> Array:
        said = [values[role].astype(np.int8) for role in DECISIONS if role in values]
        for other in said[1:]:
            faults.append((anted & (other != said[0]) & (other != UNSAID), "Two columns disagree on the decision."))
        if said:
            return said[0]
        if "play" in values and not self._layout.is_wallet:
            return np.where(values["play"] == 0, FOLDED, PLAYED).astype(np.int8)
        return np.full(len(anted), UNSAID, np.int8)

    def _results(
        self,
        batch: CellBatch,
        values: dict[str, Array],
        stakes: dict[str, Array],
        decision: Array,
        void: Array,
        faults: Faults,
    ) -> tuple[Array, Array | None, dict[tuple[str, ...], Array]]:
        """Returns the net win, that by the total returned if both are given, and the net win by lines."""
        layout = self._layout
        if layout.is_wallet:
            moved = values["amount"] if "amount" in values else abs(values["credit"]) - abs(values["debit"])
            return moved, None, {}

        def staked(line: str) -> Array | int:
            if line == "play":
                return values["play"] if "play" in values else np.where(decision == PLAYED, stakes["ante"], 0)
            return stakes.get(line, 0)

        for wager, stake in stakes.items():
            if (role := f"{wager}_net") in values:
                unpaid = self._is_blank(batch, role) & (stake != 0) & ~void
                faults.append((unpaid, f"There is a stake but nothing under {layout.name(role)!r}."))
        parts = {
            lines: values[role] - sum(map(staked, lines)) if role.endswith("returned") else values[role]
            for lines, role in layout.parts.items()
        }
        if "envy" in values and (lines := (JACKPOT_WAGER,)) in parts:
            parts[lines] = parts[lines] + values["envy"]
        credited = values["returned"] - sum(map(staked, (*WAGERS, "play"))) if "returned" in values else None
        if "net" in values:
            if credited is not None and void.any():
                # A void that gives no decision may also have returned a Play bet.
                unseen_play = stakes["ante"] * (decision == UNSAID) * ("play" not in values)
                differs = (credited != 0) & (credited != unseen_play) & ~self._is_blank(batch, "returned")
                reason = "It is marked void with no net win, but what was returned is not its stakes."
                faults.append((void & (values["net"] == 0) & differs, reason))
            return values["net"], credited, parts
        if credited is not None and void.any():
            unsaid = void & (credited != 0) & self._is_blank(batch, "returned")
            faults.append((unsaid, "It is marked void, but does not say what was returned."))
        return np.sum(list(parts.values()), axis=0) if credited is None else credited, None, parts

    def _gaps(self, batch: CellBatch, ante: Array, decision: Array) -> Array | None:
        roles, gap = self._layout.roles, np.zeros(len(ante), np.uint8)
        if "ante" in roles and roles.keys() & DECISIONS and not self._layout.is_wallet and not ante.all():
            gap[(decision != UNSAID) & self._is_blank(batch, "ante")] = Gap.ANTE
        if batch.open_column is not None and batch.open_column in (roles | self._layout.marks).values():
            (text,) = batch.column(batch.open_column).take(slice(-1, None)).texts()
            is_amount = any(roles[role] == batch.open_column for role in self._money)
            if not (is_amount and _WHOLE_CENTS.search(text[-3:])):
                gap[-1] = Gap.CUT
        return gap if gap.any() else None

    def _sifted(
        self, batch: CellBatch, entries: Entries, faults: Faults, counts: RowCounts, spoilt: list[Array] | None
    ) -> Entries:
        bad = np.logical_or.reduce([rows for rows, _ in faults])
        rows = np.flatnonzero(bad)
        if len(rows):
            last = np.flatnonzero(~bad).max(initial=-1) if batch.closes else len(bad)
            rows = rows[~self.kinds.not_play(batch, rows, rows > last, counts)]
        counts.refuse(batch.line, rows, faults, batch.broken)
        counts.read += len(bad) - int(bad.sum())
        counts.remarks += batch.remarks
        if spoilt is not None:
            spoilt.append(entries.round_key[rows])
        return entries.take(np.flatnonzero(~bad)) if bad.any() else entries
