"""What one entry of a pay table wins: odds, a fixed amount or the meter."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from tcpverify.game.figures import money

Odds = int | Fraction
Direction = Literal["down", "up", "nearest", "nearest_even"]
METER = "meter"


class Fixed(Struct, frozen=True):
    """A prize that is the same at any stake."""

    fixed: int


# As a spec holds it: whole odds "to 1", other odds such as "3 to 2", METER, or a fixed amount.
Entry = int | str | Fixed


class Rounding(NamedTuple):
    """What becomes of a win at odds that are not whole. Under "nearest", a half goes up."""

    direction: Direction
    unit: int = 1


@dataclass(frozen=True, slots=True)
class Prize:
    """A net win: the stake times the odds, and the amount or the meter beside that."""

    odds: Odds
    amount: int = 0
    meter: bool = False

    @classmethod
    def of(cls, entry: Entry, *, for_one: bool = False) -> "Prize":
        """Raises ValueError for text that no spec holds. With `for_one`, a fixed amount is all that comes back."""
        if isinstance(entry, Fixed):
            return cls(-1 if for_one else 0, entry.fixed)
        if entry == METER:
            return cls(-1, meter=True)
        if isinstance(entry, int):
            return cls(entry)
        won, staked = map(int, entry.split(" to "))
        if staked < 1:
            raise ValueError(entry)
        return cls(exactly(Fraction(won, staked)))

    @property
    def entry(self) -> Entry:
        if not self.follows_the_stake:
            return METER if self.meter else Fixed(self.amount)
        return int(self.odds) if self.odds.denominator == 1 else odds_in_words(self.odds, "")

    @property
    def follows_the_stake(self) -> bool:
        return not (self.amount or self.meter)

    def multiple(self, stake: int, meter: int) -> Odds:
        """The net win for each unit of this stake, before any rounding."""
        if self.follows_the_stake:
            return self.odds
        return exactly(self.odds + Fraction(self.amount + meter * self.meter, stake))

    def in_words(self, *, for_one: bool = False) -> str:
        """What follows "pays": '3 to 2', '500 for 1', 'a fixed 1,000.00', 'the meter'."""
        if not self.follows_the_stake:
            return "the meter" if self.meter else f"a fixed {money(self.amount)}"
        return odds_in_words(self.odds + 1).replace(" to ", " for ") if for_one else odds_in_words(self.odds)


def exactly(odds: Odds) -> Odds:
    """Whole odds as an int."""
    return int(odds) if odds.denominator == 1 else odds


def odds_in_words(odds: Odds, thousands: str = ",") -> str:
    return f"{odds.numerator:{thousands}} to {odds.denominator:{thousands}}"
