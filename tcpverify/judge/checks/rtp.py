"""The `rtp` area: the exact return, of the rules and of the engine, against what is printed."""

from collections.abc import Sequence

from tcpverify.evidence.record import Subject
from tcpverify.game.figures import percent, share_of
from tcpverify.game.wagers import wager_label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.checks.chance import statistical
from tcpverify.judge.review import Review
from tcpverify.judge.standings import Standing
from tcpverify.oracle.cases import judge_floor, worst_cases
from tcpverify.result.model import Status

_WORST_FIRST: tuple[Status, ...] = ("fail", "error", "not_tested", "pass")


def _ruling(review: Review, status: Status, words: Sequence[str], about: Sequence[Standing], cases: int) -> Ruling:
    """`about` are the wagers that the ruling rests on; none, if it rests on the rules alone."""
    causes = [cause for each in about if each.status == status == "fail" for cause in each.causes]
    # A log need not hold every wager.
    optional = review.evidence.subject is Subject.LOG and status == "not_tested"
    detail, exact = " ".join(dict.fromkeys(words)), all(each.exact for each in about)
    return Ruling(status, detail, cases, exact, list(dict.fromkeys(causes)), optional=optional)


def _exact(check: Check, review: Review) -> Ruling:
    every = review.standings.about()
    status = min((each.status for each in every), key=_WORST_FIRST.index)
    return _ruling(review, status, [each.words for each in every], every, max(each.cases for each in every))


def _claims(check: Check, review: Review) -> Ruling:
    standings, claims = review.standings, review.standings.claims
    about = [each for claim in claims for each in standings.about(claim.wager)]
    words = [*(claim.explanation for claim in claims), *(each.words for each in about if not each.exact)]
    if not all(claim.holds_for_spec for claim in claims):
        return _ruling(review, "fail", words, [], len(claims))
    if false := [each for claim in claims if claim.holds_for_engine is False for each in standings.about(claim.wager)]:
        return _ruling(review, "fail", words, false, len(claims))
    unmeasured = any(
        c.holds_for_engine is None and e.status != "pass" for c in claims for e in standings.about(c.wager)
    )
    return _ruling(review, "not_tested" if unmeasured else "pass", words, about, len(claims))


def _floor(check: Check, review: Review) -> Ruling:
    standings, every = review.standings, review.standings.about()
    floor = judge_floor(review.evidence.spec, standings.cases)
    assert floor, "the check applies only where there is one"
    if floor.holds is False:
        return _ruling(review, "fail", [floor.explanation], [], len(every))
    departures = {wager: figure for (wager, basis), figure in standings.departures.items() if basis == "initial"}
    if short := {wager: figure for wager, figure in departures.items() if figure < share_of(floor.printed)}:
        words = [
            f"{wager_label(wager)} returns {percent(figure, 4)} in the engine, below the floor of {floor.printed}."
            for wager, figure in short.items()
        ]
        return _ruling(review, "fail", words, [standings.wagers[wager] for wager in short], len(every))
    # The engine's return is measured only as stated, so where it departs, its worst case is not known.
    worst = worst_cases(standings.cases)
    unknown = [wager for wager in departures if worst[wager].figure != standings.rules[wager, "initial"]]
    words = [floor.explanation, *(each.words for each in every if not each.exact)]
    words += [f"{wager_label(w)} departs from the rules, and was not measured {worst[w].where}." for w in unknown]
    known = floor.holds and not unknown and all(each.known for each in every)
    return _ruling(review, "pass" if known else "not_tested", words, every, len(every))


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
        rule="Under best play, or the game's built-in strategy, each wager returns at least the spec's minimum, "
        "on the initial basis.",
        method="The exact returns of the rules, in each wager's worst case under caps, rounding and fixed prizes, and "
        "of the engine are compared with the floor. A jackpot counts in the long run, if the spec gives that.",
        watching="The exact returns of the rules, in each wager's worst case, are compared with the "
        "floor. Every round seen must have been paid by those rules.",
        subjects=(Subject.ENGINE, Subject.LOG),
        applies=lambda evidence: bool(evidence.spec.minimum_return),
        judge=_floor,
    ),
    ACTUAL_RETURN,
)
