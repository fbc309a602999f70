"""What the messages to the player's device were found to foretell."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Leak:
    sentence: str
    action: str  # whose answer held it


@dataclass(frozen=True)
class Leaks:
    """A gap says why finding nothing shows nothing. No rounds and no gap means that nothing was sent."""

    dealer: Leak | None
    next_deal: Leak | None
    dealer_rounds: int
    next_deal_rounds: int
    dealer_gap: str
    next_deal_gap: str
