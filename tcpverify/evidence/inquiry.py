"""Puts cases to an engine and writes down every answer."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tcpverify.engines.asker import Asker, encode_cases
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.cases import NO_TERMS, Cases, Ledger, Run
from tcpverify.evidence.dealing import Hands
from tcpverify.evidence.profiles import Progress
from tcpverify.game.terms import Terms

Plan = list[tuple[Run, Hands, Terms]]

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

    def ask(
        self, op: str, run: Run, cards: Hands, terms: Terms = NO_TERMS, tick: Callable[[int], None] | None = None
    ) -> Cases:
        """`tick` is told how many cases each batch held."""
        one_hand = op in ("classify", "qualifies")
        player, dealer = (cards[0], cards[0]) if one_hand else cards
        cases = encode_cases(player) if one_hand else encode_cases(player, dealer)
        code, done = np.zeros(len(cases), np.int32), 0
        try:
            for results in self.asker.ask(op, cases, terms if op == "settle" else None):
                code[done : done + len(results)] = self.ledgers[op].read(results)
                done += len(results)
                if tick:
                    tick(len(results))
        except ProtocolError as error:
            self.asker.complain(error)
        return self.ledgers[op].add(run, player, dealer, terms, code)

    def ask_all(self, op: str, plan: Plan, stage: str = "") -> None:
        done, total = 0, sum(len(cards[0]) for _, cards, _ in plan)

        def tick(count: int) -> None:
            nonlocal done
            done += count
            self.progress(stage or _STAGES[op], done, total)

        for run, cards, terms in plan:
            self.ask(op, run, cards, terms, tick)
