"""Three Card Poker, written plainly, with a place for each rule to be changed. It shares nothing with the oracle."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.findings.cards import ACE, ACE_LOW, QUEEN, Cards, Ranks, Shape, shape_of
from benchmarks.findings.six_cards import NOTHING, PRIZES, best_five

CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush")
LINES = ("ante", "play", "ante_bonus", "pair_plus", "six_card_bonus")
WAGER_OF = dict(zip(LINES, ("ante", "ante", "ante", "pair_plus", "six_card_bonus"), strict=True))
UNQUALIFIED = ("unqualified_worse", "unqualified_equal", "unqualified_better")  # the player's hand is worse, and so on
SHOWDOWNS = ("loss", "tie", "win")
PAYS = {
    "ante_bonus": {"straight_flush": 5, "three_of_a_kind": 4, "straight": 1},
    "pair_plus": {"straight_flush": 40, "three_of_a_kind": 30, "straight": 6, "flush": 3, "pair": 1},
    "six_card_bonus": dict(zip(PRIZES, (1000, 200, 100, 20, 15, 10, 7), strict=True)),
}

Amounts = dict[str, int]
Key = tuple[float, ...]


class House(NamedTuple):
    """Which spec an engine is held to, and how it reads the rules that the spec leaves open."""

    six_cards: bool = False
    needs_ante: bool = False
    pair_plus_unstated: bool = False
    lost_on_fold: tuple[str, ...] = ()

    @property
    def wagers(self) -> tuple[str, ...]:
        return ("ante", "pair_plus", "six_card_bonus")[: 2 + self.six_cards]


class Hand(NamedTuple):
    category: str
    strength: Key
    qualifies: bool
    marks: frozenset[Hashable]  # the names of the marks that it bears


class Round(NamedTuple):
    """All that a payment may depend on. It is small, so that sums over every deal are quick."""

    category: str
    player: frozenset[Hashable]
    dealer: frozenset[Hashable]
    ending: str  # a showdown, an unqualified dealer, "fold", or "no_ante"
    six: str
    bets: Amounts

    def stake(self, line: str) -> int:
        return 0 if line == "play" and self.ending == "fold" else self.bets.get(WAGER_OF[line], 0)

    def prize(self, line: str) -> str:
        return self.six if line == "six_card_bonus" else self.category


def pair_first(ranks: Ranks) -> Key:
    return ranks[1], ranks[0] + ranks[2] - ranks[1]


def _straights() -> dict[Shape, float]:
    runs: dict[Ranks, float] = {(top, top - 1, top - 2): top for top in range(4, ACE + 1)}
    return {Shape(ranks, suited): top for ranks, top in (runs | {ACE_LOW: 3}).items() for suited in (False, True)}


def _endings() -> dict[str, tuple[int, int]]:
    return {"win": (1, 1), "tie": (0, 0), "loss": (-1, -1), "fold": (-1, 0)} | dict.fromkeys(UNQUALIFIED, (1, 0))


@dataclass
class Rules:
    """The rules of the spec, until a departure changes them."""

    house: House
    straights: dict[Shape, float] = field(default_factory=_straights)  # each with its rank among them
    regrades: list[Callable[[Cards, str], str]] = field(default_factory=list)
    order: dict[str, float] = field(default_factory=lambda: {name: at for at, name in enumerate(CATEGORIES)})
    tie_breaks: dict[str, Callable[[Ranks], Key]] = field(default_factory=dict)
    restrengths: list[Callable[[Cards, str, Key], Key]] = field(default_factory=list)
    least_qualifying: int = QUEEN
    requalifies: list[Callable[[Cards, str, bool], bool]] = field(default_factory=list)
    marks: dict[Hashable, Callable[[Cards], bool]] = field(default_factory=dict)
    sees: int = 0  # 0: only a hand's shape; 1: its cards; 2: their order too
    misread: frozenset[str] = frozenset()
    endings: dict[str, tuple[int, int]] = field(default_factory=_endings)  # Ante and Play, in Antes
    pays: dict[str, Amounts] = field(default_factory=lambda: {line: dict(odds) for line, odds in PAYS.items()})
    prize_stakes: dict[str, Callable[[Round], int]] = field(default_factory=dict)
    slips: list[Callable[[Round, Amounts], None]] = field(default_factory=list)  # each alters the lines
    wallet_slips: list[Callable[[Round, Amounts], int]] = field(default_factory=list)  # each adds to the wallet

    def mark(self, test: Callable[[Cards], bool], sees: int = 0) -> Hashable:
        """Lets payments depend on this property of a hand."""
        self.marks[test], self.sees = test, max(self.sees, sees)
        return test


Change = Callable[[Rules], None]


class Game:
    def __init__(self, house: House, changes: Iterable[Change] = ()) -> None:
        self.rules = Rules(house)
        for change in changes:
            change(self.rules)
        self._hands: dict[Hashable, Hand] = {}
        self._sixes: dict[Cards, str] = {}
        self._paid: dict[Hashable, Amounts] = {}

    def hand(self, cards: Cards) -> Hand:
        sees = self.rules.sees
        key = shape_of(cards) if not sees else frozenset(cards) if sees == 1 else cards
        if (hand := self._hands.get(key)) is None:
            hand = self._hands[key] = self._read(cards)
        return hand

    def _read(self, cards: Cards) -> Hand:
        rules, shape = self.rules, shape_of(cards)
        ranks = shape.ranks
        if shape in rules.straights:
            category = "straight_flush" if shape.suited else "straight"
        elif shape.suited:
            category = "flush"
        else:
            category = ("three_of_a_kind", "pair", "high_card")[len(set(ranks)) - 1]
        for regrade in rules.regrades:
            category = regrade(cards, category)
        within: Key = ranks
        if category in rules.tie_breaks:
            within = rules.tie_breaks[category](ranks)
        elif category == "pair":
            within = pair_first(ranks)
        elif category.startswith("straight"):
            within = (rules.straights.get(shape, ranks[0]),)
        strength = (rules.order[category], *within)
        for restrength in rules.restrengths:
            strength = restrength(cards, category, strength)
        qualifies = category != "high_card" or ranks[0] >= rules.least_qualifying
        for requalify in rules.requalifies:
            qualifies = requalify(cards, category, qualifies)
        return Hand(category, strength, qualifies, frozenset(name for name, test in rules.marks.items() if test(cards)))

    def six(self, cards: Cards) -> str:
        if (prize := self._sixes.get(cards)) is None:
            prize = self._sixes[cards] = best_five(cards, self.rules.misread)
        return prize

    def compare(self, first: Cards, second: Cards) -> int:
        one, other = self.hand(first).strength, self.hand(second).strength
        return (one > other) - (one < other)

    def round(self, player: Cards, dealer: Cards, bets: Amounts, decision: str | None) -> Round:
        mine, theirs = self.hand(player), self.hand(dealer)
        if decision == "play":
            sign = (mine.strength > theirs.strength) - (mine.strength < theirs.strength)
            ending = (SHOWDOWNS if theirs.qualifies else UNQUALIFIED)[sign + 1]
        else:
            ending = decision or "no_ante"
        six = self.six(player + dealer) if bets.get("six_card_bonus") else NOTHING
        return Round(mine.category, mine.marks, theirs.marks, ending, six, bets)

    def settle(self, player: Cards, dealer: Cards, bets: Amounts, decision: str | None) -> Amounts:
        """Every line, and the change in the wallet as `net`. The caller must not alter it."""
        return self.pay(self.round(player, dealer, bets, decision))

    def pay(self, played: Round) -> Amounts:
        key: tuple[object, ...] = (*played[:5], *played.bets.items())
        if (paid := self._paid.get(key)) is None:
            paid = self._paid[key] = self._pay(played)
        return paid

    def _pay(self, played: Round) -> Amounts:
        rules, lines = self.rules, dict.fromkeys(LINES, 0)
        if ante := played.stake("ante"):
            lines["ante"], lines["play"] = (ante * times for times in rules.endings[played.ending])
        for line, table in rules.pays.items():
            if stake := played.stake(line):
                forfeit = played.ending == "fold" and line in rules.house.lost_on_fold
                if played.prize(line) in table and not forfeit:
                    base = rules.prize_stakes[line](played) if line in rules.prize_stakes else stake
                    lines[line] = table[played.prize(line)] * base
                else:
                    lines[line] = losing(played, line)
        for slip in rules.slips:
            slip(played, lines)
        return lines | {"net": sum(lines.values()) + sum(slip(played, lines) for slip in rules.wallet_slips)}


def losing(played: Round, line: str) -> int:
    """What a line comes to when it wins nothing."""
    return 0 if line == "ante_bonus" else -played.stake(line)
