"""How often the shuffle tests accuse a fair shuffle. Exits 1 if any rate is significantly above the stated one.

Run as `python -m benchmarks.false_alarms`. The method is in docs/measurements.md.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import msgspec
import numpy as np
from scipy import stats

from benchmarks.calibration import DEALT, DETAILS, FORMS, WHOLE, outcomes, table, write_block
from benchmarks.faulty_shuffles import fair
from tcpverify.stats.decision import holm, judge

RUNS = {1_000: 100_000, 10_000: 20_000, 300_000: 1_000}  # by decks in a run
LEVELS = (0.01, 0.001, 0.0001)
OVERALL = "overall"
_SIGNIFICANT = 0.01
_BATCHES = 200


class Counts(msgspec.Struct):
    seed: int
    seconds: float = 0
    # By form, test and size: the runs, then the alarms at each level.
    tallies: dict[str, dict[str, dict[int, list[int]]]] = {}

    def add(self, form: str, test: str, size: int, tally: list[int]) -> None:
        sizes = self.tallies.setdefault(form, {}).setdefault(test, {})
        sizes[size] = [a + b for a, b in zip(sizes.get(size, [0] * len(tally)), tally, strict=True)]

    def merge(self, other: "Counts") -> None:
        self.seconds += other.seconds
        for form, tests in other.tallies.items():
            for test, sizes in tests.items():
                for size, tally in sizes.items():
                    self.add(form, test, size, tally)


def simulate(seed: int, size: int, runs: range, levels: tuple[float, ...] = LEVELS) -> Counts:
    """Each run has its own seed, so the counts do not depend on how the runs are shared out."""
    counts, started = Counts(seed), time.process_time()
    for run in runs:
        rng = np.random.default_rng([seed, size, run])
        for form, found in outcomes(FORMS, fair(rng, size)).items():
            statistics = judge({form: found}, {form: size}, levels[0]).statistics
            p_values = {OVERALL: min(0 if s.outright else s.adjusted_p for s in statistics)}
            p_values |= {s.name: 0 if s.outright else s.p for s in statistics}
            assert len(p_values) == len(statistics) + 1, "two tests share a name"
            for test, p in p_values.items():
                counts.add(form, test, size, [1, *(int(p < level) for level in levels)])
    counts.seconds = time.process_time() - started
    return counts


def excess(alarms: int, runs: int, level: float) -> float:
    """The exact chance of so many alarms or more, if they come at the stated rate."""
    return float(stats.binom.sf(alarms - 1, runs, level))


def _cells(tallies: list[list[int]]) -> list[list[str]]:
    """A row of cells for each tally, in bold where the excess is significant among them all."""
    found = {
        (row, level): (alarms, excess(alarms, runs, level))
        for row, (runs, *by_level) in enumerate(tallies)
        for level, alarms in zip(LEVELS, by_level, strict=True)
        if runs * level >= 1
    }
    text = {
        key: ("**{:,} ({:.2g})**" if adjusted < _SIGNIFICANT else "{:,} ({:.2g})").format(*cell)
        for (key, cell), adjusted in zip(found.items(), holm([p for _, p in found.values()]), strict=True)
    }
    return [[text.get((row, level), "-") for level in LEVELS] for row in range(len(tallies))]


def _overall(counts: Counts) -> str:
    """Rounds are left out, since their battery is never a family by itself."""
    forms = (form for form in (WHOLE, DEALT) if form in counts.tallies)
    rows = [(form, *entry) for form in forms for entry in sorted(counts.tallies[form][OVERALL].items())]
    cells = _cells([tally for *_, tally in rows])
    header = ["Form", "Decks", "Runs", "Rate at 0.01", *(f"Alarms at {level:g} (p)" for level in LEVELS)]
    lines = [
        [form, f"{size:,}", f"{tally[0]:,}", f"{tally[1] / tally[0]:.2%}", *row]
        for (form, size, tally), row in zip(rows, cells, strict=True)
    ]
    return table(header, lines)


def _by_test(tests: dict[str, dict[int, list[int]]]) -> str:
    sizes, names = sorted(tests[OVERALL]), [name for name in tests if name != OVERALL]
    unused = [0] * (1 + len(LEVELS))
    cells = iter(_cells([tests[name].get(size, unused) for name in names for size in sizes]))
    header = ["Test", *(f"{size:,} decks" for size in sizes)]
    return table(header, [[name, *(" / ".join(next(cells)) for _ in sizes)] for name in names])


def tables(counts: Counts) -> tuple[str, str]:
    """The alarms of each battery, and those of each test."""
    overall = f"Seed {counts.seed}; {counts.seconds / 60:.0f} CPU minutes.\n\n{_overall(counts)}"
    parts = [f"Each cell has the alarms (and p) at {' / '.join(f'{level:g}' for level in LEVELS)}."]
    parts += [f"### Each test on {form}\n\n{_by_test(tests)}" for form, tests in counts.tallies.items()]
    return overall, "\n\n".join(parts)


def _run(runs: dict[int, int], seed: int, jobs: int, path: Path) -> None:
    # The sizes take turns, so a benchmark that is stopped early has some of each.
    batches = [(size, range(first, total, _BATCHES)) for first in range(_BATCHES) for size, total in runs.items()]
    counts, partial = Counts(seed), path.with_name(f"{path.name}.part")
    with ProcessPoolExecutor(jobs) as pool:
        for batch in pool.map(simulate, [seed] * len(batches), *zip(*batches, strict=True)):
            counts.merge(batch)
            partial.write_bytes(msgspec.json.encode(counts))
            partial.replace(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=Path, required=True, help="a new file to save the counts in")
    parser.add_argument("--saved", action="store_true", help="read that file instead, and run nothing")
    parser.add_argument(
        "--runs", type=int, nargs=3, default=list(RUNS.values()), metavar="N", help=f"at each of {list(RUNS)} decks"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of runs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="update docs/measurements.md and reports/calibration.md")
    args = parser.parse_args()
    if args.counts.exists() != args.saved:
        parser.error(f"{args.counts} {'does not exist' if args.saved else 'exists; read it with --saved'}")
    if not args.saved:
        runs = {size: round(count * args.scale) for size, count in zip(RUNS, args.runs, strict=True)}
        _run(runs, args.seed, args.jobs, args.counts)
    overall, by_test = tables(msgspec.json.decode(args.counts.read_bytes(), type=Counts))
    print(overall, by_test, sep="\n\n")
    if args.write:
        write_block("false-alarms", overall)
        write_block("false-alarms", by_test, DETAILS)
    return int("**" in overall + by_test)


if __name__ == "__main__":
    raise SystemExit(main())
