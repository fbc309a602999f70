"""The situations that play must show before a rule is said to hold, with their exact chances under a spec."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import combinations

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.game.cards import RANKS
from tcpverify.game.figures import listed, money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, RANKING, WAGER_OF, WAGERS, Decision, a_hand, label, lines_of
from tcpverify.oracle.counts import deals_by_kinds
from tcpverify.oracle.endings import AHEAD, ALONE, BEHIND, ENDINGS, FOLD, LEVEL, LOSE, PLAYED, TIE, WIN
from tcpverify.oracle.graders import GRADERS, among
from tcpverify.oracle.hands import DEAL_COUNT, KIND, KIND_COUNT, KIND_RANKS, KIND_SUITED, PAY_KIND_HAND, Array
from tcpverify.oracle.ranking import (
    ACE_TWO_THREE,
    FLUSH,
    HIGH,
    HIGH_CARD,
    KING_ACE_TWO,
    LOW,
    MIDDLE,
    PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
)
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

LEAST_REQUIRED = Fraction(1, 3_000)

_CLASSIFY, _ORDERING, _ACES = "hands.classify", "hands.ordering", "hands.ace-low-straight"
_SHOWDOWN, _QUALIFIES, _FOLD = "payouts.showdown", "payouts.dealer-qualifies", "payouts.fold"
_TOGETHER, _STAKES, _WALLET = "payouts.wagers-together", "payouts.stakes", "payouts.wallet"
_NOT_FOLDED = (*PLAYED, ALONE)
_OCCASIONS = {
    (WIN,): "the player wins",
    (LOSE,): "the dealer wins",
    (TIE,): "the hands tie",
    (BEHIND, LEVEL, AHEAD): "the dealer does not qualify",
}
_LEFT_OVER = ("less than half a unit", "half a unit", "more than half a unit")
_STAKES_TRIED = 200
_EVERY_KIND = np.ones(KIND_COUNT, bool)
_KIND_OF = KIND[PAY_KIND_HAND]  # by pay kind


class Count(Enum):
    """What is counted as rounds come."""

    SHOWDOWNS = auto()  # played Antes [player's kind, dealer's kind]
    HANDS = auto()  # on one line [the player's pay kind, or the category of another grading; ending]
    WAGER_SETS = auto()  # [a bit for each wager]
    # The rest are wins on one line.
    BESIDE_ALL = auto()  # with every wager placed
    UNEQUAL = auto()  # beside another amount
    ABOVE_THE_LEAST = auto()  # of the stakes that have won
    AT_THE_TOP = auto()
    OVER_THE_CAP = auto()
    ROUNDED = auto()  # [against a half: less, just or more]


@dataclass(frozen=True, eq=False)
class Situation:
    words: str
    checks: tuple[str, ...]  # those that need it
    deals: int  # that show it, where it is sought
    needs: tuple[str, ...]  # the wagers without which it cannot come
    decision: Decision | None  # that can show it with every wager placed, if one can
    count: Count
    line: str = ""
    cells: Array | int = 0  # its places in that count, flattened

    @property
    def chance(self) -> Fraction:
        return Fraction(self.deals, DEAL_COUNT)

    @property
    def required(self) -> bool:
        return self.chance >= LEAST_REQUIRED

    @property
    def wager(self) -> str | None:
        """The wager whose return depends on it."""
        return self.needs[0] if self.count in (Count.SHOWDOWNS, Count.HANDS) else None


def catalogue(spec: Spec, game: Game, betting: Betting) -> list[Situation]:
    """Every situation that can arise in the game, at the stakes that can be placed."""
    made = _Catalogue(spec, game, replace(betting, wagers=spec.wagers))
    lines = (each for line in spec.pays for each in made.on_a_line(line))
    every = (*made.orders(), *made.aces(), *made.endings(), *made.qualifiers(), *lines, *made.bets())
    return [situation for situation in every if situation.deals]


def _named(category: int) -> str:
    return "a high-card hand" if category == HIGH_CARD else a_hand(RANKING.categories[category])


def _ranks(kind: int) -> str:
    return "-".join(RANKS[rank] for rank in KIND_RANKS[kind, ::-1])


def _pairs(player: Array, dealer: Array) -> Array:
    """The cells in which each holds one of the kinds marked."""
    return np.asarray((np.flatnonzero(player)[:, None] * KIND_COUNT + np.flatnonzero(dealer)).ravel())


class _Catalogue:
    def __init__(self, spec: Spec, game: Game, betting: Betting) -> None:
        self._spec, self._game, self._betting = spec, game, betting
        self._category = np.minimum(game.category, STRAIGHT_FLUSH)  # in a showdown a Mini Royal is nothing more
        kinds = np.arange(KIND_COUNT)
        # A game that decides for the player shows each hand only as its strategy takes it.
        self._plays = Analysis.of(game).played_under(spec.table.strategy) if spec.table.strategy else None
        self._ending, self._deals = game.showdown(kinds[:, None], kinds).ravel(), deals_by_kinds(self._plays).ravel()

    def _ending_in(self, cells: Array, *endings: int) -> Array:
        return np.asarray(cells[np.isin(np.arange(ENDINGS), endings).take(self._ending[cells])])

    def _meeting(self, one: Array, other: Array) -> Array:
        """The showdowns that one of these kinds of hand wins or loses against one of those, in either seat."""
        cells = _pairs(one, other) if one is other else np.r_[_pairs(one, other), _pairs(other, one)]
        return self._ending_in(cells, WIN, LOSE)

    def _showdown(self, words: str, cells: Array, *checks: str) -> Situation:
        deals = int(self._deals[cells].sum())
        return Situation(words, checks, deals, ("ante",), "play", Count.SHOWDOWNS, cells=cells.astype(np.int32))

    def orders(self) -> Iterator[Situation]:
        of = [(self._category == each) & ~ACE_TWO_THREE & ~KING_ACE_TWO for each in range(STRAIGHT_FLUSH + 1)]
        for low, high in combinations(range(len(of)), 2):
            yield self._showdown(f"{_named(high)} against {_named(low)}", self._meeting(of[low], of[high]), _ORDERING)
        for category, hands in ((HIGH_CARD, "high-card hands"), (FLUSH, "flushes")):
            cells = self._meeting(of[category], of[category])
            for card, ranks in (("first", HIGH), ("second", MIDDLE), ("third", LOW)):
                differs = ranks[cells // KIND_COUNT] != ranks[cells % KIND_COUNT]
                yield self._showdown(f"two {hands} decided by the {card} card", cells[differs], _ORDERING)
                cells = cells[~differs]
        mine, theirs = np.divmod(cells := self._meeting(of[PAIR], of[PAIR]), KIND_COUNT)
        by_pair, by_top = MIDDLE[mine] - MIDDLE[theirs], HIGH[mine] - HIGH[theirs]
        for words, some in (
            ("two pairs decided by the pair", by_pair != 0),
            ("two pairs, of which the lower has the highest card", by_pair * by_top < 0),
            ("two pairs decided by the odd card", by_pair == 0),
        ):
            yield self._showdown(words, cells[some], _ORDERING)
        for each in (STRAIGHT, THREE_OF_A_KIND, STRAIGHT_FLUSH):
            yield self._showdown(f"{_named(each)} against another", self._meeting(of[each], of[each]), _ORDERING)

    def aces(self) -> Iterator[Situation]:
        wheel, corner = ACE_TWO_THREE & ~KIND_SUITED, KING_ACE_TWO & ~KIND_SUITED
        others = np.where(ACE_TWO_THREE | KING_ACE_TWO, -1, self._category)
        for name, hand, categories in (("A-2-3", wheel, (HIGH_CARD, PAIR, FLUSH)), ("K-A-2", corner, (PAIR, FLUSH))):
            for each in (*categories, STRAIGHT):
                yield self._showdown(f"{name} against {_named(each)}", self._meeting(hand, others == each), _ACES)

    def endings(self) -> Iterator[Situation]:
        for category in range(STRAIGHT_FLUSH + 1):
            holding = self._category == category
            won, lost = _pairs(holding, _EVERY_KIND), _pairs(_EVERY_KIND, holding)
            yield self._showdown(f"the player wins with {_named(category)}", self._ending_in(won, WIN), _SHOWDOWN)
            yield self._showdown(f"the dealer wins with {_named(category)}", self._ending_in(lost, LOSE), _SHOWDOWN)
        ties = np.flatnonzero(self._ending == TIE)
        yield self._showdown("a tie against a dealer who qualifies", ties, "payouts.ties", _WALLET)
        made = self._category[ties // KIND_COUNT] > HIGH_CARD
        yield self._showdown("a tie with a pair or better", ties[made], "payouts.ties")
        folds = np.arange(len(_KIND_OF)) * ENDINGS + FOLD
        yield Situation(
            "a fold", (_FOLD, _WALLET), int(self._folded.sum()), ("ante",), "fold", Count.HANDS, "ante", folds
        )

    def qualifiers(self) -> Iterator[Situation]:
        def dealer(words: str, kinds: Array) -> Situation:
            return self._showdown(f"the dealer {words}", _pairs(_EVERY_KIND, kinds), _QUALIFIES)

        strength, qualifies = self._game.strength, self._game.qualifies
        least = int(np.flatnonzero(qualifies)[strength[qualifies].argmin()])
        yield dealer(f"just qualifies, with {_ranks(least)}", strength == strength[least])
        if not qualifies.all():
            best = int(np.flatnonzero(~qualifies)[strength[~qualifies].argmax()])
            yield dealer(f"just fails to qualify, with {_ranks(best)}", strength == strength[best])
        for each in (PAIR, FLUSH, STRAIGHT, THREE_OF_A_KIND):
            yield dealer(f"qualifies with {_named(each)} in low cards", (self._category == each) & (HIGH[least] > HIGH))
        for ending, whose in ((BEHIND, "the better hand"), (LEVEL, "an equal hand"), (AHEAD, "the worse hand")):
            cells = np.flatnonzero(self._ending == ending)
            yield self._showdown(f"the dealer does not qualify, and has {whose}", cells, _QUALIFIES, _WALLET)

    @cached_property
    def _by_kind(self) -> Array:
        """Played deals [player's pay kind, ending]."""
        deals, endings = deals_by_kinds(self._plays, by_pay_kind=True), self._ending.reshape(KIND_COUNT, -1)[_KIND_OF]
        return np.stack([deals.sum(axis=1, where=endings == ending) for ending in range(ENDINGS)], axis=1)

    @cached_property
    def _folded(self) -> Array:
        """The deals [player's pay kind] that can be folded."""
        return np.asarray(deals_by_kinds(None if self._plays is None else ~self._plays, by_pay_kind=True).sum(axis=1))

    def _rows(self, line: str) -> tuple[Array, Array, Array]:
        """For each row of the line's count: its category, its deals, and its odds on a played hand."""
        grading = LINES[line].grading
        if grading is RANKING:
            category, deals = self._game.prize_category[PAY_KIND_HAND], self._by_kind.sum(axis=1)
        else:
            category, deals = np.arange(len(grading.categories)), np.array(GRADERS[grading].counts())
        return among(grading, self._spec.told_apart(grading))[category], deals, self._game.pays[line][category, WIN]

    def on_a_line(self, name: str) -> Iterator[Situation]:
        line, (category, deals, odds) = LINES[name], self._rows(name)
        by_ranking = line.grading is RANKING
        folded = self._folded if by_ranking else deals * int(self._folded.sum()) // DEAL_COUNT

        def held(words: str, rows: Array, endings: tuple[int, ...], *checks: str) -> Situation:
            cells = (np.flatnonzero(rows)[:, None] * ENDINGS + endings).ravel()
            by_row = folded if FOLD in endings else deals
            ways = int((self._by_kind.ravel()[cells] if endings in _OCCASIONS else by_row[rows]).sum())
            needs = (WAGER_OF[name], *["ante"] * (ALONE not in endings))
            decision: Decision = "fold" if FOLD in endings else "play"
            return Situation(f"{line.label} on {words}", checks, ways, needs, decision, Count.HANDS, name, cells)

        for row, each in enumerate(line.grading.categories):
            checks = [line.check, _WALLET, *["payouts.highest-only"] * (each in line.grading.also_meets)]
            checks += [_CLASSIFY] * (by_ranking and WAGER_OF[name] != "ante")
            yield held(_named(row) if by_ranking else a_hand(each), category == row, _NOT_FOLDED, *checks)
        if line.losing:
            yield held("a losing hand, folded", odds < 0, (FOLD,), _FOLD)
        if not by_ranking:
            yield held("a winning hand, folded", odds > 0, (FOLD,), _FOLD)
            return
        for row in np.unique(self._category[_KIND_OF][odds > 0]).tolist():
            yield held(f"{_named(row)}, folded", self._category[_KIND_OF] == row, (FOLD,), _FOLD)
        for endings, when in _OCCASIONS.items():
            yield held(f"a winning hand when {when}", odds > 0, endings, line.check)
        for hand, kinds in (("A-2-3", ACE_TWO_THREE), ("K-A-2", KING_ACE_TWO)):
            yield held(hand, (kinds & ~KIND_SUITED)[_KIND_OF], _NOT_FOLDED, _ACES, line.check)
            yield held(f"{hand} of one suit", (kinds & KIND_SUITED)[_KIND_OF], _NOT_FOLDED, _ACES, line.check)

    def bets(self) -> Iterator[Situation]:
        spec, several = self._spec, len(self._spec.wagers) > 1
        for wagers in self._betting.wager_sets if several else ():
            words = listed([label(wager) for wager in wagers]) + (" together" if wagers[1:] else " alone")
            bits = sum(1 << list(WAGERS).index(wager) for wager in wagers)
            decision: Decision | None = "play" if wagers == spec.wagers else None
            yield Situation(words, (_TOGETHER,), DEAL_COUNT, wagers, decision, Count.WAGER_SETS, cells=bits)
        for line in ("ante", *spec.pays):
            yield from self._wins(line)
        staked = [line for line in spec.pays if self._betting.ranges[WAGER_OF[line]]]
        over = {line: self._over_the_cap(line) for line in staked if self._game.has_a_cap}
        if line := max(over, key=over.__getitem__, default=""):  # the one that meets the cap most often stands for all
            words, needs = f"a win above the cap on {label(line)}", (WAGER_OF[line],)
            yield Situation(words, ("payouts.cap",), over[line], needs, "play", Count.OVER_THE_CAP, line)
        if self._game.hand_cap and several and all(self._betting.ranges.values()):
            words, deals = "a hand's wins above the cap, with every wager placed", self._over_the_hand_cap()
            yield Situation(words, ("payouts.cap",), deals, spec.wagers, "play", Count.OVER_THE_CAP)
        for line in staked if spec.rounding else ():
            yield from self._rounded(line)

    def _over_the_cap(self, line: str) -> int:
        """The played deals on which a cap cuts the line at its top stake."""
        wager = WAGER_OF[line]
        capped, uncapped = (each.at(wager, self._betting.most(wager)) for each in (self._game, self._game.uncapped))
        category, deals, _ = self._rows(line)
        return int(deals[(capped.pays[line] != uncapped.pays[line])[category, WIN]].sum())

    def _over_the_hand_cap(self) -> int:
        """The played deals on which the wagers that the ranking decides meet that cap at their top stakes."""
        top, game = self._betting.at_the_top(self._spec.wagers), replace(self._game, hand_cap=None)
        ranked = [wager for wager in top if WAGERS[wager].by_ranking and wager != JACKPOT_WAGER]
        wins = sum(np.maximum(game.at(w, top[w]).pays[line] * top[w], 0) for w in ranked for line in lines_of(w))
        over = np.asarray(np.greater(wins, self._game.hand_cap or 0), bool)
        return int(self._by_kind[over[self._game.prize_category[PAY_KIND_HAND]]].sum())

    def _rounded(self, line: str) -> Iterator[Situation]:
        """Ways of rounding part on either side of a half. Few stakes leave just a half, unless all do."""
        (category, deals, _), table, wager = self._rows(line), self._game.tables[line], WAGER_OF[line]
        amounts, unit = self._betting.ranges[wager], self._spec.rules.rounding_unit
        spread = range(0, len(amounts), len(amounts) // _STAKES_TRIED + 1)
        stakes = np.array([amounts[min(at + n % 2, len(amounts) - 1)] for n, at in enumerate(spread)])
        by_category = np.bincount(category, deals).astype(np.int64)
        cells, each = (grid.ravel() for grid in np.meshgrid(np.arange(len(by_category)) * ENDINGS + WIN, stakes))
        weights = by_category[cells // ENDINGS] * table.uneven(cells, each, unit)
        found = np.bincount(table.against_a_half(cells, each, unit) + 1, weights, 3).astype(np.int64) // len(stakes)
        for side in (0, 2) if found[::2].any() else (1,):
            words = f"a win on {label(line)} that leaves {_LEFT_OVER[side]} to be rounded"
            yield Situation(words, ("payouts.rounding",), int(found[side]), (wager,), "play", Count.ROUNDED, line, side)

    def _winning(self, line: str) -> int:
        """The played deals on which a line wins."""
        if line == "ante":
            return int(self._by_kind[self._game.pays[line][self._game.category[_KIND_OF]] > 0].sum())
        _, deals, odds = self._rows(line)
        return int(deals[odds > 0].sum())

    def _wins(self, line: str) -> Iterator[Situation]:
        spec, wager = self._spec, WAGER_OF[line]
        amounts = self._betting.ranges[wager]

        def win(words: str, check: str, count: Count, needs: tuple[str, ...]) -> Situation:
            return Situation(f"{label(line)} wins {words}", (check,), self._winning(line), needs, "play", count, line)

        if len(spec.wagers) > 1:
            yield win("with every wager placed", _TOGETHER, Count.BESIDE_ALL, spec.wagers)
        if len(amounts) > 1 and line == wager:
            yield win("at a second stake", _STAKES, Count.ABOVE_THE_LEAST, (wager,))
        if len(amounts) > 1 and line != "ante" and len(spec.wagers) - len(spec.equal_to_ante) > 1:
            yield win("beside a wager of another amount", _STAKES, Count.UNEQUAL, spec.wagers)
        # A log that the limits cannot be held against has no top stake.
        rule = self._betting.spec.stake_rule(wager)
        if amounts and rule.most and not rule.fixed and line == wager:
            yield win(f"at the top stake, {money(amounts[-1])}", _STAKES, Count.AT_THE_TOP, (wager,))
