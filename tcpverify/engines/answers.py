"""Reads the results of the ops that name, compare and settle hands."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import repeat
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw

from tcpverify.engines.messages import EngineFault, ProtocolError, excerpt
from tcpverify.evidence.observations import MAY_GO_WITH_THE_ANTE, WALLET, Answer, Origin, State, columns_with
from tcpverify.game.wagers import CATEGORIES, JACKPOT_WAGER, LINES, RANKING
from tcpverify.oracle.hands import Array

LARGEST_AMOUNT = 2**60  # so that sums fit 64 bits; far above any prize at the stakes that we use
_MOST_REMEMBERED = 100_000  # results that each carry an id never recur
_FORMS = {
    "classify": f"one of {', '.join(reversed(CATEGORIES))}",
    "compare": "1, 0 or -1",
    "qualifies": "true or false",
}

decode_exactly = msgspec.json.Decoder(float_hook=Decimal).decode


@lru_cache(4096)
def read_answer(op: str, raw: bytes | EngineFault) -> Answer:
    """Returns one result as an Answer. Raises ProtocolError if it is not the kind of thing that the op gives."""
    if isinstance(raw, EngineFault):
        return Answer(State.STOPPED, origin=Origin(str(raw)[:600]))
    value = _decoded(raw)
    if (error := error_in(value)) is not None:
        return Answer(State.THREW, origin=Origin(error))
    if op == "classify" and value in RANKING.categories:
        return Answer(value=CATEGORIES.index(RANKING.paid_as(value, CATEGORIES)))
    if (op == "compare" and is_number(value) and value in (1, 0, -1)) or (op == "qualifies" and type(value) is bool):
        return Answer(value=int(value))
    if op == "settle" and isinstance(value, dict) and (answer := read_settlement(value)):
        return answer
    form = _FORMS.get(op) or f"an object of numbers under {', '.join(LINES)}, net"
    raise ProtocolError(f"A result of `{op}` must be {form}, but the adapter sent {excerpt(raw)}")


def _decoded(raw: bytes | Raw) -> Any:
    try:
        return decode_exactly(raw)
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError):
        return None


def error_in(result: Any) -> str | None:
    """Returns the engine's message, if a result, parsed or not, says that it threw."""
    value = _decoded(result) if isinstance(result, Raw) else result
    if isinstance(value, dict) and value.get("error") is not None:
        return excerpt(str(value["error"]).encode(errors="replace"), 600) or "no message"
    return None


def is_number(value: object) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def is_payable(amount: int | Decimal) -> bool:
    return -LARGEST_AMOUNT < amount < LARGEST_AMOUNT and amount == int(amount)


def _are_whole(amounts: Collection[Any]) -> bool:
    return set(map(type, amounts)) == {int} and max(map(abs, amounts)) < LARGEST_AMOUNT


def read_settlement(fields: dict[str, Any]) -> Answer | None:
    """Returns the settlement in a JSON object, or None if it is not one."""
    if len(fields) > 1 and "net" in fields and fields.keys() - LINES == {"net"} and _are_whole(fields.values()):
        lines = zip(columns_with(()), map(fields.get, LINES, repeat(0)), strict=True)  # the usual form, read quickly
        return Answer(paid=(*lines, (WALLET, fields["net"])))
    names, included = (*LINES, "net", "envy", "meter"), fields.get("ante_includes") or []
    if not isinstance(included, list) or not all(line in MAY_GO_WITH_THE_ANTE for line in included):
        raise ProtocolError(f"A settlement's `ante_includes` must be a list of {' or '.join(MAY_GO_WITH_THE_ANTE)}.")
    # Passing over `anteBonus` would blame the game for a slip in the adapter.
    for key in fields.keys() - names:
        for meant in (name for name in names if name.replace("_", "") == re.sub("[^a-z]", "", key.lower())):
            raise ProtocolError(f"A settlement has the key {key!r:.40}. Hint: the protocol calls it `{meant}`.")
    amounts = {name: fields[name] for name in names if name in fields}
    amounts = {name: each for name, each in amounts.items() if each is not None or name != "meter"}
    if (fields and not amounts.keys() - {"meter"}) or not all(map(is_number, amounts.values())):
        return None
    for name, amount in amounts.items():
        if not is_payable(amount):
            return Answer(State.UNPAYABLE, origin=Origin(f"cannot be paid: {name} = {amount!s:.40}", unpayable=name))
    meter, envy = amounts.pop("meter", None), amounts.pop("envy", 0)
    columns = columns_with(included) if list(amounts) != ["net"] else []
    amounts[JACKPOT_WAGER] = amounts.get(JACKPOT_WAGER, 0) + envy
    paid = [(column, sum(int(amounts.get(line, 0)) for line in column.lines or LINES)) for column in columns]
    wallet = [(WALLET, int(amounts["net"]))] if "net" in amounts else []
    return Answer(paid=(*paid, *wallet), meter=int(meter) if meter and meter > 0 else None)


class AnswerBook(dict[bytes | EngineFault, int]):
    """Numbers the distinct answers to one op. Engines give few, so each is read once. Number 0 is no answer."""

    def __init__(self, op: str) -> None:
        self._op = op
        self._numbers = {Answer(State.UNASKED): 0}

    @property
    def answers(self) -> list[Answer]:
        return list(self._numbers)

    def read(self, results: Sequence[Raw] | EngineFault) -> Array:
        """Returns the number of each result's answer. Raises ProtocolError."""
        if isinstance(results, EngineFault):
            return np.array([self[results]], np.int32)
        return np.fromiter(map(self.__getitem__, map(bytes, results)), np.int32, len(results))

    def __missing__(self, raw: bytes | EngineFault) -> int:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[raw] = self._numbers.setdefault(read_answer(self._op, raw), len(self._numbers))
        return self[raw]
