"""Reads one result of the `table` op."""

from decimal import Decimal
from typing import Any

import msgspec
from msgspec import Raw

from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.evidence.answers import UNPAYABLE, Answer, read_answer
from tcpverify.game.cards import CARD_NUMBERS, split_cards

Spot = tuple[int, str]  # seat and wager
_LARGEST_AMOUNT = 2**60

_decode = msgspec.json.Decoder(float_hook=Decimal).decode
_encode = msgspec.json.Encoder(decimal_format="number").encode


class View(msgspec.Struct):
    """The table as it stands after an action."""

    balance: int = 0
    refused: bool = False
    bets: dict[Spot, int] = {}
    cards: dict[int, str] = {}
    results: dict[int, Answer] = {}
    dealer: Any = None  # as given, since it may be masked
    sent: Any = None
    error: str = ""
    unpayable: str = ""  # an amount that is no whole number of minor units


class _Unpayable(Exception):
    pass


def is_hand(text: object) -> bool:
    return isinstance(text, str) and len(text) == 6 and all(card in CARD_NUMBERS for card in split_cards(text))


def read_view(raw: Raw) -> View:
    """Raises ProtocolError if it is not a table."""
    try:
        return _view(_decode(raw))
    except _Unpayable as amount:
        return View(unpayable=str(amount))
    except (msgspec.DecodeError, UnicodeError, RecursionError, ArithmeticError, AttributeError, TypeError):
        raise ProtocolError(
            "A result of `table` must be an object with a `balance` and a list of `seats`, whose `bets` are numbers "
            f'and whose `cards` are like "9c8d7h", but the adapter sent {excerpt(raw)}'
        ) from None


def _view(fields: dict[str, Any]) -> View:
    if fields.get("error") is not None:
        return View(error=str(fields["error"])[:600] or "no message")
    bets, cards, results = {}, {}, {}
    for number, seat in enumerate(fields.get("seats") or ()):
        if not seat:
            continue
        for wager, stake in (seat.get("bets") or {}).items():
            if stake:
                bets[number, wager] = _amount(stake)
        if hand := seat.get("cards"):
            if not is_hand(hand):
                raise TypeError
            cards[number] = hand
        if seat.get("result"):
            results[number] = read_answer("settle", _encode(seat["result"]))
            if results[number].state == UNPAYABLE:
                raise _Unpayable(results[number].text)
    refused = fields.get("refused") or False
    if not isinstance(refused, bool):
        raise TypeError
    return View(_amount(fields.get("balance")), refused, bets, cards, results, fields.get("dealer"), fields.get("sent"))


def _amount(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise TypeError
    if not -_LARGEST_AMOUNT < value < _LARGEST_AMOUNT or value != int(value):
        raise _Unpayable(f"{value!s:.40}")
    return int(value)
