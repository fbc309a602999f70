"""Ways of paying an ending wrongly. Amounts are read from the engine's own answers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from msgspec.structs import replace

from tcpverify.game.prizes import Odds, Prize
from tcpverify.game.spec import FOLD_RULES, Spec
from tcpverify.game.wagers import LINES, label
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.scopes import Scope, of_lines
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning, game_of
from tcpverify.oracle.endings import AHEAD, ALONE, BEHIND, ENDINGS, FOLD, LEVEL, LOSE, PLAYED, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.pay_tables import pay_tables, settled_by_table
from tcpverify.result.keys import key_part

_NOT_QUALIFIED = "when the dealer does not qualify"
_NOT_QUALIFIED_RULE, _BONUS_RULE = "rules.dealer_not_qualified", "rules.ante_bonus_paid"
_ON_A_WIN = f"pay it only when the player wins, or {_NOT_QUALIFIED}"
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
UNQUALIFIED_WORDS = {
    "ante_wins": "the Ante wins and the Play bet is returned",
    "push": "the Ante is returned and the Play bet is returned",
    "ante_wins_if_higher": "the Ante wins only for the better hand, and any other bet of the two is returned",
    "ante_by_showdown": "the Ante is settled by the two hands and the Play bet is returned",
}


def pay_suspects(spec: Spec) -> Iterator[Suspect]:
    for line in spec.pays:
        yield fold_rule(spec, line)
        yield from _occasions(spec, line)
        yield from _paid_without_a_win(spec, line)
    yield from _unqualified_rules(spec)
    sentence = "A folded hand is settled as if it had been played; the rules take the Ante and no more."
    scope = of_lines(("ante", "play"), lambda cases: cases.seen.folded)
    yield Suspect(
        "folds", "payouts.fold", Stage.ENDING, sentence, assigning(ignores_folds=True), scope, key="folds-played"
    )


def showdown_suspects(spec: Spec, ending: int, ante: int, play: int, *, apart: bool) -> Iterator[Suspect]:
    """The Ante and Play won these multiples on a hand that ended so. Unless they were given `apart`, only in sum."""
    tables = game_of(spec).tables
    for endings, (cause, check, when) in _SHOWDOWNS.items():
        if ending not in endings:
            continue
        due = int(tables["ante"].prizes[0, ending].odds), int(tables["play"].prizes[0, ending].odds)
        found, right = _both(ante, play, ending), _both(*due, ending)
        if not apart and ending != FOLD:
            found, right = f"the Ante and the Play bet together {_in_sum(ante + play)}", f"they {_in_sum(sum(due))}"
        if len({tables["ante"].prizes[0, each] for each in endings}) > 1:
            right = UNQUALIFIED_WORDS[spec.rules.dealer_not_qualified]
        sentence = f"{opening(when)}, {found}; under the rules {right}."
        tie = _TIE_RULES.get((ante, play)) if ending == TIE else None
        if tie:
            sentence = f"Ties {_TIE_WORDS[tie][0]}; the rules {_TIE_WORDS[spec.rules.tie][1]}."

        def apply(draft: Draft, endings: Sequence[int] = endings) -> None:
            for line, odds in (("ante", ante), ("play", play)):
                _replacing(line, endings, partial(_always, Prize(odds)))(draft)

        # A total shows only the sum.
        key = key_part(when, "wins" if ante + play >= 0 else "loses", abs(ante + play))
        about = "rules.tie" if ending == TIE else _NOT_QUALIFIED_RULE * (ending in UNQUALIFIED)
        if tie and spec.rules.dealer_not_qualified == "ante_by_showdown":  # the rule for ties then has a second use
            both = _as_under(spec, (TIE, LEVEL), tie=tie)
            yield Suspect(
                cause, check, Stage.ENDING, sentence, both, _when(("ante", "play"), (TIE, LEVEL)), about, key=key
            )
        yield Suspect(cause, check, Stage.ENDING, sentence, apply, _when(("ante", "play"), endings), about, key=key)


def _as_under(spec: Spec, endings: Sequence[int], **rules: str) -> Change:
    """On these endings, the Ante and the Play bet are paid as under other rules."""
    tables = pay_tables(replace(spec, rules=replace(spec.rules, **rules)))

    def apply(draft: Draft) -> None:
        for line, ending in product(("ante", "play"), endings):
            _replacing(line, [ending], partial(_always, tables[line].prizes[0, ending]))(draft)

    return apply


def _unqualified_rules(spec: Spec) -> Iterator[Suspect]:
    """The settings that go by the two hands. One that pays every hand alike is read from the amounts."""
    right, (cause, check, when) = spec.rules.dealer_not_qualified, _SHOWDOWNS[UNQUALIFIED]
    for rule in (rule for rule in ("ante_wins_if_higher", "ante_by_showdown") if rule != right):
        sentence = f"{opening(when)}, {UNQUALIFIED_WORDS[rule]}; under the rules {UNQUALIFIED_WORDS[right]}."
        apply, scope = _as_under(spec, UNQUALIFIED, dealer_not_qualified=rule), _when(("ante", "play"), UNQUALIFIED)
        yield Suspect(
            cause, check, Stage.ENDING, sentence, apply, scope, _NOT_QUALIFIED_RULE, key=key_part(cause, rule)
        )


def _paid_without_a_win(spec: Spec, line: str) -> Iterator[Suspect]:
    withheld = set(PLAYED) - set(settled_by_table(spec, line))
    for endings in (endings for endings in ((LOSE, TIE), (LOSE,), (TIE,)) if withheld >= set(endings)):
        sentence = f"{label(line)} is paid {_OCCASIONS[endings]}; the rules {_ON_A_WIN}."
        apply, scope = _replacing(line, endings, lambda prize: prize), _when([line], endings)
        key = key_part("paid", _OCCASIONS[endings])
        yield Suspect(f"{line} granted", LINES[line].check, Stage.ENDING, sentence, apply, scope, _BONUS_RULE, key=key)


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
        key=key_part(line, "after a fold"),
        fold_of=line,
    )


def _occasions(spec: Spec, line: str) -> Iterator[Suspect]:
    fates: dict[str, Callable[[Prize], Prize]] = {"is not paid": lambda prize: Prize(0)}
    if LINES[line].losing:
        fates = {
            "is lost, even with a winning hand,": lambda prize: Prize(-1),
            "is returned unsettled": lambda prize: Prize(0),
            "is returned in place of its prize": lambda prize: prize if prize == Prize(-1) else Prize(0),
            "is not collected from a losing hand": lambda prize: Prize(0) if prize == Prize(-1) else prize,
        }
    by_table = set(settled_by_table(spec, line))
    for endings, when in _OCCASIONS.items():
        right = "forfeit it" if endings == (FOLD,) and FOLD not in by_table else "settle it by its pay table"
        right = _ON_A_WIN if set(endings) & set(PLAYED) - by_table else right
        check = "payouts.fold" if endings == (FOLD,) else LINES[line].check
        for words, new in fates.items():
            sentence = f"{label(line)} {words} {when}; the rules {right}."
            apply, key = _replacing(line, endings, new), key_part(line, words, when)
            yield Suspect(f"{line} withheld", check, Stage.ENDING, sentence, apply, _when([line], endings), key=key)
