"""Whether an export sorted each hand, so that the order of its cards says nothing about the shuffle."""

from itertools import combinations

import numpy as np

from tcpverify.oracle.hands import Array

_LEAST_COMPARISONS = 30
_MOST_AT_ODDS = 0.03  # dealt order gives a half; the slack is for A-2-3, often shown apart from the rule


class HandOrder:
    """Finds sorted hands, in which two cards always come the same way round, whatever they are sorted by."""

    def __init__(self) -> None:
        self._before = np.zeros(52 * 52, np.int64)

    def feed(self, hands: Array) -> None:
        pairs = list(combinations(hands.T.astype(np.uint16), 2))
        # A sort by rank leaves ties as dealt, and may put a pair first. Either numbering could be the file's.
        plain = np.all([(a // 4 != b // 4) & (a % 13 != b % 13) for a, b in pairs], axis=0)
        for a, b in pairs:
            self._before += np.bincount((a * 52 + b)[plain], minlength=52 * 52)

    @property
    def is_sorted(self) -> bool:
        before = self._before.reshape(52, 52).astype(float)
        at_odds, agreeing = (before * before.T).sum() / 2, (before * (before - 1)).sum() / 2
        comparisons = at_odds + agreeing
        return bool(comparisons >= _LEAST_COMPARISONS and at_odds <= _MOST_AT_ODDS * comparisons)
