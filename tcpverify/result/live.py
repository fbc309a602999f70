"""Actual against designed return in a round log. Money is in minor units, as a fraction where it is an expectation."""

from msgspec import Struct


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


class Breakdown(Struct, kw_only=True):
    by: str  # "stake", "day" or a column's name
    splits: list[Split]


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


class LiveReturn(Struct, kw_only=True):
    wagers: list[LiveWager]
    mispaid_mixed: int  # on hands where the log does not show which wager was mis-paid
    confidence: float  # of each tolerance, at least
