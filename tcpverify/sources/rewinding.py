"""Has an engine deal while its kit puts the language's ordinary generator back, to see if the cards follow it.

These deals are no fair sample, and an engine need not bear them. So nothing else sees them, and nothing that goes
wrong here is a fault. Call it last in an engine's life: it may leave the engine dead.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from secrets import randbelow
from typing import Any, ClassVar, NamedTuple

import numpy as np
from msgspec import Raw

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError, excerpt
from tcpverify.evidence.predictions import Predictions, Proof, of_the_next
from tcpverify.game.errors import InputError
from tcpverify.judge.rewound import GLIMPSED, LEARNT, LEAST_RIGHT, NAMED, name_next, whereabouts
from tcpverify.oracle.hands import Array

_SKIPPED = 4  # deals, since an engine may have shuffled ahead
_CONTROLS = 2  # cards that are seeded from the clock may change in one of them, but not in both
_SEEDS = 3  # that two starts are both given

Names = Sequence[str]  # of generators, as in the protocol


class _Generator(NamedTuple):
    title: str
    remedy: str
    caveat: str = ""  # on what a kit reaches


_GENERATORS = {
    "random": _Generator("Python's random module", "secrets.SystemRandom"),
    "numpy.random": _Generator("NumPy's random module", "secrets.SystemRandom", " (if it was loaded)"),
    "Math.random": _Generator(
        "JavaScript's Math.random", "crypto.randomInt", " (but not a copy that was taken before the kit loaded)"
    ),
}


class Inconclusive(Exception):
    """Holds the reason, as a sentence."""


_SETBACKS = (Inconclusive, EngineFault, ProtocolError, InputError)


def _new_seed() -> int:
    return 1 + randbelow(2**31)


class Dealer:
    """One op's way to an engine's cards."""

    op: ClassVar[str]
    deals: ClassVar[str]  # what they are called
    in_order: ClassVar[bool] = False

    def __init__(self, engine: Engine) -> None:
        self.engine, self.dealt = engine, 0
        self.seed = _new_seed()  # from which the kit makes the state that it puts back

    def deal_plainly(self) -> None:
        """Deals once, from whatever state the game is in, with no rewinding."""
        self.cards(1, ())

    def cards(self, count: int, rewind: Names) -> Array:
        """The sound ones of so many deals, as [deal, place]."""
        raise NotImplementedError

    def only_replays(self, rewind: Names) -> bool | None:
        """Whether it answers another bet with an old round, as when a request's random id recurs. None is unknown."""
        return None

    def seen(self, count: int, rewind: Names) -> Array:
        if len(cards := self.cards(count, rewind)) != count:
            raise Inconclusive("Some were not sound.")
        self.dealt += count
        return whereabouts(cards, in_order=self.in_order)

    def ask(
        self, count: int, fields: Callable[[range], dict[str, Any]], rewind: Names, most: int | None = None
    ) -> Iterator[list[Raw]]:
        """Yields batches of results. It goes round the Supervisor, which would record a death and start again."""
        done = 0
        while done < count:
            batch = range(done, min(done + min(self.engine.batch_size(self.op), most or count), count))
            given = {"rewind": rewind, "seed": self.seed} if rewind else {}
            yield self.engine.request(self.op, fields(batch) | given, len(batch))
            done = batch.stop


def try_rewinding(dealers: Sequence[Dealer], found: Predictions) -> None:
    """Adds a proof or a sentence for each way to one engine's cards, if it offers a generator that we know."""
    engine = dealers[0].engine
    offered = engine.hello.rewinds
    if not (names := [name for name in _GENERATORS if isinstance(offered, list) and name in offered]):
        return
    engine.go_off_the_record()
    for number, dealer in enumerate(dealers):
        try:
            _try(dealer, names, found)
        except _SETBACKS as error:
            hung = isinstance(error, EngineFault) and error.hung  # each further request would cost the whole timeout
            found.untried += [_untried(each, error) for each in (dealers[number:] if hung else [dealer])]
            if hung:
                return


def _try(dealer: Dealer, names: Names, found: Predictions) -> None:
    dealer.deal_plainly()  # a kit finds only the generators that have been made
    if (right := _foretold(dealer, names)) >= LEAST_RIGHT:
        found.proofs.append(_proof(dealer, names, right))
    else:
        titles = " and ".join(_GENERATORS[name].title + _GENERATORS[name].caveat for name in names)
        found.tried.append(f"The cards did not repeat when we put back {titles}.")
    found.cases += dealer.dealt


def _untried(dealer: Dealer, error: Exception) -> str:
    why = excerpt(str(error).partition("\n")[0].encode(errors="replace"), 200).removesuffix(".")
    return f"Putting the generator back settled nothing about the {dealer.deals}. {why}."


def _foretold(dealer: Dealer, names: Names) -> int:
    """How many of the `NAMED` deals came as they were named."""
    seen = dealer.seen(_SKIPPED + GLIMPSED, names)[_SKIPPED:]
    if name_next(seen) is None:
        return 0
    named = name_next(np.vstack([seen, dealer.seen(LEARNT - GLIMPSED, names)]))
    return 0 if named is None else int((named == dealer.seen(NAMED, names)).all(axis=1).sum())


def _proof(dealer: Dealer, names: Names, right: int) -> Proof:
    """Rules out the other causes of cards that were foretold, and finds the generator at fault."""
    if (replays := dealer.only_replays(names)) or (replays is None and _may_be_stored(dealer, names)):
        raise Inconclusive("The game seemed to answer with an earlier deal.")
    if any(name_next(dealer.seen(_SKIPPED + LEARNT, ())[_SKIPPED:]) is not None for _ in range(_CONTROLS)):
        raise Inconclusive("They repeat even when it is left alone.")
    if len(names) > 1:
        names = next(([name] for name in names if _foretold(dealer, [name]) >= LEAST_RIGHT), names)
    them, deals = "them" if len(names) > 1 else "it", f"{of_the_next(right, NAMED)} {dealer.deals}"
    feat = f"With {them} put back to an earlier state, we named {deals} before they were dealt."
    title = " and ".join(_GENERATORS[name].title for name in names)
    return Proof(title, feat, _GENERATORS[names[0]].remedy, by_rewinding=True)


def _may_be_stored(dealer: Dealer, names: Names) -> bool:
    """Cards that are stored under a random id repeat with it. But another start, which lacks them, deals others."""
    seen = dealer.seen(GLIMPSED, names)
    if 2 * (seen[1:] != seen[:-1]).any(axis=1).sum() > len(seen):
        return False  # they move from deal to deal
    if not dealer.engine.target.restartable:
        return True
    with dealer.engine.target.start() as other:
        pair = copy(dealer), copy(dealer)
        pair[1].engine = other
        other.go_off_the_record()
        pair[1].deal_plainly()
        for _ in range(_SEEDS):
            pair[0].seed = pair[1].seed = _new_seed()
            ours, theirs = (each.seen(2 * _SKIPPED, names)[_SKIPPED:] for each in pair)
            if not (ours == theirs).all(axis=1).any():
                return True
    return False
