"""Puts cases to an engine and writes down every answer."""

from dataclasses import dataclass, field

import numpy as np

from tcpverify.engines.asker import Asker, encode_cases
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.cases import NO_TERMS, Cases, Ledger, Run
from tcpverify.evidence.dealing import Hands
from tcpverify.evidence.profiles import Progress
from tcpverify.exact.hands import Array
from tcpverify.game.terms import Terms

RULE_OPS = ("classify", "qualifies", "compare", "settle")
_STAGES = {
    "classify": "Naming hands",
    "qualifies": "Qualifying hands",
    "compare": "Comparing hands",
    "settle": "Settling deals",
}


@dataclass
class Inquiry:
    """A case that could not be asked is written down too, so that no check passes without it."""

    asker: Asker
    progress: Progress
    ledgers: dict[str, Ledger] = field(default_factory=lambda: {op: Ledger(op) for op in RULE_OPS})

    def offers(self, op: str) -> bool:
        return self.asker.engine.offers(op)

    def ask(self, op: str, run: Run, cards: Hands, terms: Terms = NO_TERMS) -> Cases:
        if op in ("classify", "qualifies"):
            cards = (cards[0], cards[0])
        return self.ledgers[op].add(run, *cards, terms, self._codes(op, cards, terms))

    def ask_all(self, op: str, plan: list[tuple[Run, Hands, Terms]]) -> None:
        self._done, self._total = 0, sum(len(cards[0]) for _, cards, _ in plan)
        for run, cards, terms in plan:
            self.ask(op, run, cards, terms)
        self._total = 0

    _done: int = 0
    _total: int = 0

    def _codes(self, op: str, cards: Hands, terms: Terms) -> Array:
        codes, done = np.zeros(len(cards[0]), np.int32), 0
        cases = encode_cases(*cards) if op in ("compare", "settle") else encode_cases(cards[0])
        try:
            for results in self.asker.ask(op, cases, terms if op == "settle" else None):
                codes[done : done + len(results)] = self.ledgers[op].read(results)
                done += len(results)
                if self._total:
                    self._done += len(results)
                    self.progress(_STAGES[op], self._done, self._total)
        except ProtocolError as error:
            self.asker.complain(error)
        return codes
