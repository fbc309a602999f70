"""Says of each logged hand whether it could have happened, and whether the log shows enough to settle it."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_STAKE
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import Array, card_bits
from tcpverify.oracle.settle import NOT_GIVEN, any_staked, on_six_cards


class Flaw(Enum):
    """What makes a round impossible, as a finding says it."""

    CARD_TWICE = "A round holds the same card twice."
    PLAY_BET = "The Play bet is not the Ante on a played hand, or is there on a hand that was not played."
    STAKE = "A stake is outside the limits, or is a bet that the game does not take."
    METER = "The meter is below its seed."
    REPEATED_ID = "A round id is used again, for rows that cannot be hands of one round."


class Inspection(NamedTuple):
    """Each array marks some rows."""

    flaws: dict[Flaw, Array]  # only those that some row has
    unseen: Array  # the pay depends on a dealer's hand that the log leaves out
    settled: Array  # what the rules pay is known
    unpayable: Array  # a stake is wrong whatever the limits


def inspect(hands: LoggedHands, spec: Spec, shared: SharedRounds | None = None) -> Inspection:
    deals, shown, bits = hands.deals, hands.shown, card_bits()
    ante = deals.stake("ante")
    twice = (deals.player < 0) | shown & ((deals.dealer < 0) | (bits.take(deals.player) & bits.take(deals.dealer) > 0))
    if shared:
        twice |= shared.clashing
    wrong_play = np.zeros(len(hands), bool) if hands.play is None else hands.play != ante * ~hands.folded

    staked, unpayable, outside = np.zeros((3, len(hands)), bool)
    for wager, stake in zip(WAGERS, hands.stakes.T, strict=True):
        if (placed := stake != 0).any():
            staked |= placed
            unpayable |= placed if wager not in spec.wagers else (stake < 0) | (stake > MAX_STAKE)
            rule = spec.stake_rule(wager)
            outside |= placed & ((stake < (rule.least or 1)) | (stake > (rule.most or MAX_STAKE)))
            if rule.needs:
                unpayable |= placed & ~any_staked(hands.stakes, rule.needs)
    unpayable |= ~staked
    for stake in map(deals.stake, spec.equal_to_ante):
        unpayable |= (ante != 0) & (stake != 0) & (stake != ante)

    flaws = {Flaw.CARD_TWICE: twice, Flaw.PLAY_BET: wrong_play, Flaw.STAKE: unpayable | outside}
    flaws |= {Flaw.REPEATED_ID: shared.repeated} if shared else {}
    if hands.meter is not None and spec.jackpot.seed:
        flaws[Flaw.METER] = (hands.meter != NOT_GIVEN) & (hands.meter < spec.jackpot.seed)
    possible = ~(twice | wrong_play | unpayable)
    unseen = possible & lacks_dealer(hands)
    found = {flaw: rows for flaw, rows in flaws.items() if rows.any()}
    return Inspection(found, unseen, possible & ~unseen, unpayable)


def lacks_dealer(hands: LoggedHands) -> Array:
    """Marks the rows that leave out a dealer's hand on which their pay depends."""
    needs = (hands.deals.stake("ante") > 0) & ~hands.folded | on_six_cards(hands.stakes)
    return np.asarray(needs & ~hands.shown)
