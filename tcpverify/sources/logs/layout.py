"""Works out from a file's first lines where its cards stand and what they mean, or refuses to guess."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from tcpverify.game.cards import join_cards
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.notations import NAMES, NO_CARD, NUMBERS, NamedCards, Notation, NumberedCards

HAND, DEAL, DECK = 3, 6, 52
_T = TypeVar("_T")
_LINES_FOR_NOTATION = 60
_ENOUGH_TO_TELL = 200  # rows in which an id would surely have matched one of the cards beside it


class UnclearLayout(Exception):
    """A deck file whose layout cannot be told. The message says why, and what to do about it."""


@dataclass
class DeckLayout:
    """Where the cards stand on each line of a deck file, and how they are written."""

    notation: Notation
    before: int  # values that come before the cards on a line
    after: int
    width: int  # cards, or numbers, on a full line
    between: int = 0  # other values among the cards, such as a decision between two hands
    gaps: frozenset[int] = frozenset()  # where those stand, by the number of cards before them
    fixed: bool = False  # whether the cards are found by their place alone
    meaning: Array = field(default_factory=lambda: np.arange(256, dtype=np.uint8))  # by number: its card
    paired: bool = False  # each card is two numbers, its rank and its suit
    lowest: int | None = None  # the first card's number, where it is not known which card is which
    spelling: str = "Cards are written by rank and suit."

    @property
    def cards(self) -> int:
        return self.width // 2 if self.paired else self.width

    def as_cards(self, rows: Array) -> Array:
        """Returns cards [line, self.cards] for the values [line, self.width] that the notation decoded."""
        if not self.paired:
            return self.meaning.take(rows)
        ranks, suits = rows[:, ::2] - np.uint8(2), self.meaning.take(rows[:, 1::2])
        return np.where((ranks < 13) & (suits < 4), ranks * 4 + suits, NO_CARD).astype(np.uint8)


def find_layout(lines: list[str], numbering: str | None, columns: range | None) -> DeckLayout:
    notation = _notation(lines)
    rows = [row for line in notation.spaced(lines) if len(row := line.split()) and _count(notation, row) >= HAND]
    if isinstance(notation, NumberedCards):
        return _playable(_numbered(notation, rows, numbering, columns))
    layout = _playable(_named(notation, rows, columns))
    if numbering:
        layout.spelling += " So --numbering is not used."
    return layout


def labelled_order(line: str, cards: int) -> list[int]:
    """Returns the cards' places in dealt order if labels such as p1, d1 or card2 reorder them, or else nothing."""
    line = line.lower()
    labels = re.findall(r"\b(player|dealer|card|p|d)(?:[ _]?card)?[ _]?([0-9]{1,2})\b", line)
    keys = [(word[0] == "d", int(number)) for word, number in labels]
    if len(keys) == len(set(keys)) == cards:
        order = sorted(range(cards), key=keys.__getitem__)
        return order if order != sorted(order) else []
    holders = "".join(word[0] for word in re.findall("dealer|player", line))
    return [3, 4, 5, 0, 1, 2] if cards == DEAL and re.fullmatch("d+p+", holders) else []


def _count(notation: Notation, values: list[bytes]) -> int:
    return sum(len(notation.read(value)) for value in values)


def _commonest(items: Iterable[_T]) -> _T:
    return Counter(items).most_common(1)[0][0]


def _playable(layout: DeckLayout) -> DeckLayout:
    if layout.cards == HAND or DEAL <= layout.cards <= DECK:
        return layout
    raise UnclearLayout(
        f"most lines have {layout.cards} cards. A line must hold a deck (52), the top of one (6 or more) "
        "or a hand (3). If some values are not cards, say which are with --columns"
    )


def _notation(lines: list[str]) -> Notation:
    some = lines[:: max(1, len(lines) // _LINES_FOR_NOTATION)]

    def score(notation: Notation) -> int:
        counts = sorted(_count(notation, line.split()) for line in notation.spaced(some))
        return counts[len(counts) * 3 // 4] or counts[-1] * (len(lines) < _LINES_FOR_NOTATION)

    # Names come first, as a time or an amount can pass for numbers but not for them.
    if some and score(names := max(NAMES, key=score)) >= HAND:
        return names
    plain, joined = map(score, NUMBERS) if some else (0, 0)
    if max(plain, joined) < HAND:
        raise UnclearLayout("no decks or deals were found in it. Write one on each line, such as: Td 2c As 9h Kd 4s")
    # Split at its hyphens and colons, a date and time gives up to six numbers.
    return NUMBERS[plain < HAND or joined > plain + 2 * DEAL]


def _named(notation: NamedCards, rows: list[list[bytes]], columns: range | None) -> DeckLayout:
    shapes, gaps = [], []
    for row in rows:
        counts = [len(notation.read(value)) for value in row[: columns.stop if columns else None]]
        if at := [place for place, count in enumerate(counts) if count and (not columns or place in columns)]:
            width = sum(counts[at[0] :])
            shapes.append((width, at[0], len(row) - at[-1] - 1, at[-1] - at[0] + 1 - len(at)))
            gaps.append(frozenset(sum(counts[at[0] : place]) for place in range(at[0], at[-1]) if not counts[place]))
    if not shapes:
        raise UnclearLayout("there are no cards in the columns that --columns names")
    width = _commonest(shape[0] for shape in shapes)
    if width == HAND and any(shape[0] == DEAL for shape in shapes):
        width = DEAL
    _, before, after, between = _commonest(shape for shape in shapes if shape[0] == width)
    # A label stands in the same place on line after line. What wanders, such as a joker, is in the deck.
    usual = Counter(gap for some in gaps for gap in some)
    steady = frozenset(gap for gap, lines in usual.items() if 2 * lines > sum(shape[0] > gap for shape in shapes))
    return DeckLayout(notation, before, after, width, between, steady | {HAND}, fixed=bool(columns))


def _numbered(
    notation: NumberedCards, rows: list[list[bytes]], numbering: str | None, columns: range | None
) -> DeckLayout:
    lengths = Counter(map(len, rows))
    length = _commonest(map(len, rows))
    if length < DECK and lengths[length + HAND] > len(rows) // 20:  # most rows lack the dealer's hand
        length += HAND
    table = np.array([[(notation.read(v) or [NO_CARD])[0] for v in row] for row in rows if len(row) == length])
    if columns and columns.stop > length:
        raise UnclearLayout(f"--columns goes up to {columns.stop}, but most lines have {length} values")
    blank = np.array([[not v.isdigit() for v in row] for row in rows if len(row) == length])
    columns = columns or _card_columns(table, blank)
    layout = DeckLayout(notation, columns.start, length - columns.stop, len(columns), fixed=True)
    numbers = table[:, columns.start : columns.stop]
    layout.meaning = np.full(256, NO_CARD, np.uint8)
    if _in_pairs(numbers):
        suits = numbers[:, 1::2]
        first = int((suits == 4).sum() > (suits == 0).sum())
        layout.paired, layout.meaning[first : first + 4] = True, range(4)
        layout.spelling = (
            f"Each card is a rank from 2 to 14, then a suit from {first} to {first + 3}, "
            "here called clubs, diamonds, hearts and spades."
        )
    else:
        _give_meaning(layout, numbers, numbering)
    return layout


def _in_pairs(numbers: Array) -> bool:
    if numbers.shape[1] % 2 or numbers.shape[1] < 2 * DEAL:
        return False
    return bool(((numbers[:, ::2] <= 14) & (numbers[:, 1::2] <= 4))[numbers[:, ::2] != NO_CARD].mean() > 0.99)


def _card_columns(table: Array, blank: Array) -> range:
    """Returns the columns of `table` [line, value] that hold cards. `blank`, of that shape, marks non-numbers."""
    fits = (table != NO_CARD).sum(axis=0)
    likely = (fits > len(table) // 20) & (fits >= 0.95 * (~blank).sum(axis=0) - (len(table) > 5))
    edges = np.flatnonzero(np.diff(likely, prepend=False, append=False)).tolist()
    runs = sorted((range(*pair) for pair in zip(edges[::2], edges[1::2], strict=True)), key=len)
    if not runs:
        raise UnclearLayout("no columns hold card numbers, from 0 to 51 or from 1 to 52")
    run = runs[-1]
    if len(runs) > 1 and len(runs[-2]) >= HAND and len(run) < DECK:
        raise UnclearLayout(
            "card numbers seem to stand in two groups of columns. Put them side by side, or use --columns"
        )
    table = table[(table[:, run.start : run.stop] != NO_CARD).all(axis=1)]

    def soundness(columns: range) -> float:
        ordered = np.sort(table[:, columns.start : columns.stop])
        return float(np.diff(ordered).all(axis=1).mean()) if len(table) else 0

    if len(run) in (HAND, DEAL, DECK) or _in_pairs(table[:, run.start : run.stop]):
        return run
    if len(run) - 1 in (HAND, DEAL, DECK) and len(table) > 1 and (np.diff(table[:, run.start]) == 1).all():
        return run[1:]  # a short file, whose row numbers have not yet passed 52
    if len(run) > DECK:
        decks = [run[at : at + DECK] for at in range(len(run) - DECK + 1)]
        if len(decks := [deck for deck in decks if soundness(deck) > 0.9]) == 1:
            return decks[0]
    elif table.shape[1] >= DECK:
        raise UnclearLayout(
            f"only values {run.start + 1} to {run.stop} of each line are card numbers, which is short of a deck. "
            "If that is all of the cards, say so with --columns"
        )
    elif soundness(run) == 1 and len(table) >= _ENOUGH_TO_TELL and np.ptp(table[:, [run[0], run[-1]]], axis=0).all():
        return run
    likeliest = run[-(DECK if len(run) > DECK else DEAL) :]
    raise UnclearLayout(
        f"values {run.start + 1} to {run.stop} of each line could all be card numbers, but some may be an id "
        f"or an amount. Say which are cards, as in --columns {likeliest.start + 1}-{likeliest.stop}"
    )


def _give_meaning(layout: DeckLayout, numbers: Array, numbering: str | None) -> None:
    zeros, tops = int((numbers == 0).sum()), int((numbers == DECK).sum())
    if min(zeros, tops) > max(1, max(zeros, tops) // 10):
        raise UnclearLayout("both 0 and 52 are common in it. Number the cards from 0 to 51 or from 1 to 52")
    lowest = int(tops > zeros)
    cards = NUMBERINGS[numbering or "rank_major"]
    layout.meaning[lowest : lowest + DECK] = cards
    layout.lowest = None if numbering else lowest
    layout.spelling = f"Cards are numbers from {lowest} to {lowest + DECK - 1}"
    if zeros == tops:
        layout.spelling += " (assumed, as the first lines do not show whether they start at 0 or at 1)"
    if numbering:
        layout.spelling += f", in the order {' '.join(join_cards([card]) for card in cards[:5])} ... ({numbering})."
    else:
        layout.spelling += ". Which number is which card is not declared."
