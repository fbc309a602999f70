"""A log's actual against designed return, for each currency by itself, and the tests of its luck."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isqrt

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.figures import Unit, amounts_in, counted, fraction_text, listed, money, money_in_words, percent
from tcpverify.game.wagers import LINES, WAGER_OF, WAGERS, lines_of, wager_label
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import unknown_meter
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.result.live import LiveReturn, LiveWager, Split, Turnover
from tcpverify.stats.laws import Outcome
from tcpverify.stats.live_return import WagerReturn
from tcpverify.stats.live_return_design import Design, is_plain, keeps_amounts
from tcpverify.stats.live_return_law import CONFIDENCE, LAW, WagerLaw

_MOST_SPLITS = 15_000  # in a result, which must stay small enough to be read back


class _Book:
    """The hands of one currency."""

    def __init__(self, analysis: Analysis, laws: Sequence[WagerLaw]) -> None:
        self._game, self._returns = analysis.game, {law.wager: WagerReturn(law) for law in laws}
        self._designs = {wager: Design(analysis, wager) for wager in self._returns if not is_plain(self._game, wager)}
        self.unsettled, self._without_meter = Counter[str](), Counter[str]()
        self.hands = self.mispaid_mixed = self._play_bets = 0

    def feed(self, hands: LoggedHands, rows: Array | slice, due: dict[str, Array], shared: SharedRounds | None) -> None:
        deals = hands.deals[rows]
        sharing, rivals = (shared.sharing, shared.rivals) if shared else (None, None)
        self.hands += len(deals)
        mispaid = _mispayments(deals, due, hands.net[rows], {lines: net[rows] for lines, net in hands.parts.items()})
        self.mispaid_mixed += sum(mispaid[None].tolist()) if None in mispaid else 0
        for wager, tally in self._returns.items():
            staked = deals.stake(wager) > 0
            if not staked.any():
                continue
            among = slice(None) if staked.all() else np.flatnonzero(staked)
            errors = mispaid[wager][among] if wager in mispaid else np.zeros(0, np.int64)
            wrong, stakes, folded = np.flatnonzero(errors), deals.stake(wager)[among].copy(), deals.folded[among]
            self._play_bets += int(stakes @ ~folded) if wager == "ante" else 0
            won, real = total(due, lines_of(wager))[among], None
            if design := self._designs.get(wager):
                own = deals[among]
                real = won, design.expected(own, None if rivals is None else rivals[rows][among])
                won = total(tally.law.game.settle(own), lines_of(wager))
                self._without_meter[wager] += int(np.count_nonzero(unknown_meter(own)))
            tally.feed(
                Deals(deals.player[among], deals.dealer[among], np.empty((len(stakes), 0)), folded),
                stakes,
                won,
                (wrong, errors[wrong]),
                None if sharing is None else sharing[rows][among],
                {name: (codes[rows][among], labels) for name, (codes, labels) in hands.groups.items()},
                real,
            )

    def wagers(self, unit: Unit) -> Iterator[LiveWager]:
        for name, tally in self._returns.items():
            if not tally.hands:
                continue
            with amounts_in(Unit(places=unit.places)):  # for the labels of its stakes
                wager = tally.finish()
                wager.caveats = list(_caveats(self._game, name, self._without_meter[name]))
            wager.currency = unit
            # Fewer move the total by about a tenth of its standard deviation at most.
            if self.unsettled[name] > isqrt(wager.overall.hands) // 10:
                wager.untested = (
                    f"{self.unsettled[name]:,} hands on {wager.name} lack the dealer or a right Play bet, "
                    "so the rest are not a fair sample."
                )
            yield wager

    def turnover(self, unit: Unit, splits: Sequence[Split]) -> Turnover:
        staked = self._play_bets + sum(split.staked for split in splits)
        designed, departures, luck = (
            fraction_text(sum((Fraction(getattr(split, part)) for split in splits), Fraction(0)))
            for part in ("designed", "departures", "luck")
        )
        return Turnover(
            currency=unit,
            hands=self.hands,
            staked=staked,
            wins=staked + sum(split.actual for split in splits) + self.mispaid_mixed,
            designed=designed,
            luck=luck,
            departures=departures,
            mispaid=sum(split.mispaid for split in splits) + self.mispaid_mixed,
            mispaid_mixed=self.mispaid_mixed,
        )


class LogReturns:
    def __init__(self, analysis: Analysis, laws: Sequence[WagerLaw]) -> None:
        self._wagers = [law.wager for law in laws]
        self._books: dict[Unit, _Book] = defaultdict(lambda: _Book(analysis, laws))

    def feed(self, hands: LoggedHands, rows: Array | slice, due: dict[str, Array], shared: SharedRounds | None) -> None:
        """Takes some settled rows. `due` and `shared` are of every row."""
        for unit, own in hands.by_currency(rows):
            self._books[unit].feed(hands, own, {line: won[own] for line, won in due.items()}, shared)

    def miss(self, hands: LoggedHands, rows: Array) -> None:
        """Counts rows that were lost for a reason that may follow from their cards."""
        for unit, own in hands.by_currency(rows):
            for wager in self._wagers:
                self._books[unit].unsettled[wager] += int(np.count_nonzero(hands.deals.stake(wager)[own] > 0))

    def finish(self) -> tuple[LiveReturn | None, list[Outcome]]:
        """The returns, with the currency most played first, and the tests of their luck."""
        live = LiveReturn(wagers=[], mispaid_mixed=0, confidence=CONFIDENCE)
        for unit, book in sorted(self._books.items(), key=lambda item: (-item[1].hands, item[0].code)):
            if wagers := list(book.wagers(unit)):
                live.wagers += wagers
                live.totals.append(book.turnover(unit, [wager.overall for wager in wagers]))
        if len(live.totals) == 1:
            live.mispaid_mixed = live.totals[0].mispaid_mixed
        tested = [wager for wager in live.wagers if not wager.untested]
        tests = [test for name in self._wagers for test in _luck_tests([w for w in tested if w.wager == name])]
        _trim(live)
        return live if live.wagers else None, tests


def _caveats(game: Game, wager: str, without_meter: int) -> Iterator[str]:
    lines, jackpot = lines_of(wager), LINES[wager].jackpot
    prizes = [(prize, keeps_amounts(game, line)) for line in lines for prize in game.tables[line].prizes.flat]
    outside = {
        "the meter": any(prize.meter and not kept for prize, kept in prizes),
        "fixed prizes": any(prize.amount and not kept for prize, kept in prizes),
        "envy": jackpot and game.jackpot.envy,
        "the fractions in its odds": any(game.tables[line].has_fractions for line in lines),
        "the cap on the hand": game.hand_cap and not jackpot,
    }
    if left_out := [words for words in outside if outside[words]]:
        yield f"The test of luck leaves out {listed(left_out)}, whose luck moves the tolerance by as much."
    if without_meter and any(prize.meter for prize, _ in prizes):
        yield (
            f"The log gives no meter for {counted(without_meter, 'hand')}, so their expectation is not known. "
            f"The designed return takes the spec's meter of {money(game.jackpot.meter)}."
        )
    if game.hand_cap and not WAGERS[wager].by_ranking:
        yield "The designed return gives it the whole cap on the hand, so is too high where other wins share that."


def _mispayments(
    deals: Deals, due: dict[str, Array], net: Array, parts: dict[tuple[str, ...], Array]
) -> dict[str | None, Array]:
    """Paid less due on each row, by wager; under None where it could be any of several."""
    rest = tuple(line for line in LINES if not any(line in lines for lines in parts))
    errors = [(lines, paid - total(due, lines)) for lines, paid in parts.items()]
    errors.append((rest or tuple(LINES), net - total(due) - sum(error for _, error in errors)))
    found: dict[str | None, Array] = {}
    for lines, error in (each for each in errors if each[1].any()):
        staked = {WAGER_OF[line]: deals.stake(line) > 0 for line in lines}
        sole = np.sum(list(staked.values()), axis=0) == 1
        for owner, own in (*((wager, placed & sole) for wager, placed in staked.items()), (None, ~sole)):
            found[owner] = found.get(owner, 0) + error * own
    return found


def _luck_tests(in_each_currency: Sequence[LiveWager]) -> Iterator[Outcome]:
    """One test for a wager and one for each breakdown, by its least likely part in any currency.

    So many days or currencies do not blunt the rest of the family.
    """
    parts: dict[str | None, list[tuple[LiveWager, Split]]] = defaultdict(list)
    for wager in in_each_currency:
        parts[None].append((wager, wager.overall))
        for breakdown in (each for each in wager.breakdowns if len(each.splits) > 1):
            parts[breakdown.by] += [(wager, split) for split in breakdown.splits]
    for by, among in parts.items():
        wager, worst = min(among, key=lambda part: part[1].likeliness)
        name, where = f"{wager_label(wager.wager)} return", wager.name
        if by is not None:
            name, where = f"{name} by {by}", f"{where}, for {by} {worst.label},"
        yield _luck_test(name, where, worst, wager.currency, len(among))


def _luck_test(name: str, where: str, split: Split, unit: Unit, parts: int) -> Outcome:
    luck = Fraction(split.luck)
    expected = Fraction(split.designed) + Fraction(split.departures)
    detail = (
        f"the cards dealt on {where} return {percent(1 + (expected + luck) / split.staked)} over {split.hands:,} "
        f"hands, against {percent(1 + expected / split.staked)} expected with the decisions taken: "
        f"{money_in_words({unit: round(abs(luck))})} to the {'players' if luck > 0 else 'house'}"
    )
    law = LAW if parts == 1 else f"{LAW}, times {parts} parts"
    return Outcome(name, law, float(100 * luck / split.staked), min(1.0, split.p * parts), detail)


def _trim(live: LiveReturn) -> None:
    """Keeps only the least likely parts of long breakdowns, where many currencies would make too many."""
    breakdowns = [breakdown for wager in live.wagers for breakdown in wager.breakdowns]
    if sum(len(breakdown.splits) for breakdown in breakdowns) > _MOST_SPLITS:
        most = max(2, _MOST_SPLITS // len(breakdowns))
        for breakdown in (each for each in breakdowns if len(each.splits) > most):
            breakdown.omitted = len(breakdown.splits) - most
            breakdown.splits = sorted(breakdown.splits, key=lambda split: split.likeliness)[:most]
