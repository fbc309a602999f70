"""One fault that fits no rule may go wrong in several ways. This finds the groups that are one cause."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Observations, Settlements, Source
from tcpverify.game.wagers import LINES, RANKING, WAGER_OF
from tcpverify.judge.compare import ANY_BET, ANY_LINE, STAKE, SUM, TOGETHER
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.traits import hand_traits, shared_traits
from tcpverify.judge.diagnosis.unexplained import OF_THE_SHOWDOWN, Group, check_of
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import KIND_COUNT, Array
from tcpverify.oracle.settle import Game

Groups = dict[Group | str, Cause]
_NEARLY_ALL = 0.9
_MOST_MISREAD = 0.5  # of all hands; more would claim any other fault as well
_MANY_HANDS = 12  # fewer have some trait in common by chance
_MOST_COMPARED = 30_000  # rows of a source, beside those of the groups


class _Fit(NamedTuple):
    share: float  # of the cases with the traits of some wrong ones, which are wrong too
    hands: int

    @property
    def stands_alone(self) -> bool:
        return self.share >= _NEARLY_ALL and self.hands >= _MANY_HANDS


class Joining:
    def __init__(self, observed: Mapping[Source, Observations], game: Game, wrong: Mapping[Source, Array]) -> None:
        self._observed, self._game, self._wrong = observed, game, wrong

    def join(self, groups: Groups) -> None:
        """Takes out each group whose rows it moves to another."""
        self._join_misreadings(groups)
        fit = cache(self._fit)
        while pair := next((pair for pair in combinations(groups, 2) if self._are_one(groups, pair, fit)), None):
            # In a total, a wrong amount may look like another ending. The group that needs no such guess is kept.
            kept, other = sorted(pair, key=lambda key: (self._is_a_guess(key, groups[key]), -_size(groups[key])))
            guessed = self._is_a_guess(other, groups[other]) and not self._is_a_guess(kept, groups[kept])
            self._move(groups.pop(other), groups[kept], guessed=guessed)
            fit.cache_clear()

    def _is_a_guess(self, key: Group | str, cause: Cause) -> bool:
        seen = (self._observed[source] for source in cause.marks)
        return key in OF_THE_SHOWDOWN and all(
            isinstance(each, Settlements) and not each.itemised.any() for each in seen
        )

    def _move(self, cause: Cause, to: Cause, *, guessed: bool = False) -> None:
        for source, rows in cause.rows.items():
            marks = cause.marks[source][rows]
            if guessed:
                marks = marks & np.uint32(SUM | ANY_BET | STAKE | TOGETHER) | np.uint32(ANY_LINE)
            to.add(self._observed[source], rows, marks)

    def _are_one(self, groups: Groups, pair: tuple[Group | str, ...], fit: Callable[..., _Fit]) -> bool:
        """They are if one description covers both; or if they spoil the same amount, and neither has one of its own."""
        one, other = (groups[key] for key in pair)
        source = next((source for source in one.marks if source in other.marks), None)
        if source is None or source is Source.SEATS:
            return False
        if fit(source, one, other).share >= _NEARLY_ALL:
            return True
        spoilt = [int(np.bitwise_or.reduce(each.marks[source] & self._wrong[source])) for each in (one, other)]
        return bool(spoilt[0] & spoilt[1]) and not (fit(source, one).stands_alone or fit(source, other).stands_alone)

    def _fit(self, source: Source, *causes: Cause) -> _Fit:
        seen, mine = self._observed[source], np.any([cause.marks[source] for cause in causes], axis=0)
        kept = np.flatnonzero(seen.answered & (mine | (self._wrong[source] == 0)))
        if len(kept) > _MOST_COMPARED:
            thinned = np.random.default_rng(0).random(len(kept)) < _MOST_COMPARED / len(kept)
            kept = kept[thinned | (mine[kept] & (np.count_nonzero(mine[kept] & thinned) < _MANY_HANDS))]
        seen, rows = seen[kept], np.flatnonzero(mine[kept])
        if not len(rows):
            return _Fit(0, 0)
        matching = shared_traits(Situations(seen, self._game), rows, seen.answered)[1]
        return _Fit(len(rows) / np.count_nonzero(matching), len(np.unique(seen.deals.player[rows])))

    def _join_misreadings(self, groups: Groups) -> None:
        """Hands misread only in some suits or orders go wrong everywhere."""
        by_hand = [line for line, wager in WAGER_OF.items() if wager != "ante" and LINES[line].grading is RANKING]
        if (name := next((name for name in (Group.CLASSIFY, *by_hand) if name in groups), None)) is None:
            return
        cause = groups[name]
        misread = self._misread(cause)
        for key in [key for key in groups if key != name]:
            spoilt = [self._observed[source][rows] for source, rows in groups[key].rows.items()]
            holding = [misread(seen) | misread(replace(seen, player=seen.dealer)) for seen in spoilt]
            if np.concatenate(holding).mean() > _NEARLY_ALL:
                if key in OF_THE_SHOWDOWN:
                    cause.check = check_of(Group.CLASSIFY)
                self._move(groups.pop(key), cause)

    def _misread(self, cause: Cause) -> Callable[[Observations], Array]:
        """Returns what marks the rows in which the player's hand is like those that the cause spoils."""
        source, rows = next(iter(cause.rows.items()))
        seen, among = self._observed[source], np.ones(len(self._observed[source]), bool)
        if isinstance(seen, Settlements):  # a total of several wagers may be another's
            among = (seen.itemised | (seen.deals.stake("ante") == 0)) & ~seen.folded
            rows = rows[among[rows]] if among[rows].any() else rows
        traits = hand_traits(Situations(seen, self._game), rows, among | np.isin(np.arange(len(seen)), rows))
        kinds = np.isin(np.arange(KIND_COUNT), seen.deals.player_kind[rows])

        def like(other: Observations) -> Array:
            cases = Situations(other, self._game)
            found = (
                np.all([trait.where(cases) for trait in traits], axis=0) if traits else kinds[other.deals.player_kind]
            )
            return np.asarray(found & (other.deals.player >= 0))

        return like if like(seen).mean() <= _MOST_MISREAD else lambda other: np.zeros(len(other), bool)


def _size(cause: Cause) -> int:
    return sum(map(np.count_nonzero, cause.marks.values()))
