"""Actual against designed return in a round log. Money is in minor units, as a fraction where it is an expectation."""

from fractions import Fraction

from msgspec import Struct, field

from tcpverify.game.figures import Unit
from tcpverify.game.wagers import wager_label


class Split(Struct, kw_only=True):
    """Some hands of one wager. `actual` is exactly `designed` + `mispaid` + `departures` + `luck`, all net wins."""

    label: str  # which hands
    hands: int
    staked: int  # their initial stakes
    actual: int  # what they won
    designed: str  # what best play expects
    mispaid: int  # what wrong payments added
    departures: str  # what departures from best play added, in expectation
    luck: str  # what the cards added
    luck_low: int  # the low end of luck's tolerance
    luck_high: int  # its high end
    p: float  # at least the chance of such luck in a fair game; not adjusted

    @property
    def likeliness(self) -> tuple[float, Fraction]:
        """Sorts the least likely first. Most have a p of 1, so next comes the share of its tolerance that luck took."""
        luck = Fraction(self.luck)
        return self.p, -abs(luck) / max(1, abs(self.luck_high if luck > 0 else self.luck_low))


class Breakdown(Struct, kw_only=True):
    """One wager's hands, divided."""

    by: str  # `stake`, `month`, `day` or a column's name
    splits: list[Split]
    omitted: int = 0  # the number of likelier parts left out, in a result with many currencies


class Running(Struct, kw_only=True):
    """One wager's totals so far."""

    hands: int
    staked: int  # their initial stakes
    actual: int  # their net win
    low: int  # the least net win within tolerance, given the stakes and decisions
    high: int  # the greatest


class LiveWager(Struct, kw_only=True):
    """One wager in one currency."""

    wager: str
    overall: Split  # all its hands
    breakdowns: list[Breakdown]  # the same hands, divided
    running: list[Running]  # its totals as the log goes on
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
    staked: int  # turnover, Play bets included
    wins: int  # all that came back, stakes included
    designed: str  # the net win that best play expects from the initial stakes
    luck: str  # what the cards added
    departures: str  # what departures from best play added, in expectation
    mispaid: int  # what wrong payments added
    mispaid_mixed: int  # the part of that which the log does not assign to one wager


class LiveReturn(Struct, kw_only=True):
    """Actual against designed return in a log."""

    wagers: list[LiveWager]  # each wager, once for each currency
    mispaid_mixed: int  # wrong payments that the log does not assign to one wager; 0 in several currencies
    confidence: float  # the least chance that a fair game stays within each tolerance
    totals: list[Turnover] = []  # each currency, over all wagers
