"""Logged rows with more than one amount that could be right: which cannot be verified, and what each was due."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds, Unverified
from tcpverify.evidence.observations import MISSING, Settlements
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES
from tcpverify.judge.compare import wrong
from tcpverify.judge.log_envy import envy_by_hand, envy_totals, unseen_envy
from tcpverify.judge.log_limits import UnknownAmounts
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import has_latitude, latitude, unknown_meter
from tcpverify.oracle.settle import Game, total


class Doubts(NamedTuple):
    rows: dict[Unverified, Array]  # marks; only the reasons that some row has, and one for each row
    envy: Array | None = None  # paid on each row, beyond what the log shows to have been earned

    def cleared(self, rows: Array) -> Array:
        """The rows marked, less those in doubt."""
        return rows & ~np.logical_or.reduce(list(self.rows.values())) if self.rows else rows


class Verifier:
    def __init__(self, spec: Spec, unknown: UnknownAmounts | None = None) -> None:
        self._seats, self._unknown = spec.table.hands, unknown
        self._games = [Game.of(reading) for reading in spec.readings()]
        self._has_jackpot = JACKPOT_WAGER in spec.pays

    def seats_unseen(self, hands: LoggedHands, shared: SharedRounds | None) -> Array:
        shown = shared.sharing.astype(int) if shared else np.ones(len(hands), int)
        return np.asarray(np.maximum(self._seats - shown, 0))

    def doubts(self, hands: LoggedHands, settled: Array, shared: SharedRounds | None = None) -> Doubts:
        """Of the rows marked. With no `shared`, each is the only hand of its round that the log shows."""
        found, envy = dict[Unverified, Array](), None
        if self._unknown:
            explained = self._unknown.may_explain(hands, self.seats_unseen(hands, shared))
            found[Unverified.CAP], found[Unverified.AMOUNT] = explained
        if self._has_jackpot:
            game, deals, right = self._games[0], hands.deals, self._right(hands.settlements)
            staked = hands.deals.stake(JACKPOT_WAGER) > 0
            if game.jackpot.envy:
                envy = self._envy(hands, np.flatnonzero(settled & staked & ~right), self.seats_unseen(hands, shared))
                found[Unverified.ENVY] = envy > 0
            found |= {why: right & rows for why, rows in hands.meter_doubts.items()}
            found[Unverified.METER] = right & unknown_meter(deals) & game.wins_the_meter(deals)
            if hands.envy is not None:
                found[Unverified.ENVY_APART] = right & (hands.envy != game.envy(deals) * staked)
        doubts = Doubts({}, envy)
        for why, rows in found.items():
            if (rows := doubts.cleared(rows & settled)).any():
                doubts.rows[why] = rows
        return doubts

    def _right(self, seen: Settlements) -> Array:
        return np.asarray(np.logical_or.reduce([wrong(seen, game) == 0 for game in self._games]))

    def _envy(self, hands: LoggedHands, rows: Array, seats: Array) -> Array:
        """For each of these rows, the envy from seats outside the log that would make it right; or 0."""
        game, found = self._games[0], np.zeros(len(hands), np.int64)
        if not len(rows := rows[seats[rows] > 0]):
            return found
        seen, earned = hands.settlements[rows], envy_by_hand(game)
        logged = None if hands.envy is None else hands.envy[rows] - game.envy(seen.deals)
        for amount in sorted(envy_totals(earned[earned > 0], int(seats[rows].max())), reverse=True):
            fits = self._right(_less_envy(seen, amount)) & (True if logged is None else logged == amount)
            for at in np.flatnonzero(fits).tolist():
                if amount in unseen_envy(game, seen.deals[at : at + 1], int(seats[rows[at]])):
                    found[rows[at]] = amount
        return found

    def as_allowed(
        self, hands: LoggedHands, due: dict[str, Array], settled: Array, doubts: Doubts
    ) -> tuple[LoggedHands, dict[str, Array]]:
        """The rows and what they were due, so that the two differ only by what was surely mis-paid."""
        game, envy = self._games[0], doubts.envy if Unverified.ENVY in doubts.rows else None
        if envy is None and not has_latitude(game, meter_is_stated=False):
            return hands, due
        seen, due = hands.settlements, {line: won.copy() for line, won in due.items()}
        seen = seen if envy is None else _less_envy(seen, envy)
        differs = [paid != total(due, column.lines) for column, paid in seen.paid.items()]
        rows, right = np.flatnonzero(settled & np.logical_or.reduce(differs)), np.zeros(len(hands), bool)
        for each in self._games[::-1] if len(rows) else ():
            fits = wrong(seen[rows], each) == 0
            taken = rows[fits | ~right[rows]]
            for line, won in nearest_allowed(seen[taken], each).items():
                due[line][taken] = won
            right[rows[fits]] = True
        if envy is not None:
            due[JACKPOT_WAGER] += envy
        parts = {lines: np.where(right, total(due, lines), paid) for lines, paid in hands.parts.items()}
        return replace(hands, net=np.where(right, total(due), hands.net), parts=parts), due


def nearest_allowed(seen: Settlements, game: Game) -> dict[str, Array]:
    """By line, what each row was due; where the rules leave that open, as near as they allow to what was paid."""
    due = game.settle(seen.deals)
    if not has_latitude(game, meter_is_stated=False):
        return due
    room = latitude(game, seen.deals, meter_is_stated=False)

    def move(lines: tuple[str, ...], by: Array) -> None:
        for line in lines:
            moved = np.clip(due[line] + by, room.least[line], room.most[line])
            due[line], by = moved, by - (moved - due[line])

    given = [column.lines for column in seen.paid if column.lines]
    for column, paid in seen.paid.items():
        move(column.lines, np.where(paid == MISSING, 0, paid - total(due, column.lines)))
    # Lines that the row does not give apart move first, and the later before the earlier, as under a cap.
    in_turn = sorted(LINES, key=lambda line: not any(line in lines for lines in given))[::-1]
    move(tuple(in_turn), np.clip(seen.net, *room.net) - total(due))
    return due


def _less_envy(seen: Settlements, envy: Array | int) -> Settlements:
    holds = [column for column in seen.paid if not column.lines or JACKPOT_WAGER in column.lines]
    return replace(seen, paid=seen.paid | {column: seen.paid[column] - envy for column in holds})
