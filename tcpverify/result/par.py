"""The PAR sheet as result.json holds it. Fractions are text such as "5123/5525"; pays are net wins per unit bet."""

from msgspec import Struct


class ParOutcome(Struct, kw_only=True):
    name: str
    count: int  # of the sheet's deals
    probability: str
    pay: int | str  # a fraction unless it is whole, as is `top_award`
    staked: int  # 2 where a Play bet joins the Ante
    share: str  # of all that is staked, what comes back this way; these add up to `return_total`
    prize: str = ""  # as the pay table prints it, unless that is whole odds to 1; on the Ante, the bonus


class ReturnRange(Struct, kw_only=True):
    """On the initial basis, both ends included."""

    rounds: int
    low: str
    high: str
    widened: bool = False  # the pays were too far apart to work with, and were rounded outwards


class CapEffect(Struct, kw_only=True):
    """One wager at the top stake, placed by itself. Money is in minor units."""

    max_payout: int | None
    max_hand_payout: int | None = None
    stake: int
    return_initial: str
    return_total: str
    cost: str  # in return on the initial basis
    largest_untouched_stake: int
    best_play: str = ""  # for the Ante


class AtStake(Struct, kw_only=True):
    """One wager at a stake where a fixed prize or rounding sets its return."""

    name: str
    stake: int
    return_initial: str
    return_total: str
    cost: str  # against the stated return, on the initial basis


class JackpotFigures(Struct, kw_only=True):
    """The wager's own return is at `meter`. No return includes envy. A figure that the spec cannot give is None."""

    meter: int | None
    chance: str  # of winning it
    return_without_meter: str
    break_even_meter: int | None
    envy: str  # the return that each other player with the bet adds
    seed: int | None
    return_at_seed: str | None
    contribution: str | None
    return_long_run: str | None  # where the house pays each seed
    return_long_run_own_seed: str | None  # where seeds are held back from the contribution instead


class WorstCase(Struct, kw_only=True):
    """The least that a wager returns on the initial basis: what a floor is held against."""

    return_initial: str
    where: str
    exact: bool  # otherwise the return is at least this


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
    stake: int | None = None  # at which the figures are stated, if a prize does not follow the stake
    at_stakes: list[AtStake] = []
    jackpot: JackpotFigures | None = None
    worst: WorstCase | None = None  # only where it is not the stated return


class Strategy(Struct, kw_only=True):
    name: str
    hands_played: int
    return_initial: str
    return_total: str
    cost: str  # against best play, on the initial basis
    standard_deviation: float


class HandCap(Struct, kw_only=True):
    """The cap on a hand, with every wager that it touches at its top stake. Figures are of those stakes together."""

    max_hand_payout: int
    stakes: dict[str, int]
    return_initial: str
    cost: str
    exact: bool  # otherwise the cost is at most this, and the return at least


class Floor(Struct, kw_only=True):
    """The spec's `minimum_return`, against the rules alone."""

    printed: str
    holds: bool | None  # None if only a bound on some return is known, and that is below it
    explanation: str


class ParSheet(Struct, kw_only=True):
    """A figure is for best play, with no cap and no rounding, unless it says otherwise."""

    deals: int
    confidence: str
    range_method: str
    wagers: list[ParWager]
    strategies: list[Strategy]  # best play first
    built_in_strategy: str = ""  # the name of the one by which the game decides for the player
    hand_cap: HandCap | None = None
    floor: Floor | None = None
