"""A black box's play, made in memory and with only a total for each round."""

from dataclasses import replace
from random import Random

import numpy as np

from tcpverify.evidence.observations import WALLET, Answer, Purpose, Source, settlements
from tcpverify.evidence.offer import Hello, Stakes
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import CARDS
from tcpverify.game.wagers import Bet
from tcpverify.judge.tally import Tally
from tcpverify.sources.dealing.blocks import steered
from tests.memory import STUD, judged

RULES = ("hands", "payouts", "rtp")


def played(engine, bets, rng, source=Source.TABLE, column=WALLET):
    """The settlements of one fair deal on each bet."""
    cards = np.array([rng.sample(range(52), 6) for _ in bets], np.uint8)
    answers = []
    for bet, dealt in zip(bets, cards.tolist(), strict=True):
        names = [CARDS[card] for card in dealt]
        answers.append(Answer(paid=((column, engine.settle(names[:3], names[3:], bet.stakes, bet.decision)["net"]),)))
    seen = settlements(source, Purpose.DEALT, (cards[:, :3], cards[:, 3:]), Bet(), answers, np.arange(len(bets)))
    folded = np.array([bet.decision == "fold" for bet in bets])
    return replace(seen, stakes=np.array([bet.row for bet in bets]), folded=folded)


def watched(engine, spec=STUD, rounds=10_000, budget=50_000, areas=RULES, **kind):
    """The result of watching so many rounds, and then more while a required situation is unseen."""
    hello = Hello(wagers=spec.wagers, stakes=Stakes(**engine.stakes))
    evidence = Evidence(spec=spec, areas=areas, black_box=True, hello=hello)
    tally, rng, waiting = Tally(spec, counts_situations=True), Random(1), []

    def wanted():
        if waiting:
            tally.add(played(engine, waiting, rng, **kind))
        waiting.clear()
        return tally.sightings.wanted(evidence.betting)

    for bet, count in steered(evidence.betting, rounds, budget, wanted, rng):
        waiting += [bet] * count
    wanted()
    evidence.observed, evidence.sighted = tally.observed(), tally.sightings.summary(evidence.betting)
    return judged(evidence)
