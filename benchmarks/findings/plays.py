"""Tests the sentence on what the engine plays, and its overall returns."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.findings.cases import answer, differ, fresh_cases
from benchmarks.findings.causes import CAUSES, holding_part
from benchmarks.findings.claim import Claim, Said
from benchmarks.findings.costs import for_any, near, points
from benchmarks.findings.hand_claims import best_three, in_order, least_hand, least_qualifying
from benchmarks.findings.pay_claims import ending, line_cap, odds, on_fold, unqualified_antes
from benchmarks.findings.subject import Subject
from benchmarks.findings.sums import PUBLISHED, Sums
from benchmarks.findings.words import RANK_OF, Table, category_of, items, line_of, number, require
from tcpverify.result.model import Played

Named = Mapping[str, Sequence[Claim]]  # by the id of each finding that names a cause truly
Test = Callable[[Subject, Named, Played], None]
_SPECS = Path(__file__).parents[2] / "specs"
_ROUNDING = Fraction(1, 10_000)


def _odds(prize: str, paid: str | None, table: str | None, due: str | None) -> Claim:
    line = line_of(table or "pair plus")
    return odds(line, category_of(prize), number(paid) if paid else -1, number(due) if due else None)


_DIFFERENCES = Table[Claim](
    {
        "<category> (?:pays <n> to 1|loses)(?: in <line>)?(?:, not <n>)?": _odds,
        "<category> pushes(?: in <line>)?": lambda prize, table: _odds(prize, "0", table, None),
        "hands rank (<category?>(?: over <category?>){5})": in_order,
        "<category> beats <category>": lambda low, high: CAUSES.read(f"{low} beats {high}; the rules rank it lower."),
        "three of a kind beats a straight flush as in teen patti and brag": lambda: CAUSES.read(
            "Three of a kind beats a straight flush; the rules rank it lower."
        ),
        r"(\w)-\w-\w is the best three of a kind": best_three,
        "the dealer qualifies with <hand>": least_hand,
        "a dealer who does not qualify returns both bets": lambda: unqualified_antes(0, 0, 0),
        "a dealer who does not qualify pays the ante only to a better hand": lambda: unqualified_antes(0, 0, 1),
        "a dealer who does not qualify still plays for the ante": lambda: unqualified_antes(-1, 0, 1),
        "the ante bonus needs a win or a dealer who does not qualify": lambda: CAUSES.read(
            "Ante Bonus is not paid when the hand ties or loses; the rules settle it by its pay table."
        ),
        "each line's win is capped at <money>": line_cap,
        "there is no ante bonus": lambda: CAUSES.read(
            "Ante Bonus is not paid on any hand; the rules settle it by its pay table."
        ),
        "a-2-3 is (the second-highest straight|the highest straight|no straight)": lambda place: CAUSES.read(
            f"A-2-3 counts as {place}; the rules make it the lowest straight."
        ),
        "the dealer always qualifies": lambda: least_qualifying(2),
        "the dealer qualifies with <rank>-high": lambda rank: least_qualifying(RANK_OF[rank]),
        "the (player|dealer) wins ties": lambda side: ending(("tie",), (1, 1) if side == "player" else (-1, -1)),
        "a fold loses <line>": lambda line: on_fold(line, "lost"),
    }
)


def _variant(name: str | None, differences: str) -> Test:
    claims = _DIFFERENCES.read_list(differences)

    def test(subject: Subject, named: Named, played: Played) -> None:
        for claim in claims:
            holding_part(subject, claim, [[claim], claims, [claim, *(each for own in named.values() for each in own)]])
        said = Said(subject.reading, claims).game
        if name:
            for line, table in tomllib.loads((_SPECS / f"{name}.toml").read_text())["pays"].items():
                require(said.rules.pays.get(line) == table, f"`{name}` has another {line}")
        if "That is not all" not in played.sentence:
            for case in fresh_cases(subject.engine, [subject.whole, said]):
                given, due = answer(subject.whole, case), answer(said, case)
                require(not differ(subject.engine, given, due), f"that is not all: {case} gives {given}")

    return test


def _is_a_setting(id: str, named: Named, played: Played) -> bool:
    """One that holds only for some ops is no setting."""
    return (
        id in named
        and all(claim.settable for claim in named[id])
        and not any("holds for" in s for s in played.unexplained)
    )


def _left_out(ids: str | None) -> Test:
    def test(_: Subject, named: Named, played: Played) -> None:
        for id in map(str.upper, items(ids)) if ids else ():
            require(not _is_a_setting(id, named, played), f"a spec can describe {id}")

    return test


def _no_setting(subject: Subject, named: Named, played: Played) -> None:
    _left_out(", ".join(named))(subject, named, played)


def _by_the_spec(subject: Subject, *_: object) -> None:
    require(not subject.wrong, f"{len(subject.wrong):,} answers were wrong")


_RETURN = Table[tuple[str, bool, Fraction, Fraction]](
    {
        r"(an estimated )?(-?<money?>)% on (ante and play|<line?>) \(the rules give <money>%\)": (
            lambda estimated, found, name, due: (
                line_of(name),
                not estimated,
                Fraction(number(found), 10_000),
                Fraction(number(due), 10_000),
            )
        )
    }
)


def _returns(words: str) -> Test:
    figures = _RETURN.read_list(words)

    def match(played: Played, sums: Sums) -> None:
        stored = {each.wager: Fraction(each.engine) - Fraction(each.spec) for each in played.returns}
        for wager, exact, found, due in figures:
            require(due * 10_000 == PUBLISHED[wager], f"the rules give another return on {wager}")
            require(abs(found - due - stored[wager]) <= _ROUNDING, f"another return on {wager} is stored")
            truths = sums.usual_changes[wager]
            holds = stored[wager] in truths if exact else any(near(stored[wager], truth) for truth in truths)
            require(holds, f"{wager} changes by {points(truths)}, not {points([stored[wager]])}")

    def test(subject: Subject, named: Named, played: Played) -> None:
        games = [subject.whole]
        # Figures that leave out some findings may be those of any part of the engine.
        if left_out := re.search("That leaves out (.*), which could not be sized", played.sentence):
            sized = [claim for id, claims in named.items() if id not in items(left_out[1]) for claim in claims]
            games = [Said(subject.reading, sized).game, *subject.parts.values(), subject.right]
        for_any(map(subject.sums, games), partial(match, played))

    return test


_IDS = r"(f\d+(?:(?:, | and )f\d+)*)"
PLAYS = Table[Test](
    {
        "this engine plays (?:`<any>`|a variant of the game): <any>": _variant,
        f"that is not all: it leaves out (?:{_IDS}|<n?> faults?)": _left_out,
        "none of its faults was shown to be another setting of the rules or pay tables": lambda: _no_setting,
        "in all that it was asked, this engine plays by the spec": lambda: _by_the_spec,
        "with a fair shuffle and the spec's best play, it returns <any>": _returns,
        f"that leaves out {_IDS}, which could not be sized": lambda _: lambda *_: None,  # `_returns` allows for it
    }
)
