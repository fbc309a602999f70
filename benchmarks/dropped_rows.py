"""How files with missing rows are judged: fair ones less their worst rows, and rigged ones less some at random."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from benchmarks.simulated_logs import Log, Play, feed, simulate
from tcpverify.auditing.heading import heading, now
from tcpverify.evidence.cards import CardCount, CardEvidence
from tcpverify.evidence.logs import SharedRounds
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import LINES
from tcpverify.judge.cards import CardSample, record
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.judge.review import Review
from tcpverify.judge.verdict import judge
from tcpverify.oracle.hands import Array
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Result
from tcpverify.stats import decision

SPEC = load_spec("six-card-royal").spec
Rng = np.random.Generator


@cache
def analysis() -> Analysis:
    return Analysis(Game.of(SPEC))


def _after(marks: Array) -> Array:
    return np.r_[False, marks[:-1]]


# Each gives every row a score, and the highest go.
WORST_ROUNDS: dict[str, Callable[[Log], Array]] = {
    "biggest wins": lambda log: log.hands.net,
    "biggest losses": lambda log: -log.hands.net,
    "wins on the Play bet": lambda log: log.due[:, 1] > 0,
    "folds": lambda log: log.hands.folded,
    "the player's ace of spades": lambda log: log.hands.player[:, 2] == 51,
    "the dealer's ace of spades": lambda log: log.hands.dealer[:, 2] == 51,
    "wins after a win": lambda log: (log.hands.net > 0) & _after(log.hands.net > 0),
    "a card of the hand before": lambda log: (log.hands.player == np.roll(log.hands.player, 1, axis=0)).sum(axis=1),
}
WORST_DECKS: dict[str, Callable[[Array], Array]] = {
    "an ace on top": lambda decks: decks[:, 0],
    "cards in place": lambda decks: (decks == np.arange(52)).sum(axis=1),
    "runs": lambda decks: (np.diff(decks.astype(int)) < 0).sum(axis=1),
    "likeness to a sorted pack": lambda decks: decks @ np.arange(52),
    "one card after another": lambda decks: ((decks[:, :-1] == 0) & (decks[:, 1:] == 51)).any(axis=1),
    "cards of the deck before": lambda decks: (decks == np.roll(decks, 1, axis=0)).sum(axis=1),
}


def without_highest(scores: Array, count: int) -> Array:
    """Marks the rows that are kept."""
    kept = np.ones(len(scores), bool)
    kept[np.argsort(scores, kind="stable")[len(scores) - count :]] = False
    return kept


def log_evidence(log: Log, kept: Array) -> Evidence:
    statistics, evidence = LogStatistics(SPEC), Evidence(spec=SPEC, areas=("rtp", "shuffle"), subject=Subject.LOG)
    if log.seats == 1:
        feed(statistics, log, kept)
    else:  # where a round's first hand has gone, the next stands for the round
        rounds, never = log.hands.round_key.astype(int), np.zeros(len(kept), bool)
        first = never.copy()
        first[np.flatnonzero(kept)[np.unique(rounds[kept], return_index=True)[1]]] = True
        shared = SharedRounds(np.bincount(rounds, kept).astype(int)[rounds], first, never, never)
        statistics.feed(log.hands, kept, dict(zip(LINES, log.due.T, strict=True)), shared)
    statistics.finish(evidence)
    evidence.dropped = int(np.count_nonzero(~kept))
    return evidence


def deck_evidence(decks: Array, kept: Array) -> Evidence:
    sample, cards = CardSample("shuffle", SPEC), CardEvidence([CardCount("shuffle", int(kept.sum()))])
    sample.feed(decks[kept])
    record(cards, [sample], decision.FILE_RULE)
    lost = int(np.count_nonzero(~kept))
    return Evidence(spec=SPEC, areas=("shuffle",), subject=Subject.DECKS, cards=cards, dropped=lost)


def judged(evidence: Evidence) -> Result:
    return judge(Review(evidence), heading(now(), "file", evidence.areas))


def fair_decks(rng: Rng, count: int) -> Array:
    return rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (count, 1)), axis=1)


def _swapped_with_any(rng: Rng, count: int) -> Array:
    decks, rows = np.tile(np.arange(52, dtype=np.uint8), (count, 1)), np.arange(count)
    for place in range(52):
        other = rng.integers(52, size=count)
        decks[rows, place], decks[rows, other] = decks[rows, other], decks[rows, place]
    return decks


def _no_ace_on_top(rng: Rng, count: int) -> Array:
    decks = fair_decks(rng, 2 * count)
    return np.asarray(decks[decks[:, 0] < 48][:count])


def _fair_files(rng: Rng, rows: int, share: float) -> Iterator[Evidence]:
    lost = round(rows * share)
    for play in (Play(rows), Play(rows, stakes="uneven"), Play(rows // 4, seats=4)):
        log = simulate(analysis(), play, rng)
        yield from (log_evidence(log, without_highest(score(log), lost)) for score in WORST_ROUNDS.values())
    decks = fair_decks(rng, rows)
    yield from (deck_evidence(decks, without_highest(score(decks), lost)) for score in WORST_DECKS.values())


def _rigged_log(play: Play, rng: Rng, share: float) -> Evidence:
    return log_evidence(simulate(analysis(), play, rng), rng.random(play.rounds) >= share)


def _rigged_decks(shuffle: Callable[[Rng, int], Array], rng: Rng, share: float) -> Evidence:
    return deck_evidence(shuffle(rng, 10_000), rng.random(10_000) >= share)


RIGGED = {
    "20,000 rounds, 30% of beaten dealers redraw": partial(_rigged_log, Play(20_000, redraws=0.3)),
    "100,000 rounds, 10% redraw": partial(_rigged_log, Play(100_000, redraws=0.1)),
    "10,000 decks, each card swapped with any": partial(_rigged_decks, _swapped_with_any),
    "10,000 decks, never an ace on top": partial(_rigged_decks, _no_ace_on_top),
}


def _fails(evidence: Evidence) -> bool:
    return bool(Review(evidence).failures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    runs, rng = parser.parse_args().runs, np.random.default_rng(0)
    print("| Worst rows dropped | Fair files | Would fail if taken as whole | Fail |\n|---|---:|---:|---:|")
    for share in (0.001, 0.01, 0.05, 0.3):
        files = (each for rows in (2_000, 20_000) * -(-runs // 5) for each in _fair_files(rng, rows, share))
        found = np.array([(_fails(replace(each, dropped=0)), _fails(each)) for each in files])
        print(f"| {share:.1%} | {len(found)} | {found[:, 0].sum()} | {found[:, 1].sum()} |", flush=True)
    print(f"\n| Rigged files that fail, of {runs} | None dropped | 0.1% | 1% |\n|---|---:|---:|---:|")
    for name, rigged in RIGGED.items():
        counts = [sum(_fails(rigged(rng, share)) for _ in range(runs)) for share in (0, 0.001, 0.01)]
        print(f"| {name} | {' | '.join(map(str, counts))} |", flush=True)


if __name__ == "__main__":
    main()
