"""The settlements that an engine reports for rounds that it dealt itself."""

from collections.abc import Sequence

import numpy as np
from msgspec import Raw

from tcpverify.evidence.cases import Ledger, Run
from tcpverify.evidence.rules import Evidence, settle_unstated
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import Array


class DealtRounds:
    def __init__(self) -> None:
        self._ledger = Ledger("rounds")

    def add(self, terms: Terms, player: Array, dealer: Array, folded: Array, results: Sequence[Raw | None]) -> None:
        given = np.array([result is not None for result in results])
        code = self._ledger.read([result for result in results if result is not None])
        player, dealer, folded = player[given], dealer[given], folded[given]
        for rows, taken in ((~folded, Terms.of(terms.bets, "play")), (folded, Terms.of(terms.bets, "fold"))):
            if rows.any():
                self._ledger.add(Run.DEALT, player[rows], dealer[rows], taken, code[rows])

    def join(self, evidence: Evidence) -> None:
        cases = self._ledger.cases()
        evidence.spec = settle_unstated(evidence.spec, cases)
        evidence.cases["rounds"] = kept = cases.thinned(evidence.game)
        evidence.not_kept["rounds"] = len(cases) - len(kept)
