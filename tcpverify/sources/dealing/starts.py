"""Starts an engine several times at one moment, to expose a fixed seed or one from the clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.cards import Starts
from tcpverify.evidence.observations import Settlements
from tcpverify.game.errors import InputError
from tcpverify.game.wagers import Bet
from tcpverify.judge.cards import joined
from tcpverify.judge.starts import FIRST_CARDS, repeat_among
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array
from tcpverify.result.model import Counterexample
from tcpverify.sources.dealing.reader import CardReader

_STARTS = 3  # if a second ticks among them, two still share one
_MOST_AT_ONCE = 6


def start_together(target: Target, ops: list[str], bet: Bet | None, starts: Starts, tally: Tally) -> None:
    """Fills in `starts`. What goes wrong here takes nothing from the sample already drawn."""
    paid: list[Settlements] = []

    def start(ready: Barrier) -> int:
        """Returns the second in which the last card came."""
        try:
            engine = target.start()
        except BaseException:
            ready.abort()
            raise
        with engine:
            with suppress(BrokenBarrierError):
                ready.wait()  # some engines take their seed at the first shuffle
            cards: dict[str, Array] = {}
            starts.cards.append(cards)
            for op in ops:
                reader, on = CardReader(op), bet if op == "rounds" else None
                starts.counts.append(reader.count)
                batches = Supervisor(engine).draw(op, FIRST_CARDS, on)
                dealt = [reader.rounds(each, on, paid.append) if on else reader.decks(each) for each in batches]
                cards[op] = joined(dealt)
            return int(time.time())

    def together(count: int) -> int:
        """Returns the number of the clock's seconds in which these starts could have taken a seed."""
        ready, began = Barrier(count), int(time.time())
        with ThreadPoolExecutor(count) as pool:
            futures = [pool.submit(start, ready) for _ in range(count)]
            try:
                errors = [future.exception() for future in futures]
            except BaseException:
                target.interrupt.set()
                raise
        if error := next(filter(None, errors), None):
            raise error
        seconds = max(future.result() for future in futures) - began + 1
        starts.shared_a_second |= count > seconds
        return seconds

    try:
        seconds = together(_STARTS)
        if not starts.shared_a_second and not repeat_among(starts):
            together(min(seconds + 2, _MOST_AT_ONCE))
    except EngineFault as fault:
        starts.fault = Counterexample(op=ops[0], actual={"error": f"With several starts running at once: {fault}"})
    except (ProtocolError, InputError) as error:
        starts.problem = f"With several starts running at once: {error}"
        target.report(starts.problem)
    for seen in paid:
        tally.add(seen)
