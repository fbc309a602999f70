"""Tests a finding's cost against the census."""

from collections.abc import Callable, Iterable
from fractions import Fraction

from benchmarks.findings.subject import Subject
from benchmarks.findings.sums import Sums
from benchmarks.findings.words import Table, Untrue, number, require
from tcpverify.result.model import Cost

SLIGHT = Fraction(25, 10_000)  # a quarter of a point of return
_SIGN = {"player": 1, "house": -1}


def near(estimate: Fraction, truth: Fraction, slight: Fraction = SLIGHT) -> bool:
    """An estimate is wildly off if it is out by more than a slight amount, and by more than a factor of two."""
    return abs(estimate - truth) <= slight or (truth != 0 and Fraction(1, 2) <= estimate / truth <= 2)


def points(changes: Iterable[Fraction]) -> str:
    return " or ".join(f"{float(change * 100):+.4f}" for change in sorted(changes)) + " points"


def for_any(candidates: Iterable[Sums], test: Callable[[Sums], None]) -> None:
    """Passes if one candidate does. Otherwise it fails as the first did."""
    failures = []
    for sums in candidates:
        try:
            return test(sums)
        except Untrue as why:
            failures.append(why)
    raise failures[0]


def check_figures(cost: Cost, sums: Sums) -> None:
    if cost.deals is None and not cost.return_change:
        return
    if cost.return_change or cost.deals_under_best_play is not None:
        for wager, truths in sums.usual_changes.items():
            said = Fraction(cost.return_change.get(wager, 0))
            holds = said in truths if cost.exact else any(near(said, truth) for truth in truths)
            require(holds, f"{wager} changes by {points(truths)}, not {points([said])}")
    for count, truth in zip((cost.deals, cost.deals_under_best_play), sums.deals, strict=True):
        if count is not None:
            holds = count == truth if cost.exact else near(Fraction(count), truth, Fraction(0))
            require(holds, f"it touches {round(truth):,} deals, not {count:,}")


def check_fragment(cost: Cost, sums: Sums) -> None:
    """The census cannot size a part of a fault, but the part is no larger than the whole."""
    most = sums.deals[0] * (1 if cost.exact else 2)
    require((cost.deals or 0) <= most, f"the whole fault touches {round(sums.deals[0]):,} deals")


def check_favours(cost: Cost, sums: Sums) -> None:
    """A side is favoured if some return moves its way; or, if none moves, if some rounds do."""

    def moves(changes: Iterable[dict[str, set[Fraction]]]) -> set[Fraction]:
        return {change for by_wager in changes for each in by_wager.values() for change in each if change}

    def signs(changes: Iterable[Fraction]) -> set[int]:
        return {1 if change > 0 else -1 for change in changes}

    usual = moves([sums.usual_changes])
    if cost.favours is None or signs(usual) == {_SIGN.get(cost.favours)}:
        return
    changes = moves(sums.all_changes)
    if cost.favours == "neither":  # it is printed as "Neither side overall."
        slight = all(abs(change) <= SLIGHT for change in changes)
        holds = len(signs(changes)) == 2 or (slight and len(sums.signs) != 1)
    else:
        holds = _SIGN[cost.favours] in (signs(changes) or sums.signs)
    require(holds, f"it does not favour {cost.favours}: returns change by {points(usual or changes or [Fraction(0)])}")


def _settles_rightly(subject: Subject) -> None:
    for row in subject.wrong:
        require(row.case.op != "settle", f"{row.case} was settled wrongly")


def _goes_by_stakes(subject: Subject) -> None:
    def varies(sums: Sums) -> None:
        by_company = any(len(each) > 1 for each in sums.usual_changes.values())
        by_stakes = any(each != sums.usual_changes for each in sums.all_changes)
        require(by_company or by_stakes, "the cost is the same at all stakes, and beside any wager")

    for_any(map(subject.sums, subject.parts.values()), varies)


def _spoils(spoilt: str, seen: str) -> Callable[[Subject], None]:
    def test(subject: Subject) -> None:
        wrong, rows = len(subject.wrong), len(subject.rows)
        require(number(spoilt) <= wrong and number(seen) == rows, f"{wrong:,} of {rows:,} rounds were wrong")

    return test


_UNSIZED = "it cannot be sized, because"
BASES = Table[Callable[[Subject], None]](
    {
        "every settlement that was asked is right|no settlement goes wrong through it": lambda: _settles_rightly,
        f"{_UNSIZED} it does not depend on the cards alone": lambda: _goes_by_stakes,
        rf"{_UNSIZED} no rule was found for it\. it spoils <n> of the <n> rounds seen": _spoils,
        # These tell of the audit's method, and claim nothing of the engine.
        f"{_UNSIZED} (?:no even sample of the deals can|no wrong settlement could) be put down to it"
        f"|{_UNSIZED} it may not depend on the cards alone"
        "|(?:worked out|estimated from|counted) <any?>|the deals on which the two readings differ": (
            lambda: lambda _: None
        ),
    }
)
