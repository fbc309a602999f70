"""Ways of handling stakes wrongly: paying on another, counting one as winnings, capping, or missing the wallet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

import numpy as np

from tcpverify.game.figures import listed, money
from tcpverify.game.prizes import Prize
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.scopes import of_lines, of_the_wallet
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ENDINGS, FOLD
from tcpverify.oracle.hands import Array
from tcpverify.oracle.pay_tables import settled_by_table
from tcpverify.oracle.settle import PaidOn, WalletError

_UNITS = (5, 10, 25, 50, 100, 500, 1_000)  # coins and chips
_NAMES = {"ante": "the Ante", "play": "the Play bet"}


def stake_suspects(spec: Spec) -> Iterator[Suspect]:
    for line in spec.pays:
        yield from _shifted(spec, line)
    yield from _missed_by_the_wallet(spec)
    yield from _counted_as_winnings(spec)
    for line in spec.pays:
        yield from _paid_on_other_spots(spec, line)


def cap_suspects(spec: Spec, wins: Sequence[int]) -> Iterator[Suspect]:
    """No cap, or one at the amount of some wrong win."""
    right = spec.limits.max_payout
    for cap in [*([None] if right else []), *wins]:
        found = f"Each line's win is capped at {money(cap)}" if cap else "Payouts are not capped"
        sentence = f"{found}; the rules {f'cap each line at {money(right)}' if right else 'have no cap'}."
        least = min(filter(None, (cap, right)))

        def over(cases: Situations, least: int = least) -> Array:
            return Situations(cases.seen, replace(cases.game, cap=least)).over_cap

        check, scope = "payouts.cap" if right else "payouts.stakes", of_lines(list(LINES), over)
        yield Suspect("cap", check, Stage.ACCOUNTING, sentence, assigning(cap=cap), scope, by_stakes=True)


def cut_wins(line: str, paid: Array, due: Array) -> Iterator[Suspect]:
    """A cap on this line alone, or a rounding, as read from its wins that fell short."""

    def suspect(words: str, alter: Callable[[Array], Array]) -> Suspect:
        sentence = f"A win on {line_name(line)} is {words}; the rules pay it in full."

        def apply(draft: Draft) -> None:
            draft.altered[line] = alter

        scope = of_lines([line], lambda cases: replace(cases.game, altered={}).settle(cases.seen.deals)[line] > 0)
        return Suspect(f"cut {line}", "payouts.stakes", Stage.ACCOUNTING, sentence, apply, scope, by_stakes=True)

    if (short := (paid >= 0) & (paid < due)).any():
        amounts, counts = np.unique(paid[short], return_counts=True)
        if most := int(amounts[counts.argmax()]):
            yield suspect(f"capped at {money(most)}", partial(np.minimum, most))
        for unit in (unit for unit in _UNITS if (paid == due - due % unit)[short].any()):
            yield suspect(f"rounded down to a multiple of {money(unit)}", partial(_rounded_down, unit))


def _rounded_down(unit: int, won: Array) -> Array:
    return np.asarray(won - won % unit)


def line_name(line: str) -> str:
    return _NAMES.get(line, label(line))


def _spots(spec: Spec) -> list[str]:
    return ["ante", "play", *spec.wagers[1:]]


def _has_a_stake(line: str) -> Array:
    """By ending."""
    return np.asarray((np.arange(ENDINGS) != FOLD) | (line != "play"))


def _adding(lines: Sequence[str], step: int, least: int) -> Change:
    """Adds to every multiple of at least `least` that has a stake behind it."""

    def apply(draft: Draft) -> None:
        for line in lines:

            def shifted(prize: Prize, _: Prize, line: str = line) -> Prize:
                counts = not prize.follows_the_stake or prize.odds > (least - 1 if LINES[line].losing else 0)
                return replace(prize, odds=prize.odds + step) if counts else prize

            draft.tables[line] = draft.tables[line].changed(
                shifted, endings=np.flatnonzero(_has_a_stake(line)).tolist()
            )

    return apply


def _winning(spec: Spec, line: str) -> Callable[[Situations], Array]:
    grading, printed = LINES[line].grading, spec.pays[line]
    prizes = np.array([grading.paid_as(category, printed) in printed for category in grading.categories])
    endings = settled_by_table(spec, line)
    return lambda cases: prizes.take(cases.game.categories(line, cases.seen.deals)) & cases.ends(*endings)


def _shifted(spec: Spec, line: str) -> Iterator[Suspect]:
    for step, words in ((-1, 'too little, as if its odds were "for 1"'), (1, "too much on every prize")):
        sentence = f'{label(line)} pays one stake {words}; the rules pay the printed odds "to 1".'
        apply, scope = _adding([line], step, 1), of_lines([line], _winning(spec, line))
        yield Suspect(f"odds {line}", LINES[line].check, Stage.ACCOUNTING, sentence, apply, scope)


def _counted_as_winnings(spec: Spec) -> Iterator[Suspect]:
    spots = _spots(spec)
    for lines in dict.fromkeys([("ante", "play"), (*spots,), (*spots, "ante_bonus"), *((spot,) for spot in spots)]):
        check = LINES[lines[0]].check if lines[0] in spec.pays else "payouts.showdown"
        for least, when in ((1, "when {} wins"), (0, "when {} wins or pushes"), (-1, "on every hand")):
            names, it = listed([line_name(line) for line in lines]), "it" if len(lines) == 1 else "each"
            sentence = f"The stake is counted as winnings on {names}, {when.format(it)}; the rules only hand it back."
            yield Suspect(
                "stakes as winnings", check, Stage.ACCOUNTING, sentence, _adding(lines, 1, least), of_lines(lines)
            )


def _missed_by_the_wallet(spec: Spec) -> Iterator[Suspect]:
    def suspect(sentence: str, lines: Sequence[str], error: WalletError) -> Suspect:
        def apply(draft: Draft) -> None:
            for line in lines:
                draft.wallet_errors.setdefault(line, []).append(error)

        cause = f"wallet {WAGER_OF[lines[0]]}"
        return Suspect(cause, "payouts.wallet", Stage.ACCOUNTING, sentence, apply, of_the_wallet(lines[0]))

    for spot in _spots(spec):
        stake = "The Ante" if spot == "ante" else f"The {label(spot)} stake"
        yield suspect(f"{stake} is never taken from the wallet.", [spot], lambda won, chips: chips)
        yield suspect(f"{stake} is taken from the wallet twice.", [spot], lambda won, chips: -chips)
    for lines in (("ante", "play"), *((spot,) for spot in _spots(spec))):
        stake = f"The wallet does not get back the stake on {listed([line_name(line) for line in lines])}"
        it = "it" if len(lines) == 1 else "each"
        yield suspect(f"{stake} when {it} wins.", lines, lambda won, chips: -chips * (won > 0))
        yield suspect(f"{stake} when {it} pushes.", lines, lambda won, chips: -chips * (won == 0))
    for line in spec.pays:
        yield suspect(f"{label(line)} prizes never reach the wallet.", [line], lambda won, chips: -np.maximum(won, 0))
        yield suspect(f"{label(line)} prizes reach the wallet twice.", [line], lambda won, chips: np.maximum(won, 0))


def _paid_on_other_spots(spec: Spec, line: str) -> Iterator[Suspect]:
    """The line as a function of every stake: its odds times the chips on any few spots."""
    own, spots = WAGER_OF[line], _spots(spec)
    sets = [each for count in (1, 2, 3) for each in combinations(spots, count) if each != (own,)]
    for others, losses_too, or_own in product(sets, (False, True)[: 1 - LINES[line].losing], (False, True)):
        if "play" in others and "ante" not in others:  # it equals the Ante wherever it is placed
            continue
        paid_on = PaidOn(others, losses_too, or_own)
        chips = f"the stakes of {listed([line_name(spot) for spot in others])} together"
        if len(others) == 1:
            chips = "the Ante's stake" if others == ("ante",) else f"the {label(others[0])} stake"
        found = (
            f"{label(line)} is won and lost on {chips}" if losses_too else f"{label(line)} prizes are paid on {chips}"
        )
        found += f", where {'there is one' if len(others) == 1 else 'all are placed'}" * or_own
        right = f"{'settle it' if losses_too else 'pay them'} on {'the Ante alone' if own == 'ante' else 'its own'}"

        def apply(draft: Draft, paid_on: PaidOn = paid_on) -> None:
            draft.paid_on[line] = paid_on

        def where(cases: Situations, paid_on: PaidOn = paid_on) -> Array:
            placed = np.all([cases.seen.deals.on_spot(spot) for spot in paid_on.spots], axis=0) | (not paid_on.or_own)
            return np.asarray(placed & (paid_on.losses_too or _winning(spec, line)(cases)))

        by_stakes = any(WAGER_OF[spot] != own for spot in others)
        sentence, scope = f"{opening(found)}; the rules {right}.", of_lines([line], where)
        yield Suspect(f"stake {line}", LINES[line].check, Stage.ACCOUNTING, sentence, apply, scope, by_stakes=by_stakes)
