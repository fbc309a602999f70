"""An engine on a server: each request is the body of one POST, with a limit on its reply's whole time and size."""

import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from threading import Event, Thread
from typing import Any

import httpcore

from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.http_failures import NETWORK_ERRORS, ends_within, network_failure, reply_in, start_of_reply
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Reply
from tcpverify.engines.retries import ConnectionClosed, ConnectionDropped
from tcpverify.engines.transport import POLL_SECONDS, Output

_CONNECT_SECONDS = 5.0  # at least, since a hurried request is no reason to give up on the network
_CLOSING_SECONDS = 0.1  # a connection that ends this soon after its first reply was not meant to be kept
_SLOW_CLOSING_SECONDS = 1.0  # the same, for a server that has ended one before


class Http:
    """A transport that keeps to the connection that answered hello, unless the server closes one after every reply."""

    pid: int | None = None

    def __init__(self, endpoint: Endpoint, timeout: float, interrupt: Event) -> None:
        self.output = Output()  # a server prints nothing here
        self._endpoint, self._interrupt = endpoint, interrupt
        self._connect_seconds = min(max(timeout, _CONNECT_SECONDS), 1e6)
        # A bare pool has no redirects or cookies, and logs no URL.
        self._pool = httpcore.ConnectionPool(endpoint.tls, network_backend=endpoint.network)
        self._socket: socket.socket | None = None
        self._may_open, self._greeted, self._closed = True, False, False
        self._work: Future[Any] = Future()
        self._work.set_result(None)

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        if self._interrupt.is_set():
            raise Interrupted
        name, self._sent, self._in_body, self._start = self._endpoint.name, False, False, b""
        try:
            response, body = self._in_time(partial(self._post, request, timeout, longest), self._connect_seconds)
        except httpcore.ReadTimeout:
            silence = f"The engine gave no reply within {timeout:g} s."
            if self._host_listens():
                raise EngineFault(silence, hung=True) from None
            raise ProtocolError(f"The server at {name} has gone away. {silence}") from None
        except NETWORK_ERRORS as error:
            failure = network_failure(self._endpoint, error, in_body=self._in_body)
            self._endpoint.has_closed |= isinstance(failure, ConnectionDropped)
            raise failure from None
        self._endpoint.note_echoes(body)
        self._learn_keep_alive(response)
        return reply_in(response, body, longest), body

    def close(self) -> None:
        self._closed = True
        if self._socket:
            with suppress(OSError):
                # Wakes the worker. SSLSocket's own shutdown would let it go on sending in the clear.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)
        self._work.add_done_callback(lambda _: self._pool.close())

    def _post(self, body: bytes, timeout: float, longest: int) -> tuple[httpcore.Response, bytes]:
        """Returns the response and its body, cut soon after `longest` bytes."""
        options = {"trace": partial(self._follow, timeout), "timeout": {"connect": self._connect_seconds}}
        url, received = self._endpoint.url, bytearray()
        address = httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        headers = [*({"Host": url.netloc.decode()} | self._endpoint.headers).items()]
        with self._pool.stream("POST", address, headers=headers, content=body, extensions=options) as response:
            self._in_body = self._endpoint.has_answered = True
            for chunk in response.iter_stream():
                received += chunk
                if len(received) > longest:
                    break
        return response, bytes(received)

    def _learn_keep_alive(self, response: httpcore.Response) -> None:
        """A server may close after every reply without saying so. Until it has kept a connection, each is watched."""
        endpoint = self._endpoint
        endpoint.has_kept_alive |= not self._may_open  # then this reply came on the connection of the last
        self._greeted |= response.status == 200
        if self._greeted:
            patience = _SLOW_CLOSING_SECONDS if endpoint.has_closed else _CLOSING_SECONDS
            self._may_open = not endpoint.has_kept_alive and ends_within(self._socket, patience)
            endpoint.has_closed |= self._may_open

    def _host_listens(self) -> bool:
        """Returns whether the host still takes connections, which it does even while its server hangs."""
        with suppress(ProtocolError, *NETWORK_ERRORS):
            connect = partial(self._endpoint.network.connect_tcp, *self._endpoint.address, _CONNECT_SECONDS)
            self._in_time(lambda: connect().close(), _CONNECT_SECONDS)
            return True
        return False

    def _follow(self, timeout: float, event: str, details: dict[str, Any]) -> None:
        """Follows each step of a request, to time the reply and to stop the pool from reconnecting unasked."""
        opening, sending = event == "connection.connect_tcp.started", event == "http11.send_request_headers.started"
        if (opening and not self._may_open) or (self._closed and (opening or sending)):
            raise ConnectionClosed("The server closed the connection.")
        if sending:
            self._sent, self._deadline = True, time.monotonic() + timeout
        elif event in ("connection.connect_tcp.complete", "connection.start_tls.complete"):
            stream = details["return_value"]
            self._socket = stream.get_extra_info("socket")
            stream.read = partial(self._read_http, stream.read)

    def _read_http(self, read: Callable[..., bytes], *args: Any, **options: Any) -> bytes:
        data = read(*args, **options)
        self._start = start_of_reply(self._start, data, self._endpoint.name)
        return data

    def _in_time(self, work: Callable[[], object], seconds: float) -> Any:
        """Returns what `work` does, from a thread: httpcore bounds neither a name look-up nor a trickling reply."""
        future: Future[object] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        self._work, self._deadline = future, time.monotonic() + seconds
        Thread(target=run, daemon=True).start()
        while not wait([future], min(POLL_SECONDS, max(0, self._deadline - time.monotonic()))).done:
            if self._interrupt.is_set():
                raise Interrupted
            if time.monotonic() >= self._deadline:
                self.close()
                raise (httpcore.ReadTimeout if self._sent else httpcore.ConnectTimeout)("timed out")
        return future.result()
