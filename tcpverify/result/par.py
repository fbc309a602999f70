"""The PAR sheet as result.json holds it. Fractions are text such as "5123/5525"; pays are net wins per unit bet."""

from msgspec import Struct


class ParOutcome(Struct, kw_only=True):
    name: str
    count: int  # of the sheet's deals
    probability: str
    pay: int | str  # a fraction unless it is whole, as is `top_award`
    staked: int  # 2 where a Play bet joins the Ante
    share: str  # of all that is staked, what comes back this way; these add up to `return_total`


class ReturnRange(Struct, kw_only=True):
    """On the initial basis, both ends included."""

    rounds: int
    low: str
    high: str
    widened: bool = False  # the pays were too far apart to work with, and were rounded outwards


class CapEffect(Struct, kw_only=True):
    """One wager at the top stake. Money is in minor units."""

    max_payout: int
    stake: int
    return_initial: str
    return_total: str
    cost: str  # in return on the initial basis
    largest_untouched_stake: int
    best_play: str = ""  # for the Ante


class ParWager(Struct, kw_only=True):
    wager: str
    outcomes: list[ParOutcome]
    return_initial: str
    return_total: str
    house_edge_initial: str
    house_edge_total: str
    hit_frequency: str  # rounds that end in a net win
    variance: str
    standard_deviation: float  # of one round, in initial bets
    top_award: int | str
    top_award_probability: str
    ranges: list[ReturnRange]
    cap: CapEffect | None = None


class Strategy(Struct, kw_only=True):
    name: str
    hands_played: int
    return_initial: str
    return_total: str
    cost: str  # against best play, on the initial basis
    standard_deviation: float


class ParSheet(Struct, kw_only=True):
    """Every figure but those under `cap` is for stakes that no cap touches."""

    deals: int
    confidence: str
    range_method: str
    wagers: list[ParWager]
    strategies: list[Strategy]  # best play first
