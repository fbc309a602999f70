"""The cards of `shuffle` and `rounds`, dealt under rewinding. Each has a reader whose counts go nowhere."""

import numpy as np

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import bet_fields
from tcpverify.evidence.betting import Betting
from tcpverify.game.wagers import Bet
from tcpverify.judge.cards import joined
from tcpverify.oracle.hands import Array
from tcpverify.sources.dealing.reader import CardReader, DealtRounds
from tcpverify.sources.rewinding import Dealer, Names


class Decks(Dealer):
    op, deals, in_order = "shuffle", "shuffles", True

    def cards(self, count: int, rewind: Names) -> Array:
        batches = self.ask(count, lambda batch: {"count": len(batch)}, rewind)
        return joined(list(map(CardReader(self.op).decks, batches)))


class Rounds(Dealer):
    op, deals = "rounds", "rounds"

    def __init__(self, engine: Engine, betting: Betting) -> None:
        super().__init__(engine)
        wagers = betting.wager_sets[0]
        self._bet, self._other_bet = betting.on(wagers), Bet.of(betting.at_the_top(wagers), "fold")

    def cards(self, count: int, rewind: Names) -> Array:
        return np.vstack([dealt.cards for dealt in self._rounds(count, self._bet, rewind)])

    def only_replays(self, rewind: Names) -> bool | None:
        first, second = (self._rounds(1, bet, rewind)[0].results for bet in (self._bet, self._other_bet))
        return None if self._bet == self._other_bet or first == [None] else first == second

    def _rounds(self, count: int, bet: Bet, rewind: Names) -> list[DealtRounds]:
        batches = self.ask(count, lambda batch: {**bet_fields(bet), "count": len(batch)}, rewind)
        return [CardReader(self.op).dealt(results, bet) for results in batches]
