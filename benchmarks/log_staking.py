"""How often a fair game leaves a log's tolerance, when a player stakes or stops by earlier results.

Run as `python -m benchmarks.log_staking`. Exits 1 if significantly more often than stated. The method is in
docs/measurements.md.
"""

import argparse
import time
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from benchmarks.calibration import DETAILS, table, write_block
from benchmarks.log_tolerance import MIXED, OFFERED, analysis, law_of
from tcpverify.game.wagers import wager_label
from tcpverify.oracle.hands import DEAL_COUNT, Array
from tcpverify.oracle.outcomes import distribution
from tcpverify.stats.live_return_luck import HandClass, Luck, Lucks

LEVELS = (0.01, 0.0001)
_SIGNIFICANT = 0.01
_STOPPED = -1


class System(NamedTuple):
    stakes: list[int]
    # From the number of the last stake, its win, and the luck so far in standard deviations of one first stake.
    next_stake: Callable[[Array, Array, Array], Array]
    first: int = 0
    rounds: int = 1_000
    counted: slice = slice(None)  # the stakes whose hands are tested


def _doubling(stake: Array, won: Array, luck: Array) -> Array:
    return np.where(won < 0, stake + 1, 0)


def _doubled(times: int) -> list[int]:
    return [100 << power for power in range(times + 1)]


SYSTEMS = {
    "Stops when 30 standard deviations of a hand ahead": System(
        [100], lambda stake, won, luck: np.where(luck > 30, _STOPPED, 0)
    ),
    "Stops when 20 ahead or behind": System([100], lambda stake, won, luck: np.where(abs(luck) > 20, _STOPPED, 0)),
    "Doubles after a loss, up to 64 times": System(_doubled(6), _doubling),
    "The same, its top stake alone": System(_doubled(6), _doubling, counted=slice(6, None)),
    "Doubles after a loss, up to a million times": System(_doubled(20), _doubling),
    "Doubles after a win, up to 8 times": System(_doubled(3), lambda stake, won, luck: np.where(won > 0, stake + 1, 0)),
    "Stakes more when behind, less when ahead": System(
        list(range(100, 4_100, 100)), lambda stake, won, luck: np.maximum(10 - luck / 2, 0).astype(np.intp), first=10
    ),
    "Stakes more when ahead, less when behind": System(
        list(range(100, 4_100, 100)), lambda stake, won, luck: np.maximum(10 + luck / 2, 0).astype(np.intp), first=10
    ),
    "Raises by a tenth after each loss, until a win": System([round(100 * 1.1**n) for n in range(40)], _doubling),
}


def _paid(wager: str, stakes: list[int]) -> tuple[Array, Array, Array]:
    """The wins and the lucks [stake, outcome], and the outcomes' chances."""
    odds, deals = np.array(list(distribution(analysis(), wager).items())).T
    wins, chances = np.minimum(np.outer(stakes, odds), analysis().game.cap), deals / DEAL_COUNT
    return wins, wins - (wins @ chances)[:, None], chances


def _p_values(wager: str, stakes: list[int], hands: Array, luck: Array) -> Array:
    lucks = Lucks(law_of(wager), [HandClass(stake, stake, 1, False) for stake in stakes])

    @lru_cache(1_000)
    def allowed(counts: tuple[int, ...]) -> Luck:
        return lucks.of(np.array(counts))

    return np.array([allowed(tuple(n)).chance(Fraction(x)) for n, x in zip(hands.tolist(), luck.tolist(), strict=True)])


def played(wager: str, system: System, runs: int, rng: np.random.Generator) -> Array:
    """The p-value of each of so many players' logs."""
    wins, lucks, chances = _paid(wager, system.stakes)
    spread, every = np.sqrt(lucks[system.first] ** 2 @ chances), np.arange(runs)
    hands, by_stake = np.zeros((runs, len(wins)), np.int64), np.zeros((runs, len(wins)))
    stake, so_far = np.full(runs, system.first), np.zeros(runs)
    for _ in range(system.rounds):
        outcome, going = rng.choice(len(chances), runs, p=chances), stake != _STOPPED
        so_far += (luck := lucks[stake, outcome] * going)
        hands[every, stake] += going
        by_stake[every, stake] += luck
        following = system.next_stake(stake, wins[stake, outcome], so_far / spread)
        stake = np.where(going, np.minimum(following, len(wins) - 1), _STOPPED)
    among = system.counted
    return _p_values(wager, system.stakes[among], hands[:, among], by_stake[:, among].sum(axis=1))


def fixed(wager: str, hands: dict[int, int], runs: int, rng: np.random.Generator) -> Array:
    """The same, for so many hands at each stake."""
    _, lucks, chances = _paid(wager, list(hands))
    luck = sum(rng.multinomial(count, chances, runs) @ own for count, own in zip(hands.values(), lucks, strict=True))
    return _p_values(wager, list(hands), np.tile(list(hands.values()), (runs, 1)), np.asarray(luck))


def watched(wager: str, runs: int, rng: np.random.Generator, rounds: int = 1_000) -> Array:
    """The least p-value of each flat log, tested after every round."""
    _, [lucks], chances = _paid(wager, [100])
    allowed = Lucks(law_of(wager), [HandClass(100, 100, 1, False)])
    so_far, least = np.zeros(runs), np.ones(runs)
    for hands in range(1, rounds + 1):
        so_far += rng.choice(lucks, runs, p=chances)
        luck = allowed.of(np.array([hands]))
        low, high = luck.tolerance()
        for run in np.flatnonzero((so_far < low) | (so_far > high)):
            least[run] = min(least[run], luck.chance(Fraction(so_far[run])))
    return least


def too_often(p_values: Array, significant: float) -> bool:
    return any(special.bdtrc((p_values < level).sum() - 1, len(p_values), level) < significant for level in LEVELS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="update docs/measurements.md and reports/calibration.md")
    options = parser.parse_args()
    rng, runs = np.random.default_rng(options.seed), options.runs
    found = {
        "100,000 rounds, flat": [fixed(wager, {500: 100_000}, runs, rng) for wager in OFFERED],
        "100,000 rounds, stakes of 5, 10, 25 and 100": [fixed(wager, MIXED, runs, rng) for wager in OFFERED],
    }
    found |= {words: [played(wager, system, runs, rng) for wager in OFFERED] for words, system in SYSTEMS.items()}
    cells = [each for row in found.values() for each in row]
    failed = any(too_often(each, _SIGNIFICANT / len(cells)) for each in cells)
    found["Not covered: the least p after any round"] = looks = [watched(wager, runs, rng) for wager in OFFERED]
    most, most_watched = (max(np.mean(p < LEVELS[0]) for p in some) for some in (cells, looks))
    summary = (
        f"Of {runs:,} logs for each way of playing and each wager, at most {most:.2%} were outside the tolerance.\n"
        f"Tested again after every round, which the tolerance does not allow for, up to {most_watched:.2%} left it."
    )
    rows = [
        [words, *(f"{np.mean(p < LEVELS[0]):.2%} ({np.sum(p < LEVELS[1])})" for p in row)]
        for words, row in found.items()
    ]
    text = f"Seed {options.seed}; {runs:,} logs a cell.\n\n{table(['Play', *map(wager_label, OFFERED)], rows)}"
    print(f"{text}\n\n{summary}\n\n{time.process_time():.0f} CPU seconds.")
    if options.write:
        write_block("staking", summary)
        write_block("staking", text, DETAILS)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
