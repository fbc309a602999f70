"""Audits each planted fault of live play many times, as the cards differ in every run.

    python -m benchmarks.repeated_faults [--runs N] [NAME...]

A fault is audited under the least profile that is meant to catch it. Each line is printed as it is known.
"""

import argparse
import sys
from dataclasses import replace

from tcpverify.selftest.catalogue import live_play, rounds, servers
from tcpverify.selftest.run import choose


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("names", nargs="*")
    given, missed = parser.parse_args(), 0
    every = [entry for module in (live_play, rounds, servers) for entry in module.shelf.entries if entry.catcher]
    for entry in choose(given.names, "full") if given.names else every:
        audits = (replace(entry, produce=replace(entry.produce, seed=seed)) for seed in range(given.runs))
        failed = sum(audit.result().verdict == "fail" for audit in audits)
        missed += given.runs - failed
        print(f"{entry.name}: {failed} of {given.runs} at {entry.profile}", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
