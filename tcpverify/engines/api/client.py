"""Sends a description's steps as a player's client would: filled in, with cookies, at the pace allowed."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import responses
from threading import Event
from typing import Any, NamedTuple
from urllib.parse import unquote
from uuid import uuid4

import msgspec
from msgspec import Raw

from tcpverify.engines.answers import decode_exactly
from tcpverify.engines.api.connection import Connection, Request, Response, Silence
from tcpverify.engines.api.expressions import Misfit
from tcpverify.engines.api.server import Login, Server
from tcpverify.engines.api.steps import Step
from tcpverify.engines.api.templates import (
    Text,
    Values,
    encode_json,
    fill_json,
    for_cookie,
    for_header,
    for_path,
    for_url,
)
from tcpverify.engines.endpoint import HEADER_NAME, HEADER_VALUE
from tcpverify.engines.http_failures import pause_asked, quoted
from tcpverify.engines.messages import Interrupted, ProtocolError, SessionLost
from tcpverify.engines.retries import NotActedOn, Setback

DEEPEST = 64  # levels in a reply
HEADERS = "(headers)"  # their key in `sent`
_ROUTINE = (b"connection", b"content-length", b"content-type", b"date", b"keep-alive", b"server", b"transfer-encoding")
NOT_LOGGED_IN = (401, 407, 419, 440)
_NOT_READY = (404, 409, 423, 425)  # to a poll
_MOST_COOKIES = 50
_MOST_SILENCES = 3  # in a row, for each session that is going
_PATIENCE = 4  # timeouts for which a server may answer only 429
_LONGEST_PAUSE = 900.0
_EXPIRY = re.compile(r";\s*(max-age|expires)=([^;]*)", re.IGNORECASE)


class Answer(NamedTuple):
    """A reply that the game itself gave."""

    status: int
    body: bytes
    data: Any  # None unless the body is JSON
    refused: bool
    headers: dict[str, str]  # and cookies; those that a game could have chosen

    @property
    def sent(self) -> object:
        """All that reached the player's device."""
        body = Raw(self.body) if self.data is not None else self.body.decode(errors="replace") or None
        if not self.headers:
            return body
        return (self.data if isinstance(self.data, dict) else {"(body)": body}) | {HEADERS: self.headers}


class Client:
    def __init__(self, server: Server, interrupt: Event, longest_pause: float = _LONGEST_PAUSE) -> None:
        self._server, self._interrupt, self._longest_pause = server, interrupt, longest_pause
        self._connection = Connection(server.endpoint, interrupt.is_set)
        endpoint, common = server.endpoint, server.description.common_headers
        path, _, self._query = endpoint.url.raw_path.decode().partition("?")
        self._path = path.rstrip("/")
        self._headers = {"host": endpoint.url.netloc.decode()} | {k.lower(): v for k, v in endpoint.headers.items()}
        self._json_type = self._headers.pop("content-type")
        # A flag wins over the description's common headers, though not over a step's own.
        self._overruled = [common[name.lower()] for name in endpoint.given if name.lower() in common]

    def close(self) -> None:
        self._connection.close()

    def send(
        self, step: Step, login: Login, values: Values, timeout: float, ready: Callable[[], object] | None = None
    ) -> Answer:
        """Returns the game's answer, with a status of 2xx, 4xx or 500. Raises ProtocolError for anything else."""
        server, request = self._server, self._request(step, login, values)
        while True:
            server.pace.wait(self._interrupt, self._longest_pause)
            response = self._exchange(step, request, timeout, ready)
            if response.status != 429:
                break
            server.pace.turned_away(pause_asked(response.headers), _PATIENCE * timeout)
            ready = None
        server.pace.taken()
        for line in response.values(b"set-cookie"):
            self._set_cookie(login, line)
        status, body = response.status, response.body.removeprefix(b"\xef\xbb\xbf")
        data = _decoded(body)
        refused = 400 <= status < 500 or bool(status < 300 and step.refused and step.refused.find(data))
        answer = Answer(status, body, data, refused, _chosen_headers(response))
        if 300 <= status < 400:  # as to a login page
            raise SessionLost(f"{self.told(step, login, answer)} Redirects are not followed, so check `url`.")
        if status > 500 or status == 408:
            kind = Misfit if status in (501, 505) else NotActedOn if status == 408 else Setback
            raise kind(self.told(step, login, answer))
        return answer

    def poll(self, step: Step, login: Login, values: Values, timeout: float) -> Answer:
        """Returns the first answer to the step's poll for which `until` holds, or that is a refusal or a 500."""
        poll, deadline = step.poll, time.monotonic() + timeout
        assert poll
        assert poll.until
        while True:
            try:
                answer = self.send(poll, login, values, timeout)
            except Setback as setback:
                if time.monotonic() >= deadline:
                    raise Setback(str(setback)) from None  # the step itself was acted on
            else:
                if answer.status in (*NOT_LOGGED_IN, 403):
                    raise SessionLost(self.told(poll, login, answer))
                if answer.status < 300 and step.refused and step.refused.find(answer.data):
                    return answer._replace(refused=True)
                if answer.status == 500 or (answer.status < 300 and poll.until.find(answer.data)):
                    return answer
                if answer.refused and answer.status not in _NOT_READY:
                    raise Misfit(self.told(poll, login, answer))
                if time.monotonic() >= deadline:
                    raise Misfit(
                        f"{poll.until.key}: `{poll.until.text}` did not come true within {timeout:g} s. "
                        f"The last reply was {self.why(login, answer)}"
                    )
            if self._interrupt.wait(min(poll.every, timeout)):
                raise Interrupted

    def why(self, login: Login, answer: Answer) -> str:
        """Returns the status with the start of the body, and has any token in that hidden."""
        self._server.endpoint.note_echoes(answer.body)
        # A denial may quote just a piece of a credential, and a redirect the query, so neither is shown.
        said = "" if answer.status in NOT_LOGGED_IN or 300 <= answer.status < 400 else quoted(answer.body)
        for token in (*login.kept.values(), *login.cookies.values()):
            if str(token)[:4] in said:
                self._server.hidden.add(str(token), quoted=True)
        return f"{answer.status} {said or responses.get(answer.status, '')}".strip()

    def told(self, step: Step, login: Login, answer: Answer) -> str:
        """Returns a sentence that starts with the step's key."""
        route = f"{step.method} {step.path.value.raw}"
        return f"{step.key}: the server answered {route} with {self.why(login, answer).rstrip('.')}."

    def _exchange(self, step: Step, request: Request, timeout: float, ready: Callable[[], object] | None) -> Response:
        server, response = self._server, None
        try:
            response = self._connection.send(request, timeout, ready)
        except Silence as silence:
            server.silences += 1
            if server.silences >= _MOST_SILENCES * server.description.sessions:
                raise ProtocolError(f"The server at {server.endpoint.name} has gone away. {silence}") from None
            raise
        finally:
            if server.watch:
                server.watch(step.key, request, response)
        server.silences = 0
        server.endpoint.note_echoes(response.body)
        return response

    def _request(self, step: Step, login: Login, given: Values) -> Request:
        values = {**self._server.description.environment, **login.kept, **given}
        if "request_id" in step.names:
            values["request_id"] = str(uuid4())
        target = self._path + step.path.fill(values, for_path)
        for query in (self._query, step.query and _urlencoded(step.query, values)):
            if query:
                target += f"{'&' if '?' in target else '?'}{query}"
        headers, body = self._headers.copy(), b""
        if step.json is not None:
            headers["content-type"], body = self._json_type, encode_json(fill_json(step.json, values))
        elif step.form is not None:
            headers["content-type"], body = "application/x-www-form-urlencoded", _urlencoded(step.form, values).encode()
        if body or step.method not in ("GET", "DELETE"):
            headers["content-length"] = str(len(body))
        for name, text in step.headers.items():
            if not (text.left_out(values) or text in self._overruled):
                headers[name] = text.fill(values, for_header).strip()
        if step.cookies or login.cookies:
            own = {
                name: text.fill(values, for_cookie) for name, text in step.cookies.items() if not text.left_out(values)
            }
            pairs = [f"{name}={value}" for name, value in (login.cookies | own).items()]
            headers["cookie"] = "; ".join([headers["cookie"], *pairs] if "cookie" in headers else pairs)
        return Request(step.method, target, {name.title(): value for name, value in headers.items()}, body)

    def _set_cookie(self, login: Login, line: str) -> None:
        """There is one server, so a cookie's domain and path can be passed over."""
        name, _, value = (part.strip() for part in line.partition(";")[0].partition("="))
        ends = {key.lower(): when.strip() for key, when in _EXPIRY.findall(line)}
        has_room = name in login.cookies or len(login.cookies) < _MOST_COOKIES
        if re.fullmatch(r"0+|-\d+", ends["max-age"]) if "max-age" in ends else pause_asked(ends.get("expires", "")) < 0:
            login.cookies.pop(name, None)
        elif has_room and HEADER_NAME.fullmatch(name) and HEADER_VALUE.fullmatch(value):
            login.cookies[name] = value
            self._server.hidden.add(value.strip('"'))


def _chosen_headers(response: Response) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for raw_name, raw in response.headers:
        if raw_name.lower() not in _ROUTINE:
            name, value = raw_name.decode("latin-1").lower(), raw.decode(errors="replace")
            if name == "set-cookie":
                cookie, _, value = value.partition(";")[0].partition("=")
                name = f"(cookie){cookie.strip()}"
            chosen[name] = f"{chosen.get(name, '')} {unquote(value)}".strip()
    return chosen


def _urlencoded(fields: dict[str, Text], values: Values) -> str:
    pairs = ((name, text.fill(values)) for name, text in fields.items() if not text.left_out(values))
    return "&".join(f"{for_url(name)}={for_url(value)}" for name, value in pairs)


def _decoded(body: bytes) -> Any:
    """Returns the JSON in a body, or None if it holds none."""
    with suppress(msgspec.DecodeError, UnicodeError, ArithmeticError):
        with suppress(RecursionError):
            data = decode_exactly(body)
            if body.count(b"{") + body.count(b"[") <= DEEPEST or not _too_deep(data):
                return data
        raise ProtocolError(f"The server sent a reply that is nested more than {DEEPEST} deep.")
    return None


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(DEEPEST):
        inner = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [part for parts in inner for part in parts]
    return any(isinstance(each, dict | list) for each in level)
