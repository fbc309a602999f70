"""Rows that may lack something. They are judged if the rules bear them out, and are unreadable if not."""

from functools import cached_property

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, lines_of
from tcpverify.judge.compare import wrong
from tcpverify.judge.log_latitude import Verifier
from tcpverify.judge.log_limits import without_limits
from tcpverify.judge.possible_rounds import inspect
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.sources.logs.rounds.entries import Entries, Faults, Gap
from tcpverify.stats.live_return_design import is_plain

NAME_THE_WAGERS = (
    "Export each wager's stake, or name the column that says which wager a bet is on with --column wager=NAME."
)
_REASONS = {
    Gap.CUT: "The file stops in this row with no line end, and its amounts do not fit, so it may be cut short.",
    Gap.ANTE: "There is a decision but no Ante.",
    Gap.EDGE: "The round is at the edge of the export and its amounts do not fit, so a transaction may lie outside.",
    Gap.LOST_ROW: "The round's amounts do not fit, and one of the lines that could not be read may belong to it.",
    Gap.REFUND: "The round's amounts do not fit, and the log does not show what its refund takes back.",
    Gap.TWICE: "The round's amounts do not fit, and two files may hold the same transaction.",
    Gap.LEFT_OUT: "The round's amounts do not fit, and --where left out some of its transactions.",
    Gap.ELSEWHERE: "The round's amounts do not fit, and a transaction with its id stands under another account, seat "
    "or currency. If the account only seems to change, say --column account=.",
    Gap.SPLIT: "The log gives only this round's whole bet, so it either held a side bet or was paid wrongly. "
    + NAME_THE_WAGERS,
}


class SpecReadings:
    """A spec, under every reading of what it leaves unstated."""

    def __init__(self, spec: Spec) -> None:
        # The limits say nothing of how a file is to be read, and may be for another currency.
        self.spec = without_limits(spec, keep_cap=True)

    @cached_property
    def _games(self) -> list[Game]:
        return [Game.of(reading) for reading in self.spec.readings()]

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.spec)

    def broken_by(self, hands: LoggedHands) -> Array:
        """Marks the rows that are impossible, or that no reading pays so."""
        found = inspect(hands, self.spec)
        mispaid = np.logical_and.reduce([wrong(hands.settlements, game) != 0 for game in self._games])
        mispaid = self._verifier.doubts(hands, mispaid & found.settled).cleared(mispaid & found.settled)
        return np.asarray(np.logical_or.reduce([mispaid, *found.flaws.values()]))

    def gaps_in(self, entries: Entries) -> Faults:
        if entries.gap is None or not len(rows := np.flatnonzero(entries.gap)):
            return []
        gap = np.zeros(len(entries), np.uint8)
        gap[rows] = entries.gap[rows] * self.broken_by(entries.take(rows))
        return [(gap == each, reason) for each, reason in _REASONS.items()]

    def shows_side_bets(self, hands: LoggedHands, step: int) -> bool:
        """Whether a row read as all Ante would be paid right if whole `step`s of it were on a side bet instead."""
        sides = [wager for wager in self.spec.wagers if wager != "ante"]
        settled = (hands.deals.player >= 0) & ((hands.deals.dealer >= 0) | hands.folded)
        is_linear = all(is_plain(self._games[0], wager) for wager in self.spec.wagers)
        if len(sides) != 1 or not settled.all() or not is_linear:
            return bool(sides)
        deals, unit = hands.deals, np.zeros_like(hands.stakes)
        unit[:, [0, list(WAGERS).index(sides[0])]] = 1
        due = self._games[0].settle(Deals(deals.player, deals.dealer, unit, deals.folded))
        on_ante, on_side = total(due, lines_of("ante")), total(due, lines_of(sides[0]))
        # With s on the side, the Ante is (whole - s) / bets, and net = Ante * on_ante + s * on_side. Solve for s.
        bets = 2 - hands.folded
        whole = hands.stakes[:, 0] + (0 if hands.play is None else hands.play)
        over, under = bets * hands.net - whole * on_ante, bets * on_side - on_ante
        side, rest = np.divmod(over, np.where(under == 0, 1, under))
        return bool(((under != 0) & (rest == 0) & (side > 0) & (side <= whole) & (side % step == 0)).any())
