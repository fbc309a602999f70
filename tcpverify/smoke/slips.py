"""Ways in which an adapter may garble cards and money. One is named only if undoing it makes every answer right."""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from tcpverify.evidence.observations import MISSING, Column, HandAnswers, Observations, Settlements
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import counterexample, reading_of, wrong
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game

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


def _as_taken(seen: Observations, taken: Array, *, swapped: bool) -> Observations:
    """Returns the answers beside the cards as the engine took them. `taken` has a card for each one sent."""
    hands = (seen.dealer, seen.player) if swapped else (seen.player, seen.dealer)
    player, dealer = (np.where(cards < 52, taken.take(cards, mode="clip"), cards) for cards in hands)
    return replace(seen, player=player, dealer=dealer)


def _layout(sent: str, read: str) -> tuple[Slip, Array]:
    what = f"Wrong card layout: the answers fit cards sent as {sent} to an engine that reads {read}."
    fix = f'Number the cards as the engine does. In a kit, declare the card format "{read}".'
    if {sent, read} == {"suit_major", "suit_major_ace_first"}:
        fix += " If ranks go in by themselves, each is out by one."
    return Slip("adapter", what, fix), np.argsort(_LAYOUTS[read])[_LAYOUTS[sent]]


_CARD_SLIPS = [(None, np.arange(52)), *(_layout(sent, read) for sent, read in permutations(_LAYOUTS, 2))]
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


def slips_in(seen: Observations, spec: Spec) -> list[Slip]:
    """Returns the adapter's slips that explain the answers, if they need any; or else the fault of the game."""
    games = [Game.of(reading) for reading in spec.readings()]
    for slip, taken in (*_CARD_SLIPS, *[(_SWAP, np.arange(52))] * isinstance(seen, Settlements)):
        undone, found = _as_taken(seen, taken, swapped=slip is _SWAP), [slip] if slip else []
        if isinstance(undone, Settlements):
            for game in games:
                if (slips := _money_slips(undone, game)) is not None:
                    return found + slips
        elif not wrong(undone, games[0]).any():
            return found
        elif isinstance(undone, HandAnswers) and not wrong(replace(undone, value=-undone.value), games[0]).any():
            return [*found, REVERSED]
    game = Game.of(reading_of(spec, [seen]))
    if isinstance(seen, Settlements) and any(not wrong(seen, replace(g, strength=-g.strength)).any() for g in games):
        return [WORSE_WINS]
    rows = np.flatnonzero(wrong(seen, game))
    shown = "; ".join(_in_words(seen, row, game) for row in rows[:2])
    return [Slip("game", f"Wrong on {len(rows)} of {len(seen)} cases. {shown}.", _SEE_AUDIT)]


def _money_slips(seen: Settlements, game: Game) -> list[Slip] | None:
    """Returns the slips that turn the right amounts into those given, column by column; or None if none do."""
    columns: dict[Slip, list[str]] = {}
    for column, paid in seen.paid.items():
        stakes = _staked(seen, column)
        undone = ((slip, np.where(paid == MISSING, MISSING, undo(paid, stakes))) for slip, undo in _MONEY_SLIPS.items())
        fitting = [slip for slip, won in undone if not wrong(replace(seen, paid={column: won}), game).any()]
        if not fitting:
            return None
        if fitting[0]:
            columns.setdefault(fitting[0], []).append(column.lines[0] if column.lines else "net")
    return [slip._replace(what=f"{slip.what} Seen in: {', '.join(names)}.") for slip, names in columns.items()]


def _staked(seen: Settlements, column: Column) -> Array:
    """Returns what was put on the spots that a column covers."""
    spots = (seen.bet(row).spots() for row in range(len(seen)))
    return np.array([sum(stake for spot, stake in each.items() if spot in (column.lines or each)) for each in spots])


def _in_words(seen: Observations, row: int, game: Game) -> str:
    case = counterexample(seen, row, game)
    given = {name: answer for name, answer in case.actual.items() if answer != case.expected.get(name, 0)}
    answers = ", ".join(f"{name} {answer} (should be {case.expected.get(name, 0)})" for name, answer in given.items())
    cards = " against ".join(filter(None, (case.player, case.dealer)))
    return f"{cards}{', folded,' * (case.decision == 'fold')} gave {answers}"
