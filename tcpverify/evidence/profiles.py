"""How much each profile asks."""

from collections.abc import Callable
from typing import NamedTuple

Progress = Callable[[str, int, int], None]  # stage, done, total


class Profile(NamedTuple):
    name: str
    enumerates: bool  # every card order and every pair of strengths
    every_deal: bool
    stake_bands: int
    property_examples: int
    decks: int
    table_scale: int  # times the runs of rounds at the table


PROFILES = {
    profile.name: profile
    for profile in (
        Profile("quick", False, False, 24, 20, 10_000, 1),
        Profile("standard", True, False, 200, 100, 300_000, 5),
        Profile("full", True, True, 200, 300, 3_000_000, 20),
    )
}
