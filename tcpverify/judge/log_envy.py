"""The hands of a log that earn envy for the rest of their round, and what those that it leaves out could earn."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.oracle.hands import Array, card_bits, disjoint
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game


def envy_by_hand(game: Game) -> Array:
    return np.take(game.jackpot.envy, game.prize_category)


class Earners:
    """Show it the whole log first, since the rows of a round may stand anywhere."""

    def __init__(self, spec: Spec) -> None:
        self._seats, self._folds_earn = spec.table.hands, spec.rules.progressive_on_fold == "paid"
        self._earns = envy_by_hand(Game.of(spec)) > 0 if spec.jackpot.envy else None
        self._found: list[tuple[Array, Array, Array]] = []

    def add(self, hands: LoggedHands) -> None:
        if self._earns is not None:
            deals = hands.deals
            rows = self._earns.take(deals.player) & (deals.player >= 0) & (hands.deals.stake(JACKPOT_WAGER) > 0)
            if (rows := rows & (~hands.folded | self._folds_earn)).any():
                self._found.append((hands.round_key[rows], deals.player[rows], deals.dealer[rows]))

    @cached_property
    def _in_order(self) -> list[Array]:
        columns = [np.concatenate(each) for each in zip(*self._found, strict=True)]
        return [column[np.argsort(columns[0], kind="stable")] for column in columns]

    def among(self, hands: LoggedHands) -> LoggedHands:
        """The rows, each with the other hands of its round that earn it envy."""
        if not (self._found and len(hands)):
            return hands
        (keys, players, dealers), others = self._in_order, np.full((len(hands), self._seats), NOT_GIVEN, np.int16)
        first, stop = (np.searchsorted(keys, hands.round_key, side) for side in ("left", "right"))
        if not len(rows := np.flatnonzero(first < stop)):
            return hands
        deals = hands.deals[rows]
        for seat in range(self._seats):
            at = np.minimum(first[rows] + seat, len(keys) - 1)
            same_dealer = (dealers[at] == deals.dealer) | (dealers[at] < 0) | (deals.dealer < 0)
            beside = (first[rows] + seat < stop[rows]) & same_dealer & disjoint(players[at], deals.player)
            others[rows[beside], seat] = players[at[beside]]
        return replace(hands, others=others)


def unseen_envy(game: Game, deal: Deals, seats: int) -> set[int]:
    """What so many more hands could earn for one deal, from the cards that it leaves."""
    known = np.concatenate([deal.player, deal.dealer, () if deal.others is None else deal.others[0]]).astype(int)
    earned = envy_by_hand(game)
    earned = earned[(earned > 0) & (card_bits() & np.bitwise_or.reduce(card_bits()[known[known >= 0]]) == 0)]
    return envy_totals(earned, seats)


def envy_totals(earned: Array, seats: int) -> set[int]:
    """The sums of from one to so many of these amounts."""
    ways = {(0, 0)}  # hands, and what they earn
    for amount, count in zip(*(each.tolist() for each in np.unique(earned, return_counts=True)), strict=True):
        ways = {(n + more, won + more * amount) for n, won in ways for more in range(min(count, seats - n) + 1)}
    return {won for _, won in ways if won}
