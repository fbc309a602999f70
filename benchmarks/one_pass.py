"""One pass over every deal, played, and nothing else: `python -m benchmarks.one_pass JOBS COMMAND...`."""

import sys

from tcpverify.engines.asker import Asker
from tcpverify.engines.launch import find_engine
from tcpverify.evidence.sweep.record import Sweep
from tcpverify.evidence.sweep.run import Sweeper
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import DEAL_COUNT
from tcpverify.oracle.settle import Game


def main(jobs: int, command: list[str]) -> None:
    sweep = Sweep(Terms(500, 700, decision="play"))
    with find_engine(command, DEFAULT_SPEC).start() as engine:
        Sweeper(jobs).run(Asker(engine), Game.of(load_spec().spec), [sweep], lambda *progress: None)
    if sweep.deals != DEAL_COUNT or sweep.wrong:
        sys.exit(f"{sweep.deals:,} deals settled, {sweep.wrong_deals:,} wrong. {engine.target.problems}")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
