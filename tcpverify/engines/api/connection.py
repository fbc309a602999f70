"""One connection to a server, with limits on a reply's size and whole time, and no thread of its own."""

import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from typing import Any, NamedTuple

import httpcore

from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.http_failures import NETWORK_ERRORS, ends_within, network_failure, start_of_reply
from tcpverify.engines.messages import Interrupted, ProtocolError
from tcpverify.engines.retries import Setback
from tcpverify.engines.transport import POLL_SECONDS

LONGEST_REPLY = 1 << 20
_CONNECT_SECONDS = 10.0
_IDLE_SECONDS = 1.0  # less than any server's own limit, so that no request meets a connection as it closes
_CLOSING_SECONDS = 0.1  # a connection that ends this soon after its first reply was not meant to be kept
_GRACE_SECONDS = 1.0  # for a reply after an interruption, so that its round can still be folded


class Request(NamedTuple):
    method: str
    target: str
    headers: dict[str, str]
    body: bytes


class Response(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes

    def values(self, header: bytes) -> list[str]:
        return [value.decode("latin-1") for name, value in self.headers if name.lower() == header]


class Silence(Setback):
    """No whole reply came in time."""


class Connection:
    def __init__(self, endpoint: Endpoint, interrupted: Callable[[], bool]) -> None:
        self._endpoint, self._interrupted = endpoint, interrupted
        self._origin = httpcore.Origin(endpoint.url.raw_scheme, endpoint.url.raw_host, endpoint.address[1])
        # A bare connection has no redirects or cookies, and spares the cost of a pool.
        self._another = partial(
            httpcore.HTTPConnection, self._origin, endpoint.tls, _IDLE_SECONDS, network_backend=endpoint.network
        )
        self._open = self._another()
        self._socket: socket.socket | None = None
        self._before_sending: Callable[[], object] | None = None

    def send(self, request: Request, timeout: float, before_sending: Callable[[], object] | None = None) -> Response:
        """Sends the request once. `before_sending` is called when the connection is ready. Raises ProtocolError."""
        endpoint, body, in_body = self._endpoint, b"", False
        self._timeout, self._before_sending, self._reused, self._start = timeout, before_sending, True, b""
        limits = {"connect": _CONNECT_SECONDS, "write": min(timeout, 1e6)}
        url = httpcore.URL(
            scheme=self._origin.scheme, host=self._origin.host, port=self._origin.port, target=request.target
        )
        options = {"trace": self._follow, "timeout": limits}
        sent = httpcore.Request(
            request.method, url, headers=[*request.headers.items()], content=request.body, extensions=options
        )
        if not self._open.is_available() or self._open.has_expired():
            self.close()
        try:
            with closing(self._open.handle_request(sent)) as response:
                in_body = endpoint.has_answered = True
                for chunk in response.iter_stream():
                    if len(body := body + chunk) > LONGEST_REPLY:
                        raise ProtocolError(f"The server sent a reply of over {LONGEST_REPLY:,} bytes.")
        except NETWORK_ERRORS as error:
            raise network_failure(endpoint, error, in_body=in_body) from None
        if not endpoint.has_kept_alive:
            self._learn_keep_alive()
        return Response(response.status, response.headers, body)

    def close(self) -> None:
        """The next request opens another."""
        self._open.close()
        self._open = self._another()

    def _learn_keep_alive(self) -> None:
        """A server may close after every reply without saying so. Until it has kept a connection, each is watched."""
        if self._reused:
            self._endpoint.has_kept_alive = True
        else:
            ends_within(self._socket, _CLOSING_SECONDS)

    def _follow(self, event: str, details: dict[str, Any]) -> None:
        if event == "http11.send_request_headers.started":
            if self._before_sending:
                self._before_sending()
            self._sent_at = time.monotonic()
        elif event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            stream = details["return_value"]
            self._socket, self._reused = stream.get_extra_info("socket"), False
            stream.read = partial(self._read, stream.read)

    def _read(self, read: Callable[[int, float], bytes], most: int, timeout: float | None = None) -> bytes:
        """httpcore bounds each read, but not a reply that trickles in."""
        while (waited := time.monotonic() - self._sent_at) < self._timeout:
            if waited > _GRACE_SECONDS and self._interrupted():
                raise Interrupted
            with suppress(httpcore.ReadTimeout):
                data = read(most, POLL_SECONDS)
                self._start = start_of_reply(self._start, data, self._endpoint.name)
                return data
        raise Silence(f"The server gave no reply within {self._timeout:g} s.")
