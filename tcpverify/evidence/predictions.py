"""What came of trying to name an engine's cards before seeing them. It holds no seed and no state."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Proof(NamedTuple):
    generator: str  # as a programmer knows it: "java.util.Random"
    feat: str  # a sentence: "From 2 decks we foretold the next 100."
    remedy: str  # what to use in its place: "java.security.SecureRandom"
    seeding: str = ""  # to follow its name: "seeded from the time in seconds"
    cards: str = "cards"  # which, if that needs saying: "cards at the table"
    by_rewinding: bool = False


@dataclass
class Predictions:
    proofs: list[Proof] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)  # a sentence for each attempt that ran to its end in vain
    untried: list[str] = field(default_factory=list)  # a sentence for each that could not, with the reason
    cases: int = 0  # the decks and deals that were looked at


def of_the_next(right: int, named: int) -> str:
    """Returns "the next 100", or "97 of the next 100"."""
    return f"{f'{right} of ' * (right < named)}the next {named}"
