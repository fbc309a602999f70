"""What play at the live table showed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from itertools import islice
from typing import Any, NamedTuple

import msgspec
import numpy as np

from tcpverify.evidence import observations
from tcpverify.evidence.cards import Starts
from tcpverify.evidence.leaks import Leaks
from tcpverify.evidence.observations import MOST_OTHERS, Answer, Origin, Purpose, Settlements, Source, settlements
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.game.cards import HIDDEN, card_numbers, split_cards
from tcpverify.game.wagers import JACKPOT_WAGER, WAGERS, Bet
from tcpverify.oracle.hands import Array, index_of
from tcpverify.oracle.settle import NOT_GIVEN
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
HIDDEN_NEXT_DEAL = "table.hidden-next-deal"
FAIR_DEAL = "table.fair-deal"
CIRCUMSTANCES = "table.circumstances"
PRIZES = "table.prizes"
FRESH_STARTS = "table.fresh-starts"
CONNECTIONS = "table.connections"
METER = "table.meter"
JACKPOT = "table.jackpot"
ENVY = "table.envy"
# Cases that a wallet which cannot be set may never reach.
BEYOND_THE_WALLET, AT_THE_MAXIMUM = "a bet beyond the wallet", "a bet at the maximum"
# Cases that are counted where the game has no chips.
WALLET_AT_THE_DEAL, WALLET_AT_THE_END = "a balance after the deal", "a balance after the round"
DECIDED_AGAIN, DECIDED_AT_ONCE = "a decision sent again", "two decisions sent at one moment"
SIDE_BY_SIDE, REFUSED_BY_ERROR = "two rounds open at once", "an error in place of a refusal"
REFILLED = "a low wallet that the game filled again"
UNCLEAR = "a wrong balance that another fault may explain"

_UNSEEN = [HIDDEN] * 3
_NO_RESULT = Answer()

Spot = tuple[int, str]  # seat and wager
Message = tuple[str, bytes]  # an action, and the JSON that was sent for it


class View(msgspec.Struct):
    """The table as it stands after an action."""

    balance: int = 0
    refused: bool = False
    bets: dict[Spot, int] = {}
    cards: dict[int, str] = {}
    results: dict[int, Answer] = {}
    dealer: Any = None  # as given, since it may be masked
    sent: bytes = b""  # as JSON
    error: str = ""
    threw: bool = False  # as against dying or hanging
    unpayable: Origin | None = None  # of an amount that is no whole number of minor units
    meter: int | None = None
    # Where the game has no chips.
    shows_balance: bool = True
    why: str = ""  # it was refused
    unsent: bool = False  # by the transport, so the game never heard of it
    again: "View | None" = None  # the other answer to two decisions at one moment


class Fault(IntEnum):
    """Faults that fail one check and are mended apart, the gravest first."""

    NEGATIVE_BET = auto()
    BET_ON_CREDIT = auto()
    PLAY_ON_CREDIT = auto()
    DURING_A_ROUND = auto()
    OUT_OF_TURN = auto()
    ABOVE_THE_MAXIMUM = auto()
    SIDE_BET_RULE = auto()
    BELOW_THE_MINIMUM = auto()
    BETTING_AGAIN = auto()
    UNDO = auto()
    CLEAR = auto()
    EMPTY_BET = auto()


BreachKey = tuple[str, Fault | None]


class Breach(NamedTuple):
    """An answer of the table that the rules do not allow, other than a wrong payout."""

    check: str
    sentence: str
    case: Counterexample
    fault: Fault | None = None  # where the check has several

    @property
    def key(self) -> BreachKey:
        return self.check, self.fault

    @property
    def actions(self) -> list[Action]:
        return self.case.actions


@dataclass(frozen=True, eq=False, slots=True)
class Trail(Sequence[Action]):
    """The first so many actions of a session. Its rounds share one list, as a copy for each would fill the memory."""

    actions: list[Action]
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, place: Any) -> Any:
        return self.actions[: self.length][place]

    def __iter__(self) -> Iterator[Action]:
        return islice(self.actions, self.length)


@dataclass
class Round:
    bets: dict[int, dict[str, int]]  # by seat, in order
    cards: dict[int, str]
    rebet: bool
    waiting: list[int]  # seats yet to decide, in order
    balance: int = 0  # before its bets
    before: list[Message] = field(default_factory=list)  # from the last deal up to this one
    sent: list[Message] = field(default_factory=list)  # from this deal on, while there was a decision to come
    placing: int = 0  # the place in Placing
    session: int = 0
    stacked: bool = False  # the audit chose its cards
    lost: bool = False  # a reply never came, so it was not seen to end
    decisions: dict[int, str] = field(default_factory=dict)
    dealer: str | None = None
    early: int = 0  # paid before the round's end
    # Suspicions that stand only if the round goes on, and if it is paid rightly in the end.
    exposed: Breach | None = None
    mistimed: Breach | None = None
    shown_ended: bool = False
    voided: bool = False
    # Once it has ended, if its cards were possible: the change in the wallet, the results shown, and the way there.
    moved: int | None = None
    shows_wallet: bool = True  # if not, that change is only the result shown
    results: dict[int, Answer] = field(default_factory=dict)
    trail: Sequence[Action] = ()
    meter: int | None = None  # at which a jackpot was paid, where the seat's result does not say
    left_open: bool = False  # the rules do not say what it pays

    @property
    def actions(self) -> list[Action]:
        return list(self.trail)

    @property
    def is_sound(self) -> bool:
        """Whether it holds no card twice."""
        cards = split_cards("".join([*self.cards.values(), self.dealer or ""]))
        return len(set(cards)) == len(cards)

    @property
    def needs_dealer(self) -> bool:
        """Whether some wager looks at the dealer's cards even if no hand is played."""
        return any(WAGERS[wager].sees_dealer for stakes in self.bets.values() for wager in stakes)

    @property
    def purpose(self) -> Purpose:
        return Purpose.PRIZES if self.stacked else Purpose.REBET if self.rebet else Purpose.DEALT

    @property
    def bettors(self) -> list[int]:
        """The seats with a bet on the jackpot."""
        return [seat for seat, stakes in self.bets.items() if JACKPOT_WAGER in stakes]

    def deal_to(self, seat: int) -> list[int]:
        """A seat's cards and the dealer's. Beside other seats, he may be shown only because one held good cards."""
        counts = len(self.bets) == 1 or self.decisions.get(seat) == "play" or self.needs_dealer
        return card_numbers(self.cards[seat]) + (card_numbers(self.dealer) if self.dealer and counts else _UNSEEN)

    def bet(self, seat: int) -> Bet:
        return Bet.of(self.bets[seat], "fold" if self.decisions.get(seat) == "fold" else "play")

    def answer(self, seat: int) -> Answer:
        """A seat's result as shown, in which `net` is only a figure, beside what the wallet really did."""
        result = self.results.get(seat, _NO_RESULT)
        paid = [(observations.TOTAL, each[1]) if each[0].wallet else each for each in result.paid]
        paid += [(observations.WALLET, self.moved or 0)] * self.shows_wallet
        return Answer(paid=tuple(paid), origin=Origin(actions=self.trail), meter=result.meter or self.meter)


def _others(rows: list[tuple[Round, int]]) -> Array | None:
    """For each hand, the round's other hands with a bet on the jackpot."""
    if not any(JACKPOT_WAGER in each.bets[seat] for each, seat in rows):
        return None
    hands = [[index_of(each.cards[other]) for other in each.bettors if other != seat] for each, seat in rows]
    if not any(hands):
        return None
    return np.array([own + [NOT_GIVEN] * (MOST_OTHERS - len(own)) for own in hands], np.int32)


def _stakes(rows: list[tuple[Round, int]]) -> Array:
    stakes = [each.bets[seat].get(wager, 0) for each, seat in rows for wager in WAGERS]
    return np.array(stakes, np.int64).reshape(-1, len(WAGERS))


def _folded(rows: list[tuple[Round, int]]) -> Array:
    return np.array([each.decisions.get(seat) == "fold" for each, seat in rows], bool)


def settlements_of(rounds: Iterable[Round]) -> Iterator[tuple[Settlements, list[Round]]]:
    """The hands that were paid, with the round of each: those dealt alone, and those that shared a wallet."""
    hands: dict[Source, list[tuple[Round, int]]] = defaultdict(list)
    for each in rounds:
        if each.moved is not None and not each.left_open:
            hands[Source.SEATS if len(each.bets) > 1 else Source.TABLE] += [(each, seat) for seat in each.bets]
    for source, rows in hands.items():
        player = np.array([card_numbers(each.cards[seat]) for each, seat in rows], np.uint8)
        dealer = np.array([card_numbers(each.dealer or "") or _UNSEEN for each, _ in rows], np.uint8)
        answers = [each.answer(seat) for each, seat in rows]
        seen = replace(
            settlements(source, Purpose.DEALT, (player, dealer), Bet(), answers, np.arange(len(rows))),
            stakes=_stakes(rows),
            folded=_folded(rows),
            purpose=np.array([each.purpose for each, _ in rows], np.uint8),
            opens_round=np.array([seat == min(each.bets) for each, seat in rows]) if source is Source.SEATS else None,
            others=_others(rows),
        )
        yield seen, [each for each, _ in rows]


def played_rounds(rounds: Iterable[Round]) -> tuple[PlayedRounds, LaterHands]:
    """Every sound deal, even of a round that never ended, since whether it ends may depend on its cards."""
    sound = [each for each in rounds if each.is_sound and not each.stacked]
    hands = [[(*each.deal_to(seat), seat) for seat in each.bets] for each in sound]
    first = np.array([each[0] for each in hands], np.int64).reshape(-1, 7)
    later = np.array([hand for each in hands for hand in each[1:]], np.int64).reshape(-1, 7)
    rows = list(zip(sound, first[:, 6].tolist(), strict=True))

    def column(value: Callable[[Round], int]) -> Array:
        return np.fromiter(map(value, sound), np.int64, len(sound))

    return PlayedRounds(
        cards=first[:, :6].astype(np.uint8),
        stakes=_stakes(rows),
        folded=_folded(rows),
        net=column(lambda each: each.moved or 0),
        staked=column(lambda each: sum(sum(stakes.values()) for stakes in each.bets.values())),
        play_bets=column(lambda each: sum(each.bets[n]["ante"] for n, do in each.decisions.items() if do == "play")),
        hands=column(lambda each: len(each.bets)),
        seat=first[:, 6],
        account=column(lambda each: each.session),
        balance=column(lambda each: each.balance),
        placing=column(lambda each: each.placing),
        lost=column(lambda each: each.lost),
        finished=column(lambda each: each.moved is not None) > 0,
    ), LaterHands(later[:, :6].astype(np.uint8), later[:, 6])


class Wallets(NamedTuple):
    """What the engine made of the balances that sessions asked for."""

    can_be_set: bool = True
    largest: int = 0  # with which one began
    ran_dry: bool = False
    seen: bool = True  # a game with no chips may never show one


class Tested(NamedTuple):
    """How far a rule of the progressive was seen to hold."""

    cases: int = 0
    detail: str = ""
    gap: str = ""  # why it cannot be called passed


@dataclass
class TablePlay:
    seats: int = 0  # that could be used
    actions: frozenset[str] = frozenset()  # that could be taken
    cases: Counter[str] = field(default_factory=Counter)  # by check, and accepted actions by name
    breaches: list[Breach] = field(default_factory=list)  # the shortest of each fault, the gravest first
    recurring: list[list[Action]] = field(default_factory=list)  # steps that showed their fault again and again
    runs: list[list[Round]] = field(default_factory=list)  # rounds that were played one after another
    cut_short: str = ""  # why, if it was
    rounds: int = 0  # of long play
    stopped: str = ""  # why that was fewer than were asked for
    top_stake: int = 0  # that the test account would bear by the end
    held_by_the_limit: bool = False  # it was the limit on the total staked that kept the stakes down
    leaks: Leaks | None = None
    starts: Starts = field(default_factory=Starts)
    wallets: Wallets = field(default_factory=Wallets)
    bets_with_deal: bool = False
    chipless: bool = False
    progressive: dict[str, Tested] = field(default_factory=dict)  # by check
    stacks: bool = False  # it offers `stack`
    tried_the_progressive: bool = False
    sessions: int = 1  # that long play kept going at once

    @property
    def breached(self) -> set[str]:
        return {breach.check for breach in self.breaches}
