"""Reads one result of an op."""

import re
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec

from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.game.terms import CATEGORIES, LINES

ANSWERED, UNASKED, THREW, UNPAYABLE = range(4)
COLUMNS = (*LINES, "net")
NET = len(LINES)
_LARGEST_AMOUNT = 2**60  # so that sums fit 64 bits; far above any prize at the stakes that we use

_decode = msgspec.json.Decoder(float_hook=Decimal).decode
_LOOKALIKES = {name.replace("_", ""): name for name in COLUMNS}
_FORMS = {
    "classify": f"one of {', '.join(reversed(CATEGORIES))}",
    "compare": "1, 0 or -1",
    "qualifies": "true or false",
    "settle": f"an object of numbers under {', '.join(COLUMNS)}",
}


class Answer(NamedTuple):
    state: int
    values: tuple[int, ...] = ()  # a settlement's COLUMNS, or the one value of another op
    has_lines: bool = False
    has_net: bool = False
    text: str = ""  # the error, or the amount that cannot be paid


NO_ANSWER = Answer(UNASKED)


def read_answer(op: str, raw: bytes) -> Answer:
    """Raises ProtocolError if it is not the kind of thing that the op gives."""
    try:
        value = _decode(raw)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError):
        value = None
    if isinstance(value, dict) and value.get("error") is not None:
        return Answer(THREW, text=str(value["error"])[:600])
    if op == "classify" and value in CATEGORIES:
        return Answer(ANSWERED, (CATEGORIES.index(value),))
    if op == "compare" and _is_number(value) and value in (1, 0, -1):
        return Answer(ANSWERED, (int(value),))
    if op == "qualifies" and isinstance(value, bool):
        return Answer(ANSWERED, (int(value),))
    if op == "settle" and isinstance(value, dict) and (answer := _settlement(value)):
        return answer
    raise ProtocolError(f"A result of `{op}` must be {_FORMS[op]}, but the adapter sent {excerpt(raw)}")


def _is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def _settlement(fields: dict[str, Any]) -> Answer | None:
    # Passing over `anteBonus` would blame the game for a slip in the adapter.
    for key in fields.keys() - COLUMNS:
        if meant := _LOOKALIKES.get(re.sub("[^a-z]", "", key.lower())):
            raise ProtocolError(f"A settlement has the key {key!r:.40}. Hint: the protocol calls it `{meant}`.")
    amounts = {name: fields[name] for name in COLUMNS if name in fields}
    if (fields and not amounts) or not all(map(_is_number, amounts.values())):
        return None
    for name, amount in amounts.items():
        if not -_LARGEST_AMOUNT < amount < _LARGEST_AMOUNT or amount != int(amount):
            return Answer(UNPAYABLE, text=f"{name} = {amount!s:.40}")
    values = tuple(int(amounts.get(name, 0)) for name in COLUMNS)
    return Answer(ANSWERED, values, has_lines=list(amounts) != ["net"], has_net="net" in amounts)
