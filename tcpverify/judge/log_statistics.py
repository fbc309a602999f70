"""The tests of a round log that rest on chance: its return and its cards, judged as one family."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import isqrt

import msgspec
import numpy as np

from tcpverify.evidence.cards import CardCount, CardEvidence
from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import money, percent
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, lines_of, wager_label
from tcpverify.judge.cards import CardSample, record
from tcpverify.judge.checks.rtp import ACTUAL_RETURN
from tcpverify.judge.possible_rounds import lacks_dealer
from tcpverify.oracle.hands import Array, disjoint
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, on_six_cards, total
from tcpverify.result.live import LiveReturn, LiveWager, Split
from tcpverify.stats import decision
from tcpverify.stats.history import History
from tcpverify.stats.laws import Outcome
from tcpverify.stats.live_return import WagerReturn
from tcpverify.stats.live_return_law import CONFIDENCE, WagerLaw

_ROWS_AT_ONCE = 32_768  # so that the working arrays stay in the processor's cache
_LAW = "Chernoff bound from the exact law of each hand, two-sided"


@lru_cache(maxsize=4)
def _laws(spec_json: bytes) -> tuple[Game, list[WagerLaw]]:
    spec = msgspec.json.decode(spec_json, type=Spec)
    analysis = Analysis(Game.of(spec))
    return analysis.game, [WagerLaw(analysis, wager) for wager in spec.wagers]


class LogStatistics:
    def __init__(self, spec: Spec) -> None:
        game, laws = _laws(msgspec.json.encode(spec))
        self._returns = {law.wager: WagerReturn(law) for law in laws}
        self._cards, self._unsettled = CardSample("rounds", spec, game), Counter[str]()
        self._file, self._history, self._oldest_first = 0, History(), True
        self._hands = self._mispaid_mixed = 0

    def feed(self, hands: LoggedHands, usable: Array, due: dict[str, Array], shared: SharedRounds | None) -> None:
        """`usable` marks rows that are possible and settled, and `due` is what the rules pay on them, by line.

        Of each shared round, the first hand is chosen without regard to its cards. The others are tested by seat.
        """
        unsettled, sharing = _lost_by_decision(hands, usable), shared.sharing if shared else None
        for wager in self._returns:
            self._unsettled[wager] += int(np.count_nonzero(hands.deals.stake(wager)[unsettled] > 0))
        dealt = (usable | unsettled) & shared.first if shared else usable | unsettled
        if (
            shared
            and hands.seat is not None
            and len(later := np.flatnonzero((usable | unsettled) & ~shared.first & ~shared.repeated))
        ):
            self._cards.feed_later(LaterHands(_cards(hands, later, sharing), hands.seat[later]))
        self._hands += int(np.count_nonzero(usable))
        for start in range(0, len(hands), _ROWS_AT_ONCE):
            self._feed_cards(hands, _marked(dealt, start), sharing)
            rows = _marked(usable, start)
            self._feed_returns(hands, rows, {line: won[rows] for line, won in due.items()}, sharing)

    def _feed_cards(self, hands: LoggedHands, rows: Array | slice, sharing: Array | None) -> None:
        if not len(deals := hands.deals[rows]):
            return

        def part(column: Array | None) -> Array | None:
            return None if column is None else column[rows]

        rounds = PlayedRounds(
            cards=_cards(hands, rows, sharing),
            stakes=deals.stakes,
            folded=deals.folded,
            net=hands.net[rows],
            staked=np.maximum(sum(deals.stakes.T), 1),
            play_bets=deals.stake("ante") * ~deals.folded,
            hands=part(sharing),
            seat=part(hands.seat),
            account=part(hands.account),
            balance=part(hands.balance),
            in_order=hands.oldest_first,
        )
        self._oldest_first &= hands.oldest_first
        if hands.file != self._file:  # files may come in any order
            self._file, self._history = hands.file, History()
        self._cards.feed_play(rounds, self._history)

    def _feed_returns(
        self, hands: LoggedHands, rows: Array | slice, due: dict[str, Array], sharing: Array | None
    ) -> None:
        deals = hands.deals[rows]
        mispaid = _mispayments(deals, due, hands.net[rows], {lines: net[rows] for lines, net in hands.parts.items()})
        self._mispaid_mixed += sum(mispaid[None].tolist()) if None in mispaid else 0
        for wager, tally in self._returns.items():
            staked = deals.stake(wager) > 0
            if not staked.any():
                continue
            among = slice(None) if staked.all() else np.flatnonzero(staked)
            errors = mispaid[wager][among] if wager in mispaid else np.zeros(0, np.int64)
            wrong = np.flatnonzero(errors)
            tally.feed(
                Deals(deals.player[among], deals.dealer[among], np.empty((staked.sum(), 0)), deals.folded[among]),
                deals.stake(wager)[among].copy(),
                total(due, lines_of(wager))[among],
                (wrong, errors[wrong]),
                None if sharing is None else sharing[rows][among],
                {name: (codes[rows][among], labels) for name, (codes, labels) in hands.groups.items()},
            )

    def finish(self, evidence: Evidence) -> None:
        """Adds the tests of the cards and of the return to the evidence."""
        wagers = [self._wager(wager) for wager, tally in self._returns.items() if tally.hands]
        outcomes = self._cards.outcomes()
        tested = (wager for wager in wagers if not wager.untested)
        outcomes[ACTUAL_RETURN.id] = [test for wager in tested for test in _luck_tests(wager)]
        evidence.cards = CardEvidence([CardCount("rounds", self._cards.battery.rows)])
        record(evidence.cards, [self._cards], decision.FILE_RULE, {"rounds": outcomes})
        evidence.log.hands, evidence.log.oldest_first = self._hands, self._oldest_first
        live = LiveReturn(wagers=wagers, mispaid_mixed=self._mispaid_mixed, confidence=CONFIDENCE)
        evidence.log.live = live if wagers else None

    def _wager(self, name: str) -> LiveWager:
        wager, unsettled = self._returns[name].finish(), self._unsettled[name]
        # Fewer move the total by about a tenth of its standard deviation at most.
        if unsettled > isqrt(wager.overall.hands) // 10:
            wager.untested = (
                f"{unsettled:,} hands on {wager_label(name)} lack the dealer or a right Play bet, "
                "so the rest are not a fair sample."
            )
        return wager


def _cards(hands: LoggedHands, rows: Array | slice, sharing: Array | None) -> Array:
    deals = hands.deals[rows]
    cards = np.empty((len(deals), 6), np.uint8, order="F")
    cards[:, :3], cards[:, 3:] = hands.player[rows], hands.dealer[rows]
    if sharing is not None:
        # This dealer may be shown only because another seat held good cards.
        unforced = (deals.folded | (deals.stake("ante") == 0)) & ~on_six_cards(deals.stakes)
        cards[(sharing[rows] > 1) & unforced, 3:] = HIDDEN
    return cards


def _lost_by_decision(hands: LoggedHands, usable: Array) -> Array:
    """Marks the unusable rows whose flaw may follow from their cards, so that the rest are a biased sample."""
    if usable.all():
        return ~usable
    flawed, deals = lacks_dealer(hands), hands.deals
    if hands.play is not None:
        flawed |= hands.play != deals.stake("ante") * ~hands.folded
    sound = (deals.player >= 0) & (~hands.shown | (deals.dealer >= 0) & disjoint(deals.player, deals.dealer))
    return np.asarray(~usable & flawed & sound)


def _marked(marks: Array, start: int) -> Array | slice:
    block = slice(start, start + _ROWS_AT_ONCE)
    return block if marks[block].all() else start + np.flatnonzero(marks[block])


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


def _luck_tests(wager: LiveWager) -> Iterator[Outcome]:
    """A breakdown is one test, by its least likely part, so that many days do not blunt the rest of the family."""
    name = wager_label(wager.wager)
    yield _luck_test(f"{name} return", name, wager.overall, 1)
    for breakdown in wager.breakdowns:
        if len(splits := breakdown.splits) > 1:
            worst = min(splits, key=lambda split: split.p)
            where = f"{name}, for {breakdown.by} {worst.label},"
            yield _luck_test(f"{name} return by {breakdown.by}", where, worst, len(splits))


def _luck_test(name: str, where: str, split: Split, parts: int) -> Outcome:
    luck = Fraction(split.luck)
    expected = Fraction(split.designed) + Fraction(split.departures)
    detail = (
        f"the cards dealt on {where} return {percent(1 + (expected + luck) / split.staked)} over {split.hands:,} "
        f"hands, against {percent(1 + expected / split.staked)} expected with the decisions taken: "
        f"{money(round(abs(luck)))} to the {'players' if luck > 0 else 'house'}"
    )
    law = _LAW if parts == 1 else f"{_LAW}, times {parts} parts"
    return Outcome(name, law, float(100 * luck / split.staked), min(1.0, split.p * parts), detail)
