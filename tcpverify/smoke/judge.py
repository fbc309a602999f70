"""Names an adapter's slip only if undoing it makes the judge accept every answer."""

from dataclasses import replace

import numpy as np

from tcpverify.evidence.observations import MISSING, Column, HandAnswers, Observations, Settlements
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import counterexample, reading_of, wrong
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.smoke.findings import REVERSED, SEE_AUDIT, WORSE_WINS, Slip
from tcpverify.smoke.slips import CARD_SLIPS, MONEY_SLIPS, SWAPPED


def slips_in(seen: Observations, spec: Spec) -> list[Slip]:
    """The adapter's slips that explain the answers, if they need any; or else the fault of the game."""
    games = [Game.of(reading) for reading in spec.readings()]
    for card_slip in (*CARD_SLIPS, *[SWAPPED] * isinstance(seen, Settlements)):
        undone, found = card_slip.undone(seen), [*filter(None, [card_slip.slip])]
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
    return [Slip("game", f"Wrong on {len(rows)} of {len(seen)} cases. {shown}.", SEE_AUDIT)]


def _money_slips(seen: Settlements, game: Game) -> list[Slip] | None:
    """The slips that turn the right amounts into those given, column by column; None if there are no such slips."""
    columns: dict[Slip, list[str]] = {}
    for column, paid in seen.paid.items():
        stakes = _staked(seen, column)
        undone = ((each.slip, np.where(paid == MISSING, MISSING, each.undone(paid, stakes))) for each in MONEY_SLIPS)
        fitting = [slip for slip, won in undone if not wrong(replace(seen, paid={column: won}), game).any()]
        if not fitting:
            return None
        if fitting[0]:
            columns.setdefault(fitting[0], []).append(column.lines[0] if column.lines else "net")
    return [slip._replace(what=f"{slip.what} Seen in: {', '.join(names)}.") for slip, names in columns.items()]


def _staked(seen: Settlements, column: Column) -> Array:
    """What was put on the spots that a column covers."""
    spots = (seen.bet(row).spots() for row in range(len(seen)))
    return np.array([sum(stake for spot, stake in each.items() if spot in (column.lines or each)) for each in spots])


def _in_words(seen: Observations, row: int, game: Game) -> str:
    case = counterexample(seen, row, game)
    given = {name: answer for name, answer in case.actual.items() if answer != case.expected.get(name, 0)}
    answers = ", ".join(f"{name} {answer} (should be {case.expected.get(name, 0)})" for name, answer in given.items())
    cards = " against ".join(filter(None, (case.player, case.dealer)))
    return f"{cards}{', folded,' * (case.decision == 'fold')} gave {answers}"
