"""Who wins, and what one deal has to do with the next.

Every sum here is of terms whose mean is zero given the earlier deals and the player's hand, so
the laws hold however folds are chosen from those.
"""

from functools import cache

import numpy as np

from tcpverify.oracle.counts import dealers_by_pattern, pattern_kind
from tcpverify.oracle.hands import DEALER_HANDS, KIND, Array, card_bits, marked, patterns
from tcpverify.oracle.ranking import ranking
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION, LEAST_VARIANCE, Outcome, about, normal

DEALERS_LUCK = "dealer's luck"


@cache
def prospects() -> tuple[Array, Array, float]:
    """Returns each hand's strength [hand], its exact chance of outranking the dealer [hand], and that chance's mean."""
    strength = ranking().strength()
    beaten = (dealers_by_pattern() * (strength < strength[pattern_kind()][:, None])).sum(axis=1)
    chance = beaten[patterns()[1]] / DEALER_HANDS
    return strength.astype(np.int16)[KIND], chance, float(chance.mean())


class Showdowns:
    def __init__(self) -> None:
        self._rows = 0
        # Each is what was seen, what was expected, and the variance of their difference.
        self._wins, self._streaks, self._shared = np.zeros(3), np.zeros(3), np.zeros(3)
        self._last_fortune = np.zeros(1)
        self._last_cards = np.zeros(1, np.uint64)

    def feed(self, player: Array, dealer: Array, shown: Array) -> None:
        """Takes hands [deal] as indices into HANDS. Where `shown` [deal] is false the dealer's is ignored."""
        player, dealer = (hands.astype(np.intp, copy=False) for hands in (player, dealer))  # once, not at each look-up
        strength, chances, mean = prospects()
        won, chance = strength.take(player) > strength.take(dealer), chances.take(player)
        self._rows += len(player)
        faced = marked(chance, shown)
        self._wins += np.count_nonzero(won & shown), faced.sum(), (faced * (1 - faced)).sum()

        fortune = np.concatenate([self._last_fortune, np.where(shown, won, chance) - mean])
        products = fortune[1:] * fortune[:-1]
        self._streaks += products.sum(), 0, (products**2).sum()
        self._last_fortune = fortune[-1:]

        mine, theirs = card_bits()[player], card_bits()[dealer] * shown
        cards = np.concatenate([self._last_cards, mine | theirs])
        self._count_shared(cards[:-1], mine, 52)
        self._count_shared(marked(cards[:-1] & ~mine, shown), marked(theirs, shown), 49)
        self._last_cards = cards[-1:]

    def _count_shared(self, earlier: Array, hands: Array, pack: int) -> None:
        share = np.bitwise_count(earlier) / pack
        variance = 3 * (share * (1 - share)).sum() * (pack - 3) / (pack - 1)
        self._shared += np.bitwise_count(earlier & hands).sum(), 3 * share.sum(), variance

    def overlap(self) -> list[Outcome]:
        if self._rows < LEAST_FOR_APPROXIMATION:
            return []
        seen, due, variance = self._shared
        detail = f"{seen:,.0f} cards came again in the very next deal; {about(due)} expected"
        if kept := bool(seen < due / 2):
            detail = f"only {detail}, as when one deck is kept and dealt on, and not made whole for each deal"
        # A deal put back has two neighbours, and may share all six cards with each.
        return [normal("overlap", seen - due, variance, detail, reach=12, noise=2)._replace(names_the_cause=kept)]

    def dealers_luck(self) -> list[Outcome]:
        seen, due, variance = self._wins
        if self._rows < LEAST_FOR_APPROXIMATION or variance < LEAST_VARIANCE:
            return []
        detail = (
            f"the player outranked the dealer {seen:,.0f} times; "
            f"{about(due)} expected with the hands that the player held"
        )
        return [normal(DEALERS_LUCK, seen - due, variance, detail, reach=1, noise=1 / 4)]

    def wins_in_a_row(self) -> list[Outcome]:
        seen, _, variance = self._streaks
        if self._rows < LEAST_FOR_APPROXIMATION or not variance:
            return []
        detail = f"a win is {'more' if seen > 0 else 'less'} likely after a win than after a loss"
        product = max(prospects()[2], 1 - prospects()[2]) ** 2  # the largest; a deal put back changes three
        return [normal("wins in a row", seen, variance, detail, reach=3 * product, noise=2 * product**2)]
