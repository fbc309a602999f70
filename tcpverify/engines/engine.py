"""One running engine, asked in batches that suit its speed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, Literal, Self

import msgspec
from msgspec import UNSET, Raw

from tcpverify.engines.allowance import Allowance
from tcpverify.engines.messages import (
    PROTOCOL,
    EngineFault,
    ProtocolError,
    Refusal,
    Reply,
    SessionLost,
    excerpt,
    read_hello,
)
from tcpverify.engines.retries import ConnectionClosed, Replies, RetryPolicy, Setback
from tcpverify.engines.transport import MOST_STRAY_BYTES, Transport
from tcpverify.evidence.offer import Hello
from tcpverify.evidence.openings import Moment, Opening, Window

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

    kind: Literal["reference", "adapter", "command", "http", "api"]
    words: tuple[str, ...]  # how the user named it
    connect: Callable[[Event], Transport]
    timeout: float
    interrupt: Event = field(default_factory=Event)
    problems: list[str] = field(default_factory=list)  # each makes the audit incomplete
    replies: Replies = field(default_factory=Replies)
    variant: str = ""  # a digest of what picks the engine but may not be shown: a URL's query
    secrets: Collection[str] = field(default=(), repr=False)  # sent to a server; it may grow as the server replies
    sessions: int = 1  # that long play may keep going at once
    allowance: Allowance = field(default_factory=Allowance)
    config: Path | None = None  # the settings that --config named
    folder: Path | None = None  # theirs, if they name the engine too: its `words` start from there

    @property
    def restartable(self) -> bool:
        return self.kind not in ("http", "api")

    def report(self, problem: ProtocolError | str) -> None:
        if str(problem) not in self.problems:
            self.problems.append(str(problem))

    def start(self) -> "Engine":
        """Returns the engine, started. Raises ProtocolError if it does not answer hello."""
        return Engine(self)


class Engine:
    """A started engine. A request raises EngineFault if it dies or hangs, and ProtocolError for any other failure.

    After an EngineFault or a SessionLost, call `restart`.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self._batch: dict[str, int] = {}
        self._retries = RetryPolicy(target.interrupt, target.timeout, target.replies)
        self._table_transport: Transport | None = None  # where the session at the table is
        launched = Moment.now()
        self.hello = self._greet()
        self._start = self.last_request = Window.since(launched)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.transport.close()

    def restart(self) -> None:
        self._table_transport = None
        self._reconnect()

    def go_off_the_record(self) -> None:
        """From here on, a reply that is lost does not count against the audit."""
        self._retries = RetryPolicy(self.target.interrupt, self.target.timeout, Replies())

    def opening(self, op: str) -> Opening:
        """Returns an empty record of a stream's first cards. A server was running long before."""
        return Opening(op, self._start if self.target.restartable else None, self.transport.pid)

    def offers(self, op: str) -> bool:
        return op in self.hello.ops

    def batch_size(self, op: str) -> int:
        return self._batch.get(op, 1)

    def request(self, op: str, fields: dict[str, Any], count: int, timeout: float | None = None) -> list[Raw]:
        """Returns the `count` results of one request, each still as JSON."""
        longest = _REPLY_BYTES + count * _CASE_BYTES.get(op, _OTHER_CASE_BYTES)
        send = partial(self._send, {"op": op, **fields}, timeout or self.target.timeout, longest)
        try:
            reply, seconds = self._retries.run(op, send)
        except EngineFault as fault:
            self._batch[op] = 1
            if self.target.kind == "http" and not fault.hung:
                self._reconnect()  # a proxy may outlive its server, so a case is blamed only if hello is answered
            raise EngineFault(f"{fault}{self.transport.output.last_words()}", hung=fault.hung) from None
        if reply.results is None or len(reply.results) != count:
            given = "no" if reply.results is None else f"{len(reply.results):,}"
            raise ProtocolError(
                f"The adapter gave {given} results for {count:,} cases of `{op}`. "
                "Hint: `results` has one entry a case, in order."
            )
        self._adapt(op, count, seconds)
        return reply.results

    def _adapt(self, op: str, count: int, seconds: float) -> None:
        fits = int(count * self.target.timeout * _SHARE_OF_TIMEOUT / max(seconds, 1e-6))
        # An engine that prints for each case must not break the protocol only because we asked for many.
        fits = min(fits, count * MOST_STRAY_BYTES // (_GROWTH * self.transport.output.stray + 1))
        largest = min(LARGEST_BATCH.get(op, LARGEST_OTHER_BATCH), self.hello.max_batch or 1 << 30)
        self._batch[op] = max(1, min(fits, largest, max(self.batch_size(op), count * _GROWTH)))

    def _send(self, request: dict[str, Any], timeout: float, longest: int) -> tuple[Reply, float]:
        """Returns the reply and the seconds that it took. A connection found closed is first replaced and greeted."""
        at_table = request["op"] == "table"

        def timed() -> tuple[Reply, float]:
            if at_table and self._table_transport not in (None, self.transport):
                raise SessionLost("The server closed the connection during a session at the table.")
            sent = Moment.now()
            reply, _ = self._exchange(request, timeout, longest)
            self.last_request = Window.since(sent)
            if at_table:
                self._table_transport = self.transport
            return reply, self.last_request.length / 1e9

        try:
            return timed()
        except ConnectionClosed:
            self._reconnect()
            return timed()

    def _reconnect(self) -> None:
        self.close()
        if self._greet(again=True) != self.hello:
            raise ProtocolError("The engine's hello changed when it was restarted.")

    def _greet(self, *, again: bool = False) -> Hello:
        self.transport = self.target.connect(self.target.interrupt)
        self._last_id = 0
        send = partial(self._exchange, {"op": "hello", "protocol": PROTOCOL}, self.target.timeout, _REPLY_BYTES)
        try:
            return read_hello(*self._retries.run("hello", send))
        except EngineFault as fault:
            self.close()
            lead, hint = "", "flush after each reply" if fault.hung else "run the command by hand to see why"
            if "\0i\0d\0" in str(self.transport.output):
                hint = "write replies in UTF-8, not UTF-16"
            if self.target.kind == "http":
                lead, hint = f"The server at {self.target.words[0]} has gone away. " * again, "see the server's own log"
            raise ProtocolError(
                f"{lead}No reply to hello. {fault} Hint: {hint}.{self.transport.output.last_words()}"
            ) from None
        except BaseException:
            self.close()
            raise

    def _exchange(self, request: dict[str, Any], timeout: float, longest: int) -> tuple[Reply, bytes]:
        self._last_id += 1
        line = msgspec.json.encode({"id": self._last_id, **request})
        try:
            reply, line = self.transport.exchange(line, timeout, longest)
        except Setback:
            self._last_id -= 1  # another try has the same id
            raise
        except ProtocolError as error:
            if type(error) is ProtocolError:
                error.args = (f"{error}{self.transport.output.last_words()}",)
            raise
        if reply.id != self._last_id or reply.id is True:
            raise ProtocolError(
                f"The adapter answered request {self._last_id} with id {excerpt(repr(reply.id).encode(), 40)}. "
                "Hint: echo each request's id, as a number."
            )
        if reply.error is not UNSET and reply.error is not None:
            raise Refusal(f"The adapter refused a `{request['op']}` request: {excerpt(str(reply.error).encode(), 300)}")
        return reply, line
