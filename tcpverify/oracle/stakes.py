"""Where a wager's return depends on its stake: caps, on a line or on a whole hand, and rounding."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, Grading, lines_of
from tcpverify.oracle.hands import DEAL_COUNT, Array
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

_MOST_STAKES = 1 << 14  # that are tried for rounding


def stake_range(spec: Spec, wager: str) -> tuple[int, int | None]:
    """The least and the top stake. With no rule for rounding, the top one is the last at which wins are whole."""
    rule = spec.stake_rule(wager)
    rules = [rule, spec.stake_rule("ante")] if wager in spec.equal_to_ante and rule.needs == ("ante",) else [rule]
    least = max(each.least or 1 for each in rules)
    top = min((each.most for each in rules if each.most), default=0)
    lawful = spec.stakes_between(wager, least, top)
    return least, lawful[-1] if lawful else top or None


def largest_untouched_stake(game: Game, wager: str) -> int:
    """The largest at which no cap cuts a win of this wager, placed by itself. The game must have a cap."""
    cap = min(each for each in (game.cap, game.hand_cap) if each)

    def is_cut(stake: int) -> bool:
        won = np.array([game.wins_by_cell(line, stake) for line in lines_of(wager)])
        of_the_hand = np.clip(won, 0, game.cap).sum(axis=0).max()
        return bool((game.cap and won.max() > game.cap) or (game.hand_cap and of_the_hand > game.hand_cap))

    # No table's odds are so long that a stake up to the cap overflows.
    return bisect_left(range(1, cap + 1), True, key=is_cut)


class Rounded(NamedTuple):
    stake: int  # at which rounding costs the player most
    beyond: Fraction | None  # the most that it can cost at stakes that were not tried, if that may be more


def worst_rounding(spec: Spec, analysis: Analysis, wager: str, plays: Array) -> Rounded | None:
    """None unless the wager has wins to round."""
    game, step = analysis.game, spec.whole_step(wager)
    if not game.rounding or step == 1:
        return None
    # The amounts lost repeat with this period, and weigh less on each larger stake.
    (least, top), period = stake_range(spec, wager), step * game.rounding.unit
    needed = min(period, top - least + 1) if top else period
    stakes = np.arange(least, least + min(needed, _MOST_STAKES))
    lost, uneven = np.zeros(len(stakes), object), 0
    for line in lines_of(wager):
        table, deals = game.tables[line], analysis.deals_by_cell(line, plays).ravel().tolist()
        for cell, prize in enumerate(table.prizes.flat):
            if prize.odds.denominator > 1 and deals[cell]:
                paid = table.wins(np.full(len(stakes), cell), stakes, 0, game.rounding).astype(object)
                lost += (stakes.astype(object) * int(prize.odds * step) - paid * step) * deals[cell]
                uneven += deals[cell]
    costs = zip(lost.tolist(), stakes.tolist(), strict=True)
    cost, stake = max(((Fraction(each, at * step * DEAL_COUNT), at) for each, at in costs), key=lambda pair: pair[0])
    bound = Fraction(game.rounding.unit * uneven, (least + len(stakes)) * DEAL_COUNT)
    may_cost_more = needed > len(stakes) and bound > cost and game.rounding.direction != "up"
    return Rounded(stake, bound if may_cost_more else None)


class SharedCap(NamedTuple):
    """Wagers placed together under a cap on the hand. Amounts are sums over all deals."""

    stakes: dict[str, int]
    net: dict[str, int]  # by wager, before that cap
    cut: int
    cut_by_adding: dict[str, int]  # by wager: how much less would be cut without it
    exact: bool  # otherwise the cuts are the most that they can be


def top_stakes(spec: Spec) -> dict[str, int]:
    """The most that can be placed at once on the wagers that caps touch."""
    tops = {wager: stake_range(spec, wager)[1] for wager in spec.wagers if not LINES[wager].jackpot}
    stakes = {wager: top for wager, top in tops.items() if top}
    tied = [wager for wager in ("ante", *spec.equal_to_ante) if wager in stakes]
    return stakes | dict.fromkeys(tied, min((stakes[wager] for wager in tied), default=0))


def shared_cap(analysis: Analysis, stakes: dict[str, int], plays: Array) -> SharedCap:
    """Exact where all the wagers look at the player's hand alone. Others are taken to win most on the same deals."""
    game, net = replace(analysis.game, hand_cap=None), dict.fromkeys(stakes, 0)
    won: dict[Grading, dict[str, Array]] = {}
    deals: dict[Grading, Array] = {}
    for wager, stake in stakes.items():
        grading = LINES[wager].grading
        deals[grading] = analysis.deals_by_cell(wager, plays).ravel().astype(object)
        lines = np.array([game.wins_by_cell(line, stake).tolist() for line in lines_of(wager)], object)
        lines = np.minimum(lines, game.cap) if game.cap else lines
        net[wager] = lines.sum(axis=0) @ deals[grading]
        won.setdefault(grading, {})[wager] = np.maximum(lines, 0).sum(axis=0)

    def wins_on(grading: Grading, without: str = "") -> Counter[int]:
        amounts = sum((each for wager, each in won[grading].items() if wager != without), 0 * deals[grading])
        counted: Counter[int] = Counter()
        for amount, count in zip(amounts.tolist(), deals[grading].tolist(), strict=True):
            counted[amount] += count
        return counted

    cap = analysis.game.hand_cap or 0
    cut = _most_cut(map(wins_on, won), cap)
    added = {wager: cut - sum(_most_cut([wins_on(each, wager)], cap) for each in won) for wager in stakes}
    return SharedCap(stakes, net, cut, added, exact=len(won) == 1 or not cut)


def _most_cut(parts: Iterable[Mapping[int, int]], cap: int) -> int:
    """The most that a cap can take from a sum, given each part's deals by amount: that is when they rise together."""
    ladders = [(sorted(part), list(accumulate(part[amount] for amount in sorted(part)))) for part in parts]
    cut = 0
    for start, end in pairwise(sorted({0, *(step for _, steps in ladders for step in steps)})):
        together = sum(amounts[bisect_left(steps, end)] for amounts, steps in ladders)
        cut += max(together - cap, 0) * (end - start)
    return cut
