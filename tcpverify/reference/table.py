"""A live table: chips, limits, seats and one wallet, by the rules of a spec.

An action that is not allowed raises Refused before it changes anything. As in the engine, each rule is one small
method, so that a subclass can change one rule and keep the others.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from tcpverify.game.figures import share_of
from tcpverify.game.prizes import METER
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import PAID_AS, Money, ReferenceEngine

Phase = Literal["betting", "deciding", "ended"]


class Refused(Exception):
    """The rules do not allow the action."""


def require(allowed: object, otherwise: str) -> None:
    if not allowed:
        raise Refused(otherwise)


class Chip(NamedTuple):
    seat: int
    wager: str
    amount: int


@dataclass
class Seat:
    bets: Money = field(default_factory=dict)  # as they were placed before the deal
    cards: list[str] = field(default_factory=list)
    decision: Decision | None = None
    play_bet: int = 0
    paid: int = 0  # what this round has credited so far
    result: Money | None = None

    @property
    def staked(self) -> int:
        return sum(self.bets.values()) + self.play_bet


def total(chips: list[Chip]) -> int:
    return sum(chip.amount for chip in chips)


class ReferenceTable:
    """Chips leave the wallet as they are placed. The minimum, and the rules on side bets, are tested at the deal."""

    table_bets = "by_chip"  # what an adapter declares of this table
    stacks = True  # it offers `stack` where there is a progressive

    def __init__(self, engine: ReferenceEngine, spec: Spec, balance: int) -> None:
        self.engine, self.spec, self.balance = engine, spec, balance
        self.phase: Phase = "betting"
        self.chips: list[Chip] = []  # placed and not yet dealt to
        self.last_chips: list[Chip] = []
        self.seats: list[Seat] = []  # of the round in play, or just ended
        self.dealer: list[str] = []
        self.stakes = {wager: spec.stake_rule(wager) for wager in spec.wagers}
        self.meter = Fraction(spec.jackpot.meter or 0)  # it carries fractions of a minor unit, and shows none
        self.share = share_of(spec.jackpot.contribution or "0%")  # of each bet on the jackpot, that feeds the meter
        self.stacked: list[list[str]] = []  # the next deal's hands, and last the dealer's

    # What may be bet

    def layout(self, chips: list[Chip]) -> list[Seat]:
        seats = [Seat() for _ in range(self.spec.table.hands)]
        for seat, wager, amount in chips:
            seats[seat].bets[wager] = seats[seat].bets.get(wager, 0) + amount
        return seats

    def takes_chips(self) -> bool:
        return self.phase == "betting" or (self.phase == "ended" and "new_bet" not in self.spec.table.controls)

    def is_amount(self, amount: int) -> bool:
        return type(amount) is int and amount > 0

    def affords(self, amount: int) -> bool:
        return amount <= self.balance

    def within_maximum(self, bets: Money) -> bool:
        return all(stake <= (self.maximum(wager) or stake) for wager, stake in bets.items())

    def maximum(self, wager: str) -> int | None:
        return self.stakes[wager].most

    def reaches_minimum(self, bets: Money) -> bool:
        return all(stake >= (self.minimum(wager) or 1) for wager, stake in bets.items())

    def minimum(self, wager: str) -> int | None:
        return self.stakes[wager].least

    def has_needed_ante(self, bets: Money) -> bool:
        return all(any(other in bets for other in needs) for needs in map(self.needs, bets) if needs)

    def needs(self, wager: str) -> tuple[str, ...]:
        return self.stakes[wager].needs

    def matches_ante(self, bets: Money) -> bool:
        return "ante" not in bets or all(
            bets[wager] == bets["ante"] for wager in self.spec.equal_to_ante if wager in bets
        )

    def check_chips(self, chips: list[Chip]) -> None:
        """Whether these may join those on the layout."""
        require(self.affords(total(chips)), "the balance is too low")
        require(all(self.within_maximum(seat.bets) for seat in self.layout(self.chips + chips)), "above the maximum")

    def check_deal(self, chips: list[Chip]) -> None:
        require(chips, "there is no bet")
        for seat in self.layout(chips):
            if seat.bets:
                require(self.reaches_minimum(seat.bets), "below the minimum")
                require(self.has_needed_ante(seat.bets), "a side bet lacks the bet that it needs")
                require(self.matches_ante(seat.bets), "a side bet must equal the Ante")

    # Betting

    def chip(self, seat: int, wager: str, amount: int) -> None:
        require(self.takes_chips(), "no chips are taken now")
        require(seat in range(self.spec.table.hands) and wager in self.spec.wagers, "there is no such spot")
        require(self.is_amount(amount), "a chip is a whole amount above zero")
        self.check_chips([Chip(seat, wager, amount)])
        self.place([Chip(seat, wager, amount)])

    def undo(self) -> None:
        require(self.chips, "there is no chip to take back")
        self.balance += self.chips.pop().amount

    def clear(self) -> None:
        require(self.chips, "there is no chip to take back")
        self.balance += total(self.chips)
        self.chips = []

    def new_bet(self) -> None:
        require(self.phase == "ended", "no round has just ended")
        self.start_betting()

    def repeat_bets(self) -> None:
        require(self.takes_chips() and not self.chips, "the layout is not empty")
        require(self.last_chips, "there are no bets to repeat")
        self.check_chips(self.last_chips)
        self.place(self.last_chips)

    def rebet_and_deal(self) -> None:
        self.deal_again(self.last_chips)

    def double_and_deal(self) -> None:
        self.deal_again([self.doubled(chip) for chip in self.last_chips])

    def doubled(self, chip: Chip) -> Chip:
        return chip if self.stakes[chip.wager].fixed else chip._replace(amount=2 * chip.amount)

    def deal_again(self, chips: list[Chip]) -> None:
        require(self.phase == "ended", "no round has just ended")
        self.check_chips(chips)
        self.check_deal(chips)
        self.place(chips)
        self.start_round()

    def place(self, chips: list[Chip]) -> None:
        self.start_betting()
        self.balance -= total(chips)
        self.chips = self.chips + chips

    def start_betting(self) -> None:
        self.phase, self.seats, self.dealer = "betting", [], []

    # The round

    def deal(self) -> None:
        self.check_deal(self.chips)
        self.start_round()

    def start_round(self) -> None:
        self.phase, self.seats = "deciding", self.layout(self.chips)
        self.last_chips, self.chips = self.chips, []
        self.deal_cards(self.deck())
        self.deal_stacked()
        self.feed_meter()
        if self.pays_pair_plus_at_deal():
            for seat in self.in_play():
                self.pay_pair_plus(seat)
        self.end_if_decided()

    def in_play(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.bets]

    def deck(self) -> list[str]:
        return self.engine.shuffle()

    def draw(self, deck: list[str]) -> list[str]:
        return [deck.pop(), deck.pop(), deck.pop()]

    def deal_cards(self, deck: list[str]) -> None:
        for seat in self.in_play():
            seat.cards = self.draw(deck)
        self.dealer = self.draw(deck)

    def stack(self, hands: list[list[str]], dealer: list[str]) -> None:
        """A hook for tests, which sets the cards of the next deal."""
        require(self.phase != "deciding", "a round is in play")
        self.stacked = [*hands, dealer]

    def deal_stacked(self) -> None:
        stacked, self.stacked = self.stacked, []
        if len(stacked) == len(self.in_play()) + 1:
            self.dealer = list(stacked.pop())
            for seat, cards in zip(self.in_play(), stacked, strict=True):
                seat.cards = list(cards)

    def undecided(self) -> list[Seat]:
        return [seat for seat in self.seats if "ante" in seat.bets and seat.decision is None]

    def may_decide(self) -> list[Seat]:
        return self.undecided() if self.spec.table.decision_order == "any" else self.undecided()[:1]

    def asked(self, number: int) -> Seat:
        """The seat of this number, if the turn is its own."""
        require(self.phase == "deciding" and number in range(len(self.seats)), "no such hand is in play")
        require(any(self.seats[number] is seat for seat in self.may_decide()), "it is another seat's turn")
        return self.seats[number]

    def play_bet(self, seat: Seat) -> int:
        return seat.bets["ante"]

    def play(self, seat: int) -> None:
        asked = self.asked(seat)
        stake = self.play_bet(asked)
        require(self.affords(stake), "the balance is too low")
        self.balance -= stake
        asked.decision, asked.play_bet = "play", stake
        self.end_if_decided()

    def fold(self, seat: int) -> None:
        self.asked(seat).decision = "fold"
        self.end_if_decided()

    def end_if_decided(self) -> None:
        if not self.undecided():
            self.phase = "ended"
            for seat in self.in_play():
                self.settle(seat)

    def void(self) -> None:
        require(self.phase == "deciding", "no round is in play")
        self.balance += sum(map(self.refund, self.in_play()))
        self.unfeed_meter()
        self.phase, self.seats, self.dealer = "ended", [], []

    # Paying

    def pays_pair_plus_at_deal(self) -> bool:
        return self.spec.table.pair_plus_paid == "deal"

    def pay_pair_plus(self, seat: Seat) -> None:
        if stake := seat.bets.get("pair_plus"):
            self.pay(seat, stake + self.engine.settle(seat.cards, self.dealer, seat.bets, "play")["pair_plus"])

    def settlement(self, seat: Seat) -> Money:
        return self.engine.settle(seat.cards, self.dealer, seat.bets, seat.decision)

    def settle(self, seat: Seat) -> None:
        seat.result = self.with_progressive(seat) if "progressive" in seat.bets else self.settlement(seat)
        self.pay(seat, seat.staked + seat.result["net"] - seat.paid)

    def pay(self, seat: Seat, amount: int) -> None:
        seat.paid += amount
        self.balance += amount

    def refund(self, seat: Seat) -> int:
        """A void round pays nothing, so what it paid at the deal is taken back."""
        return seat.staked - seat.paid

    # The progressive

    def bettors(self) -> list[Seat]:
        return [seat for seat in self.seats if "progressive" in seat.bets]

    def contribution(self, stake: int) -> Fraction:
        return stake * self.share

    def contributed(self) -> Fraction:
        """By the round in play."""
        return self.contribution(sum(seat.bets["progressive"] for seat in self.bettors()))

    def feed_meter(self) -> None:
        self.meter += self.contributed()

    def unfeed_meter(self) -> None:
        self.meter -= self.contributed()

    def jackpot(self) -> int:
        return int(self.meter)

    def keeps_its_prize(self, seat: Seat) -> bool:
        return seat.decision != "fold" or self.spec.rules.progressive_on_fold == "paid"

    def wins_meter(self, seat: Seat) -> bool:
        return self.keeps_its_prize(seat) and self.engine.odds("progressive", self.engine.pay_line(seat.cards)) == METER

    def reset_meter(self) -> None:
        self.meter = (self.spec.jackpot.seed or self.spec.jackpot.meter or 0) + self.meter % 1

    def envied(self, seat: Seat) -> list[Seat]:
        return [other for other in self.bettors() if other is not seat and self.keeps_its_prize(other)]

    def envy_of(self, winner: Seat) -> int:
        line, envy = self.engine.pay_line(winner.cards), self.spec.jackpot.envy
        while line not in envy and line in PAID_AS:
            line = PAID_AS[line]
        return envy.get(line, 0)

    def envy(self, seat: Seat) -> int:
        return sum(map(self.envy_of, self.envied(seat)))

    def with_progressive(self, seat: Seat) -> Money:
        """A settlement at the table's own meter, with envy."""
        stated, meter, envy = self.engine.meter, self.jackpot(), self.envy(seat)
        self.engine.set_meter(meter)
        try:
            result = self.settlement(seat)
        finally:
            self.engine.set_meter(stated)
        if self.wins_meter(seat):
            self.reset_meter()
        return result | {"meter": meter} | ({"envy": envy, "net": result["net"] + envy} if envy else {})

    # What is shown

    def shown_meter(self) -> int | None:
        return int(self.meter) if self.spec.jackpot.meter else None

    def shown_balance(self) -> int:
        return self.balance

    def shown_dealer(self) -> list[str] | None:
        return self.dealer if self.phase == "ended" and self.dealer else None

    def shown_seat(self, seat: Seat) -> dict[str, object]:
        bets = {**seat.bets, "play": seat.play_bet} if seat.play_bet else seat.bets
        shown = {"bets": bets, "cards": seat.cards, "result": seat.result}
        return {key: value for key, value in shown.items() if value}

    def sent(self) -> dict[str, object]:
        """The message to the player's device."""
        hands = [seat.cards for seat in self.in_play()]
        message = {"phase": self.phase, "balance": self.shown_balance(), "hands": hands, "dealer": self.shown_dealer()}
        return message | self.meter_field()

    def meter_field(self) -> dict[str, object]:
        return {} if (meter := self.shown_meter()) is None else {"meter": meter}

    def view(self) -> dict[str, object]:
        seats = [self.shown_seat(seat) for seat in self.seats or self.layout(self.chips)]
        shown = {"balance": self.shown_balance(), "seats": seats, "dealer": self.shown_dealer(), "sent": self.sent()}
        return shown | self.meter_field()


class TableEngine(ReferenceEngine):
    """The reference engine with its table, as an adapter."""

    table_class = ReferenceTable
    refusals = (Refused,)

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.spec = spec
        self.table_seats = spec.table.hands
        self.table_bets = self.table_class.table_bets
        self.table_actions = list(dict.fromkeys(["chip", "deal", "play", "fold", *spec.table.controls, "void"]))
        self.table_actions += ["stack"] * ("progressive" in spec.wagers and self.table_class.stacks)

    def open_table(self, balance: int) -> ReferenceTable:
        return self.table_class(self, self.spec, balance)
