"""Rounds that a game dealt for itself, with all that it could have known when it dealt them."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from tcpverify.oracle.hands import Array, both_hands
from tcpverify.oracle.settle import Deals


class Placing(Enum):
    """How a round's bets came to be on the table. Where several apply, it is the last of them."""

    ONE_CHIP = "with one chip a spot"
    STACKED = "with several chips on a spot"
    UNDO = "after `undo`"
    CLEAR = "after `clear`"
    REPEAT_BETS = "by `repeat_bets`"
    REBET_AND_DEAL = "by `rebet_and_deal`"
    DOUBLE_AND_DEAL = "by `double_and_deal`"


@dataclass(frozen=True, eq=False, kw_only=True)
class PlayedRounds:
    """A row for each round, in the order of play. Cards, stakes and seat are those of its first hand."""

    cards: Array  # [row, 6]: the player's, then the dealer's or HIDDEN
    stakes: Array  # [row, wager]
    folded: Array
    net: Array  # the player's net win on the whole round
    staked: Array  # on the whole round, before the deal
    play_bets: Array  # the same, after it
    hands: Array | None = None  # how many the round had
    seat: Array | None = None  # as the game numbers them; -1 if unknown
    account: Array | None = None  # a number for the player or the session; without it, all rounds are one player's
    balance: Array | None = None  # before the bets; -1 if unknown
    asked_to_fold: Array | None = None  # where the decision was given before the deal
    placing: Array | None = None  # the place in Placing
    lost: Array | None = None  # the cards were seen, and a later reply never came
    finished: Array | None = None  # false where, whatever the cards, even a bet on all six may not show the dealer
    in_order: bool = True  # if not, a row's forerunners may have been played after it

    def __len__(self) -> int:
        return len(self.cards)

    @cached_property
    def deals(self) -> Deals:
        return Deals(*both_hands(self.cards), self.stakes, self.folded)


class LaterHands(NamedTuple):
    """The hands of a round after its first."""

    cards: Array  # [row, 6]
    seat: Array  # no round has two hands at one
