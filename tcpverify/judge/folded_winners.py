"""Folds of a pair or better. A player may fold anything, but a timeout or a broken button looks the same."""

from collections import Counter
from fractions import Fraction

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Spec
from tcpverify.judge.log_laws import laws_of
from tcpverify.oracle.hands import DEALER_HANDS, Array
from tcpverify.oracle.ranking import PAIR
from tcpverify.oracle.settle import Deals, total
from tcpverify.result.model import Amount, FoldedWinners


class Folds:
    def __init__(self, spec: Spec) -> None:
        analysis, self._laws = laws_of(spec)
        self._game, self._winners = analysis.game, analysis.game.category >= PAIR
        self._counts, self._costs = Counter[Unit](), Counter[Unit]()  # costs are times DEALER_HANDS

    def add(self, hands: LoggedHands, settled: Array, due: dict[str, Array]) -> Array:
        """Counts the folded winners among the rows marked, and returns their numbers."""
        rows = np.flatnonzero(self._winners.take(hands.deals.player_kind) & hands.folded & settled)
        for unit, own in hands.by_currency(rows):
            deals = hands.deals[own]
            # The laws take what is `unstated` after a fold as lost, and the log may have paid it.
            kept = total({line: won[own] for line, won in due.items()}) - total(self._game.settle(deals))
            self._counts[unit] += len(deals)
            self._costs[unit] += self._forgone(deals) - sum(kept[kept != 0].tolist()) * DEALER_HANDS
        return rows

    def _forgone(self, deals: Deals) -> int:
        """What playing would have added, summed over every hand that the dealer could have held."""
        forgone = 0
        for law in self._laws:
            stakes = deals.stake(law.wager)
            if len(stakes) * int(stakes.max()) * (max(law.odds) + 4) * DEALER_HANDS >= 2**63:
                stakes = stakes.astype(object)
            if stakes.any():
                forgone -= int(law.departures(deals, stakes)[1].sum())
        return forgone

    def finish(self) -> FoldedWinners | None:
        cost = [
            Amount(currency=unit, count=count, amount=round(Fraction(self._costs[unit], DEALER_HANDS)))
            for unit, count in self._counts.most_common()
        ]
        return FoldedWinners(count=self._counts.total(), cost=cost) if cost else None
