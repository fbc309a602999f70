"""What each row is a case of, by the rules: a tie, a straight that loses, a fold with a side bet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcpverify.evidence.observations import Observations
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, RANKING, WAGERS
from tcpverify.oracle.endings import ENDINGS
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import ACE_TWO_THREE, KING_ACE_TWO, STRAIGHT_FLUSH
from tcpverify.oracle.settle import Game, total

ACE_LOW = ACE_TWO_THREE | KING_ACE_TWO  # the kinds of hand in which an ace may be taken for low


@dataclass(frozen=True)
class Situations:
    """Each method marks some rows."""

    seen: Observations
    game: Game

    @cached_property
    def ending(self) -> Array:
        return self.game.endings(self.seen.deals)

    @cached_property
    def category(self) -> Array:
        """The player's."""
        return self.game.category.take(self.seen.deals.player_kind)

    @cached_property
    def prize_category(self) -> Array:
        """The same, as a pay table tells hands apart."""
        return self.game.prize_category.take(self.seen.deals.player)

    @cached_property
    def dealer_category(self) -> Array:
        return self.game.category.take(self.seen.deals.dealer_kind)

    @cached_property
    def same_category(self) -> Array:
        """A Mini Royal ranks as any straight flush."""
        return np.asarray(np.minimum(self.category, STRAIGHT_FLUSH) == np.minimum(self.dealer_category, STRAIGHT_FLUSH))

    @cached_property
    def ace_low(self) -> Array:
        return self.holding(ACE_LOW)

    @cached_property
    def over_cap(self) -> Array:
        """A cap, on a line or on the hand, takes something off."""
        if not self.game.has_a_cap:
            return np.zeros(len(self.seen), bool)
        capped, uncapped = (total(each.settle(self.seen.deals)) for each in (self.game, self.game.uncapped))
        return np.asarray(uncapped > capped)

    @cached_property
    def rounded(self) -> Array:
        """Some win is no whole number of units."""
        return np.asarray(np.any([np.zeros(len(self.seen), bool), *self.game.uneven(self.seen.deals).values()], axis=0))

    @cached_property
    def envious(self) -> Array:
        """Envy is due."""
        return np.asarray((self.game.envy(self.seen.deals) > 0) & self.staked(JACKPOT_WAGER))

    def every(self) -> Array:
        return np.ones(len(self.seen), bool)

    def ends(self, *endings: int) -> Array:
        among = np.zeros(ENDINGS, bool)
        among[list(endings)] = True
        return among.take(self.ending)

    def staked(self, line: str) -> Array:
        return self.seen.deals.stake(line) > 0

    def holding(self, kinds: Array) -> Array:
        return np.asarray(kinds.take(self.seen.deals.player_kind) | kinds.take(self.seen.deals.dealer_kind))

    def cards_key(self, spec: Spec) -> Array:
        """A number for each row. Rows with the same number and stakes are paid alike by the rules."""
        key = self.prize_category.astype(np.int64) * ENDINGS + self.ending
        for line in (LINES[name] for name in spec.pays if LINES[name].grading is not RANKING):
            grades = self.seen.deals.grades(line.grading) * self.staked(line.name)
            key = key * len(line.grading.categories) + grades
        return np.asarray(key)

    def key(self, spec: Spec) -> Array:
        """A number for each row, which is the same for rows that no check tells apart."""
        key = (self.cards_key(spec) << len(WAGERS) | self.seen.deals.wager_set) << 1 | self.ace_low
        key = key << 1 | self.over_cap if self.game.has_a_cap else key
        key = key << 1 | self.envious if self.game.jackpot.envy else key
        return np.asarray(key << 1 | self.rounded if spec.rounding else key)
