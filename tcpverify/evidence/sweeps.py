"""What the sweeps of every deal found."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Answer
from tcpverify.game.wagers import Bet
from tcpverify.oracle.hands import DEALER_HANDS, HAND_COUNT, Array


class WrongDeals(NamedTuple):
    """Deals of one hand that should all pay the same, and all got the same other answer."""

    hand: int
    dealer: int  # the first of them
    deals: int
    answer: Answer


@dataclass
class Sweep:
    """Some hands against every dealer hand, on one bet. Deals not in `wrong` were right."""

    bet: Bet
    hands: Array = field(default_factory=lambda: np.arange(HAND_COUNT))
    done: Array = field(default_factory=lambda: np.zeros(HAND_COUNT, bool))
    wrong: list[WrongDeals] = field(default_factory=list)

    @property
    def deals(self) -> int:
        return int(self.done.sum()) * DEALER_HANDS

    @property
    def complete(self) -> bool:
        return bool(self.done[self.hands].all())

    @property
    def wrong_deals(self) -> int:
        return sum(group.deals for group in self.wrong)


@dataclass
class Sweeps:
    sweeps: list[Sweep]
    through: str  # the op
    resumed: int = 0  # deals taken over from an interrupted audit

    def on(self, bet: Bet) -> Sweep | None:
        return next((sweep for sweep in self.sweeps if sweep.bet == bet), None)

    @property
    def complete(self) -> bool:
        return all(sweep.complete for sweep in self.sweeps)
