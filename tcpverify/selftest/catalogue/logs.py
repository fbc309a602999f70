"""Round logs, put through the audit of `tcpverify log`. The reference engine pays them, not the oracle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from tcpverify.evidence.profiles import Profile
from tcpverify.game.cards import CARD_NUMBERS, CARDS
from tcpverify.game.loader import load_spec
from tcpverify.game.prizes import Entry
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.engine import Cards, Hand, Money
from tcpverify.reference.ranks import six_card_category
from tcpverify.result.model import Result
from tcpverify.selftest.entry import SEED, silent
from tcpverify.selftest.planted import Shelf
from tcpverify.selftest.shuffling import Shuffling

_STAKES = (500, 1000, 2500)
_ROUNDS = 3_000  # unless a fault needs more to show
_ODD_ROUND = 1234  # where a fault of one round is planted
_WEAKEST_PLAYED = ("Qc", "6d", "4h")


@dataclass(frozen=True)
class _Row:
    round_id: int
    player: Cards
    dealer: Cards
    ante: int
    play: int
    pair_plus: int
    decision: Decision | None
    net: int
    six_card_bonus: int = 0
    status: str = ""

    def text(self, six_cards: bool) -> str:
        ante, play, pair_plus, net = (Decimal(n).scaleb(-2) for n in (self.ante, self.play, self.pair_plus, self.net))
        more = f",{Decimal(self.six_card_bonus).scaleb(-2)}" * six_cards + f",{self.status}" * bool(self.status)
        hands = f"{' '.join(self.player)},{' '.join(self.dealer)}"
        return f"R{self.round_id},{hands},{ante},{play},{pair_plus},{self.decision or ''},{net}{more}\n"


class Casino(Shuffling):
    """Deals fairly to good players and logs it all, in small steps for faults to change one of them."""

    game = "casino-table"  # it has table limits
    seats = 1
    bets_on_six_cards = False
    has_status = False

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.random.seed(SEED)  # a file has no retest, so one fair file in 100 is `incomplete`
        self.round_id = 0

    def hands(self) -> list[Cards]:
        """The dealer's, then each seat's."""
        cards = self.random.sample(CARDS, 3 + 3 * self.seats)
        return [cards[first : first + 3] for first in range(0, len(cards), 3)]

    def bets(self) -> Money:
        wagers = self.random.choice((("ante",), ("pair_plus",), ("ante", "pair_plus"), ("ante", "pair_plus")))
        return {wager: self.random.choice(_STAKES) for wager in [*wagers, *["six_card_bonus"] * self.bets_on_six_cards]}

    def decide(self, player: Cards) -> Decision:
        return "play" if self.compare(player, _WEAKEST_PLAYED) >= 0 else "fold"

    def row(self, player: Cards, dealer: Cards) -> _Row:
        bets = self.bets()
        ante = bets.get("ante", 0)
        decision = self.decide(player) if ante else None
        net = self.settle(player, dealer, bets, decision)["net"]
        play = ante if decision == "play" else 0
        pair_plus, six_card_bonus = bets.get("pair_plus", 0), bets.get("six_card_bonus", 0)
        return _Row(self.round_id, player, dealer, ante, play, pair_plus, decision, net, six_card_bonus)

    def logged(self, row: _Row) -> _Row:
        return row

    def lines_of_log(self, rounds: int = _ROUNDS) -> Iterator[str]:
        more = ",six_card_bonus" * self.bets_on_six_cards + ",status" * self.has_status
        yield f"round_id,player,dealer,ante,play,pair_plus,decision,net{more}\n"
        while self.round_id < rounds:
            self.round_id += 1
            dealer, *players = self.hands()
            for player in players:
                yield self.logged(self.row(player, dealer)).text(self.bets_on_six_cards)


@dataclass(frozen=True)
class LogExport:
    classes: tuple[type[Casino]]
    rounds: int = _ROUNDS

    @property
    def casino(self) -> type[Casino]:
        return self.classes[0]

    def __call__(self, profile: Profile) -> Result:
        from tcpverify.auditing.log import audit_log  # SciPy and Arrow are slow to import
        from tcpverify.sources.logs.rounds.log import LogOptions, RoundLog

        spec_file = load_spec(self.casino.game)
        with TemporaryDirectory() as folder:
            path = Path(folder, "rounds.csv")
            path.write_text("".join(self.casino(spec_file.spec).lines_of_log(self.rounds)), encoding="ascii")
            log = RoundLog([str(path)], LogOptions().for_game(spec_file.spec))
            return audit_log(log, spec_file, Path(folder), silent, Event())


shelf = Shelf(LogExport, prefix="log-")
plant, swap = shelf.plant, shelf.swap
_PAID, _POSSIBLE, _RETURN = "payouts.logged-rounds", "payouts.possible-rounds", "rtp.actual-return"


class _FaultyCasinos(Casino):
    @swap("showdown", _PAID, "A log in which ties go to the dealer", rounds=20_000)
    def ties_lose(self, player: Hand, dealer: Hand) -> str:
        return super().showdown(player, dealer).replace("push", "dealer")  # about one played hand in 1,000

    @swap("odds", _PAID, "A log in which Pair Plus pays a flush one stake too little")
    def short_flush(self, table: str, line: str) -> Entry | None:
        odds = super().odds(table, line)
        return odds - 1 if isinstance(odds, int) and (table, line) == ("pair_plus", "flush") else odds

    @swap("logged", _PAID, "A log with one round paid 0.01 too little")
    def one_round_short(self, row: _Row) -> _Row:
        return replace(row, net=row.net - 1) if row.round_id == _ODD_ROUND else row

    @swap("hands", _POSSIBLE, "A log with one round in which both hands hold the same card")
    def card_twice(self) -> list[Cards]:
        dealer, player = super().hands()
        return [[player[0], *dealer[1:]] if self.round_id == _ODD_ROUND else dealer, player]

    @swap("logged", _POSSIBLE, "A log in which one Play bet in 100 is twice the Ante")
    def doubled_play(self, row: _Row) -> _Row:
        return replace(row, play=2 * row.play) if row.round_id % 100 == 0 else row

    @swap("bets", _POSSIBLE, "A log with one Ante above the table's limit")
    def over_the_limit(self) -> Money:
        return {"ante": self.stakes["max"] + 100} if self.round_id == _ODD_ROUND else super().bets()

    @swap("logged", _POSSIBLE, "A log in which two rounds have one id")
    def repeated_id(self, row: _Row) -> _Row:
        return replace(row, round_id=7) if row.round_id == _ODD_ROUND else row

    @swap("hands", _RETURN, "A log, paid rightly, in which a beaten dealer may draw again", rounds=20_000)
    def lucky_dealer(self) -> list[Cards]:
        dealer, player = super().hands()
        if self.compare(player, dealer) > 0 and self.random.random() < 1 / 3:
            dealer = self.random.sample([card for card in CARDS if card not in player], 3)
        return [dealer, player]

    @swap("hands", _RETURN, "A log in which hands that win the top prizes are dealt again", rounds=40_000)
    def prizes_withheld(self) -> list[Cards]:
        hands = super().hands()
        return self.hands() if self.classify(hands[1]) in ("three_of_a_kind", "straight_flush") else hands

    @swap("hands", "shuffle.card-position", "A log in which one card is never dealt")
    def missing_card(self) -> list[Cards]:
        hands = super().hands()
        return self.hands() if any("7d" in hand for hand in hands) else hands


class _WithheldPrizes(Casino):
    game, bets_on_six_cards = "six-card-royal", True

    @swap("hands", "shuffle.prizes", "A log in which no Mini Royal is dealt", "standard", rounds=300_000)
    def no_mini_royal(self) -> list[Cards]:
        return next(hands for hands in iter(super().hands, None) if not self.pay_line(hands[1]).endswith("_royal"))

    @swap("hands", "shuffle.prizes", "A log with no four of a kind or better in six cards", "standard", rounds=100_000)
    def no_six_card_quads(self) -> list[Cards]:
        best = ("four_of_a_kind", "straight_flush", "royal_flush", "super_royal", "diamond_super_royal")
        return next(each for each in iter(super().hands, None) if six_card_category([*each[0], *each[1]]) not in best)


shelf.add("fair", None, "A log of fair deals and best play", classes=(Casino,))


class _FairCasinos(Casino):
    @swap("decide", None, "A fair log whose players fold far too often", rounds=10_000)
    def poor_players(self, player: Cards) -> Decision:
        return "fold" if self.classify(player) == "high_card" or self.random.random() < 1 / 4 else "play"

    @swap("hands", None, "A fair log with each hand sorted")
    def sorted_hands(self) -> list[Cards]:
        return [sorted(hand, key=CARD_NUMBERS.__getitem__, reverse=True) for hand in super().hands()]

    @swap("logged", None, "A fair log with the dealer's cards only for played hands", rounds=10_000)
    def hidden_dealers(self, row: _Row) -> _Row:
        return row if row.decision == "play" else replace(row, dealer=())


@plant(None, "A fair log in which five seats meet each dealer's hand")
class SeveralSeats(Casino):
    seats = 5


@plant(None, "A fair log in which one round in 50 is voided")
class VoidedRounds(Casino):
    has_status = True

    def logged(self, row: _Row) -> _Row:
        return replace(row, status="SETTLED") if row.round_id % 50 else replace(row, status="VOID", net=0)


@plant("payouts.voided-rounds", "A log in which one voided round keeps the stakes")
class VoidKeepsStakes(VoidedRounds):
    def logged(self, row: _Row) -> _Row:
        kept = replace(row, status="VOID", net=-row.ante - row.play - row.pair_plus)
        return kept if row.round_id == _ODD_ROUND else super().logged(row)


ENTRIES = shelf.entries
