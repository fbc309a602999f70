"""The rounds behind a log's findings: totals and the first few for the result, and all of them for a CSV."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from tcpverify.auditing.scrub import Scrubber
from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.cards import join_cards
from tcpverify.game.figures import plain_money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.compare import counterexample, wrong
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.proof import showing
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game, total
from tcpverify.report.folder import write_listing
from tcpverify.report.text import spreadsheet_cell
from tcpverify.result.model import LoggedRound, LoggedRounds

_UNSETTLED = "It cannot be settled, because the dealer's hand is missing."
_LISTED = 50


class Listing(dict[Cause | None, IO[str]]):
    """The rows of each cause, spooled to disk. Those under None could not be settled."""

    def __init__(self, files: Sequence[str], spec: Spec) -> None:
        self._files, self._spec, self._game, self.unsettled = files, spec, Game.of(spec), LoggedRounds()
        self._shown: set[Cause] = set()  # those with an example that shows them and no other

    def add(self, cause: Cause | None, hands: LoggedHands, rows: Array, *, settled: bool = False) -> None:
        """Lists the rows, and counts them in the cause's `rounds`. If they were `settled`, with what was due."""
        if not len(rows):
            return
        file, seen, ids = self._files[hands.file], hands.settlements[rows], hands.round_ids(rows)
        if cause not in self:
            self[cause] = tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
            if cause:
                cause.rounds, cause.counterexamples = LoggedRounds(), []
        if cause and cause not in self._shown:
            marks = wrong(seen, self._game) if cause.suspects else None
            alone = [0] if marks is None else showing(self._spec, seen, marks, cause.suspects).nonzero()[0].tolist()
            if alone or not cause.counterexamples:
                row = alone[0] if alone else 0
                where = f"line {hands.line[rows[row]]} of {file}."
                note = f"Round {ids[row][:100]}, on {where}" if ids[row] else f"L{where[1:]}"
                example = counterexample(seen, row, self._game, note)
                example.expected, example.actual = (example.expected, example.actual) if settled else ({}, {})
                cause.counterexamples = [example]
                self._shown.update([cause] if alone else [])
        writer, name = csv.writer(self[cause]), spreadsheet_cell(Scrubber().scrub(file))
        tally = cause.rounds if cause and cause.rounds else self.unsettled
        dues = total(self._game.settle(seen.deals)).tolist() if settled else [None] * len(rows)
        columns = (hands.line[rows], seen.player, seen.dealer, hands.shown[rows], seen.stakes, seen.folded, seen.net)
        for round_id, due, line, player, dealer, shown, stakes, folded, net in zip(
            ids, dues, *(c.tolist() for c in columns), strict=True
        ):
            owed, overpaid = (0, 0) if due is None else (max(due - net, 0), max(net - due, 0))
            cards = join_cards(player), join_cards(dealer) if shown else ""
            decision = "" if not stakes[0] else "fold" if folded else "play"
            amounts = [plain_money(net), *(["", "", ""] if due is None else map(plain_money, (due, owed, overpaid)))]
            writer.writerow(
                [name, line, spreadsheet_cell(round_id), *cards, *map(plain_money, stakes), decision, *amounts]
            )
            tally.count, tally.owed, tally.overpaid = tally.count + 1, tally.owed + owed, tally.overpaid + overpaid
            if len(tally.first) < _LISTED:
                tally.first.append(LoggedRound(file=file, line=line, id=round_id[:100], net=net, due=due))

    def write(self, folder: Path, unreadable: Sequence[tuple[str, int, str]]) -> None:
        """Writes the CSV in the order of the findings, once those have their numbers."""
        write_listing(folder, self._rows(unreadable) if self or unreadable else None)

    def _rows(self, unreadable: Sequence[tuple[str, int, str]]) -> Iterator[Sequence[object]]:
        columns = ["round_id", "player", "dealer", *WAGERS, "decision", "net", "due", "owed_to_player", "overpaid"]
        yield ["finding", "cause", "file", "line", *columns]
        for cause in sorted(self, key=lambda cause: (not cause, cause and cause.finding.rjust(9))):
            with self[cause] as spool:
                spool.seek(0)
                lead = [cause.finding, cause.sentence] if cause else ["", _UNSETTLED]
                yield from ([*lead, *row] for row in csv.reader(spool))
        scrub = Scrubber().scrub
        for name, line, why in unreadable:
            cells = spreadsheet_cell(f"Not read: {scrub(why)}"), spreadsheet_cell(scrub(name))
            yield ["", *cells, line, *[""] * len(columns)]
