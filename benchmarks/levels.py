"""How often fair cards are rejected at a jurisdiction's level. Exits 1 if significantly more often than stated.

Run as `python -m benchmarks.levels`. The method is in docs/measurements.md.
"""

import argparse

import numpy as np

from benchmarks.calibration import FOLDED, WHOLE, outcomes, table, write_block
from benchmarks.false_alarms import excess
from benchmarks.faulty_shuffles import fair
from benchmarks.simulated_logs import Play, judged, simulate
from tcpverify.game.figures import share_of
from tcpverify.game.loader import load_spec
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.report.levels import rejects
from tcpverify.result.shuffle import Attempt
from tcpverify.stats.decision import ALARM, judge

LEVELS = ("95%", "99%")
SIZE = 2_000
_SIGNIFICANT = 0.01


def _cards(rng: np.random.Generator, *forms: str) -> Attempt:
    found = {form: outcomes([form], fair(rng, SIZE))[form] for form in forms}
    return judge(found, dict.fromkeys(forms, SIZE), ALARM)


def _log(rng: np.random.Generator) -> Attempt:
    spec = load_spec().spec
    return judged(spec, simulate(Analysis.of(Game.of(spec)), Play(SIZE), rng)).shuffle.attempts[0]


SAMPLES = {
    "Decks": (lambda rng: _cards(rng, WHOLE), 2_000),
    "Decks and as many rounds, as one family": (lambda rng: _cards(rng, WHOLE, FOLDED), 2_000),
    "A round log": (_log, 500),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="put the table in docs/measurements.md")
    options = parser.parse_args()
    rng, rows, too_many = np.random.default_rng(options.seed), [], False
    for words, (draw, planned) in SAMPLES.items():
        runs = round(planned * options.scale)
        firsts = (draw(rng) for _ in range(runs))
        counts = np.sum([[rejects(first, level) for level in LEVELS] for first in firsts], axis=0).tolist()
        rows.append([words, f"{runs:,}", *(f"{count} ({count / runs:.1%})" for count in counts)])
        chances = (excess(count, runs, float(1 - share_of(level))) for count, level in zip(counts, LEVELS, strict=True))
        too_many |= min(chances) < _SIGNIFICANT / (len(SAMPLES) * len(LEVELS))
    print(text := table(["Sample", "Runs", *(f"Rejected at {level}" for level in LEVELS)], rows))
    if options.write:
        write_block("levels", text)
    return int(too_many)


if __name__ == "__main__":
    raise SystemExit(main())
