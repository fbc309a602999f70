"""Prints the CPU seconds that the reference engine needs, with no protocol, for a `standard` audit's
settlements, shuffles, rounds and play at the table."""

import time
from functools import partial
from random import Random

from tcpverify.engines.launch import find_engine
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.observations import Source
from tcpverify.evidence.profiles import PROFILES
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import CARDS
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.judge.tally import Tally
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.sources.dealing.blocks import blocks
from tcpverify.sources.probing.plan import probe
from tcpverify.sources.probing.prober import Prober
from tcpverify.sources.probing.sweep import Sweeper


def main() -> None:
    spec, profile = load_spec().spec, PROFILES["standard"]
    evidence, tally = Evidence(spec=spec, areas=("hands", "payouts", "rtp"), profile=profile), Tally(spec)
    with find_engine(None, DEFAULT_SPEC).start() as running:
        evidence.hello = running.hello
        probe(Prober(Supervisor(running), tally), evidence, 1, Sweeper(1))
    settled, engine, seconds = tally.observed()[Source.SETTLE], ReferenceEngine(spec), 0.0
    for bet, rows in settled.by_bet().items():
        sides = settled.player[rows].tolist(), settled.dealer[rows].tolist()
        deals = list(zip(*([[CARDS[card] for card in hand] for hand in side] for side in sides), strict=True))
        bets, started = bet.stakes, time.process_time()
        for player, dealer in deals:
            engine.settle(player, dealer, bets, bet.decision)
        seconds += time.process_time() - started
    started = time.process_time()
    for bet, count in blocks(evidence.betting, profile.decks, Random(1)):
        bets = bet.stakes
        for _ in range(count):
            engine.shuffle()
            engine.play_round(bets, bet.decision)
    table = ReferenceTable(engine, spec, 10**12)
    for _ in range(profile.table_rounds):
        for action in (partial(table.chip, 0, "ante", 500), table.deal, partial(table.play, 0), table.new_bet):
            action()
            table.view()
    print(seconds + time.process_time() - started)


if __name__ == "__main__":
    main()
