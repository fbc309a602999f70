"""One wager's money in a round log, added up by stake, by group and as play goes on, in flat memory."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import ceil, floor

import numpy as np

from tcpverify.game.figures import fraction_text, money
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, Array
from tcpverify.oracle.settle import Deals
from tcpverify.result.live import Breakdown, LiveWager, Running, Split
from tcpverify.stats.live_return_design import Expected
from tcpverify.stats.live_return_law import WagerLaw
from tcpverify.stats.live_return_luck import HandClass, Luck, Lucks

MOST_LABELS = 400  # in one grouping; later ones are pooled
_MOST_LEVELS, _MOST_POINTS = 10, 128
_BANDS = 1024  # of stakes, sixteen to each doubling
_STAKED, _DUE, _MISPAID, _DEPARTURES = range(4)
_REAL = slice(4, 8)  # for a wager that is tested in a plainer game: what it was really due, and the parts of Expected
_OVER_CAP = 8  # has a row for each of the odds
_ALL = slice(None)
Entries = list[tuple[int, Array | slice, Array]]  # a row of a ledger, some hands, and their amounts


class _Ledger:
    """By label: sums of money, and the hands in each class of stake, sharing and play."""

    def __init__(self, labels: int, law: WagerLaw) -> None:
        self.money = np.zeros((_OVER_CAP + len(law.odds), labels), np.int64)
        self.hands = np.zeros((1, labels), np.int64)

    def add(self, labels: Array, classes: Array, class_count: int, entries: Entries, vast: bool) -> None:
        if class_count > len(self.hands):
            self.hands = np.pad(self.hands, ((0, class_count - len(self.hands)), (0, 0)))
        if vast:
            self.money = self.money.astype(object)
        np.add.at(self.hands.reshape(-1), classes * self.hands.shape[1] + labels, 1)
        for row, hands, amounts in entries:
            np.add.at(self.money[row], labels[hands], amounts.astype(self.money.dtype, copy=False))

    def merge_pairs(self) -> None:
        for table in (self.money, self.hands):
            table[:] = np.pad(table[:, ::2] + table[:, 1::2], ((0, 0), (0, table.shape[1] // 2)))


class WagerReturn:
    def __init__(self, law: WagerLaw) -> None:
        self.law, self.hands = law, 0
        self._by_stake, self._running, self._step = _Ledger(_BANDS, law), _Ledger(_MOST_POINTS, law), 1
        self._groups: dict[str, _Ledger] = {}
        self._labels: dict[str, Sequence[str]] = {}
        self._least, self._most = np.full(_BANDS, np.iinfo(np.int64).max), np.zeros(_BANDS, np.int64)
        self._class_of = np.zeros(0, np.intp)  # by (sharing * _BANDS + band) * 2 + boldness
        self._classes: list[int] = []
        self._reach = 0  # no sum is larger
        self._is_plain = True

    def feed(
        self,
        deals: Deals,
        stakes: Array,
        due: Array,
        mispaid: tuple[Array, Array],
        sharing: Array | None,
        groups: Mapping[str, tuple[Array, Sequence[str]]],
        real: tuple[Array, Expected] | None = None,
    ) -> None:
        """Takes hands with a stake on this wager. `mispaid` is some of their rows, and paid less due on those.

        `due` is by the law's game. If the real one differs, `real` is what the hands were due and expected in that.
        """
        law, count, top = self.law, len(stakes), int(stakes.max())
        # The exponent and first four bits of a float; only the choice of band rests on it.
        bands = (stakes.astype(np.float64).view(np.int64) >> 48) - (1023 << 4)
        np.minimum.at(self._least, bands, stakes)
        np.maximum.at(self._most, bands, stakes)

        self._reach += count * top * (max(law.odds) + 4) * DEALER_HANDS
        self._reach += len(mispaid[1]) * int(np.abs(mispaid[1]).max(initial=0))
        reals, self._is_plain = (real[0], *real[1]) if real else (), not real
        self._reach += sum(count * int(np.abs(each).max()) for each in reals)
        if vast := self._reach >= 2**63:
            stakes = stakes.astype(object)
        entries: Entries = [(_STAKED, _ALL, stakes), (_DUE, _ALL, due), (_MISPAID, *mispaid)]
        entries += [(row, _ALL, each) for row, each in enumerate(reals, _REAL.start)]
        departed, costs = law.departures(deals, stakes)
        entries.append((_DEPARTURES, departed, costs))
        keys = 2 * (bands + (_BANDS if sharing is None else _seats(sharing) * _BANDS))
        keys[departed] += ~deals.folded[departed]
        classes = self._classify(keys)
        for row, odds in enumerate(law.odds, _OVER_CAP):
            if law.cap is not None and odds * top > law.cap:
                entries.append((row, _ALL, odds * stakes - law.win(odds, stakes)))

        while self.hands + count > self._step * _MOST_POINTS:
            self._running.merge_pairs()
            self._step *= 2
        places = np.arange(self.hands, self.hands + count) >> (self._step.bit_length() - 1)
        ledgers = [(self._by_stake, bands), (self._running, places)]
        for name, (codes, self._labels[name]) in groups.items():
            if name not in self._groups:
                self._groups[name] = _Ledger(MOST_LABELS + 1, law)
            ledgers.append((self._groups[name], np.minimum(codes.astype(np.intp), MOST_LABELS)))
        for ledger, labels in ledgers:
            ledger.add(labels, classes, len(self._classes), entries, vast)
        self.hands += count

    def _classify(self, keys: Array) -> Array:
        if (short := int(keys.max()) + 1 - len(self._class_of)) > 0:
            self._class_of = np.pad(self._class_of, (0, short), constant_values=-1)
        classes = self._class_of.take(keys)
        if classes.min() < 0:
            new = np.flatnonzero(np.bincount(keys[classes < 0]))
            self._class_of[new] = len(self._classes) + np.arange(len(new))
            self._classes += new.tolist()
            classes = self._class_of.take(keys)
        return classes

    def finish(self) -> LiveWager:
        """Returns the wager's actual against designed return. Some hands must have been fed."""
        lucks = Lucks(self.law, [self._class(key) for key in self._classes])

        def split(label: str, ledger: _Ledger, among: Array | slice | list[int]) -> Split:
            hands = ledger.hands[:, among].sum(axis=1)
            sums = ledger.money[:, among].sum(axis=1).tolist()
            return self._split(label, int(hands.sum()), sums, lucks.of(hands))

        levels = [split(label, self._by_stake, bands) for label, bands in self._levels()]
        breakdowns = [Breakdown(by="stake", splits=levels)]
        for name, ledger in self._groups.items():
            labels = [*self._labels[name][:MOST_LABELS], "all others"]
            used = np.flatnonzero(ledger.hands.any(axis=0)).tolist()
            used.sort(key=lambda code: (code == MOST_LABELS, labels[code]))
            breakdowns.append(Breakdown(by=name, splits=[split(labels[code], ledger, [code]) for code in used]))
        overall = split("all hands", self._by_stake, _ALL)
        return LiveWager(wager=self.law.wager, overall=overall, breakdowns=breakdowns, running=self._points(lucks))

    def _class(self, key: int) -> HandClass:
        seats, band = divmod(key // 2, _BANDS)
        return HandClass(int(self._least[band]), int(self._most[band]), seats, bool(key % 2))

    def _split(self, label: str, hands: int, sums: list[int], allowed: Luck) -> Split:
        due, designed, departures, tested = self._parts(sums)
        luck, (low, high) = due - designed - departures, allowed.tolerance()
        return Split(
            label=label,
            hands=hands,
            staked=sums[_STAKED],
            actual=due + sums[_MISPAID],
            designed=fraction_text(designed),
            mispaid=sums[_MISPAID],
            departures=fraction_text(departures),
            luck=fraction_text(luck),
            luck_low=floor(luck - tested) + low,
            luck_high=ceil(luck - tested) + high,
            p=allowed.chance(tested),
        )

    def _parts(self, sums: list[int]) -> tuple[int, Fraction, Fraction, Fraction]:
        """What was due, the designed win and the departures; and the luck that is tested."""
        designed = self.law.designed(sums[_STAKED], sums[_OVER_CAP:])
        departures = Fraction(sums[_DEPARTURES], DEALER_HANDS)
        tested = sums[_DUE] - designed - departures
        if self._is_plain:
            return sums[_DUE], designed, departures, tested
        due, whole, rest, departed = sums[_REAL]
        return due, whole + Fraction(rest, DEAL_COUNT), Fraction(departed, DEALER_HANDS), tested

    def _levels(self) -> list[tuple[str, Array]]:
        bands = pools = np.flatnonzero(self._most)
        while len(np.unique(pools)) > _MOST_LEVELS:
            pools = pools // 2
        levels = []
        for pool in np.unique(pools):
            among = bands[pools == pool]
            least, most = int(self._least[among[0]]), int(self._most[among[-1]])
            levels.append((money(least) if least == most else f"{money(least)} to {money(most)}", among))
        return levels

    def _points(self, lucks: Lucks) -> list[Running]:
        used, points = -(-self.hands // self._step), []
        so_far = (table[:, :used].cumsum(axis=1).T for table in (self._running.hands, self._running.money))
        for hands, totals in zip(*so_far, strict=True):
            sums = totals.tolist()
            (due, *_, tested), (low, high) = self._parts(sums), lucks.of(hands).tolerance()
            low, high, actual = floor(due - tested) + low, ceil(due - tested) + high, due + sums[_MISPAID]
            points.append(Running(hands=int(hands.sum()), staked=sums[_STAKED], actual=actual, low=low, high=high))
        return points


def _seats(sharing: Array) -> Array:
    """Returns the hands in each row's round, at most one deck's 16: a larger round is damaged, and a finding."""
    return np.clip(sharing, 1, 16).astype(np.intp)
