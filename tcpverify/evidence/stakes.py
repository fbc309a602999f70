"""The bets that the audit may place: within the spec's limits and the engine's."""

from dataclasses import dataclass

from numpy.random import Generator

from tcpverify.engines.messages import Hello
from tcpverify.game.spec import Spec
from tcpverify.game.terms import WAGERS, Decision, Terms
from tcpverify.game.values import MAX_STAKE

# Round, so that rounding faults stay out of the other checks; unequal and in no small ratio,
# so that a total shows which wager it came from.
_USUAL = dict(zip(WAGERS, (500, 700, 1100, 1300), strict=True))


@dataclass(frozen=True)
class Betting:
    amounts: range
    wagers: tuple[str, ...]  # those of the spec that can be put to the engine
    side_bets_need_ante: bool
    cap_edges: tuple[int, ...] = ()  # the largest stake that each prize takes without meeting the cap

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
        return cls(amounts, tuple(w for w in spec.wagers if usable and w in hello.wagers), need_ante, edges)

    def nearest(self, amount: int) -> int:
        return self.amounts[min(max(0, (amount - self.amounts[0]) // self.amounts.step), len(self.amounts) - 1)]

    @property
    def usual(self) -> dict[str, int]:
        scale = 1
        while _USUAL["ante"] * scale < max(self.amounts[0], self.amounts.step * 5):
            scale *= 10
        bets = {wager: self.nearest(_USUAL[wager] * scale) for wager in self.wagers}
        if len(set(bets.values())) < len(bets):  # a narrow range: spread them over it
            last = len(self.amounts) - 1
            bets = {wager: self.amounts[last * (7 - 2 * n) // 7] for n, wager in enumerate(self.wagers)}
        return bets

    def together(self, decision: Decision = "play") -> Terms:
        return Terms.of(self.usual, decision)

    def alone(self, wager: str, decision: Decision = "play") -> Terms:
        """The wager by itself, or beside only the Ante where it needs one."""
        wagers = ("ante", wager) if self.side_bets_need_ante else (wager,)
        return Terms.of({name: self.usual[name] for name in wagers}, decision)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return ("play", "fold") if "ante" in self.wagers else ("play",)

    def for_rounds(self) -> list[Terms]:
        """Least and greatest stakes, played and folded, on wagers that never need a hidden dealer's cards."""
        wagers = [wager for wager in self.wagers if wager in ("ante", "pair_plus")]
        ends = (self.amounts[0], self.amounts[-1]) if wagers else ()
        terms = (Terms.of(dict.fromkeys(wagers, stake), each) for stake in ends for each in self.decisions)
        return list(dict.fromkeys(terms))

    def varied(self, rng: Generator, count: int) -> list[dict[str, int]]:
        """The ends of the range, amounts at which arithmetic tends to break, and `count` between."""
        least, most, step = self.amounts[0], self.amounts[-1], self.amounts.step
        edges = [10**power for power in range(13)] + [2**power for power in (7, 8, 15, 16, 24, 31, 32)]
        near_edges = [edge + offset for edge in (*edges, *self.cap_edges) for offset in (-step, 0, step)]
        # One from each band, evenly on a log scale, so that no range of stakes goes untried.
        between = [int(least * (most / least) ** ((band + rng.random()) / count)) for band in range(count)]
        amounts = sorted({self.nearest(n) for n in (least, least + step, most - step, most, *near_edges, *between)})
        columns = [rng.permutation(amounts).tolist() for _ in self.wagers]
        unequal = [dict(zip(self.wagers, row, strict=True)) for row in zip(*columns, strict=True)]
        return [self.usual, dict.fromkeys(self.wagers, least), dict.fromkeys(self.wagers, most), *unequal]
