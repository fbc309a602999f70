"""Ways of paying an ending or a prize wrongly. Amounts are read from the engine's own answers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import numpy as np

from tcpverify.game.spec import FOLD_RULES, Spec
from tcpverify.game.wagers import LINES, a_hand, label
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.scopes import Scope, of_lines
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import (
    AHEAD,
    ALONE,
    BEHIND,
    ENDINGS,
    FOLD,
    LEVEL,
    LOSE,
    PLAYED,
    TIE,
    UNQUALIFIED,
    WIN,
    pay_tables,
)

_NOT_QUALIFIED = "when the dealer does not qualify"
_SHOWDOWNS = {
    (TIE,): ("ties", "payouts.ties", "on a tie"),
    (WIN,): ("wins", "payouts.showdown", "when the player wins"),
    (LOSE,): ("losses", "payouts.showdown", "when the dealer wins"),
    (FOLD,): ("folds", "payouts.fold", "on a fold"),
    UNQUALIFIED: ("not qualified", "payouts.dealer-qualifies", _NOT_QUALIFIED),
    (BEHIND, LEVEL): ("not qualified", "payouts.dealer-qualifies", _NOT_QUALIFIED + " and is not beaten"),
    (BEHIND,): ("not qualified", "payouts.dealer-qualifies", _NOT_QUALIFIED + " but holds the better hand"),
    (LEVEL,): ("not qualified", "payouts.dealer-qualifies", _NOT_QUALIFIED + " and the hands are equal"),
    (AHEAD,): ("not qualified", "payouts.dealer-qualifies", _NOT_QUALIFIED + " and holds the worse hand"),
}
_OCCASIONS = {
    tuple(range(ENDINGS)): "on any hand",
    (FOLD,): "after a fold",
    (ALONE,): "without an Ante",
    (LOSE,): "when the dealer wins",
    (TIE,): "on a tie",
    (WIN,): "when the player wins",
    (LOSE, TIE): "when the hand ties or loses",
    UNQUALIFIED: _NOT_QUALIFIED,
    (*UNQUALIFIED, LOSE, TIE): "unless the player beats a qualifying dealer",
    (BEHIND, LEVEL, LOSE, TIE): "unless the player holds the better hand",
    PLAYED: "on a played hand",
    (*PLAYED, FOLD): "beside an Ante",
}
_TIE_RULES = {(0, 0): "push", (1, 1): "player", (-1, -1): "dealer"}
_TIE_WORDS = {
    "push": ("return both bets", "return both bets"),
    "player": ("are paid to the player", "pay them to the player"),
    "dealer": ("are paid to the dealer", "give them to the dealer"),
}


def pay_suspects(spec: Spec) -> Iterator[Suspect]:
    for line in spec.pays:
        yield fold_rule(spec, line)
        yield from _occasions(line)
    sentence = "A folded hand is settled as if it had been played; the rules take the Ante and no more."
    scope = of_lines(("ante", "play"), lambda cases: cases.seen.folded)
    yield Suspect("folds", "payouts.fold", Stage.ENDING, sentence, assigning(ignores_folds=True), scope)


def showdown_suspects(spec: Spec, ending: int, ante: int, play: int, *, apart: bool) -> Iterator[Suspect]:
    """The Ante and Play won these multiples on a hand that ended so. Unless they were given `apart`, only in sum."""
    tables = pay_tables(spec)
    for endings, (cause, check, when) in _SHOWDOWNS.items():
        if ending not in endings:
            continue
        due = int(tables["ante"][0, ending]), int(tables["play"][0, ending])
        found, right = _both(ante, play, ending), _both(*due, ending)
        if not apart and ending != FOLD:
            found, right = f"the Ante and the Play bet together {_in_sum(ante + play)}", f"they {_in_sum(sum(due))}"
        sentence = f"{opening(when)}, {found}; under the rules {right}."
        tie = _TIE_RULES.get((ante, play)) if ending == TIE else None
        if tie:
            sentence = f"Ties {_TIE_WORDS[tie][0]}; the rules {_TIE_WORDS[spec.rules.tie][1]}."

        def apply(draft: Draft, endings: Sequence[int] = endings) -> None:
            draft.pays["ante"][:, endings], draft.pays["play"][:, endings] = ante, play

        about = "rules.tie" if ending == TIE else ""
        yield Suspect(cause, check, Stage.ENDING, sentence, apply, _when(("ante", "play"), endings), about, tie)


def odds_suspects(spec: Spec, line: str, row: int, odds: int) -> Iterator[Suspect]:
    """One line of a pay table paid these odds."""
    names, printed, table = LINES[line].grading.categories, spec.pays.get(line, {}), pay_tables(spec)[line]
    top, endings = len(names) - 1, settled_by_table(spec, line)
    # An absent top line is paid as the one below, and so goes wrong with it, or else by itself.
    together = [[top - 1, top]] if row >= top - 1 and names[top] not in printed else []
    for rows in [*together, [row]]:
        name, right = names[rows[0]], int(table[rows[0], ALONE])
        stacked = odds in stacked_odds(spec, line, name)
        hand = a_hand(name) + f" short of {a_hand(names[top])}" * bool(together and rows == [top - 1])
        sentence = f"{label(line)} {_odds(line, odds)} on {hand}; under the rules it {_odds(line, right)}."
        if stacked:
            sentence = (
                f"{label(line)} pays {odds} to 1 on {hand}, as much as more than one line together; "
                f"the rules pay only the highest, {right} to 1."
            )

        def apply(draft: Draft, rows: list[int] = rows) -> None:
            draft.pays[line][np.ix_(rows, endings)] = odds

        def where(cases: Situations, rows: list[int] = rows) -> Array:
            held = cases.game.categories(line, cases.seen.deals)
            return np.asarray(cases.ends(*endings) & (held >= rows[0]) & (held <= rows[-1]))

        cause, check = ("stacked", "payouts.highest-only") if stacked else (f"odds {line}", LINES[line].check)
        yield Suspect(cause, check, Stage.ODDS, sentence, apply, of_lines([line], where), f"pays.{line}.{name}")


def settled_by_table(spec: Spec, line: str) -> tuple[int, ...]:
    """The endings on which the line's pay table applies."""
    return (*PLAYED, ALONE, *([FOLD] if spec.on_fold(line) == "paid" else []))


def stacked_odds(spec: Spec, line: str, category: str) -> set[int]:
    """What a category would pay if it also collected lesser prizes that it meets, with or without their stakes."""
    grading, printed = LINES[line].grading, spec.pays.get(line, {})
    right = int(pay_tables(spec)[line][grading.categories.index(category), ALONE])
    lesser = [printed[other] for other in grading.also_meets.get(category, ()) if printed.get(other)]
    extras = [each for count in range(len(lesser)) for each in combinations(lesser, count + 1) if right > 0]
    return {right + sum(each) + stakes for each in extras for stakes in (0, len(each))}


def _odds(line: str, odds: int) -> str:
    if odds == LINES[line].losing == 0:
        return "pays nothing"
    return f"pays {odds} to 1" if odds > 0 else fate(odds)


def fate(multiple: int) -> str:
    words = {1: "wins", 0: "is returned", -1: "is lost"}
    return words.get(multiple, f"wins {multiple} to 1" if multiple > 0 else f"is lost {-multiple} times over")


def _in_sum(antes: int) -> str:
    amount = {1: "the amount of the Ante", 2: "twice the Ante"}.get(abs(antes), f"{abs(antes)} times the Ante")
    return "break even" if antes == 0 else f"{'win' if antes > 0 else 'lose'} {amount}"


def _when(lines: Sequence[str], endings: Sequence[int]) -> Scope:
    return of_lines(lines, lambda cases: cases.ends(*endings))


def _both(ante: int, play: int, ending: int) -> str:
    if ending == FOLD and play == 0:
        return f"the Ante {fate(ante)}"
    return f"the Ante {fate(ante)} and the Play bet {fate(play)}"


def _replacing(line: str, endings: Sequence[int], new: Callable[[Array], Array | int]) -> Change:
    def apply(draft: Draft) -> None:
        table = draft.pays[line]
        table[:, endings] = np.reshape(new(table[:, ALONE]), (-1, 1))

    return apply


def fold_rule(spec: Spec, line: str) -> Suspect:
    rule, paid = FOLD_RULES.get(line), spec.on_fold(line) == "paid"
    found, right = ("lost", "pay it") if paid else ("paid", "forfeit it")
    return Suspect(
        cause=f"{line} on fold",
        check="payouts.fold",
        sentence=f"{label(line)} is {found} after a fold; the rules {right}.",
        stage=Stage.ENDING,
        apply=_replacing(line, [FOLD], lambda odds: LINES[line].losing if paid else odds),
        scope=_when([line], [FOLD]),
        about=f"rules.{rule}" if rule else "",
        setting=found if rule else None,
        fold_of=line,
    )


def _occasions(line: str) -> Iterator[Suspect]:
    fates: dict[str, Callable[[Array], Array | int]] = {"is not paid": lambda odds: 0}
    if LINES[line].losing:
        fates = {
            "is lost, even with a winning hand,": lambda odds: -1,
            "is returned unsettled": lambda odds: 0,
            "is returned in place of its prize": lambda odds: np.minimum(odds, 0),
            "is not collected from a losing hand": lambda odds: np.maximum(odds, 0),
        }
    for endings, when in _OCCASIONS.items():
        check = "payouts.fold" if endings == (FOLD,) else LINES[line].check
        for words, new in fates.items():
            sentence = f"{label(line)} {words} {when}; the rules settle it by its pay table."
            apply = _replacing(line, endings, new)
            yield Suspect(f"{line} withheld", check, Stage.ENDING, sentence, apply, _when([line], endings))
