"""A server's URL, in the parts that a request needs."""

import re
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

import idna

from tcpverify.game.errors import InputError

URL_SAFE = "%/:?@!$&'()*+,;=[]"
_USUAL_PORTS = {"http": 80, "https": 443}
_HOST_AND_PORT = re.compile(r"(\[[\w.:%-]+\]|[^\[\]:]+)(:[0-9]*)?", re.ASCII)


class Url(NamedTuple):
    name: str  # fit to be shown: as it was written, without the login or the query
    scheme: str
    host: str  # in ASCII, and without brackets
    port: int
    path: str
    query: str
    user: str
    password: str

    @property
    def host_header(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _USUAL_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path


def read_url(text: str) -> Url:
    """Its error does not quote the text, since a slip can put a credential anywhere."""
    try:
        return _split(text)
    except ValueError:
        raise InputError(
            "The engine's URL cannot be read. Write it as http://host:port/path or https://host:port/path, "
            "and percent-encode any / ? or # in a password."
        ) from None


def _split(text: str) -> Url:
    parts = urlsplit(text.strip())
    place, path = parts.netloc.rpartition("@")[2], quote(parts.path, URL_SAFE)
    if parts.scheme not in _USUAL_PORTS or not _HOST_AND_PORT.fullmatch(place):
        raise ValueError
    parts.netloc.encode()  # refuses a byte that the command line could not decode
    return Url(
        name=f"{parts.scheme}://{place}{path}",
        scheme=parts.scheme,
        host=_in_ascii(parts.hostname or "", bracketed=place.startswith("[")),
        port=parts.port or _USUAL_PORTS[parts.scheme],
        path=_without_dots(path),
        query=quote(parts.query, URL_SAFE),
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
    )


def _in_ascii(host: str, *, bracketed: bool) -> str:
    """Raises ValueError unless it is a sound name or address."""
    if bracketed:
        IPv6Address(host)
    elif re.fullmatch(r"([0-9]+\.){3}[0-9]+", host):
        IPv4Address(host)
    elif not host.isascii():
        # The standard library's codec follows IDNA 2003, and would turn faß.example into another host, fass.example.
        return idna.encode(host).decode()
    elif not re.fullmatch(r"[\w.%-]+", host):
        raise ValueError
    return host.encode("idna").decode()  # refuses a label that is empty or too long


def _without_dots(path: str) -> str:
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    return "/" + "/".join(kept)
