"""A Hypothesis state machine that wanders where the scenarios do not go."""

from collections.abc import Callable
from contextlib import suppress

from hypothesis import seed
from hypothesis import strategies as st
from hypothesis.errors import Flaky
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.isolation import isolated_hypothesis, quiet_settings
from tcpverify.result.model import Action
from tcpverify.table.breach import Breach, Stop
from tcpverify.table.model import Model
from tcpverify.table.player import Player
from tcpverify.table.scenarios import DEAL, NEW_BET, chip

_STEPS = 20
_MOST_SHRINKS = 100  # sessions


class _Falsified(Exception):
    pass


def explore(player: Player, is_new: Callable[[Breach], bool], *, examples: int, seed_value: int) -> list[Breach]:
    """Every breach met, since the cards differ on each replay and one may not recur. New ones are shrunk."""
    house, betting = player.house, player.house.betting
    stakes, ante = house.stakes, house.stakes["ante"]
    amounts = [*stakes.values(), betting.amounts[0], betting.amounts[-1], 0, -ante]
    seats = st.integers(0, house.seats - 1)
    found: list[Breach] = []
    broken: list[ProtocolError] = []
    shrinks = 0

    class Table(RuleBasedStateMachine):
        """No rule has a precondition: one that turned on the cards would make Hypothesis give up."""

        def __init__(self) -> None:
            nonlocal shrinks
            super().__init__()
            shrinks += bool(shrinks)
            self.model = Model(house)
            self.ended = shrinks > _MOST_SHRINKS or bool(broken)

        def take(self, action: Action) -> None:
            nonlocal shrinks
            if self.ended or (action.do != "open" and self.model.permit(action) is None):
                return
            try:
                player.take(self.model, action)
            except Stop:
                self.ended = True
            except ProtocolError as error:
                self.ended = True
                broken.append(error)
            breaches, self.model.breaches = self.model.breaches, []
            found.extend(breaches)
            if any(map(is_new, breaches)):
                shrinks = shrinks or 1
                raise _Falsified

        @initialize(balance=st.sampled_from([house.plenty, 3 * ante, 7 * ante, 5 * betting.amounts[-1]]))
        def sit_down(self, balance: int) -> None:
            self.take(Action("open", balance=balance))

        @rule(seat=seats, wager=st.sampled_from(list(stakes)), amount=st.sampled_from(amounts))
        def place_chip(self, seat: int, wager: str, amount: int) -> None:
            self.take(chip(wager, amount, seat))

        @rule(do=st.sampled_from(sorted(house.actions - {"chip"})), seat=seats)
        def press(self, do: str, seat: int) -> None:
            self.take(Action(do, seat=seat if do in ("play", "fold") else None))

        @rule(fold=st.booleans())
        def move_on(self, fold: bool) -> None:
            model = self.model
            if model.round and model.round.waiting and model.phase == "deciding":
                self.take(Action("fold" if fold else "play", seat=model.round.waiting[0]))
            elif model.phase == "over" and "new_bet" in house.actions:
                self.take(NEW_BET)
            else:
                self.take(DEAL if model.layout else chip("ante", ante))

    with isolated_hypothesis(), suppress(_Falsified, Flaky):
        machine = seed(seed_value)(Table)
        run_state_machine_as_test(machine, settings=quiet_settings(examples, stateful_step_count=_STEPS))
    if broken:
        raise broken[0]
    return found
