"""The registry of wagers: all that the rest of the program knows about a bet.

A wager is a betting spot. It settles on one or more lines, and a line with a pay table looks at the cards through a
grading. Arrays have a column for each entry of WAGERS, or of LINES, in the order registered.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Decision = Literal["play", "fold"]
Basis = Literal["initial", "total"]

MOST_LINES = 20  # the judge keeps a bit for each line
JACKPOT_WAGER = "progressive"  # a game has one meter, so one wager can win it; its one line has its name


@dataclass(frozen=True, eq=False)
class Grading:
    """A way of sorting deals into the categories that a pay table lists. The oracle holds the logic of each."""

    common: tuple[str, ...]  # from worst to best; the first never wins
    sees_dealer: bool = False
    also_meets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the lesser categories within each
    part_of: Mapping[str, str] = field(default_factory=dict)  # what each is paid as, by a table that leaves it out
    special: tuple[str, ...] = ()  # parts that are spoken of only in a game that pays them apart

    @property
    def categories(self) -> tuple[str, ...]:
        """The rows of a pay table."""
        return (*self.common, *self.special)

    def paid_as(self, category: str, listed: Collection[str]) -> str:
        """The category itself if it is listed; or else the nearest that is, or the widest, of those that hold it."""
        while category not in listed and category in self.part_of:
            category = self.part_of[category]
        return category

    def with_parts(self, category: str) -> tuple[str, ...]:
        """Its parts, the narrowest first, and then the category itself."""
        parts = (part for part, whole in self.part_of.items() if whole == category)
        return (*(each for part in parts for each in self.with_parts(part)), category)


# A Mini Royal is a straight flush that a pay table may pay apart.
CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush", "mini_royal")
HAND_ORDER = CATEGORIES[-2::-1]  # the usual one, best first
_SUITED_RUN = ("straight", "flush")
RANKING = Grading(
    CATEGORIES,
    also_meets={
        "spade_royal": ("mini_royal", "straight_flush", *_SUITED_RUN),
        "mini_royal": ("straight_flush", *_SUITED_RUN),
        "straight_flush": _SUITED_RUN,
        "three_aces": ("three_of_a_kind", "pair"),
        "three_of_a_kind": ("pair",),
    },
    part_of={"spade_royal": "mini_royal", "mini_royal": "straight_flush", "three_aces": "three_of_a_kind"},
    special=("three_aces", "spade_royal"),
)
BEST_OF_SIX = Grading(
    (
        *("nothing", "three_of_a_kind", "straight", "flush"),
        *("full_house", "four_of_a_kind", "straight_flush", "royal_flush"),
    ),
    sees_dealer=True,
    also_meets={
        "diamond_super_royal": ("super_royal", "royal_flush", "straight_flush", *_SUITED_RUN),
        "super_royal": ("royal_flush", "straight_flush", *_SUITED_RUN),
        "royal_flush": ("straight_flush", *_SUITED_RUN),
        "straight_flush": _SUITED_RUN,
        "four_of_a_kind": ("three_of_a_kind", "full_house"),
        "full_house": ("three_of_a_kind",),
        "flush": ("straight",),
    },
    part_of={"diamond_super_royal": "super_royal", "super_royal": "royal_flush", "royal_flush": "straight_flush"},
    special=("super_royal", "diamond_super_royal"),  # six cards of one suit from nine to ace
)
COLOURS = Grading(
    ("nothing", "three_cards", "six_cards"),
    sees_dealer=True,
    also_meets={"six_cards": ("three_cards",)},
    part_of={"six_cards": "three_cards"},
)


@dataclass(frozen=True)
class Line:
    """One amount in a settlement, won on its wager's stake."""

    name: str
    label: str
    paid_on: str = ""  # what its pay table looks at, as a sentence; the Ante and the Play bet have no table
    usual_odds: tuple[int, ...] = ()  # of a common table, from its lowest prize up; `infer` starts from them
    grading: Grading = RANKING
    losing: int = -1  # the multiple won by a hand that the table does not list
    on_fold: Literal["paid", "lost"] = "paid"  # unless the spec's rules have a key `<name>_on_fold`

    @property
    def jackpot(self) -> bool:
        """Its stake is fixed and not returned, a prize may be the meter, others may earn envy, and no cap applies."""
        return self.name == JACKPOT_WAGER

    @property
    def check(self) -> str:
        """The id of the check on its pay table."""
        return "payouts." + self.name.replace("_", "-")


@dataclass(frozen=True)
class Wager:
    """A betting spot. Its first line has its name."""

    lines: tuple[Line, ...]
    # Round, so that rounding faults stay out of other checks, and in no small ratio to another wager's, so that a
    # total shows which wager it came from.
    usual_stake: int
    other_headings: tuple[str, ...] = ()  # for its column in a log, without spaces or capitals

    @property
    def name(self) -> str:
        return self.lines[0].name

    @property
    def sees_dealer(self) -> bool:
        """Whether the dealer's cards decide it even after a fold, or with no Ante."""
        return any(line.grading.sees_dealer for line in self.lines)

    @property
    def by_ranking(self) -> bool:
        """Whether the strengths of the two hands decide it, so that their suits add nothing."""
        return all(line.grading is RANKING for line in self.lines)


WAGERS: dict[str, Wager] = {}
LINES: dict[str, Line] = {}
PRIZE_LINES: dict[str, Line] = {}  # those with a pay table
WAGER_OF: dict[str, str] = {}  # by line


def register(wager: Wager) -> None:
    """Adds a wager to the game. A new grading also needs its entry in `oracle.graders.GRADERS`."""
    if any(line.name in LINES for line in wager.lines) or len(LINES) + len(wager.lines) > MOST_LINES:
        raise ValueError(f"{wager.name} repeats a line's name, or makes over {MOST_LINES} lines")
    WAGERS[wager.name] = wager
    for line in wager.lines:
        LINES[line.name], WAGER_OF[line.name] = line, wager.name
        if line.paid_on:
            PRIZE_LINES[line.name] = line


_ON_HAND = "Paid on the Ante for the player's hand, whatever the dealer holds."
_ON_THREE = "A bet on the player's three cards alone."
_ON_SIX = "A bet on the best five-card hand among the player's and the dealer's six cards."
_ON_COLOUR = "A bet that the player's cards are one colour; six cards means the dealer's too."
_ANTE_BONUS = Line("ante_bonus", "Ante Bonus", _ON_HAND, (0, 0, 1, 4, 5), losing=0)
_SIX_CARD_BONUS = Line("six_card_bonus", "Six Card Bonus", _ON_SIX, (7, 10, 15, 20, 100, 200, 1000), BEST_OF_SIX)
_PROGRESSIVE = Line(JACKPOT_WAGER, "Progressive", _ON_THREE, (0, 0, 0, 89, 99, 499))

register(Wager((Line("ante", "Ante"), Line("play", "Play"), _ANTE_BONUS), 500))
register(Wager((Line("pair_plus", "Pair Plus", _ON_THREE, (1, 3, 6, 30, 40)),), 700, ("pairsplus", "pp")))
register(Wager((_SIX_CARD_BONUS,), 1100, ("6cardbonus", "sixcard", "6card")))
register(Wager((Line("prime", "Prime", _ON_COLOUR, (3, 4), COLOURS),), 1300))
register(Wager((_PROGRESSIVE,), 100, ("jackpot", "progressivejackpot")))

_CATEGORY_LABELS = {
    "mini_royal": "Mini Royal",
    "spade_royal": "Mini Royal in spades",
    "super_royal": "Super Royal",
    "diamond_super_royal": "Super Royal in diamonds",
    "three_cards": "three cards of one colour",
    "six_cards": "six cards of one colour",
}


def lines_of(wager: str) -> tuple[str, ...]:
    return tuple(line.name for line in WAGERS[wager].lines)


def label(name: str) -> str:
    """The name of a line or a category, as a reader would see it printed."""
    return LINES[name].label if name in LINES else _CATEGORY_LABELS.get(name, name.replace("_", " "))


def a_hand(category: str) -> str:
    """A category within a sentence: 'a flush', 'three of a kind'."""
    if category == "nothing":
        return "a losing hand"
    return label(category) if category.endswith(("kind", "cards", "three_aces")) else f"a {label(category)}"


def wager_label(wager: str) -> str:
    return "Ante and Play" if wager == "ante" else label(wager)


class Bet(NamedTuple):
    """The stakes on one hand, in minor units, and its decision. There is no decision without an Ante."""

    placed: tuple[tuple[str, int], ...] = ()
    decision: Decision | None = None
    meter: int | None = None  # the jackpot at which to settle it, if that is not the spec's
    auto: bool = False  # the engine is to take the decision itself

    @classmethod
    def of(cls, stakes: Mapping[str, int], decision: Decision | None = "play") -> "Bet":
        placed = tuple((wager, stakes[wager]) for wager in WAGERS if stakes.get(wager))
        return cls(placed, decision if stakes.get("ante") else None)

    @property
    def stakes(self) -> dict[str, int]:
        return dict(self.placed)

    @property
    def row(self) -> list[int]:
        """A stake for each of WAGERS; 0 where it is not placed."""
        stakes = self.stakes
        return [stakes.get(wager, 0) for wager in WAGERS]

    def at(self, meter: int | None) -> "Bet":
        """The bet with this meter, if it has none yet and one of its wagers can win one."""
        return self._replace(meter=meter) if self.meter is None and JACKPOT_WAGER in self.stakes else self

    def spots(self) -> dict[str, int]:
        """The stakes with the Play bet, which equals the Ante on a played hand."""
        return self.stakes | ({"play": self.stakes["ante"]} if self.decision == "play" else {})
