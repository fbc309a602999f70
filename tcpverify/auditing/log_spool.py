"""Some rows of a log: all of them on disk as lines of the listing, and their totals and first few for the result."""

import csv
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np

from tcpverify.auditing.scrub import Scrubber
from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.cards import HIDDEN, join_cards
from tcpverify.game.figures import Unit, plain_money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.report.text import spreadsheet_cell
from tcpverify.result.model import LoggedRound, LoggedRounds, Owing

_LISTED = 50
_IN_MEMORY = 1 << 20  # bytes


def _wagers(spec: Spec) -> list[str]:
    return [wager for wager in WAGERS if wager in spec.wagers or not LINES[wager].jackpot]


def columns_of(spec: Spec) -> list[str]:
    amounts = ("net", "due", "owed_to_player", "overpaid")
    return ["round_id", "player", "dealer", *_wagers(spec), "decision", *amounts, "currency"]


class Spool:
    def __init__(self, files: Sequence[str], spec: Spec) -> None:
        self._staked = [list(WAGERS).index(wager) for wager in _wagers(spec)]
        self._files, self.rounds, self._owing = files, LoggedRounds(), dict[Unit, Owing]()
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8", newline="")  # noqa: SIM115
        self._lost: OSError | None = None  # the totals go on without the lines

    def add(self, hands: LoggedHands, rows: Array, due: Array | None = None, *, voided: bool = False) -> None:
        """Lists the rows. With what each was `due`, the difference is totalled."""
        file, lines, first = self._files[hands.file], [], self.rounds.first
        name, units = spreadsheet_cell(Scrubber().scrub(file)), [Unit(*each) for each in hands.currencies]
        codes = [spreadsheet_cell(unit.code) for unit in units]
        written = [cache(partial(plain_money, unit=unit)) for unit in units]
        places = np.zeros(len(rows), int) if hands.currency is None else hands.currency[rows]
        nets = hands.net if voided or hands.credited is None else hands.credited
        dues = [None] * len(rows) if due is None else due.tolist()
        columns = (hands.line, hands.player, hands.dealer, hands.stakes, hands.folded, nets)
        for round_id, own_due, place, line, player, dealer, stakes, folded, net in zip(
            hands.round_ids(rows), dues, places.tolist(), *(c[rows].tolist() for c in columns), strict=True
        ):
            unit, text = units[place], written[place]
            owed, overpaid = (0, 0) if own_due is None else (max(own_due - net, 0), max(net - own_due, 0))
            decision = "void" if voided else "" if not stakes[0] else "fold" if folded else "play"
            amounts = [text(net), *(["", "", ""] if own_due is None else map(text, (own_due, owed, overpaid)))]
            played = [shown_cards(player), shown_cards(dealer), *(text(stakes[at]) for at in self._staked), decision]
            lines.append([name, line, _cell(round_id), *played, *amounts, codes[place]])
            sums = self._owing.get(unit) or self._owing.setdefault(unit, Owing(currency=unit))
            sums.count, sums.owed, sums.overpaid = sums.count + 1, sums.owed + owed, sums.overpaid + overpaid
            if len(first) < _LISTED:
                first.append(LoggedRound(file=file, line=line, id=round_id[:100], net=net, due=own_due, currency=unit))
        try:
            csv.writer(self._file).writerows(() if self._lost else lines)
        except OSError as error:
            self._lost = error
        self.rounds.count += len(rows)
        self.rounds.by_currency = list(self._owing.values())

    def lines(self) -> Iterator[list[str]]:
        """Each row's file, line and `columns_of`."""
        if self._lost:
            raise OSError(self._lost.errno, f"{self._lost.strerror}, in the temporary folder")
        self._file.seek(0)
        return csv.reader(self._file)

    def close(self) -> None:
        with suppress(OSError):  # it tries to write what is buffered
            self._file.close()


def shown_cards(cards: Sequence[int]) -> str:
    return "" if HIDDEN in cards else join_cards(cards)


def _cell(text: str) -> str:
    """Most ids need no care, and there may be millions."""
    return text if text.isascii() and text.isalnum() else spreadsheet_cell(text)
