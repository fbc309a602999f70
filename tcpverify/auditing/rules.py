"""The `hands`, `payouts` and `rtp` areas, which all read one body of evidence."""

from collections.abc import Collection

from tcpverify.auditing.verdict import Record
from tcpverify.checks import every_deal, hands, payouts, rtp
from tcpverify.checks.figures import return_rows
from tcpverify.checks.rounds import ROUND_RESULTS
from tcpverify.checks.rules import judge
from tcpverify.diagnosis.causes import Cause, diagnose
from tcpverify.diagnosis.cost import Costing
from tcpverify.diagnosis.played import game_played
from tcpverify.evidence.profiles import Profile
from tcpverify.evidence.returns import EngineReturns, engine_returns
from tcpverify.evidence.rules import Evidence, unstated_notes
from tcpverify.game.spec import Spec
from tcpverify.oracle.par import par_sheet
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.model import CheckResult, Cost, Finding

RULE_AREAS = ("hands", "payouts", "rtp")
RULE_CHECKS = (*hands.CHECKS, *payouts.CHECKS, ROUND_RESULTS)


def record_rules(record: Record, spec: Spec, evidence: Evidence, areas: Collection[str]) -> None:
    diagnosis, analysis = diagnose(evidence), Analysis(Game.of(spec))
    measured = EngineReturns()
    if "rtp" in areas:
        measured = engine_returns(evidence, analysis)
        record.fields["par"] = par_sheet(spec, analysis)

    def run_checks() -> list[CheckResult]:
        checks = judge(RULE_CHECKS, areas, evidence, diagnosis)
        if "payouts" in areas and evidence.profile.every_deal:
            checks += every_deal.every_deal_checks(evidence, diagnosis)
        if "rtp" in areas:
            standing = rtp.standings(analysis.returns(spec.wagers), measured, evidence, diagnosis)
            checks += _returns(record, spec, analysis, measured, standing)
        return checks

    for number, cause in enumerate(diagnosis.causes):
        cause.id = str(number)
    checks = run_checks()
    if diagnosis.causes:
        # Only the causes that fail a check in scope become findings, and the checks cite them by number.
        _number_findings(record, spec, Costing(evidence, diagnosis, analysis), checks)
        if record.findings and any(cause.rows for cause in diagnosis.causes):
            record.fields["played"] = game_played(spec, evidence, diagnosis)
        checks = run_checks()
        for finding in record.findings:
            for check in checks:
                if check.id == finding.check:
                    check.caused_by = []
    record.checks += checks
    if "payouts" in areas:
        record.notes += unstated_notes(spec, evidence.spec)


def record_no_engine(record: Record, spec: Spec, profile: Profile, areas: Collection[str], why: str) -> None:
    checks = [*(check for check in RULE_CHECKS if check.applies(spec)), *every_deal.CHECKS * profile.every_deal]
    record.checks += [check.result("not_tested", detail=why) for check in checks if check.area in areas]
    if "rtp" in areas:
        analysis = Analysis(Game.of(spec))
        record.fields["par"] = par_sheet(spec, analysis)
        record.checks += _returns(record, spec, analysis, EngineReturns(), {})


def _returns(
    record: Record, spec: Spec, analysis: Analysis, measured: EngineReturns, standing: dict[str, rtp.Standing]
) -> list[CheckResult]:
    rules = analysis.returns(spec.wagers)
    checks, claims = rtp.rtp_checks(spec, rules, measured.figures, standing)
    rests_on = {wager: each.words for wager, each in standing.items()} | measured.rests_on
    rows = return_rows(rules, measured.figures, measured.with_best_play, rests_on)
    record.fields |= {"returns": rows, "claims": claims, "best_play": analysis.best_play_in_words()}
    if spec.minimum_return:
        checks.append(rtp.floor_check(spec.minimum_return, record.fields["par"], rules, measured.figures, standing))
    return checks


def _number_findings(record: Record, spec: Spec, costing: Costing, checks: list[CheckResult]) -> None:
    for cause in costing.diagnosis.causes:
        failing = [check.id for check in checks if check.id == cause.check]
        failing += [check.id for check in checks if cause.id in check.caused_by]
        cause.id = record.next_finding_id() if failing else ""
        if failing:
            record.findings.append(_finding(cause, failing[0], spec, costing.of(cause)))
        else:
            record.notes.append(f"Outside the scope of this audit, {cause.check} would fail. {cause.sentence}")


def _finding(cause: Cause, check: str, spec: Spec, cost: Cost | None) -> Finding:
    keys = [suspect.about for suspect in cause.suspects if suspect.about.startswith("rules.")]
    if cause.check == "payouts.highest-only":
        keys.append("pays")
    return Finding(
        id=cause.id,
        check=check,
        sentence=cause.sentence,
        counterexample=next(iter(cause.counterexamples), None),
        cost=cost,
        assumptions=[each.text for each in spec.assumptions if set(each.about) & set(keys)],
    )
