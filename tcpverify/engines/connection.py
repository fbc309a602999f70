"""One kept-alive HTTP connection, with a limit on the whole time of each reply."""

import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection, IncompleteRead
from threading import Event, Thread
from typing import Any, TypeVar

from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.messages import Interrupted

_POLL_SECONDS = 0.1  # how soon an interruption is noticed
_MOST_ERROR_BYTES = 1 << 16
_MOST_SOCKET_SECONDS = 1e6
T = TypeVar("T")


@dataclass(frozen=True)
class Response:
    status: int
    retry_after: str
    body: bytes  # cut one byte past the limit


class Connection:
    """Not used again after any error."""

    def __init__(self, endpoint: Endpoint, interrupt: Event) -> None:
        self._endpoint = endpoint
        self._interrupt = interrupt
        self._http = (
            HTTPSConnection(endpoint.host, endpoint.port, context=endpoint.tls)
            if endpoint.tls
            else HTTPConnection(endpoint.host, endpoint.port)
        )
        self._socket: socket.socket | None = None
        self._work: Future[Any] = Future()
        self._work.set_result(None)

    @property
    def is_open(self) -> bool:
        return self._http.sock is not None

    def open(self, timeout: float) -> None:
        self._http.timeout = min(timeout, _MOST_SOCKET_SECONDS)
        self._within(timeout, self._http.connect)
        self._socket = self._http.sock  # http.client lets go of it while it reads a last reply
        self._http.sock.settimeout(None)

    def listening(self, timeout: float) -> bool:
        """Whether the host still takes connections, which it does even while its server hangs."""
        address = self._endpoint.host, self._endpoint.port
        try:
            self._within(timeout, lambda: socket.create_connection(address, timeout).close())
        except OSError:
            return False
        return True

    def post(self, body: bytes, timeout: float, longest: int) -> Response:
        return self._within(timeout, lambda: self._post(body, longest))

    def close(self) -> None:
        if self._socket:
            with suppress(OSError):
                # Wakes the worker. SSLSocket's own shutdown would let it go on sending in the clear.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self._work.add_done_callback(lambda _: self._http.close())

    def _post(self, body: bytes, longest: int) -> Response:
        with suppress(BrokenPipeError, ConnectionResetError):  # it may have said why it stopped reading
            self._http.request("POST", self._endpoint.resource, body, self._endpoint.headers)
        with self._http.getresponse() as response:
            most = longest if response.status == 200 else _MOST_ERROR_BYTES
            data = response.read(most + 1)
            if len(data) > most:
                self._http.close()
            elif response.length:
                raise IncompleteRead(b"", response.length)
            return Response(response.status, response.getheader("Retry-After", ""), data)

    def _within(self, timeout: float, work: Callable[[], T]) -> T:
        """Works in a thread, as a socket's timeout bounds neither a name look-up nor a reply that trickles in."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        deadline = time.monotonic() + timeout
        self._work = future
        Thread(target=run, daemon=True).start()
        while not wait([future], min(_POLL_SECONDS, max(0, deadline - time.monotonic()))).done:
            if self._interrupt.is_set():
                raise Interrupted
            if time.monotonic() >= deadline:
                raise TimeoutError("timed out")
        return future.result()
