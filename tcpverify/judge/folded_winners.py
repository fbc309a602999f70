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
from tcpverify.result.model import Amount, FoldedWinners
from tcpverify.stats.live_return_design import Design


class Folds:
    def __init__(self, spec: Spec) -> None:
        analysis = laws_of(spec)[0]
        self._game = game = analysis.game
        self._winners = game.strength >= game.strength[game.category == PAIR].min()
        self._winners &= not spec.table.strategy  # such a fold is the game's own, and is held to its strategy
        self._designs, self._unstated = [Design(analysis, wager) for wager in spec.wagers], tuple(spec.unstated)
        self._counts, self._costs = Counter[Unit](), Counter[Unit]()  # costs are times DEALER_HANDS

    def add(self, hands: LoggedHands, settled: Array, due: dict[str, Array]) -> Array:
        """Counts the folded winners among the rows marked, and returns their numbers."""
        rows = np.flatnonzero(self._winners.take(hands.deals.player_kind) & hands.folded & settled)
        for unit, own in hands.by_currency(rows):
            deals = hands.deals[own]
            # The laws take what is `unstated` after a fold as lost, and the log may have paid it.
            lost = self._game.settle(deals)
            kept = sum(sum((due[line][own] - lost[line]).tolist()) for line in self._unstated)
            forgone = -sum(sum(design.departures(deals).tolist()) for design in self._designs)
            self._counts[unit] += len(deals)
            self._costs[unit] += forgone - kept * DEALER_HANDS
        return rows

    def finish(self) -> FoldedWinners | None:
        cost = [
            Amount(currency=unit, count=count, amount=round(Fraction(self._costs[unit], DEALER_HANDS)))
            for unit, count in self._counts.most_common()
        ]
        return FoldedWinners(count=self._counts.total(), cost=cost) if cost else None
