"""The names of wagers, settlement lines and pay lines, and the terms on which a hand is played."""

from typing import Literal, NamedTuple

Decision = Literal["play", "fold"]
Basis = Literal["initial", "total"]

WAGERS = ("ante", "pair_plus", "six_card_bonus", "prime")
LINES = ("ante", "play", "ante_bonus", "pair_plus", "six_card_bonus", "prime")

# Each from worst to best. A Mini Royal is a straight flush that a pay table may pay apart.
CATEGORIES = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush", "mini_royal")
SIX_CARD_CATEGORIES = (
    *("nothing", "three_of_a_kind", "straight", "flush"),
    *("full_house", "four_of_a_kind", "straight_flush", "royal_flush"),
)
PRIME_CATEGORIES = ("nothing", "three_cards", "six_cards")

# What each pay table looks at. The first entry never wins.
PAY_LINES = {
    "ante_bonus": CATEGORIES,
    "pair_plus": CATEGORIES,
    "six_card_bonus": SIX_CARD_CATEGORIES,
    "prime": PRIME_CATEGORIES,
}

_PROPER_NAMES = {
    "ante": "Ante",
    "play": "Play",
    "ante_bonus": "Ante Bonus",
    "pair_plus": "Pair Plus",
    "six_card_bonus": "Six Card Bonus",
    "prime": "Prime",
    "mini_royal": "Mini Royal",
    "three_cards": "three cards of one colour",
    "six_cards": "six cards of one colour",
}


def label(name: str) -> str:
    """A line or category as a reader would see it printed."""
    return _PROPER_NAMES.get(name, name.replace("_", " "))


def a_hand(category: str) -> str:
    """'a flush', 'three of a kind'."""
    if category == "nothing":
        return "a losing hand"
    return label(category) if category.endswith(("kind", "cards")) else f"a {label(category)}"


def wager_label(wager: str) -> str:
    return "Ante and Play" if wager == "ante" else label(wager)


class Terms(NamedTuple):
    """The stakes in minor units, and the decision; there is none without an Ante."""

    ante: int = 0
    pair_plus: int = 0
    six_card_bonus: int = 0
    prime: int = 0
    decision: Decision | None = None

    @classmethod
    def of(cls, bets: dict[str, int], decision: Decision | None = "play") -> "Terms":
        return cls(**bets, decision=decision if bets.get("ante") else None)

    @property
    def bets(self) -> dict[str, int]:
        return {wager: getattr(self, wager) for wager in WAGERS if getattr(self, wager)}
