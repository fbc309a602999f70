"""A theory of what an engine plays: the spec, changed by some suspected departures from it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.prizes import Rounding
from tcpverify.game.spec import Spec
from tcpverify.judge.diagnosis.scopes import Scope
from tcpverify.oracle.hands import Array, group
from tcpverify.oracle.pay_tables import PayTable
from tcpverify.oracle.ranking import Ranking, at_least, ranking_of
from tcpverify.oracle.settle import Deals, Game, Jackpot, PaidOn, WalletError


class Move(NamedTuple):
    """A kind of hand, put just above another (1), level with it (0) or just below it (-1)."""

    kind: int
    beside: int
    side: int


@dataclass
class Draft:
    """A game's tables while they are being changed."""

    category: Array
    within: Array
    qualifier: str
    order: tuple[int, ...]
    tables: dict[str, PayTable]
    cap: int | None
    hand_cap: int | None
    rounding: Rounding | None
    jackpot: Jackpot
    moves: list[Move] = field(default_factory=list)
    requalified: list[tuple[Array, Array | bool]] = field(default_factory=list)  # kinds, and whether they qualify
    ignores_folds: bool = False
    wallet_errors: dict[str, list[WalletError]] = field(default_factory=dict)
    paid_on: dict[str, PaidOn] = field(default_factory=dict)
    altered: dict[str, Callable[[Array], Array]] = field(default_factory=dict)
    misread_meter: Callable[[Array], Array] | None = None
    envy_rule: Callable[[Game, Deals], Array] | None = None


_OF_A_GAME = tuple(each.name for each in fields(Draft) if each.name in Game.__dataclass_fields__)


Change = Callable[[Draft], None]


def assigning(**values: object) -> Change:
    """The change that gives these fields of a draft new values."""
    return lambda draft: vars(draft).update(values)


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

    cause: str  # suspects with the same cause make one finding; what stands before a colon is their family
    check: str  # the one whose rule it breaks
    stage: Stage
    sentence: str
    apply: Change
    scope: Scope  # all that its sentence speaks of, whether or not it changes the answer
    about: str = ""  # the spec key that it contradicts
    key: str = field(kw_only=True)  # its part of a finding's key, which leaves out what only some runs show
    fold_of: str = ""  # the line whose fate after a fold it changes
    misread: Array | None = None  # marks the kinds of hand whose place within their new category it only guesses
    recasts: tuple[int, ...] = ()  # a whole category, and the one that it is taken for
    moved: tuple[int, ...] = ()  # the kinds of hand that it gives a place against every other
    by_stakes: bool = False  # what it costs depends on how much is staked
    follows_its_cause: bool = False  # it shows only beside the other suspects of its cause

    def is_of_the_same_hand(self, other: "Suspect") -> bool:
        return self.cause == other.cause and self.cause.startswith("hand ")

    def may_mend(self, other: "Suspect") -> bool:
        """Whether it could overwrite a part of the other's rule, and so hide that the rule is false there."""
        kin = self.cause.partition(":")[0] == other.cause.partition(":")[0]
        alike = (self.misread is None) == (other.misread is None)
        return kin and alike and self is not other and not (self.follows_its_cause or other.follows_its_cause)


@dataclass(frozen=True, eq=False)
class _Same:
    """A spec as a key, which is equal only for the very same spec."""

    spec: Spec

    def __hash__(self) -> int:
        return id(self.spec)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.spec is self.spec


@lru_cache(4)
def _game_of(same: _Same) -> Game:
    return Game.of(same.spec)


def game_of(spec: Spec) -> Game:
    """The spec's own game. It is kept, as each of thousands of theories starts from it."""
    return _game_of(_Same(spec))


def game_with(spec: Spec, suspects: Iterable[Suspect]) -> Game:
    (category, within, order), game = ranking_of(spec.rules), game_of(spec)
    ranks = category.copy(), within.copy(), spec.rules.dealer_qualifies, order
    draft = Draft(*ranks, dict(game.tables), game.cap, game.hand_cap, game.rounding, game.jackpot)
    for suspect in sorted(suspects, key=lambda suspect: suspect.stage):
        suspect.apply(draft)
    strength = Ranking(draft.category, draft.within, draft.order).strength()
    for kind, beside, side in draft.moves:
        strength = strength * 2
        strength[kind] = strength[beside] + side
        strength = group(strength)[1]
    qualifies = at_least(draft.category, strength, draft.qualifier)
    for kinds, does in draft.requalified:
        qualifies = np.where(kinds, does, qualifies)
    return replace(game, strength=strength, qualifies=qualifies, **{name: getattr(draft, name) for name in _OF_A_GAME})
