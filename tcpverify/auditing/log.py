"""Audits real play from an operator's round log."""

from collections.abc import Iterator
from pathlib import Path
from threading import Event

import numpy as np

from tcpverify.auditing.heading import heading, now
from tcpverify.auditing.log_listing import Listing
from tcpverify.engines.messages import Interrupted
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.errors import InputError
from tcpverify.game.figures import counted, money
from tcpverify.game.spec import Spec, SpecFile
from tcpverify.judge.checks.logs import POSSIBLE_ROUNDS
from tcpverify.judge.compare import wrong
from tcpverify.judge.log_statistics import LogStatistics
from tcpverify.judge.possible_rounds import inspect
from tcpverify.judge.review import Review
from tcpverify.judge.tally import Tally
from tcpverify.judge.verdict import judge
from tcpverify.report.folder import listing_name
from tcpverify.result.model import Result
from tcpverify.sources.logs.round_index import RoundIndex
from tcpverify.sources.logs.rounds.log import RoundLog

_MOST_NAMED = 10  # unreadable rows, in the result; the CSV has more

Chunks = Iterator[tuple[LoggedHands, SharedRounds | None]]


def audit_log(log: RoundLog, spec: SpecFile, folder: Path, progress: Progress, interrupt: Event) -> Result:
    """Returns a log's result. The log is read once, again if rows share rounds, and again to list any faults."""
    started, index = now(), RoundIndex(spec.spec.table.hands)
    evidence = Evidence(spec=spec.spec, areas=("payouts", "rtp", "shuffle"), subject=Subject.LOG)

    def first_reading() -> Chunks:
        for hands in log.chunks():
            if log.unit_is_assumed and not evidence.log.rows:
                _refuse_a_doubtful_unit(hands, spec.spec)
            index.add(hands)
            yield hands, None
            evidence.log.rows += len(hands)
            progress("Reading", evidence.log.rows, 0)
            if interrupt.is_set():
                return

    def again() -> Chunks:
        done = 0
        for hands in log.chunks():
            yield hands, shared.part(done, len(hands)) if shared else None
            progress("Reading again", done := done + len(hands), evidence.log.rows)
            if done >= evidence.log.rows:  # where an interrupted first reading stopped
                return

    has_flaws = _observe(first_reading(), evidence)
    inputs, unreadable = log.inputs(), log.unreadable()
    if shared := index.finish():
        has_flaws = _observe(again(), evidence)
    if not evidence.log.rows:
        evidence.problems.append("The log holds no round that could be read.")
    if lost := sum(file.unreadable for file in inputs):
        named = " ".join(f"{name}, line {line}: {why.rstrip('.')}." for name, line, why in unreadable[:_MOST_NAMED])
        evidence.problems.append(f"{counted(lost, 'row')} could not be read. {named}")
    if interrupt.is_set():
        evidence.problems.append(str(Interrupted()))

    review, blank = Review(evidence), heading(started, "log", evidence.areas, spec)
    listing, blank.inputs = Listing([file.name for file in inputs], review.diagnosis.spec), inputs
    if has_flaws or review.diagnosis.causes:
        _list_faults(again(), review, listing)
    if listing or unreadable:
        blank.notes.append(f"The rows in question are listed in {listing_name(folder)}, beside this report.")
    result = judge(review, blank)
    listing.write(folder, unreadable)
    return result


def _observe(chunks: Chunks, evidence: Evidence) -> bool:
    """Fills in the evidence. Returns whether some row is impossible, or cannot be settled."""
    spec, has_flaws = evidence.spec, False
    tally, statistics = Tally(spec, counts_situations=True), LogStatistics(spec)
    for hands, shared in chunks:
        found = inspect(hands, evidence.spec, shared)
        has_flaws |= bool(found.flaws) or bool(found.unseen.any())
        due = tally.add_dealt(hands.settlements, found.settled)
        # In the statistics, a row exported twice would count as a second round.
        statistics.feed(hands, found.settled & ~shared.repeated if shared else found.settled, due, shared)
    evidence.observed = tally.observed()
    any_stake = Betting.of(spec)
    evidence.sighted = tally.sightings.summary(any_stake) if tally.sightings else None
    statistics.finish(evidence)
    return has_flaws


def _list_faults(chunks: Chunks, review: Review, listing: Listing) -> None:
    diagnosis = review.diagnosis
    for hands, shared in chunks:
        found = inspect(hands, diagnosis.spec, shared)
        if len(mispaid := np.flatnonzero(wrong(hands.settlements, diagnosis.game) * found.settled)):
            for cause, rows in diagnosis.causes_of(hands.settlements[mispaid]):
                listing.add(cause, hands, mispaid[rows], settled=True)
        for flaw, rows in found.flaws.items():
            listing.add(diagnosis.cause(flaw, POSSIBLE_ROUNDS.id, flaw.value), hands, np.flatnonzero(rows))
        listing.add(None, hands, np.flatnonzero(found.unseen))
    review.evidence.log.unsettled = listing.unsettled


def _refuse_a_doubtful_unit(hands: LoggedHands, spec: Spec) -> None:
    """Stakes of 5 at a table whose minimum is 5.00 are more likely a unit left unsaid than a fault."""
    stakes = hands.stakes[hands.stakes > 0]
    if spec.limits.min and stakes.size and np.median(stakes) < spec.limits.min:
        raise InputError(
            f"The log's amounts are whole numbers. As minor units, most stakes would be below the spec's minimum of "
            f"{money(spec.limits.min)}. Say which they are with --amounts major or --amounts minor."
        )
