"""The progressive at the table: its meter, its jackpot and envy."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tcpverify.evidence.observations import Settlements, Source
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import ENVY, JACKPOT, METER, TablePlay, Tested
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, RANKING, label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.compare import marks_of, wrong
from tcpverify.judge.diagnosis.at_table import bears_on_envy, dealer_could_be_envied, own_envy
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.review import Review
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import wins_an_unknown_meter
from tcpverify.oracle.settle import Game

_HOOK = " A table that offers `stack` is dealt the hands that test it."


def _judge_meter(check: Check, review: Review) -> Ruling:
    return _ruling(review, _play(review).progressive.get(METER, Tested()), _causes(check, review))


def _judge_jackpot(check: Check, review: Review) -> Ruling:
    play, game, causes = _play(review), review.diagnosis.game, _causes(check, review)
    causes += [each for each in review.diagnosis.causes if each not in causes and _spoils(each, _rows(review), game)]
    tested = play.progressive.get(JACKPOT, Tested())
    gap = tested.gap or _spoilt(review, lambda seen, game: game.wins_the_meter(seen.deals))
    if not gap and play.stacks and not play.tried_the_progressive:
        gap = "The hands made for it could not all be played."
    return _ruling(review, tested._replace(gap=gap), causes, hook_helps=True)


def _judge_envy(check: Check, review: Review) -> Ruling:
    tested = _envy(review, play := _play(review))
    gap = tested.gap or _spoilt(review, bears_on_envy)
    return _ruling(review, tested._replace(gap=gap), _causes(check, review), hook_helps=play.seats > 1)


def _ruling(review: Review, tested: Tested, causes: list[Cause], *, hook_helps: bool = False) -> Ruling:
    play = _play(review)
    if causes:
        return Ruling("fail", "", max(tested.cases, 1), causes=causes)
    if JACKPOT_WAGER not in review.evidence.betting.wagers:
        return Ruling("not_tested", f"The engine does not take the {label(JACKPOT_WAGER)} bet.")
    if play.cut_short:
        return Ruling("not_tested", play.cut_short, tested.cases)
    if tested.gap:
        return Ruling(
            "not_tested", tested.gap + _HOOK * (hook_helps and not (tested.cases or play.stacks)), tested.cases
        )
    return Ruling("pass", tested.detail, tested.cases)


def _play(review: Review) -> TablePlay:
    return review.evidence.table or TablePlay()


def _rows(review: Review) -> list[Settlements]:
    return [each for source, each in review.evidence.settlements.items() if source.op == "table"]


def _causes(check: Check, review: Review) -> list[Cause]:
    return [cause for cause in review.diagnosis.causes if check.id in (cause.check, *cause.also_fails)]


def _spoilt(review: Review, bearing: Callable[[Settlements, Game], Array]) -> str:
    """The gap that is left if a round which bears on a check is paid wrongly."""
    game = review.diagnosis.game
    if any((seen.by_round(wrong(seen, game) > 0) * bearing(seen, game)).any() for seen in _rows(review)):
        return "Some of the rounds that would show it were paid wrongly, for a cause that is listed elsewhere."
    return ""


def _spoils(cause: Cause, rows: list[Settlements], game: Game) -> bool:
    """Whether it makes the line of a hand that won the meter wrong."""
    marked = [(seen, cause.marks[seen.source]) for seen in rows if seen.source in cause.marks and cause.check != ENVY]
    return any((marks & marks_of([JACKPOT_WAGER]))[game.wins_the_meter(seen.deals)].any() for seen, marks in marked)


def _envy(review: Review, play: TablePlay) -> Tested:
    spec, game, seen = review.evidence.spec, review.diagnosis.game, review.evidence.settlements.get(Source.SEATS)
    if play.seats < 2:
        return Tested(gap="The engine's table has one seat, so no envy was seen paid.")
    if not seen or not game.envy(seen.deals)[seen.deals.stake(JACKPOT_WAGER) > 0].any():
        return Tested(gap="No hand that earns envy came beside another bettor, so none was seen paid.")
    # A jackpot of unknown size hides any envy that the same wallet was paid.
    hidden = seen.by_round(wins_an_unknown_meter(game, seen.deals)) > 0
    telling = bears_on_envy(seen, game) & (seen.itemised | ~hidden)
    missed = [words for words, rows in _envy_cases(seen, spec, game, play.seats) if not (rows & telling).any()]
    cases = int((telling & (own_envy(seen, game) > 0)).sum())
    return Tested(cases, gap=f"Envy was not seen to be right with {listed(missed)}." if missed else "")


def _envy_cases(seen: Settlements, spec: Spec, game: Game, seats: int) -> Iterator[tuple[str, Array]]:
    """What must be seen, each with the rows that show it."""
    envy, bet, earns = spec.jackpot.envy, seen.deals.stake(JACKPOT_WAGER) > 0, own_envy(seen, game) > 0
    bettors, winners = (seen.by_round(each.astype(int)) for each in (bet, bet & earns))
    paid_as = np.array([RANKING.paid_as(each, envy) for each in RANKING.categories])
    for category in envy:
        holds = paid_as[game.prize_category[seen.deals.player]] == category
        yield f"a {label(category)}", holds & bet & (bettors > 1)
    yield "a bettor who folded", bet & seen.folded & ~earns & (winners > 0)
    yield "a seat with no bet", ~bet & ~earns & (winners > 0)
    yield "a winning hand with no bet", ~bet & earns & (bettors > 0)
    yield "a dealer who holds such a hand", bet & dealer_could_be_envied(seen, game)
    prizes = spec.prizes(JACKPOT_WAGER)
    on_the_meter = [(prize := prizes.get(RANKING.paid_as(each, prizes))) and prize.meter for each in envy]
    # Two hands that win the meter are not judged, and a deck holds some hands only once.
    if seats > 2 and not all(on_the_meter) and list(envy) not in (["spade_royal"], ["three_aces"]):
        yield "two winners at once", bet & ~earns & (winners > 1)


def _at_a_table(has_the_rule: Callable[[Spec], object]) -> Callable[[Evidence], bool]:
    return lambda evidence: bool(evidence.table and evidence.table.seats and has_the_rule(evidence.spec))


def _has_a_meter(spec: Spec) -> bool:
    return any(prize.meter for prize in spec.prizes(JACKPOT_WAGER).values())


_Check = partial(Check, required=False, applies=_at_a_table(_has_a_meter))

CHECKS = (
    _Check(
        id=METER,
        judge=_judge_meter,
        title="The meter grows by the contribution",
        rule="The meter gains the contribution of each Progressive bet that is dealt on, and nothing else.",
        method="The meter is read between rounds and held against the bets so far. What seems to move it wrongly is "
        "tried again beside sessions without it, to tell it from other players.",
    ),
    _Check(
        id=JACKPOT,
        judge=_judge_jackpot,
        title="The jackpot is paid and reset",
        rule="A hand that wins the meter is paid it in full, once, and only then does the meter go back to its seed.",
        method="With `stack`, the jackpot is dealt to each seat, and twice running. Without it, any that long play "
        "brings is judged.",
    ),
    _Check(
        id=ENVY,
        judge=_judge_envy,
        title="Envy goes to the right seats",
        rule="Each other seat with a Progressive bet, folded or not, is paid envy on each winning hand that has one.",
        method="With `stack`, each hand that earns envy is dealt to each seat, with and without the bet, and beside "
        "another. Without it, any that long play brings is judged.",
        applies=_at_a_table(lambda spec: spec.jackpot.envy and spec.table.hands > 1),
    ),
)
