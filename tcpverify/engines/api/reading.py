"""Reads cards and money from a reply, where its step says that they are.

Each function raises Misfit for what is `needed` and cannot be read, and otherwise gives None for it.
"""

from decimal import Decimal
from typing import Any

from tcpverify.engines.api.expressions import Expression
from tcpverify.engines.api.notation import Amount, Cards, Money, MoneyFormat, as_number
from tcpverify.game.wagers import WAGER_OF, lines_of

_NO_MONEY = "which is not an amount of money."
_MAY_BE_ABSENT = "If the server leaves out a spot that lost, end the expression with || `0`."


def read_hand(cards: Cards, where: Expression | None, reply: Any, *, needed: bool) -> str | None:
    if where is None:
        return None
    found = where.need(reply) if needed else where.find(reply)
    hand = cards.hand(found)
    if needed and hand is None:
        where.refuse(found, f"which cannot be read as a hand. {cards.hint(found)}")
    return hand


def read_amount(unit: MoneyFormat, where: Expression | None, reply: Any, *, needed: bool) -> int | Decimal | None:
    if where is None:
        return None
    found = where.need(reply) if needed else where.find(reply)
    amount = unit.read(found)
    if needed and amount is None:
        where.refuse(found, _NO_MONEY)
    return None if amount is None else as_number(amount)


def read_meter(money: Money, where: Expression | None, reply: Any) -> int | Decimal | None:
    """A server need not show it in every reply, but what it shows must be money."""
    return read_amount(money.meter, where, reply, needed=bool(where and where.find(reply) is not None))


def read_payouts(
    money: Money, where: dict[str, Expression] | Expression | None, reply: Any, spots: dict[str, int], *, needed: bool
) -> dict[str, int | Decimal] | None:
    """Returns the net win on each line, or as `net` if not every line is declared. `spots` holds the Play bet too."""

    def net(path: Expression, line: str, stake: int) -> Amount | None:
        found = path.need(reply, _MAY_BE_ABSENT) if needed and stake else path.find(reply)
        won = 0 if found is None and not stake else money.net(line, found, stake)
        if needed and won is None:
            path.refuse(found, _NO_MONEY)
        return won

    if where is None or not spots:
        return None
    if isinstance(where, Expression):
        total = net(where, next(iter(spots)), sum(spots.values()))
        return None if total is None else {"net": as_number(total)}
    stakes = dict(spots)
    if "play" in stakes and "play" not in where:  # then the Ante's amount is for both
        stakes["ante"] += stakes.pop("play")
    if not stakes.keys() <= where.keys():
        return None
    given = {line: net(path, line, stakes.get(line, 0)) for line, path in where.items() if line != "envy"}
    if envy := where.get("envy"):  # it has no stake, so no payout format changes it
        found, line = envy.find(reply), "progressive"
        if (earned := 0 if found is None else money.read(found)) is None and needed:
            envy.refuse(found, _NO_MONEY)
        own = given.get(line, 0)
        given[line] = None if earned is None or own is None else own + earned
    won = {line: amount for line, amount in given.items() if amount or (amount == 0 and WAGER_OF[line] in spots)}
    if None in given.values():
        return None
    if all(line in where for wager in spots if wager != "play" for line in lines_of(wager)):
        return {line: as_number(amount) for line, amount in won.items()}
    return {"net": as_number(sum(won.values()))}
