"""The tests of a round log that rest on chance: its return and its cards, judged as one family."""

import numpy as np

from tcpverify.evidence.cards import CardCount, CardEvidence
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import HIDDEN
from tcpverify.game.spec import Spec
from tcpverify.judge.cards import CardSample, record
from tcpverify.judge.checks.rtp import ACTUAL_RETURN
from tcpverify.judge.log_laws import laws_of
from tcpverify.judge.log_returns import LogReturns
from tcpverify.judge.possible_rounds import lacks_dealer
from tcpverify.oracle.hands import Array, disjoint
from tcpverify.oracle.settle import on_six_cards
from tcpverify.stats import decision
from tcpverify.stats.history import History

_ROWS_AT_ONCE = 131_072  # smaller steps spend their time in calls


class LogStatistics:
    def __init__(self, spec: Spec) -> None:
        analysis, laws = laws_of(spec)
        self._returns, self._cards = LogReturns(analysis, laws), CardSample("rounds", spec, analysis.game)
        self._file, self._history, self._oldest_first = 0, History(), True
        self._hands = 0
        self.impossible = 0  # rows whose flaw kept their cards from the tests

    def feed(self, hands: LoggedHands, usable: Array, due: dict[str, Array], shared: SharedRounds | None) -> None:
        """`usable` marks rows that are possible and settled, and `due` is what the rules pay on them, by line.

        Of each shared round, the first hand is chosen without regard to its cards. The others are tested by seat.
        """
        unsettled, sharing = _lost_by_decision(hands, usable), shared.sharing if shared else None
        self._returns.miss(hands, np.flatnonzero(unsettled))
        self.impossible += int(np.count_nonzero(~(usable | unsettled) | (shared.repeated if shared else False)))
        dealt = (usable | unsettled) & shared.first if shared else usable | unsettled
        if (
            shared
            and hands.seat is not None
            and len(later := np.flatnonzero((usable | unsettled) & ~shared.first & ~shared.repeated))
        ):
            self._cards.feed_later(LaterHands(_cards(hands, later, sharing), hands.seat[later]))
        self._hands += int(np.count_nonzero(usable))
        for start in range(0, len(hands), _ROWS_AT_ONCE):
            self._feed_cards(hands, _marked(dealt, start), sharing)
            self._returns.feed(hands, _marked(usable, start), due, shared)

    def _feed_cards(self, hands: LoggedHands, rows: Array | slice, sharing: Array | None) -> None:
        if not len(deals := hands.deals[rows]):
            return

        def part(column: Array | None) -> Array | None:
            return None if column is None else column[rows]

        rounds = PlayedRounds(
            cards=_cards(hands, rows, sharing),
            stakes=deals.stakes,
            folded=deals.folded,
            net=hands.net[rows],
            staked=np.maximum(sum(deals.stakes.T), 1),
            play_bets=deals.stake("ante") * ~deals.folded,
            hands=part(sharing),
            seat=part(hands.seat),
            account=part(hands.account),
            balance=part(hands.balance),
            in_order=hands.oldest_first,
        )
        self._oldest_first &= hands.oldest_first
        if hands.file != self._file:  # files may come in any order
            self._file, self._history = hands.file, History()
        self._cards.feed_play(rounds, self._history)

    def finish(self, evidence: Evidence) -> None:
        """Adds the tests of the cards and of the return to the evidence."""
        outcomes = self._cards.outcomes()
        evidence.log.live, outcomes[ACTUAL_RETURN.id] = self._returns.finish()
        evidence.cards = CardEvidence([CardCount("rounds", self._cards.battery.rows)])
        record(evidence.cards, [self._cards], decision.FILE_RULE, {"rounds": outcomes})
        evidence.log.hands, evidence.log.oldest_first = self._hands, self._oldest_first


def _cards(hands: LoggedHands, rows: Array | slice, sharing: Array | None) -> Array:
    deals = hands.deals[rows]
    cards = np.empty((len(deals), 6), np.uint8, order="F")
    cards[:, :3], cards[:, 3:] = hands.player[rows], hands.dealer[rows]
    if sharing is not None:
        # This dealer may be shown only because another seat held good cards.
        unforced = (deals.folded | (deals.stake("ante") == 0)) & ~on_six_cards(deals.stakes)
        cards[(sharing[rows] > 1) & unforced, 3:] = HIDDEN
    return cards


def _lost_by_decision(hands: LoggedHands, usable: Array) -> Array:
    """Marks the unusable rows whose flaw may follow from their cards, so that the rest are a biased sample."""
    if usable.all():
        return ~usable
    flawed, deals = lacks_dealer(hands), hands.deals
    if hands.play is not None:
        flawed |= hands.play != deals.stake("ante") * ~hands.folded
    sound = (deals.player >= 0) & (~hands.shown | (deals.dealer >= 0) & disjoint(deals.player, deals.dealer))
    return np.asarray(~usable & flawed & sound)


def _marked(marks: Array, start: int) -> Array | slice:
    block = slice(start, start + _ROWS_AT_ONCE)
    return block if marks[block].all() else start + np.flatnonzero(marks[block])
