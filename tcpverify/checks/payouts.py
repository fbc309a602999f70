"""The `payouts` area: what each deal pays."""

from dataclasses import replace

import numpy as np

from tcpverify.checks.rules import RuleCheck, Seen, everything
from tcpverify.diagnosis.causes import Cause
from tcpverify.diagnosis.pay_suspects import LINE_CHECKS
from tcpverify.diagnosis.residue import SHOWDOWN_COLUMNS
from tcpverify.evidence.answers import ANSWERED, NET
from tcpverify.evidence.cases import Run
from tcpverify.evidence.rules import Evidence
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES, label
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import THREE_OF_A_KIND
from tcpverify.oracle.settle import FOLD, LOSE, PLAYED, SIX_CARD_WAGERS, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.six_cards import FULL_HOUSE

_NEEDS_ANTE = "`settle` with an Ante"
_NEEDS_EVERY_WAGER = "`settle` with every wager in the spec"
_PAY_TABLE_COLUMNS = sum(1 << LINES.index(line) for line in LINE_CHECKS)
_ENUMERATED = "all 548,756 pairs of strengths above the quick profile"


def _lacks_a_wager(evidence: Evidence) -> bool:
    return evidence.betting.wagers != evidence.spec.wagers


def _meets_two_lines(seen: Seen) -> Array:
    deals = seen.cases.deals
    rows = seen.game.categories("pair_plus", deals) >= THREE_OF_A_KIND
    if seen.staked("six_card_bonus").any():
        rows |= seen.staked("six_card_bonus") & (deals.six_card_bonus >= FULL_HOUSE)
    if seen.staked("prime").any():
        rows |= seen.staked("prime") & (deals.prime == 2)
    return np.asarray(rows & ~seen.ends(FOLD))


def _can_meet_the_cap(spec: Spec) -> bool:
    top = max((odds for table in spec.pays.values() for odds in table.values()), default=1)
    return spec.limits.max_payout is not None and top * (spec.limits.max or 0) > spec.limits.max_payout


def _over_the_cap(seen: Seen) -> Array:
    rows = seen.asked_for(Run.STAKES, Run.PROPERTY)
    deals = seen.cases.deals[np.flatnonzero(rows)]
    rows[rows] = (replace(seen.game, cap=None).settle(deals) != seen.game.settle(deals)).any(axis=1)
    return rows


def _in_settlements(cause: Cause, *areas: str) -> bool:
    return "settle" in cause.rows and cause.check.startswith(areas)


def _shows_only_in_the_wallet(cause: Cause, evidence: Evidence) -> bool:
    cases = evidence.cases["settle"]
    rows = cause.rows.get("settle", slice(0))
    return bool((cases.has_net[rows] & ~cases.has_lines[rows]).any())


def _net_is_sometimes_missing(evidence: Evidence) -> bool:
    answers = evidence.cases["settle"].answers
    return any(a.state == ANSWERED and not a.has_net and sum(a.values[:NET]) for a in answers)


def _pay_table(line: str, rule: str, method: str) -> RuleCheck:
    return RuleCheck(
        id=LINE_CHECKS[line],
        title=f"{label(line)} pays by its table",
        rule=rule,
        method=method,
        scope={"settle": lambda seen: seen.staked(line) & ~seen.ends(FOLD)},
        columns=1 << LINES.index(line),
        needs=_NEEDS_ANTE if line == "ante_bonus" else f"`settle` with {label(line)}",
        enumerated=line not in SIX_CARD_WAGERS,
        applies=lambda spec: line in spec.pays,
    )


CHECKS = (
    RuleCheck(
        id="payouts.showdown",
        title="Wins and losses",
        rule="Against a qualifying dealer the better hand wins the Ante and the Play bet at 1 to 1, "
        "and the worse hand loses both.",
        method=f"Every hand against a dealer hand; each strength against its neighbours, or {_ENUMERATED}.",
        scope={"settle": lambda seen: seen.ends(WIN, LOSE)},
        columns=SHOWDOWN_COLUMNS,
        needs=_NEEDS_ANTE,
        follows=lambda cause, evidence: _in_settlements(cause, "hands"),
    ),
    RuleCheck(
        id="payouts.dealer-qualifies",
        title="The dealer must qualify",
        rule="The dealer qualifies with just the hands that the spec says. Otherwise the Ante wins and "
        "the Play bet is returned, whoever holds the better hand.",
        method=f"A Hypothesis property; all 22,100 hands in the dealer's seat; {_ENUMERATED}.",
        scope={
            "qualifies": everything,
            "settle": lambda seen: seen.ends(*UNQUALIFIED) | (seen.ends(*PLAYED) & seen.game.qualifies.all()),
        },
        enough=("settle",),
        columns=SHOWDOWN_COLUMNS,
        needs=_NEEDS_ANTE,
        follows=lambda cause, evidence: "qualifies" in cause.rows,
    ),
    RuleCheck(
        id="payouts.ties",
        title="Ties",
        rule="Equal hands against a qualifying dealer are settled as the spec says, whatever their suits.",
        method="A Hypothesis property, and every hand that can tie against an equal one.",
        scope={"settle": lambda seen: seen.ends(TIE)},
        columns=SHOWDOWN_COLUMNS,
        needs=_NEEDS_ANTE,
    ),
    RuleCheck(
        id="payouts.highest-only",
        title="Only the highest winner is paid",
        rule="Each pay table pays one line a hand: a straight flush does not also collect the straight "
        "and flush lines, nor three of a kind the pair line.",
        method="A Hypothesis property, and every hand that meets the terms of more than one line.",
        scope={"settle": _meets_two_lines},
        columns=_PAY_TABLE_COLUMNS,
        needs=_NEEDS_EVERY_WAGER,
        applies=lambda spec: bool(spec.pays),
        untestable=_lacks_a_wager,
    ),
    _pay_table(
        "ante_bonus",
        "The Ante Bonus is paid on a played hand whether it wins, ties or loses, and whether or not the "
        "dealer qualifies.",
        f"A Hypothesis property; all 22,100 hands; {_ENUMERATED}.",
    ),
    _pay_table(
        "pair_plus",
        "Pair Plus looks only at the player's cards, and is lost on a hand that its table does not list.",
        f"All 22,100 hands, alone and beside an Ante; {_ENUMERATED}.",
    ),
    _pay_table(
        "six_card_bonus",
        "Six Card Bonus pays on the best five cards among the player's and the dealer's six.",
        "Deals made for every line of its table, alone and with the other wagers.",
    ),
    _pay_table(
        "prime",
        "Prime pays when the player's cards are of one colour, and more when the dealer's match.",
        "Every hand against a dealer hand, and every pattern of suits, alone and with the other wagers.",
    ),
    RuleCheck(
        id="payouts.fold",
        title="Folding",
        rule="A fold loses the Ante and no Play bet. The other lines are paid or lost as the spec says.",
        method=f"A Hypothesis property; all 22,100 hands folded; {_ENUMERATED}.",
        scope={"settle": lambda seen: seen.ends(FOLD)},
        needs=_NEEDS_ANTE,
    ),
    RuleCheck(
        id="payouts.wagers-together",
        title="Wagers alone and together",
        rule="A wager pays the same beside the others as by itself.",
        method="A Hypothesis property, and the same deals on each wager alone and on all together.",
        scope={"settle": lambda seen: seen.asked_for(Run.RANDOM, Run.PROPERTY)},
        needs=_NEEDS_EVERY_WAGER,
        enumerated=False,
        watches_only=True,
        applies=lambda spec: len(spec.wagers) > 1,
        untestable=_lacks_a_wager,
    ),
    RuleCheck(
        id="payouts.stakes",
        title="Payouts follow the stake",
        rule="Every line is in exact proportion to its own stake.",
        method="A Hypothesis property, and a deal for every category and ending at odd, unequal, least "
        "and greatest stakes.",
        scope={"settle": lambda seen: seen.asked_for(Run.STAKES, Run.PROPERTY)},
        needs="`settle`, at stakes that the spec allows",
        enumerated=False,
        watches_only=True,
        follows=lambda cause, evidence: cause.check == "payouts.whole-units",
    ),
    RuleCheck(
        id="payouts.cap",
        title="Payouts stop at the cap",
        rule="A line that would win more than the spec's cap wins just the cap.",
        method="A deal for every prize, at the top stake and on either side of the stake that meets the cap.",
        required=False,
        scope={"settle": _over_the_cap},
        columns=_PAY_TABLE_COLUMNS,
        needs="`settle`, at a stake that meets the cap",
        enumerated=False,
        applies=_can_meet_the_cap,
    ),
    RuleCheck(
        id="payouts.whole-units",
        title="Wins are whole minor units",
        rule="No amount holds a fraction of a minor unit.",
        method="Every settlement is read exactly as it was written.",
        scope={"settle": everything},
        needs="`settle`",
        enumerated=False,
        watches_only=True,
    ),
    RuleCheck(
        id="payouts.wallet",
        title="The wallet moves by what was won",
        rule="The player's balance changes by exactly the sum of the lines.",
        method="`net` is compared with the lines in every settlement, or with the rules where it stands alone.",
        required=False,
        scope={"settle": lambda seen: seen.cases.has_net | (seen.cases.state != ANSWERED) & seen.cases.has_net.any()},
        needs="`net` in every settlement",
        watches_only=True,
        untestable=_net_is_sometimes_missing,
        follows=_shows_only_in_the_wallet,
    ),
    RuleCheck(
        id="payouts.answers",
        title="Every deal is settled",
        rule="The engine settles any legal deal without throwing, dying or hanging.",
        method="Every `settle` and `qualifies` case is watched; a lost batch is narrowed to the case at fault.",
        scope=dict.fromkeys(("settle", "qualifies"), everything),
        enough=("settle",),
        needs="`settle`",
        enumerated=False,
        watches_only=True,
    ),
    RuleCheck(
        id="payouts.repeatable",
        title="A deal always pays the same",
        rule="A settlement does not depend on what the engine was asked before.",
        method="1,000 early deals, and some that went wrong, are settled again after all the others.",
        scope=dict.fromkeys(("settle", "qualifies"), lambda seen: seen.asked_for(Run.REPEAT)),
        enough=("settle",),
        needs="`settle`",
        enumerated=False,
        watches_only=True,
    ),
)
