"""Takes messages apart into columns: the values that one path held, round by round."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tcpverify.judge.leaks.spellings import CARD_KEY
from tcpverify.oracle.hands import Array

CONTAINERS = frozenset({list, dict})
DEEPEST = 32
MOST_ITEMS = 2_000  # in one list or object
_PLAIN_KEY = re.compile(f"(?!{CARD_KEY})[a-z_()-]{{1,40}}[0-9]?", re.IGNORECASE)
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}={0,2}")
_SIGNED_TOKEN = re.compile(r"eyJ[\w-]+\.([\w-]+)\.[\w-]*")


class SentColumn(NamedTuple):
    path: str
    rounds: Array  # [row], ascending
    values: list[Any]
    among: Array  # the rounds in which it could have been present


def decoded(message: bytes | str) -> Any:
    """Raises ValueError or RecursionError if it is not JSON that can be read."""
    try:
        return msgspec.json.decode(message)
    except (ValueError, msgspec.DecodeError):  # lone surrogates and huge numbers, which a browser would accept
        return json.loads(message, parse_int=str, parse_float=str, parse_constant=str)


@lru_cache(4096)
def is_plain(key: str) -> bool:
    """Whether a key names a field, rather than being a card or an id that differs each round."""
    return bool(_PLAIN_KEY.fullmatch(key))


def is_flat(values: list[Any]) -> bool:
    return CONTAINERS.isdisjoint(map(type, values))


def columns(column: SentColumn, depth: int = 0) -> Iterator[SentColumn | None]:
    """Yields the column and all within it that vary, and None for each that is too deep or too wide."""
    path, rounds, values, among = column
    constant = values.count(values[0]) == len(values)
    if len(values) < 2 or (constant and len(rounds) == len(among)):
        return
    yield column
    if constant:
        return
    inner = _within(rounds.tolist(), values)
    if inner is None or (inner and depth == DEEPEST):
        yield None
        return
    for step, held in inner.items():
        yield from columns(SentColumn(path + step, np.fromiter(held, np.intp), list(held.values()), rounds), depth + 1)


def _within(rounds: list[int], values: list[Any]) -> dict[str, dict[int, Any]] | None:
    """Returns what lies one step inside the values, by step and round; None if any holds too many items."""
    flat = is_flat(values)
    texts = {value for value in (set(values) if flat else values) if type(value) is str}
    unwrapped = {text: inside for text in texts if (inside := _unwrapped(text)) is not None}
    if flat and not unwrapped:
        return {}
    inner: defaultdict[int | str, dict[int, Any]] = defaultdict(dict)
    for at, value in zip(rounds, values, strict=True):
        if type(value) is str:
            if value in unwrapped:
                inner[""][at] = unwrapped[value]
        elif type(value) in CONTAINERS and len(value) > MOST_ITEMS:
            return None
        elif type(value) is list:
            for n, item in enumerate(value):
                inner[n][at] = item
        elif type(value) is dict:
            n = 0
            for key, item in value.items():
                if is_plain(key):
                    inner["." + key][at] = item
                else:
                    inner[f".(key {n})"][at], inner[f".({n})"][at] = key, item
                    n += 1
    return {f"[{step}]" if isinstance(step, int) else step: held for step, held in inner.items()}


def _unwrapped(text: str) -> Any:
    """JSON or base64 inside a string, or the body of a JSON web token."""
    with suppress(ValueError):
        if text.lstrip().startswith(("{", "[")):
            return decoded(text)
        if token := _SIGNED_TOKEN.fullmatch(text):
            return token[1]
        if _BASE64.fullmatch(text):
            inner = base64.b64decode(text + "==", altchars=b"-_").decode()
            return inner if "".join(inner.split()).isprintable() else None
    return None
