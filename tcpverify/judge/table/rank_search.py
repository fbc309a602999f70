"""Finds whatever could be a card's rank in a message. Most of it is not; `leaks` tells which is."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from tcpverify.game.cards import RANK_NAMES, RANKS

MOST_PARTS = 2_000  # values and ranks in one message
_LONGEST_KEY = 40
_RANK_OF = {name: rank for names in (RANKS.lower(), RANK_NAMES) for rank, name in enumerate(names)}
_RANK_OF |= {"10": 8, "0": 8, "11": 9, "12": 10, "13": 11, "14": 12, "1": 12, "deuce": 0}
_RANK = "1[0-4]|[0-9tjqka]"
_SUIT = "(?:clubs?|diamonds?|hearts?|spades?|[cdhs\u2660-\u2667])"
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        f"({_RANK})(?:[ _-]of[ _-]|[ _:-])?{_SUIT}",
        f"{_SUIT}\ufe0f?[ _:-]?0?({_RANK})",
        f"({'|'.join(RANK_NAMES)}|deuce)",
        "(?<![a-z0-9])([tjqka]|10|[2-9])(?![a-z0-9])",
    )
]
_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]{1,2}(?![a-z0-9])")
_PICTURE = re.compile("[\U0001f0a1-\U0001f0de]")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}={0,2}")
_CARD_KEY = f"(?:(?:{_RANK}|{'|'.join(RANK_NAMES)})(?:[_-]of)?[_-]?{_SUIT}|{_SUIT}[_-]?(?:{_RANK}))+$"
_PLAIN_KEY = re.compile(f"(?!{_CARD_KEY})[a-z_()-]+[0-9]?", re.IGNORECASE)

Place = tuple[str, int, int]  # the path, the way of reading it, and which such reading in that text


class TooLong(Exception):
    pass


def ranks_in(message: Any) -> Iterator[tuple[Place, int]]:
    """Raises TooLong past MOST_PARTS."""
    stack, parts = [("", message)], 0
    while stack:
        path, value = stack.pop()
        readings: tuple[tuple[int, int, int], ...] = ()
        if isinstance(value, dict):
            for n, (key, inner) in enumerate(value.items()):
                if len(key) <= _LONGEST_KEY and _PLAIN_KEY.fullmatch(key):
                    stack.append((f"{path}.{key}", inner))
                else:  # a key that may be a card, or an id that differs each round
                    stack += [(f"{path}.(key {n})", key), (f"{path}.({n})", inner)]
        elif isinstance(value, list):
            stack += [(f"{path}[{n}]", inner) for n, inner in enumerate(value)]
        elif isinstance(value, str):
            if (inner := _unwrapped(value)) is not None:
                stack.append((path, inner))
            readings = _in_text(value.lower())
        elif isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= 59:
            readings = _in_number(value, 0)
        parts += 1 + len({(min(way, 5), n) for way, n, _ in readings})
        if parts > MOST_PARTS:
            raise TooLong
        for way, n, rank in readings:
            yield (path, way, n), rank


def _unwrapped(text: str) -> Any:
    """JSON or base64 inside a string."""
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        if text.startswith(("{", "[")):
            return msgspec.json.decode(text)
        if _BASE64.fullmatch(text):
            inner = base64.b64decode(text + "==", altchars=b"-_").decode()
            return inner if inner.isprintable() else None
    return None


@lru_cache(256)
def _in_text(text: str) -> tuple[tuple[int, int, int], ...]:
    found = [
        (way, n, _RANK_OF[name])
        for way, spelling in enumerate(_SPELLINGS)
        for n, name in enumerate(spelling.findall(text))
    ]
    for n, picture in enumerate(_PICTURE.findall(text)):
        face = ord(picture) % 16  # Unicode has a knight between jack and queen
        found.append((4, n, (face - 2 - (face > 12)) % 13))
    for n, digits in enumerate(_NUMBER.findall(text)):
        found += _in_number(int(digits), n)
    return tuple(found)


@lru_cache(256)
def _in_number(number: int, n: int) -> tuple[tuple[int, int, int], ...]:
    """Counted by suit or by rank, from 0, 1 or face value, with the ace first or last."""
    ranks = (number, number - 1, number - 2, number // 4, number // 4 - 1, number // 4 - 2)
    ranks += ((number - 1) // 4, (number - 1) // 4 - 1)  # type: ignore[assignment]
    return tuple((5 + way, n, rank % 13) for way, rank in enumerate(ranks))
