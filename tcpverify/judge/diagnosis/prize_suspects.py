"""Ways of paying one line of a pay table wrongly. Prizes are read from the engine's own answers."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from tcpverify.evidence.observations import Observations, Settlements
from tcpverify.game.figures import money
from tcpverify.game.prizes import Odds, Prize, odds_in_words
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_PRIZE
from tcpverify.game.wagers import LINES, WAGER_OF, a_hand, label
from tcpverify.judge.diagnosis.implied import commonest, simplest_odds
from tcpverify.judge.diagnosis.pay_suspects import fate
from tcpverify.judge.diagnosis.scopes import of_lines
from tcpverify.judge.diagnosis.theory import Draft, Stage, Suspect, game_of
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE
from tcpverify.oracle.hands import Array
from tcpverify.oracle.pay_tables import settled_by_table
from tcpverify.oracle.settle import Game
from tcpverify.result.keys import key_part

_MOST_UNUSUAL = 8  # fractions, and as many fixed prizes; any fault of arithmetic suggests a great many
_MOST_ALIKE = 3  # categories with one fixed amount: a whole and its parts. More would be no prize, but a stuck figure
_WITHOUT = {"spade_royal": "outside spades", "three_aces": "other than aces", "diamond_super_royal": "outside diamonds"}


def prizes_paid(line: str, wrong: Settlements, game: Game, won: Array) -> Iterator[tuple[int, Prize]]:
    """The rows of the line's table, each with a prize that would give some of these wins."""
    if LINES[line].jackpot:
        yield from _jackpot_prizes(line, wrong, game, won)
        return
    held, stake = game.categories(line, wrong.deals), wrong.deals.stake(line)
    yield from ((row, Prize(odds)) for row, odds in commonest(held, won // stake, where=won % stake == 0))
    wins = commonest(held, won, stake, where=won > 0)
    at_stakes = Counter((row, amount) for row, amount, _ in wins)
    on_rows = Counter(amount for _, amount in at_stakes)
    fractions, fixed = Counter[tuple[int, Prize]](), Counter[tuple[int, Prize]]()
    for row, amount, chips in wins:
        if amount > MAX_PRIZE or (on_rows[amount] > _MOST_ALIKE and at_stakes[row, amount] > 1):
            continue
        if amount % chips and (odds := simplest_odds(amount, chips)):
            fractions[row, Prize(odds)] += 1
        # Whole odds at one stake are no sign of a fixed prize, unless the rules have one there.
        if amount % chips or at_stakes[row, amount] > 1 or game.tables[line].prizes[row, ALONE].amount:
            fixed[row, Prize(0, amount)] += 1
    yield from (each for some in (fractions, fixed) for each, _ in some.most_common(_MOST_UNUSUAL))


def _jackpot_prizes(line: str, wrong: Settlements, game: Game, won: Array) -> Iterator[tuple[int, Prize]]:
    """The stake is fixed, so odds and an amount are one thing. The meter is tried first, where it fits."""
    deals = wrong.deals
    held, stake, won = game.categories(line, deals), deals.stake(line), won - game.envy(deals)
    meter = game.jackpot.meter if deals.meter is None else np.where(deals.meter > 0, deals.meter, game.jackpot.meter)
    for odds in (-1, 0) if game.jackpot.meter else ():
        yield from ((row, Prize(odds, meter=True)) for (row,) in commonest(held, where=won == meter + odds * stake))
    for row, amount, chips in commonest(held, won, stake, where=stake > 0):
        at_odds = amount % chips == 0 and game.tables[line].prizes[row, ALONE].follows_the_stake
        yield row, Prize(amount // chips) if at_odds or amount <= -chips else Prize(-1, amount + chips)


def prize_suspects(spec: Spec, line: str, row: int, prize: Prize, seen: Observations) -> Iterator[Suspect]:
    """One line of a pay table paid this prize."""
    grading, printed, table = LINES[line].grading, spec.pays.get(line, {}), game_of(spec).tables[line]
    names, endings = grading.categories, settled_by_table(spec, line)
    # Dealt hands seldom hold a special part, which would leave every wrong prize in doubt.
    parts = grading.with_parts(names[row])[:-1]
    parts = tuple(each for each in parts if seen.source.chosen or parts[-1] not in grading.special)
    # A part that the table lacks is paid as its whole, and so goes wrong with it, or else by itself.
    for name, apart in dict.fromkeys(
        [(grading.paid_as(names[row], printed), ()), (names[row], ()), (names[row], parts)]
    ):
        rows = [n for n, each in enumerate(names) if grading.paid_as(each, [*printed, name, *apart]) == name]
        right, left_out = table.prizes[names.index(name), ALONE], [each for each in apart[-1:] if each not in printed]
        if apart and not left_out:
            continue
        stacked = prize.follows_the_stake and prize.odds in stacked_odds(spec, line, name)
        hand = " ".join([a_hand(name), *(_WITHOUT.get(each, f"short of {a_hand(each)}") for each in left_out)])
        sentence = f"{label(line)} {pays(line, prize)} on {hand}; under the rules it {pays(line, right)}."
        if stacked:
            sentence = (
                f"{label(line)} {pays(line, prize)} on {hand}, as much as more than one line together; "
                f"the rules pay only the highest, {pays(line, right).removeprefix('pays ')}."
            )
        if right.meter and prize.amount and seen.source.chosen:
            sentence += f" {_about_the_meter(spec, seen)}"

        def apply(draft: Draft, rows: list[int] = rows) -> None:
            draft.tables[line] = draft.tables[line].changed(lambda *_: prize, rows, endings)

        def where(cases: Situations, rows: list[int] = rows) -> Array:
            held = cases.game.categories(line, cases.seen.deals)
            return np.asarray(cases.ends(*endings) & np.isin(held, rows))

        cause, check = ("stacked", "payouts.highest-only") if stacked else (f"odds {line}", LINES[line].check)
        by_stakes = bool(prize.amount) and not spec.has_fixed_prize(WAGER_OF[line]) and not LINES[line].jackpot
        scope, about = of_lines([line], where), f"pays.{line}.{name}"
        whole = grading.paid_as(name, ())
        key = f"{key_part(line * stacked, whole)}={key_part(name * (name != whole), _as_key(prize))}"
        yield Suspect(cause, check, Stage.ODDS, sentence, apply, scope, about, key=key, by_stakes=by_stakes)


def _as_key(prize: Prize) -> str:
    if prize.meter:
        return "meter" + " and stake" * (prize.odds == 0)
    return (
        f"fixed {prize.amount}"
        if prize.amount
        else "minus " * (prize.odds < 0) + str(abs(prize.odds)).replace("/", " to ")
    )


def _about_the_meter(spec: Spec, seen: Observations) -> str:
    if seen.meter is not None:
        return "It pays that at every meter that was set."
    stated = money(spec.jackpot.meter or 0)
    return f"The engine does not let its meter be set, so the audit takes it to be the spec's, {stated}."


def stacked_odds(spec: Spec, line: str, category: str) -> set[Odds]:
    """What a category would pay if it also collected lesser prizes that it meets, with or without their stakes."""
    grading, prizes = LINES[line].grading, spec.prizes(line)
    printed = {name: prize.odds for name, prize in prizes.items() if prize.follows_the_stake}
    right = printed.get(grading.paid_as(category, prizes), 0)
    lesser = [printed[other] for other in grading.also_meets.get(category, ()) if printed.get(other)]
    extras = [each for count in range(len(lesser)) for each in combinations(lesser, count + 1) if right > 0]
    return {right + sum(each) + stakes for each in extras for stakes in (0, len(each))}


def pays(line: str, prize: Prize) -> str:
    """What the line does: 'pays 3 to 2', 'pays the meter', 'is lost'."""
    if prize.meter:
        return "pays the meter" + " and hands the stake back" * (prize.odds == 0)
    if prize.amount:
        return f"pays {money(prize.amount)}" if LINES[line].jackpot else f"pays {prize.in_words()}"
    if prize.odds > 0:
        return f"pays {prize.in_words(for_one=True) if LINES[line].jackpot else odds_in_words(prize.odds, '')}"
    return "pays nothing" if prize.odds == LINES[line].losing == 0 else fate(prize.odds)
