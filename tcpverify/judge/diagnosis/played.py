"""The game that an engine really plays, as a spec."""

from collections.abc import Iterator
from itertools import combinations

from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence
from tcpverify.game.figures import counted, listed
from tcpverify.game.loader import DEFAULT_SPEC, built_in_specs, load_spec
from tcpverify.game.prizes import Prize, odds_in_words
from tcpverify.game.spec import FOLD_RULES, Rules, Spec
from tcpverify.game.wagers import HAND_ORDER, PRIZE_LINES, a_hand, label
from tcpverify.game.wording import least_in_words
from tcpverify.judge.diagnosis.causes import Diagnosis
from tcpverify.judge.diagnosis.cut_suspects import caps_in_words, rounding_in_words
from tcpverify.judge.diagnosis.hand_names import ACE_LOW_WORDS
from tcpverify.judge.diagnosis.prize_suspects import pays
from tcpverify.judge.diagnosis.settings import describes, nearest_spec
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.oracle.endings import ALONE
from tcpverify.oracle.pay_tables import pay_tables
from tcpverify.result.model import Played

_TRIPS_FIRST = (HAND_ORDER[1], HAND_ORDER[0], *HAND_ORDER[2:])
_UNQUALIFIED = "a dealer who does not qualify"
_RULE_WORDS = {
    "ace_low_straight": {reading: f"A-2-3 is {words}" for reading, words in ACE_LOW_WORDS.items()},
    "tie": {"push": "ties push", "player": "the player wins ties", "dealer": "the dealer wins ties"},
    "pair_plus_on_fold": {"paid": "Pair Plus survives a fold", "lost": "a fold loses Pair Plus"},
    "ante_bonus_on_fold": {"paid": "a fold still earns the Ante Bonus", "lost": "a fold loses the Ante Bonus"},
    "progressive_on_fold": {"paid": "the Progressive survives a fold", "lost": "a fold loses the Progressive"},
    "dealer_not_qualified": {
        "ante_wins": f"{_UNQUALIFIED} always pays the Ante",
        "push": f"{_UNQUALIFIED} returns both bets",
        "ante_wins_if_higher": f"{_UNQUALIFIED} pays the Ante only to a better hand",
        "ante_by_showdown": f"{_UNQUALIFIED} still plays for the Ante",
    },
    "ante_bonus_paid": {
        "always": "the Ante Bonus needs no win",
        "win_or_not_qualified": f"the Ante Bonus needs a win or {_UNQUALIFIED}",
    },
}


def game_played(evidence: Evidence, diagnosis: Diagnosis, printed: Spec | None = None) -> Played:
    """The spec nearest to the engine's answers, and whatever no spec can say.

    It is told as it differs from `printed`, or else from the spec that was audited.
    """
    spec, settles = diagnosis.spec, Source.SETTLE in evidence.observed
    causes = [cause for cause in diagnosis.causes if cause.marks or cause.check.endswith(".answers")]
    theory = diagnosis.theories.get(Source.SETTLE, [])
    settable = [each for each in causes if each.suspects and not (settles and set(each.suspects).isdisjoint(theory))]
    # Some can be written only together, as a pay table in another order of hands.
    if not _is_a_setting(spec, [each for cause in settable for each in cause.suspects]):
        settable = [cause for cause in settable if _is_a_setting(spec, cause.suspects)]
    fitted = nearest_spec(spec, game_with(spec, [each for cause in settable for each in cause.suspects]))
    beyond = [cause for cause in causes if cause not in settable or cause.fails_in]
    unexplained = [cause.sentence for cause in beyond]
    differences = list(_differences(printed or evidence.spec, fitted, in_part=bool(beyond)))
    names = dict.fromkeys([DEFAULT_SPEC, *built_in_specs()])  # the usual game first, as others may pay the same
    known = (name for name in names if not any(_differences(load_spec(name).spec, fitted)))
    whole = settles and differences and not beyond and evidence.betting.wagers == spec.wagers
    name = next(known, None) if whole else None
    if differences:
        each = differences[0] if len(differences) == 1 else f"{', '.join(differences[:-1])}, and {differences[-1]}"
        sentence = f"This engine plays {f'`{name}`' if name else 'a variant of the game'}: {each}."
        if beyond:
            findings = sorted((cause.finding for cause in beyond if cause.finding), key=lambda id: int(id[1:]))
            others = listed(findings) if len(findings) == len(beyond) else counted(len(beyond), "fault")
            sentence += f" That is not all: it leaves out {others}."
    elif unexplained:
        sentence = "None of its faults was shown to be another setting of the rules or pay tables."
    else:
        sentence = "In all that it was asked, this engine plays by the spec."
    rules, limits = fitted.rules, fitted.limits
    return Played(
        sentence=sentence, built_in=name, rules=rules, pays=fitted.pays, limits=limits, unexplained=unexplained
    )


def _is_a_setting(spec: Spec, suspects: list[Suspect]) -> bool:
    """Whether some spec describes just the game that these suspects make."""
    game = game_with(spec, suspects)
    return describes(nearest_spec(spec, game), game)


def _differences(printed: Spec, fitted: Spec, *, in_part: bool = False) -> Iterator[str]:
    """With `in_part`, other faults remain, and no more is said of the order of hands than where it differs."""
    yield from _other_prizes(printed, fitted)
    for rule in Rules.__struct_fields__:
        was, now = getattr(printed.rules, rule), getattr(fitted.rules, rule)
        applies = all(line in fitted.pays for line, its in FOLD_RULES.items() if its == rule)
        if rule == "hand_order" and in_part:
            turned = (pair for pair in combinations(now, 2) if was.index(pair[0]) > was.index(pair[1]))
            yield from (f"{a_hand(better)} beats {a_hand(worse)}" for better, worse in turned)
        elif applies and was != now and "unstated" not in (was, now):
            yield from _rule_in_words(fitted.rules, rule)
    if printed.rounding != fitted.rounding:
        rounded = f"rounded {rounding_in_words(fitted.rounding)}" if fitted.rounding else "not rounded"
        yield f"a win at odds that are not whole is {rounded}"
    caps = [(each.limits.max_payout, each.limits.max_hand_payout) for each in (printed, fitted)]
    if caps[0] != caps[1]:
        yield caps_in_words(*caps[1])


def _other_prizes(printed: Spec, fitted: Spec) -> Iterator[str]:
    before, after = pay_tables(printed), pay_tables(fitted)
    for table, line in PRIZE_LINES.items():
        if (table in printed.pays) != (table in fitted.pays):
            yield f"there is {'a' if table in fitted.pays else 'no'} {label(table)}"
            continue
        for name in fitted.best_first(table):
            was, now = (each[table].prizes[line.grading.categories.index(name), ALONE] for each in (before, after))
            if was != now and any(name in each.pays.get(table, ()) for each in (printed, fitted)):
                where = "" if table == "pair_plus" else f" in the {label(table)}"
                yield f"{a_hand(name)} {_pays(table, now)}{where}{_instead_of(table, was, now)}"


def _pays(table: str, prize: Prize) -> str:
    if prize.follows_the_stake and prize.odds <= 0:
        return "loses" if prize.odds else "pushes" if PRIZE_LINES[table].losing else "pays 0 to 1"
    return pays(table, prize)


def _instead_of(table: str, was: Prize, now: Prize) -> str:
    if any(each.follows_the_stake and each.odds <= 0 for each in (was, now)) and PRIZE_LINES[table].losing:
        return ""
    if PRIZE_LINES[table].jackpot or not was.follows_the_stake:
        return f", not {was.in_words(for_one=True)}"
    both_whole = now.follows_the_stake and was.odds.denominator == now.odds.denominator == 1
    return f", not {was.odds if both_whole else odds_in_words(was.odds, '')}"


def _rule_in_words(rules: Rules, rule: str) -> Iterator[str]:
    if rule in _RULE_WORDS:
        yield _RULE_WORDS[rule][getattr(rules, rule)]
    elif rule == "dealer_qualifies":
        least = rules.dealer_qualifies
        yield (
            "the dealer always qualifies" if least == "always" else f"the dealer qualifies with {least_in_words(least)}"
        )
    elif rule == "best_three_of_a_kind":
        yield f"{'-'.join(rules.best_three_of_a_kind * 3)} is the best three of a kind"
    elif rule == "hand_order" and rules.hand_order == _TRIPS_FIRST:
        yield "three of a kind beats a straight flush as in Teen Patti and Brag"
    elif rule == "hand_order":
        yield f"hands rank {' over '.join(map(label, rules.hand_order))}"
