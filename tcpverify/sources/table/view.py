"""Reads one result of the `table` op."""

from decimal import Decimal
from typing import Any

import msgspec
from msgspec import Raw

from tcpverify.engines.answers import LARGEST_AMOUNT, error_in, is_number, is_payable, read_answer
from tcpverify.engines.messages import EngineFault, ProtocolError, excerpt
from tcpverify.evidence.observations import Origin, State
from tcpverify.evidence.table import View
from tcpverify.game.cards import is_hand

_NULL = Raw(b"null")
_LARGE, _NOISE = 2**24 // 2, Decimal("0.001")


class _Fields(msgspec.Struct):
    balance: Any = None
    meter: Any = None
    refused: Any = None
    seats: Any = None
    dealer: Any = None
    sent: Raw = _NULL  # only some are ever read
    error: Any = None
    why: Any = None
    unsent: Any = None
    again: Raw = _NULL


_decode = msgspec.json.Decoder(_Fields, float_hook=Decimal).decode
_encode = msgspec.json.Encoder(decimal_format="number").encode


class _Unpayable(Exception):
    """Holds the Origin of an amount that is no whole number of minor units."""


def read_view(raw: Raw | EngineFault, *, chipless: bool = False) -> View:
    """Raises ProtocolError if the result is not a table. Only a `chipless` one may leave out the balance."""
    if isinstance(raw, EngineFault):
        return View(error=str(raw))
    try:
        return _view(_decode(raw), chipless)
    except _Unpayable as amount:
        return View(unpayable=amount.args[0])
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError, AttributeError, TypeError):
        raise ProtocolError(
            "A result of `table` must be an object with a `balance` and a list of `seats`, whose `bets` are numbers "
            f'and whose `cards` are like "9c8d7h", but the adapter sent {excerpt(raw)}'
        ) from None


def _view(fields: _Fields, chipless: bool) -> View:
    if fields.error is not None:
        return View(error=error_in({"error": fields.error}) or "", threw=True)
    bets, cards, results = {}, {}, {}
    for number, seat in enumerate(fields.seats or ()):
        if not seat:
            continue
        for wager, stake in (seat.get("bets") or {}).items():
            if stake:
                bets[number, wager] = _amount("bets", stake)
        if hand := seat.get("cards"):
            if not is_hand(hand):
                raise TypeError
            cards[number] = hand
        if seat.get("result"):
            results[number] = read_answer("settle", _encode(seat["result"]))
            if results[number].state == State.UNPAYABLE:
                raise _Unpayable(results[number].origin)
            if results[number].state == State.THREW:
                return View(error=results[number].origin.error)
    refused = fields.refused or False
    if not isinstance(refused, bool):
        raise TypeError
    sent = b"" if fields.sent == _NULL else bytes(fields.sent)
    unseen = chipless and fields.balance is None
    view = View(0 if unseen else _balance(fields.balance), refused, bets, cards, results, fields.dealer, sent)
    view.meter = None if fields.meter is None else _meter(fields.meter)
    if chipless:
        view.shows_balance, view.why = not unseen, str(fields.why or "")[:300]
        view.unsent = fields.unsent is True
        view.again = None if fields.again == _NULL else read_view(fields.again, chipless=True)
    return view


def _balance(value: Any) -> int:
    """A very large wallet that is kept as a float picks up noise, which is no lost cent."""
    noisy = type(value) is Decimal and _LARGE <= value < LARGEST_AMOUNT and abs(value - round(value)) < _NOISE
    return round(value) if noisy else _amount("balance", value)


def _meter(value: Any) -> int:
    """A meter may show the fraction of a minor unit that it carries."""
    if not is_number(value) or not -LARGEST_AMOUNT < value < LARGEST_AMOUNT:
        raise ProtocolError(f"A table's `meter` must be an amount in minor units, but the adapter sent {value!r:.40}.")
    return int(value)


def _amount(name: str, value: Any) -> int:
    if type(value) is int and -LARGEST_AMOUNT < value < LARGEST_AMOUNT:
        return value
    if not is_number(value):
        raise TypeError
    if not is_payable(value):
        raise _Unpayable(Origin(f"cannot be paid: {name} = {value!s:.40}", name))
    return int(value)
