"""Which seeds to try on a stream: each way of seeding, over each stretch of time that the budget covers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tcpverify.evidence.openings import Moment, Opening, UnseenStart, Window
from tcpverify.judge.foretelling.seeds import Seeding, as_array, seedings
from tcpverify.oracle.hands import Array

_MOST_USUAL = 40_000  # seeds of one kind; more would be a very slow start
_LOOKING_BACK = {"10 seconds": 10, "1 minute": 60, "1 hour": 3_600, "12 hours": 43_200, "30 days": 2_592_000}
_START, _FIRST_ROW, _LATER_ROW = "start", "first row", "later row"


class Span(NamedTuple):
    seeding: Seeding
    window: Window
    when: str  # one of the three above, or how far it looks back from an unseen start

    @property
    def size(self) -> int:
        return self.seeding.size(self.window)

    @property
    def seeds(self) -> Array:
        return as_array(self.seeding.seeds(self.window))

    def holds(self, seed: int) -> bool:
        return seed in self.seeding.seeds(self.window)

    @property
    def looks_back(self) -> bool:
        return self.when in _LOOKING_BACK and self.seeding.clock is not None

    @property
    def source(self) -> str:
        """Over a long time, a clock cannot be told from one with something added."""
        return "a number close to " * self.looks_back + self.seeding.source

    @property
    def usual(self) -> bool:
        return self.seeding.usual and not self.looks_back and self.size <= _MOST_USUAL


def affordable(opening: Opening, timed_rows: Sequence[int], budget: int) -> list[Span]:
    """The usual spans, and then the smallest of the others until so many more seeds are spent."""
    spans = [
        Span(seeding, window, when)
        for seeding in seedings(opening.pid)
        for when, window in _windows(opening, timed_rows)
        if not (when in _LOOKING_BACK and seeding.clock and seeding.clock.since_boot)
    ]
    budget *= 2 if isinstance(opening.started, UnseenStart) else 1  # as even the usual clocks come out of it
    chosen, paid = {span for span in spans if span.usual}, dict[object, int]()
    for span in sorted((span for span in spans if not span.usual), key=lambda span: span.size):
        # Only a fine clock gives each window seeds of its own. Otherwise a larger span takes in the smaller.
        fine = span.seeding.clock and not span.seeding.clock.usual
        paid[span if fine else span.seeding.clock] = span.size
        if sum(paid.values()) > budget:
            break
        chosen.add(span)
    return [span for span in spans if span in chosen]


def _windows(opening: Opening, timed_rows: Sequence[int]) -> Iterator[tuple[str, Window]]:
    if isinstance(started := opening.started, UnseenStart):
        latest = Moment(started.before, 0)
        yield from ((when, Window(latest.earlier(back * 10**9), latest)) for when, back in _LOOKING_BACK.items())
    elif started:
        yield _START, started
    if 0 in opening.windows:
        yield _FIRST_ROW, opening.windows[0]
    yield from ((_LATER_ROW, opening.windows[row]) for row in timed_rows)


def in_words(spans: Sequence[Span], opening: Opening) -> list[str]:
    """A sentence for the seeds taken once, for those taken for each deck, and for those tried both ways."""
    if isinstance(opening.started, UnseenStart):
        lead = f"Seeds taken for the first deck that we saw, looking back from {opening.started.event}"
        return [f"{lead}: {'; '.join(_widest(spans))}."]
    once, each = (_widest([span for span in spans if span.when == when]) for when in (_START, _LATER_ROW))
    groups = {
        "at the start or for each deck": [source for source in once if source in each],
        "at the start": [source for source in once if source not in each],
        "for each deck": [source for source in each if source not in once],
    }
    return [f"Seeds taken {when}: {'; '.join(sources)}." for when, sources in groups.items() if sources]


def _widest(spans: Sequence[Span]) -> list[str]:
    """Words for the last of each kind."""
    asides = {
        span.seeding.source: ", ".join(filter(None, [span.seeding.reach, f"for {span.when}" * span.looks_back]))
        for span in spans
    }
    return [source + f" ({aside})" * bool(aside) for source, aside in asides.items()]
