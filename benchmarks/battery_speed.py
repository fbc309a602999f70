"""The shuffle battery's CPU time and memory, beside what NumPy needs to make the same decks.

Run as `python -m benchmarks.battery_speed`.
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import best_in_turn, peak_megabytes
from tcpverify.oracle.hands import Array
from tcpverify.stats.batteries import OrderedBattery

TIMED_DECKS = 300_000
WEIGHED_DECKS = (3_000_000, 30_000_000)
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


def speed() -> None:
    chunks = list(fair_chunks(TIMED_DECKS))
    making, testing = best_in_turn(9, partial(only_make, TIMED_DECKS), lambda: run_battery(iter(chunks)))
    print(f"| {TIMED_DECKS:,} | CPU | {testing:.2f} s | {making:.2f} s |")


def memory(decks: int) -> None:
    testing, making = (peak_megabytes(partial(work, decks)) for work in (make_and_test, only_make))
    print(f"| {decks:,} | Peak memory | {testing:.0f} MB | {making:.0f} MB |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed-only", action="store_true", help="skip memory, which takes over a minute")
    weighed = () if parser.parse_args().speed_only else WEIGHED_DECKS
    print("| Decks | Measure | Tests | Baseline |\n|--:|---|--:|--:|")
    for size in weighed:  # first, while this process is small
        memory(size)
    speed()
