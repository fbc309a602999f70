"""Ways of handling stakes wrongly: paying on another, counting one as winnings, or missing the wallet."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

import numpy as np

from tcpverify.game.figures import listed
from tcpverify.game.prizes import Prize
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.scopes import of_lines, of_the_wallet
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ENDINGS, FOLD
from tcpverify.oracle.hands import Array
from tcpverify.oracle.pay_tables import settled_by_table
from tcpverify.oracle.settle import PaidOn, WalletError
from tcpverify.result.keys import key_part

_NAMES = {"ante": "the Ante", "play": "the Play bet"}


def stake_suspects(spec: Spec) -> Iterator[Suspect]:
    for line in spec.pays:
        yield from _shifted(spec, line)
    yield from _missed_by_the_wallet(spec)
    yield from _counted_as_winnings(spec)
    for line in spec.pays:
        yield from _paid_on_other_spots(spec, line)


def line_name(line: str) -> str:
    return _NAMES.get(line, label(line))


def _spots(spec: Spec) -> list[str]:
    return ["ante", "play", *spec.wagers[1:]]


def _returned(spec: Spec) -> list[str]:
    """The spots whose stake comes back beside a win."""
    return [spot for spot in _spots(spec) if not LINES[spot].jackpot]


def _has_a_stake(line: str) -> Array:
    """By ending."""
    return np.asarray((np.arange(ENDINGS) != FOLD) | (line != "play"))


def _adding(lines: Sequence[str], step: int, least: int, *, to_amounts: bool = True) -> Change:
    """Adds to every multiple of at least `least` that has a stake behind it; and to fixed prizes and the meter."""

    def apply(draft: Draft) -> None:
        for line in lines:

            def shifted(prize: Prize, _: Prize, line: str = line) -> Prize:
                counts = prize.odds > 0 or (LINES[line].losing and prize.odds >= least)
                counts = counts if prize.follows_the_stake else to_amounts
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
    name, fixed = label(line), not all(prize.follows_the_stake for prize in spec.prizes(line).values())
    to_one, for_one = 'the rules pay the printed odds "to 1"', 'the rules pay them "for 1"'
    ways = [(-1, False, f'{name} pays one stake too little, as if its odds were "for 1"; {to_one}.')]
    ways += [(1, False, f"{name} pays one stake too much on every prize{' at odds' * fixed}; {to_one}.")]
    if LINES[line].jackpot:
        ways = [(1, True, f"The {name} stake is handed back beside every prize; under the rules it never comes back.")]
        ways += [(1, False, f'{name} pays its odds "to 1", with the stake handed back; {for_one}.')] * fixed
        ways += [(-1, True, f"{name} pays one stake too little on every prize.")]
    elif fixed:
        ways += [(-1, True, f"{name} pays one stake too little on every prize.")]
        ways += [(1, True, f"{name} pays one stake too much on every prize.")]
    for step, to_amounts, sentence in ways:
        apply, scope = _adding([line], step, 1, to_amounts=to_amounts), of_lines([line], _winning(spec, line))
        key = key_part("a stake", "more" if step > 0 else "less", "always" if to_amounts else "at odds")
        yield Suspect(f"odds {line}", LINES[line].check, Stage.ACCOUNTING, sentence, apply, scope, key=key)


def _counted_as_winnings(spec: Spec) -> Iterator[Suspect]:
    spots, returned = _spots(spec), _returned(spec)
    together = [("ante", "play"), *((*some, *bonus) for some in (spots, returned) for bonus in ([], ["ante_bonus"]))]
    for lines in dict.fromkeys([*together, *((spot,) for spot in returned)]):
        check = LINES[lines[0]].check if lines[0] in spec.pays else "payouts.showdown"
        right = "count no stake so" if any(LINES[line].jackpot for line in lines) else "only hand it back"
        for least, when in ((1, "when {} wins"), (0, "when {} wins or pushes"), (-1, "on every hand")):
            names, it = listed([line_name(line) for line in lines]), "it" if len(lines) == 1 else "each"
            sentence = f"The stake is counted as winnings on {names}, {when.format(it)}; the rules {right}."
            apply, key = _adding(lines, 1, least), key_part("stake counted", *lines, when.format("it"))
            yield Suspect("stakes as winnings", check, Stage.ACCOUNTING, sentence, apply, of_lines(lines), key=key)


def _missed_by_the_wallet(spec: Spec) -> Iterator[Suspect]:
    def suspect(how: str, sentence: str, lines: Sequence[str], error: WalletError) -> Suspect:
        def apply(draft: Draft) -> None:
            for line in lines:
                draft.wallet_errors.setdefault(line, []).append(error)

        cause, key = f"wallet {WAGER_OF[lines[0]]}", key_part(*lines, how)
        return Suspect(cause, "payouts.wallet", Stage.ACCOUNTING, sentence, apply, of_the_wallet(lines[0]), key=key)

    for spot in _spots(spec):
        stake = "The Ante" if spot == "ante" else f"The {label(spot)} stake"
        yield suspect("not taken", f"{stake} is never taken from the wallet.", [spot], lambda won, chips: chips)
        yield suspect("taken twice", f"{stake} is taken from the wallet twice.", [spot], lambda won, chips: -chips)
        if LINES[spot].jackpot:
            sentence = f"{stake} goes back to the wallet beside a prize; under the rules it never comes back."
            yield suspect("handed back", sentence, [spot], lambda won, chips: chips * (won > 0))
    for lines in (("ante", "play"), *((spot,) for spot in _returned(spec))):
        stake = f"The wallet does not get back the stake on {listed([line_name(line) for line in lines])}"
        it = "it" if len(lines) == 1 else "each"
        yield suspect("kept on a win", f"{stake} when {it} wins.", lines, lambda won, chips: -chips * (won > 0))
        yield suspect("kept on a push", f"{stake} when {it} pushes.", lines, lambda won, chips: -chips * (won == 0))
    for line in spec.pays:
        for times, words in ((-1, "never reach the wallet"), (1, "reach the wallet twice")):
            how, error = f"credited {1 + times} times", partial(_prizes, times, LINES[line].jackpot)
            yield suspect(how, f"{label(line)} prizes {words}.", [line], error)


def _prizes(times: int, for_one: bool, won: Array, chips: Array) -> Array:
    return np.asarray(times * (won + chips * for_one) * (won > 0))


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
        check, key = LINES[line].check, key_part("settled on" if losses_too else "paid on", *others)
        yield Suspect(f"stake {line}", check, Stage.ACCOUNTING, sentence, apply, scope, key=key, by_stakes=by_stakes)
