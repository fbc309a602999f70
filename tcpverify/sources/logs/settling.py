"""Says of each logged hand whether it could have happened, and what it should have paid."""

from typing import NamedTuple

import numpy as np

from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES, WAGERS
from tcpverify.game.values import MAX_STAKE
from tcpverify.oracle.hands import Array, card_bits
from tcpverify.oracle.settle import Deals, Game
from tcpverify.sources.logs.hands import LoggedHands
from tcpverify.sources.logs.round_index import Rounds

# What makes a round impossible, and how a finding says it.
FLAWS = {
    "card twice": "A round holds the same card twice.",
    "play bet": "The Play bet is not the Ante on a played hand, or is there on a hand that was not played.",
    "stake": "A stake is outside the limits, or is a bet that the game does not take.",
    "repeated id": "A round id is used again, for rows that cannot be hands of one round.",
}


class Settled(NamedTuple):
    flaws: dict[str, Array]  # rows by name in FLAWS; only the flaws that some row has
    unseen: Array  # the pay depends on a dealer's hand that the log leaves out
    settled: Array
    due: Array  # by LINES, where settled
    wrong: Array

    @property
    def usable(self) -> Array:
        """For the statistics, in which a row exported twice would count as a second round."""
        return np.asarray(self.settled & ~self.flaws.get("repeated id", np.False_))


def settle_again(hands: LoggedHands, spec: Spec, game: Game, rounds: Rounds | None = None) -> Settled:
    deals, shown, bits = hands.deals, hands.shown, card_bits()
    ante, stakes = hands.stakes[:, 0], [hands.stakes[:, column] for column in range(len(WAGERS))]
    played = (ante > 0) & ~hands.folded
    twice = (deals.player < 0) | shown & ((deals.dealer < 0) | (bits.take(deals.player) & bits.take(deals.dealer) > 0))
    if rounds:
        twice |= rounds.clashing
    wrong_play = np.zeros(len(hands), bool) if hands.play is None else hands.play != ante * played

    staked, unpayable, outside = np.zeros((3, len(hands)), bool)
    for wager, stake in zip(WAGERS, stakes, strict=True):
        if (placed := stake != 0).any():
            staked |= placed
            unpayable |= placed if wager not in spec.wagers else (stake < 0) | (stake > MAX_STAKE)
            outside |= placed & ((stake < (spec.limits.min or 1)) | (stake > (spec.limits.max or MAX_STAKE)))
    unpayable |= ~staked | ((ante == 0) & spec.rules.side_bets_need_ante)

    flaws = {"card twice": twice, "play bet": wrong_play, "stake": unpayable | outside}
    flaws |= {"repeated id": rounds.repeated} if rounds else {}
    possible = ~(twice | wrong_play | unpayable)
    unseen = possible & ~shown & (played | (stakes[2] > 0) | (stakes[3] > 0))
    settled = possible & ~unseen
    due = game.settle(deals)
    found = {name: rows for name, rows in flaws.items() if rows.any()}
    return Settled(found, unseen, settled, due, settled & mispaid(hands, due))


def total(due: Array, lines: tuple[str, ...] = LINES) -> Array:
    return np.asarray(sum(due[:, LINES.index(line)] for line in lines))


def mispaid(hands: LoggedHands, due: Array, rows: Array | slice = slice(None)) -> Array:
    """`due` is for those rows."""
    wrong = hands.net[rows] != total(due)
    if hands.credited is not None:
        wrong |= hands.credited[rows] != total(due)
    for lines, won in hands.parts.items():
        wrong |= won[rows] != total(due, lines)
    return np.asarray(wrong)


def under_other_readings(hands: LoggedHands, first: Settled, games: list[Game]) -> list[Array]:
    """The wrong rows under each reading of what the spec leaves `unstated` about folds.

    The first game gave `first`. Its `due` is changed to what was paid wherever any reading allows that.
    """
    folds = np.flatnonzero(hands.folded & first.settled & (games[0].category.take(hands.deals.player_kind) > 0))
    deals: Deals = hands.deals[folds]
    wrong = [first.wrong]
    for game in games[1:]:
        due = game.settle(deals)
        wrong.append(first.wrong.copy())
        wrong[-1][folds] = misses = mispaid(hands, due, folds)
        first.due[folds[~misses]] = due[~misses]
    return wrong
