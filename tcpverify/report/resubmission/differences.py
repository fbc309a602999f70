"""A result's rules, returns, item and coverage as named facts, and those that differ between two results."""

import re
from collections.abc import Callable, Iterator

import msgspec

from tcpverify.game.figures import counted, listed, money
from tcpverify.game.wagers import wager_label
from tcpverify.game.wording import rules_in_words
from tcpverify.report import summary
from tcpverify.report.depth import depth_of
from tcpverify.result.comparison import Change
from tcpverify.result.model import Result

# Each is its name, its words, and what is compared, since two returns that differ can print alike.
Facts = Iterator[tuple[str, str, object]]


def between(facts: Callable[[Result], Facts], old: Result, new: Result) -> list[Change]:
    before, now = ({name: rest for name, *rest in facts(each)} for each in (old, new))
    absent = ["", None]
    pairs = {name: (before.get(name, absent), now.get(name, absent)) for name in before | now}
    return [
        Change(what=name, old=str(one[0]), new=str(other[0]))
        for name, (one, other) in pairs.items()
        if one[1] != other[1]
    ]


def narrowed(change: Change) -> Change:
    """Returns the change without the clauses that its two wordings share, such as a pay table's other rows."""
    old, new = (re.split(r"(?<=[.;:]) ", words) for words in (change.old, change.new))
    was, now = (
        " ".join(each for each in one if each not in other).rstrip(".;") for one, other in ((old, new), (new, old))
    )
    return Change(what=change.what, old=was, new=now) if was or now else change


def _plain(name: str, words: str) -> Facts:
    if words:
        yield name, words, words


def rules(result: Result) -> Facts:
    if not result.spec:
        return
    spec = result.spec.content
    for heading, words in rules_in_words(spec):
        yield from _plain(heading, words)
    for wager in dict.fromkeys(claim.wager for claim in spec.claims):
        claims = [claim for claim in spec.claims if claim.wager == wager]
        name = f"Printed return{f' of {wager_label(wager)}' if wager else ''}"
        yield name, listed([claim.printed for claim in claims]), claims
    if spec.examples:
        yield "Worked examples", counted(len(spec.examples), "example"), msgspec.to_builtins(spec.examples)


def returns(result: Result) -> Facts:
    for row in (row for row in result.returns if row.basis == "initial"):
        for whose, figure in (("the rules", row.spec), ("the engine", row.engine)):
            words = summary.as_percent(figure, 4) if figure else "not established"
            yield f"{wager_label(row.wager)}, by {whose}", words, figure or ""


def item(result: Result) -> Facts:
    yield from _plain("Game", result.spec.content.name if result.spec else "")
    yield from _plain("Specification", result.spec.sha256 if result.spec else "")
    yield from _plain("Engine", summary.engine_name(result))
    for file in result.engine.files if result.engine else ():
        yield from _plain(file.path, file.sha256)
    for data in result.inputs:
        yield from _plain(data.name, data.sha256)
    for attached in result.help_text:
        yield from _plain(f"Help text {attached.path}", attached.sha256)


def coverage(result: Result) -> Facts:
    engine = result.engine
    yield from _plain("Depth of evidence", depth_of(result).level)
    yield from _plain("Profile", result.profile)
    yield from _plain("Scope", ", ".join(result.scope))
    yield from _plain("Jurisdictions", ", ".join(sorted(each.code for each in result.jurisdictions)))
    for each in result.jurisdictions:
        yield from _plain(f"Floor on return, {each.name}", each.minimum_return or "")
        yield from _plain(f"Jurisdiction's file {each.source}", each.sha256)
    yield from _plain("Requests offered", ", ".join(engine.ops if engine else ()))
    yield from _plain("Wagers offered", ", ".join(map(wager_label, engine.wagers if engine else ())))
    if engine and engine.stakes_used and result.evidence == "probed":
        yield from _plain("Stakes tried", " to ".join(map(money, engine.stakes_used)))
    yield from _plain("Step between stakes", money(engine.stake_step) if engine and engine.stake_step else "")
    yield from _plain("Rounds observed", f"{result.observed.rounds:,}" if result.observed else "")
    yield from _plain("Tool", f"tcpverify {result.tool_version}")
    for check in result.checks:
        tested = check.status in ("pass", "fail")
        yield from _plain(check.id, "tested" if tested else summary.STATUS_WORDS[check.status].lower())
