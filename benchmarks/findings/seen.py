"""Reads a finding that says only what was seen, and tests it against the transcript."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from benchmarks.findings.cases import Answer, Case, value
from benchmarks.findings.traits import TRAITS, Trait, stake
from benchmarks.findings.words import (
    Table,
    Unread,
    Untrue,
    category_of,
    items,
    line_of,
    multiple_of,
    number,
    require,
    sentences,
)

_FIELD_OF = {"classify": "category", "qualifies": "qualifies", "compare": "comparison"}
_A_FEW = 8
_COMPARISONS = {"the first hand wins": 1, "the hands tie": 0, "the second hand wins": -1}


class Row(NamedTuple):
    case: Case
    given: Answer
    due: Answer


class Amount(NamedTuple):
    """What the wrong answers are said to share."""

    holds: Callable[[Row, str], bool]  # of a row, and the field that "it" means
    exact: bool = True  # it tells the whole wrong answer


class Share(NamedTuple):
    wrong: int | None  # None for all
    alike: int
    others_aside: bool


class Seen(NamedTuple):
    op: str
    fields: tuple[str, ...]
    cases: int
    at_least: bool
    traits: list[Trait]
    share: Share | None = None
    amount: Amount | None = None

    def has_traits(self, row: Row) -> bool:
        return row.case.op == self.op and all(trait(row.case, row.due) for trait in self.traits)

    def is_wrong(self, row: Row) -> bool:
        if row.case.op != self.op:
            return False
        # A wallet that ends up right is not wrong, even if the lines do not add up to it.
        fields = (field for field in self.fields if field != "wallet" or row.given["net"] != row.due["net"])
        return any(value(row.given, field) != value(row.due, field) for field in fields)

    def has_amount(self, row: Row) -> bool:
        return not self.amount or self.amount.holds(row, self.fields[0])

    def in_play(self, case: Case) -> bool:
        """Whether the thing that is wrong has a part in the case."""
        return self.op != "settle" or any(f in ("net", "wallet") or stake(case, f) for f in self.fields)


def _opening(op: str | None, names: str, at_least: str | None, count: str, traits: str | None) -> Seen:
    sums = {"the total": "net", "the change in the wallet": "wallet"}
    fields = [_FIELD_OF[op]] if op else [sums.get(name) or line_of(name) for name in names.split(" or ")]
    return Seen(op or "settle", (*fields,), number(count), bool(at_least), TRAITS.read_list(traits) if traits else [])


def _is(due: object) -> Amount:
    return Amount(lambda row, it: row.given[it] == due)


def _off(subject: str, way: str, by: Callable[[Case], int] | None = None) -> Amount:
    def holds(row: Row, it: str) -> bool:
        field = it if subject == "it" else "net"
        excess: int = (value(row.given, field) - value(row.due, field)) * (1 if way == "high" else -1)
        return excess == by(row.case) if by else excess > 0

    return Amount(holds, exact=by is not None)


def _renamed(words: str) -> Amount:
    slips = (each.split(" is named ") for each in items(words))
    taken = {category_of(was): category_of(now) for was, now in slips}
    return Amount(lambda row, it: row.given[it] == taken.get(row.due[it]))


def _as_if(name: str, how: str) -> Amount:
    line = line_of(name)

    def holds(row: Row, _: str) -> bool:
        won = row.due[line]
        paid = {"were lost": -stake(row.case, line), "paid nothing": 0, "paid twice what is due": 2 * won}
        return bool(row.given["net"] == row.due["net"] - won + paid.get(how, won // 2))

    return Amount(holds)


OPENINGS = Table[Seen](
    {
        "(?:the answer of `(classify|qualifies|compare)`|<any>) is wrong in (at least )?<n> (?:case|round)s?"
        "(?:, in (?:each of )?which <any>)?": _opening
    }
)
_THAT = "(other findings aside, )?that is"
_OFF = "(it|the total) is too (high|low)"
_AMOUNTS = Table[Amount](
    {
        "it is named <category>": lambda name: _is(category_of(name)),
        "it is said (not )?to qualify": lambda negated: _is(not negated),
        f"({'|'.join(_COMPARISONS)})": lambda words: _is(_COMPARISONS[words]),
        "it <fate>": lambda fate: Amount(lambda row, it: row.given[it] == multiple_of(fate) * stake(row.case, it)),
        "it (wins|loses) <money>": lambda way, amount: _is(number(amount) * (1 if way == "wins" else -1)),
        "the total is right": lambda: Amount(lambda row, _: row.given["net"] == row.due["net"], exact=False),
        "((?:<category?> is named <category?>(?:, | and )?)+)": _renamed,
        "it is half of what is due": lambda: Amount(lambda row, it: row.given[it] == row.due[it] // 2),
        "the total is half of what is due": lambda: Amount(lambda row, _: row.given["net"] == row.due["net"] // 2),
        "the total is as if <line> (were lost|paid nothing|paid half of what is due|paid twice what is due)": _as_if,
        "it is twice what is due": lambda: Amount(lambda row, it: row.given[it] == 2 * row.due[it]),
        "the total is twice what is due": lambda: Amount(lambda row, _: row.given["net"] == 2 * row.due["net"]),
        f"{_OFF} by (?:<n> times )?<line> stake": lambda subject, way, times, name: _off(
            subject, way, lambda case: number(times or "1") * stake(case, line_of(name))
        ),
        f"{_OFF} by <money>": lambda subject, way, amount: _off(subject, way, lambda _: number(amount)),
        _OFF: _off,
    }
)
_FURTHER = Table[Share | Amount](
    {
        f"{_THAT} (?:all|<n>) of the <n> (?:such )?(?:case|round)s seen": lambda aside, wrong, alike: Share(
            number(wrong) if wrong else None, number(alike), bool(aside)
        ),
        f"{_THAT} the only such (?:case|round) seen": lambda aside: Share(None, 1, bool(aside)),
        "(?:in each|there), <any>": _AMOUNTS.read,
    }
)


def read_seen(text: str) -> Seen:
    first, *rest = sentences(text)
    seen = OPENINGS.read(first)
    for sentence in rest:
        meaning = _FURTHER.read(sentence)
        if seen.share if isinstance(meaning, Share) else seen.amount:
            raise Unread(sentence)
        seen = seen._replace(share=meaning) if isinstance(meaning, Share) else seen._replace(amount=meaning)
    return seen


def check_seen(seen: Seen, rows: Sequence[Row], wrong: Sequence[Row], alone: bool) -> list[str]:
    """Returns the counts that are a few out, so that they hide no worse untruth.

    `wrong` has the rows that are not as due. `alone` is whether no other finding could own some of them.
    """
    miscounts = []

    def tally(said: int, found: int, what: str) -> None:
        if said != found:
            miscounts.append(f"{what}: {found:,}, not {said:,}")
            require(abs(said - found) <= _A_FEW, miscounts[-1])

    wrong = [row for row in wrong if seen.is_wrong(row)]
    alike = [row for row in wrong if seen.has_traits(row)]
    fitting = [row for row in alike if seen.has_amount(row)]
    require(fitting, "no wrong case is as it says")
    if alone and (stray := next((row for row in wrong if not seen.has_traits(row)), None)):
        require(seen.at_least, f"{stray.case} is wrong too, without those traits")
    all_its_own = alone or (seen.share and not seen.share.others_aside)
    if all_its_own and (stray := next((row for row in alike if not seen.has_amount(row)), None)):
        raise Untrue(f"{stray.case} gives {stray.given}")
    if len(fitting) < seen.cases or (all_its_own and not seen.at_least):
        tally(seen.cases, len(fitting), "wrong cases that are as it says")
    if share := seen.share:
        require((share.wrong or share.alike) == seen.cases, "its two counts disagree")
        such = [row for row in rows if seen.has_traits(row)]
        counts = len(such), sum(seen.in_play(row.case) for row in such)  # a reader might count either
        tally(share.alike, min(counts, key=lambda count: abs(count - share.alike)), "such cases seen")
    return miscounts
