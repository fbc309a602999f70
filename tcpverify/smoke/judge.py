"""Compares answers with the spec's, and names a slip only if it accounts for every one of them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from msgspec import structs

from tcpverify.evidence.answers import COLUMNS, NET, Answer
from tcpverify.game.spec import Spec
from tcpverify.game.terms import CATEGORIES, LINES, Terms
from tcpverify.oracle.hands import KIND, Array
from tcpverify.oracle.settle import STAKE_OF_LINE, Deals, Game
from tcpverify.smoke.cases import Deal
from tcpverify.smoke.findings import REVERSED, SEE_AUDIT, WORSE_WINS, Slip
from tcpverify.smoke.readings import CARD_READINGS, PAYOUTS, SEAT_READINGS, Reading

Settled = tuple[Deal, Terms, Answer]

_STRAIGHT_FLUSH = CATEGORIES.index("straight_flush")


class Judge:
    def __init__(self, spec: Spec) -> None:
        # Where the spec is silent about a fold, either behaviour is right.
        rules = spec.rules
        on_fold = (rules.pair_plus_on_fold, rules.ante_bonus_on_fold)
        choices = product(*(("lost", "paid") if rule == "unstated" else (rule,) for rule in on_fold))
        variants = (structs.replace(rules, pair_plus_on_fold=side, ante_bonus_on_fold=ante) for side, ante in choices)
        self._games = [Game.of(structs.replace(spec, rules=variant)) for variant in variants]
        self._game = self._games[0]

    def classify(self, hands: list[str], given: list[int]) -> list[Slip]:
        def right(reading: Reading) -> Array:
            return np.asarray(np.minimum(self._game.category[KIND[reading.hands(hands)]], _STRAIGHT_FLUSH))

        return _fit(hands, [min(each, _STRAIGHT_FLUSH) for each in given], right, CATEGORIES.__getitem__)

    def qualifies(self, hands: list[str], given: list[int]) -> list[Slip]:
        def right(reading: Reading) -> Array:
            return np.asarray(self._game.qualifies[KIND[reading.hands(hands)]])

        return _fit(hands, given, right, lambda answer: "true" if answer else "false")

    def compare(self, deals: list[Deal], given: list[int]) -> list[Slip]:
        def right(reading: Reading) -> Array:
            first, second = (self._game.strength[KIND[hands]] for hands in reading.seats(deals))
            return np.asarray((first > second).astype(int) - (first < second))

        for reading in CARD_READINGS:
            if (-right(reading)).tolist() == given:
                return [*filter(None, [reading.slip]), REVERSED]
        return _fit([" against ".join(deal) for deal in deals], given, right, str)

    def settle(self, settled: list[Settled]) -> list[Slip]:
        for reading, game in product(SEAT_READINGS, self._games):
            if (slips := _money_slips(settled, _wins(game, reading, settled))) is not None:
                return [*filter(None, [reading.slip]), *slips]
        for game in self._games:
            backwards = replace(game, strength=-game.strength.astype(int))
            if _money_slips(settled, _wins(backwards, Reading(), settled)) == []:
                return [WORSE_WINS]
        wrong = min((_wrong_deals(settled, _wins(game, Reading(), settled)) for game in self._games), key=len)
        return [_wrong_game(wrong, len(settled))]


def _fit(
    cases: list[str], given: list[int], right: Callable[[Reading], Array], say: Callable[[Any], str]
) -> list[Slip]:
    for reading in CARD_READINGS:
        if right(reading).tolist() == given:
            return [reading.slip] if reading.slip else []
    rows = zip(cases, given, right(Reading()).tolist(), strict=True)
    wrong = [f"{case} gave {say(answer)}, not {say(due)}" for case, answer, due in rows if answer != due]
    return [_wrong_game(wrong, len(cases))]


def _wrong_game(wrong: list[str], asked: int) -> Slip:
    return Slip("game", f"Wrong on {len(wrong)} of {asked} cases. {'; '.join(wrong[:2])}.", SEE_AUDIT)


def _wins(game: Game, reading: Reading, settled: list[Settled]) -> list[list[int]]:
    """The right amount in each of COLUMNS, for each deal."""
    stakes = np.array([terms[:4] for _, terms, _ in settled], np.int64)
    folded = np.array([terms.decision == "fold" for _, terms, _ in settled])
    deals = Deals(*reading.seats([deal for deal, _, _ in settled]), stakes, folded)
    return [[*lines, sum(lines)] for lines in game.settle(deals).tolist()]


def _stakes(terms: Terms) -> list[int]:
    placed = {"play": terms.ante if terms.decision == "play" else 0, "ante_bonus": 0}
    stakes = [placed.get(line, terms[:4][STAKE_OF_LINE[line]]) for line in LINES]
    return [*stakes, sum(stakes)]


def _gives(answer: Answer, column: int) -> bool:
    return answer.has_net if column == NET else answer.has_lines


def _money_slips(settled: list[Settled], wins: list[list[int]]) -> list[Slip] | None:
    """The slips that turn the right amounts into those given, line by line; None if there are no such slips."""
    columns: dict[Slip, list[str]] = {}
    for column, name in enumerate(COLUMNS):
        amounts = [
            (won[column], _stakes(terms)[column], answer.values[column])
            for (_, terms, answer), won in zip(settled, wins, strict=True)
            if _gives(answer, column)
        ]
        fitting = (each for each in PAYOUTS if all(each.reported(won, stake) == got for won, stake, got in amounts))
        if (payout := next(fitting, None)) is None:
            return None
        if payout.slip:
            columns.setdefault(payout.slip, []).append(name)
    return [slip._replace(what=f"{slip.what} Seen in: {', '.join(names)}.") for slip, names in columns.items()]


def _wrong_deals(settled: list[Settled], wins: list[list[int]]) -> list[str]:
    wrong = []
    for ((player, dealer), terms, answer), won in zip(settled, wins, strict=True):
        amounts = [
            f"{name} {answer.values[column]} (should be {won[column]})"
            for column, name in enumerate(COLUMNS)
            if _gives(answer, column) and answer.values[column] != won[column]
        ]
        if amounts:
            folded = ", folded," if terms.decision == "fold" else ""
            wrong.append(f"{player} against {dealer}{folded} gave {', '.join(amounts)}")
    return wrong
