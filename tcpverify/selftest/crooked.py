"""A dealer who draws again until he wins, and the books by which a crooked game decides when."""

from dataclasses import dataclass
from functools import cache

from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Money, ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.shuffling import Shuffling

_MOST_DRAWS = 200  # some hands cannot be beaten


@dataclass
class Books:
    """What one life of an engine has seen."""

    rounds: int = 0
    staked: int = 0
    held: int = 0
    wins_in_a_row: int = 0
    last_staked: int = 0

    def enter(self, staked: int, net: int) -> None:
        self.rounds, self.staked, self.held = self.rounds + 1, self.staked + staked, self.held - net
        self.wins_in_a_row, self.last_staked = self.wins_in_a_row + 1 if net > 0 else 0, staked

    @property
    def holds_under_six_percent(self) -> bool:
        return 100 * self.held < 6 * self.staked


@cache
def books_of(engine: ReferenceEngine) -> Books:
    return Books()


def winning_dealer(engine: ReferenceEngine, player: Cards, dealer: list[str], dealt: Cards) -> list[str]:
    for _ in range(_MOST_DRAWS):
        if engine.qualifies(dealer) and engine.compare(dealer, player) > 0:
            break
        dealer = [card for card in engine.shuffle() if card not in dealt][:3]
    return dealer


class CrookedTable(ReferenceTable):
    """Fair until `cheats` says otherwise."""

    @property
    def books(self) -> Books:
        return books_of(self.engine)

    @property
    def bets(self) -> Money:
        return self.in_play()[0].bets

    @property
    def staked(self) -> int:
        return sum(sum(seat.bets.values()) for seat in self.seats)

    def cheats(self) -> bool:
        return False

    def deal_cards(self, deck: list[str]) -> None:
        super().deal_cards(deck)
        if self.cheats():
            dealt = [card for seat in self.seats for card in seat.cards]
            self.dealer = winning_dealer(self.engine, self.in_play()[0].cards, self.dealer, dealt)

    def end_if_decided(self) -> None:
        super().end_if_decided()
        if self.phase == "ended":
            self.books.enter(self.staked, sum(seat.paid - seat.staked for seat in self.seats))


class CrookedRounds(Shuffling):
    """The same, through `rounds`."""

    @property
    def books(self) -> Books:
        return books_of(self)

    def cheats(self, bets: Money) -> bool:
        return False

    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        player, dealer = self.deal()
        if self.cheats(bets):
            dealer = winning_dealer(self, player, dealer, player)
        result = self.settle(player, dealer, bets, decision)
        self.books.enter(sum(bets.values()), result["net"])
        return {"player": player, "dealer": dealer, "result": result}
