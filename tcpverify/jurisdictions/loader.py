"""Reads jurisdictions' files: those built in, and a lab's own."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import get_args

from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.figures import share_of
from tcpverify.game.values import Section, Value, snake_case, suggest
from tcpverify.jurisdictions.groups import GROUPS, RECORDS, tests_the_cards
from tcpverify.result.jurisdiction import Clause, Jurisdiction, ReadFrom

FORMAT = 1
MAX_NAME, MAX_TEXT = 80, 400  # characters
_FOLDER = Path(__file__).parent
_OF_THE_REPORT = "iso-17025"
_LEVEL = re.compile(r"(?<![0-9.,])(9[0-9](?:[.,][0-9]{1,12})?) ?(?:%|per ?cent)")
_KEYS = ("format", "name", "read_from", "minimum_return", "confidence", "clauses")
_CLAUSE_KEYS = ("cite", "asks", "read_from", "checks", "can_only_fail")


def built_in_codes() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml") if path.stem != _OF_THE_REPORT)


def load_jurisdictions(names: Sequence[str]) -> list[Jurisdiction]:
    """Each name is a built-in code, or the path of a lab's file. One given twice counts once. Raises InputError."""
    loaded: dict[str, Jurisdiction] = {}
    for jurisdiction in map(_load, names):
        loaded.setdefault(jurisdiction.sha256 or jurisdiction.code, jurisdiction)
    return list(loaded.values())


def built_in_jurisdictions() -> list[Jurisdiction]:
    return sorted(map(_built_in, built_in_codes()), key=lambda each: each.name.casefold())


def as_worded_today(stored: Jurisdiction) -> Jurisdiction:
    """A built-in one gets today's clauses, so that a mended clause is not drawn wrong again from an old result."""
    if stored.sha256 or stored.source not in built_in_codes():
        return stored
    today = _built_in(stored.source)
    return today if (today.minimum_return, today.confidence) == (stored.minimum_return, stored.confidence) else stored


def report_standard() -> Jurisdiction:
    """The clauses about the report itself, which every report shows."""
    return _built_in(_OF_THE_REPORT)


def _load(name: str) -> Jurisdiction:
    code, codes = _hyphenated(name), built_in_codes()
    if code in codes:
        if os.path.isfile(name):
            raise InputError(
                f"{name}: both a built-in jurisdiction and a file here. "
                f"Write ./{name} for the file, or rename it to use the built-in one."
            )
        return _built_in(code)
    if not os.path.exists(name):
        raise InputError(
            f"{name or 'An empty name'}: no such file or built-in jurisdiction. "
            f"{suggest('gb' if code == 'uk' else code, codes)} Or give the path of a TOML file."
        )
    try:
        data = document.read_bytes(Path(name), "a jurisdiction")
        return _jurisdiction(data, Path(name).stem, name, hashlib.sha256(data).hexdigest())
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


@cache
def _built_in(code: str) -> Jurisdiction:
    return _jurisdiction((_FOLDER / f"{code}.toml").read_bytes(), code, code, "")


def _hyphenated(word: str) -> str:
    return snake_case(word).replace("_", "-")


def _jurisdiction(data: bytes, code: str, source: str, sha256: str) -> Jurisdiction:
    table = document.parse(data)
    # First, since a later format's new keys are not misspellings.
    stated = Value({key: raw for key, raw in table.items() if snake_case(key) == "format"}).section(["format"])
    if "format" in stated and (number := stated["format"].whole(1, 9999)) > FORMAT:
        stated["format"].refuse(f"this tcpverify reads format {FORMAT}, not {number}. Upgrade tcpverify.")
    top = Value(table).section(_KEYS)
    return Jurisdiction(
        code=code,
        name=_short(top.need("name", '"Malta"'), MAX_NAME),
        source=source,
        sha256=sha256,
        minimum_return=_floor(top["minimum_return"]) if "minimum_return" in top else None,
        confidence=_confidence(top["confidence"]) if "confidence" in top else None,
        clauses=_clauses(top),
    )


def _short(value: Value, most: int) -> str:
    if len(text := value.text()) > most:
        value.refuse(f"has {len(text):,} characters. Keep at most {most}.")
    return text


def _floor(value: Value) -> str:
    if not 0 < share_of(printed := value.percentage()) <= 1:
        value.refuse(f'cannot be {value.shown}. Write a return above 0% and up to 100%, such as "85%".')
    return printed


def _confidence(value: Value) -> str:
    if not 50 <= 100 * share_of(printed := value.percentage()) < 100:
        value.refuse(f'cannot be {value.shown}. Write a confidence level from 50% and below 100%, such as "99%".')
    return printed


def _clauses(top: Section) -> tuple[Clause, ...]:
    if not (entries := top.entries("clauses")):
        top.table.child("clauses").refuse("missing. Add a [[clauses]] table for each, with cite, asks and checks.")
    usual = top["read_from"].choice(get_args(ReadFrom)) if "read_from" in top else None
    return tuple(_clause(entry.section(_CLAUSE_KEYS), usual, top) for entry in entries)


def _clause(keys: Section, read_from: ReadFrom | None, top: Section) -> Clause:
    cite = keys.need("cite", '"4.7.1"')
    if isinstance(cite.raw, document.Printed) or type(cite.raw) is int:  # such as 4.26, with no quotes
        cite = Value(cite.shown, cite.key)
    if "read_from" in keys or not read_from:
        read_from = keys.need("read_from", '"original"').choice(get_args(ReadFrom))
    checks = tuple(dict.fromkeys(map(_check, keys.entries("checks"))))
    if "rtp.floor" in checks and "minimum_return" not in top:
        keys["checks"].refuse('rtp.floor needs a floor. Add one above the clauses: minimum_return = "85%"')
    asks = keys.need("asks", '"The shuffle has no bias."')
    if any(map(tests_the_cards, checks)):
        _refuse_another_level(asks, top)
    return Clause(
        cite=_short(cite, MAX_NAME),
        asks=_short(asks, MAX_TEXT),
        read_from=read_from,
        checks=checks,
        can_only_fail="can_only_fail" in keys and keys["can_only_fail"].flag(),
    )


def _refuse_another_level(asks: Value, top: Section) -> None:
    """A tick would otherwise stand beside a level that was not applied."""
    named = [f"{figure.replace(',', '.')}%" for figure in _LEVEL.findall(asks.text())]
    if named and not ("confidence" in top and share_of(top["confidence"].percentage()) in map(share_of, named)):
        asks.refuse(f'names a level, {named[0]}. Add it above the clauses: confidence = "{named[0]}"')


def _check(value: Value) -> str:
    groups = [*GROUPS, *RECORDS]
    if (name := _hyphenated(value.text())) in groups:
        return name
    from tcpverify.judge.checks.registry import all_checks  # slow to import

    ids = [check.id for check in all_checks()]
    if name not in ids:
        close = suggest(name, groups + ids).partition("Use one of")[0]
        value.refuse(f"{value.shown} is no check or group. {close}Use a check's id, or one of: {', '.join(groups)}.")
    return name
