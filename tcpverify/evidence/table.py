"""What play at the live table showed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tcpverify.evidence import observations
from tcpverify.evidence.observations import Answer, Origin, Purpose, Settlements, Source, settlements
from tcpverify.game.cards import HIDDEN, card_numbers
from tcpverify.game.wagers import WAGERS, Bet
from tcpverify.result.model import Action, Counterexample

CONTROLS = "table.controls"
LIMITS = "table.limits"
REFUSALS = "table.refusals"
PLAY_BET = "table.play-bet"
TIMING = "table.timing"
WALLET = "table.wallet"
HIDDEN_DEALER = "table.hidden-dealer"
SEATS = "table.seats"
WHOLE_DECK = "table.whole-deck"
VOID = "table.void"
ANSWERS = "table.answers"

Spot = tuple[int, str]  # seat and wager


class View(msgspec.Struct):
    """The table as it stands after an action."""

    balance: int = 0
    refused: bool = False
    bets: dict[Spot, int] = {}
    cards: dict[int, str] = {}
    results: dict[int, Answer] = {}
    dealer: Any = None  # as given, since it may be masked
    sent: Any = None
    error: str = ""
    unpayable: Origin | None = None  # of an amount that is no whole number of minor units


class Breach(NamedTuple):
    """An answer of the table that the rules do not allow, other than a wrong payout."""

    check: str
    sentence: str
    case: Counterexample

    @property
    def actions(self) -> list[Action]:
        return self.case.actions


@dataclass
class Round:
    bets: dict[int, dict[str, int]]  # by seat
    cards: dict[int, str]
    rebet: bool
    waiting: list[int]  # seats yet to decide, in order
    sent: list[tuple[str, Any]]  # action and message, while there was a decision to come
    decisions: dict[int, str] = field(default_factory=dict)
    dealer: str | None = None
    own_lines: dict[int, dict[str, int]] = field(default_factory=dict)  # by seat; right only where no dealer counts
    early: int = 0  # paid before the round's end
    # Suspicions that stand only if the round goes on, and if it is paid rightly in the end.
    exposed: Breach | None = None
    mistimed: Breach | None = None
    shown_ended: bool = False
    voided: bool = False
    # Once it has ended, if its cards were possible: the change in the wallet, the results shown, and the way there.
    moved: int | None = None
    results: dict[int, Answer] = field(default_factory=dict)
    actions: list[Action] = field(default_factory=list)

    @property
    def needs_dealer(self) -> bool:
        """Whether some wager looks at the dealer's cards even if no hand is played."""
        return any(WAGERS[wager].sees_dealer for stakes in self.bets.values() for wager in stakes)

    def bet(self, seat: int) -> Bet:
        return Bet.of(self.bets[seat], "fold" if self.decisions.get(seat) == "fold" else "play")

    def answer(self, seat: int) -> Answer:
        """A seat's result as shown, in which `net` is only a figure, beside what the wallet really did."""
        given = self.results.get(seat, Answer()).paid
        shown = [(observations.TOTAL if column.wallet else column, won) for column, won in given]
        paid = (*shown, (observations.WALLET, self.moved or 0))
        return Answer(paid=paid, origin=Origin(actions=tuple(self.actions)))


def settlements_of(rounds: Iterable[Round]) -> Iterator[tuple[Settlements, list[Round]]]:
    """The hands that were paid, with the round of each: those dealt alone, and those that shared a wallet."""
    hands: dict[Source, list[tuple[Round, int]]] = defaultdict(list)
    for each in rounds:
        if each.moved is not None:
            hands[Source.SEATS if len(each.bets) > 1 else Source.TABLE] += [(each, seat) for seat in each.bets]
    for source, rows in hands.items():
        player = np.array([card_numbers(each.cards[seat]) for each, seat in rows], np.uint8)
        dealer = np.array([card_numbers(each.dealer or "") or [HIDDEN] * 3 for each, _ in rows], np.uint8)
        answers, bets = [each.answer(seat) for each, seat in rows], [each.bet(seat) for each, seat in rows]
        seen = replace(
            settlements(source, Purpose.DEALT, (player, dealer), Bet(), answers, np.arange(len(rows))),
            stakes=np.array([bet.row for bet in bets], np.int64),
            folded=np.array([bet.decision == "fold" for bet in bets]),
            purpose=np.array([Purpose.REBET if each.rebet else Purpose.DEALT for each, _ in rows], np.uint8),
            opens_round=np.array([seat == min(each.bets) for each, seat in rows]) if source is Source.SEATS else None,
        )
        yield seen, [each for each, _ in rows]


@dataclass
class TablePlay:
    seats: int = 0  # that could be used
    actions: frozenset[str] = frozenset()  # that could be taken
    cases: Counter[str] = field(default_factory=Counter)  # by check, and accepted actions by name
    breaches: dict[str, Breach] = field(default_factory=dict)  # the shortest of each check
    runs: list[list[Round]] = field(default_factory=list)  # rounds that were played one after another
    cut_short: str = ""  # why, if it was
