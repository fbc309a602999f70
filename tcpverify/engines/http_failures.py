"""What each way in which an HTTP request can fail means for the audit."""

import re
import selectors
import socket
import ssl
import time
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from http.client import responses

import httpcore

from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.messages import EngineFault, ProtocolError, Refusal, Reply, excerpt, read_reply
from tcpverify.engines.retries import ConnectionDropped, NotActedOn, Setback
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE, Certificates

NETWORK_ERRORS = (httpcore.NetworkError, httpcore.ProtocolError, httpcore.TimeoutException)
_OUT_OF_DATE, _MISNAMED = (9, 10), (62, 64)  # OpenSSL's codes for a certificate
_CLIENT_REFUSED = re.compile("ALERT_.*(CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE|ACCESS_DENIED|DECRYPT_ERROR)")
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


def start_of_reply(start: bytes, data: bytes, name: str) -> bytes:
    """Returns a reply's first bytes, once `data` is added. Raises ProtocolError as soon as they are not HTTP's.

    httpcore would wait for a blank line before it judged a reply, so another protocol would look like a hang.
    """
    start = (start + data[:5])[:5]
    if not b"HTTP/".startswith(start):
        raise _not_http(name)
    return start


def _not_http(name: str) -> ProtocolError:
    return ProtocolError(f"The reply from {name} is not valid HTTP. {_CHECK_SCHEME}")


def network_failure(endpoint: Endpoint, error: Exception, *, in_body: bool) -> ProtocolError:
    """Returns the audit's error for one of NETWORK_ERRORS. It came `in_body` if the server's headers had been read."""
    cause = error.args[0] if error.args else None  # the error of the socket or the parser, which httpcore wraps
    # The parser also objects to a body that breaks off, and a connection that just ends gives it nothing to parse.
    if isinstance(error, httpcore.RemoteProtocolError) and isinstance(cause, Exception) and not in_body:
        return _not_http(endpoint.name)
    lead, reason = f"Cannot reach {endpoint.route}:", str(getattr(cause, "reason", ""))
    if isinstance(cause, ssl.SSLCertVerificationError):
        why, hint = cause.verify_message.rstrip("."), _trust_hint(cause.verify_code, endpoint.certificates)
        return ProtocolError(f"{lead} its certificate is not trusted ({why}). Hint: {hint}.")
    # Under TLS 1.3, a client's certificate is refused only after the connection seems to be made.
    if _CLIENT_REFUSED.search(reason):
        return ProtocolError(f"{lead} it refused the TLS handshake ({reason}). {_client_hint(endpoint)}".strip())
    if not isinstance(error, httpcore.ConnectError | httpcore.ConnectTimeout):
        return ConnectionDropped(f"The server dropped the connection. {_client_hint(endpoint)}".strip())
    if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError | ssl.SSLZeroReturnError):
        return ProtocolError(f"{lead} TLS failed ({cause.reason}). {_CHECK_SCHEME}")
    hint = "Hint: check the URL, and that the server is running."
    if isinstance(error, httpcore.ConnectTimeout):
        return ProtocolError(f"{lead} no connection in time. {hint}")
    return NotActedOn(f"{lead} {getattr(cause, 'strerror', '') or 'no connection'}. {hint}")


def _trust_hint(code: int, certificates: Certificates) -> str:
    if code in _MISNAMED:
        return "the URL's host must be among the certificate's subject alternative names"
    if code in _OUT_OF_DATE:
        return "renew it or its authority's, or check this machine's clock"
    if certificates.ca_bundle:
        return f"{certificates.ca_bundle} must hold the root that signed it, and any intermediate that is not sent"
    return "give a private authority with --ca-bundle"


def _client_hint(endpoint: Endpoint) -> str:
    """Some servers just hang up on a client whose certificate they miss or do not trust."""
    if endpoint.has_answered or endpoint.url.scheme != "https":
        return ""
    if certificate := endpoint.certificates.client_cert:
        return f"Hint: check that the server trusts {certificate}, and that it is in date."
    return "Hint: if the server wants a client certificate, give it with --client-cert."


def reply_in(response: httpcore.Response, body: bytes, longest: int) -> Reply:
    """Returns the reply in a response's body, or raises what its status or its lack of one means."""
    if response.status != 200:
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


def _status_error(response: httpcore.Response, body: bytes) -> Exception:
    status = response.status
    # A denial may quote just a piece of a credential, and a redirect the query, so neither is shown.
    said = "" if status in _DENIED or status < 400 else quoted(body)
    message = f"The server answered {status} {responses.get(status, '')}".strip() + (f": {said}" if said else ".")
    if status in _HINTS:
        message += f" Hint: {_HINTS[status]}."
    if status in (429, 502, 503, 504):
        return (NotActedOn if status == 429 else Setback)(message, pause_asked(response.headers))
    return (EngineFault if status == 500 else Refusal if status in _REFUSED else ProtocolError)(message)


def quoted(body: bytes) -> str:
    return " ".join(excerpt(body.strip(), 300).split())


def pause_asked(headers: list[tuple[bytes, bytes]]) -> float:
    """Returns the pause that Retry-After asks for, in seconds or by a date. A date with no zone is in UTC."""
    retry_after = next((value.decode("latin-1") for name, value in headers if name.lower() == b"retry-after"), "")
    with suppress(ValueError, OverflowError):
        if retry_after.isdigit():
            return float(retry_after)
        date = parsedate_to_datetime(retry_after)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
    return 0.0
