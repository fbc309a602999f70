"""The game as tables, and what it pays on any deal.

Each line of a settlement is its stake times one table entry, found by the category that the line
looks at and by how the hand ended.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import card_numbers
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, RANKING, WAGER_OF, WAGERS, Bet, Grading, Line
from tcpverify.oracle.graders import GRADERS
from tcpverify.oracle.hands import KIND, Array, hand_index
from tcpverify.oracle.ranking import qualifying, ranking

# How a hand ends. In the first three the dealer does not qualify, and the player's hand is the
# worse, equal or better; in the last there is no Ante.
BEHIND, LEVEL, AHEAD, LOSE, TIE, WIN, FOLD, ALONE = range(8)
ENDINGS = 8
UNQUALIFIED = (BEHIND, LEVEL, AHEAD)
PLAYED = (*UNQUALIFIED, LOSE, TIE, WIN)
TIE_PAYS = {"dealer": -1, "push": 0, "player": 1}


@dataclass(frozen=True, eq=False)
class Deals:
    """Deals with their stakes and decisions, in columns."""

    player: Array  # index into HANDS
    dealer: Array
    stakes: Array  # [row, wager]
    folded: Array
    _grades: dict[Grading, Array] = field(default_factory=dict)

    @classmethod
    def on(cls, player: Array, dealer: Array, bet: Bet) -> "Deals":
        stakes = np.broadcast_to(np.array(bet.row, np.int64), (len(player), len(WAGERS)))
        return cls(player, dealer, stakes, np.full(len(player), bet.decision == "fold"))

    def __len__(self) -> int:
        return len(self.player)

    def __getitem__(self, rows: Array | slice) -> "Deals":
        return Deals(self.player[rows], self.dealer[rows], self.stakes[rows], self.folded[rows])

    @cached_property
    def player_kind(self) -> Array:
        return KIND.take(self.player)

    @cached_property
    def dealer_kind(self) -> Array:
        return KIND.take(self.dealer)

    @cached_property
    def wager_set(self) -> Array:
        """The wagers placed on each deal, a bit for each."""
        bits = 1 << np.arange(len(WAGERS), dtype=np.min_scalar_type(2 ** len(WAGERS) - 1))
        return np.asarray(np.bitwise_or.reduce((self.stakes.T != 0) * bits[:, None]), np.int32)

    def grades(self, grading: Grading) -> Array:
        if grading not in self._grades:
            self._grades[grading] = GRADERS[grading].grade(self.player, self.dealer)
        return self._grades[grading]

    def stake(self, line: str) -> Array:
        return self.stakes[:, list(WAGERS).index(WAGER_OF[line])]

    def on_spot(self, spot: str) -> Array:
        """The chips on a wager's spot, or on the Play spot, which a fold leaves empty."""
        return self.stake(spot) * ~self.folded if spot == "play" else self.stake(spot)


class PaidOn(NamedTuple):
    """The spots whose chips a line is a multiple of, in place of its own stake."""

    spots: tuple[str, ...]
    losses_too: bool = False
    or_own: bool = False  # its own stake stands in where one of those spots is empty

    def stakes(self, deals: Deals, own: Array, multiple: Array) -> Array:
        chips = np.array([deals.on_spot(spot) for spot in self.spots])
        applies = (own > 0) & ((multiple > 0) | self.losses_too) & (chips.all(axis=0) | (not self.or_own))
        return np.where(applies, chips.sum(axis=0), own)


@dataclass(frozen=True, eq=False)
class Game:
    category: Array  # by kind of hand, as are the next two
    strength: Array
    qualifies: Array
    pays: dict[str, Array]  # by line: [category, ending], net win per unit staked
    cap: int | None = None  # the most that one line wins
    # No spec sets these; they let a diagnosis describe a faulty engine as a game.
    ignores_folds: bool = False
    wallet_errors: dict[str, Array] = field(default_factory=dict)  # as `pays`: what the wallet gains over the line
    paid_on: dict[str, PaidOn] = field(default_factory=dict)  # by line
    altered: dict[str, Callable[[Array], Array]] = field(default_factory=dict)  # by line: what becomes of its wins

    @classmethod
    def of(cls, spec: Spec) -> "Game":
        """The game that a spec describes. What it leaves `unstated` after a fold is taken as lost."""
        ranks = ranking(spec.rules.ace_low_straight)
        qualifies = qualifying(ranks.category, spec.rules.dealer_qualifies)
        return cls(ranks.category, ranks.strength(), qualifies, pay_tables(spec), spec.limits.max_payout)

    def showdown(self, player_kind: Array, dealer_kind: Array) -> Array:
        """How each hand ends if it is played."""
        mine, theirs = self.strength.take(player_kind), self.strength.take(dealer_kind)
        return np.asarray(self.qualifies.take(dealer_kind) * np.uint8(3) + (mine >= theirs) + (mine > theirs))

    def order(self, deals: Deals) -> Array:
        """1 where the player's hand is the better, 0 where they are equal, and -1 where it is the worse."""
        return np.asarray(np.sign(self.strength[deals.player_kind] - self.strength[deals.dealer_kind]))

    def endings(self, deals: Deals) -> Array:
        ending = self.showdown(deals.player_kind, deals.dealer_kind)
        if not self.ignores_folds:
            ending = np.maximum(ending, deals.folded * np.uint8(FOLD))  # it is numbered after all that are played
        return np.asarray(np.maximum(ending, (deals.stake("ante") == 0) * np.uint8(ALONE)))

    def categories(self, line: str, deals: Deals) -> Array:
        """The row of the line's table for each deal."""
        grading = LINES[line].grading
        return self.category.take(deals.player_kind) if grading is RANKING else deals.grades(grading)

    def settle(self, deals: Deals, ending: Array | int | None = None) -> dict[str, Array]:
        """By line, the net win of each deal; or what it would be, had the hands come to the ending given."""
        won = dict.fromkeys(LINES, np.broadcast_to(np.int64(0), len(deals)))
        endings, cells = self.endings(deals) if ending is None else ending, dict[Grading, Array]()
        for name, line in LINES.items():
            if (stake := deals.stake(name)).any():
                if line.grading not in cells:
                    cells[line.grading] = self.categories(name, deals).astype(np.intp, copy=False) * ENDINGS + endings
                multiple = self.pays[name].take(cells[line.grading])
                uncapped = multiple * (
                    self.paid_on[name].stakes(deals, stake, multiple) if name in self.paid_on else stake
                )
                won[name] = uncapped if self.cap is None else np.minimum(uncapped, self.cap)
                if name in self.altered:
                    won[name] = np.where(won[name] > 0, self.altered[name](won[name]), won[name])
        return won

    def wallet_error(self, deals: Deals, lines: tuple[str, ...] = ()) -> Array | int:
        """What the wallet gains over the given lines, or over all of them."""
        errors = ((line, table) for line, table in self.wallet_errors.items() if not lines or line in lines)
        return sum(table[self.categories(n, deals), self.endings(deals)] * deals.stake(n) for n, table in errors)

    def settle_one(self, player: str, dealer: str, bet: Bet) -> dict[str, int]:
        """The net win on each line that has a stake, for one deal in protocol text."""
        mine, theirs = (hand_index(np.array([card_numbers(hand)])) for hand in (player, dealer))
        won = self.settle(Deals.on(mine, theirs, bet))
        return {line: int(won[line][0]) for line in LINES if WAGER_OF[line] in bet.stakes}


def on_six_cards(stakes: Array) -> Array:
    """Marks the rows of stakes [row, wager] that the dealer's cards decide even if no hand is played."""
    return any_staked(stakes, [name for name, wager in WAGERS.items() if wager.sees_dealer])


def any_staked(stakes: Array, wagers: Iterable[str]) -> Array:
    """Marks the rows of stakes [row, wager] with a bet on one of these wagers."""
    return np.asarray(np.any([stakes[:, list(WAGERS).index(wager)] > 0 for wager in wagers], axis=0))


def total(won: dict[str, Array], lines: tuple[str, ...] = ()) -> Array:
    """The sum over the given lines of what `Game.settle` returned, or over all of them."""
    first, *others = (won[line] for line in lines or won)
    return np.asarray(sum((each for each in others if each.strides[0]), first))  # a line with no stake has no stride


def pay_tables(spec: Spec) -> dict[str, Array]:
    return {name: _pays(spec, line) for name, line in LINES.items()}


def _pays(spec: Spec, line: Line) -> Array:
    table = np.zeros((len(line.grading.categories), ENDINGS), np.int64)
    if not line.paid_on:
        table[:, [LOSE, TIE, WIN]] = -1, TIE_PAYS[spec.rules.tie], 1
        if line.name == "ante":
            table[:, [*UNQUALIFIED, FOLD]] = 1, 1, 1, -1
        return table
    odds = line.losing
    for row, category in enumerate(line.grading.categories):
        odds = spec.pays.get(line.name, {}).get(category, odds)
        table[row] = odds
    if spec.on_fold(line.name) != "paid":
        table[:, FOLD] = line.losing
    return table
