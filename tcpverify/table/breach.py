"""What playing at the table brings to light."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tcpverify.evidence.answers import Answer
from tcpverify.game.terms import Terms
from tcpverify.result.model import Counterexample

CONTROLS = "table.controls"
LIMITS = "table.limits"
REFUSALS = "table.refusals"
PLAY_BET = "table.play-bet"
TIMING = "table.timing"
WALLET = "table.wallet"
HIDDEN_DEALER = "table.hidden-dealer"
SEATS = "table.seats"
WHOLE_DECK = "table.whole-deck"
VOID = "table.void"
ANSWERS = "table.answers"


class Hand(NamedTuple):
    cards: str
    terms: Terms
    due: dict[str, int]
    result: Answer | None


class Payout(NamedTuple):
    """A round that was paid wrongly."""

    hands: list[Hand]
    dealer: str
    moved: int
    rebet: bool

    @property
    def excess(self) -> int:
        return self.moved - sum(sum(hand.due.values()) for hand in self.hands)


class Breach(NamedTuple):
    check: str
    sentence: str
    case: Counterexample
    payout: Payout | None = None


class Stop(Exception):
    """The model can no longer tell how the table stands, so the session ends."""


@dataclass
class Round:
    bets: dict[int, dict[str, int]]  # by seat
    cards: dict[int, str]
    rebet: bool
    waiting: list[int]  # seats yet to decide, in order
    sent: list[tuple[str, Any]]  # action and message, while there was a decision to come
    decisions: dict[int, str] = field(default_factory=dict)
    dealer: str | None = None
    own_lines: dict[int, dict[str, int]] = field(default_factory=dict)  # by seat; right only where no dealer counts
    early: int = 0  # paid before the round's end
    # Suspicions that stand only if the round goes on, and if it is paid rightly in the end.
    exposed: Breach | None = None
    mistimed: Breach | None = None
    shown_ended: bool = False
    voided: bool = False

    def terms(self, seat: int) -> Terms:
        return Terms.of(self.bets[seat], "fold" if self.decisions.get(seat) == "fold" else "play")
