"""Which rows of a log share a round id, wherever in it they stand.

Ids are compared by a 64-bit hash. Among 10 million rounds, two different ids collide in about 3 logs in a million.
"""

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.evidence.observations import every_row
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.oracle.hands import Array, card_bits

_PARTS = 8  # ids are sorted an eighth at a time, so that memory grows by little more than what is kept


class RoundIndex:
    """Keeps 12 bytes a row, and 13 where there are jackpot bets."""

    def __init__(self, most_hands: int) -> None:
        self._most_hands = most_hands
        self._chunks: list[tuple[Array, Array, Array, Array]] = []
        self._has_jackpot_bets = False

    def add(self, hands: LoggedHands) -> None:
        bets = hands.deals.stake(JACKPOT_WAGER) > 0
        self._has_jackpot_bets |= (any_bet := bool(bets.any()))
        bets = bets if any_bet else every_row(False, len(hands), bool)
        self._chunks.append((hands.round_key, hands.deals.player, hands.deals.dealer, bets))

    def finish(self) -> SharedRounds | None:
        """None if no id comes twice."""
        rounds, starts = None, np.cumsum([0, *(len(keys) for keys, *_ in self._chunks)])
        for part in range(_PARTS if self._chunks else 0):
            picks = [np.flatnonzero(keys.astype(np.uint8) & (_PARTS - 1) == part) for keys, *_ in self._chunks]
            ordered = np.sort(self._column(0, picks))
            if (ordered[1:] == ordered[:-1]).any():
                size = int(starts[-1])
                if not rounds:
                    repeated, clashing = np.zeros((2, size), bool)
                    rivals = np.zeros(size, np.uint8) if self._has_jackpot_bets else None
                    rounds = SharedRounds(np.ones(size, np.uint8), np.ones(size, bool), repeated, clashing, rivals)
                keys, players, dealers, bets = (self._column(column, picks) for column in range(4))
                rows = np.concatenate([start + pick for start, pick in zip(starts, picks, strict=False)])
                order = np.argsort(keys, kind="stable")
                self._mark(rounds, rows[order], keys[order], players[order], dealers[order], bets[order])
        self._chunks = []
        return rounds

    def _column(self, column: int, picks: list[Array]) -> Array:
        return np.concatenate([chunk[column][pick] for chunk, pick in zip(self._chunks, picks, strict=True)])

    def _mark(
        self, rounds: SharedRounds, rows: Array, keys: Array, players: Array, dealers: Array, bets: Array
    ) -> None:
        first = np.concatenate([[True], keys[1:] != keys[:-1]])
        starts, group = np.flatnonzero(first), np.cumsum(first) - 1
        size = np.diff(starts, append=len(keys))
        dealer = np.maximum.reduceat(dealers, starts)
        two_dealers = np.logical_or.reduceat((dealers >= 0) & (dealers != dealer[group]), starts)
        seats = np.sort(group * 32_768 + players)
        same_hand = np.zeros(len(starts), bool)
        same_hand[(seats[1:][seats[1:] == seats[:-1]] + 1) // 32_768] = True
        repeated = (size > self._most_hands) | two_dealers | same_hand

        held = np.bitwise_or.reduceat(card_bits()[players] * (players >= 0), starts) | card_bits()[dealer] * (
            dealer >= 0
        )
        dealt = 3 * (np.add.reduceat(players >= 0, starts) + (dealer >= 0))
        rounds.sharing[rows] = np.where(repeated, 1, size)[group]
        rounds.first[rows] = first
        rounds.repeated[rows] = repeated[group] & ~first
        rounds.clashing[rows] = ((np.bitwise_count(held) < dealt) & ~repeated)[group]
        if rounds.rivals is not None:
            rounds.rivals[rows] = (np.add.reduceat(bets, starts)[group] - bets) * ~repeated[group]
