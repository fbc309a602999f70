"""The one place where a hand or a settlement is held against the oracle.

A row's faults are its marks: a bit for each line that is wrong, in the order of LINES, and those named here.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tcpverify.evidence.observations import MISSING, WALLET, HandAnswers, Observations, Purpose, Settlements, Source
from tcpverify.game.cards import HIDDEN, join_cards
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, JACKPOT_WAGER, LINES, MOST_LINES, WAGER_OF, label
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import has_latitude, latitude, wins_an_unknown_meter
from tcpverify.oracle.ranking import MINI_ROYAL, STRAIGHT_FLUSH
from tcpverify.oracle.settle import Game, total
from tcpverify.result.model import Counterexample

EVERY_LINE = (1 << MOST_LINES) - 1
SUM = 1 << MOST_LINES  # an amount that covers several lines, such as the wallet
HAND = SUM << 1  # the answer about a hand
# A diagnosis adds these.
ORDER = SUM << 2  # the wrong hand won, or hands did or did not tie
STAKE = SUM << 3  # the amount is out of proportion to its stake
TOGETHER = SUM << 4  # it depends on the other wagers
WAVERS = SUM << 5
FRACTION = SUM << 6
NO_ANSWER = SUM << 7
ANY_LINE = SUM << 8  # only a sum is known, so any line may be the wrong one
ANY_BET = SUM << 9  # the same cards could not be tried on another bet
QUALIFYING = SUM << 10  # the dealer did or did not qualify, or the hand was paid wrongly for that
EVERY_MARK = 2**32 - 1


def marks_of(lines: Iterable[str]) -> int:
    return sum(1 << list(LINES).index(line) for line in lines)


SHOWDOWN = marks_of(("ante", "play"))


def wrong(seen: Observations, game: Game, due: dict[str, Array] | None = None) -> Array:
    """The marks of each answered row; 0 if it is what the game gives. `due` saves settling the rows again."""
    if not isinstance(seen, Settlements):
        assert isinstance(seen, HandAnswers)
        right = expected(seen, game)
        royal_unnamed = (seen.source is Source.CLASSIFY) & (right == MINI_ROYAL) & (seen.value == STRAIGHT_FLUSH)
        allowed = (seen.value == right) | royal_unnamed
        return np.asarray((seen.answered & ~allowed) * np.uint32(HAND))
    due, marks = due or game.settle(seen.deals), np.zeros(len(seen), np.uint32)
    for column, paid in seen.paid.items():
        owed = total(due, column.lines)
        if column.wallet:
            error = game.wallet_error(seen.deals)
            rows = np.flatnonzero(paid != seen.by_round(owed + error))
            if len(rows) and len(seen.paid) > 1:  # a wallet that follows wrong figures is not a second fault
                shown = seen.by_round(seen.shown == MISSING) == 0
                rows = rows[~(shown & (paid == seen.by_round(seen.shown + error)))[rows]]
        else:
            rows = np.flatnonzero(paid != owed)
            if len(rows) and not column.lines:  # nor is a total that does
                rows = rows[(paid != seen.sum_of_lines)[rows]]
        marks[rows[paid[rows] != MISSING]] |= np.uint32(marks_of(column.lines) if len(column.lines) == 1 else SUM)
    if marks.any() and has_latitude(game, meter_is_stated=seen.source.chosen):
        rows = np.flatnonzero(seen.by_round(marks > 0))
        marks[rows] = _beyond_the_latitude(seen[rows], game, marks[rows])
    return np.asarray(marks * seen.answered)


def _beyond_the_latitude(seen: Settlements, game: Game, marks: Array) -> Array:
    """The marks again, for whole rounds, where the rules allow more than one amount.

    Lines may show what was won before a cap on the hand, if the wallet shows the cap.
    """
    room, found = latitude(game, seen.deals, meter_is_stated=seen.source.chosen), np.zeros_like(marks)
    wallet, shown, given = seen.amounts(WALLET), seen.shown, seen.shown != MISSING

    def within(amounts: Array, least: Array, most: Array) -> Array:
        return np.asarray((amounts == MISSING) | (least <= amounts) & (amounts <= most))

    for column, paid in seen.paid.items():
        if column.lines:
            mark = marks_of(column.lines) if len(column.lines) == 1 else SUM
            found |= ~within(paid, *room.of(column.lines)) * np.uint32(mark)
    uncut = (wallet != MISSING) & room.cut & within(shown, *room.before_the_cap)
    adds_up = within(seen.sum_of_lines, shown, shown) | within(seen.sum_of_lines, *room.before_the_cap) & room.cut
    found |= ((found == 0) & ~((within(shown, *room.net) | uncut) & adds_up)) * np.uint32(SUM)
    error = game.wallet_error(seen.deals)
    # The wallet must follow what is shown; where that is not the last word, the rules.
    by_the_rules = ~given | uncut & (found == 0)
    least, most = (seen.by_round(np.where(by_the_rules, bound, shown) + error) for bound in room.net)
    by_rules = within(wallet, *(seen.by_round(bound + error) for bound in room.net)) & (seen.by_round(found > 0) > 0)
    found |= ~(within(wallet, least, most) | by_rules) * np.uint32(SUM)
    is_open = np.any([room.least[line] != room.most[line] for line in LINES], axis=0)
    return np.where(seen.by_round(is_open) > 0, found, marks)


def at_fault(seen: Observations, game: Game) -> Array:
    """Marks the rows that are wrong, or on which the engine threw, stopped or gave what cannot be paid."""
    return np.asarray((wrong(seen, game) > 0) | seen.failed)


def expected(seen: Observations, game: Game) -> Array:
    """The right value of each answer about a hand."""
    if seen.source is Source.CLASSIFY:
        return np.asarray(game.category[seen.deals.player_kind])
    return game.qualifies[seen.deals.dealer_kind] if seen.source is Source.QUALIFIES else game.order(seen.deals)


def reading_of(spec: Spec, observed: Iterable[Observations]) -> Spec:
    """The spec with each `unstated` rule set to the behaviour that was seen, for every source alike.

    The first source to tell the readings apart decides, by the fewest wrong amounts. A rule on which no row bears
    stays `unstated`.
    """
    order = list(Source)
    folds = [
        seen[np.flatnonzero(seen.by_round(seen.folded))]
        for seen in sorted(observed, key=lambda seen: order.index(seen.source))
        if spec.unstated and isinstance(seen, Settlements) and seen.folded.any()
    ]
    readings = spec.readings()
    marks = [[wrong(seen, Game.of(reading)) for seen in folds] for reading in readings]
    weights = [seen.weight.astype(np.int64) for seen in folds]
    misses = [[int(np.bitwise_count(m) @ w) for m, w in zip(each, weights, strict=True)] for each in marks]
    best = misses.index(min(misses))
    alike = [r for r, each in zip(readings, marks, strict=True) if all(map(np.array_equal, each, marks[best]))]
    fates = {line: {reading.on_fold(line) for reading in alike} for line in spec.unstated}
    return spec.reading({line: fate.pop() for line, fate in fates.items() if len(fate) == 1})


def counterexample(seen: Observations, row: int, game: Game, note: str = "") -> Counterexample:
    """One row, with what the game gives beside what was answered."""
    case, origin, bet = seen[row : row + 1], seen.origin[row], seen.bet(row)
    one_hand = seen.source is Source.CLASSIFY or seen.dealer[row, 0] == HIDDEN
    example = Counterexample(
        op=seen.source.op,
        player=None if seen.source is Source.QUALIFIES else join_cards(seen.player[row]),
        dealer=None if one_hand else join_cards(seen.dealer[row]),
        bets=bet.stakes,
        decision=bet.decision,
        meter=bet.meter,
        note=f"{'Found and shrunk by Hypothesis.' * (seen.purpose[row].item() == Purpose.SHRUNK)} {note}".strip(),
        unpayable=origin.unpayable,
        actions=list(origin.actions),
    )
    if isinstance(case, HandAnswers):
        example.expected, example.actual = (_said(seen.source, int(v[0])) for v in (expected(case, game), case.value))
    elif isinstance(seen, Settlements) and isinstance(case, Settlements):
        due = game.settle(case.deals)
        owed, due = int(total(due)[0]), _as_near_as_allowed(case, game, due, example)
        example.expected = {line: int(due[line][0]) for line in LINES if WAGER_OF[line] in bet.stakes}
        given = {line: int(won) for line in LINES if case.itemised[0] and (won := case.line(line)[0]) != MISSING}
        example.actual = {line: won for line, won in given.items() if won or line in example.expected}
        if parts := _by_spot(case):
            example.expected = {"+".join(lines): int(total(due, lines)[0]) for lines in parts}
            example.actual = {"+".join(lines): won for lines, won in parts.items()}
        if (wallet := int(case.amounts(WALLET)[0])) != MISSING:
            example.expected["net"], example.actual["net"] = owed, wallet
        if seen.opens_round is not None:
            _describe_round(example, seen, row, game)
        if seen.source is not Source.LOG and seen.by_round(unknown_jackpots(seen, game))[row]:
            example.expected |= dict.fromkeys({JACKPOT_WAGER, "net"} & example.expected.keys())
            example.note = f"{example.note} What the meter held is not certain, so no figure is given for it.".strip()
    if origin.error:
        example.actual = {"error": origin.error}
    return example


def unknown_jackpots(seen: Settlements, game: Game) -> Array:
    """Marks the dealt hands that win a meter of unknown size, for which no figure can be given as due."""
    return np.asarray(wins_an_unknown_meter(game, seen.deals) & (not seen.source.chosen))


def _as_near_as_allowed(
    case: Settlements, game: Game, due: dict[str, Array], example: Counterexample
) -> dict[str, Array]:
    """What is due on each line of one row, where a cap on the hand may be shared as the engine shared it."""
    room = latitude(game, case.deals, meter_is_stated=True)
    if not (case.itemised[0] and room.cut[0]):
        return due
    given, owed = money(int(case.sum_of_lines[0])), money(int(total(due)[0]))
    if given != owed:
        example.note = (
            f"{example.note} The lines come to {given}; under the cap on the hand, {owed} is due in all.".strip()
        )
    if case.sum_of_lines[0] == room.before_the_cap[1][0]:  # nothing was shared
        return due
    paid = {line: np.where(case.line(line) == MISSING, due[line], case.line(line)) for line in LINES}
    return {line: np.clip(paid[line], room.least[line], room.most[line]) for line in LINES}


def _by_spot(case: Settlements) -> dict[tuple[str, ...], int]:
    """The amounts of one row, if an engine gave several of its lines as one."""
    given = {column.lines: int(won[0]) for column, won in case.paid.items() if column.lines and won[0] != MISSING}
    shown = {lines: won for lines, won in given.items() if won or case.deals.stake(lines[0])[0]}
    return shown if case.source is not Source.LOG and any(len(lines) > 1 for lines in given) else {}


def _describe_round(example: Counterexample, seen: Settlements, row: int, game: Game) -> None:
    """Turns the example of one seat into that of its whole round."""
    hands = seen[np.flatnonzero(seen.by_round(np.arange(len(seen)) == row))]
    due, unknown = game.settle(hands.deals), unknown_jackpots(hands, game)
    example.player, example.bets, example.decision = None, {}, None
    example.expected, example.actual = {"net": int(total(due).sum())}, {"net": example.actual["net"]}
    for seat, shown in enumerate(hands.shown.tolist()):
        amounts = {n: money(int(due[n][seat])) for n in LINES if hands.deals.stake(n)[seat]}
        amounts |= {JACKPOT_WAGER: "the meter"} if unknown[seat] else {}
        lines = ", ".join(f"{label(line)} {amount}" for line, amount in amounts.items())
        instead = "" if shown in (MISSING, total(due)[seat]) else f", and is shown {money(shown)} in all"
        example.note = f"{example.note} {join_cards(hands.player[seat])} is due {lines}{instead}.".strip()


def _said(source: Source, value: int) -> dict[str, Any]:
    if source is Source.CLASSIFY:
        return {"category": CATEGORIES[value]}
    return {"qualifies": bool(value)} if source is Source.QUALIFIES else {"comparison": value}
