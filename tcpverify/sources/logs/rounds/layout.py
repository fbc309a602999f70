"""How one file is to be read, as its header and first rows show."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.game.wagers import JACKPOT_WAGER, WAGERS, label
from tcpverify.sources.logs.rounds import columns
from tcpverify.sources.logs.rounds.amounts import BLANKS, size_of
from tcpverify.sources.logs.rounds.cards import numbers_in
from tcpverify.sources.logs.rounds.cells import CellBatch
from tcpverify.sources.logs.rounds.conditions import Conditions
from tcpverify.sources.logs.rounds.entries import RowCounts
from tcpverify.sources.logs.rounds.formats.tables import Opened
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.order import oldest_first
from tcpverify.sources.logs.rounds.statuses import Test, second_status, strange_among
from tcpverify.sources.logs.rounds.words import NO, YES, Kind, says_void, transaction_in
from tcpverify.sources.logs.source import MOST_LINES

MOST_SEATS = 16  # what one deck can deal to
MOST_BARREN = 2_000_000  # lines with no row; a spreadsheet may save a million
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?[Ee]\+\d\d")
_SAMPLE = 5_000  # rows
_MAY_SAY_VOID = (*columns.MARKS["type"].split(), "result", "outcome", "gameresult", "roundresult")


class Layout:
    def __init__(self, opened: Opened, options: LogOptions) -> None:
        self.opened, self.table, names = opened, opened.table, opened.table.names
        self.roles: dict[str, int] = {}
        self.extras: dict[str, int] = {}  # kept apart from `roles`, so that they settle nothing
        self.marks: dict[str, int] = {}
        self.samples: dict[str, list[str]] = {}  # by role, the different values near the top
        self.stakes: list[str] = []  # near the top, of each row
        self.oldest_first = self.fractional = self.marks_voids = False
        self.second_statuses: dict[int, Test] = {}  # by place
        self.is_strange_status = strange_among(())
        self.unmatched = ""  # what to say if no row meets --where
        self.has_jackpot = bool(options.jackpot_stake)
        options = options if names else LogOptions()
        try:
            self.where, self.void = Conditions(options.where, names), Conditions(options.void, names)
            self.by = {name: columns.place_of(name, names) for name in options.by}
            conditions = [text for text in options.negate if "=" in text and text not in names]
            self.negated = [columns.place_of(name, names) for name in options.negate if name not in conditions]
            self.negated_rows, self._negated_on = Conditions(conditions, names), conditions
            self.id_within = [columns.place_of(name, names) for name in options.id_within]
        except InputError as error:
            raise self.refusal(str(error).rstrip(".")) from None
        if names:
            top = next((batch for batch in self.batches(RowCounts()) if len(batch.line)), None)
            self._top = top and top.take(np.arange(min(_SAMPLE, len(top.line))))
            self._assign(options)
            self._sample(options)
            self._check_numbering(options)
            self._check_play(options)
            self._check_jackpot(options)
            del self._top

    @property
    def is_wallet(self) -> bool:
        """Whether a row is a transaction, and not a hand."""
        return "type" in self.marks

    @property
    def unused(self) -> list[int]:
        taken = {*self.roles.values(), *self.extras.values(), *self.marks.values()}
        return [at for at, name in enumerate(self.table.names) if name and at not in taken]

    def batches(self, counts: RowCounts, leave: Callable[[CellBatch], None] | None = None) -> Iterator[CellBatch]:
        """Yields the rows that meet --where. The others are counted, and given to `leave`."""
        last = 0
        for batch in self.table.batches():
            last = int(batch.line[-1]) if len(batch.line) else last
            if batch.end - last > MOST_BARREN or counts.unreadable > MOST_BARREN + counts.read:
                raise self.refusal(f"over {MOST_BARREN:,} of its lines, up to line {batch.end:,}, hold no round")
            if batch.end > MOST_LINES:
                raise self.refusal(f"it has over {MOST_LINES:,} lines. Split it")
            if self.where and len(batch.line):
                kept = np.flatnonzero(met := self.where.met(batch).all(axis=0))
                if leave and not met.all():
                    leave(batch.take(np.flatnonzero(~met)))
                counts.left_out += len(batch.line) - len(kept)
                self.unmatched = "" if len(kept) else self.unmatched or self._values_met(batch)
                batch = batch.take(kept)
            yield batch

    def refusal(self, reason: str) -> InputError:
        return self.opened.stored.refusal(reason)

    def name(self, role: str) -> str:
        return self.table.names[self.roles[role]]

    @property
    def player_role(self) -> str:
        return "player" if "player" in self.roles else "player_1"

    @property
    def parts(self) -> dict[tuple[str, ...], str]:
        """The role of each column that pays some lines. The Ante's also covers those beside it that have none."""
        bets = (*WAGERS, "play")
        own = {bet: role for bet in bets for role in (f"{bet}_returned", f"{bet}_net") if role in self.roles}
        if "ante_bonus" in self.roles:
            own["ante_bonus"] = "ante_bonus"
        with_ante = tuple(line for line in ("play", "ante_bonus") if line not in own)
        return {(line, *with_ante) if line == "ante" else (line,): role for line, role in own.items()}

    def understood(self) -> list[str]:
        names, said = self.table.names, self.opened.understood()
        if not names:
            return said
        roles = {at: role for role, at in (self.roles | self.extras | self.marks).items()}
        used = [role if names[at] == role else f"{role} from {names[at]!r}" for at, role in sorted(roles.items())]
        said.append(f"Columns: {', '.join(used)}.")
        taken = {*self.by.values(), *self.id_within, *self.where.places, *self.void.places}
        if unused := [repr(names[at][:40]) for at in self.unused if at not in taken]:
            said.append(f"Not used: {', '.join(unused[:40])}{' and more' * (len(unused) > 40)}.")
        if "round_id" not in self.roles:
            said.append("There is no round id, so each row is taken as a round and repeats cannot be found.")
        if "ante" in self.roles and not self.roles.keys() & columns.DECISIONS:
            said.append("A hand with an Ante and no Play bet is taken as folded.")
        if self.negated:
            said.append(f"The sign is turned under {self._listed(self.negated)}.")
        if self._negated_on:
            said.append(f"The sign is turned on rows with {listed(self._negated_on)}.")
        if self.id_within:
            said.append(f"A round is known by its id together with {self._listed(self.id_within)}.")
        if self.is_wallet:
            said.append("Each row is a transaction, and those of one round are added up, but for any that failed.")
            if not self.roles.keys() & WAGERS and "wager" not in self.marks:
                said.append("A bet that names no wager is taken as the Ante, with its Play bet if the hand was played.")
        elif "net" not in self.roles:
            whole = "the total returned less all stakes" if "returned" in self.roles else "the sum over the wagers"
            said.append(f"The net win is {whole}.")
        if "envy" in self.roles:
            said.append(f"{self.name('envy')!r} is taken to be within a row's total, but not within a wager's result.")
        said += [
            f"{self.name(role)!r} is taken to cover {' and '.join(map(label, lines))}."
            for lines, role in self.parts.items()
            if len(lines) > 1
        ]
        return said

    def _listed(self, places: list[int]) -> str:
        return listed([repr(self.table.names[at][:40]) for at in places])

    def _values_met(self, batch: CellBatch) -> str:
        found = {at: list(dict.fromkeys(batch.column(at).take(slice(_SAMPLE)).texts()))[:5] for at in self.where.places}
        return " ".join(
            f"Under {self._listed([at])} there is {listed([repr(text[:40]) for text in texts])}."
            for at, texts in found.items()
        )

    def _texts(self, place: int | None) -> list[str]:
        return self._top.column(place).texts() if self._top and place is not None else []

    def _assign(self, options: LogOptions) -> None:
        names, given = self.table.names, dict(options.columns)
        free = {columns.plain(name): at for at, name in enumerate(names) if name not in given.values()}
        marks: dict[str, int] = {}
        results = {"net", "returned", "payout"} & {*map(columns.role_of, names), *given}
        has_only_amounts = any(map(columns.is_amount, names)) and not results
        for name in (*columns.MARKS["type"].split(), "action") if "type" not in given else ():
            kinds = {transaction_in(text, self.has_jackpot) for text in set(self._texts(free.get(name)))}
            kinds &= {Kind.BET, Kind.WIN}
            # The bets and the wins may be in files of their own, and a quiet day's file has neither.
            is_quiet = name in free and not self._top and (has_only_amounts or {"debit", "credit"} <= free.keys())
            if len(kinds) == 2 or (name != "action" and ((kinds and has_only_amounts) or is_quiet)):
                marks.setdefault("type", free[name])
        try:
            self.roles = columns.assign(names, options, marks)
        except InputError as error:
            raise self.refusal(str(error)) from None
        self.extras = {role: self.roles.pop(role) for role in columns.EXTRAS if role in self.roles}
        self.marks = {role: self.roles.pop(role) for role in columns.MARKS if role in self.roles}
        for at in self.unused if "status" not in self.marks | given else ():
            if columns.plain(names[at]) in _MAY_SAY_VOID and any(map(says_void, set(self._texts(at)))):
                self.marks.setdefault("status", at)
        self.is_strange_status = strange_among(self._texts(self.marks.get("status")))
        for at in self.unused if "status" not in given else ():
            if test := second_status(names[at], partial(self._texts, at), of_a_wallet=self.is_wallet):
                self.second_statuses[at] = test
        in_decision = any(map(says_void, set(self._texts(self.roles.get("decision")))))
        self.marks_voids = bool(self.void or self.marks.keys() & {"status", "voided"}) or in_decision
        amounts = [at for role, at in self.roles.items() if columns.is_money(role)]
        if idle := [at for at in self.negated if at not in amounts]:
            raise self.refusal(f"--negate names {self._listed(idle)}, which is not read as an amount")
        self.fractional = bool(self._top) and any(self._top.column(at).fractional for at in amounts if self._top)

    def _sample(self, options: LogOptions) -> None:
        top = self._texts
        self.stakes = [text for role in (*WAGERS, "amount", "debit") for text in top(self.roles.get(role))[:500]]
        tops = {role: top(place) for role, place in self.roles.items()}
        # Beside a date, the time of day may have its own column.
        clock = next((at for at, name in enumerate(self.table.names) if columns.plain(name) == "time"), None)
        self.oldest_first = oldest_first(tops.get("time", []), top(clock), tops.get("round_id", []), options.dates)
        for role, texts in tops.items():
            if role == "round_id":
                self._check_ids(texts, options)
                continue
            self.samples[role] = [
                text for text in dict.fromkeys(texts) if text.lower() not in BLANKS and text != self.name(role)
            ]

    def _check_ids(self, ids: list[str], options: LogOptions) -> None:
        """Refuses ids that were rounded, or that are not of rounds. Either would show as a flood of repeated rounds."""
        name, way_out = self.name("round_id"), "or do without ids by --column round_id="
        if "round_id" in dict(options.columns):
            return
        if rounded := next(filter(ROUNDED_ID.fullmatch, ids), None):
            raise self.refusal(f"a spreadsheet has rounded its ids, as in {rounded}. Export it again, {way_out}")
        if "round" not in columns.plain(name) and len(ids) > MOST_SEATS * max(1, len(set(ids))):
            raise self.refusal(f"{name!r} repeats too often for a round id. Say --column round_id=NAME, {way_out}")

    def _check_numbering(self, options: LogOptions) -> None:
        role = self.player_role
        sample = self.samples[role][:200]
        hands = [numbers for text in sample if len(numbers := numbers_in(text)) == (3 if role == "player" else 1)]
        if 2 * len(hands) <= len(sample):
            return
        if max(map(max, hands)) == 52 and min(map(min, hands)) > 0:
            raise self.refusal("its cards are numbered from 1 to 52. Export them as 0 to 51, or by name")
        if not options.numbering:
            raise self.refusal(f"its cards are numbers. Give their order with --numbering {' or '.join(NUMBERINGS)}")

    def _check_jackpot(self, options: LogOptions) -> None:
        """A column called just Jackpot is taken as the stake only if it holds nothing else."""
        if (wager := JACKPOT_WAGER) not in self.roles or wager in dict(options.columns):
            return
        name, sizes = self.name(wager), {size for text in self.samples[wager] if (size := size_of(text))}
        stakes = {options.jackpot_stake, options.jackpot_stake / Fraction(100)}
        if columns.is_just_jackpot(name) and not (sizes and sizes <= stakes):
            raise self.refusal(
                f"{name!r} may be a stake, a win or the meter. Say which with --column {wager}=NAME, "
                f"--column {wager}_returned=NAME or --column meter=NAME"
            )

    def _check_play(self, options: LogOptions) -> None:
        """Settles what a column named Play holds: the bet, or only whether it was made."""
        if "play" not in self.roles or "play" in dict(options.columns):
            return
        values = {text.lower() for text in self.samples["play"]}
        if values - {"0", "1"} and values <= YES | NO | {"play", "fold"}:
            self.roles["played"] = self.roles.pop("play")
        elif values - {"0"} == {"1"} and set(self.samples.get("ante", ())) - {"0", "1"}:
            name = self.name("play")
            raise self.refusal(
                f"{name!r} holds only 0 and 1. Say --column played={name} if 1 means yes, or --column play={name}"
            )
