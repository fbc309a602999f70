"""Reads the keys of a spec off a game's tables."""

from collections.abc import Callable, Iterable
from typing import get_args

import numpy as np
from msgspec.structs import replace

from tcpverify.game.cards import RANKS
from tcpverify.game.prizes import Entry, Prize
from tcpverify.game.spec import FOLD_RULES, AceLow, BonusPaid, NotQualified, Spec, Tie
from tcpverify.game.values import MAX_ODDS, MAX_PRIZE
from tcpverify.game.wagers import CATEGORIES, HAND_ORDER, LINES, WAGER_OF
from tcpverify.oracle.endings import ALONE, FOLD, PLAYED, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import KIND_COUNT, KIND_RANKS, Array
from tcpverify.oracle.ranking import ACE_TWO_THREE, HIGH, THREE_OF_A_KIND
from tcpverify.oracle.settle import Game


def nearest_spec(spec: Spec, game: Game) -> Spec:
    """The spec with each key set as the game has it; or left alone, where no value of it describes the game."""
    spec = _with(spec, hand_order=_hand_order(game) or spec.rules.hand_order)
    if len(threes := np.flatnonzero(game.category == THREE_OF_A_KIND)):
        spec = _with(spec, best_three_of_a_kind=RANKS[HIGH[threes[game.strength[threes].argmax()]]])
    spec = _matched(spec, "ace_low_straight", get_args(AceLow), game, _place_of_ace_two_three)
    spec = _matched(spec, "dealer_qualifies", ["always", *RANKS[4:], *_least_hand(game)], game, lambda g: g.qualifies)
    spec = _matched(spec, "tie", get_args(Tie), game, _paid("ante", [TIE]))
    spec = _matched(spec, "dealer_not_qualified", get_args(NotQualified), game, _paid("ante", UNQUALIFIED))
    tables = {table: _pay_table(table, game, spec) for table in dict.fromkeys(["ante_bonus", *spec.pays])}
    spec = replace(spec, pays={table: prizes for table, prizes in tables.items() if prizes})
    spec = _matched(spec, "ante_bonus_paid", get_args(BonusPaid), game, _paid("ante_bonus", PLAYED))
    for line, rule in FOLD_RULES.items():
        spec = _matched(spec, rule, ("lost", "paid"), game, _paid(line, [FOLD]))
    if spec.rules.ante_bonus_paid != "always":  # no spec pays on a fold a bonus that needs a win
        spec = _with(spec, ante_bonus_on_fold="lost")
    direction, unit = game.rounding or (None, 1)
    spec = _with(spec, rounding=direction, rounding_unit=unit)
    return replace(spec, limits=replace(spec.limits, max_payout=game.cap, max_hand_payout=game.hand_cap))


def describes(spec: Spec, game: Game) -> bool:
    """Whether the game is just the one that the spec gives."""
    own = Game.of(spec)
    alike = [np.array_equal(game.tables[line].prizes, own.tables[line].prizes) for line in LINES]
    alike += [np.array_equal(getattr(game, n), getattr(own, n)) for n in ("category", "strength", "qualifies")]
    alike += [getattr(game, name) == getattr(own, name) for name in ("cap", "hand_cap", "rounding", "jackpot")]
    unsayable = game.ignores_folds or game.wallet_errors or game.paid_on or game.altered or game.misread_meter
    return all(alike) and not (unsayable or game.envy_rule)


def _with(spec: Spec, **rules: object) -> Spec:
    return replace(spec, rules=replace(spec.rules, **rules))


def _matched(spec: Spec, rule: str, values: Iterable[object], game: Game, part: Callable[[Game], Array]) -> Spec:
    """The spec with the first value of a rule under which that part of its game is the same. Its own comes first."""
    others = [_with(spec, **{rule: value}) for value in values]
    return next((each for each in (spec, *others) if np.array_equal(part(Game.of(each)), part(game))), spec)


def _paid(line: str, endings: Iterable[int]) -> Callable[[Game], Array]:
    return lambda game: np.asarray(game.tables[line].prizes[:, list(endings)])


def _hand_order(game: Game) -> tuple[str, ...] | None:
    """By the middle hand of each category, which one hand out of place does not move."""
    held = {name: np.sort(game.strength[game.category == CATEGORIES.index(name)]) for name in HAND_ORDER}
    if not all(map(len, held.values())):
        return None
    order = tuple(sorted(held, key=lambda name: -held[name][len(held[name]) // 2]))
    return order if order[-1] == HAND_ORDER[-1] else None


def _place_of_ace_two_three(game: Game) -> Array:
    """For the mixed and the suited hand: its category, and how many of the same category are no better."""
    kinds = np.flatnonzero(ACE_TWO_THREE)[:, None]
    below = (game.category == game.category[kinds]) & (game.strength <= game.strength[kinds])
    return np.column_stack([game.category[kinds], below.sum(axis=1)])


def _least_hand(game: Game) -> list[str]:
    """The ranks of the weakest hand that qualifies, if any does."""
    kinds = np.arange(KIND_COUNT)[game.qualifies]
    weakest = kinds[np.argsort(game.strength[kinds])[:1]]
    return ["-".join(RANKS[rank] for rank in KIND_RANKS[kind, ::-1]) for kind in weakest]


def _pay_table(table: str, game: Game, spec: Spec) -> dict[str, Entry]:
    """The table as paid; or as printed, if what is paid cannot be written as a table."""
    grading, losing, printed = LINES[table].grading, Prize(LINES[table].losing), spec.pays.get(table, {})
    paid = game.tables[table].prizes[:, WIN if WAGER_OF[table] == "ante" else ALONE]
    column = dict(zip(grading.categories, paid, strict=True))
    prizes = {category: column[category] for category in spec.best_first(table)}
    while prizes and next(reversed(prizes.values())) == losing:
        prizes.popitem()
    for part, whole in grading.part_of.items():
        if part not in printed and column[part] == column[whole]:
            prizes.pop(part, None)
    sayable = all(
        0 <= each.odds <= MAX_ODDS if each.follows_the_stake else each.amount <= MAX_PRIZE for each in prizes.values()
    )
    return {name: each.entry for name, each in prizes.items()} if (prizes or not losing.odds) and sayable else printed
