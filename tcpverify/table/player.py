"""Takes actions at the engine's table, and carries on when it dies or hangs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault
from tcpverify.result.model import Action, Counterexample
from tcpverify.table.breach import ANSWERS, Breach, Stop
from tcpverify.table.house import NEEDED, House
from tcpverify.table.model import Model
from tcpverify.table.view import View, read_view

_LARGEST_BATCH = 100  # leaves room in a reply for long `sent` messages
_MOST_DEATHS = 12
_MOST_HANGS = 3  # each costs the whole timeout


class Player:
    """Raises ProtocolError if the adapter breaks the protocol."""

    def __init__(self, engine: Engine, house: House) -> None:
        self.engine, self.house = engine, house
        self.actions_taken = 0
        self.shunned: set[str] = set()  # controls that stopped the engine, left alone so that the rest is tested
        self._deaths = self._hangs = 0

    @property
    def gave_up(self) -> bool:
        return self._deaths >= _MOST_DEATHS or self._hangs >= _MOST_HANGS

    def session(self, actions: Sequence[Action]) -> Model:
        """Plays a list that starts with `open`, for as long as the model can follow."""
        model = Model(self.house)
        if self.gave_up:
            return model
        actions = list(takewhile(lambda action: action.do not in self.shunned, actions))
        try:
            with suppress(Stop):
                for action, view in zip(actions, self._views(actions), strict=True):
                    model.step(action, view)
        except EngineFault as fault:
            self._recover(fault)
            model.breaches += self._culprit(actions, fault)
        return model

    def take(self, model: Model, action: Action) -> None:
        """One more action in a session. Raises Stop if that ends it."""
        if self.gave_up or action.do in self.shunned:
            raise Stop
        try:
            [view] = self._views([action])
        except EngineFault as fault:
            self._recover(fault)
            view = View(error=str(fault))
            self.shunned |= {action.do} - {"open", *NEEDED}
        model.step(action, view)

    def _views(self, actions: Sequence[Action]) -> Iterator[View]:
        done = 0
        while done < len(actions):
            batch = actions[done : done + min(self.engine.batch_size("table"), _LARGEST_BATCH)]
            done += len(batch)
            self.actions_taken += len(batch)
            yield from map(read_view, self.engine.request("table", {"cases": batch}, len(batch)))

    def _recover(self, fault: EngineFault) -> None:
        self._hangs += fault.hung
        self._deaths += not fault.hung
        self.engine.restart()

    def _culprit(self, actions: Sequence[Action], fault: EngineFault) -> list[Breach]:
        """Goes through a lost batch one action at a time."""
        model = Model(self.house)
        with suppress(Stop):
            for action in actions:
                self.take(model, action)
        if any(breach.check == ANSWERS for breach in model.breaches):
            return model.breaches
        if fault.hung and len(model.actions) == len(actions):
            return model.breaches  # the batch may only have been slow
        case = Counterexample(op="table", actions=list(actions), actual={"error": str(fault)})
        return [*model.breaches, Breach(ANSWERS, "The engine stopped answering during a session at the table.", case)]
