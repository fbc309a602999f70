"""Faults in each spot's own rules and in the progressive at the live table, and tables that are only unusual."""

import secrets
from fractions import Fraction

from tcpverify.game.spec import Spec
from tcpverify.reference.engine import Money, ReferenceEngine
from tcpverify.reference.table import Chip, ReferenceTable, Refused, Seat, require, total
from tcpverify.selftest.planted import Edited
from tcpverify.selftest.tables import table_shelf

_CONTROLS = ["chip", "undo", "clear", "deal", "rebet_and_deal", "double_and_deal"]
# Three seats keep an audit short, and an eighth of a 1.00 bet leaves a fraction to carry.
PROGRESSIVE = Edited(
    "progressive-table",
    table={"hands": 3, "controls": _CONTROLS},
    wager_rules={"progressive": {"contribution": "12.5%"}},
)
shelf = table_shelf(printed=PROGRESSIVE)
plant, swap = shelf.plant, shelf.swap


class SpotFaults(ReferenceTable):
    @swap("maximum", "table.limits", "Pair Plus takes as much as the Ante, though it has a lower limit")
    def own_maximum_ignored(self, wager: str) -> int | None:
        return super().maximum("ante" if wager == "pair_plus" else wager)

    @swap("maximum", "table.limits", "The Ante is held to the limit of Pair Plus")
    def ante_held_to_side_limit(self, wager: str) -> int | None:
        return super().maximum("pair_plus" if wager == "ante" else wager)

    @swap("maximum", "table.limits", "Progressive takes twice its fixed stake")
    def fixed_stake_raised(self, wager: str) -> int | None:
        return 200 if wager == "progressive" else super().maximum(wager)

    @swap("minimum", "table.limits", "Progressive is dealt on less than its fixed stake")
    def fixed_stake_lowered(self, wager: str) -> int | None:
        return None if wager == "progressive" else super().minimum(wager)

    @swap("needs", "table.refusals", "Progressive is dealt with neither an Ante nor Pair Plus")
    def progressive_stands_alone(self, wager: str) -> tuple[str, ...]:
        self.engine.needs["progressive"] = ()
        return ()

    @swap("needs", "table.refusals", "Progressive is refused beside Pair Plus, which the rules say is enough")
    def progressive_needs_an_ante(self, wager: str) -> tuple[str, ...]:
        return super().needs(wager)[:1]

    @swap("check_deal", "table.limits", "Only the first seat with a bet is held to the minimum and to its needs")
    def only_first_seat_checked(self, chips: list[Chip]) -> None:
        first = min((chip.seat for chip in chips), default=0)
        super().check_deal([chip for chip in chips if chip.seat == first])


@plant("table.controls", "Double and deal doubles the fixed stake too")
class DoublesTheFixedStake(ReferenceTable):
    def doubled(self, chip: Chip) -> Chip:
        return chip._replace(amount=2 * chip.amount)

    def maximum(self, wager: str) -> int | None:
        return None if wager == "progressive" and self.phase == "ended" else super().maximum(wager)


class MeterFaults(ReferenceTable):
    @swap("contribution", "table.meter", "The meter drops the fraction of each contribution")
    def meter_drops_fractions(self, stake: int) -> Fraction:
        return Fraction(int(super().contribution(stake)))

    @swap("contribution", "table.meter", "The meter gains twice the contribution")
    def meter_grows_double(self, stake: int) -> Fraction:
        return 2 * super().contribution(stake)

    @swap("contributed", "table.meter", "The meter is fed by every wager")
    def meter_fed_by_all_wagers(self) -> Fraction:
        return self.contribution(sum(sum(seat.bets.values()) for seat in self.seats))

    @swap("contributed", "table.meter", "The meter is fed by every hand, with the bet or without")
    def meter_fed_by_every_hand(self) -> Fraction:
        return self.contribution(100 * len(self.in_play()))

    @swap("contributed", "table.meter", "Only the first seat with the bet feeds the meter")
    def meter_fed_by_one_seat(self) -> Fraction:
        return self.contribution(100 * bool(self.bettors()))

    @swap("undo", "table.meter", "A chip that is taken back feeds the meter")
    def meter_keeps_undone_chip(self) -> None:
        self.meter += self.contribution(total([chip for chip in self.chips[-1:] if chip.wager == "progressive"]))
        super().undo()

    @swap("check_deal", "table.meter", "A refused deal feeds the meter")
    def meter_fed_by_refused_deal(self, chips: list[Chip]) -> None:
        try:
            super().check_deal(chips)
        except Refused:
            self.meter += self.contribution(total([chip for chip in chips if chip.wager == "progressive"]))
            raise

    @swap("unfeed_meter", "table.meter", "A void takes the contribution off the meter twice")
    def void_unfeeds_twice(self) -> None:
        self.meter -= 2 * self.contributed()

    @swap("double_and_deal", "table.meter", "Double and deal feeds the meter twice")
    def doubling_feeds_twice(self) -> None:
        super().double_and_deal()
        self.feed_meter()


class JackpotFaults(ReferenceTable):
    @swap("jackpot", "table.jackpot", "The jackpot is paid at the printed meter, whatever it has grown to")
    def jackpot_ignores_growth(self) -> int:
        return min(super().jackpot(), self.spec.jackpot.meter or 0)

    @swap("pay", "table.jackpot", "The jackpot is credited twice")
    def jackpot_paid_twice(self, seat: Seat, amount: int) -> None:
        won = seat.result and "meter" in seat.result and self.wins_meter(seat)
        super().pay(seat, amount + (seat.result["meter"] if seat.result and won else 0))

    @swap("reset_meter", "table.jackpot", "The meter stays where it was after a jackpot")
    def meter_never_resets(self) -> None:
        pass

    @swap("reset_meter", "table.jackpot", "The meter goes back to nothing, not to its seed")
    def meter_resets_to_nothing(self) -> None:
        self.meter = Fraction()

    @swap("reset_meter", "table.jackpot", "The meter goes back to the printed figure, not to its seed")
    def meter_resets_too_high(self) -> None:
        self.meter = Fraction(self.spec.jackpot.meter or 0)

    @swap("settle", "table.jackpot", "A jackpot hand with no bet resets the meter")
    def meter_reset_without_a_bet(self, seat: Seat) -> None:
        super().settle(seat)
        if self.wins_meter(seat):
            self.reset_meter()

    @swap("end_if_decided", "table.jackpot", "The dealer's jackpot hand resets the meter")
    def meter_reset_by_the_dealer(self) -> None:
        super().end_if_decided()
        if self.phase == "ended" and self.wins_meter(Seat(cards=self.dealer)):
            self.reset_meter()

    @swap("pay", "table.jackpot", "Envy is paid out of the meter")
    def envy_drawn_from_the_meter(self, seat: Seat, amount: int) -> None:
        super().pay(seat, amount)
        self.meter -= (seat.result or {}).get("envy", 0)


class EnvyFaults(ReferenceTable):
    @swap("envied", "table.envy", "The dealer's hand earns envy")
    def envy_of_the_dealer(self, seat: Seat) -> list[Seat]:
        return [*super().envied(seat), Seat(cards=self.dealer)]

    @swap("envy", "table.envy", "No envy is paid")
    def no_envy(self, seat: Seat) -> int:
        return 0

    @swap("envy", "table.envy", "A seat that folded gets no envy")
    def no_envy_after_a_fold(self, seat: Seat) -> int:
        return super().envy(seat) * (seat.decision != "fold")

    @swap("envy", "table.envy", "Of two winning hands, only the better earns envy")
    def envy_of_best_hand_only(self, seat: Seat) -> int:
        return max(map(self.envy_of, self.envied(seat)), default=0)

    @swap("envied", "table.envy", "The winner is paid envy too")
    def winner_gets_envy(self, seat: Seat) -> list[Seat]:
        return self.bettors()

    @swap("envied", "table.envy", "A hand with no Progressive bet earns the others envy")
    def envy_of_hand_without_a_bet(self, seat: Seat) -> list[Seat]:
        return [other for other in self.in_play() if other is not seat]

    @swap("settle", "table.envy", "A seat with no Progressive bet is paid envy")
    def envy_without_a_bet(self, seat: Seat) -> None:
        super().settle(seat)
        self.balance += self.envy(seat) * ("progressive" not in seat.bets)


shelf.add("progressive-table", None, "The reference table with a progressive, envy and each spot's own limits")


@plant(None, "Feeds the meter as each chip is placed, keeps what a void round gave, and will not double a fixed stake")
class MeterMovesAtTheChip(ReferenceTable):
    def shown_meter(self) -> int:
        return int(self.meter + self.contribution(total([each for each in self.chips if each.wager == "progressive"])))

    def unfeed_meter(self) -> None:
        pass

    def doubled(self, chip: Chip) -> Chip:
        require(chip.wager != "progressive", "a fixed stake cannot be doubled")
        return super().doubled(chip)


class ShowsNoResults(ReferenceTable):
    def shown_seat(self, seat: Seat) -> dict[str, object]:
        return {key: value for key, value in super().shown_seat(seat).items() if key != "result"}


@plant(None, "Feeds the meter once a round is paid, keeps it from session to session, and shows no results")
class MeterMovesAtTheEnd(ShowsNoResults):
    def __init__(self, engine: ReferenceEngine, spec: Spec, balance: int) -> None:
        super().__init__(engine, spec, balance)
        self.meter = getattr(vars(engine).get("table"), "meter", self.meter)
        vars(engine)["table"] = self

    def feed_meter(self) -> None:
        pass

    def unfeed_meter(self) -> None:
        pass

    def end_if_decided(self) -> None:
        super().end_if_decided()
        self.meter += self.contributed() * (self.phase == "ended")


@plant(None, "Shares its meter with unseen players, who feed it and sometimes win it")
class MeterIsShared(ReferenceTable):
    def view(self) -> dict[str, object]:
        self.meter += self.contribution(100 * secrets.randbelow(4))
        if not secrets.randbelow(300):
            self.reset_meter()
        return super().view()


@plant(None, "Shows no meter, and offers no `stack`")
class MeterIsNotShown(ReferenceTable):
    stacks = False

    def shown_meter(self) -> None:
        return None

    def with_progressive(self, seat: Seat) -> Money:
        return {key: amount for key, amount in super().with_progressive(seat).items() if key != "meter"}
