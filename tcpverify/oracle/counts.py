"""How many deals pit each hand against each kind of hand."""

from functools import cache

import numpy as np

from tcpverify.oracle.hands import HANDS, KIND, KIND_COUNT, KIND_SIZE, PAY_KIND, PAY_KIND_HAND, Array, patterns

_ROWS_AT_ONCE = 128


def in_steps(patterns: int) -> list[slice]:
    """A few at a time, since fresh memory for a whole table takes longer than its sums."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, patterns, _ROWS_AT_ONCE)]


@cache
def dealers_by_pattern() -> Array:
    """[player's pattern, dealer's kind]: the dealer hands left, by inclusion and exclusion."""
    cards = HANDS.astype(np.int32)
    pair_row = np.cumsum(np.arange(52)[:, None] < np.arange(52), dtype=np.int32).reshape(52, 52) - 1
    pairs = pair_row[cards[:, [0, 0, 1]], cards[:, [1, 2, 2]]]
    holding_card = np.zeros((52, KIND_COUNT), np.int8)
    holding_pair = np.zeros((pair_row.max() + 1, KIND_COUNT), np.int8)
    for table, rows in ((holding_card, cards), (holding_pair, pairs)):
        np.add.at(table.ravel(), (rows * KIND_COUNT + KIND.astype(np.int32)[:, None]).ravel(), np.int8(1))

    players = patterns()[0]
    left = np.tile(KIND_SIZE.astype(np.int8), (len(players), 1))
    for step in in_steps(len(players)):
        some, theirs = players[step], left[step]
        for column in range(3):
            theirs -= holding_card[cards[some, column]]
            theirs += holding_pair[pairs[some, column]]
    left[np.arange(len(players)), KIND[players]] -= 1
    return left


@cache
def pattern_size() -> Array:
    return np.bincount(patterns()[1])


def pattern_kind() -> Array:
    return np.asarray(KIND[patterns()[0]])


def pattern_pay_kind() -> Array:
    return np.asarray(PAY_KIND[patterns()[0]])


def deals_by_kinds(among: Array | None = None, *, by_pay_kind: bool = False) -> Array:
    """[player's kind or pay kind, dealer's kind]: the deals, over all patterns or those marked in `among`."""
    size = pattern_size() if among is None else pattern_size() * among
    kinds = pattern_pay_kind() if by_pay_kind else pattern_kind()
    deals = np.zeros((kinds.max() + 1, KIND_COUNT), np.int64)
    for kind, left, hands in zip(kinds, dealers_by_pattern(), size, strict=True):
        deals[kind] += left * hands
    return deals


@cache
def pairs_that_meet() -> Array:
    """[player's kind, dealer's kind]: whether one deck holds both."""
    meet = np.zeros((KIND_COUNT, KIND_COUNT), bool)
    for kind, left in zip(pattern_kind(), dealers_by_pattern() > 0, strict=True):
        meet[kind] |= left
    return meet


@cache
def pay_kinds_that_meet() -> Array:
    """The same, by the player's pay kind."""
    return np.asarray(pairs_that_meet()[KIND[PAY_KIND_HAND]])
