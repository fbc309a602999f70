"""Audits each planted fault of the rules and the table on several seeds, and prints those whose keys differ.

python -m benchmarks.key_stability [SEEDS [NAME...]]

The engines run in memory on thinned cases, which makes a key likelier to waver than a real audit would.
"""

import sys
from collections import Counter

from tcpverify.selftest.planted import Planted
from tcpverify.selftest.run import choose
from tests.judge.test_keys import still_stopping
from tests.memory import planted_in_memory
from tests.selftest.test_catalogue import NEED_LONG_PLAY, NEED_THE_REAL_THING, PLAYED_APART


def main(seeds: str = "3", *names: str) -> None:
    tally, left_out = Counter[str](), NEED_LONG_PLAY | NEED_THE_REAL_THING | PLAYED_APART
    for entry in choose(names, "quick"):
        if type(entry.produce) is not Planted or not entry.catcher or entry.name in left_out:
            continue
        every_stake = entry.catcher in ("payouts.stakes", "payouts.cap", "payouts.whole-units")
        results = [planted_in_memory(entry.produce, seed=seed, every_stake=every_stake) for seed in range(int(seeds))]
        keys = {" ".join(sorted(finding.key for finding in result.findings)) for result in results if result.findings}
        stopping = sorted({each for result in results for each in still_stopping(result) if result.findings})
        tally.update(faults=bool(keys), steady=len(keys) == 1, acceptable=bool(keys) and not stopping)
        print(entry.name, "WAVERS" * (len(keys) > 1), *keys, f"STOPPED BY {stopping}" * bool(stopping), sep=" | ")
    print(dict(tally))


if __name__ == "__main__":
    main(*sys.argv[1:])
