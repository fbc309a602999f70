"""Audits real play from an operator's round log."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import numpy as np

from tcpverify.auditing.log_listing import FILE_NAME, Group, write_listing
from tcpverify.auditing.log_statistics import LogStatistics
from tcpverify.auditing.verdict import Record
from tcpverify.checks.logs import LOGGED_ROUNDS, POSSIBLE_ROUNDS
from tcpverify.diagnosis.logged import LogCauses, LogSample
from tcpverify.engines.messages import Interrupted
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.rules import unstated_notes
from tcpverify.game.errors import InputError
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec, SpecFile, readings
from tcpverify.oracle.settle import Game
from tcpverify.report.text import counted
from tcpverify.result.model import Finding, InputFile, Result
from tcpverify.sources.logs.hands import LoggedHands
from tcpverify.sources.logs.round_index import RoundIndex, Rounds
from tcpverify.sources.logs.rounds.log import RoundLog
from tcpverify.sources.logs.settling import FLAWS, settle_again, total, under_other_readings

_UNSEEN = "It cannot be settled, because the dealer's hand is missing."
_MOST_NAMED = 10  # unreadable rows, in the result; the CSV has more


def audit_log(log: RoundLog, spec: SpecFile, folder: Path, progress: Progress, interrupt: Event) -> Result:
    """A sound log of single hands is read once. Any other is read again, to list its rounds or to group them."""

    def chunks(stage: str, rows: int = 0) -> Iterator[LoggedHands]:
        done = 0
        for hands in log.chunks():
            yield hands
            done += len(hands)
            progress(stage, done, rows)
            if interrupt.is_set() and not rows:
                return

    record, survey = Record(), _Survey(spec.spec)
    for hands in chunks("Reading"):
        if log.unit_is_assumed and not survey.rows:
            _refuse_a_doubtful_unit(hands, spec.spec)
        survey.add(hands)
    inputs, unreadable = log.inputs(), log.unreadable()
    rounds, groups = survey.index.finish(), []
    if rounds or survey.noteworthy:
        groups = _second_look(survey, rounds, chunks("Reading again", survey.rows), inputs)

    _record_rounds(record, survey, groups)
    survey.statistics.finish(record)
    if not survey.rows:
        record.problems.insert(0, "The log holds no round that could be read.")
    if lost := sum(file.unreadable for file in inputs):
        named = " ".join(f"{name}, line {line}: {why.rstrip('.')}." for name, line, why in unreadable[:_MOST_NAMED])
        record.problems.append(f"{counted(lost, 'row')} could not be read. {named}")
    if interrupt.is_set():
        record.problems.append(str(Interrupted()))
    write_listing(folder, groups, unreadable)
    if groups or unreadable:
        record.notes.append(f"The rows in question are listed in {FILE_NAME}, beside this report.")
    if len(set(survey.wrong)) > 1:
        record.notes += [note.replace("engine", "log") for note in unstated_notes(spec.spec, survey.spec)]
    record.fields |= {"inputs": inputs, "narrowed": True}
    return record.finish(profile="log", scope=["payouts", "rtp", "shuffle"], spec=spec)


def _refuse_a_doubtful_unit(hands: LoggedHands, spec: Spec) -> None:
    """Stakes of 5 at a table whose minimum is 5.00 are more likely a unit left unsaid than a fault."""
    stakes = hands.stakes[hands.stakes > 0]
    if spec.limits.min and stakes.size and np.median(stakes) < spec.limits.min:
        raise InputError(
            f"The log's amounts are whole numbers. As minor units, most stakes would be below the spec's minimum of "
            f"{money(spec.limits.min)}. Say which they are with --amounts major or --amounts minor."
        )


@dataclass
class _Survey:
    """What one reading of the log shows."""

    printed: Spec
    rows: int = 0
    settled: int = 0
    odd: bool = False  # some round is impossible, or cannot be settled
    sample: LogSample = field(default_factory=LogSample)

    def __post_init__(self) -> None:
        self.readings = readings(self.printed)
        self.games = [Game.of(reading) for reading in self.readings]
        self.wrong = [0] * len(self.readings)
        self.index, self.statistics = RoundIndex(self.printed.table.hands), LogStatistics(self.printed)

    def add(self, hands: LoggedHands) -> None:
        found = settle_again(hands, self.printed, self.games[0])
        wrong = under_other_readings(hands, found, self.games)
        self.wrong = [count + int(np.count_nonzero(rows)) for count, rows in zip(self.wrong, wrong, strict=True)]
        self.rows += len(hands)
        self.settled += int(np.count_nonzero(found.settled))
        self.odd |= bool(found.flaws) or bool(found.unseen.any())
        self.sample.add(hands, self.games[0], found.settled, np.any(wrong, axis=0))
        self.index.add(hands)
        self.statistics.feed(hands, found.usable, found.due, None, None)

    @property
    def spec(self) -> Spec:
        """The reading that the log keeps nearest to."""
        return self.readings[self.wrong.index(min(self.wrong))]

    @property
    def noteworthy(self) -> bool:
        return self.odd or min(self.wrong) > 0


def _second_look(
    survey: _Survey, rounds: Rounds | None, chunks: Iterator[LoggedHands], inputs: list[InputFile]
) -> list[Group]:
    """Lists the rounds at fault. If rows share rounds, the statistics are made again with that known."""
    spec, groups, done = survey.spec, dict[str, Group](), 0
    game = Game.of(spec)
    causes: LogCauses | None = survey.sample.causes(spec) if min(survey.wrong) else None
    if rounds:
        survey.statistics = LogStatistics(survey.printed)
    survey.settled = 0
    for hands in chunks:
        part = rounds.part(done, len(hands)) if rounds else None
        found = settle_again(hands, spec, game, part)
        survey.settled += int(np.count_nonzero(found.settled))
        if part:
            survey.statistics.feed(hands, found.usable, found.due, part.sharing, part.first)
        kinds = [(POSSIBLE_ROUNDS.id, FLAWS[flaw], np.flatnonzero(rows)) for flaw, rows in found.flaws.items()]
        kinds.append(("", _UNSEEN, np.flatnonzero(found.unseen)))
        if causes and found.wrong.any():
            if hands.credited is not None:  # where the win is shown rightly, what counts is what came back
                np.copyto(hands.net, hands.credited, where=hands.net == total(found.due))
            kinds += [(LOGGED_ROUNDS.id, *each) for each in causes.sort(hands, np.flatnonzero(found.wrong))]
        for check, sentence, rows in kinds:
            if len(rows):
                if sentence not in groups:
                    groups[sentence] = Group(check, sentence)
                groups[sentence].add(
                    inputs[hands.file].name, hands, rows, found.due if check == LOGGED_ROUNDS.id else None
                )
        done += len(hands)
        if done >= survey.rows:  # where an interrupted first reading stopped
            break
    return sorted(groups.values(), key=lambda group: (group.check != LOGGED_ROUNDS.id, not group.check))


def _record_rounds(record: Record, survey: _Survey, groups: list[Group]) -> None:
    for group in groups:
        if group.check:
            group.finding = record.next_finding_id()
            record.findings.append(
                Finding(
                    id=group.finding,
                    check=group.check,
                    sentence=group.sentence,
                    counterexample=group.example,
                    rounds=group.rounds,
                )
            )
    unseen = next((group.rounds for group in groups if not group.check), None)
    for check, cases in ((LOGGED_ROUNDS, survey.settled), (POSSIBLE_ROUNDS, survey.rows)):
        own = [group for group in groups if group.check == check.id]
        words = [f"{group.sentence} ({counted(group.rounds.count, 'row')})" for group in own]
        if own and check is LOGGED_ROUNDS:
            owed, overpaid = (sum(getattr(group.rounds, side) for group in own) for side in ("owed", "overpaid"))
            words.append(f"In all, {money(owed)} is owed to players and {money(overpaid)} was overpaid.")
            record.notes.append(words[-1])
        if unseen and check is LOGGED_ROUNDS:
            where = f"line {unseen.first[0].line} of {unseen.first[0].file}"
            rows = counted(unseen.count, "row")
            words.append(f"The dealer's hand is missing from {rows} whose pay depends on it, first on {where}.")
        examples = [group.example for group in own if group.example]
        record.checks.append(
            check.result(
                "fail" if own else "error" if words else "pass",
                cases=cases,
                coverage="exhaustive",
                detail=" ".join(words),
                counterexamples=examples,
            )
        )
