"""The one recovery loop: sends requests to an engine, and carries on when it dies, hangs or loses a session."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Raw

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError, Refusal, SessionLost, bet_fields
from tcpverify.evidence.record import Stoppage
from tcpverify.game.cards import CARDS
from tcpverify.game.wagers import Bet
from tcpverify.oracle.hands import Array
from tcpverify.result.model import Action

MOST_RESTARTS = 120
MOST_HANGS = 2  # each costs the whole timeout twice
MOST_REFUSALS = 50
MOST_LOSSES = 6  # of a session or a reply, with no case got through between them
_MOST_CULPRITS = 3  # in one list of cases; more would only repeat the finding
_NARROWING = 8
_NARROWING_SECONDS = 1.0  # enough while narrowing, since the last case gets the whole timeout
MOST_ACTIONS = 100  # in one request, to leave room in its reply for long `sent` messages
_CARD_TEXT = np.frombuffer("".join(CARDS).encode(), np.uint16)

Results = list[Raw] | EngineFault  # of a batch; or the death or hang that one case caused


def encode_cases(*hands: Array) -> Array:
    """Returns a row of JSON bytes, with its comma, for each hand or pair of hands."""
    template, starts = (b'"......",', [1]) if len(hands) == 1 else (b'["......","......"],', [2, 11])
    rows = np.tile(np.frombuffer(template, np.uint8), (len(hands[0]), 1))
    for start, cards in zip(starts, hands, strict=True):
        rows[:, start : start + 6] = np.ascontiguousarray(_CARD_TEXT.take(cards)).view(np.uint8)
    return rows


@dataclass
class _Search:
    """The search through a batch that got no reply, for the case that stopped the engine."""

    fault: EngineFault
    batch: range
    size: int
    seconds: float = 0.0


class Supervisor:
    """Sends an engine its requests, and recovers it. Faults that no one case explains go to `stoppages`."""

    def __init__(self, engine: Engine, stoppages: list[Stoppage] | None = None) -> None:
        self.engine = engine
        self.stoppages = [] if stoppages is None else stoppages
        self.stopped = False
        self.restarts = self.hangs = self._refusals = 0

    def ask(self, op: str, cases: Array, bet: Bet | None = None) -> Iterator[Results]:
        """Yields the results of `encode_cases`, in order. If the engine cannot go on, they end but never raise."""
        if bet and not self.engine.hello.sets_meter:
            bet = bet._replace(meter=None)

        def fields(batch: range) -> dict[str, Any]:
            return {**bet_fields(bet), "cases": Raw(b"[" + cases[batch.start : batch.stop].tobytes()[:-1] + b"]")}

        try:
            if not self.stopped:
                yield from (results for _, results in self._loop(op, len(cases), fields))
        except ProtocolError as error:
            self.complain(error)

    def draw(self, op: str, count: int, bet: Bet | None = None) -> Iterator[list[Raw]]:
        """Yields batches of `shuffle` or `rounds`. With no case to blame, a death or a hang raises EngineFault."""
        for _, results in self._loop(op, count, lambda batch: {**bet_fields(bet), "count": len(batch)}, narrow=False):
            if isinstance(results, EngineFault):
                raise results
            yield results

    def play(self, actions: Sequence[Action]) -> list[list[Raw | EngineFault]]:
        """Returns the results of actions at the table, a list for each session that it took. Raises ProtocolError.

        No action is sent twice in a session. Where one is lost, a list that starts with `open` begins a new session,
        and any other ends there.
        """
        sessions: list[list[Raw | EngineFault]] = [[]]
        opens = bool(actions) and actions[0].do == "open"  # only then can it be played again, to find what stopped it
        for start, results in self._loop(
            "table", len(actions), lambda b: {"cases": actions[b.start : b.stop]}, actions, narrow=opens
        ):
            if start < len(sessions[-1]):
                sessions.append([])
            sessions[-1] += [results] if isinstance(results, EngineFault) else results
        return sessions

    def note_stoppage(self, op: str, fault: EngineFault, actions: Sequence[Action] = ()) -> None:
        self.stoppages.append(Stoppage(op, str(fault), tuple(actions)))

    def complain(self, error: ProtocolError) -> None:
        """Records a breach of the protocol, and stops asking unless it was a refusal."""
        self._refusals += 1
        self.stopped |= not isinstance(error, Refusal) or self._refusals >= MOST_REFUSALS
        if self._refusals <= 3 or not isinstance(error, Refusal):
            self.engine.target.report(error)

    def _loop(
        self,
        op: str,
        count: int,
        fields: Callable[[range], dict[str, Any]],
        session: Sequence[Action] = (),
        *,
        narrow: bool = True,
    ) -> Iterator[tuple[int, Results]]:
        """Yields each batch's results, with the number of its first case.

        Say that the engine dies on case 70 of a batch of 512. It is restarted and asked 64 at a time, then 8, then 1,
        and the fault is that case's result. If the whole batch then goes through, the death is a stoppage. So is a
        hang, unless the batch proves merely slow. A `session` goes back to its first action after each restart.
        """
        engine, timeout = self.engine, self.engine.target.timeout
        done = furthest = culprits = losses = 0
        search: _Search | None = None
        try:
            while done < count and culprits < (1 if session else _MOST_CULPRITS):
                size, end = min(engine.batch_size(op), MOST_ACTIONS if session else count), count
                if searching := search is not None and done >= search.batch.start:
                    size = search.size
                elif search:
                    end = search.batch.start
                batch = range(done, min(done + (1 if losses and not done else size), end))
                hurried = search and searching and search.fault.hung and len(batch) > 1
                started = time.monotonic()
                try:
                    results = engine.request(
                        op, fields(batch), len(batch), min(timeout, _NARROWING_SECONDS) if hurried else None
                    )
                except SessionLost:
                    engine.restart()
                    if (losses := losses + 1) >= MOST_LOSSES:
                        raise
                except EngineFault as fault:
                    if len(batch) > 1 and narrow:
                        smaller = -(-len(batch) // _NARROWING)
                        search = search or _Search(fault, batch, smaller)
                        search.batch, search.size = range(min(done, search.batch.start), search.batch.stop), smaller
                    else:
                        search, done, culprits = None, done + 1, culprits + 1
                        self.hangs += fault.hung
                        yield batch.start, fault
                    self._restart()
                else:
                    done, losses, furthest = batch.stop, losses * (batch.stop <= furthest), max(furthest, batch.stop)
                    if search and searching:
                        search.seconds += time.monotonic() - started
                        if search.fault.hung and search.seconds > timeout / 2:
                            search = None  # it was only slow
                        elif done >= search.batch.stop:
                            self.hangs += search.fault.hung
                            self.note_stoppage(op, search.fault, session)
                            search = None
                    yield batch.start, results
                    continue
                if session and session[0].do != "open":
                    return
                done = 0 if session else done
        finally:
            # A hang that could not be looked into may have been slowness; a death is a death.
            if search and not search.fault.hung:
                self.note_stoppage(op, search.fault, session)

    def _restart(self) -> None:
        self.restarts += 1
        if self.restarts > MOST_RESTARTS or self.hangs >= MOST_HANGS:
            raise ProtocolError("The engine died or hung too often, so the audit stopped asking it.")
        self.engine.restart()
