"""Puts chosen cases to an engine, and hands every answer to the tally."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tcpverify.engines.answers import AnswerBook
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor, encode_cases
from tcpverify.evidence.observations import Cards, Observations, Purpose, Source, hand_answers, settlements
from tcpverify.evidence.profiles import Progress
from tcpverify.game.wagers import Bet
from tcpverify.judge.tally import Tally


class Questions(NamedTuple):
    """Cases that are put together. An op that takes one hand is given the player's."""

    purpose: Purpose
    cards: Cards
    bet: Bet = Bet()


@dataclass
class Prober:
    """A case that could not be asked is recorded too, so that no check passes without it."""

    supervisor: Supervisor
    tally: Tally
    progress: Progress = lambda stage, done, total: None

    def offers(self, source: Source) -> bool:
        return self.supervisor.engine.offers(source.op)

    def ask(self, source: Source, asked: Questions, tick: Callable[[int], None] = lambda count: None) -> Observations:
        """The answers, which are also tallied. `tick` is told how many cases each batch held."""
        purpose, cards, bet = asked
        one_hand = source in (Source.CLASSIFY, Source.QUALIFIES)
        cards, cases = ((cards[0], cards[0]), encode_cases(cards[0])) if one_hand else (cards, encode_cases(*cards))
        book, code, done = AnswerBook(source.op), np.zeros(len(cases), np.int32), 0
        sent = bet.at(self.tally.spec.jackpot.meter)
        try:
            for results in self.supervisor.ask(source.op, cases, sent if source is Source.SETTLE else None):
                numbers = book.read(results)
                code[done : done + len(numbers)] = numbers
                done += len(numbers)
                tick(len(numbers))
        except ProtocolError as error:
            self.supervisor.complain(error)
        seen: Observations
        if source is Source.SETTLE:
            seen = settlements(source, purpose, cards, bet, book.answers, code)
        else:
            seen = hand_answers(source, purpose, cards, book.answers, code)
        self.tally.add(seen)
        return seen

    def ask_all(self, source: Source, plan: list[Questions], stage: str) -> None:
        done, total = 0, sum(len(asked.cards[0]) for asked in plan)

        def tick(count: int) -> None:
            nonlocal done
            done += count
            self.progress(stage, done, total)

        for asked in plan if self.offers(source) else ():
            self.ask(source, asked, tick)
