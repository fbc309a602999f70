"""Audits generated engines and checks what is said of them. Exits with 1 on any false or unread claim."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.findings.score import measure, table


def _numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.findings", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--engines", type=int, default=500, metavar="N", help="engines 0 to N - 1 (default: 500)")
    which.add_argument("--only", type=_numbers, metavar="A,B", help="just these engines")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--unseen", action="store_true", help="draw from the kinds of departure that are held back")
    args = parser.parse_args()
    if min(args.engines, args.jobs) < 1:
        parser.error("--engines and --jobs must be at least 1")

    scores, one = [], partial(measure, args.seed, unseen=args.unseen)
    with ProcessPoolExecutor(args.jobs) as pool:
        for score in (pool.map if args.jobs > 1 else map)(one, args.only or range(args.engines)):
            scores.append(score)
            if complaints := [*score.complaints()]:
                print(score.engine, *complaints, sep="\n  ", end="\n\n", flush=True)
    print(table(scores))
    return int(any(score.failures for score in scores))


if __name__ == "__main__":
    raise SystemExit(main())
