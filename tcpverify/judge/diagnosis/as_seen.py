"""The sentence for wrong answers that no rule explains. It says which cases, how many, and what they share."""

from collections.abc import Iterator

import numpy as np

from tcpverify.evidence.observations import MISSING, HandAnswers, Observations, Purpose, Settlements, Source
from tcpverify.game.figures import counted, listed, money
from tcpverify.game.wagers import CATEGORIES, JACKPOT_WAGER, LINES, WAGER_OF, WAGERS, a_hand, label
from tcpverify.judge.compare import SUM, expected, marks_of, unknown_jackpots
from tcpverify.judge.diagnosis.hand_names import opening
from tcpverify.judge.diagnosis.implied import implied_lines
from tcpverify.judge.diagnosis.pay_suspects import fate
from tcpverify.judge.diagnosis.stake_suspects import line_name
from tcpverify.judge.diagnosis.traits import shared_traits
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import STRAIGHT_FLUSH
from tcpverify.oracle.settle import Game, total

_MOST_SLIPS = 3
_COMPARISONS = {1: "the first hand wins", 0: "the hands tie", -1: "the second hand wins"}


def as_seen(seen: Observations, game: Game, marks: Array, own: Array) -> str:
    """`marks` has every wrong answer of the source under the game, and `own` those that this is about."""
    once = ~seen.asked_for(Purpose.SHRUNK)  # a law's last example is entered again
    rows, cases = np.flatnonzero(own * once), Situations(seen, game)
    about = int(np.bitwise_or.reduce(own))
    lines = [line for line in LINES if about & marks_of([line])]
    staked = np.any([cases.staked(line) for line in lines], axis=0) | (not lines or bool(about & SUM))
    staked |= ((own > 0) & ~staked).any()  # a line that is paid with no bet on it could be so in any case
    traits, matching = shared_traits(cases, rows, seen.answered & staked & once)

    noun, one = "case" if seen.source.chosen else "round", len(rows) == 1
    # The tally keeps only the first of many dealt rounds that are alike, and a sweep only wrong deals.
    partial = not seen.source.chosen and (seen.weight[rows] > 1).any()
    swept = seen.asked_for(Purpose.SWEEP)[rows].any()
    said = f"{opening(_subject(seen[rows], lines, about))} is wrong in {'at least ' * bool(partial or swept)}"
    said += counted(len(rows), noun)
    if traits:
        said += f", in {'' if one else 'each of '}which {listed([trait.words for trait in traits])}"
    sentences = [f"{said}."]
    whole = seen.source.chosen or all(trait.tallied for trait in traits) or (seen.weight == 1).all()
    if whole and not (partial or swept):
        alike = np.count_nonzero(matching) if seen.source.chosen else int(seen.weight[matching].sum())
        such = f"{'all' if alike == len(rows) else f'{len(rows):,}'} of the {alike:,} {'such ' * bool(traits)}{noun}s"
        others = (matching & (marks & about > 0) & (own == 0)).any()
        that = "Other findings aside, that" if others else "That"
        sentences.append(f"{that} is {such if alike > 1 else f'the only such {noun}'} seen.")
    if alike_in := next(_answers(seen[rows], game, lines, about), ""):
        sentences.append(f"{'There' if one else 'In each'}, {alike_in}.")
    return " ".join(sentences)


def _subject(wrong: Observations, lines: list[str], about: int) -> str:
    if not isinstance(wrong, Settlements):
        return f"the answer of `{wrong.source.op}`"
    names = [line_name(line) for line in lines]
    if about & SUM:
        names.append("the change in the wallet" if wrong.itemised.all() else "the total")
    return " or ".join(names)


def _answers(wrong: Observations, game: Game, lines: list[str], about: int) -> Iterator[str]:
    """What all the wrong answers share, the most telling first."""
    if isinstance(wrong, HandAnswers) and len(values := np.unique(wrong.value)) == 1:
        if wrong.source is Source.CLASSIFY:
            yield f"it is named {a_hand(CATEGORIES[values[0]])}"
        elif wrong.source is Source.QUALIFIES:
            yield f"it is said {'' if values[0] else 'not '}to qualify"
        else:
            yield _COMPARISONS[int(values[0])]
    if isinstance(wrong, HandAnswers) and wrong.source is Source.CLASSIFY:
        slips = np.unique(np.c_[np.minimum(expected(wrong, game), STRAIGHT_FLUSH), wrong.value], axis=0).tolist()
        if len(slips) == len(dict(slips)) <= _MOST_SLIPS:
            yield listed([f"{a_hand(CATEGORIES[was])} is named {a_hand(CATEGORIES[now])}" for was, now in slips])
    if not isinstance(wrong, Settlements):
        return
    due, unknown = game.settle(wrong.deals), unknown_jackpots(wrong, game).any()
    if len(lines) == 1 and not about & SUM:
        paid, stake = wrong.line(lines[0]), wrong.deals.stake(lines[0])
        if (paid == MISSING).any():
            return
        if (multiple := _in_stakes(paid, stake)) is not None:
            yield "it pays nothing" if multiple == LINES[lines[0]].losing == 0 else f"it {fate(multiple)}"
        if (paid == paid[0]).all() and (paid != due[lines[0]] // 2).any():
            yield f"it {'wins' if paid[0] > 0 else 'loses'} {money(abs(int(paid[0])))}"
        if not (unknown and lines == [JACKPOT_WAGER]):
            yield from _excesses("it", paid - due[lines[0]], due[lines[0]], wrong, [WAGER_OF[lines[0]]])
    elif (wrong.net != MISSING).all() and not unknown:
        if (wrong.net == total(due)).all():
            yield "the total is right"
        yield from _as_if(wrong, game)
        yield from _excesses("the total", wrong.net - total(due), total(due), wrong, list(WAGERS))


def _as_if(wrong: Settlements, game: Game) -> Iterator[str]:
    """What would give each total, were one prize wrong and all else right."""
    due, implied = game.settle(wrong.deals), implied_lines(wrong, game)
    fixed = len(np.unique(wrong.net - total(due))) == 1  # that says more
    for line in () if wrong.itemised.any() or fixed else LINES:
        paid, stake = implied[line], wrong.deals.stake(line)
        if (due[line] > 0).all():
            ways = {"half of what is due": due[line] // 2, "twice what is due": 2 * due[line], "nothing": 0}
            found = [f"paid {words}" for words, amount in ways.items() if (paid == amount).all()]
            found += ["were lost"] * bool(LINES[line].losing and (paid == -stake).all())
            yield from (f"the total is as if {line_name(line)} {words}" for words in found)


def _excesses(subject: str, excess: Array, due: Array, wrong: Settlements, wagers: list[str]) -> Iterator[str]:
    if not ((excess > 0).all() or (excess < 0).all()):
        return
    way = "too high" if excess[0] > 0 else "too low"
    fixed = (excess == excess[0]).all()
    for wager in wagers:
        stake = wrong.deals.stake(wager)
        if (multiple := _in_stakes(abs(excess), stake)) and not (fixed and len(wagers) > 1):
            yield f"{subject} is {way} by {'' if multiple == 1 else f'{multiple} times '}the {label(wager)} stake"
    if fixed:
        yield f"{subject} is {way} by {money(abs(int(excess[0])))}"
    if (due + excess == due // 2).all():
        yield f"{subject} is half of what is due"
    if (excess == due).all():
        yield f"{subject} is twice what is due"
    yield f"{subject} is {way}"


def _in_stakes(amounts: Array, stake: Array) -> int | None:
    """The one whole multiple of its stake that every amount is, if there is one."""
    multiple = int(amounts[0]) // max(int(stake[0]), 1)
    return multiple if stake.all() and (amounts % stake == 0).all() and (amounts // stake == multiple).all() else None
