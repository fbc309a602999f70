"""What the benchmarks share: CPU time and peak memory."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context


def cpu_seconds(work: Callable[[], object]) -> float:
    """CPU time, which other programs on the machine disturb less than they do the clock."""
    start = time.process_time()
    work()
    return time.process_time() - start


def best_in_turn(rounds: int, *works: Callable[[], object]) -> list[float]:
    """The least CPU time of each. They take turns, so that a busy spell weighs on all alike."""
    timings = [[cpu_seconds(work) for work in works] for _ in range(rounds)]
    return [min(seconds) for seconds in zip(*timings, strict=True)]


def peak_megabytes(work: Callable[[], object]) -> float:
    """The peak resident memory of a new process that does `work`, which must pickle.

    Call it while this process is small: on Linux the new one inherits its peak.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_peak_after, work).result()


def _peak_after(work: Callable[[], object]) -> float:
    work()
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
