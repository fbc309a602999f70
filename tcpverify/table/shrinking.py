"""Cuts a failing list of actions down by deletion, retrying because each replay is dealt new cards."""

from collections.abc import Callable, Iterator

from tcpverify.result.model import Action
from tcpverify.table.breach import Breach
from tcpverify.table.player import Player

_MOST_ACTIONS = 12_000  # for one breach
_TRIES = (1, 8, 60)
_LONGEST_CUT = 8


def length(breach: Breach) -> int:
    return len(breach.case.actions)


def shrink(player: Player, breach: Breach, is_same: Callable[[Breach], bool]) -> Breach:
    """The shortest breach of the same kind that was seen to happen."""
    last = player.actions_taken + _MOST_ACTIONS

    def shorter(tries: int) -> Breach | None:
        for actions in _candidates(breach.case.actions):
            for _ in range(tries):
                player.shunned.clear()
                if player.actions_taken > last or player.gave_up:
                    return None
                if found := next(filter(is_same, player.session(actions).breaches), None):
                    return found
        return None

    for tries in _TRIES:
        while found := shorter(tries):
            breach = found
    return breach


def _candidates(actions: list[Action]) -> Iterator[list[Action]]:
    """Each keeps `open`. First come the last few actions alone, as most faults need only their own round."""
    starts = [n for n in range(2, len(actions)) if actions[n].do == "chip" and actions[n - 1].do != "chip"]
    for start in reversed(starts[-3:]):
        yield [actions[0], *actions[start:]]
    halves = [len(actions) >> n for n in (1, 2, 3) if len(actions) >> n > _LONGEST_CUT]
    for size in (*halves, *range(1, _LONGEST_CUT + 1)):
        for start in range(1, len(actions) - size, size if size in halves else 1):
            yield actions[:start] + actions[start + size :]
    # A seat's chips and its decision can only go together.
    for seat in sorted({action.seat for action in actions if action.seat is not None}):
        yield [action for action in actions if action.seat != seat]
