"""What the shapes of server have in common. A shape spells the game as an API, and describes that API."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from tests.servers.game import Game, Refusal
from tests.servers.planted import FAULTS, HABITS


class Request(NamedTuple):
    method: str
    path: list[str]
    query: dict[str, str]
    headers: Mapping[str, str]
    body: object  # JSON, with fractions as Decimal; a form's fields; or None


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


class Shape:
    """Each gives `answer(request)`, `refuse(refusal)` and `description(url)`."""

    step = 1
    built_in = frozenset()  # habits that it always has
    unsupported = frozenset()  # what it cannot have, or what no client of it could see
    environment = ()  # the variables that its description needs, as pairs

    def __init__(self, names, settings):
        if wrong := set(names) - self.supported():
            raise ValueError(f"{type(self).__name__} does not support {', '.join(sorted(wrong))}.")
        self.game = Game(self.built_in | set(names), settings, self.step)

    @classmethod
    def supported(cls):
        return (HABITS.keys() | FAULTS.keys()) - cls.unsupported

    def heading(self, url):
        rules = self.game.rules
        stakes = f"{{ min = {rules.min}, max = {rules.max}, step = {self.step} }}"
        wagers = ", ".join(f'"{wager}"' for wager in rules.wagers)
        return f'format = 1\nurl = "{url}"\nwagers = [{wagers}]\nstakes = {stakes}\n'


def at(value, *keys):
    try:
        for key in keys:
            value = value[key]
    except (KeyError, IndexError, TypeError):
        raise Refusal(400, f"The request has no {'.'.join(map(str, keys))}.") from None
    return value


def typed(value, *kinds):
    """Servers are strict, so that a client which sends "5" for 5 is noticed."""
    if type(value) not in kinds:
        raise Refusal(400, f"{value!r} is of the wrong type.")
    return value


def number_in(text):
    if not re.fullmatch("[0-9]{1,18}", text):
        raise Refusal(400, f"{text!r} is no id.")
    return int(text)


def minor_units(major):
    if not re.fullmatch(r"-?[0-9]{1,24}(\.[0-9]{1,2})?", str(major)):
        raise Refusal(400, f"{major!r} is no amount.")
    return int(Decimal(major) * 100)


def without_nulls(**fields):
    return {key: value for key, value in fields.items() if value is not None}
