"""The game as tables, and what it pays on any deal."""

import pickle
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import card_numbers
from tcpverify.game.prizes import Prize, Rounding, exactly
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, RANKING, WAGER_OF, WAGERS, Bet, Grading, lines_of
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD
from tcpverify.oracle.graders import GRADERS
from tcpverify.oracle.hands import KIND, Array, hand_index
from tcpverify.oracle.pay_tables import PayTable, pay_tables
from tcpverify.oracle.ranking import at_least, prize_categories, ranking_of

NOT_GIVEN = -1  # in place of a meter, or of another hand


@dataclass(frozen=True, eq=False)
class Deals:
    """Deals with their stakes and decisions, in columns."""

    player: Array  # index into HANDS
    dealer: Array
    stakes: Array  # [row, wager]
    folded: Array
    meter: Array | None = None  # the jackpot as it stood, or NOT_GIVEN for the one that the spec states
    others: Array | None = None  # [row, any]: the round's other hands with a jackpot bet, or NOT_GIVEN
    _grades: dict[Grading, Array] = field(default_factory=dict)

    @classmethod
    def on(cls, player: Array, dealer: Array, bet: Bet) -> "Deals":
        stakes = np.broadcast_to(np.array(bet.row, np.int64), (len(player), len(WAGERS)))
        meter = None if bet.meter is None else np.full(len(player), bet.meter)
        return cls(player, dealer, stakes, np.full(len(player), bet.decision == "fold"), meter)

    def __len__(self) -> int:
        return len(self.player)

    def __getitem__(self, rows: Array | slice) -> "Deals":
        meter, others = (None if each is None else each[rows] for each in (self.meter, self.others))
        return Deals(self.player[rows], self.dealer[rows], self.stakes[rows], self.folded[rows], meter, others)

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


class Jackpot(NamedTuple):
    meter: int = 0  # as the spec states it
    seed: int = 0
    envy: tuple[int, ...] = ()  # by the category of another's hand


# What the wallet gains over a line, from the line's win and the chips behind it.
WalletError = Callable[[Array, Array], Array]


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    category: Array  # by kind of hand, as are the next two
    strength: Array
    qualifies: Array
    tables: dict[str, PayTable]  # by line
    cap: int | None = None  # the most that one line wins
    hand_cap: int | None = None  # the most that a hand's winning lines come to
    rounding: Rounding | None = None
    jackpot: Jackpot = field(default_factory=Jackpot)
    stated_at: Mapping[str, int] = field(default_factory=dict)  # by wager: the stake at which its return is stated
    # No spec sets these; they let a diagnosis describe a faulty engine as a game.
    ignores_folds: bool = False
    wallet_errors: dict[str, list[WalletError]] = field(default_factory=dict)  # by line
    paid_on: dict[str, PaidOn] = field(default_factory=dict)  # by line
    altered: dict[str, Callable[[Array], Array]] = field(default_factory=dict)  # by line: what becomes of its wins
    misread_meter: Callable[[Array], Array] | None = None  # what becomes of the meter before it is paid
    envy_rule: "Callable[[Game, Deals], Array] | None" = None

    @staticmethod
    def of(spec: Spec) -> "Game":
        """The game that a spec describes. What it leaves `unstated` after a fold is taken as lost.

        Equal specs share one game, and so all the tables that are worked out from it.
        """
        return Game._of(pickle.dumps(spec), tuple(LINES))

    @staticmethod
    @lru_cache(64)
    def _of(pickled: bytes, lines: tuple[str, ...]) -> "Game":
        """A spec cannot be hashed, and its game has a table for each line that is registered."""
        spec: Spec = pickle.loads(pickled)
        ranks, jackpot = ranking_of(spec.rules), spec.jackpot
        envy = (jackpot.envy.get(RANKING.paid_as(each, jackpot.envy), 0) for each in RANKING.categories)
        return Game(
            category=ranks.category,
            strength=(strength := ranks.strength()),
            qualifies=at_least(ranks.category, strength, spec.rules.dealer_qualifies),
            tables=pay_tables(spec),
            cap=spec.limits.max_payout,
            hand_cap=spec.limits.max_hand_payout,
            rounding=spec.rounding,
            jackpot=Jackpot(jackpot.meter or 0, jackpot.seed or 0, tuple(envy) if jackpot.envy else ()),
            stated_at={wager: least for wager in spec.wagers if (least := spec.stake_rule(wager).least)},
        )

    @cached_property
    def pays(self) -> dict[str, Array]:
        """By line, [category, ending]: the exact net win for each unit staked, before any rounding or cap.

        A fixed prize is counted at the stake, and a jackpot at the meter, that the spec states.
        """
        stakes = {line: self.stated_at.get(WAGER_OF[line], 1) for line in self.tables}
        return {line: table.multiples(stakes[line], self.jackpot.meter) for line, table in self.tables.items()}

    @cached_property
    def prize_category(self) -> Array:
        """By hand: its row in a pay table that looks at the ranking."""
        return prize_categories(self.category)

    def wins_by_cell(self, line: str, stake: int) -> Array:
        """What each cell of a line's table wins on one stake, rounded but before any cap."""
        cells = np.arange(self.tables[line].prizes.size)
        return self.tables[line].wins(cells, np.full(len(cells), stake), self.jackpot.meter, self.rounding)

    def at(self, wager: str, stake: int) -> "Game":
        """The game in which a wager's odds are what it really wins by itself at one stake, rounded and capped."""
        won = {line: self.wins_by_cell(line, stake) for line in lines_of(wager)}
        tables = dict(self.tables)
        for line, amounts in self._capped(won).items():
            prizes = [Prize(exactly(Fraction(each, stake))) for each in amounts.tolist()]
            tables[line] = PayTable(np.array(prizes, object).reshape(-1, ENDINGS))
        return replace(self, tables=tables)

    def most_won(self, line: str, stake: int) -> int:
        """By one line at this stake."""
        return int(max(self.at(WAGER_OF[line], stake).pays[line].ravel().tolist()) * stake)

    def pays_as_stated(self, wager: str, stake: int) -> bool:
        """Whether no cap, rounding or fixed prize sets the wager's return at this stake apart from the stated one."""
        there = self.at(wager, stake).pays
        return all(np.array_equal(there[line], self.pays[line]) for line in lines_of(wager))

    def or_better(self, category: int) -> Array:
        """Marks the kinds of hand in this category, or in one that beats it."""
        return np.asarray(self.strength >= self.strength[self.category == category].min(initial=len(self.strength)))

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
        return self.prize_category.take(deals.player) if grading is RANKING else deals.grades(grading)

    def cells(self, line: str, deals: Deals, endings: Array | int | None = None) -> Array:
        endings = self.endings(deals) if endings is None else endings
        return np.asarray(self.categories(line, deals).astype(np.intp, copy=False) * ENDINGS + endings)

    def settle(self, deals: Deals, ending: Array | int | None = None) -> dict[str, Array]:
        """By line, the net win of each deal; or what it would be, had the hands come to the ending given."""
        won, meter = {}, self._meter(deals)
        endings, cells = self.endings(deals) if ending is None else ending, dict[Grading, Array]()
        for name, line in LINES.items():
            if (stake := deals.stake(name)).any():
                if line.grading not in cells:
                    cells[line.grading] = self.cells(name, deals, endings)
                if name in self.paid_on:
                    stake = self.paid_on[name].stakes(deals, stake, self.pays[name].take(cells[line.grading]))
                won[name] = self.tables[name].wins(cells[line.grading], stake, meter, self.rounding)
                if line.jackpot and self.jackpot.envy:
                    won[name] = won[name] + self.envy(deals) * (stake > 0)
        won = self._capped(won)
        for name in self.altered.keys() & won.keys():
            won[name] = np.where(won[name] > 0, self.altered[name](won[name]), won[name])
        return dict.fromkeys(LINES, np.broadcast_to(np.int64(0), len(deals))) | won

    def _meter(self, deals: Deals) -> Array | int:
        stated = self.jackpot.meter
        meter = stated if deals.meter is None else np.where(deals.meter == NOT_GIVEN, stated, deals.meter)
        return self.misread_meter(np.asarray(meter)) if self.misread_meter else meter

    def wins_the_meter(self, deals: Deals) -> Array:
        if not (bet := deals.stake(JACKPOT_WAGER) > 0).any():
            return bet
        return np.asarray(bet & self.tables[JACKPOT_WAGER].pays_the_meter(self.cells(JACKPOT_WAGER, deals)))

    def envy(self, deals: Deals) -> Array:
        """What a jackpot bet on each deal would win for the round's other hands."""
        if self.envy_rule:
            return self.envy_rule(self, deals)
        if deals.others is None or not self.jackpot.envy:
            return np.zeros(len(deals), np.int64)
        earned = np.take(self.jackpot.envy, self.prize_category.take(deals.others))
        return np.asarray(earned.sum(axis=1, where=deals.others != NOT_GIVEN))

    def _capped(self, won: dict[str, Array]) -> dict[str, Array]:
        """Under a cap on the hand, the earlier lines are paid first. An engine may choose otherwise."""
        won = dict(won)
        room: Array | int | None = self.hand_cap
        for name in (name for name in won if not LINES[name].jackpot):
            if self.cap is not None:
                won[name] = np.minimum(won[name], self.cap)
            if room is not None:
                won[name] = np.minimum(won[name], room)
                room = room - np.maximum(won[name], 0)
        return won

    @property
    def has_a_cap(self) -> bool:
        return self.cap is not None or self.hand_cap is not None

    @cached_property
    def uncapped(self) -> "Game":
        return replace(self, cap=None, hand_cap=None)

    def uneven(self, deals: Deals) -> dict[str, Array]:
        """By line with fractional odds: marks the wins that must be rounded."""
        unit, tables = self.rounding.unit if self.rounding else 1, self.tables.items()
        return {n: each.uneven(self.cells(n, deals), deals.stake(n), unit) for n, each in tables if each.has_fractions}

    def wallet_error(self, deals: Deals, lines: tuple[str, ...] = ()) -> Array | int:
        """What the wallet gains over the given lines, or over all of them."""
        errors = [(n, error) for n, errors in self.wallet_errors.items() if not lines or n in lines for error in errors]
        won = self.settle(deals) if errors else {}
        return sum(error(won[line], deals.on_spot(line)) for line, error in errors)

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
