"""The registry of wagers: all that the rest of the program knows about a bet.

A wager is a betting spot. It settles on one or more lines, and a line with a pay table looks at the cards through a
grading. Arrays have a column for each entry of WAGERS, or of LINES, in the order registered.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Decision = Literal["play", "fold"]
Basis = Literal["initial", "total"]

MOST_LINES = 20  # the judge keeps a bit for each line


@dataclass(frozen=True, eq=False)
class Grading:
    """A way of sorting deals into the categories that a pay table lists. The oracle holds the logic of each."""

    categories: tuple[str, ...]  # from worst to best; the first never wins
    sees_dealer: bool = False
    also_meets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the lesser categories within each


# A Mini Royal is a straight flush that a pay table may pay apart.
CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush", "mini_royal")
_SUITED_RUN = ("straight", "flush")
RANKING = Grading(
    CATEGORIES,
    also_meets={
        "mini_royal": ("straight_flush", *_SUITED_RUN),
        "straight_flush": _SUITED_RUN,
        "three_of_a_kind": ("pair",),
    },
)
BEST_OF_SIX = Grading(
    (
        *("nothing", "three_of_a_kind", "straight", "flush"),
        *("full_house", "four_of_a_kind", "straight_flush", "royal_flush"),
    ),
    sees_dealer=True,
    also_meets={
        "royal_flush": ("straight_flush", *_SUITED_RUN),
        "straight_flush": _SUITED_RUN,
        "four_of_a_kind": ("three_of_a_kind", "full_house"),
        "full_house": ("three_of_a_kind",),
        "flush": ("straight",),
    },
)
COLOURS = Grading(("nothing", "three_cards", "six_cards"), sees_dealer=True, also_meets={"six_cards": ("three_cards",)})


@dataclass(frozen=True)
class Line:
    """One amount in a settlement. It is a multiple of its wager's stake."""

    name: str
    label: str
    paid_on: str = ""  # what its pay table looks at, as a sentence; the Ante and the Play bet have no table
    usual_odds: tuple[int, ...] = ()  # of a common table, from its lowest prize up; `infer` starts from them
    grading: Grading = RANKING
    losing: int = -1  # the multiple won by a hand that the table does not list
    on_fold: Literal["paid", "lost"] = "paid"  # unless the spec's rules have a key `<name>_on_fold`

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

register(Wager((Line("ante", "Ante"), Line("play", "Play"), _ANTE_BONUS), 500))
register(Wager((Line("pair_plus", "Pair Plus", _ON_THREE, (1, 3, 6, 30, 40)),), 700, ("pairsplus", "pp")))
register(Wager((_SIX_CARD_BONUS,), 1100, ("6cardbonus", "sixcard", "6card")))
register(Wager((Line("prime", "Prime", _ON_COLOUR, (3, 4), COLOURS),), 1300))

_CATEGORY_LABELS = {
    "mini_royal": "Mini Royal",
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
    return label(category) if category.endswith(("kind", "cards")) else f"a {label(category)}"


def wager_label(wager: str) -> str:
    return "Ante and Play" if wager == "ante" else label(wager)


class Bet(NamedTuple):
    """The stakes on one hand, in minor units, and its decision. There is no decision without an Ante."""

    placed: tuple[tuple[str, int], ...] = ()
    decision: Decision | None = None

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
        return [self.stakes.get(wager, 0) for wager in WAGERS]

    def spots(self) -> dict[str, int]:
        """The stakes with the Play bet, which equals the Ante on a played hand."""
        return self.stakes | ({"play": self.stakes["ante"]} if self.decision == "play" else {})
