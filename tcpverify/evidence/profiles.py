"""How much each profile asks."""

import math
from collections.abc import Callable
from typing import NamedTuple

Progress = Callable[[str, int, int], None]  # stage, done, total
MOST_ROUNDS = 100_000_000


class Search(NamedTuple):
    """How hard to look for a weak generator."""

    seeds: int  # beyond the usual ones
    spare_draws: int  # before a shuffle, that the engine may make for other things
    unseen_decks: int  # between the seeding and the first deck
    further: "Search | None" = None  # of streams that show only hands, where a better one has been searched


_NARROW = Search(2_500, 1, 0)
_WIDER = Search(16_000, 2, 2, _NARROW)
_WIDEST = Search(20_000_000, 12, 2, Search(4_000_000, 12, 2))
OF_A_FILE = _WIDER._replace(seeds=75_000)


class Profile(NamedTuple):
    name: str
    enumerates: bool  # every card order and every pair of strengths
    every_deal: bool
    stake_bands: int
    property_examples: int
    decks: int
    table_rounds: int
    table_seconds: float  # after which a slow engine is let off the rest
    most_rounds: int  # to which a black box is played on, while a required situation is unseen
    searched_rounds: int  # for leaks, at most; each takes about 15 KB while the search runs
    strategy_rounds: int  # that an engine with a built-in strategy decides for itself
    search: Search

    def with_rounds(self, rounds: int | None) -> "Profile":
        """The profile with the rounds that the user asked for, however long they take."""
        return (
            self if rounds is None else self._replace(table_rounds=rounds, table_seconds=math.inf, most_rounds=rounds)
        )


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("quick", False, False, 24, 20, 10_000, 2_000, 180, 50_000, 2_500, 20_000, _NARROW),
        Profile("standard", True, False, 200, 100, 300_000, 50_000, 1_800, 50_000, 5_000, 200_000, _WIDER),
        Profile("full", True, True, 200, 300, 3_000_000, 500_000, 18_000, 500_000, 20_000, 1_000_000, _WIDEST),
    )
}
