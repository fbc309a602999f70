"""The proxy that the environment names for a server, and the tunnel through it."""

import re
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from http.client import responses
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies_environment

import httpcore

from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.retries import NotActedOn
from tcpverify.engines.tls import trusting

_DIRECT_SECONDS = 3.0  # a firewall may drop a connection without a word


class Proxy(httpcore.SyncBackend):
    """Reaches a server that cannot be reached directly. One that can never needed the proxy, and still does not.

    Each connection is a tunnel, for http too: a proxy that forwards requests may share connections among sessions,
    and its own errors would pass for the game's.
    """

    def __init__(self, variable: str, url: str, ca_bundle: Path | None) -> None:
        self._variable, self.name = variable, ""  # fit to be shown; empty if the variable cannot be used
        self.secrets: list[str] = []
        self.is_needed: bool | None = None  # until a connection has been made
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            host, port = (parts.hostname or "").encode("idna"), parts.port or (443 if parts.scheme == "https" else 80)
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            login = b64encode(f"{user}:{password}".encode()).decode()
        except ValueError:
            host = b""
        # An @ after the host means that a password was cut short, and that its start was read as the host or port.
        if not host or parts.scheme not in ("http", "https") or url.count("@") != parts.netloc.count("@"):
            return
        self.name = f"the proxy {parts.netloc.rpartition('@')[2]}"
        self.secrets = [user, password, login] if user or password else []
        self._login = [("Proxy-Authorization", f"Basic {login}")] if self.secrets else []
        self._origin = httpcore.Origin(parts.scheme.encode(), host, port)
        self._tls = trusting(ca_bundle, and_the_system=True) if parts.scheme == "https" else None

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.NetworkStream:
        if self.is_needed is False:
            return super().connect_tcp(host, port, timeout)
        if self.is_needed is None:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                stream = super().connect_tcp(host, port, min(timeout or _DIRECT_SECONDS, _DIRECT_SECONDS))
                self.is_needed = False
                return stream
        stream = self._tunnel(host, port, timeout)
        self.is_needed = True
        return stream

    def _tunnel(self, host: str, port: int, timeout: float | None) -> httpcore.NetworkStream:
        if not self.name:
            raise NotActedOn(
                f"Cannot reach {host} directly, and {self._variable} cannot be used. Write it as http://host:port or "
                "https://host:port, and percent-encode any / ? or # in a password. SOCKS is not supported."
            )
        origin, target = self._origin, f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        url = httpcore.URL(scheme=origin.scheme, host=origin.host, port=origin.port, target=target)
        limits = {"timeout": dict.fromkeys(("connect", "read", "write"), timeout)}
        request = httpcore.Request("CONNECT", url, headers=[("Host", target), *self._login], extensions=limits)
        connection = httpcore.HTTPConnection(origin, self._tls)
        direct = "Nor can the server be reached directly."
        try:
            response = connection.handle_request(request)
        except httpcore.TimeoutException:
            raise httpcore.ConnectTimeout from None
        except (httpcore.NetworkError, httpcore.ProtocolError) as error:
            why = getattr(error.args[0], "strerror", "") or "no reply in HTTP"
            raise NotActedOn(f"Cannot reach {self.name}: {why}. Hint: check {self._variable}. {direct}") from None
        if 200 <= (status := response.status) < 300:
            tunnel: httpcore.NetworkStream = response.extensions["network_stream"]
            return tunnel
        connection.close()
        # Its own words are not shown, as they may quote the login.
        said = f"Cannot reach {target}: {self.name} answered {status} {responses.get(status, '')}".strip() + "."
        if status == 407:
            raise ProtocolError(f"{said} Hint: check the user:password@ in {self._variable}, which is sent as Basic.")
        if status in (429, 500, 502, 503, 504):
            raise NotActedOn(f"{said} Hint: check the URL, and that the server is running. {direct}")
        raise ProtocolError(f"{said} Hint: it must allow CONNECT to that port. {direct}")


def proxy_for(scheme: str, host: str, port: int, ca_bundle: Path | None) -> Proxy | None:
    named = getproxies_environment()
    exempt = ["localhost", "127.0.0.0/8", "::1", "0.0.0.0", *re.split(r"[\s,]+", named.get("no", "").lower())]
    if not any(_covers(entry, host, port) for entry in exempt if entry):
        for kind in (scheme, "all"):
            if url := named.get(kind, "").strip():
                return Proxy(f"{kind.upper()}_PROXY", url, ca_bundle)
    return None


def _covers(entry: str, host: str, port: int) -> bool:
    """Returns whether an entry of NO_PROXY names the server. The standard library's test knows no networks."""
    with suppress(ValueError):
        return ip_address(host) in ip_network(entry, strict=False)
    name = entry.removesuffix(f":{port}").lstrip("*").strip(".[]")
    return entry == "*" or f".{host.rstrip('.')}".endswith(f".{name}")
