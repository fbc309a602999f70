"""Whether a spec's amounts can be held against a log. A spec names no currency."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Limits, Spec
from tcpverify.game.values import MAX_PRIZE
from tcpverify.game.wagers import LINES
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import latitude, unknown_meter
from tcpverify.oracle.settle import Game, total


def why_limits_cannot_hold(spec: Spec, currencies: Collection[Unit]) -> str:
    """The reason as a clause, or nothing if they can. Whole numbers of no named unit are taken as minor units."""
    if without_limits(spec) == spec and not amounts_paid(spec):
        return ""
    if len(currencies) > 1:
        return f"the log is in {len(currencies):,} currencies"
    odd = [unit.places for unit in currencies if unit.places not in (2, None)]
    return f"the log's currency has {odd[0]} decimal place{'s' * (odd[0] != 1)}" if odd else ""


def amounts_paid(spec: Spec) -> list[str]:
    """The spec's amounts that bear on what a hand wins, apart from its caps."""
    prizes = [prize for wager in spec.wagers for prize in spec.prizes_on(wager)]
    has = {
        "fixed prizes": any(prize.amount for prize in prizes),
        "meter": any(prize.meter for prize in prizes),
        "envy": bool(spec.jackpot.envy),
        "unit of rounding": spec.rules.rounding_unit > 1,
    }
    return [words for words in has if has[words]]


def has_a_cap(spec: Spec) -> bool:
    return bool(spec.limits.max_payout or spec.limits.max_hand_payout)


def without_limits(spec: Spec, *, keep_cap: bool = False) -> Spec:
    own = {name: replace(each, min=None, max=None, stake=None, seed=None) for name, each in spec.wager_rules.items()}
    return replace(spec, limits=replace(spec.limits, min=None, max=None) if keep_cap else Limits(), wager_rules=own)


class UnknownAmounts:
    """A spec's amounts, in currencies that it does not give them in.

    A cap is no less than any win that was paid in full, a fixed prize or envy is more than nothing, and a unit of
    rounding is no more than the stake.
    """

    def __init__(self, spec: Spec) -> None:
        self._limits, self._least = spec.limits, Counter[Unit]()
        self._games = [Game.of(reading) for reading in without_limits(spec).readings()]

    def learn(self, hands: LoggedHands, settled: Array) -> None:
        due = self._games[0].settle(hands.deals)
        wins = np.maximum([won for line, won in due.items() if not LINES[line].jackpot], 0)
        largest = wins.max(axis=0) if self._limits.max_payout else wins.sum(axis=0)
        for unit, rows in hands.by_currency(np.flatnonzero(settled & (hands.settlements.net == total(due)))):
            self._least[unit] = max(self._least[unit], int(largest[rows].max()))

    def may_explain(self, hands: LoggedHands, seats_unseen: Array) -> tuple[Array, Array]:
        """Marks the rows that differ from the spec by what a cap could take; and by what its other amounts could."""
        net, cap = hands.settlements.net, hands.stakes.max(axis=1)  # no cap is below a stake
        for unit, rows in hands.by_currency():
            cap[rows] = np.maximum(cap[rows], self._least[unit])
        by_a_cap, otherwise, right = np.zeros((3, len(hands)), bool)
        for game in self._games:
            room = latitude(game, hands.deals, meter_is_stated=False)
            least, most = self._widened(game, hands, dict(room.least), dict(room.most), seats_unseen)
            right |= (room.net[0] <= net) & (net <= room.net[1])
            by_a_cap |= (self._capped(room.least, cap) <= net) & (net <= room.net[1])
            otherwise |= (self._capped(least, cap) <= net) & (net <= total(most))
        return by_a_cap & ~right, otherwise & ~by_a_cap

    def could_cap(self, hand: LoggedHands) -> bool:
        """Whether a cap could bear on this one row."""
        dues = (game.settle(hand.deals) for game in self._games)
        return any(self._capped(due, hand.stakes.max(axis=1))[0] < total(due)[0] for due in dues)

    def _widened(
        self, game: Game, hands: LoggedHands, least: dict[str, Array], most: dict[str, Array], seats_unseen: Array
    ) -> tuple[dict[str, Array], dict[str, Array]]:
        deals = hands.deals
        for name, line in LINES.items():
            if not (stake := deals.stake(name)).any():
                continue
            table, cells = game.tables[name], game.cells(name, deals)
            fixed, uneven = np.array([(p.amount > 0, p.odds.denominator > 1) for p in table.prizes.flat])[cells].T
            fixed = (fixed | table.pays_the_meter(cells) & unknown_meter(deals)) & (stake > 0)
            slack = stake * uneven * bool(game.rounding and game.rounding.unit > 1)
            least[name] = np.where(uneven, np.maximum(least[name] - slack, 0), least[name])
            if line.jackpot and game.jackpot.envy:
                envy = game.envy(deals) * (stake > 0)
                least[name] = least[name] - envy + (envy > 0)
                may_earn = (envy > 0) | (seats_unseen > 0) & (True if hands.envy is None else hands.envy > 0)
                slack = slack + MAX_PRIZE * (may_earn & (stake > 0))
            least[name] = np.where(fixed, 1 - stake * line.jackpot, least[name])
            most[name] = most[name] + slack + MAX_PRIZE * fixed
        return least, most

    def _capped(self, won: dict[str, Array], cap: Array) -> Array:
        """The net win, if each of the spec's caps were this."""
        lines = np.array([each for line, each in won.items() if not LINES[line].jackpot])
        wins = np.maximum(lines, 0)
        kept = (np.minimum(wins, cap) if self._limits.max_payout else wins).sum(axis=0)
        kept = np.minimum(kept, cap) if self._limits.max_hand_payout else kept
        return np.asarray(total(won) - wins.sum(axis=0) + kept)
