"""Draws a sample of an engine's shuffles and rounds, and a larger one from a new start if that raises an alarm."""

import random
from collections.abc import Iterator

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.cards import ROWS, CardEvidence, Starts
from tcpverify.evidence.profiles import Progress
from tcpverify.game.errors import InputError
from tcpverify.game.wagers import Bet
from tcpverify.judge.cards import CardSample
from tcpverify.judge.checks.shuffle import REAL_DEAL, STAKES_AND_DECISIONS
from tcpverify.judge.tally import Tally
from tcpverify.result.model import Counterexample
from tcpverify.sources.dealing.reader import CardReader
from tcpverify.sources.dealing.starts import start_together
from tcpverify.stats import decision

_MOST_UNSOUND = 200  # past this the engine has failed, and the rows left are no fair sample
_LONGEST_BLOCK = 5_000
_BLOCKS_A_BET = 4  # at the least, so that no bet is tried only early or only late


def draw_cards(
    engine: Engine, tally: Tally, *, size: int, bets: list[Bet], seed: int, progress: Progress
) -> CardEvidence:
    """Draws `size` from each op offered; without `bets`, no rounds. What the rounds paid goes to the tally."""
    target, rng, rule = engine.target, random.Random(seed), decision.DECISION_RULE
    ops = [op for op in ROWS if engine.offers(op) and (op == "shuffle" or bets)]
    cards, least = CardEvidence(starts=Starts() if target.restartable else None), min(map(_staked, bets), default=0)
    if not target.restartable:
        rule = rule.replace("from a new start of the engine", "over a new connection to the same running engine")

    def attempt(source: Engine, size: int, threshold: float, stage: str) -> bool:
        """Whether the whole sample came. Whatever did is recorded, even if this raises."""
        sample, readers = CardSample(ops), [CardReader(op) for op in ops]
        cards.counts += [reader.count for reader in readers]
        try:
            for reader in readers:
                count = reader.count
                blocks = _blocks(bets, size, rng) if count.op == "rounds" else [(None, size)]
                for bet, results in ((b, r) for b, n in blocks for r in Supervisor(source).draw(count.op, n, b)):
                    if bet:
                        dealt = reader.rounds(results, bet, tally.add)
                        sample.feed("rounds", dealt, _staked(bet) > least, bet.decision)
                    else:
                        sample.feed("shuffle", reader.decks(results))
                    progress(stage, sum(each.count.seen for each in readers), size * len(readers))
                    if count.unsound >= _MOST_UNSOUND:
                        break
                reader.finish()
        except EngineFault as fault:
            cards.fault = Counterexample(op=count.op, actual={"error": str(fault)})
            return False
        finally:
            found = sample.attempt(sample.outcomes(), threshold)
            for each in found.statistics:  # beside decks, rounds answer only to their own checks
                if len(ops) > 1 and each.source == "rounds" and each.check != STAKES_AND_DECISIONS.id:
                    each.check = REAL_DEAL.id
            sample.record(cards, found, rule, decision.FALSE_ALARM_RATE)
        if early := any(reader.count.seen < size for reader in readers):
            cards.gaps = dict.fromkeys(ops, "Drawing stopped early, because so many decks or deals were unsound.")
        return not early

    try:
        if ops and attempt(engine, size, decision.ALARM, "Shuffle") and decision.needs_retest(cards.attempts[0]):
            with target.start() as fresh:
                attempt(fresh, decision.RETEST_FACTOR * size, decision.CONFIRMATION, "Shuffle, retest")
    except (ProtocolError, InputError) as error:  # the latter if the program has gone by the retest
        cards.problem = str(error)
        target.report(cards.problem)
    if ops and cards.starts and not (cards.fault or cards.problem):
        start_together(target, ops, bets[0] if bets else None, cards.starts, tally)
    return cards


def _staked(bet: Bet) -> int:
    return sum(bet.stakes.values())


def _blocks(bets: list[Bet], size: int, rng: random.Random) -> Iterator[tuple[Bet | None, int]]:
    """Every bet in turn, in a new order each time round, for a random number of rounds."""
    longest = max(1, min(_LONGEST_BLOCK, size // (_BLOCKS_A_BET * len(bets))))
    while size:
        for bet in rng.sample(bets, len(bets)):
            if count := min(size, rng.randint((longest + 1) // 2, longest)):
                yield bet, count
                size -= count
