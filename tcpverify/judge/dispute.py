"""One hand that is in dispute: what the oracle pays on it, line by line, and whether what was paid agrees."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import Currency, LoggedHands, SharedRounds, Unverified
from tcpverify.evidence.observations import MISSING, WALLET, Column
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import Unit
from tcpverify.game.prizes import Prize
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, WAGER_OF, WAGERS, Bet
from tcpverify.judge.compare import wrong
from tcpverify.judge.log_envy import Earners
from tcpverify.judge.log_latitude import Verifier, nearest_allowed
from tcpverify.judge.log_limits import UnknownAmounts, amounts_paid, has_a_cap, why_limits_cannot_hold, without_limits
from tcpverify.judge.log_meters import Meters
from tcpverify.judge.possible_rounds import Flaw, inspect
from tcpverify.judge.voided_winners import VoidedWinners
from tcpverify.oracle.endings import ALONE
from tcpverify.oracle.hands import HANDS, dealer_hands
from tcpverify.oracle.latitude import latitude
from tcpverify.oracle.settle import NOT_GIVEN, Deals, Game
from tcpverify.result.model import Verdict


class AsPaid(Enum):
    """How what was paid stands to the rules."""

    NOT_GIVEN = auto()
    RIGHT = auto()
    WRONG = auto()
    UNSETTLED = auto()  # the hand is impossible, or its pay depends on cards that are not known
    AGAINST_THE_LOG = auto()  # right only by a reading of an `unstated` rule that more of its log goes against
    SPLIT_LOG = auto()  # the same, where as much of the log goes each way
    UNVERIFIED = auto()  # it may be right, by an amount or a hand that is not known


class Due(NamedTuple):
    """What the rules give on one line."""

    category: str  # that its pay table looks at
    prize: Prize
    won: int  # before any cap on the hand, and without envy; the least, if that is open
    most: int
    capped: bool  # by the cap on a line
    forfeited: bool  # the way the hand ended cost it what its table would pay


@dataclass(kw_only=True)
class Hand:
    """One row of a log, or a hand that was typed."""

    player: list[int]  # empty where the cards are not known
    dealer: list[int]
    bet: Bet
    paid: dict[Column, int]  # net wins
    currency: Currency
    file: int
    line: int
    seat: int | None
    voided: bool = False
    flaws: list[Flaw] = field(default_factory=list)  # that keep it from being settled
    outside_limits: bool = False
    below_the_seed: bool = False
    foreign: bool = False  # the spec's amounts may not be in its currency
    envy: int = 0  # from the other hands that are known
    may_lack_envy: bool = False
    unverified: Unverified | None = None
    logged_meter: int | None = None  # if it is not held to that; `bet` then has what it is held to
    shares_meter: bool = False  # another hand of the round won it too
    would_have_won: str = ""  # the top prizes of a voided hand, in words
    voided_alone: bool = False  # and other seats of its round stand
    cap_unknown: bool = False  # and it could bear on this hand
    clashes: bool = False  # another row has its id, its dealer and one of its cards
    # By each reading of the `unstated` rules that makes a difference. A line is None if it needs the dealer's hand.
    outcomes: list[dict[str, Due | None]] = field(default_factory=list)
    nets: list[tuple[int, int]] = field(default_factory=list)  # the least and the most that each outcome comes to
    held_to: list[dict[str, int]] = field(default_factory=list)  # the net wins by line that `paid` was judged against
    standing: AsPaid = AsPaid.UNSETTLED

    @property
    def verdict(self) -> Verdict:
        if self.standing in (AsPaid.WRONG, AsPaid.AGAINST_THE_LOG):
            return "fail"
        is_one = len(self.held_to) == 1 and not self.lacks_meter
        is_settled = self.standing is AsPaid.RIGHT or (self.standing is AsPaid.NOT_GIVEN and is_one)
        return "pass" if is_settled and not (self.clashes or self.below_the_seed or self.voided_alone) else "incomplete"

    @property
    def lacks_meter(self) -> bool:
        """Whether it won a jackpot of unknown size."""
        return self.bet.meter is None and any(due and due.prize.meter for e in self.outcomes for due in e.values())


def currency_of(hands: LoggedHands, row: int) -> Currency:
    return hands.currencies[0 if hands.currency is None else int(hands.currency[row])]


def _as_logged(hands: LoggedHands, row: int, paid: dict[Column, int]) -> Hand:
    def known(cards: list[int]) -> list[int]:
        return [] if HIDDEN in cards else cards

    stakes = dict(zip(WAGERS, hands.stakes[row].tolist(), strict=True))
    meter = None if hands.meter is None or hands.meter[row] == NOT_GIVEN else int(hands.meter[row])
    return Hand(
        player=known(hands.player[row].tolist()),
        dealer=known(hands.dealer[row].tolist()),
        bet=Bet.of(stakes, "fold" if hands.folded[row] else "play").at(meter),
        paid=paid,
        currency=currency_of(hands, row),
        file=hands.file,
        line=int(hands.line[row]),
        seat=None if hands.seat is None or hands.seat[row] < 0 else int(hands.seat[row]),
    )


class Dispute:
    """The hands of one round. Show it the whole log, since a game must keep to one reading of an `unstated` rule."""

    def __init__(self, spec: Spec) -> None:
        self._spec, self._games = spec, [Game.of(reading) for reading in spec.readings()]
        self._following = [0] * len(self._games)  # the folded hands that were paid as each reading has it
        self._currencies: set[Currency] = set()
        self._hands: list[tuple[Hand, LoggedHands | None]] = []
        self._standing: list[LoggedHands] = []
        self._earners, self._meters, self._voided = Earners(spec), Meters(spec), VoidedWinners(spec)

    def see(self, hands: LoggedHands, disputed: Sequence[int]) -> None:
        """Takes some rows, and the places of any that belong to the round."""
        places = [0] if hands.currency is None else np.unique(hands.currency).tolist()
        self._currencies.update(hands.currencies[place] for place in places)
        self._meters.add(hands)
        if not (disputed or self._spec.unstated):
            return
        found = inspect(hands, self._spec)
        if self._spec.unstated and len(folds := hands.settlements[np.flatnonzero(found.settled & hands.folded)]):
            for reading, game in enumerate(self._games):
                self._following[reading] += int(np.count_nonzero(wrong(folds, game) == 0))
        for row in disputed:
            self._earners.add(alone := hands.alone(row))
            seen = alone.settlements
            hand = _as_logged(hands, row, {c: int(won[0]) for c, won in seen.paid.items() if won[0] != MISSING})
            if possible := bool(found.settled[row] or found.unseen[row]):
                hand.outside_limits = Flaw.STAKE in found.flaws and bool(found.flaws[Flaw.STAKE][row])
                hand.below_the_seed = Flaw.METER in found.flaws and bool(found.flaws[Flaw.METER][row])
            else:  # the limits alone never keep a hand from being settled
                others = inspect(hands, without_limits(self._spec)).flaws
                hand.flaws = [flaw for flaw, rows in others.items() if rows[row]]
            self._hands.append((hand, alone if possible else None))
            self._standing.append(alone)

    def see_voids(self, voided: LoggedHands, disputed: Sequence[int]) -> None:
        for row in disputed:
            hand = _as_logged(voided, row, {WALLET: int(voided.net[row])})
            hand.voided, hand.standing = True, AsPaid.WRONG if voided.net[row] else AsPaid.RIGHT
            self._hands.append((hand, None))
            self._voided.add(voided.alone(row))

    def finish(self) -> list[Hand]:
        """The hands, judged, in the order of the log."""
        has_limits = not why_limits_cannot_hold(self._spec, [Unit(*each) for each in self._currencies])
        played = [hand for hand, _ in self._hands if not hand.voided]
        self._meters.finish(self._earners)
        self._weigh_voids()
        for hand, row in self._hands:
            if row is not None:
                hand.outside_limits, hand.foreign = hand.outside_limits and has_limits, not has_limits
                hand.below_the_seed &= has_limits
                self._judge(hand, *self._in_its_round(self._at_its_jackpot(hand, row)))
                hand.clashes = any(_clash(hand, other) for other in played if other is not hand)
        return sorted((hand for hand, _ in self._hands), key=lambda hand: (hand.file, hand.line))

    def _weigh_voids(self) -> None:
        for row in self._standing:
            self._voided.see(row)
        winners = {(each.file, each.line): each for each in self._voided.found}
        for hand, _ in self._hands:
            if hand.voided and (winner := winners.get((hand.file, hand.line))):
                hand.would_have_won, hand.voided_alone = winner.prizes, winner.others_stand

    def _at_its_jackpot(self, hand: Hand, row: LoggedHands) -> LoggedHands:
        """The row as the rest of the log has it."""
        held, hand.shares_meter = self._meters.among(row), self._meters.is_shared(row)
        if held.jackpot is None or (due := int(held.jackpot[0])) in (hand.bet.meter, NOT_GIVEN):
            return held
        hand.logged_meter, hand.bet = hand.bet.meter, hand.bet.at(due)
        return held

    def _in_its_round(self, row: LoggedHands) -> tuple[LoggedHands, SharedRounds]:
        """A hand that was typed comes with the others that are known."""
        shown = sum(other is not None and other.round_key[0] == row.round_key[0] for _, other in self._hands)
        shown += 0 if row.others is None else row.others.size
        never = np.zeros(1, bool)
        shared = SharedRounds(np.array([shown]), ~never, never, never)
        return self._earners.among(row) if row.others is None else row, shared

    def _judge(self, hand: Hand, row: LoggedHands, shared: SharedRounds) -> None:
        spec, unknown = self._spec, None
        self._settle(hand, row, self._games)
        if hand.standing is AsPaid.WRONG and hand.foreign and (has_a_cap(spec) or amounts_paid(spec)):
            spec, unknown = without_limits(spec), UnknownAmounts(spec)
            self._settle(hand, row, [Game.of(each) for each in spec.readings()])
            hand.cap_unknown = unknown.could_cap(row)
        verifier = Verifier(spec, unknown)
        if spec.jackpot.envy and JACKPOT_WAGER in hand.bet.stakes:
            hand.envy = int(self._games[0].envy(row.deals)[0])
            hand.may_lack_envy = bool(verifier.seats_unseen(row, shared)[0])
        if hand.standing in (AsPaid.WRONG, AsPaid.RIGHT):
            for why in verifier.doubts(row, np.ones(1, bool), shared).rows:
                hand.standing, hand.unverified = AsPaid.UNVERIFIED, why

    def _settle(self, hand: Hand, row: LoggedHands, games: list[Game]) -> None:
        player = int(row.deals.player[0])
        dealers = row.deals.dealer if hand.dealer else dealer_hands(player)
        deals = replace(row.deals[np.zeros(len(dealers), np.intp)], dealer=dealers)
        lines = [line for line in LINES if line in hand.bet.spots() or line in self._spec.pays]
        lines = [line for line in lines if WAGER_OF[line] in hand.bet.stakes]
        by_reading = [_due(game, replace(deals[:], others=None), lines) for game in games]
        distinct = [at for at, each in enumerate(by_reading) if each not in by_reading[:at]]
        hand.outcomes = [by_reading[at] for at in distinct]
        if None in by_reading[0].values():
            return
        rooms = (latitude(games[at], deals[:1], meter_is_stated=False).net for at in distinct)
        hand.nets = [(int(least[0]), int(most[0])) for least, most in rooms]
        seen = replace(row.settlements, dealer=HANDS[dealers[:1]])
        dues = (nearest_allowed(seen, game) if hand.paid else game.settle(seen.deals) for game in games)
        wins = [{line: int(due[line][0]) for line in lines} for due in dues]
        hand.held_to = [each for at, each in enumerate(wins) if each not in wins[:at]]
        if not hand.paid:
            hand.standing = AsPaid.NOT_GIVEN
            return
        fits = [not wrong(seen, game)[0] for game in games]
        if not any(fits):
            hand.standing = AsPaid.WRONG
            return
        # The reading that most of the log follows, among those that this hand fits, and among all.
        own = max((at for at, fit in enumerate(fits) if fit), key=self._following.__getitem__)
        best = max(range(len(games)), key=lambda at: (self._following[at], not fits[at]))
        if fits[best] or not any(self._following):
            hand.standing, hand.held_to = AsPaid.RIGHT, [wins[own]]
        elif self._following[best] > self._following[own]:
            hand.standing, hand.held_to = AsPaid.AGAINST_THE_LOG, [wins[best]]
        else:
            hand.standing, hand.held_to = AsPaid.SPLIT_LOG, [wins[own]]


def _due(game: Game, deals: Deals, lines: list[str]) -> dict[str, Due | None]:
    """`deals` are one hand against each dealer's hand that it may have met. A line is known if all of them agree."""
    endings, found, game = game.endings(deals), dict[str, Due | None](), replace(game, hand_cap=None)
    room, uncapped = latitude(game, deals, meter_is_stated=False), game.uncapped.settle(deals[:1])
    for line in lines:
        categories, table, won = game.categories(line, deals), game.tables[line].prizes, room.least[line]
        category, by_showdown = int(categories[0]), not LINES[line].paid_on
        if np.ptp(categories) or np.ptp(endings if by_showdown else won):
            found[line] = None
        else:
            prize, name = table[category, endings[0]], LINES[line].grading.categories[category]
            capped = not LINES[line].jackpot and won[0] < uncapped[line][0]
            forfeited = not by_showdown and prize != table[category, ALONE]
            found[line] = Due(name, prize, int(won[0]), int(room.most[line][0]), bool(capped), forfeited)
    return found


def _clash(hand: Hand, other: Hand) -> bool:
    """Rows with other dealers may be of other tables. A row given twice has all its cards in common."""
    same_deal = set(hand.dealer) == set(other.dealer) and (bool(hand.dealer) or set(hand.player) == set(other.player))
    return same_deal and not set(hand.player).isdisjoint(other.player)
