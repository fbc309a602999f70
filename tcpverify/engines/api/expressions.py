"""JMESPath expressions on a reply, and what to say when one matches nothing."""

from collections.abc import Iterator
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NoReturn

import jmespath
from jmespath.exceptions import JMESPathError
from jmespath.functions import Functions, signature

from tcpverify.engines.api.templates import encode_json
from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.game.values import Value

_LONGEST = 300  # characters, which also bounds an expression's depth
_KEYS_SHOWN = 20
_CHAINS = ("subexpression", "index_expression", "pipe")
_PROJECTIONS = ("projection", "filter_projection", "value_projection", "flatten")


class Misfit(ProtocolError):
    """A reply is not as the description says. The message starts with the key to mend."""


class _Exact(Functions):
    """JMESPath's own `sum` and `to_number` know only floats, which would put noise into money."""

    @signature({"types": ["array"]})
    def _func_sum(self, amounts: list[Any]) -> Decimal | None:
        numbers = [self._func_to_number(amount) for amount in amounts]
        return None if None in numbers else sum(numbers, Decimal(0))

    @signature({"types": []})
    def _func_to_number(self, amount: Any) -> Any:
        try:
            return Decimal(str(amount))
        except ArithmeticError:
            return None


_OPTIONS = jmespath.Options(custom_functions=_Exact())


class Expression:
    def __init__(self, value: Value) -> None:
        value.text()
        self.key, self.text = value.key, str(value.raw).strip()
        self.has_matched = self.was_tried = False
        self._missed_in: Any = None
        if len(self.text) > _LONGEST:
            value.refuse(f"is over {_LONGEST} characters long. Shorten it.")
        try:
            self._parsed = jmespath.compile(self.text)
        except (JMESPathError, RecursionError):
            value.refuse(
                f"{value.shown} is not a JMESPath expression. Write a path such as round.hands[0].cards, "
                'with no $ or braces, and double quotes around a key such as "round-id".'
            )
        for name in _functions(self._parsed.parsed):
            if not hasattr(_Exact, f"_func_{name}"):
                value.refuse(f"JMESPath has no function {name}.")

    def find(self, reply: Any) -> Any:
        """Returns what matches, or None."""
        self.was_tried = True
        try:
            found = self._parsed.search(reply, _OPTIONS)
        except (ValueError, TypeError, ArithmeticError):  # a function that was given a null, or the wrong type
            found = None
        if found is None:
            self._missed_in = reply
        else:
            self.has_matched = True
        return found

    def need(self, reply: Any, hint: str = "") -> Any:
        if (found := self.find(reply)) is None:
            raise Misfit(f"{self.miss(reply)} {hint}".strip())
        return found

    def refuse(self, found: Any, problem: str) -> NoReturn:
        raise Misfit(f"{self.key}: `{self.text}` gives {excerpt(encode_json(found))}, {problem}")

    def miss(self, reply: Any = None) -> str:
        """Returns what is there at the deepest place that matched, in this reply or the last that had no match."""
        here, place, hint = self._missed_in if reply is None else reply, "", ""
        for step in _steps(self._parsed.parsed):
            if isinstance(here, dict) and isinstance(step, str):
                if step not in here:
                    hint = "".join(f" Did you mean {key}?" for key in get_close_matches(step, list(here)[:200], 1))
                    break
                here, place = here[step], f"{place}.{step}".lstrip(".")
            elif isinstance(here, list) and isinstance(step, int) and -len(here) <= step < len(here):
                here, place = here[step], f"{place}[{step}]"
            else:
                break
        where = f"`{place}`" if place else "The reply"
        return f"{self.key}: `{self.text}` matches nothing. {where} {_holding(here, bool(place))}.{hint}"


def _holding(value: Any, inner: bool) -> str:
    if isinstance(value, dict) and value:
        keys = [key[:40] for key in list(value)[:_KEYS_SHOWN]]
        return f"has the keys: {', '.join(keys)}{', ...' * (len(value) > _KEYS_SHOWN)}"
    if isinstance(value, list) and value:
        return f"is a list of {len(value):,}, whose first entry {_holding(value[0], inner)}"
    return f"is {excerpt(encode_json(value), 60)}" if inner or value is not None else "is empty"


def _steps(node: Any) -> Iterator[str | int | None]:
    """Yields the keys and indexes with which an expression starts, and None where it does something else."""
    if node["type"] in ("field", "index"):
        yield node["value"]
    elif node["type"] in _CHAINS:
        for child in node["children"]:
            yield from _steps(child)
    elif node["type"] != "identity":
        if node["type"] in _PROJECTIONS:
            yield from _steps(node["children"][0])
        yield None


def _functions(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if node["type"] == "function_expression":
            yield node["value"]
        for child in node["children"]:
            yield from _functions(child)
