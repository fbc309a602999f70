"""Mistakes in how a description reads the meter. The audit would take each for a fault of the jackpot."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import median_low

from tcpverify.engines.api.description import Description
from tcpverify.engines.api.notation import Amount
from tcpverify.game.figures import share_of
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES
from tcpverify.sources.trial_rounds import Tried

_FEWEST = 8  # rounds, for a pattern to mean anything


def meter_mistake_in(description: Description, tried: Sequence[Tried], spec: Spec) -> str | None:
    """Returns what to mend. A meter that stands still, or grows by another share, is left to the judge."""
    wager = JACKPOT_WAGER
    paths = [step.meter for step in description.steps.values() if step.meter]
    if not (wager in tried[0].bets and paths):
        return None
    for path in paths:
        if path.was_tried and not path.has_matched:
            return path.miss()
    shown = [each for each in tried if each.meter is not None]
    if len(shown) < _FEWEST:
        return None
    for step in ("play", "fold", "deal"):
        ended = [each for each in shown if each.last_step == step]
        if len(ended) >= _FEWEST and all(each.meter in (each.after, each.midway) for each in ended):
            return f"{step}.meter: gives the wallet's balance. Give the jackpot its own path."
    gains = _gains(tried, wager)
    money, level = description.money, median_low(each.meter or 0 for each in shown)
    in_minor = money.meter.format == "minor"
    factor = Fraction(money.units) if in_minor else Fraction(1, money.units)
    if factor == 1 or len(gains) < _FEWEST or not _fits_better(factor, level, gains, tried[0].bets[wager], spec):
        return None
    unit, meant = ("major", "decimal") if in_minor else ("minor", "minor")
    return f'meter_format: the meter fits being shown in {unit} units. Write meter_format = "{meant}".'


def feeds_the_meter(tried: Sequence[Tried], wager: str) -> bool:
    return LINES[wager].jackpot and _steady(_gains(tried, wager)) > 0


def _gains(tried: Sequence[Tried], wager: str) -> list[Amount]:
    """What the meter gained over each round with this bet."""
    return [
        now.meter - last.meter
        for last, now in pairwise(tried)
        if now.meter is not None and last.meter is not None and wager in now.bets and not now.opens_session
    ]


def _steady(gains: Sequence[Amount]) -> Amount:
    """The gain that most rounds show, or 0."""
    return next((gain for gain in gains if 2 * gains.count(gain) > len(gains)), 0)


def _fits_better(factor: Fraction, level: Amount, gains: Sequence[Amount], stake: int, spec: Spec) -> bool:
    """Whether the meter is as the spec says only when it is multiplied by this."""
    seed, share = spec.jackpot.seed or 0, spec.jackpot.contribution
    if level * factor < seed:
        return False
    if share and (due := stake * share_of(share)):
        grown = [gain for gain in gains if gain >= 0]  # a jackpot may have been won

        def grows_rightly(times: Fraction) -> bool:
            """A meter may be shown to the whole unit, and a few rounds may hold others' bets."""
            return _steady(grown) * times == due or (
                sum(grown) > 0 and abs(sum(grown) * times - due * len(grown)) <= 2 * max(times, Fraction(1))
            )

        if grown and (grows_rightly(Fraction(1)) or grows_rightly(factor)):
            return not grows_rightly(Fraction(1))
    if factor > 1:
        return level < seed
    steady = _steady(gains)
    return steady * factor <= stake < steady  # no bet gives the meter more than its stake
