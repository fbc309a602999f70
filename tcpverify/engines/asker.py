"""Puts cases to an engine, and carries on when it dies or hangs on one."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError, Refusal, terms_fields
from tcpverify.game.cards import CARDS
from tcpverify.game.terms import Terms

MOST_RESTARTS = 120
MOST_HANGS = 2  # each costs the whole timeout twice
MOST_REFUSALS = 50
_MOST_CULPRITS = 3  # in one list of cases; more would only repeat the finding
_NARROWING = 8
_NARROWING_SECONDS = 1.0  # enough while narrowing, since the last case gets the whole timeout

_CARD_TEXT = np.frombuffer("".join(CARDS).encode(), np.uint16)


def encode_cases(*hands: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A row of JSON, with its comma, for each hand or pair of hands."""
    template, starts = (b'"......",', [1]) if len(hands) == 1 else (b'["......","......"],', [2, 11])
    rows = np.tile(np.frombuffer(template, np.uint8), (len(hands[0]), 1))
    for start, cards in zip(starts, hands, strict=True):
        rows[:, start : start + 6] = np.ascontiguousarray(_CARD_TEXT.take(cards)).view(np.uint8)
    return rows


@dataclass
class _Hunt:
    """The search through a lost batch for the case that caused the fault."""

    fault: EngineFault
    end: int
    size: int
    seconds: float = 0.0


class Asker:
    """Never raises: what went wrong is in the results, in `mishaps`, or in the target's problems."""

    def __init__(self, engine: Engine, mishaps: list[tuple[str, str]] | None = None) -> None:
        self.engine = engine
        self.stopped = False
        self.restarts = 0
        self.mishaps = [] if mishaps is None else mishaps  # op and message, of faults that no one case explains
        self._hangs = 0
        self._refusals = 0

    def ask(self, op: str, cases: NDArray[np.uint8], terms: Terms | None = None) -> Iterator[Sequence[Raw]]:
        """Results in order, a batch at a time. They end early if the engine cannot go on."""
        try:
            if not self.stopped:
                yield from self._ask(op, cases, terms)
        except ProtocolError as error:
            self.complain(error)

    def complain(self, error: ProtocolError) -> None:
        self._refusals += 1
        self.stopped |= not isinstance(error, Refusal) or self._refusals >= MOST_REFUSALS
        if self._refusals <= 3 or not isinstance(error, Refusal):
            self.engine.target.report(error)

    def _ask(self, op: str, cases: NDArray[np.uint8], terms: Terms | None) -> Iterator[Sequence[Raw]]:
        engine, timeout = self.engine, self.engine.target.timeout
        done = culprits = 0
        hunt: _Hunt | None = None
        try:
            while done < len(cases) and culprits < _MOST_CULPRITS:
                batch = cases[done : done + (hunt.size if hunt else engine.batch_size(op))]
                hurried = hunt is not None and hunt.fault.hung and len(batch) > 1
                wait = min(timeout, _NARROWING_SECONDS) if hurried else timeout
                fields = {**terms_fields(terms), "cases": Raw(b"[" + batch.tobytes()[:-1] + b"]")}
                started = time.monotonic()
                try:
                    results = engine.request(op, fields, len(batch), wait)
                except EngineFault as fault:
                    if len(batch) > 1:
                        size = -(-len(batch) // _NARROWING)
                        hunt = hunt or _Hunt(fault, done + len(batch), size)
                        hunt.size = size
                    else:
                        hunt, done, culprits = None, done + 1, culprits + 1
                        self._hangs += fault.hung
                        yield [Raw(msgspec.json.encode({"error": str(fault)}))]
                    self._restart()
                    continue
                done += len(batch)
                if hunt:
                    hunt.seconds += time.monotonic() - started
                    if hunt.fault.hung and hunt.seconds > timeout / 2:
                        hunt = None  # it was only slow
                    elif done >= hunt.end:
                        self._hangs += hunt.fault.hung
                        self.mishaps.append((op, str(hunt.fault)))
                        hunt = None
                yield results
        finally:
            # A hang that could not be looked into may have been slowness; a death is a death.
            if hunt and not hunt.fault.hung:
                self.mishaps.append((op, str(hunt.fault)))

    def _restart(self) -> None:
        self.restarts += 1
        if self.restarts > MOST_RESTARTS or self._hangs >= MOST_HANGS:
            raise ProtocolError("The engine died or hung too often, so the audit stopped asking it.")
        self.engine.restart()
