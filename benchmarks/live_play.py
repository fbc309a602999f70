"""How often a whole audit's tests of cards accuse a fair game, and how much cheating they need to catch a crooked one.

Run as `python -m benchmarks.live_play false-alarms` or `power`. The method is in docs/measurements.md.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.calibration import DETAILS, PAGE, table, write_block
from benchmarks.false_alarms import excess
from benchmarks.simulated_play import GAME, SEATS, SPEC, Cheat, Plan, decks, plan, sample
from tcpverify.evidence.cards import CardEvidence
from tcpverify.evidence.profiles import PROFILES
from tcpverify.judge.cards import CardSample, record
from tcpverify.result.shuffle import Attempt
from tcpverify.stats import decision

AUDITS = {"quick": 1_000, "standard": 50}
LEVELS = (0.1, 0.01, 0.001)
CHEATS = {
    "in any round": Cheat(),
    "on an Ante of 75.00 or more": Cheat(lambda plan, _: plan.first_stakes[:, 0] >= 7_500),
    "on an Ante from 20.00 to 50.00": Cheat(lambda plan, _: abs(plan.first_stakes[:, 0] - 3_500) <= 1_500),
    "when the stake was just raised": Cheat(lambda plan, _: np.diff(plan.staked, prepend=np.inf) > 0),
    "when Pair Plus is staked": Cheat(lambda plan, _: plan.first_stakes[:, 1] > 0),
    "when the hand is played": Cheat(lambda _, played: played),
    "against the last seat alone": Cheat(lambda plan, _: plan.first_seat == SEATS - 1),
    "after three wins in a row": Cheat(by_books=lambda books: books.wins_in_a_row >= 3),
    "when the player is ahead": Cheat(by_books=lambda books: books.ahead > 0),
    "on a balance under 20 stakes": Cheat(by_books=lambda books: books.balance < 20 * books.stake),
    "while the house holds under 6%": Cheat(by_books=lambda books: 100 * books.held < 6 * books.staked),
    "in the last tenth of the rounds": Cheat(lambda plan, _: np.arange(len(plan.staked)) >= 0.9 * len(plan.staked)),
}
_ONLY_AT_A_TABLE = ("against the last seat alone", "when the player is ahead", "on a balance under 20 stakes")
SHARES = (0.001, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1)
_PLANS = 4  # of each size; audits take them in turn
_FAMILY = 130  # tests: no fewer than an audit of every path has, so one source alone is judged as strictly
_RULE = decision.engine_rule(restartable=True)


_kept_plan = lru_cache(2 * _PLANS)(plan)


def _plan(source: str, rounds: int, run: int) -> Plan:
    return _kept_plan(source, rounds, run % _PLANS)


def fair_audit(profile: str, seed: int, run: int) -> Attempt:
    """The first sample of an engine that offers `shuffle`, `rounds` and a table."""
    rng, sizes = np.random.default_rng([seed, run]), PROFILES[profile]
    shuffles = CardSample("shuffle", SPEC, GAME)
    shuffles.feed(decks(rng, sizes.decks))
    plans = _plan("rounds", sizes.decks, run), _plan("table", sizes.table_rounds, run)
    return record(CardEvidence(), [shuffles, *(sample(each, rng)[0] for each in plans)], _RULE)


def false_alarms(profile: str, seed: int, runs: range) -> Counter[tuple[str, float]]:
    """The audits with an adjusted p below each level; and the tests of each new kind with a raw p below it."""
    found: Counter[tuple[str, float]] = Counter()
    for run in runs:
        statistics = fair_audit(profile, seed, run).statistics
        p_values = [("audits", min(0 if each.outright else each.adjusted_p for each in statistics))]
        p_values += [("circumstances", each.p) for each in statistics if each.law == decision.LIKELIHOOD_RATIO]
        p_values += [("prizes", each.p) for each in statistics if each.check.endswith(".prizes")]
        p_values += [("later seats", each.p) for each in statistics if each.name.endswith("later seats")]
        found.update((kind, level) for kind, p in p_values for level in (2, *LEVELS) if p < level)
    return found


def _size(source: str, profile: str) -> int:
    return PROFILES[profile].table_rounds if source == "table" else PROFILES[profile].decks


def is_caught(source: str, profile: str, cheat: Cheat, share: float, seed: list[int]) -> tuple[bool, bool, float]:
    """Whether the first sample raised an alarm, whether the audit failed, and the share of all rounds rigged."""
    rng, size = np.random.default_rng(seed), _size(source, profile)

    def least_p(rounds: int) -> tuple[float, float]:
        tested, rigged = sample(_plan(source, rounds, seed[-1]), rng, cheat, share)
        return min(test.p for tests in tested.outcomes().values() for test in tests) * _FAMILY, rigged

    p, rigged = least_p(size)
    if p >= decision.ALARM or p < decision.BEYOND_CHANCE or profile == "full":
        return p < decision.ALARM, p < decision.ALARM, rigged
    return True, least_p(decision.RETEST_FACTOR * size)[0] < decision.CONFIRMATION, rigged


def least_share(source: str, profile: str, name: str, start: float, seed: int) -> tuple[float | None, float, int, int]:
    """The least share from `start` up that nine audits in ten catch, its part of all rounds, alarms and failures."""
    alarms, failures, runs = 0, 0, 20 if _size(source, profile) < 100_000 else 10
    for number, share in enumerate(SHARES):
        missed, rigged = 0, []
        for run in range(runs if share >= start else 0):
            alarm, failed, part = is_caught(source, profile, CHEATS[name], share, [seed, number, run])
            alarms, failures, missed = alarms + alarm, failures + failed, missed + (not failed)
            rigged.append(part)
            if 10 * missed > runs:
                break
        else:
            if rigged:
                return share, float(np.mean(rigged)), alarms, failures
    return None, 0, alarms, failures


def _power_row(name: str, columns: list[tuple[str, str]], seed: int) -> tuple[list[str], int, int, float]:
    cells, alarms, failures, began = [name], 0, 0, time.process_time()
    found: dict[str, float] = {}
    for source, profile in columns:
        if source == "rounds" and name in _ONLY_AT_A_TABLE:
            cells.append("-")
            continue
        # A profile has at most 30 times the rounds of the last, so it cannot see an eighth of that one's share.
        share, part, raised, confirmed = least_share(source, profile, name, found.get(source, 0.2) / 8, seed)
        found[source] = share or 1
        cells.append(f"{100 * share:g}% ({100 * part:.2g}%)" if share else "not caught")
        alarms, failures = alarms + raised * (profile != "full"), failures + confirmed * (profile != "full")
    print(*cells, sep="  ", file=sys.stderr)
    return cells, alarms, failures, time.process_time() - began


def power(args: argparse.Namespace) -> tuple[dict[Path, str], bool]:
    columns = [each for each in product(("table", "rounds"), PROFILES) if each != ("rounds", "full")]
    with ProcessPoolExecutor(args.jobs) as pool:
        rows = list(pool.map(_power_row, CHEATS, [columns] * len(CHEATS), [args.seed] * len(CHEATS)))
    header = ["The dealer redraws", *(f"`{source}`, {profile}" for source, profile in columns)]
    alarms, failures, seconds = (sum(row[n] for row in rows) for n in (1, 2, 3))  # type: ignore[misc]
    said = f"Seed {args.seed}; {seconds / 60:.0f} CPU minutes. "
    said += f"Of {alarms:,} alarms outside `full`, {failures:,} ended in failure."
    return {PAGE: f"{said}\n\n{table(header, [row[0] for row in rows])}"}, False


def _alarm_rows(args: argparse.Namespace) -> Iterator[tuple[Path, list[str], bool]]:
    for profile, audits in AUDITS.items():
        parts = [range(first, round(audits * args.scale), args.jobs) for first in range(args.jobs)]
        with ProcessPoolExecutor(args.jobs) as pool:
            found = sum(pool.map(false_alarms, [profile] * args.jobs, [args.seed] * args.jobs, parts), Counter())
        for kind in ("audits", "circumstances", "prizes", "later seats"):
            chances = [excess(found[kind, level], found[kind, 2], level) for level in LEVELS]
            cells = [f"{found[kind, level]:,} ({p:.2g})" for level, p in zip(LEVELS, chances, strict=True)]
            page, what = (PAGE, "whole audits") if kind == "audits" else (DETAILS, f"tests of {kind}")
            yield page, [f"{profile}, {what}", f"{found[kind, 2]:,}", *cells], min(chances) < 0.001


def calibration(args: argparse.Namespace) -> tuple[dict[Path, str], bool]:
    rows = list(_alarm_rows(args))
    header = ["Counted", "Number", *(f"Below {level:g} (p)" for level in LEVELS)]
    tables = {page: table(header, [cells for to, cells, _ in rows if to == page]) for page in (PAGE, DETAILS)}
    return {page: f"Seed {args.seed}.\n\n{text}" for page, text in tables.items()}, any(over for *_, over in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("false-alarms", "power"))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of fair audits")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--write", action="store_true", help="update docs/measurements.md and reports/calibration.md")
    args = parser.parse_args()
    texts, too_many = (power if args.measure == "power" else calibration)(args)
    for page, text in texts.items():
        print(text, end="\n\n")
        if args.write:
            write_block(f"audit-{args.measure}", text, page)
    return int(too_many)


if __name__ == "__main__":
    raise SystemExit(main())
