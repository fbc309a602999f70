"""The tolerance of a log's return in games with odd prizes: `python -m benchmarks.log_odd_prizes`."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.log_envy import Earners
from tcpverify.judge.log_laws import laws_of
from tcpverify.judge.log_returns import LogReturns
from tcpverify.oracle.hands import hand_index, patterns
from tcpverify.report.live import outside
from tests import games

GAMES = ("progressive-table", "fixed-prizes", "rounded", "hand-cap")
HANDS, LOGS = 6_000, 400  # the logs are parts of one, as that is quicker, and a grouping keeps so many apart


def feed(returns: LogReturns, spec: Spec, number: int, rng: np.random.Generator) -> None:
    """Full tables with every wager at three stakes, a meter that varies, and one decision in ten wrong."""
    analysis, seats, betting = laws_of(spec)[0], spec.table.hands, Betting.of(spec)
    decks = rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (HANDS // seats, 1)), axis=1)
    player = decks[:, 3 : 3 + 3 * seats].reshape(-1, 3)
    bets = [betting.legal(dict.fromkeys(spec.wagers, stake)) for stake in (113, 731, 9_999)]
    hands = LoggedHands(
        file=0,
        line=np.arange(HANDS),
        round_key=np.arange(HANDS, dtype=np.uint64) // seats,
        round_ids=lambda rows: [],
        player=player,
        dealer=decks[:, :3].repeat(seats, axis=0),
        stakes=rng.choice([[bet.get(wager, 0) for wager in WAGERS] for bet in bets], HANDS),
        folded=analysis.best_play[patterns()[1][hand_index(player)]] == (rng.random(HANDS) < 0.1),
        net=np.zeros(HANDS, np.int64),
        meter=rng.integers(100_000, 3_000_000, HANDS),
        groups={"log": (np.full(HANDS, number), list(map(str, range(LOGS))))},
    )
    earners, never = Earners(spec), np.zeros(HANDS, bool)
    earners.add(hands)
    due = analysis.game.settle((hands := earners.among(hands)).deals)
    shared = SharedRounds(np.full(HANDS, seats), ~never, never, never, np.full(HANDS, seats - 1))
    returns.feed(replace(hands, net=sum(due.values())), slice(None), due, shared)


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    print("| Game | Wager | Outside the tolerance | Mean luck, in standard errors |\n|---|---|--:|--:|")
    for name in GAMES:
        returns = LogReturns(*laws_of(games.game(name)))
        for number in range(LOGS):
            feed(returns, games.game(name), number, rng)
        live = returns.finish()[0]
        for wager in live.wagers if live else ():
            logs = wager.breakdowns[-1].splits
            luck = [float(Fraction(each.luck)) for each in logs]
            errors = np.mean(luck) / np.std(luck) * LOGS**0.5
            print(f"| {name} | {wager.name} | {sum(map(outside, logs))} of {LOGS} | {errors:+.1f} |", flush=True)
