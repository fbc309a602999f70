"""What every way of reaching an engine has in common."""

from pathlib import Path
from typing import NamedTuple, Protocol

from tcpverify.engines.gist import gist
from tcpverify.engines.messages import Reply

AUTHORIZATION_VARIABLE = "TCPVERIFY_AUTHORIZATION"
PASSPHRASE_VARIABLE = "TCPVERIFY_CLIENT_KEY_PASSPHRASE"
SECRET_VARIABLES = (AUTHORIZATION_VARIABLE, PASSPHRASE_VARIABLE)  # which no engine's process is given
MOST_STRAY_BYTES = 1 << 20
POLL_SECONDS = 0.1  # how soon an interruption is noticed


class Certificates(NamedTuple):
    """The PEM files for an https URL."""

    ca_bundle: Path | None = None
    client_cert: Path | None = None
    client_key: Path | None = None

    @property
    def flag(self) -> str:
        """The flag of the first that is given, if any is."""
        return next((f"--{name.replace('_', '-')}" for name, file in self._asdict().items() if file), "")


class Output:
    """The end of what an engine printed outside the protocol."""

    KEPT = 4000
    _SEARCHED = 1 << 16  # a long stack can lie between an error's message and the end

    def __init__(self) -> None:
        self._tail = bytearray()
        self.stray = 0  # bytes on standard output during the last request

    def add(self, data: bytes) -> None:
        self._tail += data[-self._SEARCHED :]
        del self._tail[: -self._SEARCHED]

    def __str__(self) -> str:
        return self._tail[-self.KEPT :].decode(errors="replace").strip()

    def last_words(self) -> str:
        """Returns a sentence to end a message with, or nothing."""
        words = gist(self._tail[:].decode(errors="replace"))
        return f" Its last output: {words}" if words else ""


class Transport(Protocol):
    output: Output
    pid: int | None  # of the program, if it was started here

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        """Sends one request, and returns its reply, of at most `longest` bytes, both parsed and as sent."""

    def close(self) -> None: ...
