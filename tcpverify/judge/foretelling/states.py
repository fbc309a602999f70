"""Recovers a generator's state from whole decks, whatever its seed."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

from tcpverify.evidence.openings import Opening
from tcpverify.evidence.predictions import Proof
from tcpverify.generators.index import GENERATORS
from tcpverify.generators.loops import INSERTING, Loop
from tcpverify.generators.packs import read_every_way, whole_readings
from tcpverify.judge.foretelling.proof import Fit, further_on, runs_on, within_each_deck
from tcpverify.oracle.hands import Array

LEAST_DECKS = 30  # that every recovery has enough of, with some left to foretell
_RECOVERED = [each for each in GENERATORS if each.recovery]
FAMILIES = list(dict.fromkeys(each.family or each.name for each in _RECOVERED))


def proof_by_state(opening: Opening, most_spare: int) -> Proof | None:
    decks = opening.cards[min(opening.unbroken.start, max(0, len(opening.cards) - LEAST_DECKS)) :]
    fits = []
    for fit in _fits(decks, most_spare):
        if proof := runs_on(fit):
            return proof
        fits.append(fit)
    # The last was read beside the deck before it, in case the pack is never reset.
    return next(filter(None, chain(map(within_each_deck, reversed(fits)), map(further_on, fits))), None)


def _fits(decks: Array, most_spare: int) -> Iterator[Fit]:
    @cache
    def draws(loop: Loop, count: int) -> Array:
        sources = read_every_way(decks[:count])
        return loop.draws(sources.reshape(len(sources), -1)).reshape(-1, *sources.shape[1:])

    for generator in _RECOVERED:
        recovery = generator.recovery
        assert recovery
        for method in filter(generator.can_recover, generator.methods):
            if method.loop is INSERTING and most_spare < 2:  # it costs more than all the rest of a narrow search
                continue
            for found in recovery.recover(method, draws(method.loop, recovery.decks), most_spare):
                reading = whole_readings()[found.reading]
                yield Fit(generator, method, reading, found.stream, decks, found.deck, found.decks)
