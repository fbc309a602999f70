"""The `hands` area: what a hand is, and which of two is better."""

import numpy as np

from tcpverify.checks.rules import RuleCheck, Seen, everything
from tcpverify.diagnosis.causes import Cause
from tcpverify.diagnosis.residue import SHOWDOWN_COLUMNS
from tcpverify.evidence.cases import Run
from tcpverify.evidence.rules import Evidence
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import ACE_TWO_THREE, KING_ACE_TWO
from tcpverify.oracle.settle import ALONE, LOSE, WIN

_CORNER = ACE_TWO_THREE | KING_ACE_TWO
_NEEDS_ORDER = "`compare`, or `settle` with an Ante"
_HAND_OPS = ("classify", "compare")


def _showdowns(seen: Seen) -> Array:
    return seen.ends(WIN, LOSE)


def _hides_the_order(cause: Cause, evidence: Evidence) -> bool:
    """Whether a fault in paying leaves too few showdowns from which to read the order."""
    if "settle" not in cause.rows or len(evidence.cases["compare"]):
        return False
    if not any(suspect.cause in ("qualifier", "wins", "losses") for suspect in cause.suspects):
        return False
    showdowns = _showdowns(Seen(evidence.cases["settle"], evidence.game))
    return bool(showdowns[cause.rows["settle"]].sum() * 3 > showdowns.sum())


def _breaks_the_order(cause: Cause, evidence: Evidence) -> bool:
    uneven_ties = cause.check == "payouts.ties" and not cause.suspects
    return uneven_ties or _hides_the_order(cause, evidence) or _misreads(cause, "compare")


def _misreads(cause: Cause, op: str) -> bool:
    return op in cause.rows and cause.check != "hands.ace-low-straight"


def _seen_in_hands(cause: Cause, check: str) -> bool:
    return cause.check == check and any(op in cause.rows for op in _HAND_OPS)


CHECKS = (
    RuleCheck(
        id="hands.classify",
        title="Hands are recognised",
        rule="Each hand falls in its one category, whatever the order of its cards. "
        "A-2-3 and K-A-2 have their own check.",
        method="All 22,100 hands, in all six card orders above the quick profile, through `classify` "
        "or else through what Pair Plus pays.",
        required=False,
        scope={
            "classify": lambda seen: ~seen.holding(_CORNER),
            "settle": lambda seen: seen.ends(ALONE) & seen.staked("pair_plus") & ~seen.holding(_CORNER),
        },
        columns=0,
        hidden_by=lambda cause: True,
        needs="`classify`, or `settle` with Pair Plus",
        follows=lambda cause, evidence: _misreads(cause, "classify"),
    ),
    RuleCheck(
        id="hands.ordering",
        title="The better hand wins",
        rule="Hands fall in one total order, by category and then by rank, blind to suits and card order. "
        "A-2-3 and K-A-2 have their own check.",
        method="Hypothesis properties over pairs and triples of hands; every hand against its equal; each "
        "strength against its neighbours, or all 548,756 pairs of strengths above the quick profile. "
        "Through `settle` only hands that meet a qualifying dealer can be seen.",
        scope={
            "compare": lambda seen: ~seen.holding(_CORNER),
            "settle": lambda seen: _showdowns(seen) & ~seen.holding(_CORNER),
        },
        columns=SHOWDOWN_COLUMNS,
        needs=_NEEDS_ORDER,
        follows=_breaks_the_order,
    ),
    RuleCheck(
        id="hands.ace-low-straight",
        title="A-2-3 and K-A-2",
        rule="A-2-3 ranks where the spec puts it, and K-A-2 is no straight.",
        method="A Hypothesis property, and every enumerated case in which either hand is A-2-3 or K-A-2.",
        scope={
            "classify": lambda seen: seen.holding(_CORNER),
            "compare": lambda seen: seen.holding(_CORNER) & np.not_equal(seen.cases.expected(seen.game), 0),
            "settle": lambda seen: _showdowns(seen) & seen.holding(_CORNER),
        },
        enough=("compare", "settle"),
        columns=SHOWDOWN_COLUMNS,
        needs=_NEEDS_ORDER,
        follows=_hides_the_order,
    ),
    RuleCheck(
        id="hands.answers",
        title="Every question about hands is answered",
        rule="The engine names and compares any legal hands without throwing, dying or hanging.",
        method="Every `classify` and `compare` case is watched; a lost batch is narrowed to the case at fault.",
        required=False,
        scope=dict.fromkeys(_HAND_OPS, everything),
        needs="`classify` or `compare`",
        enumerated=False,
        watches_only=True,
        follows=lambda cause, evidence: _seen_in_hands(cause, "payouts.answers"),
    ),
    RuleCheck(
        id="hands.repeatable",
        title="A hand always gets the same answer",
        rule="What the engine says about hands does not depend on what it was asked before.",
        method="1,000 early cases of each op, and some that went wrong, are asked again after all the others.",
        required=False,
        scope=dict.fromkeys(_HAND_OPS, lambda seen: seen.asked_for(Run.REPEAT)),
        needs="`classify` or `compare`",
        enumerated=False,
        watches_only=True,
        follows=lambda cause, evidence: _seen_in_hands(cause, "payouts.repeatable"),
    ),
)
