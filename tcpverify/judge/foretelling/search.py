"""Tries each likely seed on each generator, whether it is taken once or for every shuffle."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby, pairwise

import numpy as np

from tcpverify.evidence.openings import TIMED, Opening
from tcpverify.evidence.predictions import Proof
from tcpverify.evidence.profiles import Progress, Search
from tcpverify.game.cards import HIDDEN
from tcpverify.generators.family import Generator, Method
from tcpverify.generators.index import GENERATORS
from tcpverify.judge.foretelling.matchers import DealMatcher, DeckMatcher, Matcher
from tcpverify.judge.foretelling.proof import Fit, further_on, of_these_seeds, runs_on
from tcpverify.judge.foretelling.spans import Span, affordable
from tcpverify.oracle.hands import Array

FAMILIES = list(dict.fromkeys(each.family or each.name for each in GENERATORS if not each.recovery))
_CHUNK = 8_000
_FOLLOWING = 16_384  # seeds after one that was found, for a counter or a clock that was not watched
_MOST_LISTED = 250_000


class SeedSearch:
    def __init__(self, opening: Opening, search: Search) -> None:
        self._opening, self._search, cards = opening, search, opening.cards
        shown = [row for row in range(min(len(cards), TIMED // 2)) if cards[row, 3] != HIDDEN]
        matcher = DeckMatcher if opening.whole else DealMatcher
        timed = sorted(opening.windows.keys() & shown[1:], key=lambda row: opening.windows[row].length)
        closest = timed[: matcher.sightings]
        # The second deck can be read beside the first, if the pack is never reset.
        rows = sorted({*shown[: max(2, opening.firsts)], *closest})
        self._matcher: Matcher | None = matcher(cards, rows) if rows else None
        self.spans = affordable(opening, closest, search.seeds // matcher.cost) if rows else []
        self._sighted = defaultdict[object, set[int]](set)  # the rows that each way of dealing fits, with some seed

    def proof(self, progress: Progress) -> Proof | None:
        usual = _together([span for span in self.spans if span.usual])
        seeds = np.concatenate([usual, _together([span for span in self.spans if not span.usual])])
        # The usual seeds need far more outputs, so they share a chunk with the others only if those are few.
        apart = len(usual) * (len(seeds) > _CHUNK)
        edges = [*range(0, apart, _CHUNK), *range(apart, len(seeds), _CHUNK), len(seeds)]
        for done, end in pairwise(edges):
            for generator in GENERATORS:
                for seed, fit in self._fits(generator, seeds[done:end], max(0, len(usual) - done)):
                    if proof := self._proved(seed, fit):
                        return proof
            progress("Seeds", end, len(seeds))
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
        """What may be drawn between the seeding and a shuffle: a few numbers, or whole shuffles."""
        spares = [(1,) * count for count in range(1 + self._search.spare_draws * self._opening.whole)]
        return spares + [
            (bounds + spare) * (1 + more) for more in range(self._search.unseen_decks) for spare in spares[:2]
        ]

    def _proved(self, seed: Array, fit: Fit) -> Proof | None:
        assert self._matcher
        if not fit.holds:
            return None
        span = next(span for span in self.spans if span.holds(int(seed[0])))
        once = f"seeded from {span.source}"
        again = f"seeded again and again from {span.source if span.seeding.clock else 'a few numbers'}"
        if proof := runs_on(fit, once) or (further_on(fit, once) if fit.whole else None):
            return proof
        (rows := self._sighted[fit.generator.name, fit.method, fit.reading]).add(fit.row)
        if len(rows) != self._matcher.sightings:
            return None
        following = seed + np.arange(_FOLLOWING, dtype=np.uint64)
        return of_these_seeds(fit, following, again) or of_these_seeds(fit, self._later_seeds(span, fit.row), again)

    def _later_seeds(self, span: Span, after: int) -> Array:
        """Those that it would give in the windows of later rows, the most closely timed first."""
        later = [span._replace(window=window) for row, window in self._opening.windows.items() if row > after]
        later = sorted(later or [span], key=lambda each: each.size)
        totals = accumulate(each.size for each in later)
        return _together([each for each, total in zip(later, totals, strict=True) if total <= _MOST_LISTED])


def _together(spans: list[Span]) -> Array:
    # np.unique would import numpy.ma, which takes longer than the rest of this.
    seeds = np.sort(np.concatenate([np.empty(0, np.uint64), *(span.seeds for span in spans)]))
    return np.concatenate([seeds[:1], seeds[1:][seeds[1:] != seeds[:-1]]])
