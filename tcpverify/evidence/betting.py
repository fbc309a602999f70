"""The bets that the audit may place: within the spec's limits and the engine's."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tcpverify.evidence.offer import Hello, Stakes
from tcpverify.game.figures import money
from tcpverify.game.spec import Limits, Spec
from tcpverify.game.values import MAX_STAKE
from tcpverify.game.wagers import WAGERS, Bet, Decision

# Casino chips, and the small stacks of them that players bet, from 0.01 to 250,000.00.
_CHIPS = sorted({face * 10**power for face in (1, 2, 3, 4, 5, 15, 25, 75) for power in range(7)})


@dataclass(frozen=True)
class Betting:
    amounts: range
    wagers: tuple[str, ...]  # those of the spec that can be put to the engine
    side_bets_need_ante: bool
    cap_edges: tuple[int, ...] = ()  # the largest stake that each prize takes without meeting the cap
    equal_to_ante: tuple[str, ...] = ()  # the side bets that must match an Ante beside them

    @classmethod
    def allowed(cls, spec: Spec, hello: Hello) -> "Betting":
        least, step = hello.stakes.min, hello.stakes.step
        least += max(0, -(-((spec.limits.min or 0) - least) // step)) * step
        most = min(hello.stakes.max, spec.limits.max or MAX_STAKE, MAX_STAKE)
        amounts = range(least, most + 1, step)
        need_ante = spec.rules.side_bets_need_ante
        usable = amounts and ("ante" in hello.wagers or not need_ante)
        cap, prizes = spec.limits.max_payout, {odds for table in spec.pays.values() for odds in table.values()}
        edges = tuple(cap // odds for odds in sorted(prizes) if cap and odds)
        wagers = tuple(wager for wager in spec.wagers if usable and wager in hello.wagers)
        return cls(amounts, wagers, need_ante, edges, tuple(wager for wager in spec.equal_to_ante if wager in wagers))

    @classmethod
    def of(cls, spec: Spec) -> "Betting":
        """All that the spec allows."""
        return cls.allowed(spec, Hello(wagers=spec.wagers, stakes=Stakes(1, MAX_STAKE)))

    def shortfall(self, limits: Limits) -> str:
        """Why these stakes cannot stand for all that the limits allow, or nothing if they can."""
        least, most = self.amounts[0], self.amounts[-1]
        # A coarse step may keep the engine just off a limit.
        ends = (("down", limits.min, least), ("up", limits.max, most))
        missed = [
            f"{way} to {money(limit)}"
            for way, limit, end in ends
            if limit and abs(limit - end) > min(self.amounts.step - 1, limit // 20)
        ]
        offered = f"stakes from {money(least)} to {money(most)}" if least < most else f"a stake of {money(least)}"
        if not missed and limits.max and least < most and self.amounts.step > least:  # twice the least is left out
            missed, offered = ["between the limits"], f"steps of {money(self.amounts.step)}"
        return f"The rules allow stakes {' and '.join(missed)}, and the engine offers only {offered}." if missed else ""

    def legal(self, stakes: dict[str, int]) -> dict[str, int]:
        """The stakes, with each side bet that must equal the Ante made to."""
        return stakes | {wager: stakes["ante"] for wager in self.equal_to_ante if wager in stakes and "ante" in stakes}

    def nearest(self, amount: int) -> int:
        return self.amounts[min(max(0, (amount - self.amounts[0]) // self.amounts.step), len(self.amounts) - 1)]

    @property
    def chips(self) -> list[int]:
        """The usual chip values that may be staked."""
        return [chip for chip in _CHIPS if chip in self.amounts]

    @property
    def usual(self) -> dict[str, int]:
        """An everyday stake for each wager. One tied to the Ante keeps that stake alone too, so its wins compare."""
        scale = 1
        while WAGERS["ante"].usual_stake * scale < max(self.amounts[0], self.amounts.step * 5):
            scale *= 10
        stakes = {wager: self.nearest(WAGERS[wager].usual_stake * scale) for wager in self.wagers}
        if len(set(stakes.values())) < len(stakes):  # a narrow range: spread them over it
            last, parts = len(self.amounts) - 1, 2 * len(WAGERS) - 1
            stakes = {wager: self.amounts[last * (parts - 2 * n) // parts] for n, wager in enumerate(self.wagers)}
        return self.legal(stakes)

    @property
    def wager_sets(self) -> list[tuple[str, ...]]:
        """Every set of wagers that may be placed together, the smallest first."""
        sets = (each for size in range(len(self.wagers)) for each in combinations(self.wagers, size + 1))
        return [each for each in sets if "ante" in each or not self.side_bets_need_ante]

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return ("play", "fold") if "ante" in self.wagers else ("play",)

    def on(self, wagers: tuple[str, ...], decision: Decision = "play") -> Bet:
        return Bet.of({wager: stake for wager, stake in self.usual.items() if wager in wagers}, decision)

    def together(self, decision: Decision = "play") -> Bet:
        return self.on(self.wagers, decision)

    def alone(self, wager: str, decision: Decision = "play") -> Bet:
        """The wager by itself, or beside only the Ante where it needs one."""
        return self.on(("ante", wager) if self.side_bets_need_ante else (wager,), decision)

    def varied(self, rng: np.random.Generator, count: int) -> list[dict[str, int]]:
        """Stakes at the range's ends, chip values and simple ratios, where arithmetic breaks, and `count` between."""
        least, most, step = self.amounts[0], self.amounts[-1], self.amounts.step
        edges = [10**power for power in range(13)] + [2**power for power in (7, 8, 15, 16, 24, 31, 32)]
        near_edges = [edge + offset for edge in (*edges, *self.cap_edges) for offset in (-step, 0, step)]
        # One from each band, evenly on a log scale, so that no range of stakes goes untried.
        between = [int(least * (most / least) ** ((band + rng.random()) / count)) for band in range(count)]
        amounts = sorted(set(map(self.nearest, (least, least + step, most - step, most, *near_edges, *between))))
        columns = [rng.permutation(amounts).tolist() for _ in self.wagers]
        unequal = [dict(zip(self.wagers, row, strict=True)) for row in zip(*columns, strict=True)]
        equal = [dict.fromkeys(self.wagers, stake) for stake in (least, most, *self.chips)]
        (first, unit), *sides = self.usual.items()
        ratios = [
            {first: self.nearest(one * unit)} | dict.fromkeys(dict(sides), self.nearest(other * unit))
            for times in (2, 3, 5, 10)
            for one, other in ((1, times), (times, 1))
        ]
        return [self.legal(stakes) for stakes in (self.usual, *equal, *ratios, *unequal)]
