"""Where an HTTP engine is, what the audit presents to it, and what its server has been seen to do."""

import os
import re
import ssl
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from urllib.parse import quote, unquote, urlsplit

import httpcore
import httpx

from tcpverify import __version__
from tcpverify.engines.proxy import proxy_for
from tcpverify.engines.tls import for_server
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE, Certificates
from tcpverify.game.errors import InputError

HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
HEADER_VALUE = re.compile(r"[\t -~]*")
FRAMING = ("content-length", "transfer-encoding", "accept-encoding")
URL_SAFE = "%/:?@!$&'()*+,;=[]"
COMMON_WORD = re.compile(r"[A-Za-z]{,11}|[0-9]{,7}")


class Endpoint:
    """A URL with its headers and trust. No error here quotes them, since a slip can put a credential anywhere."""

    def __init__(self, url: str, headers: Sequence[str], certificates: Certificates) -> None:
        try:
            parts = urlsplit(url.strip())
            host = (parts.hostname or "").encode("idna").decode()
            self.address = host, parts.port or (443 if parts.scheme == "https" else 80)
            path, query = quote(parts.path, URL_SAFE), quote(parts.query, URL_SAFE)
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            login = b64encode(f"{user}:{password}".encode()).decode()
            self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"  # fit to be shown
            self.url = httpx.URL(self.name + (f"?{query}" if query else ""))
        except (ValueError, httpx.InvalidURL):
            host = ""
        if not re.fullmatch(r"[\w.:%-]+", host) or parts.scheme not in ("http", "https"):
            raise InputError(
                "The engine's URL cannot be read. Write it as http://host:port/path or https://host:port/path, "
                "and percent-encode any / ? or # in a password."
            )
        self.query_digest = sha256(query.encode()).hexdigest()
        if certificates.flag and parts.scheme != "https":
            raise InputError(f"{certificates.flag} needs an https:// URL.")
        self.certificates = certificates
        self.tls = for_server(certificates) if parts.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        proxy = proxy_for(parts.scheme, *self.address, certificates.ca_bundle)
        self.network = proxy or httpcore.SyncBackend()
        self._proxy = proxy
        self.has_answered = self.has_kept_alive = self.has_closed = False  # any of its connections

        given = [("Authorization", f"Basic {login}")] if user or password else []
        if authorization := os.environ.get(AUTHORIZATION_VARIABLE, "").strip():
            given.append(("Authorization", _checked(authorization, AUTHORIZATION_VARIABLE)))
        given += _read_headers(headers)
        self.headers = {
            "Content-Type": "application/json",
            "Accept": "application/json",
            "Accept-Encoding": "identity",
            "User-Agent": f"tcpverify/{__version__}",
            **dict(given),
        }
        self.given = [name for name, _ in given]
        self._values: set[str] = set()
        self.secrets: set[str] = set()
        self.keep_secret([user, password, query, unquote(query), *(value for _, value in given)])
        self.keep_secret(proxy.secrets if proxy else ())

    @property
    def route(self) -> str:
        return f"{self.name} through {self._proxy.name}" if self._proxy and self._proxy.is_needed else self.name

    def keep_secret(self, values: Iterable[str]) -> None:
        self._values |= {part for value in values for part in _parts(value) if part}
        # The audit's own sentences may hold a word such as "test", so that is a secret only once it is echoed.
        self.secrets |= {value for value in self._values if not COMMON_WORD.fullmatch(value)}

    def note_echoes(self, body: bytes) -> None:
        """Adds to `secrets` the common words that this body may repeat."""
        for value in self._values - self.secrets:
            word, text = value.lower().encode(), body.lower()
            if b"\\u00" in text or re.search(rb"%b(?<!_%b)(?![a-z0-9])" % (word, word), text):
                self.secrets.add(value)


def _parts(value: str) -> Iterator[str]:
    """Yields what a server may echo of a value: all of it, the token of `Bearer token`, a cookie or a password."""
    yield value
    for word in re.split(r"[\s;,&]+", value):
        if word.lower() not in ("basic", "bearer", "token"):
            yield from (word, word.rstrip("=").split("=", 1)[-1].strip('"'))
    if value.lower().startswith("basic "):
        with suppress(ValueError):
            yield from b64decode(value[6:]).decode().split(":", 1)


def _read_headers(lines: Sequence[str]) -> list[tuple[str, str]]:
    headers: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        name, colon, value = (part.strip() for part in line.partition(":"))
        where = f"--header number {number}"
        if not (colon and HEADER_NAME.fullmatch(name)):
            raise InputError(f'{where} is not of the form "Name: value".')
        if not value:
            raise InputError(f"{where} has no value. Put quotes around it, and check any variable in it.")
        if name.lower() in FRAMING:
            raise InputError(f"{where} sets {name.title()}, which the audit sets itself.")
        if name.title() in headers:
            raise InputError(f"{where} repeats an earlier name. Give its values in one header.")
        headers[name.title()] = _checked(value, where)
    return list(headers.items())


def _checked(value: str, where: str) -> str:
    if not HEADER_VALUE.fullmatch(value):
        raise InputError(f"{where} holds a line break or another character that is not printable ASCII.")
    return value
