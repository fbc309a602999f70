"""The rounds behind a log's findings and cautions: totals and the first few for the result, and a CSV of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tcpverify.auditing.log_spool import Spool, columns_of, shown_cards
from tcpverify.auditing.scrub import Scrubber
from tcpverify.evidence.logs import LoggedHands, Unverified
from tcpverify.evidence.observations import Source
from tcpverify.game.figures import Unit, sentence_unit
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.compare import counterexample, wrong
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.causes import Diagnosis
from tcpverify.judge.diagnosis.proof import showing
from tcpverify.judge.log_latitude import nearest_allowed
from tcpverify.judge.review import Review
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import total
from tcpverify.report.folder import write_listing
from tcpverify.report.text import spreadsheet_cell
from tcpverify.result.model import Counterexample, LogFacts, LoggedRounds

# What stands in place of a cause, for rows that are no finding.
_UNSETTLED = "It cannot be settled, because the dealer's hand is missing."
_FOLDED_WINNER = "A pair or better was folded. That is allowed, and is no finding."
_MOST_FOLDED = 10_000  # careless players may fold millions


class Listing:
    def __init__(self, files: Sequence[str], spec: Spec) -> None:
        self._files, self._spools = files, defaultdict[Cause | str, Spool](lambda: Spool(files, spec))
        self._columns = columns_of(spec)
        self._shown: set[Cause] = set()  # those with an example that shows them and no other

    def add(
        self, diagnosis: Diagnosis, cause: Cause, hands: LoggedHands, rows: Array, *, settled: bool = False
    ) -> None:
        """Lists the rows under their cause. If they were `settled`, with what was due."""
        if not len(rows):
            return
        seen, game, is_new = hands.settlements[rows], diagnosis.game, cause not in self._spools
        due = nearest_allowed(seen, game) if settled else {}
        if cause not in self._shown:
            alone = [0]
            if cause.suspects:
                alone = showing(diagnosis.spec, seen, wrong(seen, game), cause.suspects).nonzero()[0].tolist()
            if alone or is_new:
                example = counterexample(seen, row := alone[0] if alone else 0, game)
                allowed = {line: int(won[row]) for line, won in (due | {"net": total(due)} if due else {}).items()}
                example.expected = {line: allowed[line] for line in example.expected if settled}
                example.actual = example.actual if settled else {}
                cause.counterexamples = [self._placed(example, hands, rows[row])]
                self._shown.update([cause] if alone else [])
        self._spools[cause].add(hands, rows, total(due) if settled else None)

    def add_voids(self, cause: Cause, voided: LoggedHands, rows: Array) -> None:
        """Lists voided rounds, each of which is due nothing but its stakes."""
        if not len(rows):
            return
        if cause not in self._spools:
            row = rows[0]
            example = Counterexample(
                op=Source.LOG.op,
                player=shown_cards(voided.player[row].tolist()) or None,
                dealer=shown_cards(voided.dealer[row].tolist()) or None,
                bets={wager: stake for wager, stake in zip(WAGERS, voided.stakes[row].tolist(), strict=True) if stake},
                expected={"net": 0},
                actual={"net": int(voided.net[row])},
            )
            cause.counterexamples = [self._placed(example, voided, row)]
        self._spools[cause].add(voided, rows, np.zeros(len(rows), np.int64), voided=True)

    def add_unjudged(self, hands: LoggedHands, unseen: Array, unverified: dict[Unverified, Array]) -> None:
        """Takes marks."""
        for why, marks in ((_UNSETTLED, unseen), *((why.value, marks) for why, marks in unverified.items())):
            if len(rows := np.flatnonzero(marks)):
                self._spools[why].add(hands, rows)

    def add_folded_winners(self, hands: LoggedHands, rows: Array) -> None:
        if len(rows := rows[: _MOST_FOLDED - self._rounds(_FOLDED_WINNER).count]):
            self._spools[_FOLDED_WINNER].add(hands, rows)

    def _placed(self, example: Counterexample, hands: LoggedHands, row: int) -> Counterexample:
        [round_id], where = hands.round_ids(np.array([row])), f"line {hands.line[row]} of {self._files[hands.file]}."
        example.note = f"Round {round_id[:100]}, on {where}" if round_id else f"L{where[1:]}"
        example.currency = Unit(*hands.currencies[0 if hands.currency is None else hands.currency[row]])
        return example

    def _rounds(self, key: Cause | str) -> LoggedRounds:
        return self._spools[key].rounds if key in self._spools else LoggedRounds()

    def finish(self, review: Review, facts: LogFacts) -> None:
        """Gives each cause, and the evidence, the totals of their rows."""
        for cause in review.diagnosis.causes:
            for example in cause.counterexamples:  # one that the diagnosis chose has no row to ask
                example.currency = example.currency or sentence_unit()
            if cause in self._spools or facts.partial:
                cause.rounds = rounds = self._rounds(cause)
                rounds.partial = facts.partial
                if len(facts.currencies) == 1 and rounds.by_currency:
                    rounds.owed, rounds.overpaid = rounds.by_currency[0].owed, rounds.by_currency[0].overpaid
        review.evidence.log.unsettled = self._rounds(_UNSETTLED)
        review.evidence.log.unverified = {e: self._rounds(e.value) for e in Unverified if e.value in self._spools}
        if facts.folded_winners:
            facts.folded_winners.first = self._rounds(_FOLDED_WINNER).first
        # Programs read the listing of a failed log as its rows at fault, so nothing that is allowed goes among them.
        if _FOLDED_WINNER in self._spools and (review.diagnosis.causes or not facts.folded_winners):
            self._spools.pop(_FOLDED_WINNER).close()

    def notes(self, name: str, *, unreadable: bool) -> Iterator[str]:
        if self._spools.keys() - {_FOLDED_WINNER} or unreadable:
            yield f"The rows in question are listed in {name}, beside this report."
        if folded := self._rounds(_FOLDED_WINNER).count:
            which = f"first {folded:,} " * (folded == _MOST_FOLDED)
            yield f"The {which}folds of a pair or better are listed in {name}, beside this report."

    def write(self, folder: Path, unreadable: Sequence[tuple[str, int, str]]) -> None:
        """Writes the CSV in the order of the findings, once those have their numbers."""
        try:
            write_listing(folder, self._rows(unreadable) if self._spools or unreadable else None)
        finally:
            for spool in self._spools.values():
                spool.close()

    def _rows(self, unreadable: Sequence[tuple[str, int, str]]) -> Iterator[Sequence[object]]:
        yield ["finding", "cause", "file", "line", *self._columns]
        causes = sorted((key for key in self._spools if isinstance(key, Cause)), key=lambda c: c.finding.rjust(9))
        for key in list[Cause | str]((*causes, _UNSETTLED, *(why.value for why in Unverified))):
            yield from self._spooled(key)
        scrub = Scrubber().scrub
        for name, line, why in unreadable:
            cells = spreadsheet_cell(f"Not read: {scrub(why)}"), spreadsheet_cell(scrub(name))
            yield ["", *cells, line, *[""] * len(self._columns)]
        yield from self._spooled(_FOLDED_WINNER)

    def _spooled(self, key: Cause | str) -> Iterator[list[str]]:
        lead = [key.finding, key.sentence] if isinstance(key, Cause) else ["", key]
        return ([*lead, *row] for row in (self._spools[key].lines() if key in self._spools else ()))
