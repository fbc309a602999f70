"""Printed returns against exact ones."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from tcpverify.game.figures import fraction_text, percent, share_of
from tcpverify.game.spec import Claim
from tcpverify.game.wagers import LINES, Basis, wager_label
from tcpverify.oracle.cases import Case, lasting
from tcpverify.oracle.returns import Returns
from tcpverify.result.model import ClaimResult, Return

Reading = tuple[Case, ...]  # what a claim may be about: one case, or a range's lowest and highest return


class _Printed(NamedTuple):
    figures: list[str]  # from the lowest return to the highest
    is_edge: bool

    @classmethod
    def of(cls, claim: Claim) -> "_Printed":
        figures = re.findall(r"[\d.]+%", claim.printed)
        return cls(sorted(figures, key=share_of, reverse=not claim.rtp), not claim.rtp)

    def fits(self, reading: Reading) -> bool:
        return all(map(self.gives, self.figures, reading))

    def gives(self, printed: str, case: Case) -> bool:
        """Whether the case's figure, rounded or cut off at the printed precision, is the printed one."""
        step = Fraction(1, 100 * 10 ** _places(printed))
        return -step / 2 <= self._as_printed(case) - share_of(printed) < step

    def shown(self, case: Case) -> str:
        return percent(self._as_printed(case), max(2, *map(_places, self.figures)))

    def name(self, case: Case) -> str:
        per = {"initial": " per Ante", "total": " per total staked"}[case.basis] if case.wager == "ante" else ""
        return f"{wager_label(case.wager)} {'house edge' if self.is_edge else 'return'}{per} {case.where}".strip()

    @property
    def extreme(self) -> str:
        """What the figure of the wager that returns least is."""
        return "highest" if self.is_edge else "lowest"

    def span(self, reading: Reading) -> str:
        low, high = (f"{self.shown(case)} (the {self.name(case)})" for case in reading[:: -1 if self.is_edge else 1])
        return f"from {low} to {high}"

    def _as_printed(self, case: Case) -> Fraction:
        return 1 - case.figure if self.is_edge else case.figure


def _places(printed: str) -> int:
    return len(printed.removesuffix("%").partition(".")[2])


def _figure(case: Case) -> Fraction:
    return case.figure


def _on(basis: Basis | None, cases: list[Case]) -> list[Case]:
    """A side bet has one stake, so both its bases are the same figure."""
    return [case for case in cases if case.wager != "ante" or basis in (None, case.basis)]


def _readings(claim: Claim, cases: list[Case]) -> list[Reading]:
    """All that the claim would be true of, the plainest first."""
    is_range, uncut = len(_Printed.of(claim).figures) > 1, [case for case in cases if case.kind != "cut"]
    if claim.wager is None:
        lowest = list(_lowest(_on("initial", uncut)))
        return [(low, high) for low in lowest for high in _highest(claim, uncut)] if is_range else list(zip(lowest))
    own = _on(claim.basis, [case for case in cases if case.wager == claim.wager and case.exact])
    if not is_range:
        return [(case,) for case in own if case.kind != "cut"]
    spans = ([case for case in own if case.kind not in left_out] for left_out in (("cut", "long_run"), ("cut",), ()))
    return [(min(span, key=_figure), max(span, key=_figure)) for span in spans]


def _lowest(cases: list[Case]) -> Iterator[Case]:
    """A jackpot at a meter that it only passes through may be called the lowest, but cannot hide a lower return."""
    lowest = min(lasting(cases), key=_figure)
    yield lowest
    yield from (case for case in cases if case.figure < lowest.figure)


def _highest(claim: Claim, cases: list[Case]) -> Iterator[Case]:
    """On each basis, and with a jackpot at each of its figures."""
    meters = [case for case in cases if LINES[case.wager].jackpot]
    bases: tuple[Basis, ...] = (claim.basis,) if claim.basis else ("total", "initial")
    for basis in bases:
        best = max((case for case in _on(basis, cases) if case not in meters), key=_figure)
        yield from (max(best, meter, key=_figure) for meter in meters or [best])


def _claimed(claim: Claim, cases: list[Case]) -> Reading:
    readings = _readings(claim, cases)
    return next(filter(_Printed.of(claim).fits, readings), readings[0])


def judge_claim(claim: Claim, cases: list[Case], engine: Returns | None = None) -> ClaimResult:
    """`engine` has the stated figures, on both bases, of each wager whose return in the engine is not the rules'."""
    printed, reading = _Printed.of(claim), _claimed(claim, cases)
    holds = printed.fits(reading)
    said = f"The printed {claim.printed} {'holds' if holds else 'does not hold'} for the rules"
    sentences = [f"{said}: {_of_the_rules(claim, reading, cases)}"]
    if claim.wager is None:
        sentences.append("The claim names no wager.")
        if reading[0].wager != "ante":
            ante = {case.basis: case for case in cases if (case.wager, case.kind) == ("ante", "stated")}
            initial, total = (percent(ante[basis].figure) for basis in ("initial", "total"))
            where = f" {ante['initial'].where}".rstrip()
            sentences.append(f"Ante and Play return {initial} per Ante and {total} per total staked{where}.")
    for_engine, words = (None, "") if engine is None else _of_the_engine(claim, reading, cases, engine)
    return ClaimResult(
        printed=claim.printed,
        wager=claim.wager,
        basis=claim.basis,
        holds_for_spec=holds,
        holds_for_engine=for_engine,
        explanation=" ".join([*sentences, words]).strip(),
    )


def _of_the_rules(claim: Claim, reading: Reading, cases: list[Case]) -> str:
    printed, case = _Printed.of(claim), reading[0]
    if len(reading) > 1:
        whose = "the wager's" if claim.wager else "the table's"
        if reading[0] == reading[1]:
            return f"the {printed.name(case)} is {printed.shown(case)}, and does not vary."
        ends = " Each end of a range must be one of its extremes." * (not printed.fits(reading))
        return f"{whose} {'house edges' if printed.is_edge else 'returns'} run {printed.span(reading)}.{ends}"
    if printed.fits(reading):
        return f"it is the {printed.name(case)}{f' and the {printed.extreme} on the table' * (not claim.wager)}."
    words = f"the {printed.name(case)}{f', the {printed.extreme} on the table,' * (not claim.wager)}"
    others = [each for (each,) in _readings(claim, cases) if claim.wager and each.kind != "stated"]
    words += f" is {printed.shown(case)}" + "".join(f"; the {printed.name(c)} is {printed.shown(c)}" for c in others)
    names = [printed.name(each) for each in cases if each.kind != "cut" and printed.fits((each,))]
    matches = f"It matches the {' and the '.join(names)}." if names else "It matches no wager on either basis."
    return f"{words}. {matches}"


def _of_the_engine(claim: Claim, ours: Reading, cases: list[Case], engine: Returns) -> tuple[bool | None, str]:
    """A wager that departs from the rules is measured only as stated, so no other case of it is known."""
    printed, departs = _Printed.of(claim), {wager for wager, _ in engine}
    if any(case.wager in departs and (case.kind != "stated" or case.by_strategy) for case in ours):
        return None, "The engine's return there was not measured, and where it was, it is not the rules'."

    def measured(case: Case) -> Case:
        if case.wager not in departs:
            return case
        where = "under best play" if case.by_strategy else case.where
        return case._replace(figure=engine[case.wager, case.basis], where=where)

    theirs = [measured(case) for case in cases if case.wager not in departs or case.kind == "stated"]
    same = tuple(map(measured, ours))
    reading = same if claim.wager and len(ours) == 1 else _claimed(claim, theirs)
    if printed.fits(reading):
        return True, ""
    untrue = f"The printed {claim.printed} does not hold for the engine"
    if len(reading) > 1:
        return False, f"{untrue}, whose figures run {printed.span(reading)}."
    (case,), (ours_there,) = reading, same
    aside = f"The engine's {printed.name(ours_there)} is {printed.shown(ours_there)}. "
    return False, (
        f"{aside * (case != ours_there and not printed.fits(same))}{untrue}, whose "
        f"{printed.name(case)}{f', its {printed.extreme},' * (not claim.wager)} is {printed.shown(case)}."
    )


def return_rows(rules: Returns, engine: Returns, with_best_play: Returns, rests_on: Mapping[str, str]) -> list[Return]:
    """Exact returns as the result records them."""
    return [
        Return(
            wager=key[0],
            basis=key[1],
            spec=fraction_text(figure),
            engine=fraction_text(engine[key]) if key in engine else None,
            engine_best_play=fraction_text(with_best_play[key]) if key in with_best_play else None,
            rests_on=rests_on.get(key[0], ""),
        )
        for key, figure in rules.items()
    ]
