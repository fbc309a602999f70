"""Ways of paying envy wrongly. They show only where a round has several hands."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tcpverify.evidence.observations import Observations, Settlements
from tcpverify.evidence.table import ENVY
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, RANKING, a_hand
from tcpverify.judge.diagnosis.implied import commonest
from tcpverify.judge.diagnosis.scopes import of_lines
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning, game_of
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game, total
from tcpverify.result.keys import key_part

_MOST_AMOUNTS = 6


def envy_suspects(spec: Spec, seen: Observations, game: Game) -> Iterator[Suspect]:
    """The narrowest come first, so that no more is said than the rounds show."""
    if not (spec.jackpot.envy and isinstance(seen, Settlements)) or seen.others is None:
        return
    right = game_of(spec)
    yield _suspect(
        "best-hand-only",
        "Of several hands that earn envy, it is paid only for the best; the rules pay it for each.",
        _paying(lambda game, deals: _from_others(game, deals).max(axis=1)),
        lambda deals: np.count_nonzero(_from_others(right, deals), axis=1) > 1,
    )
    yield _suspect(
        "none-after-a-fold",
        "A seat that has folded is paid no envy; the rules pay it, folded or not.",
        _paying(lambda game, deals: game.envy(deals) * ~deals.folded),
        lambda deals: deals.folded & _is_due(right, deals),
    )
    yield _suspect(
        "own-hand",
        "A hand is paid its own envy; the rules pay it only to the other seats.",
        _paying(lambda game, deals: game.envy(deals) + earned_by(game, deals.player)),
        lambda deals: earned_by(right, deals.player) > 0,
    )
    yield _suspect(
        "dealers-hand",
        "The dealer's hand earns envy; the rules pay it only for another seat's.",
        _paying(lambda game, deals: game.envy(deals) + earned_by(game, deals.dealer)),
        lambda deals: earned_by(right, deals.dealer) > 0,
    )
    for name, amount in dict.fromkeys(_amounts_paid(spec, seen, game)):
        rows = np.array([RANKING.paid_as(each, spec.jackpot.envy) == name for each in RANKING.categories])
        these = replace(right, jackpot=right.jackpot._replace(envy=tuple(rows.astype(int))))
        found = f"is {money(amount)}" if amount else "is not paid"
        yield _suspect(
            f"{key_part(RANKING.paid_as(name, ()))}={key_part(name, amount)}",
            f"Envy for {a_hand(name)} {found}; under the rules it is {money(spec.jackpot.envy[name])}.",
            partial(_set_amounts, rows, amount),
            partial(_is_due, these),
        )
    yield _suspect(
        "never-paid",
        "No envy is paid; the rules pay it to each other seat with the bet.",
        partial(_set_amounts, np.ones(len(RANKING.categories), bool), 0),
        partial(_is_due, right),
    )


def _suspect(key: str, sentence: str, apply: Change, where: Callable[[Deals], Array]) -> Suspect:
    scope = of_lines([JACKPOT_WAGER], lambda cases: where(cases.seen.deals))
    return Suspect("envy", ENVY, Stage.ACCOUNTING, sentence, apply, scope, key=key)


def _paying(rule: Callable[[Game, Deals], Array]) -> Change:
    """`rule` is given the game that pays envy in the usual way."""
    return assigning(envy_rule=lambda game, deals: rule(replace(game, envy_rule=None), deals))


def _set_amounts(rows: Array, amount: int, draft: Draft) -> None:
    draft.jackpot = draft.jackpot._replace(envy=tuple(np.where(rows, amount, draft.jackpot.envy).tolist()))


def earned_by(game: Game, hands: Array) -> Array:
    """The envy that each hand earns. One that is not shown earns none."""
    if not game.jackpot.envy:
        return np.zeros(hands.shape, np.int64)
    return np.asarray(np.take(game.jackpot.envy, game.prize_category.take(hands)) * (hands != NOT_GIVEN))


def _from_others(game: Game, deals: Deals) -> Array:
    """[row, any]: the envy that each of the round's other hands earns."""
    return np.zeros((len(deals), 1), np.int64) if deals.others is None else earned_by(game, deals.others)


def _is_due(game: Game, deals: Deals) -> Array:
    return np.asarray(game.envy(deals) > 0)


def _amounts_paid(spec: Spec, seen: Settlements, game: Game) -> Iterator[tuple[str, int]]:
    """A line of the envy table with what each other seat got for it, from the rounds with one hand that earns any."""
    deals, right, due = seen.deals, game_of(spec), game.settle(seen.deals)
    assert deals.others is not None
    earned = _from_others(right, deals) * (deals.stake(JACKPOT_WAGER) > 0)[:, None]
    envious = np.count_nonzero(earned, axis=1) == 1
    held = right.prize_category.take(deals.others[np.arange(len(deals)), earned.argmax(axis=1)])
    # A wallet alone is shared by the round.
    each = (seen.net - seen.by_round(total(due))) // np.maximum(seen.by_round(envious.astype(np.int64)), 1)
    excess = np.where(seen.itemised, seen.line(JACKPOT_WAGER) - due[JACKPOT_WAGER], each)
    paid = game.envy(deals) + excess
    for row, amount in commonest(held, paid, where=envious & (excess != 0) & (paid >= 0))[:_MOST_AMOUNTS]:
        yield RANKING.paid_as(RANKING.categories[row], spec.jackpot.envy), amount
