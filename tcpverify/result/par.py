"""The PAR sheet as result.json holds it. Fractions are text such as "5123/5525"; pays are net wins per unit bet."""

from msgspec import Struct


class ParOutcome(Struct, kw_only=True):
    """One way in which a wager ends."""

    name: str
    count: int  # the deals that end so
    probability: str
    pay: int | str  # the net win on an initial bet of 1, so losing Ante and Play is -2; a fraction unless whole
    staked: int  # 1, or 2 where a Play bet joins the Ante
    share: str  # what comes back this way, over all that is staked; the shares add up to `return_total`
    prize: str = ""  # as the pay table prints it, unless that is whole odds to 1; on the Ante, the bonus


class ReturnRange(Struct, kw_only=True):
    """Where a fair game's return should fall, on the initial basis. Both ends are included."""

    rounds: int  # the number of independent rounds, at one stake
    low: str
    high: str
    # The pays lay so far apart that they were rounded outwards, so it may be wider than it need be.
    widened: bool = False


class CapEffect(Struct, kw_only=True):
    """What a cap does to one wager, placed by itself at its top stake."""

    max_payout: int | None  # the cap on a line
    max_hand_payout: int | None = None  # the cap on a hand
    stake: int  # the top stake
    return_initial: str  # per initial bet
    return_total: str  # per total staked
    cost: str  # the return lost, on the initial basis
    largest_untouched_stake: int  # the most that can be staked without meeting the cap
    best_play: str = ""  # for the Ante, as derived again under the cap


class AtStake(Struct, kw_only=True):
    """One wager at a stake where a fixed prize or rounding sets its return."""

    name: str  # which stake, in words
    stake: int
    return_initial: str  # per initial bet
    return_total: str  # per total staked
    cost: str  # against the stated return, on the initial basis


class JackpotFigures(Struct, kw_only=True):
    """The progressive. No return includes envy, and a figure that the spec cannot give is null."""

    meter: int | None  # the jackpot at which the wager's own return is stated
    chance: str  # of winning the meter
    return_without_meter: str  # the return on the other prizes
    break_even_meter: int | None  # the jackpot at which the return reaches 100%
    envy: str  # the return that each other player with the bet adds
    seed: int | None
    return_at_seed: str | None  # the return with the meter there
    contribution: str | None  # the share of each stake that goes on the meter
    return_long_run: str | None  # the return at the seed plus the contribution, as when the house pays each seed
    return_long_run_own_seed: str | None  # the other prizes plus the contribution, as when that also pays for the seeds


class WorstCase(Struct, kw_only=True):
    """The least that a wager returns: what a floor is held against."""

    return_initial: str  # per initial bet
    where: str  # the case, in words
    exact: bool  # otherwise the return is at least this


class ParWager(Struct, kw_only=True):
    """One wager. The Ante includes the Play bet and the Ante Bonus; a side bet is counted by itself, with no fold."""

    wager: str
    outcomes: list[ParOutcome]
    return_initial: str  # the return per initial bet
    return_total: str  # the return per total staked, Play bets included
    house_edge_initial: str  # 1 minus `return_initial`
    house_edge_total: str  # 1 minus `return_total`
    hit_frequency: str  # the share of rounds that end in a net win; a push is no hit
    variance: str  # of one round's net win, on an initial bet of 1
    standard_deviation: float
    top_award: int | str  # the highest pay of a round; a fraction unless whole
    top_award_probability: str
    ranges: list[ReturnRange]  # where actual return should fall, by the number of rounds
    cap: CapEffect | None = None  # what a cap does to it
    stake: int | None = None  # the stake at which the figures are stated, if a prize does not follow the stake
    at_stakes: list[AtStake] = []  # its return where a fixed prize or rounding changes it
    jackpot: JackpotFigures | None = None  # only for the progressive
    worst: WorstCase | None = None  # its worst case, where that is not the stated return


class Strategy(Struct, kw_only=True):
    """One way to play the Ante."""

    name: str
    hands_played: int  # how many of the 22,100 hands it plays
    return_initial: str  # per Ante
    return_total: str  # per total staked
    cost: str  # against best play, on the initial basis
    standard_deviation: float  # of one round, in Antes


class HandCap(Struct, kw_only=True):
    """The cap on a hand, with every wager that it touches at its top stake. Figures are of those stakes together."""

    max_hand_payout: int
    stakes: dict[str, int]  # by wager
    return_initial: str  # per initial bet
    cost: str  # the return lost
    exact: bool  # otherwise the cost is at most this, and the return at least


class Floor(Struct, kw_only=True):
    """The spec's `minimum_return`, against the rules alone."""

    printed: str  # the floor as the spec gives it
    holds: bool | None  # null if only a bound on some return is known, and that is below the floor
    explanation: str


class ParSheet(Struct, kw_only=True):
    """The PAR sheet. A figure is for best play, with no cap and no rounding, unless it says otherwise."""

    deals: int  # how many were counted
    confidence: str  # the least chance that each range holds
    range_method: str
    wagers: list[ParWager]
    strategies: list[Strategy]  # ways to play the Ante, best play first
    built_in_strategy: str = ""  # the name of the strategy by which the game decides for the player, if it does
    hand_cap: HandCap | None = None  # what a cap on the hand does
    floor: Floor | None = None
