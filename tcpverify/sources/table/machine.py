"""A Hypothesis state machine that wanders where the scenarios do not go."""

from hypothesis import seed
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.table import BreachKey
from tcpverify.judge.table.session import LostTrack
from tcpverify.result.model import Action
from tcpverify.sources.hypothesis_runs import Falsified, quiet_settings, searching
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import DEAL, NEW_BET, chip

_STEPS = 20
_MOST_SHRINKS = 100  # sessions


def explore(player: Player, failed: set[BreachKey], *, examples: int, seed_value: int) -> None:
    """Plays random sessions, and shrinks one that shows a fault other than those `failed` already.

    The player keeps every session, since the cards differ on each replay and a breach may not recur.
    """
    model, betting = player.model, player.model.betting
    stakes, ante = model.stakes, model.stakes["ante"]
    seats = st.integers(0, model.seats - 1)

    def chips_on(wager: str) -> st.SearchStrategy[Action]:
        usual = [stake for stake in stakes.values() if stake in betting.ranges[wager]]
        amounts = [*usual, betting.least(wager), betting.most(wager), 0, -ante]
        return st.builds(chip, st.just(wager), st.sampled_from(amounts), seats)

    chips = st.one_of([chips_on(wager) for wager in stakes])
    errors: list[ProtocolError] = []
    shrinks = 0

    class Wanderer(RuleBasedStateMachine):
        """No rule has a precondition: one that turned on the cards would make Hypothesis give up."""

        def __init__(self) -> None:
            nonlocal shrinks
            super().__init__()
            shrinks += bool(shrinks)
            self.session = player.sit_down()
            self.ended = shrinks > _MOST_SHRINKS or bool(errors)

        def take(self, action: Action) -> None:
            nonlocal shrinks
            if self.ended or (action.do != "open" and self.session.expectation(action) is None):
                return
            try:
                player.take(self.session, action)
            except LostTrack:
                self.ended = True
            except ProtocolError as error:
                self.ended = True
                errors.append(error)
            if any(breach.key not in failed for breach in self.session.breaches):
                shrinks = shrinks or 1
                raise Falsified

        @initialize(balance=st.sampled_from([model.plenty, 3 * ante, 7 * ante, 5 * betting.greatest]))
        def sit_down(self, balance: int) -> None:
            self.take(Action("open", balance=balance))

        @rule(placed=chips)
        def place_chip(self, placed: Action) -> None:
            self.take(placed)

        @rule(placed=st.lists(chips, min_size=1, max_size=3), do=st.sampled_from(["undo", "clear"]))
        def think_again(self, placed: list[Action], do: str) -> None:
            for action in placed + [Action(do)] * (do in model.actions):
                self.take(action)

        @rule(do=st.sampled_from(sorted(model.actions - {"chip"})), seat=seats)
        def press(self, do: str, seat: int) -> None:
            self.take(Action(do, seat=seat if do in ("play", "fold") else None))

        @rule(fold=st.booleans())
        def move_on(self, fold: bool) -> None:
            session = self.session
            if session.round and session.round.waiting and session.phase == "deciding":
                self.take(Action("fold" if fold else "play", seat=session.round.waiting[0]))
            elif session.phase == "over" and "new_bet" in model.actions:
                self.take(NEW_BET)
            else:
                self.take(DEAL if session.layout else chip("ante", ante))

    with searching():
        settings = quiet_settings(examples, stateful_step_count=_STEPS)
        run_state_machine_as_test(seed(seed_value)(Wanderer), settings=settings)
    if errors:
        raise errors[0]
