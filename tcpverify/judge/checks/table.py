"""The `table` area: betting, the wallet and several hands, at a table where the engine deals."""

from collections.abc import Callable
from functools import partial

from tcpverify.evidence import table as ids
from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import TablePlay
from tcpverify.game.spec import Spec
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review
from tcpverify.judge.table.leaks import LeakTest
from tcpverify.judge.table.whole_deck import WholeDeckTest

_NO_TABLE = "The engine does not offer `table`, so its bet controls, limits and seats were not tested."
_PAYING = {ids.WALLET: {Source.TABLE, Source.SEATS}}  # a check that any wrong payout from these sources fails


def _judge(check: Check, review: Review) -> Ruling:
    if not (play := review.evidence.table):
        return Ruling("not_tested", _NO_TABLE)
    cases, paying = play.cases[check.id], _PAYING.get(check.id, set())
    every = review.diagnosis.causes
    if causes := [c for c in every if check.id in (c.check, *c.also_fails) or paying & c.marks.keys()]:
        return Ruling("fail", "", max(cases, 1), causes=causes)
    ruling = Ruling("pass", "", cases)
    if check.id == ids.WHOLE_DECK:
        ruling = _whole_deck(WholeDeckTest(play.runs))
    elif check.id == ids.HIDDEN_DEALER:
        ruling = _hidden_dealer(LeakTest(each for run in play.runs for each in run), cases)
    gap = play.cut_short or _gap(check, play, review.evidence)
    return Ruling("not_tested", gap, cases) if gap and ruling.status != "fail" else ruling


def _whole_deck(test: WholeDeckTest) -> Ruling:
    if fault := test.fault():
        return Ruling("fail", fault, test.pairs)
    few = "Too few rounds could be played one after another."
    return Ruling("pass", "", test.pairs) if test.enough else Ruling("not_tested", few, test.pairs)


def _hidden_dealer(test: LeakTest, cases: int) -> Ruling:
    if leak := test.leak:
        return Ruling("fail", leak.sentence, cases, counterexamples=[leak.case])
    if test.gap:
        return Ruling("not_tested", test.gap, cases)
    unsent = "The engine gave no `sent`, so what reaches the player's device was not seen."
    return Ruling("pass", "" if test.rounds else unsent, cases)


def _gap(check: Check, play: TablePlay, evidence: Evidence) -> str:
    """Why a check that found nothing cannot be called passed."""
    spec, betting = evidence.spec, evidence.betting
    listed = {ids.CONTROLS: spec.table.controls, ids.VOID: ("void",)}.get(check.id, ())
    if check.id == ids.LIMITS and spec.limits.max and "double_and_deal" in spec.table.controls:
        listed = ("double_and_deal",)
    if lacking := [name for name in listed if name not in play.actions]:
        return f"The engine's table does not offer {', '.join(f'`{name}`' for name in lacking)}."
    if untried := [name for name in listed if not play.cases[name]]:
        return f"Another fault kept `{untried[0]}` from being tried."
    if check.id == ids.SEATS and play.seats < spec.table.hands:
        return f"The rules allow {spec.table.hands} hands, and the engine's table seats {play.seats}."
    if check.id in (ids.WALLET, ids.LIMITS) and betting.wagers != spec.wagers:
        return "The engine does not take every wager in the spec."
    return betting.shortfall(spec.limits) if check.id == ids.LIMITS else ""


def _if_offered(has_a_rule: Callable[[Spec], object] = bool) -> Callable[[Evidence], bool]:
    return lambda evidence: bool(evidence.table and evidence.table.seats and has_a_rule(evidence.spec))


def _times_a_payment(spec: Spec) -> bool:
    alone = len(spec.wagers) > 1 and not spec.rules.side_bets_need_ante
    return alone or any(spec.table.when_paid(wager) != "unstated" for wager in spec.wagers)


_BY_MODEL = "Set sessions and random ones are played, and each answer is held against a model of the table."
_Check = partial(Check, required=False, method=_BY_MODEL, applies=_if_offered(), judge=_judge)

CHECKS = (
    _Check(
        id=ids.CONTROLS,
        title="Bet controls",
        rule="Each bet control that the rules list puts on, or takes off, exactly the chips that it should.",
    ),
    _Check(
        id=ids.LIMITS,
        title="Table limits",
        rule="The minimum and maximum apply to each spot by itself, also after doubling.",
        applies=_if_offered(lambda spec: spec.limits.min or spec.limits.max),
    ),
    _Check(
        id=ids.REFUSALS,
        title="Actions that must be refused",
        rule="A bet beyond the balance, a bet of zero or less and an action out of turn are refused, to no effect.",
    ),
    _Check(id=ids.PLAY_BET, title="The Play bet", rule="The Play bet equals the Ante exactly."),
    _Check(
        id=ids.TIMING,
        title="When wagers are paid",
        rule="A round with no Ante ends at the deal, and Pair Plus beside an Ante is paid when the rules say.",
        applies=_if_offered(_times_a_payment),
    ),
    _Check(
        id=ids.WALLET,
        title="The wallet at the table",
        rule="A round moves the wallet by exactly what the rules say, once.",
    ),
    _Check(
        id=ids.HIDDEN_DEALER,
        title="The dealer's cards stay hidden",
        rule="Nothing that the player is sent before deciding shows the dealer's cards.",
        method="`dealer` and `result` must wait for the last decision. What reads as a rank in `sent` must foretell "
        "the dealer's hand no better than chance; false alarms are under 1 in 100 million.",
    ),
    _Check(
        id=ids.SEATS,
        title="Several hands",
        rule="All hands come from one deck, meet one dealer hand and settle apart; a fold touches only its own seat.",
        applies=_if_offered(lambda spec: spec.table.hands > 1),
    ),
    _Check(
        id=ids.WHOLE_DECK,
        title="A whole deck each round",
        rule="Every card is back in the deck for the next round.",
        method="Every card must appear, and cards must come again in the next round as often as a whole deck gives; "
        "false alarms are under 5 in 100 million.",
    ),
    _Check(id=ids.VOID, title="Voided rounds", rule="A voided round pays nothing and returns every stake."),
    _Check(
        id=ids.ANSWERS,
        title="The live table answers",
        rule="The table answers every action, without throwing, dying or hanging.",
        applies=lambda evidence: True,
    ),
)
