"""One reading of a log: each row is inspected, settled, and put to the tests of chance."""

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.spec import Spec
from tcpverify.judge.folded_winners import Folds
from tcpverify.judge.log_limits import UnknownCaps
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.judge.possible_rounds import Flaw, inspect
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array


class LogTally:
    def __init__(self, spec: Spec, caps: UnknownCaps | None = None) -> None:
        self._spec, self._caps = spec, caps
        self.payouts, self.statistics, self.folds = (
            Tally(spec, counts_situations=True),
            LogStatistics(spec),
            Folds(spec),
        )
        self.flaws: set[Flaw] = set()
        self.unpayable = False  # some stake is wrong whatever the limits
        self.unjudged = False  # some possible row cannot be said to be paid rightly or wrongly

    def add(self, hands: LoggedHands, shared: SharedRounds | None = None) -> Array:
        """Returns the rows that are folded winners."""
        found = inspect(hands, self._spec, shared)
        judged = found.settled & ~self._caps.may_explain(hands) if self._caps else found.settled
        self.flaws.update(found.flaws)
        self.unpayable |= bool(found.unpayable.any())
        self.unjudged |= bool(found.unseen.any()) or not np.array_equal(judged, found.settled)
        due = self.payouts.add_dealt(hands.settlements, judged)
        # In the statistics, a row exported twice would count as a second round.
        self.statistics.feed(hands, found.settled & ~shared.repeated if shared else found.settled, due, shared)
        return self.folds.add(hands, found.settled, due)
