"""When the next request may go, over all sessions: by the description's rate, and by the server's 429s."""

import time
from threading import Event, Lock

from tcpverify.engines.messages import Interrupted, ProtocolError

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 5.0  # seconds, where the server names none
_FEWEST_TRIES = 3
_HINT = "Hint: set requests_per_second under [limits], or raise the server's rate limit."


class Pace:
    def __init__(self, requests_per_second: float | None) -> None:
        self._gap = 1 / requests_per_second if requests_per_second else 0.0
        self._next = self._held_until = self._stalled_since = 0.0
        self._pauses = 0  # since the server last took a request
        self._lock = Lock()

    def wait(self, interrupt: Event, longest: float) -> None:
        """Returns when it is this request's turn. Raises ProtocolError if the server asks for over `longest` s."""
        while not interrupt.is_set():
            with self._lock:
                now = time.monotonic()
                if (held := self._held_until - now) > longest:
                    raise ProtocolError(f"The server answered 429, and asks for a pause of {held:,.0f} s. {_HINT}")
                turn = max(now, self._next, self._held_until)
                self._next = turn + self._gap
            if turn <= now or (not interrupt.wait(turn - now) and self._held_until <= turn):
                return
        raise Interrupted

    def taken(self) -> None:
        self._pauses = 0

    def turned_away(self, retry_after: float, patience: float) -> None:
        """Holds every session back. Raises ProtocolError once nothing has been taken for `patience` seconds."""
        with self._lock:
            now = time.monotonic()
            if not self._pauses:
                self._stalled_since = now
            elif self._pauses >= _FEWEST_TRIES and (stalled := now - self._stalled_since) > patience:
                raise ProtocolError(f"The server has answered only 429 for {stalled:,.0f} s. {_HINT}")
            pause = min(_FIRST_PAUSE * 2 ** min(self._pauses, 10), _LONGEST_PAUSE)
            self._pauses += now >= self._held_until  # requests that were already on their way count as one
            self._held_until = max(self._held_until, now + max(retry_after, pause))
