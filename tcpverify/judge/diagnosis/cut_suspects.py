"""Ways of cutting a win wrongly: by a cap, by rounding, or in reading the meter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import get_args

import numpy as np

from tcpverify.evidence.observations import Settlements
from tcpverify.game.figures import money
from tcpverify.game.prizes import Direction, Rounding
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_PRIZE
from tcpverify.game.wagers import LINES, label
from tcpverify.judge.compare import SUM, marks_of
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.implied import commonest
from tcpverify.judge.diagnosis.scopes import Scope, marking, of_lines
from tcpverify.judge.diagnosis.stake_suspects import line_name
from tcpverify.judge.diagnosis.theory import Draft, Stage, Suspect, assigning, game_of
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.result.keys import key_part

_UNITS = (5, 10, 25, 50, 100, 500, 1_000)  # coins and chips
_MOST_CAPS = 3
_HALVES = {"nearest": "a half going up", "nearest_even": "a half going to the even one"}
_METER_SLIPS: dict[str, Callable[[Array], Array]] = {
    "wraps round as a signed 32-bit number": lambda meter: (meter + 2**31) % 2**32 - 2**31,
    "wraps round as an unsigned 32-bit number": lambda meter: meter % 2**32,
    "loses digits as a 32-bit float": lambda meter: meter.astype(np.float32).astype(np.int64),
}


def cap_suspects(spec: Spec, wrong: Settlements, won: dict[str, Array], due: dict[str, Array]) -> Iterator[Suspect]:
    """No cap, the spec's on the other thing, or one at the amount of some wrong win. `won` has each line as implied."""
    lines = [name for name, line in LINES.items() if not line.jackpot]
    most = game_of(spec).uncapped.settle(wrong.deals)
    misses, owed = (np.concatenate([each[line][won[line] != due[line]] for line in lines]) for each in (won, most))
    excess = won["ante"] - due["ante"]  # of a total alone, which every line is taken to hold
    as_paid, as_due, as_owed = (np.maximum([each[n] for n in lines], 0).sum(axis=0) for each in (won, due, most))
    hands = np.where(wrong.itemised, as_paid, as_due + excess)
    on_lines, on_hands = _ceilings(misses, owed), _ceilings(hands, as_owed)
    right = by_line, by_hand = spec.limits.max_payout, spec.limits.max_hand_payout
    found = [(None, None), (by_hand, by_line), (by_line, None), (None, by_hand)]
    found += [*((cap, by_hand) for cap in on_lines), *((by_line, cap) for cap in on_hands)]
    found += [*((cap, None) for cap in on_lines), *((None, cap) for cap in on_hands)]
    for caps in (caps for caps in dict.fromkeys(found) if caps != right):
        each_line, each_hand = (min(filter(None, pair), default=None) for pair in zip(caps, right, strict=True))

        def over(cases: Situations, cap: int | None = each_line, hand_cap: int | None = each_hand) -> Array:
            return Situations(cases.seen, replace(cases.game, cap=cap, hand_cap=hand_cap)).over_cap

        sentence = f"{opening(caps_in_words(*caps))}; the rules {_rules_on_caps(spec) or 'have no cap'}."
        check, apply = "payouts.cap" if any(right) else "payouts.stakes", assigning(cap=caps[0], hand_cap=caps[1])
        # A cap on the hand may show only in the sum.
        scope = marking(marks_of(lines) | SUM, over) if each_hand else of_lines(lines, over)
        key = key_part("line cap", caps[0], "hand cap", caps[1])
        yield Suspect("cap", check, Stage.ACCOUNTING, sentence, apply, scope, key=key, by_stakes=True)


def _ceilings(paid: Array, uncapped: Array) -> list[int]:
    """The commonest wins that could be a cap. One that is mostly paid where less was due is a stuck figure."""
    wins = (win for (win,) in commonest(paid, where=(paid > 0) & (paid < uncapped)))
    return [win for win in wins if 2 * np.count_nonzero(uncapped[paid == win] < win) < np.count_nonzero(paid == win)][
        :_MOST_CAPS
    ]


def caps_in_words(by_line: int | None, by_hand: int | None) -> str:
    said = [f"each line's win is capped at {money(by_line)}"] if by_line else []
    said += [f"a hand's wins are capped at {money(by_hand)} together"] if by_hand else []
    return " and ".join(said) or "payouts are not capped"


def _rules_on_caps(spec: Spec) -> str:
    caps = {"each line": spec.limits.max_payout, "a hand's wins together": spec.limits.max_hand_payout}
    return " and ".join(f"cap {what} at {money(cap)}" for what, cap in caps.items() if cap)


def rounding_in_words(rounding: Rounding) -> str:
    """What follows "rounded"."""
    unit = f"multiple of {money(rounding.unit)}"
    if rounding.direction in _HALVES:
        return f"to the nearest {unit}, {_HALVES[rounding.direction]}"
    return f"{rounding.direction} to a {unit}"


def rounding_suspects(spec: Spec, wrong: Settlements, game: Game) -> Iterator[Suspect]:
    """Other rules for a win at odds that are not whole, be those the spec's odds or the engine's own."""
    right, lines = spec.rounding, [line for line, table in game.tables.items() if table.has_fractions]
    if not lines or not _at_fractions(lines)(Situations(wrong, game)).any():
        return
    printed = any(spec.whole_step(wager) > 1 for wager in spec.wagers)
    cause, check = "rounding", "payouts.rounding" if right else "payouts.stakes"
    if not printed:  # it is then a part of paying such odds at all
        cause, check = f"odds {lines[0]}", LINES[lines[0]].check
    rules = f"; the rules round it {rounding_in_words(right)}" if right else "; the rules pay it in full" * printed
    directions = sorted(get_args(Direction), key=lambda direction: direction != spec.rules.rounding)
    for unit, direction in product(dict.fromkeys([spec.rules.rounding_unit, 1, *_UNITS]), directions):
        if (rounding := Rounding(direction, unit)) != right:
            yield Suspect(
                cause=cause,
                check=check,
                stage=Stage.ACCOUNTING,
                sentence=f"A win at odds that are not whole is rounded {rounding_in_words(rounding)}{rules}.",
                apply=assigning(rounding=rounding),
                scope=_at_fractions(lines),
                about="rules.rounding",
                key=key_part("rounded", direction, unit) * printed,
                follows_its_cause=not printed,
            )


def _at_fractions(lines: list[str]) -> Scope:
    def where(line: str, cases: Situations) -> Array:
        fractional = np.array([prize.odds.denominator > 1 for prize in cases.game.tables[line].prizes.flat])
        return np.asarray(fractional.take(cases.game.cells(line, cases.seen.deals)))

    scopes = [of_lines([line], partial(where, line)) for line in lines]
    return lambda cases: np.asarray(np.bitwise_or.reduce([scope(cases) for scope in scopes]))


def cut_wins(spec: Spec, line: str, paid: Array, due: Array) -> Iterator[Suspect]:
    """A cap on this line alone, or a rounding of all its wins, as read from those that fell short."""
    jackpot, caps = LINES[line].jackpot, _rules_on_caps(spec)

    def suspect(key: str, words: str, right: str, alter: Callable[[Array], Array]) -> Suspect:
        sentence = f"A win on {line_name(line)} is {words}; the rules {right or 'pay it in full'}."

        def apply(draft: Draft) -> None:
            draft.altered[line] = alter

        scope = of_lines([line], lambda cases: replace(cases.game, altered={}).settle(cases.seen.deals)[line] > 0)
        check = LINES[line].check if jackpot else "payouts.stakes"
        return Suspect(f"cut {line}", check, Stage.ACCOUNTING, sentence, apply, scope, key=key, by_stakes=not jackpot)

    if (short := (paid >= 0) & (paid < due)).any():
        most = next(iter(_ceilings(paid, due)), 0)
        # One jackpot prize that falls short is just another prize, unless it stops at a cap of the spec's.
        a_cap = most in (spec.limits.max_payout, spec.limits.max_hand_payout)
        if most and (not jackpot or a_cap or len(np.unique(due[short & (paid == most)])) > 1):
            key = key_part(line, "capped", most)
            yield suspect(key, f"capped at {money(most)}", "" if jackpot else caps, partial(np.minimum, most))
        right = f"round only at odds that are not whole, {rounding_in_words(spec.rounding)}" if spec.rounding else ""
        for unit in (unit for unit in _UNITS if (paid == due - due % unit)[short].any()):
            key = key_part(line, "rounded down", unit)
            yield suspect(key, f"rounded down to a multiple of {money(unit)}", right, partial(_rounded_down, unit))


def _rounded_down(unit: int, won: Array) -> Array:
    return np.asarray(won - won % unit)


def meter_suspects(line: str, wrong: Settlements, game: Game, won: Array) -> Iterator[Suspect]:
    """Ways of paying less than a meter that was set or shown."""

    def where(cases: Situations) -> Array:
        return cases.game.tables[line].pays_the_meter(cases.game.cells(line, cases.seen.deals))

    if not LINES[line].jackpot or wrong.meter is None or not (rows := where(Situations(wrong, game))).any():
        return
    # A win that stops at one of the spec's caps has most likely met that cap.
    at_a_cap = (won == game.cap) | (won == game.hand_cap)
    paid = won + wrong.deals.stake(line) - game.envy(wrong.deals)
    tops = commonest(paid, where=rows & ~at_a_cap & (paid > 0) & (paid < wrong.meter))[:1]
    slips = _METER_SLIPS | {f"is paid only up to {money(top)}": partial(np.minimum, top) for (top,) in tops}
    for words, slip in slips.items():
        sentence = f"The {label(line)} meter {words}; the rules pay it in full."
        apply, scope = assigning(misread_meter=partial(_where_known, slip)), of_lines([line], where)
        yield Suspect(
            "meter", LINES[line].check, Stage.ACCOUNTING, sentence, apply, scope, key=key_part("meter", words)
        )


def _where_known(slip: Callable[[Array], Array], meter: Array) -> Array:
    """The bound on a meter that was not shown stays as it is."""
    return np.where(meter < MAX_PRIZE, slip(meter), meter)
