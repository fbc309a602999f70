"""The `rtp` area: the exact return, of the rules and of the engine, against what is printed."""

from collections.abc import Mapping, Sequence

from tcpverify.evidence.record import Subject
from tcpverify.game.figures import percent, percent_below, share_of
from tcpverify.game.wagers import wager_label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.checks.chance import statistical
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.floor import hold_to_floor
from tcpverify.judge.review import Review
from tcpverify.judge.standings import Standing
from tcpverify.oracle.cases import floor_in_words, judge_floor, shortfalls
from tcpverify.result.jurisdiction import floor_in_force
from tcpverify.result.model import WORST_FIRST, Status


def _ruling(review: Review, status: Status, words: Sequence[str], about: Sequence[Standing], cases: int) -> Ruling:
    """`about` are the wagers that the ruling rests on."""
    # A log need not hold every wager.
    optional = review.evidence.subject is Subject.LOG and status == "not_tested"
    detail, exact = " ".join(dict.fromkeys(words)), all(each.exact for each in about)
    return Ruling(status, detail, cases, exact, optional=optional)


def _blaming(check: Check, ruling: Ruling, spoiled: Sequence[Standing], own: Mapping[str, list[str]]) -> Ruling:
    """A failure follows the faults in the `spoiled` wagers. Each of its `own`, by what it is about, is a finding."""
    causes = [Cause(check.id, sentences, about=about) for about, sentences in own.items()]
    causes += dict.fromkeys(cause for each in spoiled if each.status == "fail" for cause in each.causes)
    return ruling._replace(causes=causes)


def _obscured(ruling: Ruling, gaps: Sequence[Standing]) -> Ruling:
    """Cites the faults in these wagers, if nothing else kept the check from an answer."""
    if not (gaps and all(each.status == "fail" and each.causes for each in gaps)):
        return ruling
    causes = dict.fromkeys(cause for each in gaps for cause in each.causes)
    return ruling._replace(detail=ruling.detail.removesuffix("."), cites=list(causes))


def _exact(check: Check, review: Review) -> Ruling:
    every = review.standings.about()
    status = min((each.status for each in every), key=WORST_FIRST.index)
    ruling = _ruling(review, status, [each.words for each in every], every, max(each.cases for each in every))
    return _blaming(check, ruling, every, {})


def _claims(check: Check, review: Review) -> Ruling:
    standings, claims = review.standings, review.standings.claims
    about = [each for claim in claims for each in standings.about(claim.wager)]
    words = [*(claim.explanation for claim in claims), *(each.words for each in about if not each.exact)]
    faults, spoiled = dict[str, list[str]](), list[Standing]()
    for claim in (claim for claim in claims if not claim.holds_for_spec or claim.holds_for_engine is False):
        behind = standings.about(claim.wager) if claim.holds_for_spec else []
        spoiled += behind
        if not any(each.status == "fail" and each.causes for each in behind):
            faults.setdefault(f"{claim.wager or ''} {claim.printed}".strip(), []).append(claim.explanation)
    if faults or spoiled:
        return _blaming(check, _ruling(review, "fail", words, about, len(claims)), spoiled, faults)
    unmeasured = [each for claim in claims if claim.holds_for_engine is None for each in standings.about(claim.wager)]
    gaps = [each for each in unmeasured if each.status != "pass"]
    return _obscured(_ruling(review, "not_tested" if gaps else "pass", words, about, len(claims)), gaps)


def _floor(check: Check, review: Review) -> Ruling:
    spec, standings, every = review.evidence.spec, review.standings, review.standings.about()
    in_force = floor_in_force(spec.minimum_return, review.evidence.jurisdictions)
    assert in_force, "the check applies only where there is one"
    by_rules, aim = shortfalls(spec, standings.cases, *in_force), floor_in_words(*in_force)
    least, known = share_of(in_force[0]), [wager for wager, each in standings.wagers.items() if each.known]
    held = hold_to_floor(least, standings.cases, standings.rules, standings.engine.figures, known)
    if held.short:
        by_engine = {
            wager: f"{wager_label(wager)} returns {percent_below(case.figure, least, 4)} in the engine, below {aim}."
            for wager, case in held.short.items()
            if wager not in by_rules
        }
        short = by_rules | by_engine
        ruling = _ruling(review, "fail", list(short.values()), every, len(every))
        own = {
            f"{wager} {percent(held.short[wager].figure)}": [said]
            for wager, said in short.items()
            if wager in by_rules or not standings.wagers[wager].causes
        }
        return _blaming(check, ruling, [standings.wagers[wager] for wager in by_engine], own)
    floor = judge_floor(spec, standings.cases, *in_force)
    assert floor
    words = [floor.explanation, *(each.words for each in every if not each.exact)]
    words += [
        f"{wager_label(wager)} departs from the rules, and was not measured {held.worst[wager].where}."
        for wager in held.unmeasured
    ]
    ruling = _ruling(review, "pass" if held.holds else "not_tested", words, every, len(every))
    gaps = [standings.wagers[wager] for wager in held.gaps]
    # A log may lack a wager, but that is no excuse where the rules themselves leave the floor unsettled.
    return _obscured(ruling, gaps) if floor.holds else ruling._replace(optional=False)


def _actual_return(check: Check, review: Review) -> Ruling:
    log = review.evidence.log
    untested = " ".join(wager.untested for wager in (log.live.wagers if log.live else ()) if wager.untested)
    return statistical(check, review, ["rounds"], untested)._replace(cases=log.hands)


ACTUAL_RETURN = Check(
    id="rtp.actual-return",
    title="Real play returns what the game is designed to",
    rule="Apart from mis-payments and departures from best play, each wager's return is within chance of its design.",
    method="What the cards won is set against its exact expectation, overall, by stake and by group, "
    "with a bound that holds for any strategy, stakes and sample size, and for hands that share a dealer.",
    subjects=(Subject.LOG,),
    judge=_actual_return,
)
CHECKS = (
    Check(
        id="rtp.exact",
        title="The engine returns what the rules return",
        rule="Under best play, each wager's return in the engine is the one that the rules give.",
        method="Exact fractions from the engine's own settlements. Where the profile does not enumerate "
        "enough, every case tried must agree with the rules.",
        watching="No figure is measured for the engine. Every round seen must be paid by the rules, and they must "
        "include each situation that the wager's return depends on and that is not rare.",
        judge=_exact,
    ),
    Check(
        id="rtp.claim",
        title="The printed return is true",
        rule="Each printed return or house edge is the exact one, rounded or cut off as printed. "
        "One that names no wager must be that of the lowest return on the table. A range must end at the extremes.",
        method="Each claim is compared with the exact returns of the rules and of the engine. "
        "In a log, every hand of the wager must have been paid by those rules.",
        watching="Each claim is compared with the exact return of the rules, by which every round seen of the wager "
        "must have been paid.",
        subjects=(Subject.ENGINE, Subject.LOG),
        applies=lambda evidence: bool(evidence.spec.claims),
        judge=_claims,
    ),
    Check(
        id="rtp.floor",
        title="No wager returns less than the floor",
        rule="Under best play, or the game's built-in strategy, each wager returns at least the highest floor in "
        "force, the spec's or a jurisdiction's, on the initial basis.",
        method="The exact returns of the rules, in each wager's worst case under caps, rounding and fixed prizes, and "
        "of the engine are compared with the floor. A jackpot counts in the long run, if the spec gives that.",
        watching="The exact returns of the rules, in each wager's worst case, are compared with the "
        "floor. Every round seen must have been paid by those rules.",
        subjects=(Subject.ENGINE, Subject.LOG),
        applies=lambda evidence: bool(floor_in_force(evidence.spec.minimum_return, evidence.jurisdictions)),
        judge=_floor,
    ),
    ACTUAL_RETURN,
)
