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
_NEAR_PIDS = 32  # the engine may be a child of the program that was started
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


def as_array(seeds: Seeds) -> Array:
    return np.arange(seeds.start, seeds.stop, dtype=np.uint64) if isinstance(seeds, range) else seeds


def _since_year_one(ticks: range) -> range:
    return range(ticks.start + _TICKS_TO_1970, ticks.stop + _TICKS_TO_1970)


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
    Clock("the time as a float", 200, as_seeds=_hashed_floats),
    Clock("the time in .NET's ticks", 100, as_seeds=_since_year_one),
    Clock("the time in nanoseconds", 1),
    Clock("the uptime in nanoseconds", 1, since_boot=True),
)


def _fixed(source: str, usual: bool, seeds: Seeds) -> Seeding:
    return Seeding(source, usual, lambda window: len(seeds), lambda window: seeds)


def _of_a_clock(clock: Clock, source: str, usual: bool, more: int, seeds: Callable[[range], Seeds]) -> Seeding:
    return Seeding(
        source, usual, lambda window: len(clock.ticks(window)) + more, lambda window: seeds(clock.ticks(window)), clock
    )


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
    """The likeliest first, as a seed that two of them give is put down to the first."""
    yield _fixed("a number below 128", True, range(128))
    yield _fixed("a well-known constant", True, np.array(_FAVOURITES, np.uint64))
    yield from (_of_a_clock(clock, clock.name, clock.usual, 0, clock.as_seeds) for clock in _CLOCKS)
    if pid is not None:
        pids = range(pid, pid + _NEAR_PIDS)
        yield _fixed("the process id", True, pids)
        for clock in (_SECONDS, _MILLISECONDS):
            mixed = partial(_mixed, pids, clock is _SECONDS)
            yield _of_a_clock(clock, f"{clock.name} and the process id", True, _NEAR_PIDS, mixed)
    for limit in (_NEAR_PIDS, 2**15, 2**22):  # of a process id: in a container, by tradition, and on Linux today
        source = f"a number within {limit:,} of the time in seconds"
        yield _of_a_clock(_SECONDS, source, limit == _NEAR_PIDS, 2 * limit, partial(_with_any_pid, limit))
    yield from (_fixed(f"a number below {limit:,}", False, range(limit)) for limit in (2**10, 2**15, 2**22))
