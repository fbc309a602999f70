"""How often the two-stage rule catches each faulty shuffle. Exits 1 if one escapes at the next profile up too.

Run as `python -m benchmarks.power`. The method is in docs/measurements.md.
"""

import argparse
import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from benchmarks.calibration import DEALT, FOLDED, WHOLE, outcomes, table, write_block
from benchmarks.faulty_shuffles import FAULTS, Stream
from tcpverify.evidence.cards import CARD_POSITION
from tcpverify.evidence.profiles import PROFILES
from tcpverify.oracle.hands import Array
from tcpverify.result.shuffle import Attempt
from tcpverify.stats import decision
from tcpverify.stats.laws import chi_square
from tcpverify.stats.positions import Positions

BASELINE = "card by position alone"
_AUDITS = {30_000: 100, 300_000: 20, 3_000_000: 10}  # by the largest size that gets so many
_PROFILES = [profile.decks for profile in PROFILES.values()]
_ENOUGH = 0.9


def _attempts(stream: Stream, forms: Sequence[str], size: int, threshold: float, rng: Generator) -> dict[str, Attempt]:
    positions = Positions()

    def chunks() -> Iterator[Array]:
        for decks in stream(rng, size):
            if BASELINE in forms:
                positions.feed(decks)
            yield decks

    found = outcomes([form for form in forms if form != BASELINE], chunks())
    if BASELINE in forms:
        # Worked out here because the battery leaves this test out of the smallest samples.
        pearson = ((positions.table - size / 52) ** 2).sum() / (size / 52)
        found[BASELINE] = {CARD_POSITION: [chi_square(BASELINE, 51 / 52 * pearson, 51**2, "")]}
    return {form: decision.judge({form: found[form]}, {form: size}, threshold) for form in forms}


def audit(stream: Stream, forms: Sequence[str], size: int, rng: Generator) -> list[str]:
    """The forms in which one audit fails the shuffle."""
    attempts = {form: [first] for form, first in _attempts(stream, forms, size, decision.ALARM, rng).items()}
    if again := [form for form in forms if decision.to_retest(attempts[form][0])]:
        retests = _attempts(stream, again, decision.RETEST_FACTOR * size, decision.CONFIRMATION, rng)
        for form, retest in retests.items():
            attempts[form].append(retest)
    return [form for form in forms if decision.failures(attempts[form])]


def caught(fault: str, forms: Sequence[str], size: int, audits: int, seed: int) -> Counter[str]:
    rng = np.random.default_rng([seed, zlib.crc32(fault.encode()), size])
    return Counter(form for _ in range(audits) for form in audit(FAULTS[fault].stream, forms, size, rng))


def _measure(fault: str, forms: Sequence[str], first: int, args: argparse.Namespace) -> tuple[list[str], bool]:
    """The cells for the sizes tried and for each form, and whether the first form caught the fault in the end."""
    lines, enough = [], False
    for size in [first, *(size for size in _PROFILES if size > first)][:2]:
        if enough or size > args.largest:
            break
        audits = max(1, round(args.scale * next(count for most, count in _AUDITS.items() if size <= most)))
        found = caught(fault, forms, size, audits, args.seed)
        lines.append([f"{size:,}", *(f"{found[form]}/{audits}" for form in forms)])
        enough = found[forms[0]] >= _ENOUGH * audits
    return ["<br>".join(line[column] for line in lines) or "not run" for column in range(1 + len(forms))], enough


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of audits")
    parser.add_argument("--largest", type=int, default=_PROFILES[-1], help="leave out larger samples")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--write", action="store_true", help="put the table in docs/measurements.md")
    args = parser.parse_args()
    rows, missed = [], []
    for name, fault in FAULTS.items():
        whole, in_decks = _measure(name, (WHOLE, BASELINE), fault.decks, args)
        dealt, in_deals = _measure(name, (DEALT, FOLDED), fault.deals or _PROFILES[0], args)
        rows.append([name, *whole, *dealt])
        print(*rows[-1], sep="  ", file=sys.stderr)
        if not in_decks:
            missed.append(f"{name} ({WHOLE})")
        if fault.deals and not in_deals:
            missed.append(f"{name} ({DEALT})")
    header = ["Fault", "Decks", "Whole decks", "Card by position alone", "Deals", "Six-card deals", "Rounds"]
    text = f"Seed {args.seed}; {time.process_time() / 60:.0f} CPU minutes.\n\n{table(header, rows)}"
    if missed:
        text += f"\n\nExpected to be caught nine times in ten, but not shown to be: {'; '.join(missed)}."
    print(text)
    if args.write:
        write_block("power", text)
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
