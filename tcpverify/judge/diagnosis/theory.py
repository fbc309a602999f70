"""A theory of what an engine plays: the spec, changed by some suspected departures from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import KIND_COUNT, Array
from tcpverify.oracle.ranking import Ranking, qualifying, ranking
from tcpverify.oracle.settle import Game, pay_tables


@dataclass
class Draft:
    """A game's tables while they are being changed."""

    category: Array
    within: Array
    qualifier: str
    pays: dict[str, Array]
    cap: int | None
    order: tuple[int, ...] = (0, 1, 2, 3, 4, 5, 5)
    never_qualifies: Array = field(default_factory=lambda: np.zeros(KIND_COUNT, bool))
    ignores_folds: bool = False
    wallet_errors: Array | None = None


Change = Callable[[Draft], None]


def assigning(**fields: object) -> Change:
    """The change that gives these fields of a draft new values."""
    return lambda draft: vars(draft).update(fields)


class Stage(IntEnum):
    """The order in which changes apply, since later ones build on earlier."""

    CATEGORY = 0
    ORDER = 1
    ODDS = 2
    ENDING = 3
    ACCOUNTING = 4


@dataclass(frozen=True, eq=False)
class Suspect:
    """One way of departing from the rules."""

    cause: str  # suspects with the same cause make one finding
    check: str  # the one whose rule it breaks
    stage: Stage
    sentence: str
    apply: Change
    about: str = ""  # the spec key that it contradicts
    setting: str | None = None  # the value of that key that describes it, if one does
    line: str = ""  # the line whose pay table it changes
    fold_of: str = ""  # the line whose fate after a fold it changes
    misread: Array | None = None  # kinds of hand whose strength it leaves unknown


def game_with(spec: Spec, suspects: Iterable[Suspect]) -> Game:
    category, within = ranking(spec.rules.ace_low_straight)
    draft = Draft(category.copy(), within.copy(), spec.rules.dealer_qualifies, pay_tables(spec), spec.limits.max_payout)
    for suspect in sorted(suspects, key=lambda suspect: suspect.stage):
        suspect.apply(draft)
    strength = Ranking(draft.category, draft.within).strength(draft.order)
    qualifies = qualifying(draft.category, draft.qualifier) & ~draft.never_qualifies
    return Game(draft.category, strength, qualifies, draft.pays, draft.cap, draft.ignores_folds, draft.wallet_errors)
