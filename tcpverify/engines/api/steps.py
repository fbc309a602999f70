"""One step of a description: the request to send, and where its reply holds what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, unquote

from tcpverify.engines.api.expressions import Expression
from tcpverify.engines.api.templates import NAME, Text, json_template, texts_in
from tcpverify.engines.endpoint import FRAMING, HEADER_NAME, HEADER_VALUE, URL_SAFE
from tcpverify.game.values import Section, Value
from tcpverify.game.wagers import LINES, WAGERS

OWN_NAMES = ("request_id", "balance", "amount")
_METHODS = ("get", "post", "put", "patch", "delete")
_REQUEST = (*_METHODS, "query", "headers", "cookies", "json", "form", "keep")
_ANY_REPLY = ("balance", "meter", "refused")
_ENDING = ("dealer", "payouts", *_ANY_REPLY, "poll")
_READS = {
    "open": _ANY_REPLY,
    "top_up": _ANY_REPLY,
    "stack": _ANY_REPLY,
    "deal": ("player", *_ENDING),
    "play": _ENDING,
    "fold": _ENDING,
    "poll": ("until", "every"),
}
STEPS = ("open", "top_up", "stack", "deal", "play", "fold")
_POLL_SECONDS = 0.05


@dataclass
class Step:
    key: str
    method: str
    path: Text
    query: dict[str, Text]
    headers: dict[str, Text]  # by their names in small letters
    cookies: dict[str, Text]
    form: dict[str, Text] | None
    json: Any  # None for no body
    keep: dict[str, Expression]
    player: Expression | None
    dealer: Expression | None
    balance: Expression | None
    meter: Expression | None
    payouts: dict[str, Expression] | Expression | None  # a table may have `envy` beside its lines
    refused: Expression | None
    until: Expression | None
    every: float
    poll: "Step | None"
    names: set[str] = field(default_factory=set)  # of the placeholders in its request

    @property
    def texts(self) -> Iterator[Text]:
        return texts_in([self.path, self.query, self.headers, self.cookies, self.form, self.json])

    @property
    def with_poll(self) -> list["Step"]:
        return [self, self.poll] if self.poll else [self]


def read_step(value: Value, kind: str) -> Step:
    step = value.section((*_REQUEST, *_READS[kind]))
    methods = [method for method in _METHODS if method in step]
    if len(methods) != 1:
        value.refuse(f'needs just one of {", ".join(_METHODS)}, as in: post = "/rounds"')
    if "json" in step and "form" in step:
        value.refuse("has both json and form. Keep one of them.")
    if "json" in step and not isinstance(step["json"].raw, dict | list):
        step["json"].refuse('is not a table. Write it in TOML, as in: json = { bet = "{ante}" }')
    if kind == "poll":
        step.need("until", "\"status == 'settled'\"")
    if kind in ("deal", "play"):
        step.need(*(("player", '"round.hand"') if kind == "deal" else ("dealer", '"round.dealer"')))

    def expression(name: str) -> Expression | None:
        return Expression(step[name]) if name in step else None

    return Step(
        key=value.key,
        method=methods[0].upper(),
        path=_path(step[methods[0]]),
        query=_texts(step, "query"),
        headers=read_headers(step),
        cookies=_cookies(step),
        form=_texts(step, "form") if "form" in step else None,
        json=json_template(step["json"]) if "json" in step else None,
        keep=_keep(step),
        player=expression("player"),
        dealer=expression("dealer"),
        balance=expression("balance"),
        meter=expression("meter"),
        payouts=_payouts(step["payouts"]) if "payouts" in step else None,
        refused=expression("refused"),
        until=expression("until"),
        every=float(read_number(step["every"], "seconds")) if "every" in step else _POLL_SECONDS,
        poll=read_step(step["poll"], "poll") if "poll" in step else None,
    )


def read_number(value: Value, unit: str) -> float:
    typed = value.raw.strip() if isinstance(value.raw, str) else value.shown
    if not re.fullmatch(r"\d{1,9}(\.\d{1,9})?", typed) or not float(typed):
        value.refuse(f"cannot be {value.shown}. Write a number of {unit} above 0.")
    return float(typed)


def _entries(section: Section, name: str) -> dict[str, Value]:
    """Returns a table whose keys are the server's own, and so are kept as typed."""
    if name not in section:
        return {}
    table = section[name]
    if not isinstance(table.raw, dict):
        table.refuse(f'is not a table. Write {name} = {{ name = "value" }}.')
    return {key: table.child(key[:60], raw) for key, raw in table.raw.items()}


def _texts(section: Section, name: str) -> dict[str, Text]:
    return {key: Text(value) for key, value in _entries(section, name).items()}


def read_headers(section: Section) -> dict[str, Text]:
    headers: dict[str, Text] = {}
    for name, text in _texts(section, "headers").items():
        _check_header(name, text)
        if name.lower() in (*FRAMING, "host"):
            text.value.refuse("is set by the audit itself. Remove it.")
        if headers.setdefault(name.lower(), text) is not text:
            text.value.refuse("repeats an earlier header. Give its values in one.")
    return headers


def _cookies(step: Section) -> dict[str, Text]:
    cookies = _texts(step, "cookies")
    for name, text in cookies.items():
        _check_header(name, text)
        if ";" in "".join(text.literals):
            text.value.refuse("holds a semicolon. Give each cookie a key of its own.")
    return cookies


def _check_header(name: str, text: Text) -> None:
    if not HEADER_NAME.fullmatch(name):
        text.value.refuse("cannot be sent under that name. Use letters, digits and hyphens.")
    if not HEADER_VALUE.fullmatch("".join(text.literals)):
        text.value.refuse("holds a line break or another character that is not printable ASCII.")


def _path(value: Value) -> Text:
    value.text()
    path = Text(Value(str(value.raw).strip(), value.key))
    shape = "x".join(path.literals)
    if not shape.startswith("/") or shape.startswith("//"):
        value.refuse('must be a path that starts with one slash, such as "/rounds". Requests go only to `url`.')
    route = unquote(shape.partition("?")[0])
    if "#" in shape or "\\" in route or {".", ".."} & {part.partition(";")[0] for part in route.split("/")}:
        value.refuse("may hold no `..`, `.`, `#` or backslash. Requests go only to `url` and the paths below it.")
    if any(name.endswith("?") for name in path.names):
        value.refuse("cannot leave a wager out. Put it in `query`, `form` or `json`.")
    path.literals = [quote(literal, URL_SAFE) for literal in path.literals]
    return path


def _keep(step: Section) -> dict[str, Expression]:
    entries = _entries(step, "keep")
    for name, value in entries.items():
        if name in WAGERS or name in OWN_NAMES:
            value.refuse(f"{{{name}}} has a meaning already. Keep the value under another name.")
        if not re.fullmatch(NAME, name, re.ASCII):
            value.refuse("cannot be a placeholder's name. Use letters, digits and underscores.")
    return {name: Expression(value) for name, value in entries.items()}


def _payouts(value: Value) -> dict[str, Expression] | Expression:
    if not isinstance(value.raw, dict):
        return Expression(value)
    return {line: Expression(path) for line, path in value.section([*LINES, "envy"]).items()}
