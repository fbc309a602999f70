"""The rounds behind a log's findings: totals and the first few for the result, and all of them for a CSV."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from tcpverify.auditing.scrub import Scrubber
from tcpverify.game.cards import join_cards
from tcpverify.game.figures import money
from tcpverify.game.terms import WAGERS, Terms
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import staked_lines
from tcpverify.report.folder import replacing
from tcpverify.report.text import spreadsheet_cell
from tcpverify.result.model import Counterexample, LoggedRound, LoggedRounds
from tcpverify.sources.logs.hands import LoggedHands
from tcpverify.sources.logs.settling import total

FILE_NAME = "rounds.csv"
_HEADER = ("finding", "cause", "file", "line", "round_id", "player", "dealer", *WAGERS, "decision", "net", "due")
_HEADER_END = ("owed_to_player", "overpaid")
_LISTED = 50


def _spool() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", newline="")


@dataclass
class Group:
    """The rows with one cause."""

    check: str
    sentence: str
    rounds: LoggedRounds = field(default_factory=LoggedRounds)
    example: Counterexample | None = None
    finding: str = ""
    spool: IO[str] = field(default_factory=_spool)

    def add(self, file: str, hands: LoggedHands, rows: Array, due: Array | None = None) -> None:
        writer, tally, name = csv.writer(self.spool), self.rounds, spreadsheet_cell(Scrubber().scrub(file))
        rights = [None] * len(rows) if due is None else total(due[rows]).tolist()
        columns = (hands.line, hands.player, hands.dealer, hands.shown, hands.stakes, hands.folded, hands.net)
        values = zip(hands.round_ids(rows), rights, *(column[rows].tolist() for column in columns), strict=True)
        for round_id, right, line, player, dealer, shown, stakes, folded, net in values:
            terms = Terms.of(dict(zip(WAGERS, stakes, strict=True)), "fold" if folded else "play")
            cards = join_cards(player), join_cards(dealer) if shown else ""
            owed, overpaid = (0, 0) if right is None else (max(right - net, 0), max(net - right, 0))
            amounts = ["", "", ""] if right is None else map(_amount, (right, owed, overpaid))
            where = name, line, spreadsheet_cell(round_id)
            writer.writerow([*where, *cards, *map(_amount, stakes), terms.decision, _amount(net), *amounts])
            tally.count, tally.owed, tally.overpaid = tally.count + 1, tally.owed + owed, tally.overpaid + overpaid
            if len(tally.first) < _LISTED:
                tally.first.append(LoggedRound(file=file, line=line, id=round_id[:100], net=net, due=right))
            if not self.example:
                expected = {} if due is None else staked_lines(due[rows[0]], terms) | {"net": right}
                self.example = Counterexample(
                    op="log",
                    player=cards[0],
                    dealer=cards[1] or None,
                    bets=terms.bets,
                    decision=terms.decision,
                    expected=expected,
                    actual={} if due is None else {"net": net},
                    note=f"Round {round_id[:100]}, on line {line} of {file}."
                    if round_id
                    else f"Line {line} of {file}.",
                )

    def lines(self) -> Iterator[list[str]]:
        self.spool.seek(0)
        for row in csv.reader(self.spool):
            yield [self.finding, self.sentence, *row]


def write_listing(folder: Path, groups: Sequence[Group], unreadable: Sequence[tuple[str, int, str]]) -> None:
    if not groups and not unreadable:
        (folder / FILE_NAME).unlink(missing_ok=True)
        return
    # The mark makes Excel read it as UTF-8.
    with replacing(folder / FILE_NAME, encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow([*_HEADER, *_HEADER_END])
        for group in groups:
            with group.spool:
                writer.writerows(group.lines())
        blank = [""] * (len(_HEADER) + len(_HEADER_END) - 4)
        scrub = Scrubber().scrub
        for name, line, why in unreadable:
            writer.writerow(
                ["", spreadsheet_cell(f"Not read: {scrub(why)}"), spreadsheet_cell(scrub(name)), line, *blank]
            )


def _amount(minor_units: int) -> str:
    return money(minor_units).replace(",", "")
