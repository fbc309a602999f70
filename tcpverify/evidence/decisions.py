"""The decisions that a game took for the player."""

from dataclasses import dataclass, field

import numpy as np

from tcpverify.oracle.hands import HAND_COUNT, Array


@dataclass
class Decisions:
    times: Array = field(default_factory=lambda: np.zeros((HAND_COUNT, 2), np.int64))  # [hand, played or folded]

    def add(self, hands: Array, folded: Array) -> None:
        """Takes hands with an Ante, as indexes into HANDS."""
        np.add.at(self.times, (hands, folded.astype(np.intp)), 1)
