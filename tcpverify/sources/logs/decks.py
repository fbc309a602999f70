"""A file of decks or deals as rows of cards. Every line is used, or accounted for."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate, chain

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import Array, sound
from tcpverify.sources.logs.layout import DEAL, DECK, HAND, UnclearLayout, find_layout, labelled_order
from tcpverify.sources.logs.notations import NO_CARD, NumberedCards
from tcpverify.sources.logs.source import ExportedFile

_LINES_TO_LEARN_FROM = 2_000
_MOST_HEADINGS = 30
_MOST_NAMED = 20
_MOST_UNREADABLE = 10_000  # past this, with most lines unreadable, it is not a file of cards
_NOT_SHOWN = re.compile(rb"[-?*x_.]+|-1|null|none|nil|nan|n/?a|hidden|fold(ed)?")
_JOKER = re.compile(rb"(red|black)?_?joker_?[12]?|jkr?", re.IGNORECASE)
_ASIDES = (b"# ", b"//", b"```", b"total")
_NUMBERED_HEADING = re.compile(rb"\b([a-z]+_?)1 +(?:\1)2 +(?:\1)3\b")


class _UnreadableLine(Exception):
    pass


@dataclass
class NotedLines:
    """How many lines something is true of, and the first few: their numbers, and what each held."""

    count: int = 0
    first: list[tuple[int, str]] = field(default_factory=list)

    def add(self, number: int, what: str = "") -> None:
        self.count += 1
        if len(self.first) < _MOST_NAMED:
            self.first.append((number, what))

    def __str__(self) -> str:
        more = f" and {self.count - len(self.first):,} more" * (self.count > len(self.first))
        return f"line{'s' * (self.count > 1)} {', '.join(str(number) for number, _ in self.first)}{more}"


class DeckFile:
    """A file of decks or deals. It learns the layout when made; `chunks` then reads the whole file, once."""

    def __init__(self, source: ExportedFile, numbering: str | None = None, columns: range | None = None) -> None:
        self.source = source
        self.rows = 0
        self.headings, self.unreadable, self.unsound, self.no_dealer = (NotedLines() for _ in range(4))
        self.unsound_rows: list[list[int]] = []  # the cards of `unsound.first`
        self._heading_texts: set[bytes] = set()
        self._begun = False
        self._order: list[int] = []  # of the cards as written, where labels say that it is not the order dealt
        blocks = ((number, lines) for number, lines in source.blocks() if any(map(str.strip, lines)))
        opening, sample = [], list[str]()
        for block in blocks:
            opening.append(block)
            sample += filter(str.strip, block[1])
            if len(sample) >= _LINES_TO_LEARN_FROM or len(opening) >= _MOST_HEADINGS:
                break
        self._blocks = chain(opening, blocks)
        try:
            self.layout = find_layout(sample[:_LINES_TO_LEARN_FROM], numbering, columns)
        except UnclearLayout as reason:
            raise source.refusal(str(reason)) from None
        if self.layout.cards == HAND:  # a dealer's hand may yet come
            self.layout.width *= 2

    def chunks(self) -> Iterator[Array]:
        """Yields cards [row, card] in the file's order, less rows with a card twice. An unshown dealer is HIDDEN."""
        layout = self.layout
        for first, texts in self._blocks:
            lines = layout.notation.spaced(texts)
            start = self._pass_headings(first, lines, texts)
            if not (lines := lines[start:]):
                continue
            first += start
            rows = layout.as_cards(layout.notation.decode(self._trimmed(lines), layout.width))
            read = (rows != NO_CARD).all(axis=1)
            for at in np.flatnonzero(~read).tolist():
                if (row := self._read_odd_line(first + at, lines[at])) is not None:
                    rows[at], read[at] = row, True
            self.rows += int(read.sum())
            if self.unreadable.count > max(_MOST_UNREADABLE, self.rows):
                number, why = self.unreadable.first[0]
                raise self.source.refusal(f"most of its lines are unreadable. The first, line {number}, {why}")
            hidden = rows[:, -1] == HIDDEN
            good = sound(rows)
            good[hidden] = sound(rows[hidden, :HAND])
            for at in np.flatnonzero(read & ~good).tolist():
                self.unsound.add(first + at)
                if len(self.unsound_rows) < _MOST_NAMED:
                    self.unsound_rows.append([card for card in rows[at].tolist() if card != HIDDEN])
            for at in np.flatnonzero(hidden).tolist():
                self.no_dealer.add(first + at)
            if self._order:
                rows[~hidden] = rows[~hidden][:, self._order]
            yield rows[read & good]

    def understood(self) -> list[str]:
        layout = self.layout
        kind = {DECK: "a whole deck", DEAL: "a deal"}.get(layout.cards, f"the first {layout.cards} cards of a deck")
        start = "Put in the order of their labels, the" if self._order else "The"
        sentences = [
            f"It is {self.source.storage}, with {kind} on each line. "
            f"{start} first three cards are taken as the player's, and the next three as the dealer's.",
            layout.spelling,
        ]
        others = {"before": layout.before, "among": layout.between, "after": layout.after}
        if passed := [f"{count} {place} the cards" for place, count in others.items() if count]:
            sentences.append(f"Other values on each line are passed over: {', '.join(passed)}.")
        if self.headings.count:
            sentences.append(f"Passed over as a title, header, comment or total: {self.headings}.")
        return sentences

    def _trimmed(self, lines: list[bytes]) -> list[bytes]:
        before, after = self.layout.before, self.layout.after
        if before:
            lines = [(line.split(None, before) or [b""])[-1] for line in lines]
        if after:
            lines = [(line.rsplit(None, after) or [b""])[0] for line in lines]
        return lines

    def _pass_headings(self, first: int, lines: list[bytes], texts: list[str]) -> int:
        """Notes the title and header, and returns how many of the lines come before the file's first row."""
        for at, line in enumerate(lines):
            if not self._begun and line.strip():
                self._begun = self.headings.count >= _MOST_HEADINGS or not self._is_heading(line)
                self._order = labelled_order(texts[at], self.layout.cards) or self._order
                if not self._begun:
                    self.headings.add(first + at)
                    self._heading_texts.add(line.strip())
            if self._begun:
                return at
        return len(lines)

    def _is_heading(self, line: bytes) -> bool:
        layout, values = self.layout, line.split()
        found = [card for value in values for card in layout.notation.read(value)]
        # Columns may be headed c1, c2, c3 or 0, 1, 2, which look like cards.
        places = [list(range(start, start + layout.width)) for start in (0, 1)]
        if _NUMBERED_HEADING.search(line) or (isinstance(layout.notation, NumberedCards) and found in places):
            return True
        words = sum(value.isalpha() and not layout.notation.read(value) for value in values)
        return len(found) < HAND or (len(found) < min(words, layout.width) and not self._is_row(line))

    def _is_row(self, line: bytes) -> bool:
        with suppress(_UnreadableLine):
            self._row(line.split())
            return True
        return False

    def _read_odd_line(self, number: int, line: bytes) -> Array | None:
        if not (line := line.strip()):
            return None
        try:
            if line not in self._heading_texts:
                return self._row(line.split())
        except _UnreadableLine as why:
            if not (line.startswith(_ASIDES) and self._is_heading(line)):
                self.unreadable.add(number, str(why))
                return None
        self.headings.add(number)
        return None

    def _row(self, values: list[bytes]) -> Array:
        layout, read = self.layout, self.layout.notation.read
        if layout.fixed:
            values = values[layout.before : max(0, len(values) - layout.after)]
        cards = [read(value) for value in values]
        if not layout.fixed and sum(map(len, cards)) > layout.width:  # an id can look like a card
            values, cards = values[layout.before :], cards[layout.before :]
        found = list(chain.from_iterable(cards))
        start = 0 if layout.fixed else next((at for at, some in enumerate(cards) if some), layout.before)
        strays = [
            v for v, some in zip(values[start:], cards[start:], strict=True) if not (some or _NOT_SHOWN.fullmatch(v))
        ]
        allowed = layout.between + (0 if layout.fixed else layout.after)
        whole = len(found) == layout.width
        hand = layout.cards == DEAL and 2 * len(found) == layout.width
        if len(strays) > allowed and (layout.fixed or not whole):
            raise _UnreadableLine(f"has {strays[0][:20].decode(errors='replace')!r} where a card should be")
        for value, some, passed in zip(values, cards, accumulate(map(len, cards)), strict=True):
            among = 0 < passed < len(found) and passed not in layout.gaps and not _NOT_SHOWN.fullmatch(value)
            if not some and (among or _JOKER.fullmatch(value)):
                raise _UnreadableLine(f"has {value[:20].decode(errors='replace')!r} among its cards")
        if not (whole or hand):
            raise _UnreadableLine(f"has {len(found)} {'numbers' if layout.paired else 'cards'}, not {layout.width}")
        row = np.full(layout.cards, HIDDEN, np.uint8)
        shown = layout.as_cards(np.array([found], np.uint8))[0]
        if NO_CARD in shown:
            raise _UnreadableLine("has a number outside the range of the other lines")
        row[: len(shown)] = shown
        return row
