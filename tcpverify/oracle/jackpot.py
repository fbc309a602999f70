"""What a wager that may win the meter returns."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tcpverify.game.figures import share_of
from tcpverify.game.spec import Spec
from tcpverify.oracle.endings import ALONE
from tcpverify.oracle.hands import DEAL_COUNT
from tcpverify.oracle.returns import Analysis


class JackpotOdds(NamedTuple):
    stake: int
    without_the_meter: Fraction  # the return on the other prizes
    chance: Fraction  # of winning the meter
    envy: Fraction  # the return that each other player with the bet adds
    seed: int | None
    contribution: Fraction | None

    def at(self, meter: int) -> Fraction:
        return self.without_the_meter + self.chance * meter / self.stake

    @property
    def break_even(self) -> int | None:
        """The least meter at which the return is 100%."""
        return max(0, ceil((1 - self.without_the_meter) * self.stake / self.chance)) if self.chance else None

    @property
    def long_run(self) -> Fraction | None:
        """Every contribution is won in the end, and so is a seed for each jackpot."""
        return None if self.seed is None or self.contribution is None else self.at(self.seed) + self.contribution


def jackpot_odds(spec: Spec, analysis: Analysis, wager: str) -> JackpotOdds:
    own, counts = spec.rules_of(wager), analysis.side_counts(wager)
    stake, prizes = own.stake or 1, analysis.game.tables[wager].prizes[:, ALONE].tolist()
    rows = list(zip(counts, prizes, strict=True))
    envy = sum(count * amount for count, amount in zip(counts, analysis.game.jackpot.envy, strict=False))
    return JackpotOdds(
        stake=stake,
        without_the_meter=1 + Fraction(sum(count * prize.multiple(stake, 0) for count, prize in rows), DEAL_COUNT),
        chance=Fraction(sum(count for count, prize in rows if prize.meter), DEAL_COUNT),
        envy=Fraction(envy, stake * DEAL_COUNT),
        seed=own.seed,
        contribution=share_of(own.contribution) if own.contribution else None,
    )
