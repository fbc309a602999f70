"""What each way in which an HTTP request can fail means for the audit."""

import selectors
import socket
import ssl
import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from http.client import responses

import httpx

from tcpverify.engines.messages import EngineFault, ProtocolError, Refusal, Reply, excerpt, read_reply
from tcpverify.engines.retries import ConnectionDropped, NotActedOn, Setback
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE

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


def ends_within(idle: socket.socket | None, seconds: float) -> bool:
    """Returns whether the server has closed this connection, or soon does."""
    if not idle or idle.fileno() < 0:
        return True
    with selectors.DefaultSelector() as selector:
        selector.register(idle, selectors.EVENT_READ)
        return bool(selector.select(seconds))


def not_http(name: str) -> ProtocolError:
    return ProtocolError(f"The reply from {name} is not valid HTTP. {_CHECK_SCHEME}")


def network_failure(name: str, error: httpx.RequestError, *, in_body: bool) -> ProtocolError:
    """Returns the audit's error for one of httpx. It came `in_body` if the server's headers had been read."""
    # The error of the socket or the parser, which httpcore wraps and httpx wraps again.
    cause = error.__cause__.args[0] if error.__cause__ and error.__cause__.args else None
    # The parser also objects to a body that breaks off, and a connection that just ends gives it nothing to parse.
    if isinstance(error, httpx.RemoteProtocolError) and isinstance(cause, Exception) and not in_body:
        return not_http(name)
    if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return ConnectionDropped("The server dropped the connection.")
    lead = f"Cannot reach {name}:"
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


def reply_in(response: httpx.Response, body: bytes, longest: int) -> Reply:
    """Returns the reply in a response's body, or raises what its status or its lack of one means."""
    if response.status_code != 200:
        raise _status_error(response, body)
    if len(body) > longest:
        raise ProtocolError(f"The server sent a reply of over {longest:,} bytes.")
    with suppress(ProtocolError):  # its hint is for a process
        if reply := read_reply(body):
            return reply
    raise ProtocolError(
        f"The server sent a garbled reply: {quoted(body) or '(nothing)'} "
        "Hint: the body is one JSON object, with `id` and one of `results` (a list), `error` or `protocol`."
    )


def _status_error(response: httpx.Response, body: bytes) -> Exception:
    status = response.status_code
    # A denial may quote just a piece of a credential, and a redirect the query, so neither is shown.
    said = "" if status in _DENIED or status < 400 else quoted(body)
    message = f"The server answered {status} {responses.get(status, '')}".strip() + (f": {said}" if said else ".")
    if status in _HINTS:
        message += f" Hint: {_HINTS[status]}."
    if status in (429, 502, 503, 504):
        return (NotActedOn if status == 429 else Setback)(
            message, seconds_until(response.headers.get("Retry-After", ""))
        )
    return (EngineFault if status == 500 else Refusal if status in _REFUSED else ProtocolError)(message)


def quoted(body: bytes) -> str:
    return " ".join(excerpt(body.strip(), 300).split())


def seconds_until(retry_after: str) -> float:
    """Returns the pause that Retry-After asks for, in seconds or by a date. A date with no zone is in UTC."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdigit():
            return float(retry_after)
        date = parsedate_to_datetime(retry_after)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return 0.0
