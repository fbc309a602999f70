"""A counterexample in a reader's words: the cards, the bets, and expected against actual."""

import json
from typing import Any, NamedTuple

from tcpverify.game.cards import CARD_NUMBERS, card_name, split_cards
from tcpverify.game.figures import Unit, listed, money
from tcpverify.game.wagers import CATEGORIES, LINES, label
from tcpverify.result.model import Action, Counterexample

_HOLDERS = {
    "compare": ("First hand", "Second hand"),
    "classify": ("Hand", "Hand"),
    "qualifies": ("Dealer", "Dealer"),
    "shuffle": ("Cards", "Cards"),
}
_ROW_NAMES = {
    "net": "Change in the wallet",
    "balance": "Balance",
    "meter": "Meter",
    "jackpot": "Jackpot paid",
    "returned": "Paid back, with stakes",
    "category": "Kind of hand",
    "comparison": "Better hand",
    "qualifies": "Dealer qualifies",
}
_STEPS = {
    "undo": "Undo the last chip.",
    "clear": "Clear the bets.",
    "deal": "Deal.",
    "repeat_bets": "Repeat the last round's bets.",
    "rebet_and_deal": "Rebet and deal.",
    "double_and_deal": "Double and deal.",
    "new_bet": "Start a new bet.",
    "void": "Void the round.",
}
_PIPS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_COMPARISONS = {1: "the first", 0: "neither: a tie", -1: "the second"}

_LAST_STEPS, _FEWEST_SKIPPED = 8, 8  # a fault of a long session shows at its end


class Face(NamedTuple):
    rank: str
    suit: str
    name: str
    red: bool


class Row(NamedTuple):
    name: str
    expected: str
    actual: str
    differs: bool


def hands(case: Counterexample) -> list[tuple[str, str]]:
    """Returns (holder, cards) for each hand of the case."""
    holders = _HOLDERS.get(case.op, ("Player", "Dealer"))
    return [pair for pair in zip(holders, (case.player or "", case.dealer or ""), strict=True) if pair[1]]


def faces(cards: str) -> list[Face]:
    """Returns how to draw each card; nothing if an engine sent something other than cards."""
    split = split_cards(cards)
    if len(split) > len(CARD_NUMBERS) or not all(card in CARD_NUMBERS for card in split):
        return []
    return [
        Face(rank.replace("T", "10"), _PIPS[suit], card_name(CARD_NUMBERS[rank + suit]), suit in "dh")
        for rank, suit in zip(cards[::2], cards[1::2], strict=True)
    ]


def bets(case: Counterexample) -> str:
    staked = listed([f"{label(wager)} {money(stake, case.currency)}" for wager, stake in case.bets.items()])
    staked += ", in the log's own unit" * bool(staked and case.currency and case.currency.places is None)
    sentences = [f"Bets: {staked}." if staked else "", f"The player {case.decision}s." if case.decision else ""]
    return " ".join(filter(None, sentences))


def steps(case: Counterexample) -> list[tuple[int, str]]:
    """The actions at the table, numbered. Seats count from 1, and are named only if one but the first is used."""
    several = any(action.seat for action in case.actions)
    told = [(n, _step(each, f" at seat {(each.seat or 0) + 1}" * several)) for n, each in enumerate(case.actions, 1)]
    if (skipped := len(told) - 1 - _LAST_STEPS) < _FEWEST_SKIPPED:
        return told
    return [told[0], (2, f"Take {skipped:,} more steps, which result.json lists."), *told[-_LAST_STEPS:]]


def _step(action: Action, at_seat: str) -> str:
    if action.do == "open":
        return "Sit down." if action.balance is None else f"Sit down with {money(action.balance)}."
    if action.do == "chip":
        return f"Put {money(action.amount or 0)} on {label(action.wager or '')}{at_seat}."
    if action.do == "stack":
        return f"Stack the next deal: {listed(list(action.hands or ['no hand']))}, and {action.dealer} for the dealer."
    if action.bets is not None:
        bets = [f"{label(wager)} {money(stake)}" for wager, stake in action.bets.items()]
        return f"Deal, on {listed(bets) if bets else 'no bet'}."
    if action.earlier:
        return f"{action.do.capitalize()} the hand before the latest."
    if action.beside:
        how = "twice" if action.beside == action.do else f"and {action.beside}"
        return f"{action.do.capitalize()} {how} at the same moment."
    return _STEPS.get(action.do, f"{action.do.capitalize()}{at_seat}.")


def rows(case: Counterexample) -> list[Row]:
    given = dict.fromkeys([*case.expected, *case.actual])
    keys = [key for line in LINES for key in given if key.partition("+")[0] == line]
    keys += [key for key in given if key not in (*keys, "error")]
    table = []
    for key in keys:
        expected, actual = _cell(key, case.expected, case.currency), _cell(key, case.actual, case.currency)
        differs = expected is not None and actual is not None and expected != actual
        if case.expected.get(key, 0) is None:
            expected, differs = "unknown", False
        name = _ROW_NAMES.get(key, listed([label(line) for line in key.split("+")]))
        table.append(Row(name, expected or "not given", actual or "not given", differs))
    return table


def in_lines(case: Counterexample) -> list[str]:
    """The whole case as plain text."""
    lines = [f"{number}. {step}" for number, step in steps(case)]
    lines += ["; ".join(f"{holder}: {cards}" for holder, cards in hands(case)), bets(case)]
    for row in rows(case):
        lines.append(f"{row.name}: expected {row.expected}, actual {row.actual}{' (differs)' * row.differs}")
    if "error" in case.actual:
        lines.append(f"Error: {case.actual['error']}")
    return [line for line in [*lines, case.note] if line]


def in_brief(cases: list[Counterexample]) -> str:
    """The cases of one op that make up a law's example, each with its answer, in one sentence."""

    def brief(case: Counterexample) -> str:
        staked = " and ".join(f"{label(wager)} {money(stake)}" for wager, stake in case.bets.items())
        terms = f", staking {staked}{', folded' * (case.decision == 'fold')}" * bool(staked)
        wallet = _cell("net", case.actual) or ", ".join(
            f"{row.name} {row.actual}" if staked else row.actual for row in rows(case)
        )
        return f"{case.player} against {case.dealer}{terms}: {wallet}"

    return "; ".join(brief(case) for case in cases if case.op == cases[-1].op) + "."


def _cell(key: str, answer: dict[str, Any], unit: Unit | None = None) -> str | None:
    if key in answer:
        return _value(key, answer[key], unit)
    # A settlement that gives lines pays 0 on those it leaves out; one with only `net` says nothing of them.
    return money(0, unit) if key in LINES and not answer.keys().isdisjoint(LINES) else None


def _value(key: str, value: object, unit: Unit | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if key.partition("+")[0] in (*LINES, "net", "returned"):
        if isinstance(value, int):
            return ("+" if value > 0 else "") + money(value, unit)
        if isinstance(value, float):
            return f"{value} minor units"
    if key in ("balance", "meter", "jackpot") and isinstance(value, int):
        return money(value)
    if key == "comparison" and isinstance(value, int) and value in _COMPARISONS:
        return _COMPARISONS[value]
    if isinstance(value, str) and value in (*CATEGORIES, "play", "fold"):
        return value if key == "decision" else label(value)
    # Quoted, so that a misspelt answer cannot look like the right one.
    return json.dumps(value, ensure_ascii=False, default=str)
