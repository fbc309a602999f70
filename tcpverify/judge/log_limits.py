"""Whether a spec's limits can be held against a log. A spec names no currency."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Limits, Spec
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game, total


def why_limits_cannot_hold(spec: Spec, currencies: Collection[Unit]) -> str:
    """The reason as a clause, or nothing if they can. Whole numbers of no named unit are taken as minor units."""
    if spec.limits == Limits():
        return ""
    if len(currencies) > 1:
        return f"the log is in {len(currencies):,} currencies"
    odd = [unit.places for unit in currencies if unit.places not in (2, None)]
    return f"the log's currency has {odd[0]} decimal place{'s' * (odd[0] != 1)}" if odd else ""


def without_limits(spec: Spec, *, keep_cap: bool = False) -> Spec:
    return replace(spec, limits=Limits(max_payout=spec.limits.max_payout if keep_cap else None))


class UnknownCaps:
    """A payout cap whose amount in each currency is unknown, but is no less than any line that was paid in full."""

    def __init__(self, spec: Spec) -> None:
        self._game, self._least = Game.of(without_limits(spec)), Counter[Unit]()

    def learn(self, hands: LoggedHands, settled: Array) -> None:
        due = self._game.settle(hands.deals)
        largest = np.maximum.reduce(list(due.values()))
        for unit, rows in hands.by_currency(np.flatnonzero(settled & (hands.settlements.net == total(due)))):
            self._least[unit] = max(self._least[unit], int(largest[rows].max()))

    def may_explain(self, hands: LoggedHands) -> Array:
        """Marks the rows that are short of the pay table by no more than such a cap could take."""
        due, net = self._game.settle(hands.deals), hands.settlements.net
        least = hands.stakes.max(axis=1)  # no cap is below a stake
        for unit, rows in hands.by_currency():
            least[rows] = np.maximum(least[rows], self._least[unit])
        return np.asarray((net < total(due)) & (net >= sum(np.minimum(won, least) for won in due.values())))
