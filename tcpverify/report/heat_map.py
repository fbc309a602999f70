"""Lays out card-by-position residuals. Size and darkness show how far off a count is, and fill shows which way."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from markupsafe import Markup

from tcpverify.game.cards import card_name
from tcpverify.result.shuffle import Residuals

CELL = 12
# From how many standard deviations each mark is used, and its side. The last is rare even among 2,704 counts.
_LEVELS = (1, 2, 3, 4.5)
_SIDES = (4, 6, 8, 10)
_MOST_NAMED = 3


class Mark(NamedTuple):
    style: str  # its CSS classes
    path: Markup
    words: str = ""


def marks(residuals: Residuals) -> list[Mark]:
    """One path for each kind of mark, which keeps 2,704 cells small."""
    squares = defaultdict(list)
    for row, values in enumerate(residuals.values):
        for card, value in enumerate(values):
            if level := bisect_right(_LEVELS, abs(value)):
                squares[_style(level, value > 0)].append(_square(card, row, level))
    return [Mark(style, Markup("").join(paths)) for style, paths in sorted(squares.items())]


def key(over: bool) -> list[Mark]:
    return [Mark(_style(n, over), _square(0, 0, n), f"{least:g}+") for n, least in enumerate(_LEVELS, 1)]


def in_words(residuals: Residuals) -> str:
    cells = [
        (value, card, position)
        for position, values in zip(residuals.positions, residuals.values, strict=True)
        for card, value in enumerate(values)
    ]
    far = sum(abs(value) >= _LEVELS[-1] for value, _, _ in cells)
    furthest = "; ".join(
        f"the {card_name(card)} {'in position' if position.isdigit() else 'to the'} {position} ({value:+.1f})"
        for value, card, position in sorted(cells, key=lambda cell: -abs(cell[0]))[:_MOST_NAMED]
    )
    return (
        f"Counts {_LEVELS[-1]} or more standard deviations from chance: {far:,} of {len(cells):,}; "
        f"a fair shuffle seldom has any. Furthest off: {furthest}."
    )


def _style(level: int, over: bool) -> str:
    return f"{'over' if over else 'under'} level{level}"


def _square(column: int, row: int, level: int) -> Markup:
    side = _SIDES[level - 1]
    margin = (CELL - side) // 2
    return Markup("M{0} {1}h{2}v{2}h-{2}z").format(column * CELL + margin, row * CELL + margin, side)
