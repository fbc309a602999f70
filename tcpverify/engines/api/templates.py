"""Text and JSON with {placeholders}, parsed once, and the escaping of values for where they go."""

import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any
from urllib.parse import quote

import msgspec

from tcpverify.game.document import Printed
from tcpverify.game.errors import InputError
from tcpverify.game.values import Value
from tcpverify.game.wagers import WAGERS

Values = Mapping[str, Any]

NAME = r"[A-Za-z_][\w-]{0,59}"
_MARK = re.compile(rf"\{{\{{|\}}\}}|\{{((?:env:)?{NAME}\??)\}}|[{{}}]", re.ASCII)
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))

encode_json = msgspec.json.Encoder(decimal_format="number").encode
for_url = partial(quote, safe="")
for_header = partial(quote, safe=_PRINTABLE)
for_cookie = partial(quote, safe=re.sub(r'[ ",;\\]', "", _PRINTABLE))


def for_path(text: str) -> str:
    return for_url(text) if text.strip(".") else text.replace(".", "%2E")


def as_text(value: object) -> str:
    return value if isinstance(value, str) else encode_json(value).decode()


class Text:
    """Text with placeholders. `{wager?}` has a value only if that wager is placed."""

    def __init__(self, value: Value) -> None:
        if not isinstance(value.raw, str | int | Printed):
            value.refuse(f"needs some text, not {value.shown}. Write it in quotes.")
        typed = value.raw if isinstance(value.raw, str) else value.shown
        self.value, self.names, self.literals, end = value, list[str](), [""], 0
        for mark in _MARK.finditer(typed):
            self.literals[-1] += typed[end : mark.start()]
            end = mark.end()
            if name := mark[1]:
                if name.endswith("?") and name[:-1] not in WAGERS:
                    value.refuse(f"{{{name}}} is not a wager. Only a wager can be left out with `?`.")
                self.names.append(name)
                self.literals.append("")
            elif len(mark[0]) == 2:
                self.literals[-1] += mark[0][0]
            else:
                value.refuse("has a brace that is no placeholder. Write {name} for a value, or {{ and }} for braces.")
        self.literals[-1] += typed[end:]
        self._optional = [name for name in self.names if name.endswith("?")]

    def left_out(self, values: Values) -> bool:
        return bool(self._optional) and any(name not in values for name in self._optional)

    def fill(self, values: Values, escape: Callable[[str], str] = str) -> str:
        text = self.literals[0]
        for number, name in enumerate(self.names, 1):
            text += escape(as_text(values[name])) + self.literals[number]
        return text

    def typed(self, values: Values) -> Any:
        """Returns the text filled in, or the value itself if the text is just one placeholder."""
        return values[self.names[0]] if self.literals == ["", ""] else self.fill(values)


def json_template(value: Value) -> Any:
    """Returns TOML as JSON's types, with a Text for each string."""
    match value.raw:
        case dict():
            return {key: json_template(value.child(key, raw)) for key, raw in value.raw.items()}
        case list():
            return [json_template(item) for item in value.items()]
        case str():
            return Text(value)
        case int():
            return value.raw
        case Printed(digits) if re.fullmatch(r"[+-]?[\d_.]+([eE][+-]?\d{1,3})?", digits):
            return Decimal(digits)
    raise InputError(f"{value.key}: {value.shown} has no form in JSON. Write it in quotes.")


def texts_in(template: Any) -> Iterator[Text]:
    if isinstance(template, Text):
        yield template
    elif isinstance(template, dict | list):
        for part in template.values() if isinstance(template, dict) else template:
            yield from texts_in(part)


def fill_json(template: Any, values: Values) -> Any:
    """A wager that is left out takes its key with it, or the whole entry of the list that it is in."""
    if isinstance(template, Text):
        return template.typed(values)
    if isinstance(template, dict):
        return {key: fill_json(part, values) for key, part in template.items() if not _left_out(part, values)}
    if isinstance(template, list):
        entries = ((entry, entry.values() if isinstance(entry, dict) else [entry]) for entry in template)
        return [fill_json(entry, values) for entry, parts in entries if not any(_left_out(p, values) for p in parts)]
    return template


def _left_out(part: Any, values: Values) -> bool:
    return isinstance(part, Text) and part.left_out(values)
