"""How a server writes cards and money: the kits' declarations, read by the Python kit's own code."""

import re
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from types import SimpleNamespace
from typing import Any

from tcpverify.engines.api.expressions import Expression
from tcpverify.game.cards import RANKS, SUITS, join_cards, split_cards
from tcpverify.game.errors import InputError
from tcpverify.game.spellings import NUMBERINGS, cards_in
from tcpverify.game.values import Section, Value, snake_case
from tcpverify.game.wagers import LINES
from tcpverify.kits.tcpverify_kit import _Adapter, _AdapterError, _card_format, _Cards, _Money

DECLARATIONS = (
    *("card_format", "card_fields", "rank_values", "suit_values"),
    *("money_format", "minor_units", "payout_format", "meter_format"),
)
STACKED = tuple(f"{who}_{part}" for who in ("player", "dealer") for part in ("cards", 1, 2, 3))  # placeholders
PAYOUT_FORMATS = ("net", "returned", "profit")
Amount = int | Fraction  # in minor units

_NUMBER = re.compile(r"[+-]?\d{1,30}(\.\d{1,40})?([eE][+-]?\d{1,2})?", re.ASCII)
_KEYS = re.compile(r"\w+(\.\w+)*")
_MONEY_FORMATS, _WAYS = ("minor", "decimal", "float"), ("sent", "read")
_LONGEST_HAND = 200  # characters
_EXACT = Context(prec=200)


@lru_cache(4096)
def _spelt(text: str) -> str:
    return join_cards(cards_in(text))


class Cards:
    def __init__(self, top: Section) -> None:
        self.format = top.text("card_format") or "Td"
        self._fields: list[Expression] = []
        if "card_fields" in top:
            fields = top.section("card_fields", ("rank", "suit"))
            self._fields = [Expression(fields.need(part, f'"{part}"')) for part in ("rank", "suit")]
        if snake_case(self.format) in (*NUMBERINGS, "rank_suit"):
            self.format = snake_case(self.format)
        self.numbered = self.format in NUMBERINGS
        if self._fields and self.numbered:
            top["card_format"].refuse("numbers whole cards, but card_fields reads them in parts. Keep one of the two.")
        ranks, suits = (self._values(top.get(name)) for name in ("rank_values", "suit_values"))
        try:
            self._kit = _Cards(_Adapter(SimpleNamespace(card_format=self.format, rank_values=ranks, suit_values=suits)))
        except _AdapterError as error:
            raise InputError(f"{str(error).removesuffix(', or add read_card')}.") from None
        self._ranks, self._suits = (
            dict(zip(map(str, values or ()), letters, strict=False))
            for values, letters in ((ranks, RANKS), (suits, SUITS))
        )
        usual_ranks, usual_suits, _ = _card_format(self.format)
        self._parts = dict(zip(RANKS + SUITS, (*(ranks or usual_ranks), *(suits or usual_suits)), strict=True))
        self.declares_values = bool(ranks or suits)
        self._in_parts = bool(self._fields) or self.format == "rank_suit"
        forms = sorted((str(form) for form in self._kit._forms.values()), key=len, reverse=True)
        self._pieces = re.compile(r"\w+" if self.numbered else "|".join((*map(re.escape, forms), r"\w")))

    def _values(self, value: Value | None) -> list[Any] | None:
        for item in value.items() if value else ():
            if type(item.raw) is not int and (self.numbered or not isinstance(item.raw, str)):
                item.refuse(f"cannot be {item.shown}. Write a whole number{' or text' * (not self.numbered)}.")
        return [item.raw for item in value.items()] if value else None

    def hand(self, found: Any) -> str | None:
        """Returns a list of cards or their joined text as the protocol writes it, or None unless it is three cards."""
        if isinstance(found, str) and len(found) <= _LONGEST_HAND:
            if not (self.numbered or self.declares_values):
                return text if len(text := _spelt(found)) == 6 else None
            found = self._pieces.findall(found)
        if not isinstance(found, list) or len(found) != 3:
            return None
        cards = [self._card(card) for card in found]
        return "".join(cards) if all(len(card) == 2 for card in cards) else None

    def _card(self, card: Any) -> str:
        if self._in_parts and isinstance(card, list | dict):
            parts = [field.find(card) for field in self._fields] or card
            if not isinstance(parts, list) or len(parts) != 2:
                return ""
            rank, suit = (str(part)[:_LONGEST_HAND] for part in parts)
            rank = self._ranks.get(rank, "?") if self._ranks else rank
            return _spelt(f"{rank} of {self._suits.get(suit, '?') if self._suits else suit}")
        if type(card) not in (str, int) or len(str(card)) > _LONGEST_HAND:
            return ""
        if not (self.numbered or self.declares_values):
            return _spelt(str(card))
        with suppress(ValueError):
            return self._kit.text([int(card) if self.numbered else card])
        return ""

    @property
    def can_be_written(self) -> bool:
        """Whether the fields of a card are plain keys, so that one can be built."""
        paths = [field.text for field in self._fields]
        nested = any(f"{one}.".startswith(f"{other}.") for one, other in permutations(paths, 2))
        return all(map(_KEYS.fullmatch, paths)) and not nested

    def stacked(self, player: str, dealer: str) -> dict[str, Any]:
        """Returns the value of each placeholder in STACKED."""
        hands = [[self._written(card) for card in split_cards(hand)] for hand in (player, dealer)]
        return dict(zip(STACKED, (value for cards in hands for value in (cards, *cards)), strict=True))

    def _written(self, card: str) -> Any:
        if not self._fields:
            return self._kit._forms[card]
        written: dict[str, Any] = {}
        for field, letter in zip(self._fields, card, strict=True):
            (*outer, key), inner = field.text.split("."), written
            for each in outer:
                inner = inner.setdefault(each, {})
            inner[key] = self._parts[letter]
        return written

    def hint(self, found: Any) -> str:
        """Returns what to change for a hand that cannot be read."""
        if not isinstance(found, str) and not (isinstance(found, list) and len(found) == 3):
            return "It must lead to a list of three cards, or their joined text."
        if isinstance(found[:1] and found[0], dict):
            if not self._fields:
                return 'For cards that are objects, set card_fields = { rank = "...", suit = "..." }.'
            if missing := [field for field in self._fields if field.find(found[0]) is None]:
                return missing[0].miss(found[0]).replace("The reply", "A card")
        if self._in_parts or self.declares_values:
            return "Check rank_values and suit_values."
        return f"Check card_format, which is {self.format}. Numbers from 0 to 51 need one of: {', '.join(NUMBERINGS)}."


class MoneyFormat(_Money):
    """One way of writing amounts in a reply."""

    def __init__(self, money_format: str, units: int) -> None:
        self.format = money_format
        super().__init__(_Adapter(SimpleNamespace(money_format=money_format, minor_units=units)))

    def read(self, found: Any) -> Amount | None:
        """Returns a number or its text in minor units, or None if it is neither."""
        if type(found) is int:
            return self._minor(found)
        if not isinstance(found, str | Decimal) or not _NUMBER.fullmatch(text := str(found).strip()):
            return None
        return self._minor(float(text) if self.format == "float" else Decimal(text))


class Money(MoneyFormat):
    def __init__(self, top: Section) -> None:
        given = top.get("money_format", Value("minor"))
        ways = given.section(_WAYS) if isinstance(given.raw, dict) else None
        self._sent, read = (
            (ways.need(way, '"minor"') if ways is not None else given).choice(_MONEY_FORMATS) for way in _WAYS
        )
        self.units = units = top["minor_units"].whole(1, 10**12) if "minor_units" in top else 100
        self._places = len(str(units)) - 1
        if units != 10**self._places:
            top["minor_units"].refuse(f"cannot be {units}. Write a power of ten, such as 100.")
        payouts = top.get("payout_format", Value("net"))
        by_line = payouts.section(list(LINES)) if isinstance(payouts.raw, dict) else dict.fromkeys(LINES, payouts)
        self.payouts = {line: by_line[line].choice(PAYOUT_FORMATS) if line in by_line else "net" for line in LINES}
        self.meter = MoneyFormat(top["meter_format"].choice(_MONEY_FORMATS) if "meter_format" in top else read, units)
        super().__init__(read, units)

    def written(self, minor: int) -> int | str | Decimal:
        """Returns an amount as the server takes it: 550, "5.50" or 5.50."""
        if self._sent == "minor":
            return minor
        major = Decimal(minor).scaleb(-self._places, _EXACT)
        return f"{major:f}" if self._sent == "decimal" else major

    def net(self, line: str, found: Any, stake: int) -> Amount | None:
        """Returns the net win of a payout as the server writes it, or None if it is no amount."""
        if found == "push":
            return 0
        paid = self.read(found)
        return None if paid is None else net_win(paid, stake, self.payouts[line])

    def hides_losses(self, lines: tuple[str, ...]) -> bool:
        """Whether one amount for these lines could not be turned into a net win."""
        formats = {self.payouts[line] for line in lines}
        return len(formats) > 1 or (formats == {"profit"} and len(lines) > 1)


def net_win(paid: Amount, stake: int, payout_format: str) -> Amount:
    return paid - stake if payout_format == "returned" or (payout_format == "profit" and not paid) else paid


def as_paid(won: Amount, stake: int, payout_format: str) -> Amount | None:
    """Returns the payout that `net_win` makes this of. None is "push"."""
    if payout_format == "profit" and stake and won in (0, -stake):
        return 0 if won else None
    return won + stake if payout_format == "returned" else won


def as_number(amount: Amount) -> int | Decimal:
    """Returns an amount for JSON. A fraction of a minor unit stays one, for the judge to see."""
    return int(amount) if amount.denominator == 1 else _EXACT.divide(amount.numerator, amount.denominator)
