"""The other ways in which a log might be read, as its columns and its rows at fault suggest them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, label
from tcpverify.sources.logs.rounds.amounts import size_of
from tcpverify.sources.logs.rounds.columns import CARD_ROLES, is_money, plain
from tcpverify.sources.logs.rounds.layout import ROUNDED_ID, Layout
from tcpverify.sources.logs.rounds.log import RoundLog
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.words import Kind, says_void, transaction_in

ROUNDS_TRIED = 400  # that are at fault, and as many from the top
_MOST_COLUMNS = 60
_MOST_STATUSES = 12
_STATUS = re.compile(r"stat|type|kind|mode|flag|valid|complet|finish|settled|free|test|demo|bonus|promo|game$")
_OF_PLAY = re.compile(r"win|won|los[est]|push|tie|draw|qualif|fold|play|dealer|pair|flush|straight|three|trips|high")
_FIFTEEN_DIGITS = re.compile(r"\d{15}0+")

Place = tuple[int, int]  # a file and a line


@dataclass(frozen=True)
class OtherReading:
    meaning: str  # follows "if"
    added: LogOptions
    leaves: float = 0.1  # the largest share of the faults that may remain, for it to count


@dataclass
class Rereading:
    """What one reading makes of an excerpt."""

    nets: dict[Place, int]  # of every hand
    faulty: set[Place]
    repeated: set[Place]  # among those
    unreadable: int

    @property
    def faults(self) -> int:
        return len(self.faulty) + self.unreadable


def _quoted(texts: Iterable[str]) -> str:
    return listed([repr(text[:40]) for text in texts])


class Columns:
    """An excerpt's columns, by the names in the first of its files that has a row at fault."""

    def __init__(self, layouts: list[Layout], trial: Rereading) -> None:
        self.layout, self.trial, self._layouts = layouts[min(trial.faulty, default=(0, 0))[0]], trial, layouts
        self.unused = [self.layout.table.names[at] for at in self.layout.unused[:_MOST_COLUMNS]]

    def names(self, roles: Iterable[str]) -> tuple[str, ...]:
        return tuple(self.layout.name(role) for role in roles if role in self.layout.roles)

    def texts(self, name: str) -> tuple[list[str], list[str]]:
        """Returns a column's cells on the rows at fault, and on the others."""
        cells = {
            (file, line): text
            for file, layout in enumerate(self._layouts)
            if name in layout.table.names
            for batch in layout.table.batches()
            for line, text in zip(
                batch.line.tolist(), batch.column(layout.table.names.index(name)).texts(), strict=True
            )
        }
        right = self.trial.nets.keys() - self.trial.faulty
        return [cells.get(at, "") for at in sorted(self.trial.faulty)], [cells.get(at, "") for at in sorted(right)]


def other_readings(columns: Columns, log: RoundLog, spec: Spec, widespread: bool) -> Iterator[OtherReading]:
    """The likeliest come first. One that would change every row is tried only if the faults are widespread."""
    if not columns.trial.faulty:
        return
    if columns.trial.repeated:
        yield from _of_ids(columns, widespread)
    if widespread:
        yield from _of_every_row(columns)
    yield from _of_unused_amounts(columns, spec, widespread)
    yield from _of_refunds(columns)
    yield from _of_statuses(columns, log)


def _of_ids(columns: Columns, widespread: bool) -> Iterator[OtherReading]:
    trial, rows = columns.trial, len(columns.trial.nets)
    share = 1 - 0.9 * len(trial.repeated) / len(trial.faulty)
    for name in columns.names(["round_id"]):
        ids = [
            text for at, text in zip(sorted(trial.faulty), columns.texts(name)[0], strict=True) if at in trial.repeated
        ]
        every = [text for texts in columns.texts(name) for text in texts if len(text) > 15]
        if all(map(ROUNDED_ID.fullmatch, ids)) or (
            set(ids) <= set(every) and all(map(_FIFTEEN_DIGITS.fullmatch, every))
        ):
            spoilt = f"a spreadsheet has spoilt the ids by rounding them, as in {ids[0]}, and they are not used"
            yield OtherReading(spoilt, LogOptions(columns=(("round_id", ""),)), share)
    extras = [columns.layout.table.names[at] for role, at in columns.layout.extras.items() if role == "account"]
    tables = [columns.layout.table.names[at] for role, at in columns.layout.extras.items() if role == "table"]
    for name in (*tables, *columns.unused, *columns.names(["time"]), *extras * widespread):
        values = {text for texts in columns.texts(name) for text in texts}
        if {Kind.BET, Kind.WIN} <= set(map(transaction_in, values)):
            yield OtherReading(
                f"each row is a transaction, of the kind under {name!r}", LogOptions(columns=(("type", name),))
            )
        # A column that seldom repeats would tell any two rows apart.
        is_day = name in columns.names(["time"])
        if len(trial.repeated) >= 3 and (is_day or 2 * len(values) <= rows):
            within = "each day" if is_day else f"each value of {name!r}"
            yield OtherReading(f"round ids are unique only within {within}", LogOptions(id_within=(name,)), share)


def _of_every_row(columns: Columns) -> Iterator[OtherReading]:
    roles = columns.layout.roles
    stakes = columns.names([*WAGERS, "play"])
    results = tuple(name for name in columns.names(filter(is_money, roles)) if name not in stakes)
    for names in dict.fromkeys([results, stakes, *((name,) for name in results + stakes), stakes + results]):
        side = " (as the house sees them)" if names == results else " (as debits)" if names == stakes else ""
        yield OtherReading(f"the amounts under {_quoted(names)} have the other sign{side}", LogOptions(negate=names))
    for said, meant, words in (("net", "returned", "includes"), ("returned", "net", "leaves out")):
        swapped = {role: role.removesuffix(said) + meant for role in roles if role.endswith(said)}
        pairs = [pair for old, new in swapped.items() for pair in ((old, ""), (new, columns.layout.name(old)))]
        yield OtherReading(f"{_quoted(columns.names(swapped))} {words} the stakes", LogOptions(columns=tuple(pairs)))
    if len(hands := columns.names(CARD_ROLES)) == 2:
        pairs = list(zip(CARD_ROLES, hands[::-1], strict=True))
        yield OtherReading(f"{hands[1]!r} holds the player's cards", LogOptions(columns=tuple(pairs)))
    for role in (role for role in ("status", "voided") if role in columns.layout.marks):
        name = columns.layout.table.names[columns.layout.marks[role]]
        yield OtherReading(f"{name!r} does not speak of the round", LogOptions(columns=((role, ""),)))


def _of_unused_amounts(columns: Columns, spec: Spec, widespread: bool) -> Iterator[OtherReading]:
    roles, apart = columns.layout.roles, []
    bets = [bet for bet in (*spec.wagers, "play") if bet not in roles]
    for name in columns.unused:
        faulty, right = columns.texts(name)
        sizes = {text: size_of(text) for text in {*faulty, *right}}
        if 2 * sum(bool(sizes[text]) for text in faulty) <= len(faulty) * (not widespread) or not any(sizes.values()):
            continue
        for bet in bets:
            yield OtherReading(f"{name!r} is the stake on {label(bet)}", LogOptions(columns=((bet, name),)))
        if "ante_bonus" not in roles and not roles.keys() & {"net", "returned"}:
            yield OtherReading(f"{name!r} is the Ante Bonus", LogOptions(columns=(("ante_bonus", name),)))
        for role, other, words in (("net", "returned", "net win"), ("returned", "net", "total returned")) * widespread:
            yield OtherReading(f"{name!r} is the {words}", LogOptions(columns=((role, name), (other, ""))))
        if right and 10 * sum(bool(sizes[text]) for text in right) <= len(faulty):
            nothing = tuple(f"{name}={text}" for text in sorted(set(right)) if not sizes[text])[:3]
            words = f"rows with an amount under {name!r} are left out, as holding a bet or a payment outside the spec"
            apart.append(OtherReading(words, LogOptions(where=nothing)))
    yield from apart


def _of_statuses(columns: Columns, log: RoundLog) -> Iterator[OtherReading]:
    layout, trial = columns.layout, columns.trial
    nets = [trial.nets[at] for at in sorted(trial.faulty)]
    for name in (*(layout.table.names[at] for role, at in layout.marks.items() if role == "status"), *columns.unused):
        faulty, right = map(Counter, cells := columns.texts(name))
        if not right or len(faulty | right) > _MOST_STATUSES or 2 * max(right.values()) < right.total():
            continue
        odd = [text for text in faulty if faulty[text] > right[text] and 10 * right[text] < right.total()]
        odd = [text for text in odd if not (_OF_PLAY.search(text.lower()) or says_void(text))]
        if len(trial.faulty) < ROUNDS_TRIED:  # these are all the faults, but not all the rows that are right
            odd = [text for text in odd if 2 * faulty[text] > log.rounds_with(f"{name}={text}")]
        moved = [net != 0 for net, text in zip(nets, cells[0], strict=True) if text in odd]
        is_status, rows = _STATUS.search(plain(name)), f"rows with {_quoted(odd)} under {name!r}"
        if 2 * sum(moved) < len(moved):
            void = tuple(f"{name}={text}" for text in odd)
            yield OtherReading(f"{rows} are of voided rounds", LogOptions(void=void), 1 if is_status else 0.5)
        elif odd and is_status:
            where = tuple(f"{name}!={text}" for text in odd)
            yield OtherReading(
                f"{rows} are not finished rounds of this game, and go unaudited", LogOptions(where=where), 1
            )


def _of_refunds(columns: Columns) -> Iterator[OtherReading]:
    layout = columns.layout
    if not layout.is_wallet or len(columns.trial.faulty) < 3:
        return
    place = layout.marks["type"]
    types = {text for batch in layout.table.batches() for text in batch.column(place).texts()}
    if turned := tuple(f"{layout.table.names[place]}={text}" for text in sorted(filter(says_void, types))):
        yield OtherReading("a refund has the sign of what it takes back", LogOptions(negate=turned), 0.5)
