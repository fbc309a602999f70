"""Prints the CPU seconds that the reference engine needs, with no protocol, for a `standard` audit's settlements,
shuffles, rounds and play at the table. It runs one audit first, untimed, to learn what they are."""

import gc
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import Reply
from tcpverify.engines.transport import Transport
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.cards import split_cards
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.reference.table import ReferenceTable, Refused, TableEngine

Request = dict[str, Any]
PLENTY = 10**15  # the cards differ from the audit's, and bad luck must not end a session early


class Recorded:
    def __init__(self, transport: Transport) -> None:
        self.transport, self.output, self.pid, self.close = transport, transport.output, transport.pid, transport.close
        self.requests: list[bytes] = []

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        self.requests.append(request)
        return self.transport.exchange(request, timeout, longest)


def requests_of(profile: str) -> list[bytes]:
    """Those of each start of the engine in turn."""
    target, starts = find_engine(None, DEFAULT_SPEC), list[Recorded]()

    def connect(interrupt: Event) -> Recorded:
        starts.append(start := Recorded(target.connect(interrupt)))
        return start

    recording = replace(target, connect=connect)
    result = run_audit(Audit(spec=load_spec(), target=recording, profile=PROFILES[profile], seed=1, jobs=1))
    assert result.verdict == "pass"
    return [request for start in starts for request in start.requests]


class Bare:
    """Each op's method reads a request, and returns the work to be timed."""

    def __init__(self) -> None:
        self.engine = TableEngine(load_spec().spec)
        self.seated: ReferenceTable = self.engine.open_table(PLENTY)

    def settle(self, request: Request) -> Callable[[], None]:
        deals = [(split_cards(player), split_cards(dealer)) for player, dealer in request["cases"]]
        settle, bets, decision = self.engine.settle, request["bets"], request.get("decision")

        def work() -> None:
            for player, dealer in deals:
                settle(player, dealer, bets, decision)

        return work

    def shuffle(self, request: Request) -> Callable[[], None]:
        return partial(_repeat, self.engine.shuffle, request["count"])

    def rounds(self, request: Request) -> Callable[[], None]:
        play = partial(self.engine.play_round, request["bets"], request.get("decision"))
        return partial(_repeat, play, request["count"])

    def table(self, request: Request) -> Callable[[], None]:
        actions = [(action.pop("do"), action) for action in request["cases"]]

        def work() -> None:
            for do, arguments in actions:
                if do == "open":
                    self.seated = self.engine.open_table(PLENTY)
                else:
                    try:  # noqa: SIM105 - `suppress` would add to the time
                        getattr(self.seated, do)(**arguments)
                    except Refused:
                        pass
                self.seated.view()

        return work


def _repeat(work: Callable[[], object], count: int) -> None:
    for _ in range(count):
        work()


def main(profile: str = "standard") -> None:
    requests, bare, seconds, cases = requests_of(profile), Bare(), 0.0, Counter[str]()
    gc.collect()
    gc.freeze()  # the audit's objects are no part of the engine
    gc.set_threshold(100_000)  # as where the engine is served
    for request in map(json.loads, requests):
        if (op := request["op"]) in ("settle", "shuffle", "rounds", "table"):
            cases[op] += request.get("count") or len(request["cases"])
            work, started = getattr(bare, op)(request), time.process_time()
            work()
            seconds += time.process_time() - started
    print(dict(cases), file=sys.stderr)
    print(seconds)


if __name__ == "__main__":
    main(*sys.argv[1:])
