"""Ways in which an adapter may garble cards and money. One is named only if undoing it makes every op right."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from tcpverify.evidence.observations import MISSING, Column, HandAnswers, Observations, Settlements
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import counterexample, reading_of, wrong
from tcpverify.judge.undeclared import included_in_the_ante, missing_shape, regrouped
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game, total

Blame = Literal["adapter", "game"]


class Slip(NamedTuple):
    blame: Blame
    what: str
    fix: str = ""


_SEE_AUDIT = "Check that the spec is this game's; an audit will look for the cause."
REVERSED = Slip(
    "adapter",
    "The comparison is reversed: every answer has the wrong sign.",
    'Give 1 when the first hand is better. In a kit, change `better` ("higher" or "lower"), or the order of the hands.',
)
WORSE_WINS = Slip("game", "The comparison is reversed in the engine itself: the worse hand wins.", _SEE_AUDIT)
_RANK, _SUIT = np.divmod(np.arange(52), 4)
_LAYOUTS = {
    "rank_major": _RANK * 4 + _SUIT,
    "suit_major": _SUIT * 13 + _RANK,
    "suit_major_ace_first": _SUIT * 13 + (_RANK + 1) % 13,
}


def _as_taken(seen: Observations, taken: Array) -> Observations:
    """Returns the answers beside the cards as the engine took them. `taken` has a card for each one sent."""
    hands = seen.player, seen.dealer
    player, dealer = (np.where(cards < 52, taken.take(cards, mode="clip"), cards) for cards in hands)
    return replace(seen, player=player, dealer=dealer)


def _layout(sent: str, read: str) -> tuple[Slip, Array]:
    what = f"Wrong card layout: the answers fit cards sent as {sent} to an engine that reads {read}."
    fix = f'Number the cards as the engine does. In a kit, declare the card format "{read}".'
    if {sent, read} == {"suit_major", "suit_major_ace_first"}:
        fix += " If ranks go in by themselves, each is out by one."
    return Slip("adapter", what, fix), np.argsort(_LAYOUTS[read])[_LAYOUTS[sent]]


_CARD_SLIPS = [_layout(sent, read) for sent, read in permutations(_LAYOUTS, 2)]
_SWAP = Slip(
    "adapter",
    "Player and dealer are swapped: the answers fit each having the other's cards.",
    "Exchange the two hands in the call. With a stacked deck, check the deal order.",
)
# Each with the way from the amounts given and their stakes to the net wins.
_MONEY_SLIPS: dict[Slip | None, Callable[[Array, Array], Array]] = {
    None: lambda given, stake: given,
    Slip(
        "adapter",
        "The total returned, stake included, is given as the net win.",
        'Take off the stake. In a kit, declare the payout format "returned"; `net` is the change in the wallet.',
    ): lambda given, stake: given - stake,
    Slip(
        "adapter",
        "The stake is taken off a win that was net already.",
        'Pass the amount on as it is. In a kit, declare the payout format "net".',
    ): lambda given, stake: given + stake,
    Slip(
        "adapter",
        "Wins are in major units: each is a hundredth of the right amount.",
        'Give wins in minor units, like the stakes. In a kit, declare the money format "decimal" or "float".',
    ): lambda given, stake: given * 100,
    Slip(
        "adapter",
        "Wins are 100 times too large, as if minor units were taken for major ones.",
        "Convert stakes and wins by the same factor. In a kit, declare the money format and convert neither.",
    ): lambda given, stake: np.where(given % 100, np.iinfo(np.int64).max, given // 100),
}


def slips_among(answers: Mapping[str, Observations], spec: Spec) -> dict[str, list[Slip]]:
    """By op: the adapter's slips, if undoing them makes every op right; or else what the game got wrong."""
    games = [Game.of(reading) for reading in spec.readings()]
    as_sent = {op: _other_slips(seen, games) for op, seen in answers.items()}
    if None not in as_sent.values():
        return {op: slips for op, slips in as_sent.items() if slips}
    for slip, taken in _CARD_SLIPS:
        found = {op: _other_slips(_as_taken(seen, taken), games) for op, seen in answers.items()}
        if None not in found.values():
            return {op: [slip] * (as_sent[op] != slips) + slips for op, slips in found.items() if slips is not None}
    return {op: [_of_the_game(seen, spec, games)] for op, seen in answers.items() if as_sent[op] != []}


def meter_slips(seen: Settlements, spec: Spec, *, is_set: bool) -> list[Slip]:
    """For hands that win the meter, from an engine that pays all else rightly."""
    game = Game.of(spec)
    if not wrong(seen, game).any():
        return []
    asked = seen.meter if seen.meter is not None else np.full(len(seen), game.jackpot.meter)
    taken = asked + seen.net - total(game.settle(seen.deals))  # the meter at which each would be right
    # A jackpot that is out by its stake is the game's own mistake.
    stake = seen.deals.stake("progressive")
    if (
        (seen.net != MISSING).all()
        and (taken != asked + stake).any()
        and not wrong(replace(seen, meter=taken), game).any()
    ):
        paid, stated = money(int(taken[0])), money(int(asked[0]))
        if not is_set:
            what = f"The jackpot is paid as if the meter stood at {paid}, and the spec states {stated}."
            fix = "Have the engine settle at the spec's meter, or let it be set: in a kit, write `set_meter`."
            return [Slip("adapter", what, f"{fix} If it does stand there, the game pays it wrongly.")]
        if len(set(taken.tolist())) == 1:
            what = f"Setting the meter changes nothing: the jackpot is always paid as if it stood at {paid}."
            fix = "Pass the request's `meter` on to the engine; in a kit, from `set_meter`."
            return [Slip("adapter", what, f"{fix} If it is passed on, the game pays the jackpot wrongly.")]
        if (taken == asked * 100).all() or (abs(taken * 100 - asked) < 100).all():
            what = f"The meter is set in the wrong unit: set to {stated}, it is paid as {paid}."
            return [Slip("adapter", what, "`meter` is in minor units, like the stakes. Convert it as they are.")]
    return [_of_the_game(seen, spec, [game])]


def _other_slips(seen: Observations, games: list[Game]) -> list[Slip] | None:
    """Returns those that explain one op's answers, with its cards read rightly; or None if none do."""
    if isinstance(seen, HandAnswers):
        if not wrong(seen, games[0]).any():
            return []
        return None if wrong(replace(seen, value=-seen.value), games[0]).any() else [REVERSED]
    assert isinstance(seen, Settlements)
    for found, undone in (([], seen), ([_SWAP], replace(seen, player=seen.dealer, dealer=seen.player))):
        for game in games:
            if (slips := _money_slips(undone, game)) is not None:
                return [*found, *slips]
            if (included := included_in_the_ante([undone], game)) and not wrong(
                regrouped(undone, included), game
            ).any():
                return [*found, Slip("adapter", missing_shape(included))]
    return None


def _of_the_game(seen: Observations, spec: Spec, games: list[Game]) -> Slip:
    game = Game.of(reading_of(spec, [seen]))
    if isinstance(seen, Settlements) and any(
        not wrong(seen, replace(each, strength=-each.strength)).any() for each in games
    ):
        return WORSE_WINS
    rows = np.flatnonzero(wrong(seen, game))
    shown = "; ".join(_in_words(seen, row, game) for row in rows[:2])
    return Slip("game", f"Wrong on {len(rows)} of {len(seen)} cases. {shown}.", _SEE_AUDIT)


def _money_slips(seen: Settlements, game: Game) -> list[Slip] | None:
    """Returns the slips that turn the right amounts into those given, column by column; or None if none do."""
    columns: dict[Slip, list[str]] = {}
    meant: dict[Column, Array] = {}
    for column, paid in seen.paid.items():
        stakes = _staked(seen, column)
        undone = ((slip, np.where(paid == MISSING, MISSING, undo(paid, stakes))) for slip, undo in _MONEY_SLIPS.items())
        fitting = [(slip, won) for slip, won in undone if not wrong(replace(seen, paid={column: won}), game).any()]
        if not fitting:
            return None
        slip, meant[column] = fitting[0]
        if slip:
            columns.setdefault(slip, []).append(column.lines[0] if column.lines else "net")
    if wrong(replace(seen, paid=meant), game).any():  # lines that are each allowed may together break a cap
        return None
    return [slip._replace(what=f"{slip.what} Seen in: {', '.join(names)}.") for slip, names in columns.items()]


def _staked(seen: Settlements, column: Column) -> Array:
    """Returns what was put on the spots that a column covers."""
    spots = (seen.bet(row).spots() for row in range(len(seen)))
    return np.array([sum(stake for spot, stake in each.items() if spot in (column.lines or each)) for each in spots])


def _in_words(seen: Observations, row: int, game: Game) -> str:
    case = counterexample(seen, row, game)
    due = {name: "in line with the meter" if amount is None else amount for name, amount in case.expected.items()}
    given = {name: answer for name, answer in case.actual.items() if answer != case.expected.get(name, 0)}
    answers = ", ".join(f"{name} {answer} (should be {due.get(name, 0)})" for name, answer in given.items())
    cards = " against ".join(filter(None, (case.player, case.dealer)))
    return f"{cards}{', folded,' * (case.decision == 'fold')} gave {answers}"
