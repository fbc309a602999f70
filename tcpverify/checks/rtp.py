"""The `rtp` area: the exact return, of the rules and of the engine, against what is printed."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tcpverify.checks.base import Check
from tcpverify.checks.claims import Key, judge_claim
from tcpverify.diagnosis.causes import Cause, Diagnosis
from tcpverify.evidence.answers import ANSWERED, NET, UNASKED
from tcpverify.evidence.cases import Cases
from tcpverify.evidence.returns import EngineReturns
from tcpverify.evidence.rules import Evidence
from tcpverify.game.figures import percent
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES, wager_label
from tcpverify.oracle.hands import Array
from tcpverify.oracle.returns import Returns, lines_of
from tcpverify.result.model import CheckResult, ClaimResult, Status
from tcpverify.result.par import ParSheet

EXACT = Check(
    id="rtp.exact",
    title="The engine returns what the rules return",
    rule="Under best play, each wager's return in the engine is the one that the rules give.",
    method="Exact fractions from the engine's own settlements. Where the profile does not enumerate "
    "enough, every case tried must agree with the rules.",
)
CLAIM = Check(
    id="rtp.claim",
    title="The printed return is true",
    rule="Each printed return is the exact one, rounded or cut off as printed. "
    "One that names no wager must be the lowest on the table.",
    method="Each claim is compared with the exact returns of the rules and of the engine.",
)
FLOOR = Check(
    id="rtp.floor",
    title="No wager returns less than the floor",
    rule="Under best play, each wager returns at least the spec's minimum, on the initial basis.",
    method="The exact returns of the rules, at the top stake too if payouts are capped, and of the engine are "
    "compared with the floor.",
)
CHECKS = (EXACT, CLAIM, FLOOR)


@dataclass
class Standing:
    """What is known of one wager's return in the engine."""

    status: Status
    words: str
    cases: int = 0
    exact: bool = False
    causes: Sequence[Cause] = ()


_NO_ENGINE = Standing("not_tested", "It needs the engine's settlements.")


def standings(rules: Returns, engine: EngineReturns, evidence: Evidence, diagnosis: Diagnosis) -> dict[str, Standing]:
    """Withdraws from `engine` any figure that looks right only because it misses a fault seen elsewhere."""
    cases, found = evidence.cases["settle"], {}
    for wager in evidence.spec.wagers:
        name = wager_label(wager)
        key: Key = wager, "initial"
        staked = cases.deals.stake(wager) > 0
        answered = int((staked & (cases.state == ANSWERED)).sum())
        spoiled = {op: _spoiled(wager, each, diagnosis) for op, each in evidence.cases.items() if each.settles}
        causes = [c for c in diagnosis.causes if any(spoiled[op][c.rows[op]].any() for op in spoiled.keys() & c.rows)]
        if engine.figures.get(key) == rules[key] and not all(_is_counted(c, wager, engine) for c in causes):
            engine.withdraw(wager)
        if key in engine.figures:
            figure, right = engine.figures[key], rules[key]
            words = f"{name}: the engine returns {percent(figure, 4)}"
            words += ", as the rules do." if figure == right else f" and the rules {percent(right, 4)}."
            found[wager] = Standing("pass" if figure == right else "fail", words, answered, True, causes)
        elif any(rows.any() for rows in spoiled.values()):
            words = f"{name}: some settlements disagree with the rules, and no exact return was established."
            found[wager] = Standing("fail", words, answered, False, causes)
        elif not answered:
            status: Status = "error" if staked.any() else "not_tested"
            found[wager] = Standing(status, f"{name}: the engine settled no such wager.")
        elif answered < staked.sum():
            found[wager] = Standing("error", f"{name}: some settlements are missing.", answered)
        else:
            words = f"{name}: no exact return was measured, but all {answered:,} cases agree with the rules."
            found[wager] = Standing("pass", words, answered)
    return found


def _is_counted(cause: Cause, wager: str, engine: EngineReturns) -> bool:
    """Whether the cause is a rule of the cards alone, all of whose effect the engine's figure takes in."""
    by_cards = bool(cause.suspects) and cause.check != "payouts.cap"
    return by_cards and "settle" in cause.rows and engine.covers_dealers(wager)


def _spoiled(wager: str, cases: Cases, diagnosis: Diagnosis) -> Array:
    """Cases that threw, are wrong on the wager's own lines, or in a total that only it can have spoiled."""
    wrong = diagnosis.wrong[cases.op]
    lines = sum(1 << LINES.index(line) for line in lines_of(wager))
    in_total, single = wrong >> NET > 0, np.bitwise_count(cases.wagers) == 1
    blamed = in_total & single if (in_total & single).any() else in_total
    return np.asarray((cases.deals.stake(wager) > 0) & ((cases.state > UNASKED) | (wrong & lines > 0) | blamed))


def rtp_checks(
    spec: Spec, rules: Returns, engine: Returns, standing: dict[str, Standing]
) -> tuple[list[CheckResult], list[ClaimResult]]:
    """`standing` is empty if no engine answered."""
    every = list(standing.values()) or [_NO_ENGINE]
    cases = max(each.cases for each in every)
    checks = [_result(EXACT, _worst([each.status for each in every]), [each.words for each in every], every, cases)]
    claims, statuses, words, bearing = [], [], [], []
    for claim in spec.claims:
        about = [standing[w] for w in standing if claim.wager in (None, w)] or every
        # A wager that agreed on every case tried stands in with the rules' figure, and says so.
        known = all(each.exact or each.status == "pass" for each in about)
        judged = judge_claim(claim, rules, rules | engine if any(each.exact for each in about) else None)
        if judged.holds_for_engine and not known:
            judged.holds_for_engine = None
        claims.append(judged)
        words += [judged.explanation, *(each.words for each in about if not each.exact)]
        if not judged.holds_for_spec or judged.holds_for_engine is False:
            statuses.append("fail")
            bearing += about if judged.holds_for_spec else []
        else:
            statuses.append("pass" if known else "not_tested")
    if claims:
        printed_wrongly = not all(claim.holds_for_spec for claim in claims)
        result = _result(CLAIM, _worst(statuses), words, [] if printed_wrongly else bearing, len(claims))
        result.coverage = checks[0].coverage
        checks.append(result)
    return checks, claims


def floor_check(
    printed: str, par: ParSheet, rules: Returns, engine: Returns, standing: dict[str, Standing]
) -> CheckResult:
    floor = Fraction(printed.removesuffix("%")) / 100

    def below(figures: Returns, where: str) -> dict[str, str]:
        return {
            wager: f"{wager_label(wager)} returns {percent(figure, 4)} {where}, below the floor of {printed}."
            for (wager, basis), figure in figures.items()
            if basis == "initial" and figure < floor
        }

    at_top_stake: Returns = {(w.wager, "initial"): Fraction(w.cap.return_initial) for w in par.wagers if w.cap}
    capped = below(at_top_stake, "at the top stake, where the cap applies")
    if short := capped | below(rules, "by the rules"):
        return _result(FLOOR, "fail", list(short.values()), [], len(par.wagers))
    if short := below(engine, "in the engine"):
        return _result(FLOOR, "fail", list(short.values()), [standing[wager] for wager in short], len(par.wagers))
    about = list(standing.values()) or [_NO_ENGINE]
    known = all(each.exact or each.status == "pass" for each in about)
    words = [f"By the rules, every wager returns at least {printed}.", *(e.words for e in about if not e.exact)]
    return _result(FLOOR, "pass" if known else "not_tested", words, about, len(par.wagers))


def _worst(statuses: Sequence[str]) -> Status:
    order: tuple[Status, ...] = ("fail", "error", "not_tested", "pass")
    return next(status for status in order if status in statuses)


def _result(check: Check, status: Status, words: Sequence[str], about: Sequence[Standing], cases: int) -> CheckResult:
    causes = {cause.id: cause for each in about if each.status == "fail" for cause in each.causes}
    causes = causes if status == "fail" else {}
    return check.result(
        status,
        cases=cases,
        coverage="exhaustive" if all(each.exact for each in about) else "sampled",
        detail=" ".join(dict.fromkeys(words)),
        counterexamples=[example for cause in causes.values() for example in cause.counterexamples[:1]],
        caused_by=list(causes),
    )
