"""The shuffle battery's CPU time and memory, beside what NumPy needs to make the same decks.

Run as `python -m benchmarks.battery_speed`. Exits with 1 if a goal is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import best_in_turn, peak_megabytes
from tcpverify.oracle.hands import Array
from tcpverify.stats.batteries import OrderedBattery

TIMED_DECKS, MOST_RATIO = 300_000, 1.5
MOST_MEGABYTES = {3_000_000: 400, 30_000_000: 1_000}
CHUNK = 20_000


def fair_chunks(decks: int) -> Iterator[Array]:
    rng, packs = np.random.default_rng(), np.tile(np.arange(52, dtype=np.uint8), (CHUNK, 1))
    for _ in range(decks // CHUNK):
        yield rng.permuted(packs, axis=1)


def only_make(decks: int) -> None:
    for _ in fair_chunks(decks):
        pass


def run_battery(chunks: Iterator[Array]) -> None:
    battery = OrderedBattery()
    for chunk in chunks:
        battery.feed(chunk)
    for outcomes in battery.finish().values():
        for outcome in outcomes:
            if outcome.outright:
                raise RuntimeError(f"Fair decks failed outright: {outcome.outright}")


def make_and_test(decks: int) -> None:
    run_battery(fair_chunks(decks))


def speed() -> bool:
    chunks = list(fair_chunks(TIMED_DECKS))
    making, testing = best_in_turn(9, partial(only_make, TIMED_DECKS), lambda: run_battery(iter(chunks)))
    print(
        f"{TIMED_DECKS:,} decks: every test {testing:.3f} s, Generator.permuted {making:.3f} s; "
        f"ratio {testing / making:.2f}, goal {MOST_RATIO}"
    )
    return testing / making <= MOST_RATIO


def memory(decks: int, goal: int) -> bool:
    testing, making = (peak_megabytes(partial(work, decks)) for work in (make_and_test, only_make))
    print(f"{decks:,} decks: peak {testing:.0f} MB, only making them {making:.0f} MB; goal {goal:,}", flush=True)
    return testing < goal


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed-only", action="store_true", help="skip memory, which takes over a minute")
    goals = {} if parser.parse_args().speed_only else MOST_MEGABYTES
    met = [*(memory(decks, goal) for decks, goal in goals.items()), speed()]
    sys.exit(0 if all(met) else 1)
