"""One HTTP connection through httpx, with a limit on the whole time and size of each reply."""

import select
import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing, suppress
from functools import partial
from threading import Event, Thread
from typing import Any

import httpx

from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.messages import Interrupted
from tcpverify.engines.retries import ConnectionClosed

_POLL_SECONDS = 0.1  # how soon an interruption is noticed
_CONNECT_SECONDS = 5.0  # at least, since a hurried request is no reason to give up on the network


def root_cause(error: httpx.RequestError) -> object:
    """Returns the error of the socket or the parser, which httpcore wraps and httpx wraps again."""
    return error.__cause__.args[0] if error.__cause__ and error.__cause__.args else None


class Connection:
    """Never reopens unless `may_open` is set, though httpx would."""

    def __init__(self, endpoint: Endpoint, timeout: float, interrupt: Event) -> None:
        self.may_open = True
        self.reused = False  # whether the last request followed another on its socket
        self._endpoint, self._interrupt = endpoint, interrupt
        self._connect_seconds = min(max(timeout, _CONNECT_SECONDS), 1e6)
        # Unlike a Client, a bare transport has no redirects, proxies or cookies, and logs no URL.
        self._pool = httpx.HTTPTransport(verify=endpoint.tls, limits=httpx.Limits(keepalive_expiry=None))
        self._socket: socket.socket | None = None
        self._closed = False
        self._work: Future[Any] = Future()
        self._work.set_result(None)

    def post(self, body: bytes, timeout: float, longest: int) -> tuple[httpx.Response, bytes]:
        """Returns the response and its body, cut soon after `longest` bytes. Raises httpx's errors."""
        self.reused, self._sent, self._start = True, False, b""
        options = {"trace": partial(self._follow, timeout), "timeout": {"connect": self._connect_seconds}}
        url, headers = self._endpoint.url, self._endpoint.headers
        request = httpx.Request("POST", url, headers=headers, content=body, extensions=options)

        def fetch() -> tuple[httpx.Response, bytes]:
            received = bytearray()
            try:
                response = self._pool.handle_request(request)
            except httpx.RemoteProtocolError as error:
                if isinstance(root_cause(error), Exception):  # the parser's; a connection that just ends has none
                    raise httpx.DecodingError("not HTTP") from None
                raise
            with closing(response):
                for chunk in response.iter_raw():
                    received += chunk
                    if len(received) > longest:
                        break
            return response, bytes(received)

        answer: tuple[httpx.Response, bytes] = self._in_time(fetch, self._connect_seconds)
        return answer

    def ends_within(self, seconds: float) -> bool:
        """Returns whether the server has closed the idle connection, or soon does."""
        if not self._socket or self._socket.fileno() < 0:
            return True
        poll = select.poll()
        poll.register(self._socket, select.POLLIN)
        return bool(poll.poll(seconds * 1000))

    def host_listens(self) -> bool:
        """Returns whether the host still takes connections, which it does even while its server hangs."""
        with suppress(OSError, httpx.TimeoutException):
            address = self._endpoint.address
            self._in_time(lambda: socket.create_connection(address, _CONNECT_SECONDS).close(), _CONNECT_SECONDS)
            return True
        return False

    def close(self) -> None:
        self._closed = True
        if self._socket:
            with suppress(OSError):
                # Wakes the worker. SSLSocket's own shutdown would let it go on sending in the clear.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self._work.add_done_callback(lambda _: self._pool.close())

    def _follow(self, timeout: float, event: str, details: dict[str, Any]) -> None:
        """httpx calls this before and after each step of a request."""
        opening, sending = event == "connection.connect_tcp.started", event == "http11.send_request_headers.started"
        if (opening and not self.may_open) or (self._closed and (opening or sending)):
            raise ConnectionClosed("The server closed the connection.")
        if sending:
            self._sent, self._deadline = True, time.monotonic() + timeout
        elif event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            stream = details["return_value"]
            self.reused, self._socket = False, stream.get_extra_info("socket")
            stream.read = partial(self._read_http, stream.read)

    def _read_http(self, read: Callable[..., bytes], *args: Any, **options: Any) -> bytes:
        """httpx would wait for a blank line before it judged a reply, so another protocol would look like a hang."""
        data = read(*args, **options)
        self._start = (self._start + data[:5])[:5]
        if not b"HTTP/".startswith(self._start):
            raise httpx.DecodingError("not HTTP")
        return data

    def _in_time(self, work: Callable[[], object], seconds: float) -> Any:
        """Returns what `work` does, from a thread: httpx bounds neither a name look-up nor a reply that trickles in."""
        future: Future[object] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._work, self._deadline = future, time.monotonic() + seconds
        Thread(target=run, daemon=True).start()
        while not wait([future], min(_POLL_SECONDS, max(0, self._deadline - time.monotonic()))).done:
            if self._interrupt.is_set():
                raise Interrupted
            if time.monotonic() >= self._deadline:
                self.close()
                raise (httpx.ReadTimeout if self._sent else httpx.ConnectTimeout)("timed out")
        return future.result()
