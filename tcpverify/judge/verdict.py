"""From the rulings of the checks to findings, notes and the verdict."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.observations import Purpose, Source
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import counted, listed, money
from tcpverify.game.wagers import label
from tcpverify.judge import dropped
from tcpverify.judge.cautions import cautions
from tcpverify.judge.checks import registry
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.checks.chance import OF_CHANCE, first_symptom, named_cause
from tcpverify.judge.checks.logs import money_at_stake
from tcpverify.judge.checks.table import unpaid_at_the_table
from tcpverify.judge.claims import return_rows
from tcpverify.judge.compare import at_fault, counterexample
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.cost import Costing
from tcpverify.judge.diagnosis.overall import overall_returns
from tcpverify.judge.diagnosis.played import game_played
from tcpverify.judge.review import Review
from tcpverify.oracle.par import par_sheet
from tcpverify.result.keys import UNFAIR
from tcpverify.result.model import CheckResult, Cost, Finding, Result, verdict_of
from tcpverify.stats import decision

_MOST_COUNTEREXAMPLES = 3  # enough to see a pattern, few enough to read
_ASKED_FOR_A_FAULT = (Purpose.FOLLOW_UP, Purpose.SHRUNK, Purpose.REPEAT, Purpose.SPOT)


def judge(review: Review, heading: Result) -> Result:
    """The heading, which says who ran what and when, filled in with all that the evidence shows."""
    evidence = review.evidence
    rulings = _with_causes(registry.run_checks(review), review)
    costing = Costing(review)
    by_cause = _findings(rulings, review, costing)
    findings = list(by_cause.values())
    checks = [_check_result(check, ruling, findings, evidence) for check, ruling in rulings]
    result = replace(
        heading,
        evidence="observed" if evidence.watched else "probed",
        observed=evidence.sighted,
        problems=[*evidence.problems, *_doubts(review), *_absent(checks, evidence)],
        cautions=list(cautions(evidence, checks)),
        notes=[*_notes(review), *heading.notes],
        findings=findings or list(_unaccounted(review)),
        checks=checks,
        laws=evidence.laws,
        shuffle=dropped.summary(evidence, review.doubted),
        live=evidence.log.live,
    )
    result.verdict = verdict_of(result)
    if "rtp" in evidence.areas and evidence.spec.claims:
        result.claims = review.standings.claims
    if evidence.subject is Subject.ENGINE and "rtp" in evidence.areas:
        standings, engine = review.standings, review.standings.engine
        rests_on = {wager: standing.words for wager, standing in standings.wagers.items()} | engine.rests_on
        result.returns = return_rows(standings.rules, engine.figures, engine.with_best_play, rests_on)
        for row in result.returns:
            row.consistent = standings.consistent(row.wager)
        result.best_play, result.par = review.analysis.best_play_in_words(), par_sheet(evidence.spec, review.analysis)
    if evidence.subject is Subject.ENGINE and any(cause.marks and cause.finding for cause in review.diagnosis.causes):
        result.played = played = game_played(evidence, review.diagnosis)
        played.returns, words = overall_returns(costing, {cause: each.cost for cause, each in by_cause.items()})
        played.sentence = f"{played.sentence} {words}".strip()
    return result


def _unaccounted(review: Review) -> Iterator[Finding]:
    """The first guard: a wrong answer in scope is a finding, whatever the diagnosis and the checks made of it."""
    game = review.diagnosis.game
    for source, seen in review.evidence.observed.items():
        if _bears_on_scope(source, review.evidence) and len(rows := np.flatnonzero(at_fault(seen, game))):
            cases = counted(int(seen.weight[rows].sum()), "case")
            sentence = f"The rules are broken in {cases} that no check accounts for."
            example = counterexample(seen, rows[0], game)
            check = f"{source.area}.answers"
            yield Finding(id="F1", key=f"{check}/unaccounted", check=check, sentence=sentence, counterexample=example)
            return


def _absent(checks: Sequence[CheckResult], evidence: Evidence) -> Iterator[str]:
    """The second guard: a check that is due and not listed is a problem, and so forbids a pass."""
    due = [check.id for check in registry.all_checks() if check.is_due(evidence)]
    if absent := [id for id in due if id not in {check.id for check in checks}]:
        yield f"Checks that were due did not run: {listed(absent)}."


def _bears_on_scope(source: Source, evidence: Evidence) -> bool:
    """An audit of `hands` alone asks `settle` too, but only to see the order. A black box deals for every area."""
    if evidence.black_box:
        return bool({"payouts", "rtp", "shuffle" if source is Source.ROUNDS else "table"} & set(evidence.areas))
    return not source.chosen or source.area in evidence.areas or (source is Source.SETTLE and "rtp" in evidence.areas)


def _doubts(review: Review) -> Iterator[str]:
    evidence = review.evidence
    attempts = evidence.cards.attempts if evidence.cards and evidence.subject is not Subject.ENGINE else []
    if not attempts or not attempts[0].alarm or review.failures:
        return
    if not review.doubted:
        yield (
            "A test raised an alarm, as up to 1 fair file in 100 does. "
            "Export a fresh sample, if possible three times as large, and test that alone."
        )
    if evidence.dropped:
        yield dropped.advice(evidence)


def _with_causes(rulings: list[tuple[Check, Ruling]], review: Review) -> list[tuple[Check, Ruling]]:
    """Gives a cause to each failure that has none: its own words, or the symptom of the shuffle that it follows."""
    bare = {check.id: ruling for check, ruling in rulings if ruling.status == "fail" and not ruling.causes}
    causes = {
        id: Cause(id, [own.detail], counterexamples=list(own.counterexamples[:1]), about=own.about)
        for id, own in bare.items()
    }
    for id in causes.keys() & OF_CHANCE:
        causes[id].about = UNFAIR
        causes[id].filed_under = "shuffle" if review.evidence.only_a_table else id.partition(".")[0]
    follows = first_symptom(bare, review)
    for first in set(follows.values()):
        named = named_cause([check for check in follows if follows[check] == first], review)
        if named and not named_cause([first], review):
            causes[first].sentences.insert(0, named)
    causes |= {check: causes[first] for check, first in follows.items()}
    bare = {id: ruling._replace(causes=[causes[id]]) for id, ruling in bare.items()}
    of_the_cards = list(dict.fromkeys(causes[id] for id in OF_CHANCE if id in causes))
    bare |= {check.id: ruling._replace(cites=of_the_cards) for check, ruling in rulings if ruling.unretested}
    return [(check, bare.get(check.id, ruling)) for check, ruling in rulings]


def _findings(rulings: list[tuple[Check, Ruling]], review: Review, costing: Costing) -> dict[Cause, Finding]:
    """A finding for each cause that fails a check: under the check that it names, or else under the first it fails."""
    findings = dict[Cause, Finding]()
    causes = dict.fromkeys([*review.diagnosis.causes, *(cause for _, ruling in rulings for cause in ruling.causes)])
    failing = {cause: [check.id for check, ruling in rulings if cause in ruling.causes] for cause in causes}
    costs = {cause: costing.of(cause) for cause in causes if failing[cause]}
    for cause in sorted(costs, key=lambda cause: _gravity(cause, costs[cause]), reverse=True):
        cause.finding, failed = f"F{len(findings) + 1}", failing[cause]
        keys = {suspect.about for suspect in cause.suspects if suspect.about.startswith("rules.")}
        keys |= {"pays"} if cause.check == "payouts.highest-only" else set()
        findings[cause] = Finding(
            id=cause.finding,
            key=_own_key(cause.key, findings.values()),
            check=cause.check if cause.check in failed else failed[0],
            sentence=cause.sentence,
            counterexample=next(iter(cause.counterexamples), None),
            cost=costs[cause],
            rounds=cause.rounds,
            shown_by=list(dict.fromkeys(source.op for source in cause.marks)),
            times_met=_times_met(cause, review.evidence),
            assumptions=[each.text for each in review.evidence.spec.assumptions if keys & set(each.about)],
        )
    return findings


def _own_key(key: str, earlier: Iterable[Finding]) -> str:
    """Two causes that no rule explains may have one key, and accepting one must not accept both."""
    taken = {finding.key for finding in earlier}
    return next(each for each in chain([key], (f"{key}-{number}" for number in count(2))) if each not in taken)


def _times_met(cause: Cause, evidence: Evidence) -> int | None:
    if not cause.marks or (cause.suspects and any(source.chosen for source in cause.marks)):
        return None
    if cause.rounds:
        return cause.rounds.count
    met = 0
    for source, rows in cause.rows.items():
        seen = evidence.observed[source]
        rows = rows[~seen.asked_for(*_ASKED_FOR_A_FAULT)[rows]]
        met += len(rows) if source.chosen else int(seen.weight[rows].sum())
    return met


def _gravity(cause: Cause, cost: Cost | None) -> tuple[Fraction, int, bool]:
    """The points of return that it moves, whichever way; then the money in a log; then whether it may cost any."""
    points = (
        sum((abs(Fraction(change)) for change in cost.return_change.values()), Fraction(0)) if cost else Fraction(0)
    )
    in_a_log = cause.rounds.owed + cause.rounds.overpaid if cause.rounds else 0
    return points, in_a_log, cost is None or cost.deals is None


def _check_result(check: Check, ruling: Ruling, findings: list[Finding], evidence: Evidence) -> CheckResult:
    owned = {finding.id for finding in findings if finding.check == check.id}
    causes = [cause for cause in ruling.causes if cause.finding in owned] or ruling.causes
    # A shuffle's symptom, or a return, says in its own words how it fails.
    told = [
        cause.sentence
        for cause in causes
        if not (ruling.detail and (check.area in ("shuffle", "rtp") or check.id in OF_CHANCE))
    ]
    detail = " ".join(dict.fromkeys(filter(None, [*told, ruling.detail])))
    if ruling.cites or ruling.unretested:
        cited = ", ".join(cause.finding for cause in ruling.cites if cause.finding)
        detail += f" ({cited})." if cited else "."
    examples = [example for cause in causes for example in cause.counterexamples[:1]]
    further = [example for cause in causes for example in cause.counterexamples[1:]]
    examples += [example for example in (*further, *ruling.counterexamples) if example not in examples]
    return CheckResult(
        id=check.id,
        title=check.title,
        rule=check.rule,
        method=check.method_for(evidence),
        required=check.required and not ruling.optional,
        status=ruling.status,
        cases=ruling.cases,
        detail=detail,
        coverage="exhaustive" if ruling.exhaustive else "sampled",
        counterexamples=examples[:_MOST_COUNTEREXAMPLES],
        obscured_by=[cause.finding for cause in ruling.cites if cause.finding and ruling.status == "not_tested"],
        caused_by=[] if owned else [cause.finding for cause in causes],
    )


def _unused(evidence: Evidence, ops: Sequence[str]) -> Iterator[str]:
    """Notes on what the engine offers that would have shown more."""
    if evidence.black_box:
        chosen = [f"`{op}`" for op in ("classify", "compare", "qualifies", "settle", "sweep") if op in ops]
        if chosen and evidence.watches_rules:
            yield f"Not used, as a black box is only watched: the engine's {listed(chosen)}."
    elif "payouts" in evidence.areas:
        if "rounds" in ops and "shuffle" not in evidence.areas:
            yield "The rounds that the engine deals for itself were not settled again: that needs `shuffle` in scope."
        if "sweep" in ops and not evidence.profile.every_deal:
            yield "The engine's `sweep` was not used: only the full profile settles every deal."
        if "settle" not in ops and {"rounds", "table"} & set(ops):
            yield "The engine has no `settle`. To judge its rules from the rounds that it deals, add --black-box."


def _notes(review: Review) -> Iterator[str]:
    evidence, reading, areas = review.evidence, review.diagnosis.spec, review.evidence.areas
    ops = evidence.hello.ops if evidence.hello else ()
    yield from filter(None, [review.no_stakes, money_at_stake(review.diagnosis.causes)])
    for cause in review.diagnosis.causes:
        if not cause.finding:
            yield f"Outside the scope of this audit, {cause.check} would fail. {cause.sentence}"
    folds_agree = not review.own_causes("payouts.fold")
    for line in evidence.spec.unstated if "payouts" in areas and folds_agree else ():
        if line not in reading.unstated:
            yield (
                f"The rules do not say what becomes of {label(line)} after a fold. "
                f"Either is allowed; in this {evidence.subject.name.lower()} it is {reading.on_fold(line)}."
            )
    yield from _unused(evidence, ops)
    if evidence.lacking_a_dealer:
        yield (
            f"Not judged: {counted(evidence.lacking_a_dealer, 'round')} with a bet on all six cards and no dealer's "
            "hand. Give `dealer` in every such round, even after a fold."
        )
    failures = decision.failures(evidence.cards.attempts) if evidence.cards else []
    if failures and evidence.black_box and "shuffle" not in areas and (evidence.only_a_table or "table" not in areas):
        yield f"Outside the scope of this audit, the tests of the cards would fail. {decision.reasons(failures)}"
    if not evidence.log.oldest_first:
        yield (
            "Neither times nor round ids show that the rows run oldest first, so the cards were not tested against "
            "streaks, changes of stake, the house's hold or the game's age."
        )
    if play := evidence.table:
        if play.rounds and (missed := unpaid_at_the_table(review)):
            yield f"No round at the table reached these, so they were not seen paid there: {missed}."
        if play.held_by_the_limit:
            yield "The limit on the total staked kept the stakes of long play down."
        if not play.wallets.seen:
            yield "The game shows no balance, so payouts are those that it reported. Its wallet was not seen."
        elif not play.wallets.can_be_set:
            yield "The test account's balance could not be set, so stakes and wallets were only those that it allowed."
        elif 0 < play.top_stake < evidence.betting.greatest and not play.held_by_the_limit:
            yield f"The test account has a ceiling, so long play kept to stakes of up to {money(play.top_stake)}."
        yield "Sound, speed and colour settings are out of scope, and were not tested."
