"""The meter of a log from round to round, which may be the meters of several tables mixed."""

import numpy as np

from tcpverify.oracle.hands import Array

_TRACED = 5  # rounds in a row that each go on from an earlier one show that the meters can be followed
_RISING = 20  # rounds in which the meter never falls are taken to have one meter, whatever else feeds it
_RECENT = 1_000  # rounds
_UNUSUAL = 5  # times the usual step of a meter that others feed
_IN_ORDER = 0.9


class MeterTrail:
    def __init__(self, keys: Array, meters: Array, won: Array, seed: int, step: int) -> None:
        """Takes rows. `step` is the most that the bets of one round add."""
        self._seed, self._step, self._is_ordered = seed, step, False
        self._keys, first, of_row = np.unique(keys, return_index=True, return_inverse=True)
        least, most, self._won = meters[first], meters[first], np.zeros(len(first), bool)
        np.minimum.at(least, of_row, meters)
        np.maximum.at(most, of_row, meters)
        self._won[of_row[won]] = True
        self._level, self._spread = np.where(self._won, most, least), (most - least) * ~self._won
        self._left = np.where(self._won, seed, least)  # what the next round starts from
        self._take(np.argsort(first))

    def _take(self, order: Array | slice) -> None:
        columns = self._keys, self._won, self._level, self._spread, self._left
        self._keys, self._won, self._level, self._spread, self._left = (each[order] for each in columns)

    def put_in_order(self, *, is_known: bool) -> None:
        """Unless the log is known to run oldest first, the way in which the meter grows must show its order."""
        steps = np.diff(self._level)[~(self._won[1:] | self._won[:-1])]
        rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        self._is_ordered = is_known or bool(max(rises, falls) >= max(_IN_ORDER * (rises + falls), 1))
        if not is_known and falls > rises:
            self._take(slice(None, None, -1))

    def _place(self, key: int) -> int:
        return int((self._keys == np.uint64(key)).argmax())

    def room_in_a_round(self, key: int) -> int:
        """How far the meter may move between this round's seats: by their bets, or as it does in the rounds near it."""
        at = self._place(key)
        spreads = np.sort(self._spread[max(at - _RECENT, 0) : at + _RECENT])
        return max(self._step, 3 * int(spreads[(len(spreads) - 1) * 9 // 10]))

    def leads_to(self, key: int, meter: int, *, one_table: bool) -> bool | None:
        """Whether the rounds before this one lead to its meter; None if the log cannot tell."""
        at = self._place(key)
        if not (at and self._is_ordered) or (self._won[at - 1] and not self._seed):
            return None
        level, left = self._level[:at], self._left[:at]
        steps = level[1:] - left[:-1]
        is_one = one_table or (at > _RISING and bool((steps[-_RISING:] >= 0).all()))
        usual = int(np.median(steps[-_RISING:])) if is_one and at > 1 else 0
        reach = max(3 * self._step, _UNUSUAL * usual * (usual > self._step))
        # Where the next row is another table's, this meter may be taken up again at any time.
        waiting = left[-1:] if one_table else left[np.r_[(steps < 0) | (steps > reach), True]]
        if ((waiting <= meter) & (meter <= waiting + reach)).any():
            return True
        if is_one and meter < left[-1]:
            return False
        # Other tables may feed the meter by any amount, unless the rounds before show that none does.
        back = 1 if is_one else _RECENT
        is_traced = at > _TRACED and all(
            self._goes_on(left[max(each - back, 0) : each], level[each]).any() for each in range(at - _TRACED, at)
        )
        return False if is_traced else None

    def _goes_on(self, left: Array, meter: Array | int) -> Array:
        """Allows for the bets of both rounds, and of one between them that was voided."""
        return np.asarray((left <= meter) & (meter <= left + 3 * self._step))
