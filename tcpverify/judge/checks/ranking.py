"""The `hands` area: what a hand is, and which of two is better."""

from functools import partial

import numpy as np

from tcpverify.evidence.observations import Purpose, Source
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.checks.base import Ruling
from tcpverify.judge.checks.rules import RuleCheck
from tcpverify.judge.compare import EVERY_LINE, HAND, NO_ANSWER, ORDER, SHOWDOWN, SUM, WAVERS
from tcpverify.judge.review import Review
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, LOSE, PLAYED, TIE, WIN
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import ACE_TWO_THREE, KING_ACE_TWO

_NEEDS_ORDER = "`compare`, or `settle` with an Ante"
_SHOW_ORDER, _HAND_OPS = (Source.COMPARE, Source.SETTLE), (Source.CLASSIFY, Source.COMPARE)
_OrderCheck = partial(
    RuleCheck, broken_by=HAND | ORDER, inferred=SHOWDOWN | SUM, passes_on=_SHOW_ORDER, needs=_NEEDS_ORDER
)
_HandOpsCheck = partial(
    RuleCheck, required=False, doubted_by=0, passes_on=_HAND_OPS, needs="`classify` or `compare`", enumerated=False
)


def _paid_by_category(cases: Situations) -> Array:
    sides = [cases.staked(name) for name, wager in WAGERS.items() if name != "ante" and wager.by_ranking]
    shown = cases.ends(ALONE) if cases.seen.source.chosen else cases.ends(ALONE, *PLAYED)
    return np.asarray(shown & np.any(sides, axis=0) & ~cases.ace_low)


def _lacks_a_side_bet(review: Review) -> Ruling | None:
    shows = any(WAGERS[wager].by_ranking for wager in review.evidence.spec.wagers[1:])
    return None if shows else Ruling("not_tested", "It needs Pair Plus, which this game lacks.")


def _places_an_ace(cases: Situations) -> Array:
    """A-2-3 meets another hand, or K-A-2 one that it beats only as a straight."""
    mine, theirs = cases.seen.deals.player_kind, cases.seen.deals.dealer_kind
    lower = np.where(cases.category < cases.game.category.take(theirs), mine, theirs)
    apart = cases.category != cases.game.category.take(theirs)
    return np.asarray(cases.holding(ACE_TWO_THREE) & (mine != theirs) | KING_ACE_TWO.take(lower) & apart)


CHECKS = (
    RuleCheck(
        id="hands.classify",
        title="Hands are recognised",
        rule="Each hand falls in its one category, whatever the order of its cards. "
        "A-2-3 and K-A-2 have their own check.",
        method="All 22,100 hands, in all six card orders above the quick profile, through `classify` "
        "or else through what Pair Plus pays.",
        watching="What Pair Plus paid in each round seen, which must include every category that is not rare.",
        watching_gap=_lacks_a_side_bet,
        required=False,
        settled=_paid_by_category,
        asked={Source.CLASSIFY: lambda cases: ~cases.ace_low},
        broken_by=HAND,
        doubted_by=0,
        inferred=EVERY_LINE | SUM,
        passes_on=(Source.CLASSIFY, Source.SETTLE),
        needs="`classify`, or `settle` with Pair Plus",
    ),
    _OrderCheck(
        id="hands.ordering",
        title="The better hand wins",
        rule="Hands fall in one total order, by category and then by rank, blind to suits and card order. "
        "A-2-3 and K-A-2 have their own check.",
        method="The laws of order; every hand against its equal; each strength against its neighbours, or all "
        "548,756 pairs of strengths above the quick profile. "
        "Through `settle` only hands that meet a qualifying dealer can be seen.",
        watching="Who won each showdown seen. They must include categories against each other, and hands of one "
        "category decided by each card that counts, wherever that is not rare.",
        settled=lambda cases: cases.ends(WIN, TIE, LOSE) & ~cases.ace_low,
        asked={Source.COMPARE: lambda cases: ~cases.ace_low},
    ),
    _OrderCheck(
        id="hands.ace-low-straight",
        title="A-2-3 and K-A-2",
        rule="A-2-3 ranks where the spec puts it, and K-A-2 is no straight.",
        method="Every case in which A-2-3 meets another hand, or K-A-2 meets a higher category.",
        watching="The rounds seen with A-2-3 or K-A-2, which must include each in a showdown and on each pay line.",
        settled=lambda cases: cases.ends(WIN, LOSE) & _places_an_ace(cases),
        asked={Source.CLASSIFY: lambda cases: cases.ace_low, Source.COMPARE: _places_an_ace},
    ),
    _HandOpsCheck(
        id="hands.answers",
        title="Every question about hands is answered",
        rule="The engine names and compares any legal hands without throwing, dying or hanging.",
        method="Every `classify` and `compare` case is watched; a lost batch is narrowed to the case at fault.",
        in_any_scope=True,
        asked=dict.fromkeys(_HAND_OPS, Situations.every),
        broken_by=NO_ANSWER,
    ),
    _HandOpsCheck(
        id="hands.repeatable",
        title="A hand always gets the same answer",
        rule="What the engine says about hands does not depend on what it was asked before.",
        method="1,000 early cases of each op, and some that went wrong, are asked again after all the others.",
        asked=dict.fromkeys(_HAND_OPS, lambda cases: cases.seen.asked_for(Purpose.REPEAT)),
        broken_by=WAVERS,
    ),
)
