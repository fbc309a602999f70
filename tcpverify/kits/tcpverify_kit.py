"""The tcpverify kit for Python 3.8 and later: puts an adapter on the audit's protocol.

    python tcpverify_kit.py adapter.py
    python tcpverify_kit.py package.module:object

or call `serve(adapter)` from a script of your own. An adapter is a module or object with any of

    classify(hand)        qualifies(hand)        shuffle()        play_round(bets, decision)
    compare(first, second), beats(first, second) or strength(hand)
    settle(player, dealer, bets, decision) or settle_deck(deck, bets, decision), with set_meter(amount)
    open_table(balance), which gives an object with view() and a method for each action
    deal(bets) and decide(round, decision), with open_session(balance) and stack(hands, dealer); these may be async

and declarations of how its engine writes cards, results and money; docs/libraries.md lists them.
The kit translates and holds no rule of the game. It is one file so that it can be copied.
"""

from __future__ import annotations

import gc
import importlib
import importlib.util
import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from itertools import chain, combinations
from types import FunctionType, MemberDescriptorType, MethodType

# An audit starts an engine many times, so modules that few adapters need are imported where they are used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from fractions import Fraction
    from typing import Any, BinaryIO, Dict, NoReturn

    _Message = Dict[str, Any]
    _Answer = Callable[[Any], str]  # one case to its result, as JSON
    _PutBack = Callable[[], object]  # returns a generator to the state that it had

__all__ = ["serve"]

_PROTOCOL = 1
_RANKS = "23456789TJQKA"
_DECK = [rank + suit for rank in _RANKS for suit in "cdhs"]
_WAGERS = ("ante", "pair_plus", "six_card_bonus", "prime", "progressive")
_LINES = ("ante", "play", "ante_bonus", *_WAGERS[1:])
_TOP_HANDS = ("mini_royal", "spade_royal", "three_aces")
_CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush", *_TOP_HANDS)
_WINNERS = {"first": 1, "tie": 0, "second": -1}
_HANDS_IN_CASE = {"classify": 1, "qualifies": 1, "compare": 2, "settle": 2}
_DEALING_OPS = ("shuffle", "rounds", "table")
_PAYOUT_FORMATS = ("net", "returned", "profit")
_MOST_OUTCOMES = 64  # what a sweep's index can name
_MOST_SCANNED = 16  # settlements that a sweep looks through, which for so few is quicker than hashing
_UNSTAKED = ("envy", "meter")  # amounts that no payout format changes
_WALLET_KEYS = ("net", "before", "after")
_SETTLEMENT_KEYS = (*_LINES, *_UNSTAKED, *_WALLET_KEYS)
_PLAIN_KEYS = dict.fromkeys((*_LINES, *_UNSTAKED, "net"))  # in the order of a reply
_ROUND_KEYS = ("player", "dealer", "decision", "result")
_ACTIONS = {
    "chip": ("seat", "wager", "amount"),
    "undo": (),
    "clear": (),
    "deal": (),
    "play": ("seat",),
    "fold": ("seat",),
    "repeat_bets": (),
    "rebet_and_deal": (),
    "double_and_deal": (),
    "new_bet": (),
    "void": (),
    "stack": ("hands", "dealer"),
}
_NEEDED_ACTIONS = ("chip", "deal", "play", "fold")
_VIEW_KEYS = ("balance", "meter", "seats", "dealer", "sent")
_SEAT_KEYS = ("bets", "cards", "result")
_CHIPLESS_ACTIONS = ("deal", "play", "fold")
_STACK_KEYS = ("balance", "meter", "sent", "refused")
_DECIDE_KEYS = ("dealer", "result", *_STACK_KEYS)
_DEAL_KEYS = ("player", "round", *_DECIDE_KEYS)
_TRIAL_BALANCE = 100_000  # of a table that is opened only to see which methods it has

_compact = json.JSONEncoder(separators=(",", ":")).encode


class _AdapterError(Exception):
    """The adapter or the request is at fault, not the game: no case of the request is answered."""


def _describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"[:500]
    except Exception:  # the engine's own __str__ may fail
        return type(error).__name__


def _well_formed(reply: str) -> str:
    """Replaces each lone surrogate, for which a strict JSON reader would refuse the whole reply."""
    if "\\ud" not in reply:
        return reply
    escapes = r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f].."
    return re.sub(escapes, lambda found: found[1] or "\\ufffd", reply)


class _Adapter:
    """Reads an adapter's functions and declarations, refusing those that cannot be meant."""

    def __init__(self, source: object) -> None:
        self._source = source

    def get(self, name: str, default: Any = None) -> Any:
        value = getattr(self._source, name, None)
        return default if value is None else value

    def typed(self, name: str, kinds: tuple[type, ...], wanted: str, default: Any = None) -> Any:
        value = self.get(name)
        if value is not None and not isinstance(value, kinds):
            raise _AdapterError(f"{name} must be {wanted}, not {value!r}")
        return default if value is None else value

    def choice(self, name: str, *choices: Any) -> Any:
        """The first choice is the default."""
        return _one_of(name, self.get(name, choices[0]), choices)

    def values(self, name: str, default: Iterable[Any], order: str) -> list[Any]:
        size, given = len(list(default)), self.get(name, default)
        if not isinstance(given, Iterable) or len(list(given)) != size:
            raise _AdapterError(f"{name} must list {size} values, {order}")
        return list(given)

    def codes(self, name: str, meanings: Iterable[str]) -> dict[Any, str]:
        given = self.typed(name, (Mapping, list, tuple), "a dict, or a list indexed by code", {})
        pairs = given.items() if isinstance(given, Mapping) else enumerate(given)
        return {code: _one_of(f"{name}[{code!r}]", meaning, meanings) for code, meaning in pairs}

    def refusals(self) -> tuple[type[Exception], ...]:
        refusals = self.typed("refusals", (list, tuple, type), "a list of exception classes", ())
        kinds = (refusals,) if isinstance(refusals, type) else tuple(refusals)
        if not all(isinstance(kind, type) and issubclass(kind, Exception) for kind in kinds):
            raise _AdapterError(f"refusals must be a list of exception classes, not {refusals!r}")
        return kinds

    def function(self, name: str, *parameters: str) -> Any:
        function = self.get(name)
        if function is not None and not _plainly_takes(function, len(parameters)):
            import inspect

            try:
                inspect.signature(function).bind(*parameters)
            except ValueError:
                pass  # compiled functions may have no signature
            except TypeError:
                raise _AdapterError(
                    f"{name} must be a function {name}({', '.join(parameters)}); "
                    "if it is there for another purpose, give it another name"
                ) from None
        return function


def _plainly_takes(function: Any, count: int) -> bool:
    if type(function) is MethodType:
        function, count = function.__func__, count + 1
    if type(function) is not FunctionType or vars(function):  # a decorator may have given it another signature
        return False
    return function.__code__.co_argcount == count and not function.__code__.co_kwonlyargcount


def _one_of(name: str, value: Any, choices: Iterable[Any]) -> Any:
    if value not in tuple(choices):
        raise _AdapterError(f"{name} is {value!r}; use one of {', '.join(map(repr, choices))}")
    return value


def _card_format(name: str) -> tuple[Iterable[Any], Iterable[Any], Callable[[Any, Any], Any]]:
    """A format's ranks, its suits, and how the two make a card."""
    if name == "rank_suit":
        return range(2, 15), ("clubs", "diamonds", "hearts", "spades"), lambda rank, suit: (rank, suit)
    if name == "rank_major":
        return range(13), range(4), lambda rank, suit: rank * 4 + suit
    if name in ("suit_major", "suit_major_ace_first"):
        places = range(13) if name == "suit_major" else [*range(1, 13), 0]
        return places, range(4), lambda rank, suit: suit * 13 + rank
    for ten in ("T", "t", "10"):
        ranks = [ten if rank == "T" else rank for rank in (_RANKS.lower() if ten == "t" else _RANKS)]
        for suits in ("cdhs", "CDHS", "\u2663\u2666\u2665\u2660"):
            if name == ten + suits[1]:
                return ranks, suits, lambda rank, suit: f"{rank}{suit}"
            if name == suits[1] + ten:
                return ranks, suits, lambda rank, suit: f"{suit}{rank}"
    raise _AdapterError(
        f"card_format is {name!r}; write the ten of diamonds as the engine does ('Td', '10D', 'D10'), "
        "or use 'rank_suit', 'rank_major', 'suit_major' or 'suit_major_ace_first'"
    )


def _likeness(card: Any) -> Any:
    """What two copies of a card share, even when their class defines no equality."""
    kind: Any = type(card)
    if isinstance(card, (list, tuple)):
        return tuple(card)
    if isinstance(card, dict):
        return frozenset(card.items())
    if isinstance(card, Enum) or (kind.__hash__ is not None and kind.__eq__ is not object.__eq__):
        return card
    fields = getattr(card, "__dict__", None) or getattr(card, "__slots__", ())
    return repr([getattr(card, field, None) for field in sorted(fields)]) if fields else repr(card)


def _attributes(value: Any) -> dict[str, Any]:
    members = (each for kind in type(value).__mro__ if "__slots__" in vars(kind) for each in vars(kind).values())
    slots = [each.__name__ for each in members if type(each) is MemberDescriptorType]
    return {**{name: getattr(value, name, None) for name in slots}, **getattr(value, "__dict__", {})}


def _codes(texts: Iterable[str]) -> Iterable[int]:
    """A number for each two letters, which is far quicker than cutting the text into cards."""
    return memoryview("".join(texts).encode("ascii")).cast("H")


def _cards_left(player: str) -> list[str]:
    return [card for card in _DECK if card not in (player[0:2], player[2:4], player[4:])]


class _Cards:
    """Cards to the engine's form and back."""

    def __init__(self, adapter: _Adapter) -> None:
        ranks, suits, join = _card_format(adapter.typed("card_format", (str,), "text", "Td"))
        ranks = adapter.values("rank_values", ranks, "from the two to the ace")
        suits = adapter.values("suit_values", suits, "for clubs, diamonds, hearts and spades")
        self._make = adapter.function("make_card", "rank", "suit")
        self._read = adapter.function("read_card", "card")
        self._sort = adapter.choice("sort_hands", None, "ascending", "descending")
        self._from_back = adapter.choice("deal_from", "front", "back") == "back"
        self._order = adapter.typed("deal_order", (str,), "text such as 'pdpdpd'", "pppddd")
        if sorted(self._order.replace("x", "")) != list("dddppp") or len(self._order) > len(_DECK):
            raise _AdapterError("deal_order needs three 'p' and three 'd', and an 'x' for each burnt card")
        parts = [(rank, suit) for rank in ranks for suit in suits]
        self._forms = dict(zip(_DECK, parts if self._make else [join(*part) for part in parts]))
        as_written = not (self._make or self._read) and list(self._forms.values()) == _DECK
        self._plain = frozenset(_DECK) if as_written else None
        # The engine may change what it is given, so it gets a new list and new card objects.
        self.fresh: Callable[[Any], list[Any]] = self._made if self._make else list
        self._forms_by_code = dict(zip(_codes(_DECK), self._forms.values()))
        self.table_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=self._as_json).encode
        self._texts: dict[Any, str] = {}
        if self._read:
            self._texts = {_likeness(part): text for part, text in zip(parts, _DECK)}
        else:
            cards = self.fresh(list(self._forms.values()))
            self._texts = {_likeness(card): text for card, text in zip(cards, _DECK)}
        if len(self._texts) != len(_DECK):
            raise _AdapterError(
                "the 52 cards cannot be told apart: check rank_values and suit_values, or add read_card"
            )

    def _made(self, forms: list[Any]) -> list[Any]:
        return [self._make(*form) for form in forms]

    def _split(self, text: str) -> list[str]:
        first, second, third = cards = [text[0:2], text[2:4], text[4:]]
        if not (first in self._forms and second in self._forms and third in self._forms):
            raise _AdapterError(f"{text!r} is not a hand of three cards")
        if self._sort:
            cards.sort(key=_DECK.index, reverse=self._sort == "descending")
        return cards

    def forms(self, text: str) -> list[Any]:
        return [self._forms[card] for card in self._split(text)]

    def forms_by_case(self, cases: list[Any], hands: int) -> Iterable[tuple[Any, ...]]:
        """The forms of all the cards in each case, which is one hand or a list of two."""
        if hands > 1 and not set(map(len, cases)) <= {hands}:
            raise _AdapterError(f"each case must be {hands} hands")
        texts = list(chain.from_iterable(cases)) if hands > 1 else cases
        forms = None
        if not self._sort and set(map(len, texts)) == {6}:
            with suppress(KeyError, UnicodeError):  # the slow way names the hand
                forms = list(map(self._forms_by_code.__getitem__, _codes(texts)))
        cards = iter(forms or chain.from_iterable(list(map(self.forms, texts))))
        return zip(*[cards] * (3 * hands))

    def hand(self, text: str) -> list[Any]:
        return self.fresh(self.forms(text))

    def stack(self, case: _Message) -> list[Any]:
        """What `stack` is given: the seats' hands, and the dealer's."""
        return [[self.hand(text) for text in case["hands"]], self.hand(case["dealer"])]

    def dealer_hands(self, player: str) -> Iterable[tuple[Any, ...]]:
        """The forms of each hand that the player's cards leave, in the order of a sweep."""
        hands = combinations([self._forms[card] for card in _cards_left(player)], 3)
        return (hand[::-1] for hand in hands) if self._sort == "descending" else hands

    def stacked_deck(self, player: str, dealer: str) -> list[Any]:
        piles = {"p": self._split(player), "d": self._split(dealer)}
        left = self._forms.copy()
        for card in {*piles["p"], *piles["d"]}:
            del left[card]
        rest = list(left.values())
        deck = [rest.pop(0) if pile == "x" else self._forms[piles[pile].pop(0)] for pile in self._order] + rest
        return self.fresh(deck[::-1] if self._from_back else deck)

    def text(self, cards: Iterable[Any]) -> str:
        if self._read or type(cards) is not list:
            cards = list(map(self._read, cards) if self._read else cards)
        try:
            if self._plain and self._plain.issuperset(cards):
                return "".join(cards)
            return "".join([self._texts[card] for card in cards])
        except (KeyError, TypeError):
            return "".join(map(self._text_by_likeness, cards))

    def _text_by_likeness(self, card: Any) -> str:
        text = self._texts.get(_likeness(card))
        if text is None:
            raise ValueError(f"{card!r} is not one of the 52 cards as the adapter declares them; see read_card")
        return text

    def deck_text(self, deck: Iterable[Any]) -> str:
        return self.text(list(deck)[::-1] if self._from_back else deck)

    def _as_json(self, value: Any) -> Any:
        """Opens up an object in `sent`, so that no card can hide in it."""
        try:
            return self.text([value])
        except Exception:  # read_card may raise anything when it is given what is no card
            if isinstance(value, Mapping):
                return dict(value)
            if isinstance(value, (bytes, bytearray)):
                return value.decode("utf-8", "replace")
            if isinstance(value, Enum):
                return value.name
            if isinstance(value, (io.BytesIO, io.StringIO)):
                return value.getvalue()
            if isinstance(value, io.IOBase) or any(hasattr(type(value), way) for way in ("__await__", "__aiter__")):
                raise _AdapterError(f"sent holds a {type(value).__name__}; give the text or bytes in it") from None
            if isinstance(value, Iterable):
                return list(value)
            return _attributes(value) or repr(value)


class _Money:
    """Stakes to the engine's units, and its settlements to net wins in minor units."""

    def __init__(self, adapter: _Adapter) -> None:
        self.wagers = list(adapter.typed("wagers", (list, tuple), "a list such as ['ante']", ()))
        for wager in self.wagers:
            _one_of("a wager", wager, _WAGERS)
        self._format = adapter.choice("money_format", "minor", "decimal", "float")
        self._scale: int = adapter.typed("minor_units", (int,), "a whole number", 100)
        if self._scale < 1:
            raise _AdapterError("minor_units must be 1 or more")
        if self._format == "minor":
            self._scale = 1
        payouts = adapter.get("payout_format", "net")
        if not isinstance(payouts, Mapping):
            payouts = dict.fromkeys(_LINES, payouts)
        self._payouts = dict.fromkeys(_LINES, "net")
        for line, payout in payouts.items():
            _one_of("a line in payout_format", line, _LINES)
            self._payouts[line] = _one_of("payout_format", payout, _PAYOUT_FORMATS)
        self._as_given = self._scale == 1 and set(self._payouts.values()) == {"net"}
        included = adapter.typed("ante_includes", (list, tuple), "a list such as ['ante_bonus']", ())
        self._included = [_one_of("a line in ante_includes", line, _LINES[1:3]) for line in included]

    def bets(self, bets: dict[str, int]) -> dict[str, Any]:
        if not set(bets) <= set(self.wagers):
            raise _AdapterError(f"the adapter's wagers are {self.wagers}, but the bets are on {list(bets)}")
        return {wager: self.amount(bets.get(wager, 0)) for wager in self.wagers}

    def amount(self, minor: int) -> Any:
        if self._format == "minor":
            return minor
        from decimal import Decimal

        number = Decimal if self._format == "decimal" else float
        return number(minor) / self._scale

    def minor(self, amount: Any) -> Any:
        return amount * self._scale if type(amount) is int else _json_number(self._minor(amount))

    def shown(self, said: _Message) -> _Message:
        """The amounts that a table shows beside its seats."""
        return {key: self.minor(said[key]) for key in ("balance", "meter") if key in said}

    def seat_result(self, result: Any, stakes: dict[str, int]) -> _Message:
        if not any(stakes.values()):
            if set(self._payouts.values()) != {"net"}:
                raise _AdapterError("under this payout_format a seat with a result must still show its bets")
            if not isinstance(result, Mapping):
                result = {"net": result}
        return self._settlement(result, stakes)

    def round_result(self, result: Any, bets: dict[str, int], decision: str | None) -> _Message:
        if not (any(bets.values()) or isinstance(result, Mapping)):
            result = {"net": result}  # with nothing staked, every payout format means the same
        return self._settlement(result, _staked(bets, decision))

    def encoder(self, bets: dict[str, int], decision: str | None) -> _Answer:
        """Millions of cases share a few settlements, so each is converted and encoded once."""
        stakes = _staked(bets, decision)
        known: dict[Any, tuple[Any, str]] = {}

        def encode(result: Any) -> str:
            lines = type(result) is dict
            key = (*result.values(),) if lines else result
            try:
                earlier, text = known[key]
                if earlier == result:  # the same amounts may be on other lines
                    return text
            except KeyError:
                pass
            except TypeError:
                return _compact(self._settlement(result, stakes))
            text = _compact(self._settlement(result, stakes))
            known[key] = (result.copy() if lines else result), text
            return text

        return encode

    def _settlement(self, result: Any, stakes: dict[str, int]) -> _Message:
        if self._as_given and not self._included and _is_plain(result, stakes):
            return {key: result[key] for key in _PLAIN_KEYS if key in result}
        if not isinstance(result, Mapping):
            return {"net": _json_number(self._net_of_total(result, stakes))}
        for key in result:
            if key not in _SETTLEMENT_KEYS:
                _one_of("a key of the settlement", key, _SETTLEMENT_KEYS)
        amounts = {}
        wallet = [key for key in _WALLET_KEYS if key in result]
        if not wallet or any(line in result for line in _LINES):
            for line in _LINES:
                if line in result or stakes.get(line):
                    paid = result.get(line)
                    amounts[line] = self._net(paid or 0, stakes.get(line, 0), self._payouts[line])
        for key in _UNSTAKED:
            if result.get(key) is not None:
                amounts[key] = self._minor(result[key])
        if wallet == ["net"]:
            amounts["net"] = self._minor(result["net"])
        elif wallet == ["before", "after"]:
            amounts["net"] = self._minor(result["after"]) - self._minor(result["before"])
        elif wallet:
            raise _AdapterError("a settlement gives the wallet as 'net', or as both 'before' and 'after'")
        shape = {"ante_includes": self._included} if self._included else {}
        return {**{key: _json_number(amount) for key, amount in amounts.items()}, **shape}

    def _net_of_total(self, total: Any, stakes: dict[str, int]) -> Fraction | int:
        staked = [line for line, stake in stakes.items() if stake]
        payouts = {self._payouts[line] for line in staked}
        if len(payouts) > 1 or (payouts == {"profit"} and len(staked) > 1):
            raise _AdapterError("under this payout_format one total hides which stakes were lost; give lines")
        return self._net(total, sum(stakes.values()), payouts.pop())

    def _net(self, paid: Any, stake: int, payout: str) -> Fraction | int:
        if paid == "push":
            return 0
        amount = self._minor(paid)
        return amount - stake if payout == "returned" or (payout == "profit" and not amount) else amount

    def _minor(self, amount: Any) -> Fraction | int:
        if type(amount) is int:
            return amount * self._scale
        from fractions import Fraction

        try:
            exact = Fraction(amount) * self._scale
        except (TypeError, ValueError, OverflowError):
            raise ValueError(f"{amount!r} is not an amount of money") from None
        if self._format == "float" and isinstance(amount, float):
            # 0.1 * 3 misses 0.3 in its last bits. That much is forgiven, and no more.
            noise = min(max(1e-6, abs(float(exact)) * 2.0**-49), 1e-3)
            if abs(exact - round(exact)) <= noise:
                return Fraction(round(exact))
        return exact


def _is_plain(result: Any, stakes: dict[str, int]) -> bool:
    """Whether a settlement has whole amounts, a line for each stake, and no key that needs work."""
    return (
        type(result) is dict
        and stakes.keys() <= result.keys() <= _PLAIN_KEYS.keys()
        and set(map(type, result.values())) == {int}
    )


def _staked(bets: dict[str, int], decision: str | None) -> dict[str, int]:
    return {**bets, "play": bets.get("ante", 0) if decision == "play" else 0}


def _json_number(amount: Fraction | int) -> float:
    if amount.denominator == 1:
        return int(amount)
    if float(amount).is_integer():
        raise ValueError(f"{amount} is not a whole number of minor units")
    return float(amount)


def _fields(name: str, given: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    """Those of a dict's values that are not None. A misspelt key would otherwise go untested."""
    if type(given) is not dict and not isinstance(given, Mapping):
        raise _AdapterError(f"{name} must be a dict with keys among {', '.join(keys)}, not {given!r}")
    fields = {}
    for key, value in given.items():
        if value is not None:
            if key not in keys:
                _one_of(f"a key of {name}", key, keys)
            fields[key] = value
    return fields


class _Table:
    """Takes actions at the adapter's table, and reports the table after each."""

    def __init__(self, adapter: _Adapter, cards: _Cards, money: _Money) -> None:
        self._cards, self._money = cards, money
        self._open = adapter.function("open_table", "balance")
        self._table: Any = None
        self._refusals = adapter.refusals()
        seats = adapter.get("table_seats", 1)
        if type(seats) is not int or seats < 1:
            raise _AdapterError(f"table_seats must be a whole number, 1 or more, not {seats!r}")
        bets = adapter.choice("table_bets", "by_chip", "with_deal")
        actions = adapter.typed("table_actions", (list, tuple), "a list such as ['chip', 'deal', 'play', 'fold']")
        if actions is None:
            trial = self._open(money.amount(_TRIAL_BALANCE))
            # An engine may have a `stack` for its own use, so that one must be declared.
            actions = [action for action in _ACTIONS if action != "stack" and callable(getattr(trial, action, None))]
        self._actions = [_one_of("an action in table_actions", action, _ACTIONS) for action in actions]
        missing = [action for action in _NEEDED_ACTIONS if action not in self._actions]
        if missing:
            raise _AdapterError(f"a table needs chip, deal, play and fold; this one lacks {', '.join(missing)}")
        self._steps = ("open", *self._actions)
        self.hello = {"seats": seats, "actions": self._actions}
        if bets != "by_chip":
            self.hello["bets"] = bets

    def answer(self, case: _Message) -> str:
        action = _one_of("the action", case.get("do"), self._steps)
        refused = False
        if action == "open":
            self._table = None  # if it cannot be opened, the last session must not go on in its place
            self._table = self._opened(case["balance"])
        elif self._table is None:
            raise ValueError("no table is open")
        else:
            given = self._given(action, case)
            try:
                refused = getattr(self._table, action)(*given) is False
            except self._refusals:
                refused = True
        shown = {"refused": True, **self._view()} if refused else self._view()
        return self._cards.table_json(shown)

    def _given(self, action: str, case: _Message) -> list[Any]:
        if action == "stack":
            return self._cards.stack(case)
        return [self._money.amount(case[key]) if key == "amount" else case[key] for key in _ACTIONS[action]]

    def _opened(self, balance: int) -> Any:
        table = self._open(self._money.amount(balance))
        for name in ("view", *self._actions):
            if _Adapter(table).function(name, *_ACTIONS.get(name, ())) is None:
                raise _AdapterError(f"the table that open_table gave has no method {name}")
        return table

    def _view(self) -> _Message:
        view = _fields("the table's view", self._table.view(), _VIEW_KEYS)
        seats = view.get("seats", ())
        if "balance" not in view or not isinstance(seats, (list, tuple)):
            raise _AdapterError("the table's view needs a 'balance', and its 'seats' as a list")
        view.update(self._money.shown(view))
        view["seats"] = [None if seat is None else self._seat(seat) for seat in seats]
        view["dealer"] = (self._cards.text(view["dealer"]) or None) if "dealer" in view else None
        return view

    def _seat(self, given: Any) -> _Message:
        shown: _Message = {}
        seat = _fields("a seat", given, _SEAT_KEYS)
        stakes = _fields("a seat's bets", seat["bets"], (*_WAGERS, "play")) if "bets" in seat else {}
        for spot, stake in stakes.items():
            stakes[spot] = self._money.minor(stake)
        if stakes:
            shown["bets"] = stakes
        if "cards" in seat and (cards := self._cards.text(seat["cards"])):
            shown["cards"] = cards
        if "result" in seat and (result := self._money.seat_result(seat["result"], stakes)):
            shown["result"] = result
        return shown


class _Loop:
    """One event loop for every async call, so that a connection outlasts the call that made it."""

    def __init__(self) -> None:
        self._loop: AbstractEventLoop | None = None

    def wait(self, value: Any) -> Any:
        if not hasattr(type(value), "__await__"):
            return value
        import asyncio
        import warnings

        if self._loop is None:
            # What the adapter made as it loaded may be tied to the current loop.
            with warnings.catch_warnings(), suppress(RuntimeError):
                warnings.simplefilter("ignore", DeprecationWarning)
                self._loop = asyncio.get_event_loop()
            if self._loop is None or self._loop.is_closed():
                self._loop = asyncio.new_event_loop()
                asyncio.set_event_loop(self._loop)
        try:
            return self._loop.run_until_complete(value)
        except asyncio.CancelledError:
            raise RuntimeError("the call was cancelled") from None

    def read_line(self, requests: BinaryIO) -> bytes:
        """The loop runs meanwhile, or a connection would miss its pings and be closed."""
        if self._loop is None:
            return requests.readline()
        return self._loop.run_until_complete(self._loop.run_in_executor(None, requests.readline))


def _means_deal_and_decide(adapter: _Adapter, alone: bool) -> bool:
    """An engine may have a deal and a decide for its own use, so beside other functions they must be declared."""
    actions = adapter.get("table_actions")
    if isinstance(actions, (list, tuple)) and {*map(str, actions)} - {"stack"} == {*_CHIPLESS_ACTIONS}:
        return True
    return alone and adapter.get("deal") is not None and adapter.get("decide") is not None


class _Round:
    def __init__(self, handle: Any, bets: dict[str, int]) -> None:
        self.handle, self.bets = handle, bets
        self.decision: str | None = None  # the first that the game accepted


class _ChiplessTable:
    """Passes each step to deal or decide, however wrong, and reports only what the game said to that step."""

    def __init__(self, adapter: _Adapter, cards: _Cards, money: _Money, loop: _Loop) -> None:
        self._cards, self._money, self._loop = cards, money, loop
        self._deal = adapter.function("deal", "bets")
        self._decide = adapter.function("decide", "round", "decision")
        if self._deal is None or self._decide is None:
            raise _AdapterError("a table with no chips needs both deal and decide")
        self._open_session = adapter.function("open_session", "balance")
        self._actions: tuple[str, ...] = _CHIPLESS_ACTIONS
        declared = adapter.get("table_actions")
        if isinstance(declared, (list, tuple)) and "stack" in declared:
            self._actions += ("stack",)
            self._stack = adapter.function("stack", "hands", "dealer")
            if self._stack is None:
                raise _AdapterError("table_actions lists stack, but there is no function stack(hands, dealer)")
        self._refusals = adapter.refusals()
        self._rounds: list[_Round] | None = None  # the session's last two, the latest first
        self.hello = {"seats": 1, "actions": self._actions, "bets": "with_deal"}

    def answer(self, case: _Message) -> str:
        action = _one_of("the action", case.get("do"), ("open", *self._actions))
        if action == "open":
            return self._shown(self._opened(case["balance"]))
        if self._rounds is None:
            raise ValueError("no table is open")
        if action == "stack":
            return self._shown(self._stacked(case))
        if action == "deal":
            said = self._said("what deal gave", _DEAL_KEYS, self._deal, self._money.bets(case["bets"]))
            if said.get("refused"):
                return self._shown(said)
            self._rounds = [_Round(said.get("round"), case["bets"]), *self._rounds[:1]]
            if "player" not in said:
                raise _AdapterError("deal must give the 'player' hand, or refuse")
            return self._shown(said, self._rounds[0])
        place = 1 if case.get("earlier") else 0
        if place >= len(self._rounds):
            return self._shown({"refused": True})
        dealt = self._rounds[place]
        said = self._said("what decide gave", _DECIDE_KEYS, self._decide, dealt.handle, action)
        if said.get("refused"):
            return self._shown(said)
        dealt.decision = dealt.decision or action
        return self._shown(said, dealt)

    def _opened(self, balance: int) -> _Message:
        left, self._rounds = self._rounds or [], None
        for dealt in left:
            if dealt.bets.get("ante") and not dealt.decision:
                with suppress(Exception, SystemExit):
                    self._call(self._decide, dealt.handle, "fold")
        given = self._call(self._open_session, self._money.amount(balance)) if self._open_session else None
        self._rounds = []
        return {} if given is None or given is True else {"refused": True} if given is False else {"balance": given}

    def _stacked(self, case: _Message) -> _Message:
        reply = self._call(self._stack, *self._cards.stack(case))
        if isinstance(reply, Mapping):
            return _fields("what stack gave", reply, _STACK_KEYS)
        return {"refused": reply is False}

    def _call(self, function: Any, *given: Any) -> Any:
        try:
            return self._loop.wait(function(*given))
        except self._refusals:
            return False

    def _said(self, name: str, keys: tuple[str, ...], function: Any, *given: Any) -> _Message:
        reply = self._call(function, *given)
        return {"refused": True} if reply is False else _fields(name, reply, keys)

    def _shown(self, said: _Message, dealt: _Round | None = None) -> str:
        shown: _Message = {"refused": True} if said.get("refused") else {}
        shown.update(self._money.shown(said))
        if dealt:
            seat: _Message = {"cards": self._cards.text(said.get("player", []))}
            if "result" in said:
                seat["result"] = self._money.round_result(said["result"], dealt.bets, dealt.decision)
            if any(seat.values()):
                shown["seats"] = [{key: value for key, value in seat.items() if value}]
            shown["dealer"] = self._cards.text(said.get("dealer", [])) or None
        shown["sent"] = said.get("sent")
        return self._cards.table_json({key: value for key, value in shown.items() if value is not None})


def _family(kind: type) -> list[type]:
    children: list[type] = type.__subclasses__(kind)
    return [kind, *(each for child in children for each in _family(child))]


def _note_twisters(seed: int | None) -> Iterator[_PutBack]:
    """Goes past a subclass's own methods to the Mersenne Twister, so that a secure one is never made to repeat."""
    random: Any = sys.modules.get("random")
    if not hasattr(random, "_inst"):
        return
    twister = sys.modules["_random"].Random
    # Every instance refers to its class, so this finds them all far sooner than a loop over every object would.
    for each in [random._inst, *gc.get_referrers(*_family(random.Random))]:
        if issubclass(type(each), twister) and not issubclass(type(each), random.SystemRandom):
            if seed is not None:
                twister.seed(each, seed)
            yield partial(twister.setstate, each, twister.getstate(each))
            if "gauss_next" in vars(each):
                yield partial(vars(each).update, gauss_next=each.gauss_next)


def _note_numpy(seed: int | None) -> Iterator[_PutBack]:
    """Only NumPy's own bit generators, since another package's may be secure."""
    random: Any = sys.modules.get("numpy.random")
    names = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")
    kinds = tuple(getattr(random, name) for name in names if hasattr(random, name))
    if not kinds:
        return
    legacy = random.RandomState
    sought = (legacy, *kinds)
    for each in [random.mtrand._rand, *(each for each in gc.get_objects() if issubclass(type(each), sought))]:
        bits = each._bit_generator if isinstance(each, legacy) else each
        for kind in kinds:
            if isinstance(bits, kind):
                if seed is not None:
                    kind.state.__set__(bits, kind(seed).state)
                yield partial(kind.state.__set__, bits, kind.state.__get__(bits))
        if isinstance(each, legacy) and type(bits) in kinds:  # it also holds a spare normal value
            yield partial(legacy.set_state, each, legacy.get_state(each, legacy=False))


_GENERATORS = {"random": _note_twisters, "numpy.random": _note_numpy}


def _answer_rewound(answer: _Answer, cases: Iterable[Any], names: list[str], seed: int) -> list[str]:
    """Every case meets these generators as the seed makes them. They are left as they are now."""
    now = [step for name in names for step in _GENERATORS[name](None)]

    def rewound(case: Any) -> str:
        for step in met:
            step()
        return answer(case)

    try:
        met = [step for name in names for step in _GENERATORS[name](seed)]
        return _answer_each(rewound, cases)
    finally:
        for step in now:
            step()


class _Server:
    """Answers requests. Each op is a method that takes the request and gives the answerer of one case."""

    def __init__(self, source: object, *, rewinds: bool = False) -> None:
        """Rewinding reaches every generator in the process, so it is only for an engine that has one to itself."""
        adapter, self.loop = _Adapter(source), _Loop()
        self._cards, self._money = _Cards(adapter), _Money(adapter)
        self._classify = adapter.function("classify", "hand")
        self._labels = adapter.codes("category_codes", _CATEGORIES)
        self._compare = _comparison(adapter, self._cards)
        self._qualifies = adapter.function("qualifies", "hand")
        self._settle = adapter.function("settle", "player", "dealer", "bets", "decision")
        self._settle_deck = adapter.function("settle_deck", "deck", "bets", "decision")
        self._shuffle = adapter.function("shuffle")
        self._play_round = adapter.function("play_round", "bets", "decision")
        open_table = adapter.function("open_table", "balance")
        settles = self._settle or self._settle_deck
        # These two names are read only where they can be meant, since an engine may have them for its own use.
        self._set_meter = adapter.function("set_meter", "amount") if "progressive" in self._money.wagers else None
        self._decides = self._play_round and adapter.choice("decides", False, True)
        offered = {
            "classify": self._classify,
            "compare": self._compare,
            "qualifies": self._qualifies,
            "settle": settles,
            "sweep": settles,
            "shuffle": self._shuffle,
            "rounds": self._play_round,
            "table": open_table,
        }
        self._ops = [op for op, function in offered.items() if function]
        chipless = not open_table and _means_deal_and_decide(adapter, alone=not self._ops)
        if chipless:
            self._ops.append("table")
        if not self._ops:
            raise _AdapterError(
                "it has none of classify, compare, beats, strength, qualifies, settle, settle_deck, "
                "shuffle, play_round and open_table, nor both deal and decide. "
                "If they belong to an object, name it: adapter.py:object"
            )
        if (settles or self._play_round or open_table or chipless) and not self._money.wagers:
            raise _AdapterError("declare the bets that the engine takes: wagers = ['ante', 'pair_plus']")
        self._rewinds = list(_GENERATORS) if rewinds and {*_DEALING_OPS} & {*self._ops} else []
        self._hello = {
            "protocol": _PROTOCOL,
            "name": adapter.typed("name", (str,), "text", _default_name(source)),
            "version": adapter.typed("version", (str,), "text", "unknown"),
            "ops": self._ops,
            "wagers": self._money.wagers,
            **_stakes(adapter),
            **_max_batch(adapter),
            **({"sets_meter": True} if self._set_meter else {}),
            **({"decides": True} if self._decides else {}),
            **({"rewinds": self._rewinds} if self._rewinds else {}),
        }
        if open_table:
            self._table: _Table | _ChiplessTable = _Table(adapter, self._cards, self._money)
        elif chipless:
            self._table = _ChiplessTable(adapter, self._cards, self._money, self.loop)
        if "table" in self._ops:
            self._hello["table"] = self._table.hello

    def reply(self, line: bytes) -> str:
        return _well_formed(self._reply(line))

    def _reply(self, line: bytes) -> str:
        number = None
        try:
            request = json.loads(line)
            number, op = request["id"], request["op"]
            if op == "hello":
                return json.dumps({"id": number, **self._hello})
            answer = getattr(self, _one_of("op", op, self._ops))(request)
            if op in ("settle", "sweep") and request.get("meter") is not None:
                self._put_meter_at(request["meter"])
            cases: Iterable[Any] = range(request["count"]) if op in ("shuffle", "rounds") else request["cases"]
            if op in _HANDS_IN_CASE and (op != "settle" or self._settle):
                cases = self._cards.forms_by_case(request["cases"], _HANDS_IN_CASE[op])
            rewind = request.get("rewind") if op in _DEALING_OPS else None
            names = [_one_of("a name in rewind", name, self._rewinds) for name in rewind or ()]
            results = _answer_rewound(answer, cases, names, request["seed"]) if names else _answer_each(answer, cases)
            return f'{{"id":{json.dumps(number)},"results":[{",".join(results)}]}}'
        except _AdapterError as error:
            return json.dumps({"id": number, "error": str(error)})
        except (ValueError, KeyError, TypeError) as error:
            return json.dumps({"id": number, "error": f"the request cannot be read: {_describe(error)}"})

    def _put_meter_at(self, minor: int) -> None:
        if not self._set_meter:
            raise _AdapterError("the request sets the meter, but the adapter has no set_meter")
        try:
            refused = self._set_meter(self._money.amount(minor)) is False
        except (Exception, SystemExit) as error:  # a test hook that fails is no fault of the game
            raise _AdapterError(f"set_meter failed at {minor} minor units: {_describe(error)}") from None
        if refused:
            raise _AdapterError(f"set_meter refused {minor} minor units")

    def classify(self, request: _Message) -> _Answer:
        @lru_cache(maxsize=None, typed=True)
        def encode(label: Any) -> str:
            return json.dumps(_category(label, self._labels))

        classify, fresh = self._classify, self._cards.fresh
        return lambda hand: encode(classify(fresh(hand)))

    def compare(self, request: _Message) -> _Answer:
        answer: _Answer = self._compare
        return answer

    def qualifies(self, request: _Message) -> _Answer:
        qualifies, fresh = self._qualifies, self._cards.fresh
        return lambda hand: "true" if _truth(qualifies(fresh(hand))) else "false"

    def settle(self, request: _Message) -> _Answer:
        decision = request.get("decision")
        bets, encode = self._money.bets(request["bets"]), self._money.encoder(request["bets"], decision)
        settle, fresh, deck = self._settle, self._cards.fresh, self._cards.stacked_deck
        if not settle:
            return lambda case: encode(self._settle_deck(deck(*case), bets.copy(), decision))
        if fresh is not list:
            return lambda cards: encode(settle(fresh(cards[:3]), fresh(cards[3:]), bets.copy(), decision))

        def answer(cards: tuple[Any, ...]) -> str:
            a, b, c, d, e, f = cards
            return encode(settle([a, b, c], [d, e, f], bets.copy(), decision))

        return answer

    def sweep(self, request: _Message) -> _Answer:
        decision = request.get("decision")
        bets, encode = self._money.bets(request["bets"]), self._money.encoder(request["bets"], decision)
        settle, cards, fresh = self._settle, self._cards, self._cards.fresh
        plain = settle and fresh is list

        def answer(player: str) -> str:
            mine, left = cards.forms(player), _cards_left(player)
            marks: dict[str, str] = {}
            seen: list[tuple[Any, str]] = []
            index: list[str] = []
            try:
                for dealer in cards.dealer_hands(player) if settle else combinations(left, 3):
                    if plain:
                        result = settle([*mine], [*dealer], bets.copy(), decision)
                    elif settle:
                        result = settle(fresh(mine), fresh(dealer), bets.copy(), decision)
                    else:
                        result = self._settle_deck(cards.stacked_deck(player, "".join(dealer)), bets.copy(), decision)
                    for earlier, mark in seen if type(result) is dict else ():
                        if earlier == result:
                            index.append(mark)
                            break
                    else:
                        outcome = encode(result)
                        if outcome not in marks:
                            if len(marks) == _MOST_OUTCOMES:
                                return json.dumps({"error": f"over {_MOST_OUTCOMES} different settlements"})
                            marks[outcome] = chr(48 + len(marks))
                            if type(result) is dict and len(seen) < _MOST_SCANNED:
                                seen.append((result.copy(), marks[outcome]))
                        index.append(marks[outcome])
            except _AdapterError:
                raise
            except (Exception, SystemExit) as error:
                against = "".join(list(combinations(left, 3))[len(index)])
                return json.dumps({"error": f"against {against}: {_describe(error)}"})
            return f'{{"outcomes":[{",".join(marks)}],"index":{json.dumps("".join(index))}}}'

        return answer

    def shuffle(self, request: _Message) -> _Answer:
        return lambda _: f'"{self._cards.deck_text(self._shuffle())}"'

    def rounds(self, request: _Message) -> _Answer:
        asked, text = request.get("decision"), self._cards.text
        if asked == "auto" and not self._decides:
            raise _AdapterError("the decision is 'auto', but the adapter does not declare decides")
        bets = self._money.bets(request["bets"])
        encoders = {taken: self._money.encoder(request["bets"], taken) for taken in (None, "play", "fold")}

        def answer(_: int) -> str:
            dealt = self._play_round(bets.copy(), asked)
            if not isinstance(dealt, dict) or "player" not in dealt:
                raise _AdapterError("play_round must return a dict with at least 'player'")
            for key in dealt:
                if key not in _ROUND_KEYS:
                    _one_of("a key of the round", key, _ROUND_KEYS)
            dealer = "null" if dealt.get("dealer") is None else f'"{text(dealt["dealer"])}"'
            reply = f'{{"player":"{text(dealt["player"])}","dealer":{dealer}'
            taken = dealt.get("decision")
            if taken is not None:
                _one_of("the round's decision", taken, encoders)
                reply += f',"decision":"{taken}"'
            elif asked == "auto":
                raise _AdapterError("asked for 'auto', play_round must give the 'decision' that the engine took")
            if "result" in dealt:
                reply += f',"result":{encoders[taken or asked](dealt["result"])}'
            return reply + "}"

        return answer

    def table(self, request: _Message) -> _Answer:
        return self._table.answer


def _answer_each(answer: _Answer, cases: Iterable[Any]) -> list[str]:
    results = []
    for case in cases:
        try:
            results.append(answer(case))
        except _AdapterError:
            raise
        except (Exception, SystemExit) as error:
            results.append(json.dumps({"error": _describe(error)}))
    return results


def _default_name(source: object) -> str:
    path = getattr(source, "__file__", None)
    return os.path.basename(path) if path else type(source).__name__


def _stakes(adapter: _Adapter) -> _Message:
    stakes = adapter.typed("stakes", (dict,), "a dict such as {'min': 500}", {})
    for key, amount in stakes.items():
        _one_of("a key of stakes", key, ("min", "max", "step"))
        if type(amount) is not int or amount < 1:
            raise _AdapterError(f"stakes[{key!r}] must be a whole number of minor units, 1 or more")
    return {"stakes": {"min": 100, "max": 1_000_000, "step": 1, **stakes}} if stakes else {}


def _max_batch(adapter: _Adapter) -> _Message:
    most = adapter.get("max_batch")
    if most is not None and (type(most) is not int or most < 1):
        raise _AdapterError(f"max_batch must be a whole number of cases, 1 or more, not {most!r}")
    return {"max_batch": most} if most else {}


def _spellings(code: Any) -> tuple[Any, ...]:
    return (code, code.name, code.value) if isinstance(code, Enum) else (code,)


def _category(label: Any, labels: dict[Any, str]) -> str:
    for spelling in _spellings(label):
        if spelling in labels:
            return labels[spelling]
    for spelling in _spellings(label):
        for category in _CATEGORIES:
            if re.sub(r"[\s_-]", "", str(spelling)).lower() == category.replace("_", ""):
                return category
    raise ValueError(f"{label!r} is not a category; if the engine means one, add it to category_codes")


def _truth(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(f"{value!r} is neither true nor false")
    return bool(value)


def _order(first: Any, second: Any) -> int:
    """Needs only `<`, as sorting does. NaN is below nothing and above nothing, but is no tie."""
    if (isinstance(first, float) and first != first) or (isinstance(second, float) and second != second):
        raise ValueError("NaN cannot be compared")
    return int(second < first) - int(first < second)


def _comparison(adapter: _Adapter, cards: _Cards) -> Any:
    """The answerer of `compare`, made from whatever the adapter has; or None."""
    fresh = cards.fresh
    compare = adapter.function("compare", "first", "second")
    beats = adapter.function("beats", "first", "second")
    strength = adapter.function("strength", "hand")
    sign = 1 if adapter.choice("better", "higher", "lower") == "higher" else -1
    codes = adapter.codes("result_codes", _WINNERS)
    dealer_first = adapter.choice("dealer_first", False, True)

    texts = ("0", "1", "-1")  # indexed by the order itself

    def ask(function: Any, first: Any, second: Any) -> Any:
        return function(fresh(second), fresh(first)) if dealer_first else function(fresh(first), fresh(second))

    plain = fresh is list and not dealer_first

    def by_result(case: tuple[Any, ...]) -> str:
        a, b, c, d, e, f = case
        result = compare([a, b, c], [d, e, f]) if plain else ask(compare, case[:3], case[3:])
        if not codes:
            if type(result) is int:
                return texts[sign if result > 0 else -sign if result else 0]
            if isinstance(result, bool):
                raise _AdapterError("compare gave true or false, which cannot show a tie; name it beats")
            return texts[sign * _order(result, 0)]
        for spelling in _spellings(result):
            if spelling in codes:
                return texts[_WINNERS[codes[spelling]]]
        raise ValueError(f"{result!r} is not in result_codes")

    if compare:
        return by_result
    if beats:
        return lambda case: texts[_truth(ask(beats, case[:3], case[3:])) - _truth(ask(beats, case[3:], case[:3]))]
    if strength:
        return lambda case: texts[sign * _order(strength(fresh(case[:3])), strength(fresh(case[3:])))]
    return None


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the real input and output for the protocol, out of reach even of C code and child processes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):  # Windows would write its own code page, and raise on any other letter
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout = sys.stderr
    return requests, replies


def _run(load: Callable[[], object], requests: BinaryIO, replies: BinaryIO) -> NoReturn:
    try:
        server = _Server(load(), rewinds=True)
    except _AdapterError as error:
        sys.exit(f"The adapter cannot be used: {error}")
    except (Exception, SystemExit) as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        places = [frame for frame in frames if frame.filename != __file__ and frame.filename[0] != "<"]
        where = f" ({places[-1].filename}, line {places[-1].lineno})" if places else ""
        sys.exit(f"The adapter failed to load: {_describe(error)}{where}")
    for line in iter(lambda: server.loop.read_line(requests), b""):
        if line.strip():
            replies.write(server.reply(line).encode() + b"\n")
            replies.flush()
    sys.exit(0)


def serve(adapter: object) -> NoReturn:
    """Answers the audit on standard input and output, and exits when the input ends."""
    if sys.modules.get("tcpverify_kit") is sys.modules["__main__"]:
        raise _AdapterError("it calls serve() as it loads; put that under `if __name__ == '__main__':`")
    requests, replies = _take_streams()
    replies.write(b"\n")  # ends any line that the script left open before it came here
    _run(lambda: adapter, requests, replies)


def _load(target: str) -> object:
    place, _, attribute = target.rpartition(":")
    if not place or not all(part.isidentifier() for part in attribute.split(".")) or target.endswith(".py"):
        place, attribute = target, ""
    sys.path.insert(0, os.getcwd())
    adapter: Any
    if place.endswith(".py"):
        path = os.path.abspath(place)
        spec = importlib.util.spec_from_file_location("tcpverify_adapter", path)
        if not (os.path.isfile(path) and spec and spec.loader):
            raise _AdapterError(f"there is no file {place}")
        sys.path.insert(0, os.path.dirname(path))
        adapter = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(adapter)
    else:
        adapter = importlib.import_module(place)
    for part in filter(None, attribute.split(".")):
        adapter = getattr(adapter, part)
    return adapter() if isinstance(adapter, type) else adapter


def _main() -> NoReturn:
    if len(sys.argv) != 2:
        sys.exit("Usage: python tcpverify_kit.py adapter.py | package.module:object")
    del sys.argv[0]  # an engine that reads its command line finds no arguments
    if os.path.realpath(sys.path[0]) == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]  # the kit's neighbours must not shadow the engine's modules
    sys.modules["tcpverify_kit"] = sys.modules[__name__]
    target = sys.argv[0]
    _run(lambda: _load(target), *_take_streams())


if __name__ == "__main__":
    _main()
