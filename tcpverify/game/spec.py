"""A game's rules, pay tables and printed claims, as the loader leaves them. Money is in minor units."""

from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tcpverify.game.wagers import LINES, WAGERS, Basis, Decision

AceLow = Literal["lowest", "second_highest", "none"]
Tie = Literal["push", "player", "dealer"]
OnFold = Literal["paid", "lost", "unstated"]
DecisionOrder = Literal["by_seat", "any"]
Equals = Literal["ante"]
PaidWhen = Literal["deal", "round_end", "unstated"]
Control = Literal["chip", "undo", "clear", "deal", "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet"]


class Rules(Struct, frozen=True):
    dealer_qualifies: str  # a rank from cards.RANKS, or "always"
    ace_low_straight: AceLow
    tie: Tie
    pair_plus_on_fold: OnFold
    ante_bonus_on_fold: OnFold
    side_bets_need_ante: bool = False


FOLD_RULES = {rule.removesuffix("_on_fold"): rule for rule in Rules.__struct_fields__ if rule.endswith("_on_fold")}


class Limits(Struct, frozen=True):
    """The limits of each betting spot by itself."""

    min: int | None = None
    max: int | None = None
    max_payout: int | None = None  # the most that one line of one hand wins; never below `max`


class WagerRules(Struct, frozen=True):
    """What one wager's stake must meet, besides the game's limits."""

    equals: Equals | None = None  # only beside an Ante; `side_bets_need_ante` says if it may stand alone


class TableRules(Struct, frozen=True):
    hands: int = 1  # hands or seats that meet one dealer hand
    controls: tuple[Control, ...] = ()
    pair_plus_paid: PaidWhen = "unstated"  # beside an Ante; alone, it is settled at the deal
    decision_order: DecisionOrder = "by_seat"

    def when_paid(self, wager: str) -> str:
        return getattr(self, f"{wager}_paid", "unstated")


class Claim(Struct, frozen=True):
    rtp: str  # always as "92.72%", with the digits that were printed
    wager: str | None = None
    basis: Basis | None = None


class Example(Struct, frozen=True):
    """A worked example. Amounts are net wins; what it leaves out is not checked."""

    player: str
    bets: dict[str, int]
    dealer: str | None = None  # None: it holds whatever the dealer has
    decision: Decision | None = None
    lines: dict[str, int] = {}  # by line; if any is given, the others are 0
    net: int | None = None
    returned: int | None = None  # all that comes back, stakes included
    name: str = ""
    erratum: str = ""  # how the printed sheet differs


class Assumption(Struct, frozen=True):
    """Our reading where the printed rules are silent."""

    text: str
    about: tuple[str, ...] = ()  # the keys that rest on it, such as "rules.ace_low_straight"


class Spec(Struct, frozen=True):
    name: str
    rules: Rules
    # Table, then line, then odds "to 1". A table has no gaps, except that its top line
    # (mini_royal, royal_flush, six_cards) may be absent and is then paid as the line below.
    pays: dict[str, dict[str, int]] = {}
    claims: tuple[Claim, ...] = ()
    minimum_return: str | None = None  # as a claim is written; the floor for every wager, on the initial basis
    limits: Limits = Limits()
    table: TableRules = TableRules()
    examples: tuple[Example, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    description: str = ""
    inferred: bool = False  # fitted to an engine's answers, and so no evidence of what its rules are
    wager_rules: dict[str, WagerRules] = {}  # the file's [wagers.NAME] tables

    @property
    def wagers(self) -> tuple[str, ...]:
        return tuple(wager for wager in WAGERS if wager == "ante" or wager in self.pays)

    def rules_of(self, wager: str) -> WagerRules:
        return self.wager_rules.get(wager, WagerRules())

    @property
    def equal_to_ante(self) -> tuple[str, ...]:
        """The side bets whose stake must equal that of an Ante beside them."""
        return tuple(wager for wager in self.wagers if self.rules_of(wager).equals == "ante")

    def on_fold(self, line: str) -> str:
        """What a fold does to a line with a pay table: "paid", "lost" or "unstated"."""
        return getattr(self.rules, FOLD_RULES[line]) if line in FOLD_RULES else LINES[line].on_fold

    @property
    def unstated(self) -> list[str]:
        """The lines whose fate after a fold the rules leave open."""
        return [line for line in self.pays if self.on_fold(line) == "unstated"]

    def reading(self, on_fold: dict[str, str]) -> "Spec":
        """The spec with the fate of these lines after a fold decided."""
        return replace(self, rules=replace(self.rules, **{FOLD_RULES[line]: fate for line, fate in on_fold.items()}))

    def readings(self) -> list["Spec"]:
        """The spec with its `unstated` rules decided in every way; the first has them all lost."""
        choices = product(("lost", "paid"), repeat=len(self.unstated))
        return [self.reading(dict(zip(self.unstated, choice, strict=True))) for choice in choices]


class SpecFile(Struct, frozen=True):
    spec: Spec
    source: str  # a built-in name, or the path as it was given
    sha256: str  # of the file's bytes
