"""The `spec` area: a spec checked against itself, with no engine."""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from tcpverify.game.cards import card_numbers, join_cards
from tcpverify.game.prizes import Prize
from tcpverify.game.spec import Example, Spec
from tcpverify.game.wagers import LINES, WAGER_OF, Bet, label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review
from tcpverify.oracle.endings import LOSE, TIE, WIN
from tcpverify.oracle.hands import HANDS, dealer_hands, hand_index
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.result.model import Counterexample

_SHOWDOWN = (("a loss", LOSE), ("a tie", TIE), ("a win", WIN))


def _examples(check: Check, review: Review) -> Ruling:
    spec = review.evidence.spec
    # One reading must serve for every example: two that need opposite readings contradict each other.
    wrong, count = min(map(_wrong_examples, spec.readings()), key=len), len(spec.examples)
    detail = f"Worked examples that follow from the rules: {count - len(wrong)} of {count}."
    detail += f" {wrong[0].note}" if wrong else ""
    return Ruling("fail" if wrong else "pass", detail, count, exhaustive=True, counterexamples=wrong)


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
    won = game.settle(Deals.on(np.full(len(dealers), player), dealers, bet))
    by_rules = won | {"net": total(won), "returned": total(won) + sum(bet.spots().values())}

    stated = {line: example.lines.get(line, 0) for line in LINES if example.lines}
    totals = {"net": example.net, "returned": example.returned}
    stated |= {key: amount for key, amount in totals.items() if amount is not None}
    for key, amount in stated.items():
        for row in np.flatnonzero(by_rules[key] != amount)[:1]:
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
    game = Game.of(spec)
    ante = game.tables["ante"].prizes[0]
    steps = [("ante", (worse, ante[low]), (better, ante[high])) for (worse, low), (better, high) in pairwise(_SHOWDOWN)]
    for table in spec.pays:
        steps += [
            (table, worse, better) for better, worse in pairwise((label(n), p) for n, p in spec.prizes(table).items())
        ]

    def pays_less(table: str, better: Prize, worse: Prize) -> bool:
        """At the least stake, where a fixed prize is worth most, and at the stated meter."""
        stake, meter = game.stated_at.get(WAGER_OF[table], 1), game.jackpot.meter
        return better.multiple(stake, meter) < worse.multiple(stake, meter)

    wrong = [
        f"{label(table)} pays {high.in_words()} on {better} but {low.in_words()} on {worse}, a worse hand."
        for table, (worse, low), (better, high) in steps
        if pays_less(table, high, low)
    ]
    detail = " ".join(wrong) or "No line pays less than the one below it."
    return Ruling("fail" if wrong else "pass", detail, len(steps), exhaustive=True)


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
    method="Each pay line is compared with the one below it, as are the Ante's win, tie and loss.",
    judge=_pay_tables,
)
CHECKS = (EXAMPLES, PAY_TABLES)
