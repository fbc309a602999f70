"""Turns a generator that fits some cards into a proof, by naming later ones. A fit alone is no finding.

Null law: each later row is uniform over all decks or deals, whatever came before. So if each of n rows is given a list
that holds a share p of them, r or more are on their lists with a chance of at most C(n, r) * p ** r.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import comb, factorial, log2
from operator import eq

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tcpverify.evidence.predictions import Proof, of_the_next
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import counted
from tcpverify.generators.family import Generator, Method, Stream
from tcpverify.generators.loops import DECK, KNOWN_CARDS
from tcpverify.generators.packs import Reading
from tcpverify.oracle.hands import Array

PROOF_BITS = 100  # a fair shuffle bears out one set of names with a chance under 2 ** -100
FORETOLD = 100
_DEALT, _MOST_SPARE, _AHEAD = 6, 8, 16_384


@dataclass(frozen=True)
class Fit:
    generator: Generator
    method: Method
    reading: Reading
    stream: Stream
    cards: Array
    row: int  # at which the stream starts
    fitted: int = 1  # the rows that it was worked out from
    lead: tuple[int, ...] = ()  # the bounds of draws made before the first row

    @property
    def whole(self) -> bool:
        return len(self.reading.places) == DECK

    @property
    def noun(self) -> str:
        return "deck" if self.whole else "deal"

    @property
    def readings(self) -> list[Reading]:
        """The first shuffle of a pack that is never reset looks like that of a fresh one."""
        return list(dict.fromkeys([self.reading, *[self.reading._replace(pack=None)] * self.whole]))

    def seen(self, reading: Reading, rows: Array) -> list[bytes]:
        return keys_of(reading.sources(self.cards[:, : len(reading.places)])[:, rows])

    @property
    def later(self) -> Array:
        """The rows after those that it was worked out from, less any with a hidden dealer."""
        first = self.row + self.fitted
        return first + np.flatnonzero(self.cards[first:, 3] != HIDDEN)

    @property
    def holds(self) -> bool:
        """Whether it gives all of its own row, as a search compares only the first draws."""
        row = np.array([self.row])
        return not self.whole or _named(self, self.stream, row, ()) == self.seen(self.reading, row)

    def proves(self, right: int, rows: int, listed: int = 1, out_of: int = 0) -> bool:
        out_of = out_of or (factorial(DECK) if self.whole else comb(DECK, 3) * comb(DECK - 3, 3))
        return right * log2(out_of / listed) - log2(comb(rows, right)) >= PROOF_BITS

    def proof(self, feat: str, seeding: str) -> Proof:
        return Proof(self.generator.name, feat, self.generator.remedy, seeding)


def keys_of(sources: Array) -> list[bytes]:
    """One for each column, the same for hands in any order."""
    if len(sources) == _DEALT:
        sources = np.sort(sources.reshape(2, 3, -1), axis=1).reshape(_DEALT, -1)
    return [column.tobytes() for column in np.ascontiguousarray(sources.T)]


def runs_on(fit: Fit, seeding: str = "") -> Proof | None:
    """Follows one stream. The next row settles what is drawn between two shuffles, and the rest are foretold."""
    settling, later = fit.later[:1], fit.later[1 : 1 + FORETOLD]
    if not len(later):
        return None
    used = int(settling[0]) + 1 - fit.row
    outputs = fit.stream(fit.method.scaling.needs(len(fit.lead) + used * (DECK + _MOST_SPARE)))
    for each, reading in product(_draws_for_a_row(fit), fit.readings):
        if _named(fit, lambda count: outputs, settling, each) == fit.seen(reading, settling):
            named = _named(fit, fit.stream, later, each)
            right = sum(map(eq, named, fit.seen(reading, later)))
            # Where most decks are missed, `further_on` makes the plainer case.
            if fit.proves(right, len(later)) and (2 * right > len(later) or not fit.whole):
                return fit.proof(
                    f"From {counted(used, fit.noun)} we foretold {of_the_next(right, len(later))}.", seeding
                )
    return None


def _named(fit: Fit, stream: Stream, rows: Array, each: tuple[int, ...]) -> list[bytes]:
    since = rows - fit.row
    return keys_of(fit.method.sources(stream, fit.reading.places, int(since[-1]) + 1, fit.lead, each)[:, since])


def _draws_for_a_row(fit: Fit) -> Iterator[tuple[int, ...]]:
    bounds = fit.method.loop.bounds
    yield from (bounds + (1,) * spare for spare in range(_MOST_SPARE + 1))
    if not fit.whole and bounds[0] == DECK:
        yield bounds[:_DEALT]  # it stops once the hands are dealt


def further_on(fit: Fit, seeding: str = "") -> Proof | None:
    """For a stream that is also drawn on for other things or other players: lists a shuffle from each next output."""

    def from_each(count: int) -> Array:
        return sliding_window_view(fit.stream(_AHEAD + count)[1:, 0], count).T

    listed = set(keys_of(fit.method.sources(from_each, fit.reading.places)))
    # After an output that was rejected, the same deck comes. Its repeats would be from the same seed, not this stream.
    return _on_a_list(fit, listed - set(fit.seen(fit.reading, np.array([fit.row]))), seeding)


def of_these_seeds(fit: Fit, seeds: Array, seeding: str) -> Proof | None:
    """For a generator that is seeded again and again."""
    if not len(seeds):
        return None
    made = fit.method.sources(partial(fit.generator.outputs, seeds), fit.reading.places, lead=fit.lead)
    return _on_a_list(fit, set(keys_of(made)), seeding)


def _on_a_list(fit: Fit, listed: set[bytes], seeding: str) -> Proof | None:
    for reading in fit.readings:
        came = fit.seen(reading, fit.later[:FORETOLD])
        hits = [key for key in came if key in listed]
        # A deal may fit some seed by chance, so its repeats show nothing of the generator. A deck cannot.
        if fit.proves(len(hits) if fit.whole else len(set(hits)), len(came), len(listed)):
            used, held = counted(fit.fitted, fit.noun), of_the_next(len(hits), len(came))
            feat = f"From {used} we listed {len(listed):,} that could follow. Chance would put none on that list"
            return fit.proof(f"{feat}, and it held {held}.", seeding)
    return None


def within_each_deck(fit: Fit) -> Proof | None:
    """For a generator that is made anew for each deck, or drawn on for other things between them."""
    recovery, loop = fit.generator.recovery, fit.method.loop
    assert recovery
    came = fit.reading.sources(fit.cards)[:, fit.later[:FORETOLD]]
    if not (rows := came.shape[1]):
        return None
    draws = loop.draws(came[list(fit.reading.places)])
    known = np.zeros_like(draws)
    known[loop.known] = draws[loop.known]
    named = {each.deck: each.stream for each in recovery.recover(fit.method, known[:, :, None], 0)}
    right = sum(
        np.array_equal(fit.method.sources(stream, fit.reading.places)[:, 0], came[:, row])
        for row, stream in named.items()
    )
    if not fit.proves(right, rows, out_of=factorial(rest := DECK - KNOWN_CARDS)):
        return None
    decks = f"{'each of ' * (right == rows)}{of_the_next(right, rows)} decks"
    return fit.proof(f"From where {KNOWN_CARDS} cards lay we named the places of the other {rest}, in {decks}.", "")
