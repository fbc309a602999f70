"""One pass over every deal, played, and nothing else: `python -m benchmarks.one_pass JOBS N COMMAND...`.

It takes every Nth player's hand.
"""

import sys

import numpy as np

from tcpverify.engines.launch import find_engine
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.sweeps import Sweep
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.wagers import Bet
from tcpverify.oracle.hands import DEALER_HANDS, HANDS
from tcpverify.oracle.settle import Game
from tcpverify.sources.probing.sweep import Sweeper


def main(jobs: int, every: int, command: list[str]) -> None:
    sweep = Sweep(Bet.of({"ante": 500, "pair_plus": 700}), np.arange(0, len(HANDS), every))
    with find_engine(command, DEFAULT_SPEC).start() as engine:
        Sweeper(jobs).run(Supervisor(engine), Game.of(load_spec().spec), [sweep], lambda *progress: None)
    if sweep.deals != len(sweep.hands) * DEALER_HANDS or sweep.wrong:
        sys.exit(f"{sweep.deals:,} deals settled, {sweep.wrong_deals:,} wrong. {engine.target.problems}")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
