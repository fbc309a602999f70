"""Has an engine with a built-in strategy decide rounds for itself."""

from itertools import cycle, islice
from random import Random

import numpy as np

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.evidence.decisions import Decisions
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence, Stoppage
from tcpverify.game.wagers import Bet
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import hand_index
from tcpverify.sources.bettor import Bettor, in_turn
from tcpverify.sources.dealing.ledger import RoundsLedger
from tcpverify.sources.dealing.reader import CardReader
from tcpverify.sources.dealing.streams import rounds

_BLOCKS = 40  # each on other stakes and wagers, since a decision must depend on the cards alone


def watch_strategy(target: Target, evidence: Evidence, tally: Tally, seed: int, progress: Progress) -> None:
    """Adds the decisions to the evidence, and what the rounds paid to the tally.

    An engine that does not offer to decide is told to play and to fold in turn. If it ever does otherwise, every
    decision is its own.
    """
    betting, hello, rng = evidence.betting, evidence.hello, Random(seed)
    if not (evidence.spec.table.strategy and hello and "rounds" in hello.ops and "ante" in betting.wagers):
        return
    bettor, sets = Bettor(betting, rng), in_turn(rng, [each for each in betting.wager_sets if "ante" in each])
    size = evidence.profile.strategy_rounds if not evidence.black_box else evidence.profile.most_rounds // 5
    decisions, reader, overruled = Decisions(), CardReader("rounds"), False
    try:
        with target.start() as engine, RoundsLedger(evidence.game, tally, None) as ledger:
            for number, asked in enumerate(islice(cycle(betting.decisions), _BLOCKS)):
                bet = Bet.of(bettor.stakes(next(sets)), asked)._replace(auto=hello.decides)
                for dealt in rounds(engine, reader, [(bet, -(-size // _BLOCKS))], ledger):
                    decisions.add(hand_index(dealt.cards[:, :3]), dealt.folded)
                    overruled |= bool(np.any(dealt.folded != (asked == "fold")))
                progress("Watching its strategy", number + 1, _BLOCKS)
    except EngineFault as fault:
        evidence.stoppages.append(Stoppage("rounds", str(fault)))
    except ProtocolError as error:
        target.report(error)
    if reader.count.unsound:
        target.report("Some rounds that the engine decided for itself held an unknown card, or one card twice.")
    evidence.decisions = decisions if hello.decides or overruled else None
