"""How often a round log's statistics accuse a fair game. Exits 1 if significantly more often than stated.

Run as `python -m benchmarks.log_false_alarms`. The method is in docs/measurements.md.
"""

import argparse
import time
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy import special

from benchmarks.calibration import table, write_block
from benchmarks.simulated_logs import DAYS, Log, Play, judged, simulate
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.checks.rtp import ACTUAL_RETURN
from tcpverify.oracle.outcomes import distribution, variance
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.live import LiveWager
from tcpverify.stats.decision import ALARM, FILE_FAILURE

ALL_THREE = (1, 1, 1, 0)
FAIR = {
    "100 rounds": (Play(100), 1_500),
    "1,000 rounds": (Play(1_000), 1_500),
    "100,000 rounds": (Play(100_000), 150),
    "1,000 rounds, 30% of decisions wrong": (Play(1_000, mistakes=0.3), 1_000),
    "1,000 rounds, stakes from 1 to 500": (Play(1_000, stakes="uneven"), 1_000),
    "1,000 rounds, doubling after a loss": (Play(1_000, stakes="chasing"), 1_000),
    "1,000 rounds of seven seats": (Play(1_000, seats=7), 1_000),
    "1,000 rounds with Six Card Bonus": (Play(1_000, ALL_THREE), 1_000),
    "1,000 rounds: seven seats, wrong decisions, uneven stakes, Six Card Bonus": (
        Play(1_000, ALL_THREE, "uneven", seats=7, mistakes=0.3),
        500,
    ),
}
UNFAIR = {
    "10,000 rounds, 10% of beaten dealers redraw": (Play(10_000, redraws=0.1), 100),
    "10,000 rounds, 30% redraw": (Play(10_000, redraws=0.3), 100),
    "100,000 rounds, 10% redraw": (Play(100_000, redraws=0.1), 50),
}
_SIGNIFICANT = 0.01


def _by_normal_law(log: Log, wagers: list[LiveWager], variances: dict[str, float]) -> float:
    """The least p of luck, overall and by day, were hands independent and totals normal. Adjusted by Bonferroni."""
    least = 1.0
    for wager in wagers:
        squares = np.bincount(log.hands.groups["day"][0], log.hands.stakes[:, list(WAGERS).index(wager.wager)] ** 2)
        luck = np.array([float(Fraction(split.luck)) for split in (wager.overall, *wager.breakdowns[1].splits)])
        z = np.abs(luck) / np.sqrt(variances[wager.wager] * np.append(squares.sum(), squares))
        least = min(least, 2 * special.ndtr(-z[0]), 2 * special.ndtr(-z[1:].max()) * len(DAYS))
    return least * 2 * len(wagers)


def alarms(play: Play, runs: int, rng: np.random.Generator) -> Counter[tuple[str, float]]:
    """The logs whose least adjusted p is below each level: by the whole family, its return tests, and a normal law."""
    spec = load_spec("six-card-royal").spec
    analysis = Analysis(Game.of(spec))
    variances = {wager: float(variance(distribution(analysis, wager))) for wager in spec.wagers}
    found: Counter[tuple[str, float]] = Counter()
    for _ in range(runs):
        log = simulate(analysis, play, rng)
        result = judged(spec, log)
        assert result.shuffle
        assert result.live
        statistics = result.shuffle.attempts[0].statistics
        returns = [each.p for each in statistics if each.check == ACTUAL_RETURN.id]
        least = {
            "family": min(each.adjusted_p for each in statistics),
            "return": min(returns) * len(returns),
            "normal": _by_normal_law(log, result.live.wagers, variances),
        }
        found.update((name, level) for name, p in least.items() for level in (ALARM, FILE_FAILURE) if p < level)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="put the tables in docs/measurements.md")
    options = parser.parse_args()
    rng, too_many = np.random.default_rng(options.seed), False
    header = ["Log", "Runs", "All tests", "Return tests alone", "Normal approximation"]
    for name, cases in (("fair", FAIR), ("unfair", UNFAIR)):
        rows = []
        for words, (play, planned) in cases.items():
            runs = round(planned * options.scale)
            found = alarms(play, runs, rng)
            cells = [
                f"{found[by, ALARM] / runs:.1%} ({found[by, FILE_FAILURE]})" for by in ("family", "return", "normal")
            ]
            rows.append([words, f"{runs:,}", *cells])
            for level in (ALARM, FILE_FAILURE) if cases is FAIR else ():
                worst = max(found["family", level], found["return", level])
                too_many |= special.bdtrc(worst - 1, runs, level) < _SIGNIFICANT / len(FAIR)
        print(table(header, rows), end="\n\n", flush=True)
        if options.write:
            write_block(name, table(header, rows))
    print(f"Seed {options.seed}; {time.process_time():.0f} CPU seconds.")
    return int(too_many)


if __name__ == "__main__":
    raise SystemExit(main())
