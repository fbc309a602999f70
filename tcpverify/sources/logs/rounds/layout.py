"""How one file is to be read, as its header and first rows show."""

import re

from tcpverify.game.errors import InputError
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.game.wagers import WAGERS, label
from tcpverify.sources.logs.rounds import columns
from tcpverify.sources.logs.rounds.amounts import BLANKS
from tcpverify.sources.logs.rounds.cards import numbers_in
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.order import oldest_first
from tcpverify.sources.logs.rounds.tables import open_table

YES, NO = frozenset(("y", "yes", "true", "t", "1")), frozenset(("n", "no", "false", "f", "0"))
MOST_SEATS = 16  # what one deck can deal to
_SAMPLE = 5_000  # rows
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")


class Layout:
    def __init__(self, path: str, options: LogOptions) -> None:
        self.path, self.table = path, open_table(path, options)
        self.roles: dict[str, int] = {}
        self.extras: dict[str, int] = {}  # kept apart from `roles`, so that they settle nothing
        self.oldest_first = False
        self.by: dict[str, int] = {}
        self.samples: dict[str, list[str]] = {}  # by role, the different values near the top
        if self.table.names:
            try:
                self.roles = columns.assign(self.table.names, options)
                self.by = {name: columns.place_of(name, self.table.names) for name in options.by}
            except InputError as error:
                raise self.refusal(str(error)) from None
            self.extras = {role: self.roles.pop(role) for role in columns.EXTRAS if role in self.roles}
            self._sample(options)
            self._check_numbering(options)
            self._check_play(options)

    def refusal(self, reason: str) -> InputError:
        return InputError(f"Cannot read {self.path}: {reason}.")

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
        names, said = self.table.names, [f"Read as {self.table.form}."]
        if not names:
            return said
        roles = {at: role for role, at in (self.roles | self.extras).items()}
        used = [role if names[at] == role else f"{role} from {names[at]!r}" for at, role in sorted(roles.items())]
        said.append(f"Columns: {', '.join(used)}.")
        taken = {*roles, *self.by.values()}
        if unused := [repr(name[:40]) for at, name in enumerate(names) if name and at not in taken]:
            said.append(f"Not used: {', '.join(unused[:40])}{' and more' * (len(unused) > 40)}.")
        if "round_id" not in self.roles:
            said.append("There is no round id, so each row is taken as a round and repeats cannot be found.")
        if "ante" in self.roles and not self.roles.keys() & columns.DECISIONS:
            said.append("A hand with an Ante and no Play bet is taken as folded.")
        if "net" not in self.roles:
            whole = "the total returned less all stakes" if "returned" in self.roles else "the sum over the wagers"
            said.append(f"The net win is {whole}.")
        said += [
            f"{self.name(role)!r} is taken to cover {' and '.join(map(label, lines))}."
            for lines, role in self.parts.items()
            if len(lines) > 1
        ]
        return said

    def _sample(self, options: LogOptions) -> None:
        batch = next((batch for batch in self.table.batches() if len(batch.line)), None)

        def top(place: int | None) -> list[str]:
            return batch.column(place).take(slice(_SAMPLE)).texts() if batch and place is not None else []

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
        if rounded := next(filter(_ROUNDED.fullmatch, ids), None):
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
