"""The game that an engine really plays, as a spec."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import RANK_NAMES, RANKS
from tcpverify.game.figures import counted, listed
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.prizes import Entry, Prize
from tcpverify.game.spec import Rules, Spec
from tcpverify.game.values import MAX_ODDS
from tcpverify.game.wagers import LINES, PRIZE_LINES, WAGER_OF, a_hand, label
from tcpverify.judge.diagnosis.causes import Diagnosis
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.oracle.endings import ALONE, WIN
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Played

_RULE_WORDS = {
    "ace_low_straight": {
        "lowest": "A-2-3 is the lowest straight",
        "second_highest": "A-2-3 is the second-highest straight",
        "highest": "A-2-3 is the highest straight",
        "none": "A-2-3 is no straight",
    },
    "dealer_qualifies": {"always": "the dealer always qualifies"}
    | {rank: f"the dealer qualifies with {name}-high" for rank, name in zip(RANKS, RANK_NAMES, strict=True)},
    "tie": {"push": "ties push", "player": "the player wins ties", "dealer": "the dealer wins ties"},
    "pair_plus_on_fold": {"paid": "Pair Plus survives a fold", "lost": "a fold loses Pair Plus"},
    "ante_bonus_on_fold": {"paid": "a fold still earns the Ante Bonus", "lost": "a fold loses the Ante Bonus"},
}


def game_played(evidence: Evidence, diagnosis: Diagnosis) -> Played:
    """The spec nearest to the engine's answers, and whatever no spec can say."""
    printed, settles = evidence.spec, Source.SETTLE in evidence.observed
    causes = [cause for cause in diagnosis.causes if cause.marks or cause.check.endswith(".answers")]
    theory = diagnosis.theories.get(Source.SETTLE, [])
    settable = [
        cause
        for cause in causes
        if _is_a_setting(diagnosis.spec, cause.suspects) and not (settles and set(cause.suspects).isdisjoint(theory))
    ]
    fitted = _fitted(diagnosis.spec, [each for cause in settable for each in cause.suspects])
    beyond = [cause for cause in causes if cause not in settable or cause.fails_in]
    unexplained = [cause.sentence for cause in beyond]
    differences = list(_differences(printed, fitted))
    known = [name for name in built_in_specs() if not any(_differences(load_spec(name).spec, fitted))]
    name = (
        known[0]
        if known and settles and differences and not beyond and evidence.betting.wagers == printed.wagers
        else None
    )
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
    return Played(sentence=sentence, built_in=name, rules=fitted.rules, pays=fitted.pays, unexplained=unexplained)


def _is_a_setting(spec: Spec, suspects: list[Suspect]) -> bool:
    """Whether some spec describes just the game that these suspects make."""
    one, other = game_with(spec, suspects), Game.of(_fitted(spec, suspects))
    alike = [np.array_equal(one.tables[line].prizes, other.tables[line].prizes) for line in LINES]
    alike += [
        np.array_equal(getattr(one, name), getattr(other, name)) for name in ("category", "strength", "qualifies")
    ]
    unsayable = one.ignores_folds or one.wallet_errors or one.paid_on or one.altered or one.cap != other.cap
    return bool(suspects) and all(alike) and not unsayable


def _fitted(spec: Spec, theory: list[Suspect]) -> Spec:
    of_rules = (suspect for suspect in theory if suspect.about.startswith("rules.") and suspect.setting)
    settings = {suspect.about.removeprefix("rules."): suspect.setting for suspect in of_rules}
    game = game_with(spec, theory)
    tables = dict.fromkeys(["ante_bonus", *spec.pays])
    pays = {table: _pay_table(table, game, spec) for table in tables}
    return replace(spec, rules=replace(spec.rules, **settings), pays={k: odds for k, odds in pays.items() if odds})


def _pay_table(table: str, game: Game, spec: Spec) -> dict[str, Entry]:
    """The table as paid; or as printed, if what is paid cannot be written as a table."""
    grading, losing, printed = LINES[table].grading, Prize(LINES[table].losing), spec.pays.get(table, {})
    column = dict(
        zip(grading.categories, game.tables[table].prizes[:, WIN if WAGER_OF[table] == "ante" else ALONE], strict=True)
    )
    prizes = {category: column[category] for category in spec.best_first(table)}
    while prizes and next(reversed(prizes.values())) == losing:
        prizes.popitem()
    for part, whole in grading.part_of.items():
        if part not in printed and column[part] == column[whole]:
            prizes.pop(part, None)
    sayable = all(0 <= each.odds <= MAX_ODDS or not each.follows_the_stake for each in prizes.values())
    return {name: each.entry for name, each in prizes.items()} if (prizes or not losing.odds) and sayable else printed


def _differences(printed: Spec, fitted: Spec) -> Iterator[str]:
    before, after = Game.of(printed).pays, Game.of(fitted).pays
    for table, line in PRIZE_LINES.items():
        names = line.grading.categories
        if (table in printed.pays) != (table in fitted.pays):
            yield f"there is {'a' if table in fitted.pays else 'no'} {label(table)}"
            continue
        for row in map(names.index, printed.best_first(table)):
            was, now = int(before[table][row, ALONE]), int(after[table][row, ALONE])
            listed = names[row] in printed.pays.get(table, ()) or names[row] in fitted.pays.get(table, ())
            if was != now and listed:
                where = "" if table == "pair_plus" else f" in the {label(table)}"
                pays = f"pays {now} to 1" if now >= 0 else "loses"
                yield f"{a_hand(names[row])} {pays}{where}" + (f", not {was}" if min(was, now) >= 0 else "")
    for rule in Rules.__struct_fields__:
        was, now = getattr(printed.rules, rule), getattr(fitted.rules, rule)
        applies = not rule.endswith("_on_fold") or rule.removesuffix("_on_fold") in fitted.pays
        if rule in _RULE_WORDS and applies and was != now and "unstated" not in (was, now):
            yield _RULE_WORDS[rule][str(now)]
