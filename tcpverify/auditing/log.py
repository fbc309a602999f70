"""Audits real play from an operator's round log."""

from collections.abc import Iterator, Sequence
from itertools import islice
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
from tcpverify.game.figures import ANY_MINOR_UNIT, Unit, amounts_in, counted, listed, money
from tcpverify.game.spec import Spec, SpecFile
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.checks.logs import POSSIBLE_ROUNDS, UNRETURNED, VOIDED_ROUNDS
from tcpverify.judge.compare import reading_of, wrong
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.causes import Diagnosis
from tcpverify.judge.log_census import Census
from tcpverify.judge.log_envy import Earners
from tcpverify.judge.log_limits import UnknownAmounts, amounts_paid, has_a_cap, why_limits_cannot_hold, without_limits
from tcpverify.judge.log_meters import Meters
from tcpverify.judge.log_tally import LogTally
from tcpverify.judge.possible_rounds import Flaw, inspect
from tcpverify.judge.review import Review
from tcpverify.judge.verdict import judge
from tcpverify.judge.voided_winners import VoidedWinner, VoidedWinners
from tcpverify.oracle.settle import Game
from tcpverify.report.folder import listing_name
from tcpverify.result.jurisdiction import Jurisdiction
from tcpverify.result.model import LogFacts, Result
from tcpverify.sources.logs.round_index import RoundIndex
from tcpverify.sources.logs.rounds.doubts import doubt_the_reading
from tcpverify.sources.logs.rounds.log import RoundLog

_MOST_NAMED = 10  # unreadable or voided rows, in the result
_UNIT_ASSUMED = (
    "The log does not name its unit, and its whole numbers were taken as minor units: {} here is 1 as the log writes "
    "it. If they are major units, run again with --amounts major."
)


def audit_log(
    log: RoundLog,
    spec: SpecFile,
    folder: Path,
    progress: Progress,
    interrupt: Event,
    jurisdictions: Sequence[Jurisdiction] = (),
) -> Result:
    """Returns a log's result. The log is read once, again if rows share rounds, and again to list any faults."""
    started, listing = now(), Listing([file.name for file in log.inputs()], spec.spec)
    audit = _LogAudit(log, spec.spec, listing, progress, interrupt)
    log.expect(spec.spec, interrupt)
    audit.read()
    inputs, unreadable, facts = log.inputs(), log.unreadable(), audit.census.facts()
    facts.where, facts.left_out = list(log.options.where), sum(file.left_out for file in inputs)
    facts.limits_unchecked = why_limits_cannot_hold(spec.spec, audit.census.played)
    audit.look_again(facts)
    audit.look_beside_the_voids()
    audit.doubt_the_reading(facts)

    with amounts_in(_unit_of_sentences(list(audit.census.played))):
        evidence, lost = audit.evidence(facts), sum(file.unreadable for file in inputs)
        evidence.jurisdictions = jurisdictions
        evidence.dropped += lost + facts.left_out + (facts.voids.count if facts.voids else 0)
        audit.tally.statistics.finish(evidence)
        review = Review(evidence)
        audit.list_faults(review, facts)
        facts.partial = interrupt.is_set()
        listing.finish(review, facts)
        evidence.problems += _problems(facts, lost, unreadable)

        blank = heading(started, "log", evidence.areas, spec)
        blank.inputs, blank.log, blank.jurisdictions = inputs, facts, list(jurisdictions)
        result = judge(review, blank)
    result.cautions += _voided_winners(audit.voided_winners.found, [file.name for file in inputs])
    result.cautions += _unchecked(spec.spec, audit.tally, facts, audit.meters.overruled)
    owing = [each for finding in result.findings if finding.rounds for each in finding.rounds.by_currency]
    if log.unit_is_assumed and (sums := [each for each in owing if each.currency.places and each.owed + each.overpaid]):
        result.cautions.append(_UNIT_ASSUMED.format(money(1, sums[0].currency)))
    try:
        notes = list(listing.notes(listing_name(folder), unreadable=bool(unreadable)))
        listing.write(folder, unreadable)
        result.notes += notes
    except InputError as error:  # the verdict and its totals stand without the list
        result.cautions.append(f"The rows in question could not be listed. {error}")
    return result


class _LogAudit:
    """The readings of one log. Each stops after its next chunk once the audit is interrupted."""

    def __init__(self, log: RoundLog, spec: Spec, listing: Listing, progress: Progress, interrupt: Event) -> None:
        self._log, self._spec, self._listing, self._progress, self._interrupt = log, spec, listing, progress, interrupt
        self.census, self.tally = Census(spec), LogTally(spec)
        self._shared: SharedRounds | None = None
        self._earners, self.meters, self.voided_winners = Earners(spec), Meters(spec), VoidedWinners(spec)
        self._unknown: UnknownAmounts | None = None  # in place of the spec's amounts, where those cannot be held

    def read(self) -> None:
        index, census = RoundIndex(self._spec.table.hands), self.census
        for hands in self._log.chunks():
            census.add(hands)
            if hands.voided:
                self.voided_winners.add(hands.voided)
            if len(hands):
                is_first = census.rows == len(hands)
                if self._log.unit_is_assumed and is_first and not why_limits_cannot_hold(self._spec, census.played):
                    _refuse_a_doubtful_unit(hands, self._spec)
                index.add(hands)
                self._earners.add(hands)
                self.meters.add(hands)
                self._listing.add_folded_winners(hands, self.tally.add(hands))
            self._progress("Reading", census.rows, 0)
            if self._interrupt.is_set():
                break
        self._shared = index.finish()
        self.meters.finish(self._earners)

    def _again(self) -> Iterator[tuple[LoggedHands, SharedRounds | None]]:
        done = 0
        for hands in islice(self._log.chunks(), self.census.chunks):
            rows = self.meters.among(hands)
            yield (self._earners.among(rows), self._shared.part(done, len(rows))) if self._shared else (rows, None)
            self._progress("Reading again", done := done + len(hands), self.census.rows)
            if self._interrupt.is_set():
                return

    def look_again(self, facts: LogFacts) -> None:
        """Judges the rows again if the first reading, which took each by itself and amounts as written, will not do."""
        first, spec = self.tally, self._spec
        if facts.limits_unchecked and (has_a_cap(spec) or amounts_paid(spec)) and self._has_mispaid_rows():
            spec, self._unknown = without_limits(spec), UnknownAmounts(spec)
            for hands, shared in (chunk for chunk in self._again() if len(chunk[0])):
                self._unknown.learn(hands, inspect(hands, spec, shared).settled)
        if not (self._shared or self._unknown or self.meters):
            return
        self.tally = second = LogTally(spec, self._unknown)
        for hands, shared in (chunk for chunk in self._again() if len(chunk[0])):
            second.add(hands, shared)
        if self._interrupt.is_set():  # what the first reading proved still stands
            second.flaws |= first.flaws
            second.unpayable, second.decisions = second.unpayable | first.unpayable, first.decisions
            if not (self._unknown or self.meters):
                second.payouts, second.folds = first.payouts, first.folds
            if self._shared:
                marks = {Flaw.REPEATED_ID: self._shared.repeated, Flaw.CARD_TWICE: self._shared.clashing}
                second.flaws.update(flaw for flaw, rows in marks.items() if rows.any())

    def look_beside_the_voids(self) -> None:
        for hands, _ in self._again() if self.voided_winners.found else ():
            self.voided_winners.see(hands)

    def _has_mispaid_rows(self) -> bool:
        kept = self.tally.payouts.observed().values()
        game = Game.of(reading_of(self._spec, kept))
        return any(wrong(seen, game).any() for seen in kept)

    def evidence(self, facts: LogFacts) -> Evidence:
        evidence = Evidence(spec=self._spec, areas=("payouts", "rtp", "shuffle"), subject=Subject.LOG)
        evidence.log.rows, evidence.log.facts = facts.rows, facts
        evidence.log.voided_alone = sum(each.others_stand for each in self.voided_winners.found)
        evidence.log.repeats_ids = Flaw.REPEATED_ID in self.tally.flaws
        evidence.observed, evidence.dropped = self.tally.payouts.observed(), self.tally.statistics.impossible
        if facts.limits_unchecked:
            evidence.log.rules = without_limits(self._spec, keep_cap=not self._unknown)
        if sightings := self.tally.payouts.sightings:
            evidence.sighted = sightings.summary(Betting.of(evidence.log.rules or self._spec))
            if len(self.census.played) > 1:
                evidence.sighted.stakes_won = None
        evidence.decisions = self.tally.decisions
        facts.folded_winners = self.tally.folds.finish()
        return evidence

    def doubt_the_reading(self, facts: LogFacts) -> None:
        has_faults = self.tally.flaws or (facts.voids and facts.voids.unreturned) or self._has_mispaid_rows()
        if has_faults and not self._log.options.as_read and not self._interrupt.is_set():
            doubt_the_reading(self._log, self._spec, self._again())

    def list_faults(self, review: Review, facts: LogFacts) -> None:
        diagnosis, listing, tally = review.diagnosis, self._listing, self.tally
        # Made before the reading, so that they stand even if it is cut short.
        unheld = {Flaw.METER} if tally.unpayable else {Flaw.METER, Flaw.STAKE}
        flaws = tally.flaws - unheld if facts.limits_unchecked else tally.flaws
        for flaw in (flaw for flaw in Flaw if flaw in flaws):
            _cause_of(flaw, diagnosis)
        has_unreturned = facts.voids and facts.voids.unreturned
        unreturned = diagnosis.cause(UNRETURNED, VOIDED_ROUNDS.id, UNRETURNED) if has_unreturned else None
        for hands, shared in self._again() if diagnosis.causes or tally.unjudged else ():
            if unreturned and hands.voided:
                listing.add_voids(unreturned, hands.voided, np.flatnonzero(hands.voided.net))
            if not len(hands):
                continue
            found = inspect(hands, diagnosis.spec, shared)
            doubts = tally.verifier.doubts(hands, found.settled, shared)
            if len(mispaid := np.flatnonzero(wrong(hands.settlements, diagnosis.game) * doubts.cleared(found.settled))):
                for cause, rows in diagnosis.causes_of(hands.settlements[mispaid]):
                    listing.add(diagnosis, cause, hands, mispaid[rows], settled=True)
            for flaw, rows in found.flaws.items():
                listing.add(diagnosis, _cause_of(flaw, diagnosis), hands, np.flatnonzero(rows))
            listing.add_unjudged(hands, found.unseen, doubts.rows)


def _voided_winners(found: Sequence[VoidedWinner], files: Sequence[str]) -> Iterator[str]:
    named = [
        f"{each.hand}{f' in round {each.round_id}' * bool(each.round_id)}, on line {each.line} of {files[each.file]}, "
        f"would have won {each.prizes}{', and other seats of its round stand' * each.others_stand}."
        for each in found[:_MOST_NAMED]
    ]
    if named:
        rest = f" The first {_MOST_NAMED} are named." * (len(found) > _MOST_NAMED)
        yield f"The voids include {counted(len(found), 'hand')} due a top prize. {' '.join(named)}{rest} Ask why."


def _unchecked(spec: Spec, tally: LogTally, facts: LogFacts, overruled: int) -> Iterator[str]:
    if facts.limits_unchecked and (amounts := amounts_paid(spec)):
        yield (
            f"The spec may give its {listed(amounts)} in another currency. Its amounts are taken as written where a "
            "row agrees with them, in what a wrong row was due, and in the designed return."
            + " The meter's seed was not checked."
            * bool(spec.jackpot.seed)
        )
    if tally.has_meter:
        yield (
            "A winner's meter was held only against the rows around it. That the meter grows by the contribution, and "
            "resets once won, was not checked."
        )
    elif spec.jackpot.meter:
        yield "The log does not give the meter, so nothing about the jackpot's size was verified."
    if overruled:
        yield (
            f"On {counted(overruled, 'row')} that won the jackpot, the meter is below the one that all the round's "
            "other rows give. What was due is taken from theirs."
        )
    if tally.may_lack_envy:
        yield (
            f"Envy may be due, and was not verified, on {counted(tally.may_lack_envy, 'jackpot bet')} in rounds of "
            f"which the log shows fewer than {spec.table.hands} hands. It was checked only for the hands shown."
        )


def _cause_of(flaw: Flaw, diagnosis: Diagnosis) -> Cause:
    return diagnosis.cause(flaw, POSSIBLE_ROUNDS.id, flaw.value)


def _unit_of_sentences(currencies: Sequence[Unit]) -> Unit:
    """A sentence about rows in several currencies can only count each one's own minor units."""
    return ANY_MINOR_UNIT if len(currencies) > 1 else Unit(places=currencies[0].places) if currencies else Unit()


def _problems(facts: LogFacts, lost: int, unreadable: Sequence[tuple[str, int, str]]) -> Iterator[str]:
    if not facts.rows and not facts.partial:
        if facts.voids:
            yield "Every round that was audited was voided, so there is no play to judge."
        else:
            yield f"The log holds no round that could be read{' and that --where keeps' * bool(facts.left_out)}."
    if lost:
        named = " ".join(f"{name}, line {line}: {why.rstrip('.')}." for name, line, why in unreadable[:_MOST_NAMED])
        yield f"{counted(lost, 'row')} could not be read. {named}"
    if facts.partial:
        yield str(Interrupted())


def _refuse_a_doubtful_unit(hands: LoggedHands, spec: Spec) -> None:
    """Stakes of 5 at a table whose minimum is 5.00 are more likely a unit left unsaid than a fault."""
    least, placed = np.array([spec.stake_rule(wager).least or 0 for wager in WAGERS]), hands.stakes > 0
    below = placed & (hands.stakes < least)
    if 2 * below.sum() > placed.sum():
        minimum = int(least[below.sum(axis=0).argmax()])
        raise InputError(
            f"The log's amounts are whole numbers. As minor units, most stakes would be below the spec's minimum of "
            f"{money(minimum)}. Say which they are with --amounts major or --amounts minor."
        )
