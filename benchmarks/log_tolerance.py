"""A log's tolerance and p-values against the exact law of its luck. Exits 1 if one is unsound or too wide.

Run as `python -m benchmarks.log_tolerance`. The method is in docs/measurements.md.
"""

import argparse
import time
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import msgspec
import numpy as np

from benchmarks.calibration import DETAILS, table, write_block
from benchmarks.simulated_logs import Play, simulate
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import LINES, WAGER_OF, WAGERS, wager_label
from tcpverify.oracle.counts import pattern_kind, pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, HAND_COUNT, Array, patterns
from tcpverify.oracle.outcomes import distribution
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game
from tcpverify.result.live import Split
from tcpverify.stats.live_return import WagerReturn
from tcpverify.stats.live_return_law import CONFIDENCE, WagerLaw

WIDEST = 1.25
LEVELS = (1e-2, 1e-4, 1e-6, 1e-9)
MIXED = {500: 50_000, 1_000: 30_000, 2_500: 15_000, 10_000: 5_000}
_POOL = 400_000  # rounds dealt to estimate the law of a shared round
Part = tuple[Array, Array, int]  # a round's wins in whole units, their chances, and the number of such rounds


class Case(NamedTuple):
    hands: dict[int, int]  # by stake
    seats: int = 1  # whose stakes are drawn from the hands', each by itself
    plays_all: bool = False
    promised: bool = True  # to be within WIDEST


OFFERED = ("ante", "pair_plus", "six_card_bonus", "prime")  # by the game of `analysis`
CASES = {
    "100,000 rounds, flat": Case({500: 100_000}),
    "1,000,000 rounds, flat": Case({500: 1_000_000}),
    "100,000 rounds, stakes of 5, 10, 25 and 100": Case(MIXED),
    "100,000 rounds, 41 stakes from 10 to 20": Case(dict.fromkeys(range(1_000, 2_001, 25), 2_440)),
    "100,000 rounds at 1 to 25, but 1 in 200 at 500": Case({100: 50_000, 500: 45_000, 2_500: 4_500, 50_000: 500}),
    "100,000 rounds, every hand played": Case({400: 100_000}, plays_all=True),
    "100,000 rounds of seven seats, flat": Case({500: 700_000}, 7),
    "100,000 rounds of seven seats, each at 5, 10, 25 or 100": Case(
        {stake: 7 * hands for stake, hands in MIXED.items()}, 7, promised=False
    ),
    "1,000 rounds, flat": Case({500: 1_000}, promised=False),
    "100 rounds, flat": Case({500: 100}, promised=False),
    "30 rounds, flat": Case({500: 30}, promised=False),
    "1,000 rounds at 1, and one at 500": Case({100: 1_000, 50_000: 1}, promised=False),
}


@cache
def analysis() -> Analysis:
    """`six-card-royal`, with Prime added."""
    spec = load_spec("six-card-royal").spec
    pays = spec.pays | {"prime": {"three_cards": 3, "six_cards": 4}}
    return Analysis(Game.of(msgspec.structs.replace(spec, pays=pays)))


@cache
def law_of(wager: str) -> WagerLaw:
    return WagerLaw(analysis(), wager)


def convolved(parts: list[Part]) -> tuple[Array, Array]:
    """Every total less the mean, and its chance: one plain transform over the whole lattice, with no blur."""
    mean = sum(count * wins @ chances for wins, chances, count in parts)
    variance = sum(count * (wins - wins @ chances) ** 2 @ chances for wins, chances, count in parts)
    below = int(10 * variance**0.5)
    size = 1 << int(2 * below + 6 * max(np.abs(wins).max() for wins, _, _ in parts)).bit_length()
    transform = np.ones(size // 2 + 1, complex)
    for wins, chances, count in parts:
        transform *= np.fft.rfft(np.bincount(wins % size, chances, size)) ** count
    first = int(mean) - below
    return first + np.arange(size) - mean, np.roll(np.fft.irfft(transform, size), -first)


@cache
def _shared_wins(seats: int, rounds: int) -> Array:
    """[round, seat, wager]: the wins of stakes of 1, from real deals of one deck."""
    due = simulate(analysis(), Play(rounds, (1, 1, 1, 1), seats=seats), np.random.default_rng(0)).due // 100
    wins = [due[:, [WAGER_OF[line] == wager for line in LINES]].sum(axis=1).astype(np.int16) for wager in WAGERS]
    return np.stack(wins, axis=1).reshape(rounds, seats, -1)


def _hands(wager: str, case: Case, pool: int) -> Iterator[Part]:
    """In minor units."""
    played, cap = analysis(), analysis().game.cap
    if case.seats > 1:
        wins, hands = _shared_wins(case.seats, pool)[..., list(WAGERS).index(wager)], sum(case.hands.values())
        stakes = np.random.default_rng(0).choice(
            list(case.hands), wins.shape, p=[n / hands for n in case.hands.values()]
        )
        # A stake drawn by chance would add the spread of its designed win, which is no part of luck.
        luck = (np.minimum(wins * stakes, cap) - stakes * wins.mean()).sum(axis=1)
        yield np.rint(luck / 100).astype(np.int64) * 100, np.full(pool, 1 / pool), hands // case.seats
        return
    for stake, count in case.hands.items():
        if case.plays_all and wager == "ante":
            pays = sum(played.game.pays[line] for line in LINES if WAGER_OF[line] == wager)
            regret = np.maximum(played.if_folded - played.if_played, 0) / DEALER_HANDS
            wins = np.rint((pays[played.game.category[pattern_kind()]] + regret[:, None]) * stake / 4).astype(np.int64)
            yield 4 * wins.ravel(), (played.endings * pattern_size()[:, None]).ravel() / DEAL_COUNT, count
        else:
            odds, deals = np.array(list(distribution(played, wager).items())).T
            yield np.minimum(odds * stake, cap), deals / DEAL_COUNT, count


def stated(wager: str, case: Case, luck: float | None = None) -> Split:
    """What a log of these hands says overall, if it had this luck."""
    stakes = np.repeat(list(case.hands), list(case.hands.values()))
    player = np.random.default_rng(0).integers(HAND_COUNT, size=len(stakes))
    folded = ~analysis().best_play[patterns()[1]][player] & (not case.plays_all)
    deals, due, none = Deals(player, player, np.empty((len(stakes), 0)), folded), np.zeros_like(stakes), stakes[:0]

    def overall() -> Split:
        tally = WagerReturn(law_of(wager))
        tally.feed(deals, stakes, due, (none, none), np.full(len(stakes), case.seats), {})
        return tally.finish().overall

    if luck is not None:
        due[0] = round(luck - Fraction(overall().luck))
    return overall()


def compared(wager: str, case: Case, levels: tuple[float, ...] = LEVELS, pool: int = _POOL) -> tuple[float, ...]:
    """The tolerance's width over the exact one, the chance of leaving it, and the least p over its true chance."""
    parts = list(_hands(wager, case, pool))
    unit = int(np.gcd.reduce(np.concatenate([wins for wins, _, _ in parts])))
    luck, chances = convolved([(wins // unit, chances, count) for wins, chances, count in parts])
    luck, below, above = luck * unit, chances.cumsum(), chances[::-1].cumsum()[::-1]

    def ends(level: float) -> tuple[int, int]:
        return int(np.argmax(below > level / 2)), int(np.argmax(above <= level / 2)) - 1

    split, (low, high) = stated(wager, case), ends(1 - CONFIDENCE)
    outside = chances[(luck < split.luck_low) | (luck > split.luck_high)].sum()
    tried = [(luck[at], tail[at]) for level in levels for at, tail in zip(ends(level), (below, above), strict=True)]
    soundness = min((stated(wager, case, amount).p / (2 * tail) for amount, tail in tried), default=np.inf)
    return (split.luck_high - split.luck_low) / (luck[high] - luck[low]), max(0.0, outside), soundness


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="update docs/measurements.md and reports/calibration.md")
    options, rows, cells, failed = parser.parse_args(), [], [], False
    for words, case in CASES.items():
        found = [compared(wager, case) for wager in OFFERED]
        rows.append([words, *(f"{width:.2f} ({outside:.2%})" for width, outside, _ in found)])
        cells += found
        failed |= any(outside > 1 - CONFIDENCE or (case.promised and width > WIDEST) for width, outside, _ in found)
    text = table(["Log", *map(wager_label, OFFERED)], rows)
    widths, chances, soundness = zip(*cells, strict=True)
    least = min(soundness)
    summary = (
        f"The tolerance was {min(widths):.2f} to {max(widths):.2f} times as wide as the exact 99% range, "
        f"and the chance of leaving it was at most {max(chances):.2%}.\n"
        f"At true chances from 10⁻² to 10⁻⁹, on either side, no p-value was under {least:.1f} times its chance."
    )
    print(f"{text}\n\n{summary}\n\n{time.process_time():.0f} CPU seconds.")
    if options.write:
        write_block("width", summary)
        write_block("width", text, DETAILS)
    return int(failed or least < 1)


if __name__ == "__main__":
    raise SystemExit(main())
