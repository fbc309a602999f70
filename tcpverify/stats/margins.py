"""Whether close showdowns go each way as often as they should. They are too few to move the dealer's luck."""

from functools import lru_cache
from math import log

import numpy as np

from tcpverify.oracle.counts import dealers_by_pattern, pattern_kind
from tcpverify.oracle.hands import DEALER_HANDS, KIND_COUNT, KIND_RANKS, Array
from tcpverify.oracle.settle import Game
from tcpverify.stats.decision import LIKELIHOOD_RATIO
from tcpverify.stats.laws import Outcome, about
from tcpverify.stats.rigs import Event, Rigs, least_log_ratios

_WIDE, _EQUAL, _BY_THE_SECOND, _BY_THE_LAST = 0, 1, 2, 4  # the last two are the dealer's; add 1 for the player's
_MARGINS = 6


@lru_cache(maxsize=4)
def _margins(game: Game) -> tuple[Array, Rigs]:
    """The margin of each [player's kind, dealer's kind], and the rigs of it given the player's pattern."""
    low, middle, high = KIND_RANKS.T
    paired = (low == middle) | (middle == high)
    first, second = np.where(paired, middle, high), middle
    same_first = (game.category[:, None] == game.category) & (first[:, None] == first)
    ahead = game.strength[:, None] > game.strength
    margin = same_first * (np.where(second[:, None] == second, _BY_THE_LAST, _BY_THE_SECOND) + ahead)
    margin[game.strength[:, None] == game.strength] = _EQUAL
    margin = margin.astype(np.uint8)
    own = margin[pattern_kind()]
    chances = np.stack([(dealers_by_pattern() * (own == each)).sum(axis=1) for each in range(_MARGINS)], axis=1)

    def event(words: str, *margins: int) -> Event:
        return Event(words, np.isin(np.arange(_MARGINS), margins))

    events = [event("the two hands were equal", _EQUAL)]
    for side, who in enumerate(("dealer", "player")):
        events.append(event(f"the {who}'s hand was the better only by its last card", _BY_THE_LAST + side))
        events.append(
            event(f"the {who}'s hand was the better only by a side card", _BY_THE_SECOND + side, _BY_THE_LAST + side)
        )
    return margin, Rigs(chances / DEALER_HANDS, events, 1)


class Margins:
    def __init__(self, game: Game) -> None:
        self._margin, self._rigs = _margins(game)
        self._counts = np.zeros(len(self._rigs.log_ratios), np.int64)

    def feed(self, pattern: Array, player_kind: Array, dealer_kind: Array) -> None:
        """Takes rounds that showed both hands. `pattern` is the player's."""
        margin = self._margin.take(player_kind * KIND_COUNT + dealer_kind)
        self._counts += np.bincount(pattern * _MARGINS + margin, minlength=len(self._counts))

    def finish(self) -> list[Outcome]:
        if not self._counts.any():
            return []
        terms = self._counts @ self._rigs.log_ratios + np.log(self._rigs.weights)
        log_e, event = max(0.0, float(np.logaddexp.reduce(terms))), self._rigs.event(int(terms.argmax()))
        seen, due = self._rigs.seen_and_due(event, self._counts)
        detail = f"{event.words} {seen:,} times in {self._counts.sum():,}; {about(due)} expected"

        def p_with(missing: int) -> float:
            return float(np.exp(-max(0.0, np.logaddexp.reduce(terms + missing * least_log_ratios(len(terms))))))

        return [Outcome("close showdowns", LIKELIHOOD_RATIO, log_e / log(10), p_with(0), detail, restored=p_with)]
