"""The first cards of a stream, with when they were dealt: all that the search for a weak generator looks at."""

import sys
import time
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from tcpverify.game.cards import CARDS
from tcpverify.oracle.hands import Array

TIMED = 24  # rows that an engine is asked for one at a time, so that some are timed closely
_KEPT = 240
# Nanoseconds by which our own clocks may be behind an engine's.
_TICK = 16_000_000 if sys.platform == "win32" and sys.version_info < (3, 13) else 0


class Moment(NamedTuple):
    """In nanoseconds."""

    wall: int
    uptime: int

    @classmethod
    def now(cls) -> Self:
        return cls(time.time_ns(), time.monotonic_ns())

    def earlier(self, nanoseconds: int) -> "Moment":
        return Moment(max(0, self.wall - nanoseconds), max(0, self.uptime - nanoseconds))


class Window(NamedTuple):
    opened: Moment
    closed: Moment

    @classmethod
    def since(cls, opened: Moment) -> Self:
        return cls(opened, Moment.now().earlier(-_TICK))

    @property
    def length(self) -> int:
        return self.closed.uptime - self.opened.uptime


class UnseenStart(NamedTuple):
    """All that is known of when a server started, or an export began."""

    before: int  # nanoseconds since 1970
    event: str  # at that time: "the audit"


@dataclass
class Opening:
    op: str  # or "file"
    started: Window | UnseenStart | None = None  # None if many cards came before these
    pid: int | None = None
    firsts: int = 1  # rows from as many connections, any of which may have been dealt first
    cards: Array = field(
        default_factory=lambda: np.empty((0, len(CARDS)), np.uint8)
    )  # [row, card]; a dealer may be HIDDEN
    windows: dict[int, Window] = field(default_factory=dict)  # by row, of each that came first in its request
    unbroken: range = range(0)  # the longest run of rows from one request, with nothing else done between them

    @property
    def whole(self) -> bool:
        return bool(self.cards.shape[1] == len(CARDS))

    def feed(self, cards: Array, window: Window | None = None) -> None:
        """Takes the sound rows of one request."""
        rows = range(len(self.cards), min(_KEPT, len(self.cards) + len(cards)))
        if not rows:
            return
        width = min(self.cards.shape[1], cards.shape[1])
        self.cards = np.concatenate([self.cards[:, :width], cards[: len(rows), :width]])
        self.unbroken = max(self.unbroken, rows, key=len)
        if window:
            self.windows[rows.start] = window
