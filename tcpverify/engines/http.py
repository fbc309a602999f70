"""An engine on a server: each request is the body of one POST, and each way it can fail has a meaning."""

import ssl
import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from http.client import responses
from threading import Event

import httpx

from tcpverify.engines.connection import Connection, root_cause
from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Refusal, Reply, excerpt, read_reply
from tcpverify.engines.retries import ConnectionDropped, NotActedOn, Setback
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE, Output

_CLOSING_SECONDS = 0.1  # a connection that ends this soon after its first reply was not meant to be kept
_SLOW_CLOSING_SECONDS = 1.0  # the same, for a server that has ended one before
_DENIED = (401, 403, 407)
_REFUSED = (400, 413, 422)  # this request only
_CHECK_SCHEME = "Hint: check the URL's scheme and port."
_HINTS = {
    **dict.fromkeys((401, 403), f"check the credentials given with --header or {AUTHORIZATION_VARIABLE}"),
    **dict.fromkeys((301, 302, 303, 307, 308), "redirects are not followed, so give the final URL"),
    **dict.fromkeys((404, 405), "check the URL's path, which must take a POST"),
    **dict.fromkeys((413, 504), "state a smaller `max_batch` in hello"),
    429: "lower --jobs, or raise the server's rate limit",
}


class Http:
    """Keeps to the connection that answered hello, unless the server closes one after every reply."""

    def __init__(self, endpoint: Endpoint, timeout: float, interrupt: Event) -> None:
        self.output = Output()  # a server prints nothing here
        self._endpoint, self._interrupt = endpoint, interrupt
        self._connection = Connection(endpoint, timeout, interrupt)
        self._greeted = False

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        if self._interrupt.is_set():
            raise Interrupted
        try:
            response, body = self._connection.post(request, timeout, longest)
        except httpx.RequestError as error:
            raise self._failure(error, timeout) from None
        self._endpoint.note_echoes(body)
        self._learn_keep_alive(response)
        if response.status_code != 200:
            raise _status_error(response, body)
        if len(body) > longest:
            raise ProtocolError(f"The server sent a reply of over {longest:,} bytes.")
        with suppress(ProtocolError):  # its hint is for a process
            if reply := read_reply(body):
                return reply, body
        raise ProtocolError(
            f"The server sent a garbled reply: {_quoted(body) or '(nothing)'} "
            "Hint: the body is one JSON object, with `id` and one of `results` (a list), `error` or `protocol`."
        )

    def close(self) -> None:
        self._connection.close()

    def _learn_keep_alive(self, response: httpx.Response) -> None:
        """A server may close after every reply without saying so. Until it has kept a connection, each is watched."""
        endpoint, connection = self._endpoint, self._connection
        endpoint.has_kept_alive |= self._greeted and connection.reused and not connection.may_open
        self._greeted |= response.status_code == 200
        if self._greeted:
            patience = _SLOW_CLOSING_SECONDS if endpoint.has_closed else _CLOSING_SECONDS
            connection.may_open = not endpoint.has_kept_alive and connection.ends_within(patience)
            endpoint.has_closed |= connection.may_open

    def _failure(self, error: httpx.RequestError, timeout: float) -> Exception:
        """Returns what an error of httpx means for the audit."""
        name = self._endpoint.name
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            return _unreachable(f"Cannot reach {name}:", error)
        if isinstance(error, httpx.TimeoutException):
            silence = f"The engine gave no reply within {timeout:g} s."
            if self._connection.host_listens():
                return EngineFault(silence, hung=True)
            return ProtocolError(f"The server at {name} has gone away. {silence}")
        if isinstance(error, httpx.DecodingError):
            return ProtocolError(f"The reply from {name} is not valid HTTP. {_CHECK_SCHEME}")
        self._endpoint.has_closed = True
        return ConnectionDropped("The server dropped the connection.")


def _unreachable(lead: str, error: httpx.RequestError) -> ProtocolError:
    cause = root_cause(error)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return ProtocolError(
            f"{lead} its certificate is not trusted ({cause.verify_message.rstrip('.')}). "
            "Hint: use the name on the certificate, and give a private authority with --ca-bundle."
        )
    if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError | ssl.SSLZeroReturnError):
        return ProtocolError(f"{lead} TLS failed ({cause.reason}). {_CHECK_SCHEME}")
    hint = "Hint: check the URL, and that the server is running."
    if isinstance(error, httpx.ConnectTimeout):
        return ProtocolError(f"{lead} no connection in time. {hint}")
    return NotActedOn(f"{lead} {getattr(cause, 'strerror', '') or 'no connection'}. {hint}")


def _status_error(response: httpx.Response, body: bytes) -> Exception:
    status = response.status_code
    # A denial may quote just a piece of a credential, and a redirect the query, so neither is shown.
    said = "" if status in _DENIED or status < 400 else _quoted(body)
    message = f"The server answered {status} {responses.get(status, '')}".strip() + (f": {said}" if said else ".")
    if status in _HINTS:
        message += f" Hint: {_HINTS[status]}."
    if status in (429, 502, 503, 504):
        return (NotActedOn if status == 429 else Setback)(message, _seconds(response.headers.get("Retry-After", "")))
    return (EngineFault if status == 500 else Refusal if status in _REFUSED else ProtocolError)(message)


def _quoted(body: bytes) -> str:
    return " ".join(excerpt(body.strip(), 300).split())


def _seconds(retry_after: str) -> float:
    """Returns the pause that Retry-After asks for, in seconds or by a date. A date with no zone is in UTC."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdigit():
            return float(retry_after)
        date = parsedate_to_datetime(retry_after)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return 0.0
