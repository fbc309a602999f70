"""The names that a clause may rest on beside check ids."""

from typing import NamedTuple


class Group(NamedTuple):
    """A failure of any check but those in `doubts` is a fault. An id may be a pattern, such as `payouts.*`."""

    needed: tuple[str, ...] = ()  # each must pass, or one of those joined by "|"; with none, it is never shown
    if_run: tuple[str, ...] = ()  # each that the audit lists must pass
    faults: tuple[str, ...] = ()  # these may go untested, where the audit can pass without them
    doubts: tuple[str, ...] = ()  # a failure is no fault under the clause, but forbids its tick
    varied: tuple[str, ...] = ()  # what the rounds must have differed in, as the tests of the cards name it
    caveats: tuple[str, ...] = ()  # said beside a tick

    def __or__(self, other: "Group") -> "Group":
        return Group(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in zip(self, other, strict=True)))


_STARTS = ("shuffle.fresh-starts", "table.fresh-starts")
_INSTANCES = (*_STARTS, "shuffle.connections", "table.connections")
_IMPOSSIBLE = ("payouts.possible-rounds",)  # such rounds are neither settled again nor counted
_DEALT = ("shuffle.real-deal", "table.fair-deal")

_UNBIASED = Group(
    needed=("shuffle.card-position", "shuffle.dealt-hands"),
    if_run=("shuffle.integrity", "shuffle.ranks-and-suits", *_DEALT),
    faults=("shuffle.deck-order", "shuffle.prizes", "table.prizes", "table.whole-deck"),
    doubts=_IMPOSSIBLE,
)
_INDEPENDENT = Group(
    needed=("shuffle.independence", "shuffle.duplicates"),
    if_run=(*_INSTANCES, *_DEALT),
    faults=("table.whole-deck", "shuffle.predictable"),
    doubts=_IMPOSSIBLE,
)
_SWAYED = Group(faults=("shuffle.stakes-and-decisions", "shuffle.circumstances", "table.circumstances"))
_RANDOM = _UNBIASED | _INDEPENDENT | _SWAYED
# Every check whose failure means that the cards are not fair.
OF_THE_CARDS = frozenset(_RANDOM.needed + _RANDOM.if_run + _RANDOM.faults)

_SETTLEMENT = Group(
    needed=(
        "hands.ordering|payouts.logged-rounds",
        "payouts.showdown|payouts.logged-rounds",
        "payouts.wallet|table.wallet",
    ),
    faults=(
        *("hands.*", "payouts.*", "shuffle.round-results"),
        *(f"table.{name}" for name in ("wallet", "timing", "seats", "void", "meter", "jackpot", "envy")),
    ),
    doubts=_IMPOSSIBLE,
)

GROUPS = {
    "randomness": _RANDOM,
    "unbiased": _UNBIASED,
    "independent": _INDEPENDENT,
    "instances": Group(needed=("|".join(_INSTANCES),), if_run=_INSTANCES),
    "unswayed": Group(
        needed=("shuffle.stakes-and-decisions|table.circumstances",),
        if_run=("table.circumstances",),
        faults=("shuffle.circumstances",),
        varied=("the stake", "the decision"),
    ),
    "uncompensated": Group(
        needed=("shuffle.circumstances|table.circumstances",),
        if_run=("table.circumstances",),
        varied=("the streak", "the house's hold"),
    ),
    "unpredictable": Group(faults=("shuffle.predictable", *_STARTS)),
    "settlement": _SETTLEMENT,
    "betting": Group(
        needed=("table.refusals",),
        if_run=("table.limits", "table.play-bet"),
        faults=("table.controls", "table.answers", "table.hidden-dealer", "table.hidden-next-deal", *_IMPOSSIBLE),
    ),
    "live-return": Group(
        needed=("rtp.actual-return",), doubts=_SETTLEMENT.faults, caveats=("allowing for players' decisions",)
    ),
    "usual-ranking": Group(needed=("hands.ordering", "hands.ace-low-straight"), faults=("hands.*",)),
}
# A log has no `rtp.exact`. Like a black box, it shows that the rounds were paid by rules whose return is known.
LOGGED_RETURN = Group(needed=("payouts.logged-rounds", "rtp.actual-return"), doubts=("rtp.actual-return", *_IMPOSSIBLE))
# These are answered by the report itself, and by no check.
RECORDS = ("digests", "report-contents", "decision-rule")


def group_of(name: str) -> Group:
    """A check's id stands for a group of one."""
    return GROUPS.get(name, Group(needed=(name,)))


def tests_the_cards(name: str) -> bool:
    """Whether a jurisdiction's confidence level applies to it."""
    return any(check in OF_THE_CARDS for each in group_of(name).needed for check in each.split("|"))
