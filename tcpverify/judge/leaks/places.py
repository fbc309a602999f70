"""Reads a column in several ways. Each way is a place, which shows some of its tokens in each round.

What a round shows depends on its own message and on earlier ones alone, since a later one may tell its cards.
"""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from tcpverify.judge.leaks.columns import CONTAINERS, SentColumn, is_flat, is_plain
from tcpverify.judge.leaks.spellings import cards_in
from tcpverify.oracle.hands import Array

LONGEST_TEXT = 160  # bytes that are read by position
MOST_VALUES, MOST_MEMBERS = 128, 256  # tokens of one place; those that recur first are kept
_FEWEST_MEMBERS = 5  # fewer are read well enough by position
_FIRST_VALUES = 24  # which give the edges of the bins
_NUMERIC = re.compile(r"[$€£]?(-?[0-9][0-9,]{0,30}(\.[0-9]{1,30})?)")
_SPLITS: list[Callable[[str], list[str]]] = [  # a text's cards, characters, fields and words
    cards_in,
    list,
    re.compile(r"[^\s,;&|/<>]+").findall,
    re.compile(r"[A-Za-z]{3,}|[0-9]+").findall,
]


class Place(NamedTuple):
    wording: str  # what of the path it reads, as the start of a sentence's subject
    rounds: Array  # [row]
    shown: Array  # [row, token]
    crowded: bool = False  # whether a round shows many tokens


def coded(values: list[Any]) -> tuple[list[Any], Array]:
    """Returns the distinct values, and the number of each value among them [row]."""
    numbers = {value: n for n, value in enumerate(dict.fromkeys(values))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, values), np.intp, len(values))


def leaves(column: SentColumn) -> tuple[list[Any], Array]:
    """As `coded`, with each list or object reduced to its length."""
    if is_flat(column.values):
        return coded(column.values)
    return coded([(len(value),) if type(value) in CONTAINERS else value for value in column.values])


def earlier(codes: Array) -> Array:
    """Returns [row]: the last row before it with the same code, or -1."""
    order, last = np.argsort(codes, kind="stable"), np.full(len(codes), -1)
    same = codes[order[1:]] == codes[order[:-1]]
    last[order[1:][same]] = order[:-1][same]
    return last


def places(column: SentColumn, distinct: list[Any], codes: Array, balance: Array, stake: Array) -> Iterator[Place]:
    """`distinct` and `codes` are the column's `leaves`; `balance` and `stake` are by round."""
    if len(column.rounds) < len(column.among):
        yield _one_of("the presence of ", column.among, np.isin(column.among, column.rounds))
    yield _one_of("", column.rounds, codes)
    for read, take_apart in ((_as_number, _numbers), (_as_text, _texts)):
        readings = [read(value) for value in distinct]
        if (rows := np.array([each is not None for each in readings])[codes]).any():
            yield from take_apart(
                column.rounds[rows], [readings[code] for code in codes[rows].tolist()], balance, stake
            )
    if any(type(value) is tuple and value[0] >= _FEWEST_MEMBERS for value in distinct):
        yield from _members(column.rounds, [_items(value) for value in column.values])


def _recurring(codes: Array, most: int) -> Array:
    """Returns the rows at which the first `most` codes to come twice do so."""
    last = earlier(codes)
    return np.flatnonzero((last >= 0) & (last[last] < 0))[:most]


def _one_of(wording: str, rounds: Array, codes: Array) -> Place:
    return Place(wording, rounds, codes[:, None] == codes[_recurring(codes, MOST_VALUES)])


def _as_number(value: object) -> float | None:
    if isinstance(value, str) and (match := _NUMERIC.fullmatch(value)):
        return (float if match[2] else int)(match[1].replace(",", ""))
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _as_text(value: object) -> str | None:
    """The shortest texts are read well enough whole."""
    return value if isinstance(value, str) and len(value) > 2 else None


def _numbers(rounds: Array, numbers: list[Any], balance: Array, stake: Array) -> Iterator[Place]:
    size = np.array([number if abs(number) < 1e30 else 1e30 for number in numbers], float)
    balance, stake = balance[rounds], stake[rounds]
    yield _one_of("the sign of ", rounds, np.sign(size))
    edges = np.sort(size[:_FIRST_VALUES])[1::3]
    yield _one_of("the size of ", rounds[_FIRST_VALUES:], np.searchsorted(edges, size[_FIRST_VALUES:]))
    yield _one_of("the ratio to the stake of ", rounds, np.round(size / stake, 6))
    for gain in (size - balance, np.round(100 * size) - balance):  # in minor units, or major
        yield _one_of("the difference from the balance of ", rounds, np.sign(gain))
        near = np.abs(gain) <= 10 * stake
        yield _one_of("the difference from the balance of ", rounds[near], np.round(gain / stake, 6)[near])
    large = [row for row, number in enumerate(numbers) if type(number) is int and abs(number) >= MOST_VALUES]
    if large:
        whole = np.array([numbers[row] % 2**64 for row in large], np.uint64)[:, None]
        bits = whole >> np.arange(64, dtype=np.uint64) & 1 == 1
        yield Place("the bits of ", rounds[large], np.hstack([bits, ~bits]), crowded=True)
        yield _by_position("the digits of ", rounds[large], whole // 10 ** np.arange(20, dtype=np.uint64) % 10)


def _texts(rounds: Array, texts: list[Any], balance: Array, stake: Array) -> Iterator[Place]:
    yield _one_of("the length of ", rounds, np.array([len(text) for text in texts]))
    starts = np.array([text.encode(errors="replace")[:LONGEST_TEXT] for text in texts])
    letters = starts.view(np.uint8).reshape(len(texts), -1)
    for start in range(0, letters.shape[1], 16):  # a few at a time, to bound the memory
        yield _by_position("the characters of ", rounds, letters[:, start : start + 16])
    if rows := [row for row, text in enumerate(texts) if len(text) > _FEWEST_MEMBERS]:
        for split in _SPLITS:
            parts = {text: split(text) for text in {texts[row] for row in rows}}
            yield from _members(rounds[rows], [parts[texts[row]] for row in rows])


def _by_position(wording: str, rounds: Array, symbols: Array) -> Place:
    """`symbols` is [row, position], each under 256."""
    seen = np.zeros((symbols.shape[1], 256), bool)
    seen[np.arange(symbols.shape[1]), symbols] = True
    position, symbol = np.nonzero(seen)
    return Place(wording, rounds, symbols[:, position] == symbol, crowded=True)


def _items(value: Any) -> list[Hashable]:
    """A list's items and their fields, or an object's keys that may be cards, with and without their values."""
    if type(value) not in CONTAINERS or len(value) < _FEWEST_MEMBERS:
        return []
    if type(value) is dict:
        return [part for key, item in value.items() if not is_plain(key) for part in (key, (key, repr(item)))]
    fields = [field for item in value if type(item) is dict for field in item.items()]
    return [repr(item) for item in chain(value, fields)]


def _members(rounds: Array, members: list[Any]) -> Iterator[Place]:
    rounds = rounds[[bool(each) for each in members]]
    members = [dict.fromkeys(each) for each in members if each]
    distinct, codes = coded(list(chain.from_iterable(members)))
    rows = np.repeat(np.arange(len(members)), np.array([len(each) for each in members], int))
    known = _recurring(codes, MOST_MEMBERS)
    token = np.full(len(distinct), -1)
    token[codes[known]] = np.arange(len(known))
    held = np.zeros((len(members), len(known) + 1), bool)  # the last column takes all the others
    held[rows, token[codes]] = True
    yield Place("the contents of ", rounds, held[:, :-1], crowded=True)
    missing = ~held[:, :-1] & (np.arange(len(members))[:, None] > rows[known])
    yield Place("what was missing from ", rounds, missing, crowded=True)
