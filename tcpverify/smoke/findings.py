"""What a smoke test sees."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Blame = Literal["adapter", "game"]


class Slip(NamedTuple):
    blame: Blame
    what: str
    fix: str = ""


SEE_AUDIT = "Check that the spec is this game's; an audit will look for the cause."
REVERSED = Slip(
    "adapter",
    "The comparison is reversed: every answer has the wrong sign.",
    'Give 1 when the first hand is better. In a kit, change `better` ("higher" or "lower"), or the order of the hands.',
)
WORSE_WINS = Slip("game", "The comparison is reversed in the engine itself: the worse hand wins.", SEE_AUDIT)


@dataclass
class Step:
    """One op: its first exchange, and what was wrong with any of them."""

    op: str
    sent: str = ""
    received: str = ""
    slips: list[Slip] = field(default_factory=list)
    untested: str = ""  # why, if it was not asked


def blamed(steps: list[Step]) -> Blame | None:
    """The adapter comes first: through a broken one, nothing can be said of the game."""
    slips = {slip for step in steps for slip in step.slips}
    if WORSE_WINS in slips:  # the engine pays by it, so the adapter only passed it on
        slips.discard(REVERSED)
    blames = {slip.blame for slip in slips}
    return "adapter" if "adapter" in blames else "game" if blames else None
