"""What a log holds, whatever the rules make of it: its rows, currencies, dates and voids."""

import re
from collections import Counter, defaultdict

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Spec
from tcpverify.judge.voids import VoidTally
from tcpverify.result.model import LogFacts

_DATES = {"day": re.compile(r"\d{4}-\d\d-\d\d"), "month": re.compile(r"\d{4}-\d\d")}
_UNDATED = "no date"


class Census:
    def __init__(self, spec: Spec) -> None:
        self.rows = self.chunks = 0
        self.played = Counter[Unit]()  # rows that were not voided
        self._voids, self._labels = VoidTally(spec), defaultdict[str, set[str]](set)

    def add(self, hands: LoggedHands) -> None:
        self.rows, self.chunks = self.rows + len(hands), self.chunks + 1
        for unit, rows in hands.by_currency():
            self.played[unit] += len(hands.line[rows])
        self._add_dates(hands)
        if hands.voided:
            self._voids.add(hands.voided)
            self._add_dates(hands.voided)

    def _add_dates(self, hands: LoggedHands) -> None:
        for name in _DATES.keys() & hands.groups.keys() if len(hands) else ():
            codes, labels = hands.groups[name]
            if not self._labels[name].issuperset(labels):
                self._labels[name].update(labels[code] for code in np.flatnonzero(np.bincount(codes)).tolist())

    def facts(self) -> LogFacts:
        voids, currencies = self._voids.finish(), [unit for unit, _ in self.played.most_common()]
        currencies += [each.currency for each in (voids.staked if voids else ()) if each.currency not in self.played]
        facts = LogFacts(rows=self.rows, currencies=currencies, voids=voids)
        # Days past the reader's limit are pooled under one label, and then only the months can tell.
        for name, form in _DATES.items():
            if (dates := self._labels[name] - {_UNDATED}) and all(map(form.fullmatch, dates)):
                facts.period, facts.undated = (min(dates), max(dates)), _UNDATED in self._labels[name]
                break
        return facts
