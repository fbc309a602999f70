"""One reading of a log: each row is inspected, settled, and put to the tests of chance."""

import numpy as np

from tcpverify.evidence.decisions import Decisions
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.judge.folded_winners import Folds
from tcpverify.judge.log_latitude import Verifier
from tcpverify.judge.log_limits import UnknownAmounts
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.judge.possible_rounds import Flaw, inspect
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import NOT_GIVEN


class LogTally:
    def __init__(self, spec: Spec, unknown: UnknownAmounts | None = None) -> None:
        self._spec, self.verifier = spec, Verifier(spec, unknown)
        self.payouts, self.statistics, self.folds = (
            Tally(spec, counts_situations=True),
            LogStatistics(spec),
            Folds(spec),
        )
        self.decisions = Decisions() if spec.table.strategy else None
        self.flaws: set[Flaw] = set()
        self.unpayable = False  # some stake is wrong whatever the limits
        self.unjudged = False  # some possible row cannot be said to be paid rightly or wrongly
        self.may_lack_envy = 0  # jackpot bets in rounds with room for hands that the log does not show
        self.has_meter = False

    def add(self, hands: LoggedHands, shared: SharedRounds | None = None) -> Array:
        """Returns the rows that are folded winners."""
        found = inspect(hands, self._spec, shared)
        doubts = self.verifier.doubts(hands, found.settled, shared)
        self.flaws.update(found.flaws)
        self.unpayable |= bool(found.unpayable.any())
        self.unjudged |= bool(found.unseen.any()) or bool(doubts.rows)
        due = self.payouts.add_dealt(hands.settlements, doubts.cleared(found.settled))
        paid, allowed = self.verifier.as_allowed(hands, due, found.settled, doubts)
        # In the statistics, a row exported twice would count as a second round.
        self.statistics.feed(paid, found.settled & ~shared.repeated if shared else found.settled, allowed, shared)
        if self.decisions:
            decided = (found.settled | found.unseen) & (hands.deals.stake("ante") > 0)
            self.decisions.add(hands.deals.player[decided], hands.folded[decided])
        if self._spec.jackpot.envy:
            unseen = self.verifier.seats_unseen(hands, shared) > 0
            self.may_lack_envy += int(np.count_nonzero(unseen & (hands.deals.stake(JACKPOT_WAGER) > 0)))
        self.has_meter |= hands.meter is not None and bool((hands.meter != NOT_GIVEN).any())
        return self.folds.add(hands, found.settled, due)
