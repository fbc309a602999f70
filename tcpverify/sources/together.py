"""Several starts of an engine, or connections to a server, at one moment."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import TypeVar

from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.retries import Replies
from tcpverify.evidence.cards import Starts
from tcpverify.game.errors import InputError
from tcpverify.judge.starts import repeat_among
from tcpverify.result.model import Counterexample

T = TypeVar("T")
R = TypeVar("R")
CONNECTIONS = 6
_STARTS = 3  # if a second ticks among them, two still share one
_MOST_STARTS = 6


def start_together(target: Target, op: str, starts: Starts, deal: Callable[[list[Engine]], None]) -> None:
    """Has `deal` add the first cards of several engines to `starts`. What goes wrong is recorded there.

    A fixed seed, one from the clock, or workers forked from one generator then show as the same cards.
    """
    several = "starts running" if target.restartable else "connections"

    def together(count: int) -> int:
        """Returns the number of the clock's seconds in which these starts could have taken a seed."""
        began = int(time.time())
        with _started(target, count) as engines:
            deal(engines)
            seconds = int(time.time()) - began + 1
        starts.shared_a_second |= count > seconds
        return seconds

    try:
        connections = max(2, target.sessions) if target.kind == "api" else CONNECTIONS
        seconds = together(_STARTS if target.restartable else connections)
        if target.restartable and not starts.shared_a_second and not repeat_among(starts):
            together(min(seconds + 2, _MOST_STARTS))
    except EngineFault as fault:
        starts.fault = Counterexample(op=op, actual={"error": f"With several {several} at once: {fault}"})
    except (ProtocolError, InputError) as error:
        starts.problem = f"With several {several} at once: {error}"
        if target.restartable:  # a server may rightly turn away so many callers
            target.report(starts.problem)


def at_once(target: Target, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Does the work on each item in a thread of its own. Raises the first error, once all have ended."""
    with ThreadPoolExecutor(len(items)) as pool:
        futures = [pool.submit(work, item) for item in items]
        try:
            errors = [future.exception() for future in futures]
        except BaseException:
            target.interrupt.set()
            raise
    if error := next(filter(None, errors), None):
        raise error
    return [future.result() for future in futures]


@contextmanager
def _started(target: Target, count: int) -> Iterator[list[Engine]]:
    """All are running before any is asked, as some take their seed only at the first shuffle."""
    under_load = replace(target, replies=Replies())
    try:
        with ExitStack() as stack:
            yield at_once(target, lambda _: stack.enter_context(under_load.start()), range(count))
    finally:
        target.replies.shed += under_load.replies.lost
        target.replies.due_under_load += under_load.replies.due
