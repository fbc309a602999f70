"""One hand that is in dispute: what the oracle pays on it, line by line, and whether what was paid agrees."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import Currency, LoggedHands
from tcpverify.evidence.observations import MISSING, WALLET, Column, Settlements
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, WAGERS, Bet
from tcpverify.judge.compare import wrong
from tcpverify.judge.log_limits import why_limits_cannot_hold, without_limits
from tcpverify.judge.possible_rounds import Flaw, inspect
from tcpverify.oracle.endings import ALONE
from tcpverify.oracle.hands import dealer_hands
from tcpverify.oracle.settle import Deals, Game
from tcpverify.result.model import Verdict


class Standing(Enum):
    """How what was paid stands to the rules."""

    NOT_GIVEN = auto()
    RIGHT = auto()
    WRONG = auto()
    UNSETTLED = auto()  # the hand is impossible, or its pay depends on cards that are not known
    AGAINST_THE_LOG = auto()  # right only by a reading of an `unstated` rule that more of its log goes against
    SPLIT_LOG = auto()  # the same, where as much of the log goes each way
    MAYBE_CAPPED = auto()  # short, by what a cap of unknown size may explain


class Due(NamedTuple):
    """What the rules give on one line."""

    category: str  # that its pay table looks at
    odds: int  # the net win for each unit staked, before any cap
    won: int
    forfeited: bool  # a fold cost it what its table would pay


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
    cap_unknown: bool = False  # and it could bear on this hand
    clashes: bool = False  # another row has its id, its dealer and one of its cards
    # By each reading of the `unstated` rules that makes a difference. A line is None if it needs the dealer's hand.
    outcomes: list[dict[str, Due | None]] = field(default_factory=list)
    held_to: list[dict[str, int]] = field(default_factory=list)  # the net wins by line that `paid` was judged against
    standing: Standing = Standing.UNSETTLED

    @property
    def verdict(self) -> Verdict:
        if self.standing in (Standing.WRONG, Standing.AGAINST_THE_LOG):
            return "fail"
        is_settled = self.standing is Standing.RIGHT or (self.standing is Standing.NOT_GIVEN and len(self.held_to) == 1)
        return "pass" if is_settled and not self.clashes else "incomplete"


def currency_of(hands: LoggedHands, row: int) -> Currency:
    return hands.currencies[0 if hands.currency is None else int(hands.currency[row])]


def _as_logged(hands: LoggedHands, row: int, paid: dict[Column, int]) -> Hand:
    def known(cards: list[int]) -> list[int]:
        return [] if HIDDEN in cards else cards

    stakes = dict(zip(WAGERS, hands.stakes[row].tolist(), strict=True))
    return Hand(
        player=known(hands.player[row].tolist()),
        dealer=known(hands.dealer[row].tolist()),
        bet=Bet.of(stakes, "fold" if hands.folded[row] else "play"),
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
        self._hands: list[tuple[Hand, Settlements | None]] = []

    def see(self, hands: LoggedHands, disputed: Sequence[int]) -> None:
        """Takes some rows, and the places of any that belong to the round."""
        places = [0] if hands.currency is None else np.unique(hands.currency).tolist()
        self._currencies.update(hands.currencies[place] for place in places)
        if not (disputed or self._spec.unstated):
            return
        found = inspect(hands, self._spec)
        if self._spec.unstated and len(folds := hands.settlements[np.flatnonzero(found.settled & hands.folded)]):
            for reading, game in enumerate(self._games):
                self._following[reading] += int(np.count_nonzero(wrong(folds, game) == 0))
        for row in disputed:
            seen = hands.settlements[np.array([row])]
            hand = _as_logged(hands, row, {c: int(won[0]) for c, won in seen.paid.items() if won[0] != MISSING})
            if possible := bool(found.settled[row] or found.unseen[row]):
                hand.outside_limits = Flaw.STAKE in found.flaws and bool(found.flaws[Flaw.STAKE][row])
            else:  # the limits alone never keep a hand from being settled
                others = inspect(hands, without_limits(self._spec)).flaws
                hand.flaws = [flaw for flaw, rows in others.items() if rows[row]]
            self._hands.append((hand, seen if possible else None))

    def see_voids(self, voided: LoggedHands, disputed: Sequence[int]) -> None:
        for row in disputed:
            hand = _as_logged(voided, row, {WALLET: int(voided.net[row])})
            hand.voided, hand.standing = True, Standing.WRONG if voided.net[row] else Standing.RIGHT
            self._hands.append((hand, None))

    def finish(self) -> list[Hand]:
        """The hands, judged, in the order of the log."""
        has_limits = not why_limits_cannot_hold(self._spec, [Unit(*each) for each in self._currencies])
        played = [hand for hand, _ in self._hands if not hand.voided]
        for hand, seen in self._hands:
            if seen is not None:
                hand.outside_limits &= has_limits
                self._settle(hand, seen, self._games)
                if hand.standing is Standing.WRONG and self._spec.limits.max_payout and not has_limits:
                    self._settle_with_no_cap(hand, seen)
                hand.clashes = any(_clash(hand, other) for other in played if other is not hand)
        return sorted((hand for hand, _ in self._hands), key=lambda hand: (hand.file, hand.line))

    def _settle_with_no_cap(self, hand: Hand, seen: Settlements) -> None:
        """The cap in this currency is not known, but none is below a stake."""
        self._settle(hand, seen, [Game.of(each) for each in without_limits(self._spec).readings()])
        top = max(hand.bet.stakes.values())
        ranges = [(sum(min(won, top) for won in each.values()), sum(each.values())) for each in hand.held_to]
        hand.cap_unknown = any(least < most for least, most in ranges)
        if hand.standing is Standing.WRONG and any(least <= hand.paid[WALLET] < most for least, most in ranges):
            hand.standing = Standing.MAYBE_CAPPED

    def _settle(self, hand: Hand, seen: Settlements, games: list[Game]) -> None:
        player = int(seen.deals.player[0])
        dealers = seen.deals.dealer if hand.dealer else dealer_hands(player)
        deals = Deals.on(np.full(len(dealers), player), dealers, hand.bet)
        lines = [line for line in LINES if line in hand.bet.spots() or line in self._spec.pays]
        lines = [line for line in lines if WAGER_OF[line] in hand.bet.stakes]
        by_reading = [_due(game, deals, lines) for game in games]
        hand.outcomes = [each for at, each in enumerate(by_reading) if each not in by_reading[:at]]
        if None in by_reading[0].values():
            return
        wins = [{line: due.won for line, due in each.items() if due} for each in by_reading]
        hand.held_to = [each for at, each in enumerate(wins) if each not in wins[:at]]
        if not hand.paid:
            hand.standing = Standing.NOT_GIVEN
            return
        fits = [not wrong(seen, game, game.settle(deals[:1]))[0] for game in games]
        if not any(fits):
            hand.standing = Standing.WRONG
            return
        # The reading that most of the log follows, among those that this hand fits, and among all.
        own = max((at for at, fit in enumerate(fits) if fit), key=self._following.__getitem__)
        best = max(range(len(games)), key=lambda at: (self._following[at], not fits[at]))
        if fits[best] or not any(self._following):
            hand.standing, hand.held_to = Standing.RIGHT, [wins[own]]
        elif self._following[best] > self._following[own]:
            hand.standing, hand.held_to = Standing.AGAINST_THE_LOG, [wins[best]]
        else:
            hand.standing, hand.held_to = Standing.SPLIT_LOG, [wins[own]]


def _due(game: Game, deals: Deals, lines: list[str]) -> dict[str, Due | None]:
    """`deals` are one hand against each dealer's hand that it may have met. A line is known if all of them agree."""
    won, endings, found = game.settle(deals), game.endings(deals), dict[str, Due | None]()
    for line in lines:
        categories, table = game.categories(line, deals), game.pays[line]
        category, by_showdown = int(categories[0]), not LINES[line].paid_on
        if np.ptp(categories) or (by_showdown and np.ptp(endings)):
            found[line] = None
        else:
            odds = int(table[category, endings[0]])
            forfeited = not by_showdown and odds != table[category, ALONE]
            found[line] = Due(LINES[line].grading.categories[category], odds, int(won[line][0]), bool(forfeited))
    return found


def _clash(hand: Hand, other: Hand) -> bool:
    """Rows with other dealers may be of other tables. A row given twice has all its cards in common."""
    same_deal = set(hand.dealer) == set(other.dealer) and (bool(hand.dealer) or set(hand.player) == set(other.player))
    return same_deal and not set(hand.player).isdisjoint(other.player)
