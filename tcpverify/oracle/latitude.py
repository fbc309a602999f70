"""Where the rules, or what was shown of a round, leave an amount open: the least and the most that may be paid.

That is so for a win that is not whole under no rounding rule, for how a cap on the hand is shared among its lines, and
for a jackpot whose meter was not shown.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tcpverify.game.prizes import Rounding
from tcpverify.game.values import MAX_PRIZE
from tcpverify.game.wagers import JACKPOT_WAGER, LINES
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game, total

Bounds = tuple[Array, Array]  # both included


class Latitude(NamedTuple):
    least: dict[str, Array]  # by line
    most: dict[str, Array]
    net: Bounds
    before_the_cap: Bounds  # the net win, if there were no cap on the hand

    @property
    def cut(self) -> Array:
        """Marks the rows that the cap on the hand takes something off."""
        return np.asarray(self.before_the_cap[1] > self.net[1])

    def of(self, lines: tuple[str, ...]) -> Bounds:
        """On these lines together; or with none named, on the hand."""
        return (total(self.least, lines), total(self.most, lines)) if lines else self.net


def has_latitude(game: Game, *, meter_is_stated: bool) -> bool:
    unrounded = not game.rounding and any(table.has_fractions for table in game.tables.values())
    return unrounded or game.hand_cap is not None or bool(game.jackpot.meter and not meter_is_stated)


def latitude(game: Game, deals: Deals, *, meter_is_stated: bool) -> Latitude:
    """`meter_is_stated` says that a deal which gives no meter was settled at the spec's."""
    rounded_up = game if game.rounding else replace(game, rounding=Rounding("up"))
    low, high = deals, deals
    if not meter_is_stated:
        unknown = unknown_meter(deals)
        meters = (np.where(unknown, each, deals.meter if deals.meter is not None else 0) for each in _meters(game))
        low, high = (replace(deals, meter=meter) for meter in meters)
    net = total(game.settle(low)), total(rounded_up.settle(high))
    least, most = (replace(each, hand_cap=None).settle(on) for each, on in ((game, low), (rounded_up, high)))
    before = total(least), total(most)
    cut = before[1] > net[1]
    least = {n: won if LINES[n].jackpot else np.where(cut, np.minimum(won, 0), won) for n, won in least.items()}
    return Latitude(least, most, net, before)


def unknown_meter(deals: Deals) -> Array:
    return np.ones(len(deals), bool) if deals.meter is None else np.asarray(deals.meter == NOT_GIVEN)


def wins_an_unknown_meter(game: Game, deals: Deals) -> Array:
    return np.asarray(game.wins_the_meter(deals) & unknown_meter(deals))


def _meters(game: Game) -> tuple[int, int]:
    """The least and the most that a meter can hold. With no seed, it is still more than any other prize beside it."""
    if game.jackpot.seed:
        return game.jackpot.seed, MAX_PRIZE
    stake, prizes = game.stated_at.get(JACKPOT_WAGER, 1), game.tables[JACKPOT_WAGER].prizes.flat
    lesser = max(int((prize.multiple(stake, 0) + 1) * stake) for prize in prizes if not prize.meter)
    return min(lesser + 1, game.jackpot.meter), MAX_PRIZE
