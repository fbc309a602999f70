"""A game's rules, pay tables and printed claims, as the loader leaves them. Money is in minor units."""

from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tcpverify.game.terms import WAGERS, Basis, Decision

AceLow = Literal["lowest", "second_highest", "none"]
Tie = Literal["push", "player", "dealer"]
OnFold = Literal["paid", "lost", "unstated"]
PaidWhen = Literal["deal", "round_end", "unstated"]
Control = Literal["chip", "undo", "clear", "deal", "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet"]
FOLD_RULES = {"pair_plus_on_fold": "pair_plus", "ante_bonus_on_fold": "ante_bonus"}


class Rules(Struct, frozen=True):
    dealer_qualifies: str  # a rank from cards.RANKS, or "always"
    ace_low_straight: AceLow
    tie: Tie
    pair_plus_on_fold: OnFold
    ante_bonus_on_fold: OnFold
    side_bets_need_ante: bool = False


class Limits(Struct, frozen=True):
    """For each betting spot by itself."""

    min: int | None = None
    max: int | None = None
    max_payout: int | None = None  # the most that one line of one hand wins; never below `max`


class Table(Struct, frozen=True):
    hands: int = 1  # hands or seats that meet one dealer hand
    controls: tuple[Control, ...] = ()
    pair_plus_paid: PaidWhen = "unstated"  # beside an Ante; alone, it is settled at the deal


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
    lines: dict[str, int] = {}  # by terms.LINES; if any is given, the others are 0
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
    table: Table = Table()
    examples: tuple[Example, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    description: str = ""
    inferred: bool = False  # fitted to an engine's answers, and so no evidence of what its rules are

    @property
    def wagers(self) -> tuple[str, ...]:
        return tuple(wager for wager in WAGERS if wager == "ante" or wager in self.pays)


def readings(spec: Spec) -> list[Spec]:
    """The spec with its `unstated` rules decided in every way; the first has them all lost."""
    unstated = [
        rule for rule, line in FOLD_RULES.items() if getattr(spec.rules, rule) == "unstated" and line in spec.pays
    ]
    return [
        replace(spec, rules=replace(spec.rules, **dict(zip(unstated, choice, strict=True))))
        for choice in product(("lost", "paid"), repeat=len(unstated))
    ]


class SpecFile(Struct, frozen=True):
    spec: Spec
    source: str  # a built-in name, or the path as it was given
    sha256: str  # of the file's bytes
