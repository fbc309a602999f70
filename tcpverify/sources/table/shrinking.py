"""Cuts a failing list of actions down by deletion, retrying because each replay is dealt new cards."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from tcpverify.evidence.table import Breach, Round
from tcpverify.judge.table.session import Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player

_MOST_ACTIONS, _MOST_RESTARTS = 12_000, 12  # for one fault
_MOST_CHIPLESS_ACTIONS = 400  # each may be a request to a server
_TRIES = (1, 8, 60)
_RECURRENCES, _TRIES_TO_RECUR = 3, 12  # a fault in 1 replay in 50 meets this once in 100 audits
_LONGEST_CUT = 8
_LONG, _TRIES_OF_A_GUESS = 30, 300


def shrink(
    player: Player, actions: list[Action], find: Callable[[Session], Breach | Round | None], *guesses: list[Action]
) -> list[Action] | None:
    """Plays ever shorter lists in which `find` still finds the fault. The player keeps only those sessions.

    Returns the shortest, if it shows the fault so often that many replays without it would show it mended.
    """
    supervisor = player.supervisor
    most = _MOST_CHIPLESS_ACTIONS if player.model.chipless else _MOST_ACTIONS
    last, restarts = player.actions_taken + most, supervisor.restarts + _MOST_RESTARTS

    def first_to_show_it(candidates: Iterable[list[Action]], tries: int) -> list[Action] | None:
        for candidate in (each for each in candidates for _ in range(tries)):
            if player.actions_taken > last or supervisor.restarts > restarts or supervisor.hangs:
                return None
            player.shunned.clear()
            if found := find(session := player.play(candidate)):
                return found.actions
            if not session.breaches:
                player.sessions.pop()
        return None

    # A long session would use up the budget in a few tries, so its last round is first tried by itself.
    if len(actions) > _LONG:
        actions = first_to_show_it(guesses or islice(_candidates(actions), 1), _TRIES_OF_A_GUESS) or actions
    for tries in _TRIES:
        while found := first_to_show_it(_candidates(actions), tries):
            actions = found
    last = player.actions_taken + most
    return actions if all(first_to_show_it([actions], _TRIES_TO_RECUR) for _ in range(_RECURRENCES)) else None


def _candidates(actions: list[Action]) -> Iterator[list[Action]]:
    """Each keeps `open`. First come the last few actions alone, as most faults need only their own round."""
    bets = [action.do == "chip" or action.bets is not None for action in actions]
    starts = [n for n in range(2, len(actions)) if bets[n] and not bets[n - 1]]
    for start in reversed(starts[-3:]):
        yield [actions[0], *actions[start:]]
    halves = [len(actions) >> n for n in (1, 2, 3) if len(actions) >> n > _LONGEST_CUT]
    for size in (*halves, *range(1, _LONGEST_CUT + 1)):
        for start in range(1, len(actions) - size, size if size in halves else 1):
            yield actions[:start] + actions[start + size :]
    # A seat's chips and its decision can only go together.
    for seat in sorted({action.seat for action in actions if action.seat is not None}):
        yield [action for action in actions if action.seat != seat]
