"""Tests all that an audit printed about an engine. It reads only the words, and never asks the product."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from benchmarks.findings.cards import cards_of
from benchmarks.findings.cases import Case, Transcript, answer, differ, value
from benchmarks.findings.causes import Cause, holding_part, read_cause
from benchmarks.findings.claim import Claim, Said, refutation, spoken_of
from benchmarks.findings.costs import BASES, check_favours, check_figures, check_fragment, for_any
from benchmarks.findings.generator import Engine
from benchmarks.findings.plays import PLAYS
from benchmarks.findings.seen import Row, Seen, check_seen, read_seen
from benchmarks.findings.subject import Some, Subject, readings
from benchmarks.findings.sums import Sums
from benchmarks.findings.words import Unread, Untrue, require, sentences
from tcpverify.result.model import Counterexample, Finding, Played

_SAMPLED = 200  # of a finding's cases, to tell which departures are behind it


class Failure(NamedTuple):
    part: str  # sentence, count, example, cost, favours, basis or plays
    words: str
    why: str
    unread: bool = False


def check(engine: Engine, transcript: Transcript, findings: Sequence[Finding], played: Played | None) -> "Checker":
    """The check under the reading of the open rules that is kindest to the audit, which may take any one of them."""
    tried = []
    for reading in readings(engine.house):
        tried.append(Checker(Subject(engine, transcript, reading), findings, played))
        if not _doubts(tried[-1]):
            break
    return min(tried, key=_doubts)


def _doubts(checker: "Checker") -> int:
    """The failures that might come of reading an open rule the other way."""
    return sum(failure.part in ("sentence", "example") and not failure.unread for failure in checker.failures)


class Checker:
    def __init__(self, subject: Subject, findings: Sequence[Finding], played: Played | None) -> None:
        self.subject, self.failures, self._alone = subject, list[Failure](), len(findings) == 1
        self.named: dict[str, list[Claim]] = {}  # the true ones, by id
        self.described: dict[str, Seen] = {}
        meanings: dict[str, Seen | Cause] = {}
        for finding in findings:
            with self._testing("sentence", finding.sentence):
                text = finding.sentence
                meanings[finding.id] = read_seen(text) if " is wrong in " in text else read_cause(text)
        self._claims = [claim for each in meanings.values() if isinstance(each, Cause) for claim in each.claims]
        for finding in findings:
            if finding.id in meanings:
                self._finding(finding, meanings[finding.id])
        for sentence in sentences(played.sentence) if played else ():
            with self._testing("plays", sentence):
                assert played
                PLAYS.read(sentence)(subject, self.named, played)

    @contextmanager
    def _testing(self, part: str, words: str) -> Iterator[None]:
        try:
            yield
        except (Unread, Untrue) as why:
            self.failures.append(Failure(part, words, str(why), isinstance(why, Unread)))

    def _finding(self, finding: Finding, meaning: Seen | Cause) -> None:
        subject, parts = self.subject, list[Some]()
        with self._testing("sentence", finding.sentence):
            if isinstance(meaning, Seen):
                if miscounts := check_seen(meaning, subject.rows, subject.wrong, self._alone):
                    self.failures.append(Failure("count", finding.sentence, "; ".join(miscounts)))
                self.described[finding.id] = meaning
            else:
                parts = self._holding_parts(meaning)
                self.named[finding.id] = meaning.claims
        with self._testing("example", finding.sentence):
            row = self._example(finding.counterexample)
            if isinstance(meaning, Seen):
                shows = meaning.has_traits(row) and meaning.is_wrong(row) and meaning.has_amount(row)
            else:
                shows = any(self._shows(row, claim, meaning.claims) for claim in meaning.claims)
            require(shows, f"{row.case} gives {row.given}, which does not show it")
        # A false sentence has no cause whose cost could be worked out.
        if (cost := finding.cost) and (parts or finding.id in self.described):
            fragment = isinstance(meaning, Seen) and self._is_a_fragment(meaning)
            with self._testing("cost", finding.sentence):
                for_any(self._costed(meaning, parts), partial(check_fragment if fragment else check_figures, cost))
            with self._testing("favours", finding.sentence):
                if not (fragment and isinstance(meaning, Seen) and self._leans(meaning, cost.favours)):
                    for_any(self._costed(meaning, parts), partial(check_favours, cost))
            with self._testing("basis", f"{finding.sentence} {cost.basis}"):
                BASES.read(cost.basis)(subject)

    def _holding_parts(self, cause: Cause) -> list[Some]:
        subject, (holds, fails) = self.subject, cause.limit
        require(cause.claims, "it names no cause")
        parts = [holding_part(subject, each, [[each], cause.claims, self._claims], holds) for each in cause.claims]
        against = partial(refutation, subject.engine, subject.whole, subject.right, Said(subject.reading, cause.claims))
        for op in fails:
            require(any(against(claim, [op]) for claim in cause.claims), f"it holds for every answer of `{op}`")
        return parts

    def _example(self, example: Counterexample | None) -> Row:
        if example is None:
            raise Untrue("there is no example")
        hands = [cards_of(hand) for hand in (example.player, example.dealer) if hand]
        case = Case(example.op.replace("rounds", "settle"), hands[0], (*hands, ())[1], example.bets, example.decision)
        row = Row(case, answer(self.subject.whole, case), answer(self.subject.right, case))
        require(example.actual and example.actual.items() <= row.given.items(), f"{case} really gives {row.given}")
        require(example.expected.items() <= row.due.items(), f"{case} is really due {row.due}")
        require(differ(self.subject.engine, row.given, row.due), f"{case} is answered rightly")
        return row

    def _shows(self, row: Row, claim: Claim, own: Sequence[Claim]) -> bool:
        """Whether the answer is wrong in what the claim speaks of, and just as the claim would have it."""
        fields = spoken_of(claim, row.case, row.given)
        views = [fields, ("net",)] if fields and self.subject.engine.wallet_only and "net" in row.given else [fields]
        alone = Said(self.subject.reading, [claim])
        if answer(alone.game, row.case) == row.due and not alone.leaves_open(row.case):
            return False
        return any(
            any(value(row.given, field) != value(row.due, field) for field in view)
            and not said.misses(row.case, row.given, view)
            for view in views
            for said in (alone, Said(self.subject.reading, own), Said(self.subject.reading, self._claims))
        )

    def _costed(self, meaning: Seen | Cause, parts: Sequence[Some]) -> Iterator[Sums]:
        """What the cost may be of: the departures behind the finding, by themselves or on top of the others."""
        subject = self.subject
        if isinstance(meaning, Cause):
            behind = tuple(each for each in subject.engine.departures if any(each in some for some in parts))
            yield subject.sums(subject.parts[behind])
            if not self._alone:  # the rule may be only a part of a departure
                yield subject.sums(Said(subject.reading, meaning.claims).game)
            return
        for some in self._behind(meaning):
            yield subject.sums(subject.parts[some])
            yield subject.sums(subject.whole, subject.without(some))

    def _own_rows(self, seen: Seen) -> list[Row]:
        return [
            row for row in self.subject.wrong if seen.is_wrong(row) and seen.has_traits(row) and seen.has_amount(row)
        ]

    def _behind(self, seen: Seen) -> list[Some]:
        """The parts of the engine that spoil some of the cases described, those that spoil most first."""
        rows = self._own_rows(seen)
        rows = rows[:: len(rows) // _SAMPLED + 1]
        shares = {
            some: sum(seen.is_wrong(row._replace(given=answer(game, row.case))) for row in rows)
            for some, game in self.subject.parts.items()
        }
        return sorted((some for some in shares if shares[some]), key=lambda some: -shares[some])

    def _is_a_fragment(self, seen: Seen) -> bool:
        """A finding that has under half of a fault's cases need only be true of its own."""
        if self._alone:
            return False
        subject = self.subject
        game, rows = subject.parts[self._behind(seen)[0]], (row for row in subject.wrong if row.case.op == seen.op)
        return 2 * seen.cases < sum(differ(subject.engine, answer(game, row.case), row.due) for row in rows)

    def _leans(self, seen: Seen, favours: str | None) -> bool:
        excesses = {row.given["net"] - row.due["net"] for row in self._own_rows(seen) if seen.op == "settle"}
        sides = {"player" if excess > 0 else "house" for excess in excesses if excess}
        return favours in sides or (favours == "neither" and len(sides) != 1)
