"""Actual against designed return in a round log. Money is in minor units, as a fraction where it is an expectation."""

from fractions import Fraction

from msgspec import Struct, field

from tcpverify.game.figures import Unit
from tcpverify.game.wagers import wager_label


class Split(Struct, kw_only=True):
    """Some hands of one wager. `actual` is exactly `designed` + `mispaid` + `departures` + `luck`, all net wins."""

    label: str
    hands: int
    staked: int  # initial stakes
    actual: int
    designed: str  # under best play
    mispaid: int
    departures: str
    luck: str
    luck_low: int  # the tolerance
    luck_high: int
    p: float  # at least the chance of such luck in a fair game; not adjusted

    @property
    def likeliness(self) -> tuple[float, Fraction]:
        """Sorts the least likely first. Most have a p of 1, so next comes the share of its tolerance that luck took."""
        luck = Fraction(self.luck)
        return self.p, -abs(luck) / max(1, abs(self.luck_high if luck > 0 else self.luck_low))


class Breakdown(Struct, kw_only=True):
    by: str  # "stake", "month", "day" or a column's name
    splits: list[Split]
    omitted: int = 0  # likelier parts, for which a result with many currencies had no room


class Running(Struct, kw_only=True):
    """The totals so far, and the net wins between which the stakes and decisions should leave them."""

    hands: int
    staked: int
    actual: int
    low: int
    high: int


class LiveWager(Struct, kw_only=True):
    wager: str
    overall: Split
    breakdowns: list[Breakdown]
    running: list[Running]
    untested: str = ""  # why its luck was not judged
    currency: Unit = field(default_factory=Unit)
    caveats: list[str] = []  # what its test of luck leaves out, and where its designed return is not exact

    @property
    def name(self) -> str:
        return wager_label(self.wager) + f" in {self.currency.code}" * bool(self.currency.code)


class Turnover(Struct, kw_only=True):
    """One currency's settled hands. `wins` is exactly `staked` + `designed` + `luck` + `departures` + `mispaid`."""

    currency: Unit
    hands: int
    staked: int  # Play bets included
    wins: int  # all that came back, stakes included
    designed: str  # the net win that best play expects from the initial stakes
    luck: str
    departures: str
    mispaid: int
    mispaid_mixed: int  # the part of that which is in no one wager's return


class LiveReturn(Struct, kw_only=True):
    wagers: list[LiveWager]  # once for each currency
    mispaid_mixed: int  # on hands where the log does not show which wager was mis-paid; 0 in several currencies
    confidence: float  # of each tolerance, at least
    totals: list[Turnover] = []
