"""What a verdict on observed play rests on."""

from collections.abc import Sequence

from msgspec import Struct

_MOST_NAMED = 6


class SituationSeen(Struct, kw_only=True):
    """One situation that was looked for."""

    words: str
    checks: list[str]  # the checks that need it
    wager: str | None  # the wager whose return depends on it
    chance: str  # its chance in a round where it is sought
    required: bool  # it must be seen; otherwise it is too rare to wait for
    times: int  # how often it was seen


class Observed(Struct, kw_only=True):
    """What a verdict on observed play rests on."""

    rounds: int  # how many had their payouts judged; each hand of a round counts
    rounds_by_wager: dict[str, int]  # the same, by wager
    rarest_fault: int | None  # a fault that spoils 1 round in so many would have been met with a chance of 99%
    stakes_won: tuple[int, int] | None  # the least and the greatest stake seen to win; null in several currencies
    situations: list[SituationSeen]

    def unseen(self, check: str, *, required: bool = True) -> list[str]:
        """The situations that a check needs and no round showed: the required ones, or the rarer."""
        return [s.words for s in self.situations if check in s.checks and s.required == required and not s.times]


def in_brief(situations: Sequence[str]) -> str:
    more = len(situations) - _MOST_NAMED
    return "; ".join([*situations[:_MOST_NAMED], *[f"and {more} more"] * (more > 0)])
