"""The game as tables, and what it pays on any deal.

Each line of a settlement is its stake times one table entry, found by the category that the line
looks at and by how the hand ended.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcpverify.game.cards import card_numbers
from tcpverify.game.spec import Spec
from tcpverify.game.terms import CATEGORIES, LINES, PAY_LINES, WAGERS, Terms
from tcpverify.oracle.hands import KIND, Array, hand_index
from tcpverify.oracle.ranking import qualifying, ranking
from tcpverify.oracle.six_cards import prime_category, six_card_category

# How a hand ends. In the first three the dealer does not qualify, and the player's hand is the
# worse, equal or better; in the last there is no Ante.
BEHIND, LEVEL, AHEAD, LOSE, TIE, WIN, FOLD, ALONE = range(8)
ENDINGS = 8
UNQUALIFIED = (BEHIND, LEVEL, AHEAD)
PLAYED = (*UNQUALIFIED, LOSE, TIE, WIN)

STAKE_OF_LINE = {line: WAGERS.index(line) if line in WAGERS else 0 for line in LINES}
SIX_CARD_WAGERS = ("six_card_bonus", "prime")


@dataclass(frozen=True, eq=False)
class Deals:
    """Deals and their terms, in columns."""

    player: Array  # index into HANDS
    dealer: Array
    stakes: Array  # a column for each of WAGERS
    folded: Array

    @classmethod
    def on_terms(cls, player: Array, dealer: Array, terms: Terms) -> "Deals":
        stakes = np.broadcast_to(np.array(terms[:4], np.int64), (len(player), 4))
        return cls(player, dealer, stakes, np.full(len(player), terms.decision == "fold"))

    def __len__(self) -> int:
        return len(self.player)

    def __getitem__(self, rows: Array) -> "Deals":
        return Deals(self.player[rows], self.dealer[rows], self.stakes[rows], self.folded[rows])

    @cached_property
    def player_kind(self) -> Array:
        return KIND.take(self.player)

    @cached_property
    def dealer_kind(self) -> Array:
        return KIND.take(self.dealer)

    @cached_property
    def six_card_bonus(self) -> Array:
        return six_card_category(self.player, self.dealer)

    @cached_property
    def prime(self) -> Array:
        return prime_category(self.player, self.dealer)

    def stake(self, line: str) -> Array:
        return self.stakes[:, STAKE_OF_LINE[line]]


@dataclass(frozen=True, eq=False)
class Game:
    category: Array  # by kind of hand, as are the next two
    strength: Array
    qualifies: Array
    pays: dict[str, Array]  # by line: [category, ending], net win per unit staked
    cap: int | None = None  # the most that one line wins
    # No spec sets these; they let a diagnosis describe a faulty engine as a game.
    ignores_folds: bool = False
    leak: Array | None = None  # by ending: Antes by which the wallet gains over the lines

    @classmethod
    def of(cls, spec: Spec) -> "Game":
        """What a spec leaves `unstated` after a fold is taken as lost."""
        ranks = ranking(spec.rules.ace_low_straight)
        qualifies = qualifying(ranks.category, spec.rules.dealer_qualifies)
        return cls(ranks.category, ranks.strength(), qualifies, pay_tables(spec), spec.limits.max_payout)

    def showdown(self, player_kind: Array, dealer_kind: Array) -> Array:
        """How a played hand ends."""
        mine, theirs = self.strength[player_kind], self.strength[dealer_kind]
        return np.asarray(self.qualifies[dealer_kind] * np.uint8(3) + (mine >= theirs) + (mine > theirs))

    def endings(self, deals: Deals) -> Array:
        ending = self.showdown(deals.player_kind, deals.dealer_kind)
        if not self.ignores_folds:
            ending[deals.folded] = FOLD
        ending[deals.stake("ante") == 0] = ALONE
        return ending

    def categories(self, line: str, deals: Deals) -> Array:
        """The row of the line's table for each deal."""
        if line in SIX_CARD_WAGERS:
            return np.asarray(getattr(deals, line))
        return self.category.take(deals.player_kind)

    def settle(self, deals: Deals) -> Array:
        """The net win of each deal on each of LINES."""
        won = np.zeros((len(LINES), len(deals)), np.int64)
        endings = self.endings(deals)
        for row, line in enumerate(LINES):
            if deals.stake(line).any():
                cells = self.categories(line, deals) * ENDINGS + endings
                np.multiply(self.pays[line].take(cells), deals.stake(line), out=won[row])
        return (won if self.cap is None else np.minimum(won, self.cap)).T

    def leaked(self, deals: Deals) -> Array | int:
        return 0 if self.leak is None else self.leak[self.endings(deals)] * deals.stake("ante")

    def settle_one(self, player: str, dealer: str, terms: Terms) -> dict[str, int]:
        """The lines that have a stake, for one deal in protocol text."""
        mine, theirs = (hand_index(np.array([card_numbers(hand)])) for hand in (player, dealer))
        return staked_lines(self.settle(Deals.on_terms(mine, theirs, terms))[0], terms)


def staked_lines(won: Array, terms: Terms) -> dict[str, int]:
    return {line: int(won[row]) for row, line in enumerate(LINES) if terms[STAKE_OF_LINE[line]]}


def pay_tables(spec: Spec) -> dict[str, Array]:
    return {line: _pays(spec, line) for line in LINES}


def _pays(spec: Spec, line: str) -> Array:
    rules = spec.rules
    table = np.zeros((len(PAY_LINES.get(line, CATEGORIES)), ENDINGS), np.int64)
    if line in ("ante", "play"):
        table[:, [LOSE, TIE, WIN]] = -1, {"dealer": -1, "push": 0, "player": 1}[rules.tie], 1
        if line == "ante":
            table[:, [*UNQUALIFIED, FOLD]] = 1, 1, 1, -1
        return table
    losing = odds = 0 if line == "ante_bonus" else -1
    for row, category in enumerate(PAY_LINES[line]):
        odds = spec.pays.get(line, {}).get(category, odds)
        table[row] = odds
    on_fold = {"pair_plus": rules.pair_plus_on_fold, "ante_bonus": rules.ante_bonus_on_fold}
    if on_fold.get(line, "paid") != "paid":
        table[:, FOLD] = losing
    return table
