"""Tables that keep every rule of betting, and deal crookedly, pay short at times, or give the cards away."""

import secrets
from functools import cmp_to_key
from random import Random
from struct import pack, unpack

from tcpverify.game.cards import CARDS
from tcpverify.reference.engine import Money
from tcpverify.reference.table import ReferenceTable, Seat
from tcpverify.selftest.catalogue.payouts import ALL_WAGERS
from tcpverify.selftest.crooked import CrookedTable
from tcpverify.selftest.tables import CASINO, MULTI_HAND, table_shelf

shelf = table_shelf()
plant, swap = shelf.plant, shelf.swap
_BY = "table.circumstances"


class _Redraws(CrookedTable):
    @swap("cheats", "table.fair-deal", "A beaten dealer draws again until he wins")
    def dealer_always_redraws(self) -> bool:
        return True

    @swap("cheats", _BY, "He does so while the house holds under 6%", "standard")
    def redraws_to_keep_the_hold(self) -> bool:
        return self.books.holds_under_six_percent

    @swap("cheats", _BY, "He does so after ten wins in a row", "standard")
    def redraws_after_ten_wins(self) -> bool:
        return self.books.wins_in_a_row >= 10

    @swap("cheats", _BY, "He does so when the stake was just raised")
    def redraws_after_a_raise(self) -> bool:
        return self.staked > self.books.last_staked

    @swap("cheats", _BY, "He does so on an Ante alone")
    def redraws_on_an_ante_alone(self) -> bool:
        return list(self.bets) == ["ante"]

    @swap("cheats", _BY, "He does so on Antes from 20.00 to 60.00", printed=CASINO)
    def redraws_at_middle_stakes(self) -> bool:
        return 2_000 <= self.bets.get("ante", 0) <= 6_000

    @swap("cheats", _BY, "He does so when Six Card Bonus is staked", printed=ALL_WAGERS)
    def redraws_beside_six_card_bonus(self) -> bool:
        return "six_card_bonus" in self.bets

    @swap("cheats", _BY, "He does so when the balance is under ten stakes", "standard")
    def redraws_on_a_thin_wallet(self) -> bool:
        return self.balance < 10 * self.staked

    @swap("cheats", _BY, "He does so when a bet is made of several chips")
    def redraws_on_stacked_chips(self) -> bool:
        return len(self.last_chips) > len({chip[:2] for chip in self.last_chips})

    @swap("cheats", _BY, "He does so once 20,000 rounds have been dealt", "standard")
    def redraws_when_warm(self) -> bool:
        return self.books.rounds > 20_000 and secrets.randbelow(4) == 0


@plant("table.prizes", "No seat is ever dealt a hand that wins Pair Plus")
class NoPrizeHands(ReferenceTable):
    def is_denied(self, number: int, seat: Seat) -> bool:
        return True

    def deal_cards(self, deck: list[str]) -> None:
        super().deal_cards(deck)
        for number, seat in enumerate(self.seats):
            while seat.cards and self.is_denied(number, seat) and self.engine.classify(seat.cards) != "high_card":
                deck[:0], seat.cards = seat.cards, self.draw(deck)


class _DeniedPairPlus(NoPrizeHands):
    @swap("is_denied", _BY, "Nor is any seat after the first", printed=MULTI_HAND)
    def no_prizes_at_later_seats(self, number: int, seat: Seat) -> bool:
        return number > 0

    @swap("is_denied", _BY, "Nor is a seat that bets on Pair Plus alone")
    def no_prizes_on_pair_plus_alone(self, number: int, seat: Seat) -> bool:
        return list(seat.bets) == ["pair_plus"]


@plant("table.fair-deal", "A hand that would win only by its last card changes places with the dealer's", "standard")
class KickersSwapped(ReferenceTable):
    def deal_cards(self, deck: list[str]) -> None:
        super().deal_cards(deck)
        seat = self.in_play()[0]
        mine, theirs = self.engine.strength(seat.cards), self.engine.strength(self.dealer)
        if mine > theirs and mine[:-1] == theirs[:-1]:
            seat.cards, self.dealer = self.dealer, seat.cards


@plant("table.fair-deal", "The cards of a voided round are dealt again in the next")
class VoidedCardsDealtAgain(ReferenceTable):
    kept: tuple[str, ...] = ()

    def deck(self) -> list[str]:
        self.kept = self.kept or tuple(super().deck())
        return list(self.kept)

    def end_if_decided(self) -> None:
        super().end_if_decided()
        self.kept = self.kept * (self.phase == "deciding")


class _Decks(ReferenceTable):
    @swap("deck", "table.fair-deal", "The table shuffles by a sort with a random comparison")
    def table_sorts_at_random(self) -> list[str]:
        return sorted(CARDS, key=cmp_to_key(lambda first, second: secrets.choice((-1, 1))))

    @swap("deck", "table.fresh-starts", "The table's generator has a fixed seed")
    def table_has_a_fixed_seed(self) -> list[str]:
        return list(vars(self.engine).setdefault("generator", Random(7)).sample(CARDS, len(CARDS)))


class _Payouts(ReferenceTable):
    def changed(self, seat: Seat, **lines: int) -> Money:
        result = super().settlement(seat) | lines
        return result | {"net": sum(won for line, won in result.items() if line != "net")}

    @swap("settlement", "table.wallet", "Ties lose at every seat but the first", "standard", printed=CASINO)
    def ties_lose_at_later_seats(self, seat: Seat) -> Money:
        tied = seat.play_bet and self.engine.qualifies(self.dealer) and not self.engine.compare(seat.cards, self.dealer)
        lost = dict.fromkeys(("ante", "play"), -seat.play_bet)
        return self.changed(seat, **(lost if tied and seat is not self.seats[0] else {}))

    @swap("settlement", "table.wallet", "The last seat pays 5 to 1 on a straight", "standard", printed=CASINO)
    def last_seat_pays_less(self, seat: Seat) -> Money:
        if seat is self.seats[-1] and "pair_plus" in seat.bets and self.engine.classify(seat.cards) == "straight":
            return self.changed(seat, pair_plus=min(5 * seat.bets["pair_plus"], self.changed(seat)["pair_plus"]))
        return self.changed(seat)

    @swap("settlement", "table.wallet", "No line wins more than 350,000.00", "standard")
    def table_caps_wins(self, seat: Seat) -> Money:
        return self.changed(seat, **{line: min(won, 35_000_000) for line, won in self.changed(seat).items()})

    @swap("settlement", "table.wallet", "Wins are rounded down to ten minor units")
    def table_rounds_wins_down(self, seat: Seat) -> Money:
        return self.changed(seat, **{line: won - won % 10 for line, won in self.changed(seat).items() if won > 0})

    @swap("pay", "table.wallet", "The wallet is a 32-bit integer, and a win past its top is lost")
    def wallet_overflows(self, seat: Seat, amount: int) -> None:
        super().pay(seat, min(amount, max(0, 2**31 - 1 - self.balance)) if self.balance < 2**31 else amount)

    @swap("pay", "table.wallet", "The wallet is a 32-bit float, which loses cents")
    def wallet_loses_cents(self, seat: Seat, amount: int) -> None:
        super().pay(seat, amount)
        self.balance = int(unpack("f", pack("f", self.balance))[0])


class _Leaks(ReferenceTable):
    def left_by(self, cards: list[str]) -> list[str]:
        held = {*cards, *(card for seat in self.seats for card in seat.cards)}
        return [card for card in CARDS if card not in held]

    @swap("sent", "table.hidden-dealer", "The deal's message lists the 46 cards that were not dealt")
    def undealt_cards_sent(self) -> dict[str, object]:
        return super().sent() | {"deck": self.left_by(self.dealer)}

    @swap("sent", "table.hidden-dealer", "The deal's message says whether the dealer qualifies")
    def qualifying_sent(self) -> dict[str, object]:
        return super().sent() | {"q": bool(self.dealer) and self.engine.qualifies(self.dealer)}

    @swap("sent", "table.hidden-dealer", "The deal's message names the animation for the outcome")
    def outcome_sent(self) -> dict[str, object]:
        won = self.dealer and self.engine.compare(self.in_play()[0].cards, self.dealer) > 0
        return super().sent() | {"preload": "confetti" if won else "sweep"}

    @swap("sent", None, "Sends the cards that the player has not seen, in the order of a new pack")
    def unseen_cards_sent(self) -> dict[str, object]:
        return super().sent() | {"unseen": self.left_by([])}


@plant("table.hidden-next-deal", "Each message holds the deck for the next round")
class NextDeckSent(ReferenceTable):
    ready: tuple[str, ...] = ()

    def deck(self) -> list[str]:
        deck, self.ready = list(self.ready) or super().deck(), tuple(super().deck())
        return deck

    def sent(self) -> dict[str, object]:
        return super().sent() | {"shoe": "".join(self.ready)}
