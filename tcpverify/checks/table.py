"""The `table` area: betting, the wallet and several hands, at a table where the engine deals."""

from collections.abc import Sequence
from functools import partial

from tcpverify.checks.base import Check
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES
from tcpverify.result.model import CheckResult, Counterexample, Finding
from tcpverify.table import breach as ids
from tcpverify.table.blame import SHARED
from tcpverify.table.leaks import ENOUGH_ROUNDS
from tcpverify.table.scenarios import DEAL, PLAY, Scenarios, chips
from tcpverify.table.visit import Visit

OUT_OF_SCOPE = "Sound, speed and colour settings are out of scope, and were not tested."
_BY_MODEL = "Set sessions and random ones are played, and each answer is held against a model of the table."
_Check = partial(Check, required=False, method=_BY_MODEL)

ANSWERS = _Check(
    id=ids.ANSWERS,
    title="The live table answers",
    rule="The table answers every action, without throwing, dying or hanging.",
)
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
    ),
    _Check(
        id=ids.WHOLE_DECK,
        title="A whole deck each round",
        rule="Every card is back in the deck for the next round.",
        method="Every card must appear, and cards must come again in the next round as often as a whole deck gives; "
        "false alarms are under 5 in 100 million.",
    ),
    _Check(id=ids.VOID, title="Voided rounds", rule="A voided round pays nothing and returns every stake."),
    ANSWERS,
)


def _applies(check: Check, spec: Spec) -> bool:
    alone = len(spec.wagers) > 1 and not spec.rules.side_bets_need_ante
    return {
        ids.LIMITS: bool(spec.limits.min or spec.limits.max),
        ids.SEATS: spec.table.hands > 1,
        ids.TIMING: alone or ("pair_plus" in spec.wagers and spec.table.pair_plus_paid != "unstated"),
    }.get(check.id, True)


def table_checks(visit: Visit, findings: Sequence[Finding]) -> list[CheckResult]:
    """`findings` are those of the rules areas, which may explain a wrong payout."""
    wanted = [check for check in CHECKS if _applies(check, visit.house.spec) or check.id in visit.shortest]
    return [_result(check, visit, findings) for check in wanted]


def _result(check: Check, visit: Visit, findings: Sequence[Finding]) -> CheckResult:
    cases = visit.deck.pairs if check.id == ids.WHOLE_DECK else visit.cases.get(check.id, 0)
    failed = partial(check.result, "fail", cases=max(cases, 1))
    if breach := visit.shortest.get(check.id):
        return failed(detail=breach.sentence, counterexamples=[breach.case])
    if check.id == ids.WALLET and (breach := visit.shortest.get(SHARED)):
        detail = f"{breach.sentence} `settle` gives the same."
        return failed(detail=detail, counterexamples=[breach.case], caused_by=_causes(visit, findings))
    if check.id == ids.WHOLE_DECK and (fault := visit.deck.fault()):
        return failed(detail=fault)
    if check.id == ids.HIDDEN_DEALER and visit.leaks.found:
        detail, case = _leak(visit)
        return failed(detail=detail, counterexamples=[case])
    if gap := visit.cut_short or _gap(check, visit):
        return check.result("not_tested", cases=cases, detail=gap)
    unsent = check.id == ids.HIDDEN_DEALER and not visit.leaks.rounds
    detail = "The engine gave no `sent`, so what reaches the player's device was not seen." * unsent
    return check.result("pass", cases=cases, detail=detail)


def _causes(visit: Visit, findings: Sequence[Finding]) -> list[str]:
    """The findings that touch the lines paid wrongly, or all on the rules where the lines are not known."""
    rules = [finding for finding in findings if finding.check.startswith(("hands.", "payouts."))]

    def touches(case: Counterexample | None) -> bool:
        if not case or case.actual.keys().isdisjoint(LINES):
            return True
        return any(case.actual.get(line, 0) != case.expected.get(line, 0) for line in visit.shared_lines)

    return [each.id for each in rules if not visit.shared_lines or touches(each.counterexample)]


def _leak(visit: Visit) -> tuple[str, Counterexample]:
    teller, shown_in = visit.leaks.found, visit.leaks.shown_in
    assert teller
    assert shown_in
    place = "dealer" if teller.path.startswith(".(dealer)") else f"sent{teller.path[:120]}"
    detail = (
        f"Before the decision, `{place}` in the answer to `{teller.action}` gave the rank of one of the dealer's "
        f"cards in {teller.right:,} of {teller.rounds:,} rounds. Chance gives about one in five."
    )
    actions = [Scenarios(visit.house).open()]
    actions += [action for seat, bets in shown_in.bets.items() for action in chips(bets, seat)]
    actions += [DEAL, *[PLAY] * (teller.action == "play")]
    return detail, Counterexample(op="table", actions=actions, dealer=shown_in.dealer)


def _gap(check: Check, visit: Visit) -> str:
    """Why a check that found nothing cannot be called passed."""
    house, spec, leaks = visit.house, visit.house.spec, visit.leaks
    listed = {ids.CONTROLS: spec.table.controls, ids.VOID: ("void",)}.get(check.id, ())
    if check.id == ids.LIMITS and spec.limits.max and "double_and_deal" in spec.table.controls:
        listed = ("double_and_deal",)
    if lacking := [name for name in listed if name not in house.actions]:
        return f"The engine's table does not offer {', '.join(f'`{name}`' for name in lacking)}."
    if untried := [name for name in listed if not visit.cases.get(name)]:
        return f"Another fault kept `{untried[0]}` from being tried."
    if check.id == ids.SEATS and house.seats < spec.table.hands:
        return f"The rules allow {spec.table.hands} hands, and the engine's table seats {house.seats}."
    if check.id in (ids.WALLET, ids.LIMITS) and house.betting.wagers != spec.wagers:
        return "The engine does not take every wager in the spec."
    if check.id == ids.WHOLE_DECK and not visit.deck.enough:
        return "Too few rounds could be played one after another."
    if check.id == ids.HIDDEN_DEALER and leaks.overflowed:
        return "`sent` held too much to be searched in full."
    if check.id == ids.HIDDEN_DEALER and 0 < leaks.rounds < ENOUGH_ROUNDS:
        return "Too few rounds came with `sent` to tell whether it shows the dealer's cards."
    return ""
