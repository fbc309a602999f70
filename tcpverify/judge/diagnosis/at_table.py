"""Wrong payouts that come from how a table is run, and not from a rule of the game."""

from collections.abc import Collection, Iterator

import numpy as np

from tcpverify.evidence.observations import MISSING, Purpose, Settlements
from tcpverify.evidence.table import CONTROLS, PLAY_BET, SEATS, TIMING, WALLET
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game, total

_PATTERN = 4  # fewer wrong rounds than this may share a trait by chance

SENTENCES = {
    PLAY_BET: "Some rounds are paid as if the Play bet were not the Ante: each error goes with its win or loss.",
    TIMING: "Some side bets without an Ante were due a prize, and got nothing at the deal.",
    SEATS: "Rounds of several hands are paid wrongly, in a way that no single hand showed.",
    CONTROLS: "Some rounds are paid wrongly, all of them dealt by a control that places the bets again.",
    WALLET: "A round of several hands was not paid as the rules say.",
}


def single_hands(seen: Settlements, game: Game, left: Array, breached: Collection[str]) -> Iterator[tuple[str, Array]]:
    """Checks of the table, each with the wrong rows that it explains. `breached` are those already known to fail."""
    rest = left > 0
    unpaid = (seen.deals.stake("ante") == 0) & (seen.shown == MISSING) & (seen.net == -seen.stakes.sum(axis=1))
    for check, trait in ((TIMING, unpaid), (CONTROLS, seen.asked_for(Purpose.REBET))):
        having = rest & trait
        telling = having.sum() == rest.sum() or (check == TIMING and check in breached)
        if telling and having.sum() >= (1 if check in breached else _PATTERN):
            rest &= ~having
            yield check, np.flatnonzero(having)
    # A larger or smaller bet errs in step with the Play line, on wins and losses alike, and never on a push.
    rows = np.flatnonzero(rest)
    due = game.settle(seen.deals[rows])
    line, excess = due["play"], seen.net[rows] - total(due)
    in_step = len(set(np.sign(excess) * np.sign(line)) - {0}) == 1 and excess.all()
    if in_step and set(np.sign(line)) == {1, -1} and (np.sign(line + excess) == np.sign(line)).all():
        yield PLAY_BET, rows


def several_hands(seen: Settlements, left: Array, breached: Collection[str]) -> str:
    """The check that wrong rounds of several hands fail, if single hands show nothing like them."""
    rounds = np.count_nonzero(seen.by_round(left > 0) * seen.opens_round)
    return SEATS if rounds >= _PATTERN or SEATS in breached else WALLET
