"""From the cells of one file to hands, stakes and results."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.amounts import BLANKS, LARGEST, Ambiguous, AmountReader
from tcpverify.sources.logs.rounds.cards import CardCellReader
from tcpverify.sources.logs.rounds.cells import REFUSED, CellBatch, Cells, Lookup, Unreadable, number_reader, scramble
from tcpverify.sources.logs.rounds.columns import CARD_ROLES, DECISIONS, is_money, plain
from tcpverify.sources.logs.rounds.layout import MOST_SEATS, NO, YES, Layout

MOST_LISTED = 1_000
LONGEST_ID = 200  # bytes

_UNSAID, _PLAYED, _FOLDED = range(3)
_WORDS = dict.fromkeys(("play", "played", "plays", "raise", "raised", "call", "called", "bet", "p"), _PLAYED)
_WORDS |= dict.fromkeys(("fold", "folded", "folds", "f"), _FOLDED)
_ANSWERS = {
    "decision": _WORDS,
    "played": _WORDS | dict.fromkeys(YES, _PLAYED) | dict.fromkeys(NO, _FOLDED),
    "folded": _WORDS | dict.fromkeys(YES, _FOLDED) | dict.fromkeys(NO, _PLAYED),
}
_TOTALS = ("total", "totals", "sum", "grandtotal", "subtotal")
_SEAT = re.compile(r"1+(?:[.,](1+))?")
_NO_HAND = int.from_bytes([HIDDEN] * 3, "little")

CardReaders = dict[int, CardCellReader]  # by the number of cards in a cell
Faults = list[tuple[Array, str | Callable[[int], str]]]  # a mask [row], and the reason, or how to word a row's
GroupColumn = tuple[int, Callable[[Cells], Array], Sequence[str]]  # the column, its reader and its labels


def _decision(role: str, text: str) -> int:
    if text.lower() in BLANKS:
        return _UNSAID
    if text.lower() not in _ANSWERS[role]:
        raise Unreadable("is not play or fold" if role == "decision" else "is not yes or no")
    return _ANSWERS[role][text.lower()]


def _seat_decimals(shape: str) -> int:
    if not (found := _SEAT.fullmatch(shape)):
        raise Unreadable("is not a seat")
    return len(found[1] or "")


class Rows:
    """One pass over one file."""

    def __init__(
        self, file: int, layout: Layout, money: AmountReader, cards: CardReaders, groups: dict[str, GroupColumn]
    ) -> None:
        self._file, self._layout, self._groups = file, layout, groups
        self._readers: dict[str, Lookup | CardCellReader] = {}
        for role in layout.roles:
            if is_money(role):
                self._readers[role] = Lookup(money.read if role == "net" else money.read_or_zero)
            elif role in DECISIONS:
                self._readers[role] = Lookup(partial(_decision, role))
            elif role.startswith(tuple(CARD_ROLES)):
                self._readers[role] = cards[3 if role in CARD_ROLES else 1]
        self._blank = Lookup(lambda text: text.lower() in BLANKS)
        self._seats, self._balances = number_reader(_seat_decimals), number_reader(money.decimals)
        self.read = self.unreadable = self.skipped = 0
        self.listed: list[tuple[int, str]] = []

    def hands(self, batch: CellBatch) -> tuple[LoggedHands, Cells | None]:
        """Returns the readable rows, and their round ids."""
        roles, faults = self._layout.roles, Faults()
        values = {role: self._column(batch, role, faults) for role in self._readers}
        zeros = np.zeros(len(batch.line), np.int64)
        player, dealer = (self._hand(hand, values, zeros, faults) for hand in CARD_ROLES)
        faults.append((player[:, 0] == HIDDEN, "The player's cards are missing."))
        stakes = {wager: values.get(wager, zeros) for wager in WAGERS}
        folded = self._folded(values, stakes["ante"] != 0, faults)
        net, credited, parts = self._results(values, stakes, folded)
        for wager, stake in stakes.items():
            if (role := f"{wager}_net") in roles:
                unpaid = (self._blank(batch.column(roles[role])) == 1) & (stake != 0)
                faults.append((unpaid, f"There is a stake but nothing under {self._layout.name(role)!r}."))
        ids = None
        if "round_id" in roles:
            ids = batch.column(roles["round_id"]).trimmed()
            faults.append((ids.size == 0, "The round id is missing."))
            faults.append((ids.size > LONGEST_ID, f"The round id is over {LONGEST_ID} bytes long."))
        keep = self._sift(batch, faults)
        line = batch.line[keep]
        ids = ids and ids.take(keep)
        self.read += len(line)
        extras = {role: self._extra(role, batch.column(at).take(keep)) for role, at in self._layout.extras.items()}
        hands = LoggedHands(
            file=self._file,
            line=line,
            round_key=ids.keys() if ids else scramble(line.astype(np.uint64) | np.uint64(self._file + 1 << 40)),
            round_ids=lambda rows: [""] * len(rows),
            player=player[keep],
            dealer=dealer[keep],
            stakes=np.stack([stake[keep] for stake in stakes.values()]).T,
            folded=folded[keep],
            net=net[keep],
            credited=None if credited is None else credited[keep],
            play=values["play"][keep] if "play" in values else None,
            parts={lines: part[keep] for lines, part in parts.items()},
            account=extras.get("account"),
            seat=extras.get("seat"),
            balance=extras.get("balance_before"),
            oldest_first=self._layout.oldest_first,
            groups={
                name: (read(batch.column(at).take(keep)), labels) for name, (at, read, labels) in self._groups.items()
            },
        )
        return hands, ids

    def _extra(self, role: str, cells: Cells) -> Array:
        if role == "account":
            return cells.cut(LONGEST_ID).trimmed().keys()
        if role == "seat":
            seats = self._seats(cells)
            return np.where((seats < MOST_SEATS) & (seats == np.rint(seats)), seats, -1).astype(np.int64)
        balances = np.rint(self._balances(cells))
        return np.where(balances <= LARGEST, balances, -1).astype(np.int64)

    def _column(self, batch: CellBatch, role: str, faults: Faults) -> Array:
        cells, reader = batch.column(self._layout.roles[role]), self._readers[role]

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
            for row, line in enumerate(batch.line.tolist()):
                try:
                    why(row)
                except Ambiguous as error:
                    raise self._layout.refusal(f"on line {line:,}, {error}") from None
            raise
        faults.append((values == REFUSED, why))
        return values

    def _hand(self, hand: str, values: dict[str, Array], zeros: Array, faults: Faults) -> Array:
        if hand in values or f"{hand}_1" not in values:
            packed = values[hand] if hand in values else zeros + _NO_HAND
            return np.asarray(packed.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3])
        cards = np.stack([values[role].astype(np.uint8) for role in CARD_ROLES[hand]], axis=1)
        first, second, third = (cards == HIDDEN).T
        faults.append(((first != second) | (first != third), f"Some of the {hand}'s cards are missing."))
        return cards

    def _folded(self, values: dict[str, Array], anted: Array, faults: Faults) -> Array:
        said = [values[role] for role in DECISIONS if role in values]
        if not said:
            return anted & (values["play"] == 0) if "play" in values else anted
        faults.append((anted & (said[0] == _UNSAID), "There is an Ante but no decision."))
        for other in said[1:]:
            faults.append((anted & (other != said[0]) & (other != _UNSAID), "Two columns disagree on the decision."))
        return np.asarray(anted & (said[0] == _FOLDED))

    def _results(
        self, values: dict[str, Array], stakes: dict[str, Array], folded: Array
    ) -> tuple[Array, Array | None, dict[tuple[str, ...], Array]]:
        def staked(line: str) -> Array | int:
            if line == "play":
                return values["play"] if "play" in values else np.where(folded, 0, stakes["ante"])
            return stakes.get(line, 0)

        parts = {
            lines: values[role] - sum(map(staked, lines)) if role.endswith("returned") else values[role]
            for lines, role in self._layout.parts.items()
        }
        credited = values["returned"] - sum(map(staked, (*WAGERS, "play"))) if "returned" in values else None
        if "net" in values:
            return values["net"], credited, parts
        return np.sum(list(parts.values()), axis=0) if credited is None else credited, None, parts

    def _sift(self, batch: CellBatch, faults: Faults) -> Array | slice:
        """Counts and lists the rows at fault, and picks the rest."""
        bad = np.logical_or.reduce([rows for rows, _ in faults])
        rows = np.flatnonzero(bad)
        if len(rows):
            rows = rows[~self._not_rounds(batch, rows)]
        self.unreadable += len(rows) + len(batch.broken)
        if room := MOST_LISTED - len(self.listed):
            found = batch.broken[:room]
            for row in rows[:room].tolist():
                reason = next(reason for at_fault, reason in faults if at_fault[row])
                found.append((int(batch.line[row]), reason if isinstance(reason, str) else reason(row)))
            self.listed += sorted(found)[:room]
        return np.flatnonzero(~bad) if bad.any() else slice(None)

    def _not_rounds(self, batch: CellBatch, rows: Array) -> Array:
        """Returns a mask [len(rows)] of blank rows, repeats of the header, and totals."""
        names, roles = self._layout.table.names, self._layout.roles
        cards = batch.column(roles[self._layout.player_role]).take(rows).trimmed()
        header = Cells.of([self._layout.name(self._layout.player_role)]).keys()
        result = np.zeros(len(rows), bool)
        suspects = np.flatnonzero((cards.size == 0) | (cards.keys() == header))
        columns = [batch.column(place).take(rows[suspects]).texts() for place in range(len(names))]
        for at, cells in zip(suspects.tolist(), zip(*columns, strict=True), strict=True):
            first = next(filter(None, cells), None)
            result[at] = first is None or list(cells) == names or plain(first) in _TOTALS
            self.skipped += bool(first and result[at])
        return result
