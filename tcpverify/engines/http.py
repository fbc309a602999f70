"""An engine on a server: each request is the body of a POST."""

import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException, IncompleteRead, responses
from threading import Event

from tcpverify.engines.connection import Connection, Response
from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Refusal, Reply, read_reply
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE, Output

BACK_OFF = (0.1, 0.2, 0.4, 0.8, 1.6)  # seconds before each retry
MOST_DROPS = 3  # of one request; the first may be only an idle connection that the server had closed
MOST_RETRY_AFTER = 60.0
_BUSY = (429, 502, 503, 504)
_DENIED = (401, 403, 407)
_REFUSED = (400, 413, 422)  # this request only
_CONNECT_SECONDS = 5.0  # at least, since a hurried request is no reason to give up on the network
_HINTS = {
    **dict.fromkeys((401, 403), f"check the credentials given with --header or {AUTHORIZATION_VARIABLE}"),
    **dict.fromkeys((301, 302, 303, 307, 308), "redirects are not followed, so give the final URL"),
    **dict.fromkeys((404, 405), "check the URL's path, which must take a POST"),
    **dict.fromkeys((413, 504), "state a smaller `max_batch` in hello"),
    429: "lower --jobs, or raise the server's rate limit",
}


class _Passing(Exception):
    """Trouble that may be over by the next try."""

    def __init__(self, message: str, *, dropped: bool = False, wait: float = 0.0) -> None:
        super().__init__(message)
        self.dropped = dropped
        self.wait = wait


class Http:
    def __init__(self, endpoint: Endpoint, timeout: float, interrupt: Event) -> None:
        self.output = Output()  # a server prints nothing here
        self._endpoint = endpoint
        self._timeout = timeout
        self._interrupt = interrupt
        self._connection = Connection(endpoint, interrupt)
        self._hello: tuple[bytes, float, int] | None = None

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        try:
            body = self._persist(request, timeout, longest)
        except EngineFault as fault:
            if self._hello is None:
                raise ProtocolError(f"No reply to hello. {fault} Hint: see the server's own log.") from None
            self._expect_presence(self._hello, fault)
            raise
        self._hello = self._hello or (request, timeout, longest)
        return self._read(body)

    def close(self) -> None:
        self._connection.close()
        self._connection = Connection(self._endpoint, self._interrupt)

    def _expect_presence(self, hello: tuple[bytes, float, int], fault: EngineFault) -> None:
        """A case is blamed only while the server is still there. A proxy may outlive it, so hello is the test."""
        if fault.hung:
            present = self._connection.listening(_CONNECT_SECONDS)
        else:
            present = False
            with suppress(EngineFault):
                present = bool(self._persist(*hello))
        if not present:
            raise ProtocolError(f"The server at {self._endpoint.name} has gone away. {fault}") from None

    def _persist(self, request: bytes, timeout: float, longest: int) -> bytes:
        pauses, drops = list(BACK_OFF), 0
        while not self._interrupt.is_set():
            try:
                return self._body(self._post(request, timeout, longest), longest)
            except _Passing as trouble:
                drops += trouble.dropped
                if drops >= MOST_DROPS:
                    raise EngineFault(f"{trouble} It did so {drops} times.") from None
                if not pauses:
                    raise ProtocolError(f"{trouble} The audit tried {len(BACK_OFF) + 1} times.") from None
                self._interrupt.wait(max(pauses.pop(0), min(trouble.wait, self._timeout, MOST_RETRY_AFTER)))
        raise Interrupted

    def _post(self, request: bytes, timeout: float, longest: int) -> Response:
        if not self._connection.is_open:
            self._connect()
        try:
            return self._connection.post(request, timeout, longest)
        except (OSError, HTTPException, ValueError) as error:
            self.close()
            if isinstance(error, TimeoutError):
                raise EngineFault(f"The engine gave no reply within {timeout:g} s.", hung=True) from None
            if isinstance(error, OSError | IncompleteRead):
                raise _Passing("The server dropped the connection.", dropped=True) from None
            raise ProtocolError(
                f"The reply from {self._endpoint.name} is not valid HTTP. Hint: check the URL's scheme and port."
            ) from None

    def _connect(self) -> None:
        try:
            self._connection.open(max(self._timeout, _CONNECT_SECONDS))
        except OSError as error:
            self.close()
            unreachable = f"Cannot reach {self._endpoint.name}:"
            if isinstance(error, ssl.SSLCertVerificationError):
                raise ProtocolError(
                    f"{unreachable} its certificate is not trusted ({error.verify_message.rstrip('.')}). "
                    "Hint: use the name on the certificate, and give a private authority with --ca-bundle."
                ) from None
            if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError | ssl.SSLZeroReturnError):
                raise ProtocolError(
                    f"{unreachable} TLS failed ({error.reason}). Hint: check the URL's scheme and port."
                ) from None
            cause = "no connection in time" if isinstance(error, TimeoutError) else error.strerror or "no connection"
            message = f"{unreachable} {cause}. Hint: check the URL, and that the server is running."
            raise (ProtocolError if isinstance(error, TimeoutError) else _Passing)(message) from None

    def _body(self, response: Response, longest: int) -> bytes:
        status = response.status
        if status == 200:
            if len(response.body) > longest:
                raise ProtocolError(f"The server sent a reply of over {longest:,} bytes.")
            return response.body
        # A denial may quote just a piece of a credential, and a redirect the query, so neither is shown.
        said = "" if status in _DENIED or status < 400 else self._excerpt(response.body)
        message = f"The server answered {status} {responses.get(status, '')}".strip() + (f": {said}" if said else ".")
        if status in _HINTS:
            message += f" Hint: {_HINTS[status]}."
        if status in _BUSY:
            raise _Passing(message, wait=_seconds(response.retry_after))
        if status == 500:
            raise EngineFault(message)
        raise (Refusal if status in _REFUSED else ProtocolError)(message)

    def _read(self, body: bytes) -> tuple[Reply, bytes]:
        hidden = self._endpoint.redactor.reply(body)
        with suppress(ProtocolError):  # its message would quote text outside JSON's strings
            if reply := read_reply(hidden):
                return reply, hidden
        raise ProtocolError(
            f"The server sent a garbled reply: {self._excerpt(hidden) or '(nothing)'} "
            "Hint: the body is one JSON object, with `id` and one of `results` (a list), `error` or `protocol`."
        )

    def _excerpt(self, body: bytes) -> str:
        text = self._endpoint.redactor.text(body[: 1 << 16].decode(errors="replace")).strip()
        return " ".join(text[:300].split()) + "..." * (len(text) > 300)


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdigit():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0.0
