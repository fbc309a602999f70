"""What a sample of cards could have shown, and what none can."""

from collections.abc import Mapping, Sequence
from math import comb, log, log2, sqrt

import numpy as np
from scipy import special

from tcpverify.oracle.hands import Array
from tcpverify.result.shuffle import Attempt, Residuals, Sensitivity, ShuffleEvidence
from tcpverify.stats.batteries import BlindBattery, OrderedBattery, card_counts
from tcpverify.stats.laws import LEAST_FOR_APPROXIMATION
from tcpverify.stats.showdowns import DEALERS_LUCK, prospects

Battery = OrderedBattery | BlindBattery

POWER = 0.9
LIMITS = (
    "That the generator is strong. The cards can prove a generator predictable, but one that was not foretold here "
    "may still be weak. Only a review of the generator and its seeding shows that it is not.",
    "That there is no bias too small for the sample. Taking a 16-bit number modulo the range needs about "
    "ten million decks to show, and a beaten dealer who redraws once in 1,000 times over a hundred million rounds.",
    "That the game deals in the same way at other times, to other players, or when it is not being tested.",
)


def shuffle_evidence(
    attempts: Sequence[Attempt], batteries: Mapping[str, Battery], decision_rule: str, false_alarm_rate: float
) -> ShuffleEvidence:
    """Returns the evidence to report. `batteries` are the first attempt's, as what it misses is never retested."""
    enough = {source: battery for source, battery in batteries.items() if battery.rows >= LEAST_FOR_APPROXIMATION}
    return ShuffleEvidence(
        attempts=list(attempts),
        decision_rule=decision_rule,
        false_alarm_rate=false_alarm_rate,
        sensitivity=[_sensitivity(source, battery, attempts[0]) for source, battery in enough.items()],
        residuals=[_residuals(source, battery) for source, battery in enough.items()],
        limits=list(LIMITS),
    )


def _sensitivity(source: str, battery: Battery, attempt: Attempt) -> Sensitivity:
    rows, tests = battery.rows, len(attempt.statistics)
    alpha = attempt.threshold / tests  # what Holm asks of the least p-value
    # A bias of b gives the chi-square a noncentrality of at least weight * rows * b**2.
    if isinstance(battery, BlindBattery):
        width, shown, weight = 1, battery.shown, 3 * 51 / 49
    else:
        width, shown = len(battery.positions.table), rows
        weight = width * 51 / 52
    degrees = 51 * min(width, 51)
    noncentrality = special.chndtrinc(special.chdtri(degrees, alpha), degrees, 1 - POWER)
    luck_tested = any(s.source == source and s.name == DEALERS_LUCK for s in attempt.statistics)
    return Sensitivity(
        source=source,
        sample=rows,
        tests=tests,
        power=POWER,
        position_bias=sqrt(noncentrality / (weight * rows)),
        win_rate_shift=_win_rate_shift(shown, alpha) if luck_tested else None,
        seed_bits=int(log2(comb(rows, 2) / -log(1 - POWER))) if width == 52 else None,
    )


def _win_rate_shift(showdowns: int, alpha: float) -> float:
    chance = prospects()[1]
    deviations = special.ndtri(POWER) - special.ndtri(alpha / 2)
    return float(deviations * sqrt((chance * (1 - chance)).mean() / showdowns))


def _residuals(source: str, battery: Battery) -> Residuals:
    if isinstance(battery, OrderedBattery):
        table = _standardised(battery.positions.table, battery.rows, 1 / 52)
        by_position = {str(position): row for position, row in enumerate(table, 1)}
    else:
        by_position = {"player": _standardised(card_counts(battery.players), battery.rows, 3 / 52)}
        if battery.shown >= LEAST_FOR_APPROXIMATION:
            free = battery.shown - card_counts(battery.facing)  # rounds in which the player did not hold the card
            by_position["dealer"] = _standardised(card_counts(battery.dealers), free, 3 / 49)
    values = [row.round(1).tolist() for row in by_position.values()]
    return Residuals(source=source, positions=list(by_position), values=values)


def _standardised(counts: Array, trials: Array | int, chance: float) -> Array:
    return np.asarray((counts - trials * chance) / np.sqrt(np.maximum(trials, 1) * chance * (1 - chance)))
