"""The `spec` area: a spec checked against itself, with no engine."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from msgspec.structs import replace

from tcpverify.game.cards import card_numbers, join_cards
from tcpverify.game.figures import money
from tcpverify.game.prizes import Prize
from tcpverify.game.spec import Example, Spec
from tcpverify.game.wagers import LINES, WAGER_OF, Bet, label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review
from tcpverify.oracle.endings import LOSE, TIE, WIN
from tcpverify.oracle.hands import HANDS, dealer_hands, hand_index
from tcpverify.oracle.latitude import latitude
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.oracle.stakes import stake_range
from tcpverify.result.model import Counterexample

_SHOWDOWN = (("a loss", LOSE), ("a tie", TIE), ("a win", WIN))


def _examples(check: Check, review: Review) -> Ruling:
    spec = review.evidence.spec
    # One reading must serve for every example: two that need opposite readings contradict each other.
    wrong, count = min(map(_wrong_examples, spec.readings()), key=len), len(spec.examples)
    detail = f"Worked examples that follow from the rules: {count - len(wrong)} of {count}."
    detail += f" {wrong[0].note}" if wrong else ""
    about = "+".join(f"{case.player} {case.decision or ''} {' '.join(case.bets)}" for case in wrong)
    return Ruling("fail" if wrong else "pass", detail, count, exhaustive=True, counterexamples=wrong, about=about)


def _wrong_examples(spec: Spec) -> list[Counterexample]:
    game = Game.of(spec)
    wrong = []
    for number, example in enumerate(spec.examples, 1):
        if found := _forbidden_bet(spec, example) or _wrong_amount(game, example):
            name = f" ({example.name})" if example.name else ""
            wrong.append(replace(found, note=f"Example {number}{name} {found.note}."))
    return wrong


def _case(example: Example, note: str) -> Counterexample:
    return Counterexample(
        player=example.player, dealer=example.dealer, bets=example.bets, decision=example.decision, note=note
    )


def _forbidden_bet(spec: Spec, example: Example) -> Counterexample | None:
    for wager, stake in example.bets.items():
        rule = spec.stake_rule(wager)
        if rule.needs and not example.bets.keys() & set(rule.needs):
            return _case(
                example, f"has no {' or '.join(map(label, rule.needs))}, which the rules require beside {label(wager)}"
            )
        if not rule.allows(stake):
            return _case(example, f"stakes {stake} on {label(wager)}, outside the spec's limits")
    return None


def _wrong_amount(game: Game, example: Example) -> Counterexample | None:
    """`expected` is what the rules give, and `actual` what the example says."""
    player = _index(example.player)
    dealers = np.array([_index(example.dealer)]) if example.dealer else dealer_hands(player)
    bet = Bet.of(example.bets, example.decision)
    deals, staked = Deals.on(np.full(len(dealers), player), dealers, bet), sum(bet.spots().values())
    won, room = game.settle(deals), latitude(game, deals, meter_is_stated=True)
    by_rules = won | {"net": total(won), "returned": total(won) + staked}
    allowed = {line: room.of((line,)) for line in LINES}
    allowed |= {"net": room.net, "returned": (room.net[0] + staked, room.net[1] + staked)}

    stated = {line: example.lines.get(line, 0) for line in LINES if example.lines}
    totals = {"net": example.net, "returned": example.returned}
    stated |= {key: amount for key, amount in totals.items() if amount is not None}
    # Under a cap on the hand, lines must add up to what it wins; or, beside a total, to what it won before the cap.
    held, of_lines = list(stated.items()), sum(example.lines.values())
    uncapped = (room.before_the_cap[0] <= of_lines) & (of_lines <= room.before_the_cap[1])
    if example.lines and not (stated.keys() & totals.keys() and uncapped.all()):
        held.append(("net", of_lines))
    for key, amount in held:
        for row in np.flatnonzero((amount < allowed[key][0]) | (allowed[key][1] < amount))[:1]:
            shown = [k for k in stated if stated[k] or by_rules[k][row] or k in example.lines]
            what = {"net": "the net win", "returned": "the total returned"}.get(key, label(key))
            return replace(
                _case(example, f"gives {amount} for {what}, but the rules give {by_rules[key][row]}"),
                dealer=example.dealer or join_cards(HANDS[dealers[row]].tolist()),
                expected={k: int(by_rules[k][row]) for k in shown},
                actual={k: stated[k] for k in shown},
            )
    return None


def _index(hand: str) -> int:
    return int(hand_index(np.array([card_numbers(hand)]))[0])


def _pay_tables(check: Check, review: Review) -> Ruling:
    spec = review.evidence.spec
    ante = Game.of(spec).tables["ante"].prizes[0]
    steps = [("ante", (worse, ante[low]), (better, ante[high])) for (worse, low), (better, high) in pairwise(_SHOWDOWN)]
    steps += [(table, *step) for table in spec.pays for step in _steps(spec, table)]
    wrong = {}
    for table, (worse, low), (better, high) in steps:
        if (where := _pays_less(spec, table, high, low)) is not None:
            prizes = [each.in_words(for_one=LINES[table].jackpot) for each in (high, low)]
            wrong[f"{table} {better}"] = (
                f"{label(table)} pays {prizes[0]} on {better} but {prizes[1]} on {worse}, a worse hand{where}."
            )
    detail = " ".join(wrong.values()) or "No line pays less than the one below it."
    return Ruling("fail" if wrong else "pass", detail, len(steps), exhaustive=True, about="+".join(wrong))


def _steps(spec: Spec, table: str) -> Iterator[tuple[tuple[str, Prize], tuple[str, Prize]]]:
    """Yields (worse, better). A line that singles out some hands of a category is held only against that category."""
    prizes, grading = spec.prizes(table), LINES[table].grading
    names = list(prizes)
    for place, name in enumerate(names, 1):
        whole = grading.paid_as(name, ())
        below = [each for each in names[place:] if each not in grading.part_of or grading.paid_as(each, ()) == whole]
        if below:
            yield (label(below[0]), prizes[below[0]]), (label(name), prizes[name])


def _pays_less(spec: Spec, table: str, better: Prize, worse: Prize) -> str | None:
    """Says where, if that needs saying. A fixed prize is tried at both limits, and the meter at its seed too."""
    least, top = stake_range(spec, WAGER_OF[table])
    for stake, meter in product((least, top or least), (spec.jackpot.meter or 0, spec.jackpot.seed)):
        if meter is not None and better.multiple(stake, meter) < worse.multiple(stake, meter):
            if better.meter or worse.meter:
                return f", with the meter at {money(meter)}"
            return "" if better.follows_the_stake == worse.follows_the_stake else f", at a stake of {money(stake)}"
    return None


EXAMPLES = Check(
    id="spec.examples",
    title="Worked examples",
    rule="Each worked example in the spec follows from the spec's own rules.",
    method="Each example is settled by the rules; one that names no dealer hand, against all 18,424.",
    applies=lambda evidence: bool(evidence.spec.examples),
    judge=_examples,
)
PAY_TABLES = Check(
    id="spec.pay-tables",
    title="Pay tables in order",
    rule="A better hand never pays less than a worse one.",
    method="Each pay line is compared with the one below it, as are the Ante's win, tie and loss. A line "
    "for some hands of a category, such as three aces, must only reach that category's. A fixed prize is compared at "
    "the least and the top stake, and the meter as stated and at its seed.",
    judge=_pay_tables,
)
CHECKS = (EXAMPLES, PAY_TABLES)
