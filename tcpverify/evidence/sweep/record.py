"""What the sweeps found."""

from dataclasses import dataclass, field

import numpy as np

from tcpverify.evidence.dealing import ALL_HANDS, Hands, spread
from tcpverify.evidence.sweep.compare import Wrong
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import DEALER_HANDS, HAND_COUNT, HANDS, Array


def swept_cards(hands: Array, dealers: Array) -> Hands:
    """The player's card order goes round from hand to hand; the protocol fixes the dealer's."""
    return spread(hands, hands % 6), HANDS[dealers]


@dataclass
class Sweep:
    """Some hands against every dealer hand, on one set of terms. Deals not in `wrong` were right."""

    terms: Terms
    hands: Array = field(default_factory=lambda: ALL_HANDS)
    done: Array = field(default_factory=lambda: np.zeros(HAND_COUNT, bool))
    wrong: list[Wrong] = field(default_factory=list)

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

    def on(self, terms: Terms) -> Sweep | None:
        return next((sweep for sweep in self.sweeps if sweep.terms == terms), None)

    @property
    def complete(self) -> bool:
        return all(sweep.complete for sweep in self.sweeps)

    def weights(self) -> Array:
        """The deals behind each case of Run.SWEEP, in order."""
        return np.array([group.deals for sweep in self.sweeps for group in sweep.wrong], np.int64)
