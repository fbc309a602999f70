"""The seeds that programs take: small numbers, and clocks with or without the process id."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.openings import Window
from tcpverify.oracle.hands import Array

_FAVOURITES = [1234, 1337, 4711, 5489, 9999, 12_345, 31_337, 54_321, 123_456, 1_234_567, 12_345_678, 123_456_789]
_FAVOURITES += [*range(1970, 2050), 987_654_321, 1_234_567_890, 0xC0FFEE, 0x12345678, 0xCAFEBABE, 0xDEADBEEF]
_LAG = 20_000_000  # nanoseconds by which a coarse clock may be behind
_NEAR_PIDS, _FAR_PIDS = 32, 1_024  # the engine may be a child of the program that was started
_TICKS_TO_1970 = 621_355_968 * 10**9

Seeds = range | Array


class Clock(NamedTuple):
    name: str
    tick: int  # in nanoseconds
    usual: bool = False
    since_boot: bool = False
    as_seeds: Callable[[range], Seeds] = lambda ticks: ticks

    def ticks(self, window: Window) -> range:
        first, last = window.opened.earlier(_LAG * self.usual)[self.since_boot], window.closed[self.since_boot]
        return range(first // self.tick, last // self.tick + 1)


class Seeding(NamedTuple):
    source: str  # "the time in seconds"
    usual: bool  # so it is searched in every profile
    size: Callable[[Window], int]  # at most
    seeds: Callable[[Window], Seeds]
    clock: Clock | None = None
    reach: str = ""  # which of its kind: "below 1,024"


def as_array(seeds: Seeds) -> Array:
    return np.arange(seeds.start, seeds.stop, dtype=np.uint64) if isinstance(seeds, range) else seeds


def _since_year_one(ticks: range) -> range:
    return range(ticks.start + _TICKS_TO_1970, ticks.stop + _TICKS_TO_1970)


def _within_the_second(ticks: range) -> Array:
    return as_array(ticks) % np.uint64(1_000_000)


def _hashed_floats(ticks: range) -> Array:
    """Python seeds with a float's hash. For today's time, that is its steps of 2 ** -22 s, turned within 61 bits."""
    steps = np.arange((ticks.start * 200 << 22) // 10**9, (ticks.stop * 200 << 22) // 10**9 + 2, dtype=np.uint64)
    return np.asarray(steps >> 22 | (steps & (1 << 22) - 1) << 39)


_SECONDS, _MILLISECONDS = Clock("the time in seconds", 10**9, True), Clock("the time in milliseconds", 10**6, True)
_CLOCKS = (
    _SECONDS,
    _MILLISECONDS,
    Clock("the uptime in milliseconds", 10**6, True, since_boot=True),
    Clock("the time in microseconds", 1_000),
    Clock("the microsecond within the second", 1_000, as_seeds=_within_the_second),
    Clock("the time as a float", 200, as_seeds=_hashed_floats),
    Clock("the time in .NET's ticks", 100, as_seeds=_since_year_one),
    Clock("the time in nanoseconds", 1),
    Clock("the uptime in nanoseconds", 1, since_boot=True),
)


def _fixed(source: str, usual: bool, seeds: Seeds, reach: str = "") -> Seeding:
    return Seeding(source, usual, lambda window: len(seeds), lambda window: seeds, None, reach)


def _of_a_clock(clock: Clock) -> Seeding:
    def seeds(window: Window) -> Seeds:
        return clock.as_seeds(clock.ticks(window))

    return Seeding(clock.name, clock.usual, lambda window: len(clock.ticks(window)), seeds, clock)


def _with_pids(clock: Clock, more: int, join: Callable[[range], Seeds], usual: bool, reach: str) -> Seeding:
    """`join` makes about so many more seeds than there are ticks."""
    alone = _of_a_clock(clock._replace(as_seeds=join))
    source = f"{clock.name} with a process id"
    return Seeding(source, usual, lambda window: alone.size(window) + more, alone.seeds, clock, reach)


def _added(pids: range, ticks: range) -> range:
    return range(ticks.start + pids.start, ticks.stop + pids.stop - 1)


def _mixed(pids: range, every_way: bool, ticks: range) -> Array:
    clock, pid = as_array(ticks)[:, None], as_array(pids)
    others = [clock * pid, clock ^ pid << 16] * every_way
    return np.concatenate([each.ravel() for each in (as_array(_added(pids, ticks)), clock ^ pid, *others)])


def _with_any_pid(limit: int, ticks: range) -> range:
    """Whether it is added, or joined by exclusive or."""
    return range(max(0, ticks.start - limit), ticks.stop + limit)


def seedings(pid: int | None) -> Iterator[Seeding]:
    """The likeliest first, as a seed that two of them give is put down to the first. Of one kind, the fewest first."""
    small = "a small or well-known number"
    yield _fixed(small, True, np.array([*range(128), *_FAVOURITES], np.uint64), "below 128")
    yield from map(_of_a_clock, _CLOCKS)
    yield _with_pids(_SECONDS, 2 * _NEAR_PIDS, partial(_with_any_pid, _NEAR_PIDS), True, f"below {_NEAR_PIDS}")
    if pid is not None:
        near, far = range(pid, pid + _NEAR_PIDS), range(pid, pid + _FAR_PIDS)
        reach = "within {:,} of the engine's".format
        yield _fixed("a process id", True, near, reach(_NEAR_PIDS))
        for clock in (_SECONDS, _MILLISECONDS):
            yield _with_pids(clock, _NEAR_PIDS, partial(_mixed, near, clock is _SECONDS), True, reach(_NEAR_PIDS))
        yield _with_pids(_SECONDS, 2 * _FAR_PIDS, partial(_mixed, far, False), False, reach(_FAR_PIDS))
    for limit in (2**15, 2**22):  # of a process id, by tradition and on Linux today
        yield _with_pids(_SECONDS, 2 * limit, partial(_with_any_pid, limit), False, f"below {limit:,}")
    yield from (_fixed(small, False, range(limit), f"below {limit:,}") for limit in (2**10, 2**15, 2**22))
