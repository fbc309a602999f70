"""What holds for every session at one table: the rules, and the engine's way with those left open."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from tcpverify.engines.messages import Hello, ProtocolError
from tcpverify.evidence.stakes import Betting
from tcpverify.game.spec import Spec, readings
from tcpverify.oracle.settle import Game

NEEDED = ("chip", "deal", "play", "fold")
REBETS = {"rebet_and_deal": 1, "double_and_deal": 2}


@dataclass
class House:
    spec: Spec
    hello: Hello
    betting: Betting
    seats: int
    actions: frozenset[str]  # those that the audit may take
    games: list[Game]  # one for each behaviour that the spec allows after a fold, less those ruled out
    every_game: tuple[Game, ...]
    takes_chips_at_once: bool | None = None
    seen: Counter[str] = field(default_factory=Counter)  # cases by check, and accepted actions by name

    @classmethod
    def of(cls, spec: Spec, hello: Hello) -> Self:
        if hello.table is None or not set(NEEDED) <= set(hello.table.actions):
            raise ProtocolError(
                "The reply to hello lists `table` without the actions that it needs. "
                f'Hint: add "table":{{"seats":1,"actions":[...]}}, with at least {", ".join(NEEDED)}.'
            )
        actions = frozenset({*NEEDED, "void", *spec.table.controls} & set(hello.table.actions))
        games = [Game.of(reading) for reading in readings(spec)]
        seats = min(spec.table.hands, hello.table.seats)
        return cls(spec, hello, Betting.allowed(spec, hello), seats, actions, games, tuple(games))

    @property
    def stakes(self) -> dict[str, int]:
        """Everyday bets. They keep off the minimum, so that a fault at the limit spoils no other case."""
        usual, least = self.betting.usual, self.betting.amounts[0]
        above = self.betting.nearest(least + max(least // 5, self.betting.amounts.step))
        return {wager: above if stake == least else stake for wager, stake in usual.items()}

    @property
    def plenty(self) -> int:
        """A balance that lasts a long session of everyday bets."""
        return 200 * self.seats * sum(self.stakes.values())
