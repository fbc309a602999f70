"""Which requests are tried again when the way to a server fails, and how often."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from threading import Event
from typing import TypeVar

from tcpverify.engines.messages import EngineFault, ProtocolError, SessionLost

BACK_OFF = (0.1, 0.2, 0.4, 0.8, 1.6)  # seconds before each retry
_MOST_RETRY_AFTER = 60.0
_MOST_DROPS = 3  # in a row; the first may be only a connection that the server was closing
_FEW_LOST, _MOST_LOST = 3, 0.02  # replies, and their share of those due
_STATEFUL_OPS = ("table", "rounds")
_Answer = TypeVar("_Answer")


class Setback(ProtocolError):
    """A request got no reply, for a reason that may soon pass. `wait` is the pause that the server asked for."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


class NotActedOn(Setback):
    """The request surely changed nothing."""


class ConnectionClosed(NotActedOn):
    """The request was not sent, as the connection that said hello has ended."""


class ConnectionDropped(Setback):
    """The connection ended after the request was sent."""


@dataclass
class Replies:
    """The replies due to requests that change the engine's state, and how many never came."""

    due: int = 0
    lost: int = 0
    # The same while many connections were open, when a server may rightly shed some.
    due_under_load: int = 0
    shed: int = 0

    @property
    def too_many_lost(self) -> bool:
        """Whether the losses could hide a fault, as when a server fails on just the rounds that it gets wrong."""
        return self.lost > max(_FEW_LOST, self.due * _MOST_LOST)


class RetryPolicy:
    def __init__(self, interrupt: Event, timeout: float, replies: Replies) -> None:
        self._interrupt, self._replies = interrupt, replies
        self._longest_pause = min(timeout, _MOST_RETRY_AFTER)
        self._drops: Counter[str] = Counter()  # outlasts a call, since `rounds` is sent only once in each

    def run(self, op: str, send: Callable[[], _Answer]) -> _Answer:
        """Returns what `send` does. Raises SessionLost rather than repeat what may have changed the engine's state."""
        pauses = list(BACK_OFF)
        drops = self._drops.pop(op, 0)
        self._replies.due += op in _STATEFUL_OPS
        while True:
            try:
                return send()
            except Setback as setback:
                drops += isinstance(setback, ConnectionDropped)
                if drops >= _MOST_DROPS:
                    raise EngineFault(f"{setback} It did so {drops} times.") from None
                if not pauses:
                    raise ProtocolError(f"{setback} The audit tried {len(BACK_OFF) + 1} times.") from None
                self._interrupt.wait(max(pauses.pop(0), min(setback.wait, self._longest_pause)))
                if op in _STATEFUL_OPS and not isinstance(setback, NotActedOn):
                    if op == "rounds" and isinstance(setback, ConnectionDropped):
                        self._drops[op] = drops
                    self._replies.lost += 1
                    raise SessionLost(f"The reply to a `{op}` request was lost. {setback}") from None
