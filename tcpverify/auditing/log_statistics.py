"""The tests of a round log that rest on chance: its return and its cards, judged as one family."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import isqrt

import msgspec
import numpy as np

from tcpverify.auditing.file_rule import doubts, file_result, too_few_dealers
from tcpverify.auditing.verdict import Record
from tcpverify.checks import shuffle_checks
from tcpverify.checks.live_return import ACTUAL_RETURN
from tcpverify.game.cards import HIDDEN
from tcpverify.game.figures import money, percent
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES, WAGERS, wager_label
from tcpverify.oracle.hands import Array, disjoint
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import STAKE_OF_LINE, Game
from tcpverify.result.live import LiveReturn, LiveWager, Split
from tcpverify.result.model import CheckResult
from tcpverify.result.shuffle import Attempt
from tcpverify.sources.logs.hands import LoggedHands
from tcpverify.stats import decision
from tcpverify.stats.batteries import BlindBattery
from tcpverify.stats.dependence import Dependence
from tcpverify.stats.laws import Outcome
from tcpverify.stats.live_return import WagerReturn
from tcpverify.stats.live_return_law import CONFIDENCE, WagerLaw
from tcpverify.stats.sensitivity import shuffle_evidence

_CARD_CHECKS = (
    shuffle_checks.DUPLICATES,
    shuffle_checks.CARD_POSITION,
    shuffle_checks.DEALT_HANDS,
    shuffle_checks.INDEPENDENCE,
)
_ROWS_AT_ONCE = 32_768  # so that the working arrays stay in the processor's cache
_MIXED = len(WAGERS)
_LAW = "Chernoff bound from the exact law of each hand, two-sided"


@lru_cache(maxsize=4)
def _laws(spec_json: bytes) -> list[WagerLaw]:
    spec = msgspec.json.decode(spec_json, type=Spec)
    analysis = Analysis(Game.of(spec))
    return [WagerLaw(analysis, wager) for wager in spec.wagers]


class LogStatistics:
    def __init__(self, spec: Spec) -> None:
        self._returns = {WAGERS.index(law.wager): WagerReturn(law) for law in _laws(msgspec.json.encode(spec))}
        self._battery, self._dependence = BlindBattery(), Dependence()
        self._low_stake: int | None = None
        self._hands = self._mispaid_mixed = 0
        self._unsettled = np.zeros(len(WAGERS), np.int64)

    def feed(self, hands: LoggedHands, usable: Array, due: Array, sharing: Array | None, first: Array | None) -> None:
        """`usable` marks rows that are possible and settled, and `due` is what the rules pay on them, by LINES.

        `sharing` is the number of hands in each row's round, and `first` marks one hand of each round, chosen
        without regard to its cards. Both are None if every round has one hand.
        """
        unsettled, dealt = _lost_by_decision(hands, np.flatnonzero(~usable)), usable.copy()
        self._unsettled += (hands.stakes[unsettled] > 0).sum(axis=0)
        dealt[unsettled] = True
        if first is not None:
            dealt &= first
        self._hands += int(np.count_nonzero(usable))
        for start in range(0, len(hands), _ROWS_AT_ONCE):
            self._feed_cards(hands, _marked(dealt, start), sharing)
            self._feed_returns(hands, _marked(usable, start), due, sharing)

    def _feed_cards(self, hands: LoggedHands, rows: Array | slice, sharing: Array | None) -> None:
        stakes = hands.stakes[rows]
        if not len(stakes):
            return
        cards = np.empty((len(stakes), 6), np.uint8, order="F")
        cards[:, :3], cards[:, 3:] = hands.player[rows], hands.dealer[rows]
        if sharing is not None:
            # This dealer may be shown only because another seat held good cards.
            cards[(sharing[rows] > 1) & (hands.folded[rows] | (stakes[:, 0] == 0)), 3:] = HIDDEN
        staked = stakes[:, 0] + stakes[:, 1] + stakes[:, 2] + stakes[:, 3]
        if self._low_stake is None:
            median = int(np.sort(staked)[len(staked) // 2])
            self._low_stake = median - int((staked < median).sum() > (staked > median).sum())
        self._battery.feed(cards)
        self._dependence.feed(cards, staked > self._low_stake)

    def _feed_returns(self, hands: LoggedHands, rows: Array | slice, due: Array, sharing: Array | None) -> None:
        stakes, due = hands.stakes[rows], due[rows]
        mispaid = _mispayments(stakes, due, hands.net[rows], {lines: net[rows] for lines, net in hands.parts.items()})
        self._mispaid_mixed += sum(mispaid[_MIXED].tolist()) if _MIXED in mispaid else 0
        for column, tally in self._returns.items():
            staked = stakes[:, column] > 0
            if not staked.any():
                continue
            among = slice(None) if staked.all() else np.flatnonzero(staked)
            errors = mispaid[column][among] if column in mispaid else np.zeros(0, np.int64)
            wrong = np.flatnonzero(errors)
            tally.feed(
                hands.deals.player[rows][among],
                hands.folded[rows][among],
                stakes[:, column][among].copy(),
                _total(due, [line for line in LINES if STAKE_OF_LINE[line] == column])[among],
                (wrong, errors[wrong]),
                None if sharing is None else sharing[rows][among],
                {name: (codes[rows][among], labels) for name, (codes, labels) in hands.groups.items()},
            )

    def finish(self, record: Record) -> None:
        wagers = [self._wager(column) for column, tally in self._returns.items() if tally.hands]
        outcomes = self._battery.finish() | self._dependence.finish()
        outcomes[ACTUAL_RETURN.id] = [test for wager in wagers if not wager.untested for test in _luck_tests(wager)]
        attempt = decision.judge({"rounds": outcomes}, {"rounds": self._battery.rows}, decision.ALARM)
        record.checks += self._checks(attempt, wagers)
        record.problems += doubts(attempt)
        if wagers:
            record.fields["live"] = LiveReturn(wagers=wagers, mispaid_mixed=self._mispaid_mixed, confidence=CONFIDENCE)
        if attempt.statistics:
            record.fields["shuffle"] = shuffle_evidence(
                [attempt], {"rounds": self._battery}, decision.FILE_DECISION_RULE, decision.FILE_FAILURE
            )

    def _wager(self, column: int) -> LiveWager:
        wager, unsettled = self._returns[column].finish(), int(self._unsettled[column])
        # Fewer move the total by about a tenth of its standard deviation at most.
        if unsettled > isqrt(wager.overall.hands) // 10:
            wager.untested = (
                f"{unsettled:,} hands on {wager_label(wager.wager)} lack the dealer or a right Play bet, "
                "so the rest are not a fair sample."
            )
        return wager

    def _checks(self, attempt: Attempt, wagers: list[LiveWager]) -> Iterator[CheckResult]:
        rounds, least = self._battery.rows, decision.LEAST_SAMPLE
        few = f"Sound rounds in the log: {rounds:,}. {least:,} are needed." if rounds < least else ""
        yield file_result(
            ACTUAL_RETURN, attempt, self._hands, few or " ".join(filter(None, (w.untested for w in wagers)))
        )

        no_dealers = too_few_dealers(self._battery.shown)
        dealer_matters = any(wager.wager != "pair_plus" for wager in wagers)
        for check in _CARD_CHECKS:
            if check is shuffle_checks.DUPLICATES and no_dealers and not dealer_matters and not few:
                result = file_result(check, attempt, rounds, "It needs the dealer's cards, and no wager rests on them.")
                yield msgspec.structs.replace(result, required=False)
            else:
                yield file_result(check, attempt, rounds, few or (no_dealers if dealer_matters else ""))

        check = shuffle_checks.STAKES_AND_DECISIONS
        compared = any(statistic.check == check.id for statistic in attempt.statistics)
        result = file_result(check, attempt, rounds, few or ("" if compared else "The stakes vary too little."))
        if result.status == "pass":
            result.detail = "Only stakes were compared: in real play the decision rightly depends on the cards."
        yield result


def _lost_by_decision(hands: LoggedHands, rows: Array) -> Array:
    """Of some unusable rows, those whose flaw may follow from their cards, so that the rest are a biased sample."""
    ante, shown = hands.stakes[rows, 0] * ~hands.folded[rows], hands.shown[rows]
    flawed = ~shown & ((ante > 0) | (hands.stakes[rows, 2:] > 0).any(axis=1))
    if hands.play is not None:
        flawed |= hands.play[rows] != ante
    player, dealer = hands.deals.player[rows], hands.deals.dealer[rows]
    sound = (player >= 0) & (~shown | (dealer >= 0) & disjoint(player, dealer))
    return np.asarray(rows[flawed & sound])


def _marked(marks: Array, start: int) -> Array | slice:
    block = slice(start, start + _ROWS_AT_ONCE)
    return block if marks[block].all() else start + np.flatnonzero(marks[block])


def _total(due: Array, lines: list[str] | tuple[str, ...]) -> Array:
    total = np.zeros(len(due), np.int64)
    for line in lines:
        total += due[:, LINES.index(line)]
    return total


def _mispayments(stakes: Array, due: Array, net: Array, parts: dict[tuple[str, ...], Array]) -> dict[int, Array]:
    """Paid less due on each row, by the place of the wager, or under _MIXED where it could be any of several."""
    rest = tuple(line for line in LINES if not any(line in lines for lines in parts))
    errors = [(lines, paid - _total(due, lines)) for lines, paid in parts.items()]
    errors.append((rest or LINES, net - _total(due, LINES) - sum(error for _, error in errors)))
    found: dict[int, Array] = {}
    for lines, error in errors:
        if len(rows := np.flatnonzero(error)):
            columns = np.unique([STAKE_OF_LINE[line] for line in lines])
            staked = stakes[rows][:, columns] > 0
            owners = np.where(staked.sum(axis=1) == 1, columns[staked.argmax(axis=1)], _MIXED)
            for owner in np.unique(owners).tolist():
                own = rows[owners == owner]
                found.setdefault(owner, np.zeros(len(net), np.int64))[own] += error[own]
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
