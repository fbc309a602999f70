"""A game's rules, pay tables and printed claims, as the loader leaves them. Money is in minor units."""

from itertools import product
from math import lcm
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tcpverify.game.prizes import Direction, Entry, Prize, Rounding
from tcpverify.game.wagers import HAND_ORDER, JACKPOT_WAGER, LINES, RANKING, WAGER_OF, WAGERS, Basis, Decision, Grading

AceLow = Literal["lowest", "second_highest", "highest", "none"]
Tie = Literal["push", "player", "dealer"]
OnFold = Literal["paid", "lost", "unstated"]
NotQualified = Literal["ante_wins", "push", "ante_wins_if_higher", "ante_by_showdown"]
BonusPaid = Literal["always", "win_or_not_qualified"]
DecisionOrder = Literal["by_seat", "any"]
Equals = Literal["ante"]
Needs = Literal["none", "ante", "ante_or_pair_plus"]
PaidWhen = Literal["deal", "round_end", "unstated"]
Control = Literal["chip", "undo", "clear", "deal", "repeat_bets", "rebet_and_deal", "double_and_deal", "new_bet"]


class Rules(Struct, frozen=True):
    dealer_qualifies: str  # a rank from cards.RANKS, a hand of mixed suits such as "Q-6-4", or "always"
    ace_low_straight: AceLow
    tie: Tie
    pair_plus_on_fold: OnFold
    ante_bonus_on_fold: OnFold
    side_bets_need_ante: bool = False
    hand_order: tuple[str, ...] = HAND_ORDER  # best first; high cards are always last
    best_three_of_a_kind: str = "A"  # the rank that beats all others
    dealer_not_qualified: NotQualified = "ante_wins"
    ante_bonus_paid: BonusPaid = "always"  # on a played hand
    progressive_on_fold: Literal["paid", "lost"] = "paid"
    rounding: Direction | None = None  # of a win at odds that are not whole
    rounding_unit: int = 1


FOLD_RULES = {rule.removesuffix("_on_fold"): rule for rule in Rules.__struct_fields__ if rule.endswith("_on_fold")}


class Limits(Struct, frozen=True):
    """The limits of each betting spot that has none of its own, and the caps on wins. No cap touches a jackpot line."""

    min: int | None = None
    max: int | None = None
    max_payout: int | None = None  # the most that one line of one hand wins; never below a top stake
    max_hand_payout: int | None = None  # the same for a hand's winning lines together


class WagerRules(Struct, frozen=True):
    """One wager's own table in the file. What it leaves out follows the game's rules and limits."""

    equals: Equals | None = None  # only beside an Ante; `needs` says if it may stand alone
    min: int | None = None
    max: int | None = None
    stake: int | None = None  # the only one
    needs: Needs | None = None
    # For a jackpot line.
    meter: int | None = None  # at which returns are stated
    seed: int | None = None  # to which the meter goes back
    contribution: str | None = None  # the share of each stake that goes on the meter, as "70%"
    envy: dict[str, int] = {}  # by category: what each other hand with this bet wins


class StakeRule(NamedTuple):
    """All that one wager's stake must meet."""

    least: int | None
    most: int | None
    needs: tuple[str, ...]  # one of these wagers beside it, if there are any
    fixed: bool

    def allows(self, stake: int) -> bool:
        return (self.least or stake) <= stake <= (self.most or stake)


class TableRules(Struct, frozen=True):
    hands: int = 1  # hands or seats that meet one dealer hand
    controls: tuple[Control, ...] = ()
    pair_plus_paid: PaidWhen = "unstated"  # beside an Ante; alone, it is settled at the deal
    decision_order: DecisionOrder = "by_seat"
    strategy: str | None = None  # by which the game decides for the player: "best", or as `dealer_qualifies`

    def when_paid(self, wager: str) -> str:
        return getattr(self, f"{wager}_paid", "unstated")


class Claim(Struct, frozen=True):
    """A printed return or house edge: "92.72%" or a range such as "92.72% - 97.99%", with the digits as printed."""

    rtp: str = ""
    wager: str | None = None
    basis: Basis | None = None
    house_edge: str = ""  # in place of `rtp`

    @property
    def printed(self) -> str:
        return self.rtp or f"{self.house_edge} house edge"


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
    # By line and then by category. A table has no gaps, except for categories that are part of another.
    pays: dict[str, dict[str, Entry]] = {}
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

    def stake_rule(self, wager: str) -> StakeRule:
        own = self.rules_of(wager)
        needs = own.needs or ("ante" if self.rules.side_bets_need_ante and wager != "ante" else "none")
        least, most = own.stake or own.min or self.limits.min, own.stake or own.max or self.limits.max
        return StakeRule(least, most, () if needs == "none" else tuple(needs.split("_or_")), own.stake is not None)

    def prizes_on(self, wager: str) -> list[Prize]:
        """Those of all its lines."""
        return [prize for line in self.pays if WAGER_OF[line] == wager for prize in self.prizes(line).values()]

    def has_fixed_prize(self, wager: str) -> bool:
        """Whether its return depends on the stake, and so is stated at the least."""
        return not all(prize.follows_the_stake for prize in self.prizes_on(wager))

    def whole_step(self, wager: str) -> int:
        """The stakes that are multiples of this win whole amounts at all its odds."""
        return lcm(*(prize.odds.denominator for prize in self.prizes_on(wager)))

    def stakes_between(self, wager: str, least: int, most: int) -> range:
        """With no rule for rounding, only those that win whole amounts."""
        step = 1 if self.rounding else self.whole_step(wager)
        return range(least + -least % step, most + 1, step)

    def best_first(self, line: str) -> tuple[str, ...]:
        """The categories that the line's table may list."""
        grading = LINES[line].grading
        ranked = self.rules.hand_order if grading is RANKING else grading.common[::-1]
        return tuple(part for each in ranked[:-1] if each not in grading.part_of for part in grading.with_parts(each))

    def prizes(self, line: str) -> dict[str, Prize]:
        """The line's table as it is printed, best first."""
        table, for_one = self.pays.get(line, {}), LINES[line].jackpot
        return {each: Prize.of(table[each], for_one=for_one) for each in self.best_first(line) if each in table}

    def told_apart(self, grading: Grading) -> tuple[str, ...]:
        """The grading's categories, without the special ones that this game has no word of."""
        tables = (
            table
            for line in self.pays
            if LINES[line].grading is grading
            for table in (self.pays[line], self.rules_of(line).envy)
        )
        named = {category for table in tables for category in table}
        return tuple(each for each in grading.categories if each in named or each not in grading.special)

    @property
    def rounding(self) -> Rounding | None:
        return Rounding(self.rules.rounding, self.rules.rounding_unit) if self.rules.rounding else None

    @property
    def jackpot(self) -> WagerRules:
        """The rules of the wager that may win the meter; empty ones if there is none."""
        return self.rules_of(JACKPOT_WAGER)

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


class SpecPart(Struct, frozen=True):
    """One of the files that a spec is merged from."""

    source: str  # a built-in name, or a path
    sha256: str  # of its bytes


class SpecFile(Struct, frozen=True):
    spec: Spec
    source: str  # a built-in name, or the path as it was given
    sha256: str  # of the file's bytes; or, if it has `files`, of their digests, one a line
    files: tuple[SpecPart, ...] = ()  # if it extends another: its own, and then each base
