"""Reads the file that describes a server's API, and refuses every mistake that can be seen without the server."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from tcpverify.engines.api.expressions import Expression
from tcpverify.engines.api.notation import DECLARATIONS, STACKED, Cards, Money
from tcpverify.engines.api.steps import STEPS, Step, read_headers, read_number, read_step
from tcpverify.engines.api.templates import Text, fill_json, texts_in
from tcpverify.evidence.offer import Stakes
from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.values import Section, Value, snake_case, suggest
from tcpverify.game.wagers import WAGERS

FORMAT = 1
_TOP_KEYS = ("format", "name", "version", "url", "wagers", "stakes", *DECLARATIONS, "headers", "limits", *STEPS)
_SESSIONS, _MOST_SESSIONS = 4, 64


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str
    version: str
    url: str
    wagers: tuple[str, ...]
    stakes: Stakes
    cards: Cards
    money: Money
    steps: dict[str, Step]
    common_headers: dict[str, Text]  # each step has these among its own
    environment: dict[str, str]  # by placeholder, such as env:TOKEN
    of_the_round: frozenset[str]  # the kept values that belong to one round; the others last for a session
    tokens: frozenset[str]  # those that may be credentials
    requests_per_second: float | None
    total_stake: int | None
    sessions: int


def read_description(path: Path) -> Description:
    """Raises InputError, whose message is to follow the file's name."""
    raw = document.parse(document.read_bytes(path, "a description"))
    # First, since a later format's new keys are not misspellings.
    for key, version in raw.items():
        if snake_case(key) == "format" and (number := Value(version, key).whole(1, 9999)) > FORMAT:
            raise InputError(f"{key}: this tcpverify reads format {FORMAT}, not {number}. Upgrade tcpverify.")
    top = Value(raw).section(_TOP_KEYS)
    top.need("format", str(FORMAT))
    url, wagers = Text(top.need("url", '"http://127.0.0.1:8080"')), _wagers(top)
    cards, money, common = Cards(top), Money(top), read_headers(top)
    for name in ("deal", "play", "fold") if "ante" in wagers else ("deal",):
        if name not in top:
            raise InputError(f'{name}: missing. Add a [{name}] table with its request, such as: post = "/{name}"')
    steps = {name: read_step(top[name], name) for name in STEPS if name in top}
    requests = [each for step in steps.values() for each in step.with_poll]
    _add_common_headers(requests, common)
    _check_names([url], (), requests)
    _check_order(steps, requests)
    _check_round(steps, wagers, money)
    if "stack" in steps:
        _check_stack(steps["stack"], cards, requests)
    environment = _environment([url, *(text for step in requests for text in step.texts)])
    kept = {name for step in requests for name in step.keep}
    of_the_session = {name for step in ("open", "top_up", "stack") if step in steps for name in steps[step].keep}
    in_headers = texts_in([[step.headers, step.cookies] for step in requests])
    limits = top.section("limits", ("requests_per_second", "total_stake", "sessions"))
    rate = limits.get("requests_per_second")
    return Description(
        name=top.text("name"),
        version="" if "version" not in top else _version(top["version"]),
        url=url.fill(environment),
        wagers=wagers,
        stakes=_stakes(top.section("stakes", Stakes.__struct_fields__)),
        cards=cards,
        money=money,
        steps=steps,
        common_headers=common,
        environment=environment,
        of_the_round=frozenset(kept - of_the_session),
        tokens=frozenset(of_the_session | {name for text in in_headers for name in text.names}),
        requests_per_second=read_number(rate, "requests") if rate else None,
        total_stake=limits["total_stake"].stake() if "total_stake" in limits else None,
        sessions=_sessions(limits, steps),
    )


def _version(value: Value) -> str:
    return value.shown if isinstance(value.raw, int | document.Printed) else "" if value.raw == "" else value.text()


def _wagers(top: Section) -> tuple[str, ...]:
    listed = top.need("wagers", '["ante", "pair_plus"]')
    wagers = {item.choice(list(WAGERS)) for item in listed.items()}
    if not wagers:
        listed.refuse('is empty. List the bets that the server takes, such as ["ante", "pair_plus"].')
    return tuple(wager for wager in WAGERS if wager in wagers)


def _stakes(given: Section) -> Stakes:
    stakes = Stakes(**{name: value.stake() for name, value in given.items()})
    if stakes.min > stakes.max:
        given.table.refuse(f"min ({stakes.min:,}) is above max ({stakes.max:,}). Give both, in minor units.")
    return stakes


def _sessions(limits: Section, steps: dict[str, Step]) -> int:
    if "sessions" not in limits:
        return _SESSIONS if "open" in steps else 1
    sessions = limits["sessions"].whole(1, _MOST_SESSIONS)
    if sessions > 1 and "open" not in steps:
        limits["sessions"].refuse("must be 1 with no [open] step, as every session would use the same wallet.")
    return sessions


def _add_common_headers(requests: list[Step], common: dict[str, Text]) -> None:
    for step in requests:
        # A header that carries what [open] keeps cannot go with [open] itself.
        unknown = step.keep.keys() if step.key.lower() == "open" else set()
        step.headers = {name: text for name, text in common.items() if not unknown & set(text.names)} | step.headers
        step.names = {name for text in step.texts for name in text.names}


def _check_order(steps: dict[str, Step], requests: list[Step]) -> None:
    """Refuses a placeholder that has no value yet when its step is sent."""

    def kept(name: str) -> list[str]:
        return [each for step in (steps[name].with_poll if name in steps else ()) for each in step.keep]

    in_a_round = [*kept("open"), *WAGERS]
    known = {
        "open": ["balance"],
        "top_up": [*kept("open"), "amount", "balance"],
        "stack": [*kept("open"), *STACKED],
        "deal": in_a_round,
        **{decision: [*in_a_round, *kept("deal")] for decision in ("play", "fold")},
    }
    for name, step in steps.items():
        _check_names(list(step.texts), [*known[name], "request_id"], requests)
        if step.poll:
            _check_names(list(step.poll.texts), [*known[name], *step.keep, "request_id"], requests)


def _check_names(texts: list[Text], known: Collection[str], requests: list[Step]) -> None:
    for text in texts:
        for name in text.names:
            if name.startswith("env:") or name.removesuffix("?") in known:
                continue
            if keepers := [step.key for step in requests if name in step.keep]:
                text.value.refuse(f"{{{name}}} is used before it is kept, which is in [{keepers[0]}].")
            text.value.refuse(f"{{{name}}} has no value here. {suggest(name, [*known, 'env:NAME'])}")


def _check_round(steps: dict[str, Step], wagers: tuple[str, ...], money: Money) -> None:
    deal = steps["deal"]
    for wager in wagers:
        if not deal.names & {wager, f"{wager}?"}:
            raise InputError(f"deal: never sends {{{wager}}}. Put it in the request, or take {wager} out of `wagers`.")
    if "ante" in wagers and _request(steps["play"]) == _request(steps["fold"]):
        raise InputError("fold: sends the same request as [play]. Give each its own path or body.")
    for name in ("play", "fold") if "ante" in wagers else ("deal",):
        if not (steps[name].balance or steps[name].payouts is not None):
            raise InputError(f"{name}: does not show what was paid. Add `balance`, the wallet after it, or `payouts`.")
    for name, step in steps.items():
        staked = [wager for wager in wagers if name != "deal" or wager != "ante"]
        if isinstance(step.payouts, Expression):
            if money.hides_losses((*staked, *["play"] * (name == "play"))):
                raise InputError(f"{step.payouts.key}: under this payout_format a total hides losses. Give each line.")
        elif step.payouts is not None:
            needed = [*staked, *["play"] * (name == "play" and money.hides_losses(("ante", "play")))]
            if missing := [line for line in needed if line not in step.payouts]:
                raise InputError(f"{name}.payouts.{missing[0]}: missing. Add it, or give one expression for the total.")
            for (one, path), (other, same) in combinations(step.payouts.items(), 2):
                if path.text == same.text and not path.text.startswith("`"):
                    raise InputError(f"{same.key}: is the same as {one}. Give {other} its own path, or leave it out.")


def _check_stack(stack: Step, cards: Cards, requests: list[Step]) -> None:
    for who in ("player", "dealer"):
        whole, *each = (name for name in STACKED if name.startswith(who))
        if whole not in stack.names and not stack.names.issuperset(each):
            raise InputError(f"stack: never sends the {who}'s hand. Put {{{whole}}} in the request, or each card.")
    for step in requests:
        for name, path in step.keep.items():
            if name in STACKED:
                raise InputError(f"{path.key}: {{{name}}} has a meaning in [stack]. Keep the value under another name.")
    if not cards.can_be_written:
        raise InputError('card_fields: [stack] must write cards, so give each part plain keys, such as "suit.name".')


def _request(step: Step) -> object:
    parts = [step.path, step.query, step.headers, step.cookies, step.form, step.json]
    return step.method, fill_json(parts, {name: f"{{{name}}}" for text in texts_in(parts) for name in text.names})


def _environment(texts: list[Text]) -> dict[str, str]:
    values = {}
    for text in texts:
        for name in (name for name in text.names if name.startswith("env:")):
            values[name] = os.environ.get(name[4:], "").strip()
            if not values[name]:
                text.value.refuse(f"the environment variable {name[4:]} is not set, or is empty. Set it.")
            if not values[name].isprintable():
                text.value.refuse(f"the environment variable {name[4:]} holds a line break or a control character.")
    return values
