"""Ways of paying an ending or a prize wrongly. Amounts are read from the engine's own answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from tcpverify.game.prizes import Odds, Prize
from tcpverify.game.spec import FOLD_RULES, Spec
from tcpverify.game.wagers import LINES, a_hand, label
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.scopes import Scope, of_lines
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import AHEAD, ALONE, BEHIND, ENDINGS, FOLD, LEVEL, LOSE, PLAYED, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import Array
from tcpverify.oracle.pay_tables import pay_tables, settled_by_table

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
        due = int(tables["ante"].prizes[0, ending].odds), int(tables["play"].prizes[0, ending].odds)
        found, right = _both(ante, play, ending), _both(*due, ending)
        if not apart and ending != FOLD:
            found, right = f"the Ante and the Play bet together {_in_sum(ante + play)}", f"they {_in_sum(sum(due))}"
        sentence = f"{opening(when)}, {found}; under the rules {right}."
        tie = _TIE_RULES.get((ante, play)) if ending == TIE else None
        if tie:
            sentence = f"Ties {_TIE_WORDS[tie][0]}; the rules {_TIE_WORDS[spec.rules.tie][1]}."

        def apply(draft: Draft, endings: Sequence[int] = endings) -> None:
            for line, odds in (("ante", ante), ("play", play)):
                _replacing(line, endings, partial(_always, Prize(odds)))(draft)

        about = "rules.tie" if ending == TIE else ""
        yield Suspect(cause, check, Stage.ENDING, sentence, apply, _when(("ante", "play"), endings), about, tie)


def odds_suspects(spec: Spec, line: str, row: int, odds: int) -> Iterator[Suspect]:
    """One line of a pay table paid these odds."""
    grading, printed, table = LINES[line].grading, spec.pays.get(line, {}), pay_tables(spec)[line]
    names, endings = grading.categories, settled_by_table(spec, line)
    # A part that the table lacks is paid as its whole, and so goes wrong with it, or else by itself.
    whole = grading.paid_as(names[row], printed)
    for name, apart in dict.fromkeys(
        [(whole, ()), (names[row], ()), (names[row], tuple(grading.with_parts(names[row])[:-1]))]
    ):
        rows = [n for n, each in enumerate(names) if grading.paid_as(each, [*printed, name, *apart]) == name]
        right, left_out = (
            table.prizes[names.index(name), ALONE].odds,
            [each for each in apart[-1:] if each not in printed],
        )
        if apart and not left_out:
            continue
        stacked = odds in stacked_odds(spec, line, name)
        hand = a_hand(name) + "".join(f" short of {a_hand(each)}" for each in left_out)
        sentence = f"{label(line)} {_odds(line, odds)} on {hand}; under the rules it {_odds(line, right)}."
        if stacked:
            sentence = (
                f"{label(line)} pays {odds} to 1 on {hand}, as much as more than one line together; "
                f"the rules pay only the highest, {right} to 1."
            )

        def apply(draft: Draft, rows: list[int] = rows) -> None:
            draft.tables[line] = draft.tables[line].changed(lambda *_: Prize(odds), rows, endings)

        def where(cases: Situations, rows: list[int] = rows) -> Array:
            held = cases.game.categories(line, cases.seen.deals)
            return np.asarray(cases.ends(*endings) & np.isin(held, rows))

        cause, check = ("stacked", "payouts.highest-only") if stacked else (f"odds {line}", LINES[line].check)
        yield Suspect(cause, check, Stage.ODDS, sentence, apply, of_lines([line], where), f"pays.{line}.{name}")


def stacked_odds(spec: Spec, line: str, category: str) -> set[Odds]:
    """What a category would pay if it also collected lesser prizes that it meets, with or without their stakes."""
    grading, prizes = LINES[line].grading, spec.prizes(line)
    printed = {name: prize.odds for name, prize in prizes.items() if prize.follows_the_stake}
    right = printed.get(grading.paid_as(category, prizes), 0)
    lesser = [printed[other] for other in grading.also_meets.get(category, ()) if printed.get(other)]
    extras = [each for count in range(len(lesser)) for each in combinations(lesser, count + 1) if right > 0]
    return {right + sum(each) + stakes for each in extras for stakes in (0, len(each))}


def _odds(line: str, odds: Odds) -> str:
    if odds == LINES[line].losing == 0:
        return "pays nothing"
    return f"pays {odds} to 1" if odds > 0 else fate(odds)


def fate(multiple: Odds) -> str:
    words: dict[Odds, str] = {1: "wins", 0: "is returned", -1: "is lost"}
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


def _always(prize: Prize, _: Prize) -> Prize:
    return prize


def _replacing(line: str, endings: Sequence[int], new: Callable[[Prize], Prize]) -> Change:
    """`new` is given the prize that the table lists."""

    def apply(draft: Draft) -> None:
        draft.tables[line] = draft.tables[line].changed(lambda _, listed: new(listed), endings=endings)

    return apply


def fold_rule(spec: Spec, line: str) -> Suspect:
    rule, paid = FOLD_RULES.get(line), spec.on_fold(line) == "paid"
    found, right = ("lost", "pay it") if paid else ("paid", "forfeit it")
    return Suspect(
        cause=f"{line} on fold",
        check="payouts.fold",
        sentence=f"{label(line)} is {found} after a fold; the rules {right}.",
        stage=Stage.ENDING,
        apply=_replacing(line, [FOLD], lambda prize: Prize(LINES[line].losing) if paid else prize),
        scope=_when([line], [FOLD]),
        about=f"rules.{rule}" if rule else "",
        setting=found if rule else None,
        fold_of=line,
    )


def _occasions(line: str) -> Iterator[Suspect]:
    fates: dict[str, Callable[[Prize], Prize]] = {"is not paid": lambda prize: Prize(0)}
    if LINES[line].losing:
        fates = {
            "is lost, even with a winning hand,": lambda prize: Prize(-1),
            "is returned unsettled": lambda prize: Prize(0),
            "is returned in place of its prize": lambda prize: prize if prize == Prize(-1) else Prize(0),
            "is not collected from a losing hand": lambda prize: Prize(0) if prize == Prize(-1) else prize,
        }
    for endings, when in _OCCASIONS.items():
        check = "payouts.fold" if endings == (FOLD,) else LINES[line].check
        for words, new in fates.items():
            sentence = f"{label(line)} {words} {when}; the rules settle it by its pay table."
            apply = _replacing(line, endings, new)
            yield Suspect(f"{line} withheld", check, Stage.ENDING, sentence, apply, _when([line], endings))
