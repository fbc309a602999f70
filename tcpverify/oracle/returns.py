"""Best play and exact returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from tcpverify.game.cards import RANKS
from tcpverify.game.wagers import CATEGORIES, LINES, RANKING, Basis, label, lines_of
from tcpverify.oracle.counts import dealers_by_pattern, in_steps, pattern_kind, pattern_size
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD, PLAYED
from tcpverify.oracle.graders import category_counts
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, KIND_COUNT, KIND_RANKS, KIND_SIZE, Array, patterns
from tcpverify.oracle.ranking import HIGH_CARD, at_least
from tcpverify.oracle.settle import Game

Returns = dict[tuple[str, Basis], Fraction]


def ante_returns(net: Fraction, hands_played: int) -> Returns:
    """Returns the Ante's return on both bases, from the Antes won over all deals and the number of hands played."""
    staked = DEAL_COUNT + hands_played * DEALER_HANDS
    return {("ante", "initial"): 1 + net / DEAL_COUNT, ("ante", "total"): 1 + net / staked}


@dataclass(frozen=True)
class Analysis:
    """A game over all its deals. Arrays are by pattern, since best play can depend on suits."""

    game: Game

    @staticmethod
    @lru_cache(maxsize=4)
    def of(game: Game) -> "Analysis":
        """One that is shared, as several parts of an audit need the same tables."""
        return Analysis(game)

    @cached_property
    def endings(self) -> Array:
        """[pattern, ending]: the dealer hands with which a played hand ends so."""
        game = self.game
        order, left = np.argsort(game.strength, kind="stable"), dealers_by_pattern()
        mine = game.strength[pattern_kind()]
        counts = np.zeros((len(mine), ENDINGS), np.int64)
        for first, qualified in ((0, False), (3, True)):
            kinds = order[game.qualifies[order] == qualified]
            ends = [np.searchsorted(game.strength[kinds], mine, side) for side in ("left", "right")]
            for rows in in_steps(len(mine)):
                below = np.zeros((len(mine[rows]), len(kinds) + 1), np.int16)
                np.cumsum(left[rows].take(kinds, axis=1), axis=1, out=below[:, 1:])
                beaten, matched = (below[np.arange(len(below)), end[rows]] for end in ends)
                counts[rows, first : first + 3] = np.stack([below[:, -1] - matched, matched - beaten, beaten], axis=1)
        return counts

    @cached_property
    def prize_category(self) -> Array:
        return self.game.prize_category.take(patterns()[0])

    @cached_property
    def ante_table(self) -> Array:
        """[category, ending]: what the Ante's lines pay together."""
        return np.asarray(np.sum([self.game.pays[line] for line in lines_of("ante")], axis=0))

    @cached_property
    def _ante_pays(self) -> Array:
        return np.asarray(self.ante_table[self.prize_category])

    @cached_property
    def if_played(self) -> Array:
        """Antes won by one hand of each pattern against all its dealer hands."""
        return np.asarray((self.endings * self._ante_pays)[:, PLAYED].sum(axis=1))

    @property
    def if_folded(self) -> Array:
        return self._ante_pays[:, FOLD] * DEALER_HANDS

    @cached_property
    def best_play(self) -> Array:
        """The patterns that gain by being played."""
        return np.asarray(self.if_played > self.if_folded, bool)

    def played_under(self, strategy: str) -> Array:
        """The patterns that a strategy plays: "best", or the least hand as in `ranking.at_least`."""
        if strategy == "best":
            return self.best_play
        return at_least(self.game.category, self.game.strength, strategy).take(pattern_kind())

    @cached_property
    def deals_by_ending(self) -> Array:
        """The deals [ending] under best play."""
        deals: Array = (pattern_size() * self.best_play) @ self.endings
        deals[FOLD] = DEAL_COUNT - deals.sum()
        return deals

    def ante_returns(self, plays: Array) -> Returns:
        net = np.where(plays, self.if_played, self.if_folded).astype(object) @ pattern_size().astype(object)
        return ante_returns(Fraction(net), int(pattern_size()[plays].sum()))

    def side_counts(self, wager: str) -> list[int]:
        """Deals by the category that a side bet looks at."""
        return category_counts(LINES[wager].grading, self.game.prize_category)

    def deals_by_cell(self, line: str, plays: Array) -> Array:
        """[category, ending] of a line's table, beside an Ante. One that looks at more than the hand has no ending."""
        deals = np.zeros((len(LINES[line].grading.categories), ENDINGS), np.int64)
        if LINES[line].grading is RANKING:
            hands = (np.arange(len(deals))[:, None] == self.prize_category) * pattern_size()
            deals[:] = (hands * plays) @ self.endings
            deals[:, FOLD] = hands @ ~plays * DEALER_HANDS
        else:
            deals[:, ALONE] = self.side_counts(line)
        return deals

    def side_return(self, wager: str, plays: Array | None = None) -> Fraction:
        """By itself; or beside an Ante that is played with these patterns, and folded with the rest."""
        pays = self.game.pays[wager]
        if plays is None:
            rows = zip(self.side_counts(wager), pays[:, ALONE].tolist(), strict=True)
        else:
            rows = zip(self.deals_by_cell(wager, plays).ravel().tolist(), pays.ravel().tolist(), strict=True)
        return 1 + Fraction(sum(count * pay for count, pay in rows), DEAL_COUNT)

    def returns(self, wagers: tuple[str, ...]) -> Returns:
        figures = self.ante_returns(self.best_play)
        return figures | {(wager, "initial"): self.side_return(wager) for wager in wagers[1:]}

    def best_play_in_words(self) -> str:
        game, plays, size = self.game, self.best_play, pattern_size()
        played = np.bincount(pattern_kind(), size * plays, KIND_COUNT).astype(np.int64)
        never_folded = game.strength > game.strength[played < KIND_SIZE].max(initial=-1)
        if never_folded.all():
            return "Play every hand."
        least = np.flatnonzero(never_folded)[game.strength[never_folded].argmin()]
        hand = "-".join(RANKS[rank] for rank in KIND_RANKS[least, ::-1])
        if game.category[least] != HIGH_CARD:
            hand += f" ({label(CATEGORIES[game.category[least]])})"
        others = int(played[~never_folded].sum())
        extra = f", and {others:,} lower hands whose suits favour the player" if others else ""
        return f"Play {hand} or better{extra} ({played.sum():,} hands); fold the rest."
