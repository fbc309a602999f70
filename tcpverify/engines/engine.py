"""One running engine, asked in batches that suit its speed."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from threading import Event
from types import TracebackType
from typing import Any, Literal, Self

import msgspec
from msgspec import UNSET, Raw

from tcpverify.engines.messages import (
    PROTOCOL,
    EngineFault,
    Hello,
    ProtocolError,
    Refusal,
    Reply,
    read_hello,
    terms_fields,
)
from tcpverify.engines.transport import MOST_STRAY_BYTES, Transport
from tcpverify.game.terms import Terms

# Larger batches are no quicker, and hold more memory in the engine.
LARGEST_BATCH = {"sweep": 32, "shuffle": 5_000, "rounds": 5_000}
LARGEST_OTHER_BATCH = 10_000
_GROWTH = 8
_SHARE_OF_TIMEOUT = 1 / 6  # a batch is sized to this, so an engine may slow sixfold unharmed
_REPLY_BYTES = 1 << 20  # the longest reply, plus so much a case:
_CASE_BYTES = {"sweep": 200_000}
_OTHER_CASE_BYTES = 4_000


@dataclass
class Target:
    """An engine that can be started, and what has gone wrong with any of its starts."""

    kind: Literal["reference", "adapter", "command", "http"]
    words: tuple[str, ...]  # how the user named it
    connect: Callable[[Event], Transport]
    timeout: float
    interrupt: Event = field(default_factory=Event)
    problems: list[str] = field(default_factory=list)  # each makes the audit incomplete
    variant: str = ""  # a digest of what picks the engine but may not be shown: a URL's query

    @property
    def restartable(self) -> bool:
        return self.kind != "http"

    def report(self, problem: ProtocolError | str) -> None:
        if str(problem) not in self.problems:
            self.problems.append(str(problem))

    def start(self) -> "Engine":
        """Raises ProtocolError if the engine does not answer hello."""
        return Engine(self)


class Engine:
    """Requests raise EngineFault when the engine dies or hangs, and ProtocolError otherwise."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self._batch: dict[str, int] = {}
        self.hello = self._greet()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.transport.close()

    def restart(self) -> None:
        self.close()
        if self._greet() != self.hello:
            raise ProtocolError("The engine's hello changed when it was restarted.")

    def offers(self, op: str) -> bool:
        return op in self.hello.ops

    def batch_size(self, op: str) -> int:
        return self._batch.get(op, 1)

    def request(self, op: str, fields: dict[str, Any], count: int, timeout: float | None = None) -> list[Raw]:
        """One exchange that must bring `count` results, each still as JSON."""
        started = time.monotonic()
        longest = _REPLY_BYTES + count * _CASE_BYTES.get(op, _OTHER_CASE_BYTES)
        try:
            reply, _ = self._exchange({"op": op, **fields}, timeout or self.target.timeout, longest)
        except EngineFault as fault:
            self._batch[op] = 1
            raise EngineFault(f"{fault}{self.transport.output.last_words()}", hung=fault.hung) from None
        if reply.results is None or len(reply.results) != count:
            given = "no" if reply.results is None else f"{len(reply.results):,}"
            raise ProtocolError(
                f"The adapter gave {given} results for {count:,} cases of `{op}`. "
                "Hint: `results` has one entry a case, in order."
            )
        self._adapt(op, count, time.monotonic() - started)
        return reply.results

    def draw(self, op: str, count: int, terms: Terms | None = None) -> Iterator[list[Raw]]:
        """Batches of `shuffle` or `rounds` results, `count` in all, in order."""
        while count > 0:
            size = min(count, self.batch_size(op))
            yield self.request(op, {**terms_fields(terms), "count": size}, size)
            count -= size

    def _adapt(self, op: str, count: int, seconds: float) -> None:
        fits = int(count * self.target.timeout * _SHARE_OF_TIMEOUT / max(seconds, 1e-6))
        # An engine that prints for each case must not break the protocol only because we asked for many.
        fits = min(fits, count * MOST_STRAY_BYTES // (_GROWTH * self.transport.output.stray + 1))
        largest = min(LARGEST_BATCH.get(op, LARGEST_OTHER_BATCH), self.hello.max_batch or 1 << 30)
        self._batch[op] = max(1, min(fits, largest, max(self.batch_size(op), count * _GROWTH)))

    def _greet(self) -> Hello:
        self.transport = self.target.connect(self.target.interrupt)
        self._last_id = 0
        try:
            request = {"op": "hello", "protocol": PROTOCOL}
            return read_hello(*self._exchange(request, self.target.timeout, _REPLY_BYTES))
        except EngineFault as fault:
            self.close()
            hint = "flush after each reply" if fault.hung else "run the command by hand to see why"
            raise ProtocolError(
                f"No reply to hello. {fault} Hint: {hint}.{self.transport.output.last_words()}"
            ) from None
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: dict[str, Any], timeout: float, longest: int) -> tuple[Reply, bytes]:
        self._last_id += 1
        line = msgspec.json.encode({"id": self._last_id, **request})
        try:
            reply, line = self.transport.exchange(line, timeout, longest)
        except ProtocolError as error:
            if type(error) is ProtocolError:
                error.args = (f"{error}{self.transport.output.last_words()}",)
            raise
        if reply.id != self._last_id or reply.id is True:
            raise ProtocolError(
                f"The adapter answered request {self._last_id} with id {reply.id!r:.40}. "
                "Hint: echo each request's id, as a number."
            )
        if reply.error is not UNSET and reply.error is not None:
            raise Refusal(f"The adapter refused a `{request['op']}` request: {reply.error!s:.300}")
        return reply, line
