"""What holds for every session at one table: the rules, and the engine's way with those left open."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.offer import TableOffer
from tcpverify.evidence.table import Round, settlements_of
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import wrong
from tcpverify.oracle.settle import Game

NEEDED = ("chip", "deal", "play", "fold")
REBETS = {"rebet_and_deal": 1, "double_and_deal": 2}


class TableModel:
    def __init__(self, spec: Spec, betting: Betting, offer: TableOffer) -> None:
        self.spec, self.betting, self.seats = spec, betting, min(spec.table.hands, offer.seats)
        self.actions = frozenset({*NEEDED, "void", *spec.table.controls} & set(offer.actions))  # that may be taken
        self.games = [Game.of(reading) for reading in spec.readings()]
        self.takes_chips_at_once: bool | None = None
        self.cases = Counter[str]()  # by check, and accepted actions by name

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

    def mispaid(self, rounds: Iterable[Round]) -> list[Round]:
        """The rounds that are paid wrongly under every reading of the rules."""
        found: list[Round] = []
        for seen, owners in settlements_of(rounds):
            missed = zip(*(seen.by_round(wrong(seen, game) > 0) for game in self.games), strict=True)
            found += compress(owners, map(all, missed))
        return found
