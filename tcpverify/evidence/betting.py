"""The bets that the audit may place: within the spec's limits and the engine's."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import gcd, lcm

import numpy as np

from tcpverify.evidence.offer import Hello, Stakes
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_STAKE
from tcpverify.game.wagers import WAGERS, Bet, Decision, label

# Casino chips, and the small stacks of them that players bet, from 0.01 to 250,000.00.
_CHIPS = sorted({face * 10**power for face in (1, 2, 3, 4, 5, 15, 25, 75) for power in range(7)})
_MOST_SEARCHED = 4_000  # stakes, for those whose wins are awkward to round


def common(one: range, other: range) -> range:
    """The amounts that are in both."""
    shared, step = gcd(one.step, other.step), lcm(one.step, other.step)
    apart, misfit = divmod(other.start - one.start, shared)
    if misfit:
        return range(0)
    meeting = one.start + one.step * apart * pow(one.step // shared, -1, other.step // shared)
    least = max(one.start, other.start)
    return range(least + (meeting - least) % step, min(one.stop, other.stop), step)


def snapped(amount: int, amounts: range) -> int:
    """The greatest of the amounts that is no more than this one, or else the least."""
    return amounts[min(max(0, (amount - amounts[0]) // amounts.step), len(amounts) - 1)]


@dataclass(frozen=True)
class Betting:
    spec: Spec = field(hash=False)
    ranges: Mapping[str, range] = field(hash=False)  # the stakes on each wager of the spec; they may be none
    wagers: tuple[str, ...]  # those of the spec that can be put to the engine

    @classmethod
    def allowed(cls, spec: Spec, hello: Hello) -> "Betting":
        """With no rule for rounding, only stakes that win whole amounts. A fixed stake need not be one of `hello`'s."""
        offered, ranges = range(hello.stakes.min, hello.stakes.max + 1, hello.stakes.step), {}
        for wager in spec.wagers:
            rule = spec.stake_rule(wager)
            lawful = spec.stakes_between(wager, rule.least or 1, rule.most or MAX_STAKE)
            ranges[wager] = lawful if rule.fixed else common(lawful, offered)
        taken = [wager for wager in spec.wagers if ranges[wager] and wager in hello.wagers]
        for wager in taken[1:] if "ante" in taken else ():
            if wager in spec.equal_to_ante and not common(ranges["ante"], ranges[wager]):
                taken.remove(wager)
        for wager in list(taken):  # each needs only earlier ones
            if (needs := spec.stake_rule(wager).needs) and not set(needs) & set(taken):
                taken.remove(wager)
        return cls(spec, ranges, tuple(taken))

    @classmethod
    def of(cls, spec: Spec) -> "Betting":
        """All that the spec allows."""
        return cls.allowed(spec, Hello(wagers=spec.wagers, stakes=Stakes(1, MAX_STAKE)))

    # Stakes

    @cached_property
    def equal_to_ante(self) -> tuple[str, ...]:
        """The side bets that must match an Ante beside them."""
        return tuple(wager for wager in self.spec.equal_to_ante if wager in self.wagers)

    def least(self, wager: str) -> int:
        return self.ranges[wager][0]

    def most(self, wager: str) -> int:
        return self.ranges[wager][-1]

    @property
    def greatest(self) -> int:
        """The most that any wager takes."""
        return max(map(self.most, self.wagers), default=0)

    def nearest(self, amount: int, wager: str) -> int:
        return snapped(amount, self.ranges[wager])

    def chips_on(self, wager: str) -> list[int]:
        """The usual chip values that may be staked."""
        return [chip for chip in _CHIPS if chip in self.ranges[wager]]

    @property
    def chips(self) -> list[int]:
        """Those that some wager takes."""
        return sorted({chip for wager in self.wagers for chip in self.chips_on(wager)})

    def legal(self, stakes: Mapping[str, int]) -> dict[str, int]:
        """The nearest stakes that may be placed: each in its range, and equal to the Ante where it must be."""
        near = {wager: snapped(stake, self.ranges[wager]) for wager, stake in stakes.items()}
        if "ante" in stakes and (tied := [wager for wager in self.equal_to_ante if wager in stakes]):
            shared = self.ranges["ante"]
            for wager in tied:
                shared = common(shared, self.ranges[wager]) or shared
            near |= dict.fromkeys(["ante", *tied], snapped(stakes["ante"], shared))
        return near

    def at_the_top(self, wagers: Collection[str]) -> dict[str, int]:
        return self.legal(dict.fromkeys(wagers, MAX_STAKE))

    def takes(self, stakes: Mapping[str, int]) -> bool:
        """Whether these bets on one hand are lawful for both the spec and the engine."""
        return self.go_together(stakes) and self.legal(stakes) == stakes

    def shortfall(self) -> str:
        """Why these stakes cannot stand for all that the limits allow, or nothing if they can."""
        reasons = {wager: self._shortfall(wager) for wager in self.wagers}
        if len(set(reasons.values())) == 1:
            return next(iter(reasons.values()))
        return " ".join(f"{label(wager)}: {reason}" for wager, reason in reasons.items() if reason)

    def _shortfall(self, wager: str) -> str:
        amounts, rule, lawful = self.ranges[wager], self.spec.stake_rule(wager), Betting.of(self.spec).ranges[wager]
        least, most = amounts[0], amounts[-1]
        # A coarse step may keep the engine just off a limit.
        ends = (("down", rule.least and lawful[0], least), ("up", rule.most and lawful[-1], most))
        missed = [
            f"{way} to {money(limit)}"
            for way, limit, end in ends
            if limit and abs(limit - end) > min(amounts.step - 1, limit // 20)
        ]
        offered = f"stakes from {money(least)} to {money(most)}" if least < most else f"a stake of {money(least)}"
        if not missed and rule.most and least < most and amounts.step > least:  # twice the least is left out
            missed, offered = ["between the limits"], f"steps of {money(amounts.step)}"
        return f"The rules allow stakes {' and '.join(missed)}, and the engine offers only {offered}." if missed else ""

    @cached_property
    def usual(self) -> dict[str, int]:
        """An everyday stake for each wager. One tied to the Ante keeps that stake alone too, so its wins compare."""
        plain = {wager: self._plain(wager) for wager in self.wagers}
        stakes = {}
        for wager, amounts in plain.items():
            scale = 1
            while WAGERS["ante"].usual_stake * scale < max(amounts[0], amounts.step * 5):
                scale *= 10
            stakes[wager] = snapped(WAGERS[wager].usual_stake * scale, amounts)
        free = [wager for wager, amounts in plain.items() if len(amounts) > 1]
        if len({stakes[wager] for wager in free}) < len(free):  # a narrow range: spread them over it
            parts = max(7, 2 * len(free) - 1)
            stakes |= {w: plain[w][(len(plain[w]) - 1) * (parts - 2 * n) // parts] for n, w in enumerate(free)}
        return self.legal(stakes)

    def _plain(self, wager: str) -> range:
        """The stakes at which the wager returns what is stated, if there are any: unrounded, or the least."""
        amounts, step = self.ranges[wager], self.spec.whole_step(wager)
        if self.spec.has_fixed_prize(wager):
            return amounts[:1]
        unrounded = range(0, MAX_STAKE + 1, step * self.spec.rules.rounding_unit)
        return common(amounts, unrounded) or amounts if step > 1 else amounts

    # Sets of wagers

    def needs(self, wager: str) -> tuple[str, ...]:
        """One of these must be beside it, if there are any."""
        return tuple(each for each in self.spec.stake_rule(wager).needs if each in self.wagers)

    def go_together(self, wagers: Collection[str]) -> bool:
        """Whether just these wagers may be placed on one hand."""
        offered = bool(wagers) and set(wagers) <= set(self.wagers)
        return offered and all(not set(needs).isdisjoint(wagers) for needs in map(self.needs, wagers) if needs)

    @cached_property
    def wager_sets(self) -> list[tuple[str, ...]]:
        """Every set of wagers that may be placed together, the smallest first."""
        sets = (each for size in range(len(self.wagers)) for each in combinations(self.wagers, size + 1))
        return list(filter(self.go_together, sets))

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return ("play", "fold") if "ante" in self.wagers else ("play",)

    def on(self, wagers: tuple[str, ...], decision: Decision = "play") -> Bet:
        return Bet.of({wager: stake for wager, stake in self.usual.items() if wager in wagers}, decision)

    def together(self, decision: Decision = "play") -> Bet:
        return self.on(self.wagers, decision)

    def alone(self, wager: str, decision: Decision = "play") -> Bet:
        """The wager by itself, or beside only the first of those that it needs."""
        return self.on((*self.needs(wager)[:1], wager), decision)

    # Stakes that try an engine's arithmetic

    def varied(self, rng: np.random.Generator, count: int) -> list[dict[str, int]]:
        """Stakes at the ranges' ends, chip values and simple ratios, where arithmetic breaks, and `count` between."""
        bands = [(band + rng.random()) / count for band in range(count)]
        columns = [rng.permutation(self._telling(wager, bands)) for wager in self.wagers]
        rows = zip(*(np.resize(each, max(map(len, columns))).tolist() for each in columns), strict=True)
        unequal = [dict(zip(self.wagers, row, strict=True)) for row in rows]
        equal = [dict.fromkeys(self.wagers, stake) for stake in (1, MAX_STAKE, *self.chips)]
        (first, unit), *sides = self.usual.items()
        ratios = [
            {first: one * unit} | dict.fromkeys(dict(sides), other * unit)
            for times in (2, 3, 5, 10)
            for one, other in ((1, times), (times, 1))
        ]
        return [self.legal(stakes) for stakes in (self.usual, *equal, *ratios, *unequal)]

    def _telling(self, wager: str, bands: list[float]) -> list[int]:
        amounts, limits = self.ranges[wager], self.spec.limits
        least, most, step = amounts[0], amounts[-1], amounts.step
        edges = [10**power for power in range(13)] + [2**power for power in (7, 8, 15, 16, 24, 31, 32)]
        odds = [prize.odds for each in self.spec.wagers for prize in self.spec.prizes_on(each) if prize.odds > 0]
        edges += [cap // each for cap in (limits.max_payout, limits.max_hand_payout) if cap for each in odds]
        near_edges = [edge + offset for edge in edges for offset in (-step, 0, step)]
        # One from each band, evenly on a log scale, so that no range of stakes goes untried.
        between = [int(least * (most / least) ** band) for band in bands]
        found = (least, least + step, most - step, most, *near_edges, *between)
        return sorted({snapped(amount, amounts) for amount in found})

    def awkward(self, wager: str) -> Iterator[int]:
        """Stakes at which ways of rounding part: a win just off a whole unit, just off a half, and on a half."""
        if not (rounding := self.spec.rounding):
            return
        amounts = self.ranges[wager]
        for odds in {prize.odds for prize in self.spec.prizes_on(wager) if prize.odds.denominator > 1}:
            # Over two units, as a half may go to the even one; and at both ends, as large wins lose digits in a float.
            for some in (amounts[:_MOST_SEARCHED], amounts[::-1][:_MOST_SEARCHED]):
                left = {Fraction(stake * odds, rounding.unit) % 2: stake for stake in some[::-1]}
                for edge in (Fraction(halves, 2) for halves in range(5)):
                    below, above = [each for each in left if each < edge], [each for each in left if each > edge]
                    near = (max(below, default=None), edge, min(above, default=None))
                    yield from (left[each] for each in near if each is not None and each in left)
