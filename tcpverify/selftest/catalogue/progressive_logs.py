"""Round logs of a progressive table."""

from collections.abc import Iterator
from decimal import Decimal

from tcpverify.game.spec import Spec
from tcpverify.reference.engine import Cards, Money
from tcpverify.selftest.catalogue.logs import Casino, LogExport
from tcpverify.selftest.planted import Shelf

_JACKPOT_ROUND, _ODD_ROUND = 700, 345
_SPADE_ROYAL = ["As", "Ks", "Qs"]
_PAID, _POSSIBLE = "payouts.logged-rounds", "payouts.possible-rounds"


class ProgressiveCasino(Casino):
    """Every seat is logged, and in one round the first is dealt the jackpot."""

    game, seats = "progressive-table", 6

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.jackpot = spec.jackpot

    def hands(self) -> list[Cards]:
        hands = super().hands()
        if self.round_id != _JACKPOT_ROUND:
            return hands
        rest = [hand for hand in hands if not set(hand) & set(_SPADE_ROYAL)]
        return [rest[0], _SPADE_ROYAL, *rest[1 : self.seats]]

    def bets(self) -> Money:
        return super().bets() | {"progressive": self.jackpot.stake or 0}

    def envy(self, others: list[Cards]) -> int:
        return sum(self.jackpot.envy.get(self.pay_line(hand), 0) for hand in others)

    def shown_meter(self) -> int:
        return self.meter

    def seed(self) -> int:
        return self.jackpot.seed or 0

    def lines_of_log(self, rounds: int = 0) -> Iterator[str]:
        wagers = ("ante", "pair_plus", "progressive")
        yield f"round_id,player,dealer,decision,{','.join(wagers)},meter,net\n"
        while self.round_id < rounds:
            self.round_id += 1
            dealer, *players = self.hands()
            self.meter += 20 * len(players)
            for player in players:
                bets = self.bets()
                decision = self.decide(player) if "ante" in bets else None
                net = self.settle(player, dealer, bets, decision)["net"]
                net += self.envy([hand for hand in players if hand is not player])
                amounts = (*(bets.get(wager, 0) for wager in wagers), self.shown_meter(), net)
                cells = (" ".join(player), " ".join(dealer), decision or "", *(Decimal(n).scaleb(-2) for n in amounts))
                yield f"R{self.round_id},{','.join(map(str, cells))}\n"
            if any(self.pay_line(hand) == "spade_royal" for hand in players):
                self.meter = self.seed()


shelf = Shelf(LogExport, prefix="log-", rounds=750)
swap = shelf.swap
shelf.add(
    "fair-progressive", None, "A fair log of a progressive, with envy", classes=(ProgressiveCasino,), rounds=1_200
)


class _FaultyProgressives(ProgressiveCasino):
    @swap("envy", _PAID, "A log in which no envy is paid")
    def no_envy(self, others: list[Cards]) -> int:
        return 0

    @swap("shown_meter", _PAID, "A log in which the jackpot is 1.00 less than the meter")
    def jackpot_below_the_meter(self) -> int:
        return self.meter + 100

    @swap("seed", _POSSIBLE, "A log in which the meter starts again from nothing")
    def meter_not_seeded(self) -> int:
        return 0

    @swap("bets", _POSSIBLE, "A log with one round of Pair Plus above its own limit, though within the table's")
    def over_its_own_limit(self) -> Money:
        return super().bets() | ({"pair_plus": 10_100} if self.round_id == _ODD_ROUND else {})
