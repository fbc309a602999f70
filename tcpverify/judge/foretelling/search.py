"""Tries each likely seed on each generator, whether it is taken once or for every shuffle."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.openings import TIMED, Opening, Window
from tcpverify.evidence.predictions import Proof
from tcpverify.evidence.profiles import Progress, Search
from tcpverify.game.cards import HIDDEN
from tcpverify.generators.family import Generator, Method
from tcpverify.generators.index import GENERATORS
from tcpverify.generators.loops import DECK
from tcpverify.judge.foretelling.matchers import DealMatcher, DeckMatcher, Matcher
from tcpverify.judge.foretelling.proof import Fit, on_a_list, runs_on
from tcpverify.judge.foretelling.seeds import Seeding, as_array, seedings
from tcpverify.oracle.hands import Array

FAMILIES = list(dict.fromkeys(each.family or each.name for each in GENERATORS))
_CHUNK = 10_000
_MOST_USUAL = 40_000  # seeds of one kind; more would be a very slow start
_FOLLOWING = 16_384  # seeds after one that was found, for a counter or a clock that was not watched
_MOST_LISTED = 250_000


class Span(NamedTuple):
    seeding: Seeding
    window: Window
    once: bool  # its window is that of the start or the first shuffle, and not of a later one

    @property
    def size(self) -> int:
        return self.seeding.size(self.window)


class SeedSearch:
    def __init__(self, opening: Opening, search: Search) -> None:
        self._opening, self._search, cards = opening, search, opening.cards
        shown = [row for row in range(min(len(cards), TIMED // 2)) if cards[row, 3] != HIDDEN]
        matcher = DeckMatcher if cards.shape[1] == DECK else DealMatcher
        timed = sorted(opening.windows.keys() & shown[1:], key=lambda row: opening.windows[row].length)
        closest = timed[: matcher.sightings]
        # The second deck can be read beside the first, if the pack is never reset.
        rows = sorted({*shown[:2], *closest})
        self._matcher: Matcher | None = matcher(cards, rows) if rows else None
        windows = [(each, True) for each in (opening.started, opening.windows.get(0)) if each]
        windows += [(opening.windows[row], False) for row in closest]
        self.spans = self._affordable([Span(each, *window) for each in seedings(opening.pid) for window in windows])
        self._sighted = defaultdict[object, set[int]](set)  # the rows that each way of dealing fits, with some seed

    def _affordable(self, spans: list[Span]) -> list[Span]:
        """The usual ones, and then the smallest of the others until the budget is spent."""
        if not self._matcher:
            return []
        chosen = {span for span in spans if span.seeding.usual and span.size <= _MOST_USUAL}
        left = self._search.seeds // self._matcher.cost
        for span in sorted((span for span in spans if not span.seeding.usual), key=lambda span: span.size):
            paid = any(each.seeding is span.seeding and each.size == span.size for each in chosen)
            if (left := left - span.size * (not paid)) < 0:
                break
            chosen.add(span)
        return [span for span in spans if span in chosen]

    def proof(self, progress: Progress) -> Proof | None:
        usual, others = (
            np.unique(
                np.concatenate(
                    [np.empty(0, np.uint64), *(_seeds(span) for span in self.spans if span.seeding.usual is kind)]
                )
            )
            for kind in (True, False)
        )
        seeds = np.concatenate([usual, others])
        for done in range(0, len(seeds), _CHUNK):
            for generator in GENERATORS:
                for seed, fit in self._fits(generator, seeds[done : done + _CHUNK], max(0, len(usual) - done)):
                    if proof := self._proved(seed, fit):
                        return proof
            progress("Seeds", min(done + _CHUNK, len(seeds)), len(seeds))
        return None

    def _fits(self, generator: Generator, seeds: Array, usual: int) -> Iterator[tuple[Array, Fit]]:
        """The first so many seeds are `usual`, and are also tried after draws that the audit did not see."""
        matcher = self._matcher
        assert matcher
        trials = [
            (scaling, loops, lead, matcher.needed(bounds))
            for (scaling, bounds), same in groupby(matcher.methods(generator), lambda m: (m.scaling, m.loop.bounds))
            for loops in [tuple(method.loop for method in same)]
            for lead in self._leads(bounds)[: None if usual else 1]
        ]
        if not trials:
            return
        outputs = generator.outputs(seeds, max(each.needs(len(lead + bounds)) for each, _, lead, bounds in trials))
        for scaling, loops, lead, bounds in trials:
            draws = scaling.draws(outputs[:, :usual] if lead else outputs, lead + bounds, len(lead))
            for trial, loop, row, reading in matcher.matches(loops, draws):
                seed, method = seeds[trial : trial + 1], Method(scaling, loop)
                stream = partial(generator.outputs, seed)
                yield seed, Fit(generator, method, reading, stream, self._opening.cards, row, lead=lead)

    def _leads(self, bounds: tuple[int, ...]) -> list[tuple[int, ...]]:
        """What may be drawn between the seeding and a shuffle: nothing, one number, or whole shuffles."""
        decks = [each * count for count in range(1, self._search.unseen_decks + 1) for each in (bounds, (*bounds, 1))]
        return [(), (1,), *decks]

    def _proved(self, seed: Array, fit: Fit) -> Proof | None:
        assert self._matcher
        if not fit.holds:
            return None
        seeding = next(span.seeding for span in self.spans if seed[0] in _seeds(span))
        if proof := runs_on(fit, f"seeded from {seeding.source}"):
            return proof
        (rows := self._sighted[fit.generator.name, fit.method, fit.reading]).add(fit.row)
        if len(rows) != self._matcher.sightings:
            return None
        again = f"seeded again and again from {seeding.source}"
        return on_a_list(fit, seed + np.arange(_FOLLOWING, dtype=np.uint64), again) or on_a_list(
            fit, self._later_seeds(seeding, fit.row), again
        )

    def _later_seeds(self, seeding: Seeding, after: int) -> Array:
        """Those that it would give in the windows of later rows, the most closely timed first."""
        seeds = np.empty(0, np.uint64)
        later = [window for row, window in self._opening.windows.items() if row > after] or [self.spans[0].window]
        for window in sorted(later, key=seeding.size):
            if len(seeds) + seeding.size(window) <= _MOST_LISTED:
                seeds = np.union1d(seeds, as_array(seeding.seeds(window)))
        return seeds


def _seeds(span: Span) -> Array:
    return as_array(span.seeding.seeds(span.window))
