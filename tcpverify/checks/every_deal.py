"""The checks that the `full` profile adds: every deal, one by one."""

import numpy as np

from tcpverify.checks.base import Check
from tcpverify.diagnosis.causes import Diagnosis
from tcpverify.evidence.rules import Evidence
from tcpverify.evidence.sweep.record import Sweep, Sweeps
from tcpverify.game.figures import money
from tcpverify.game.terms import label
from tcpverify.oracle.hands import DEALER_HANDS
from tcpverify.result.model import CheckResult

EVERY_DEAL = Check(
    id="payouts.every-deal",
    title="Every deal is paid by the rules",
    rule="Each of the 407,170,400 deals, played, pays what the rules say.",
    method="Each of the 22,100 hands is settled against all 18,424 dealer hands, and every settlement "
    "is compared with the oracle's. `sweep` is used if offered, and spot-checked against `settle`.",
)
EVERY_FOLD = Check(
    id="payouts.every-fold",
    title="Every fold is paid by the rules",
    rule="Each deal that best play folds pays, when folded, what the rules say.",
    method="Each hand that best play folds is settled against all 18,424 dealer hands.",
)
CHECKS = (EVERY_DEAL, EVERY_FOLD)


def every_deal_checks(evidence: Evidence, diagnosis: Diagnosis) -> list[CheckResult]:
    if not evidence.sweeps:
        return [check.result("not_tested", detail="It needs `settle`.") for check in CHECKS]
    results = []
    for check in CHECKS:
        sweeps = [each for each in evidence.sweeps.sweeps if (each.terms.decision == "fold") == (check is EVERY_FOLD)]
        if sweeps:
            results.append(_judge(check, sweeps, evidence.sweeps, evidence, diagnosis))
    return results


def _judge(check: Check, sweeps: list[Sweep], whole: Sweeps, evidence: Evidence, diagnosis: Diagnosis) -> CheckResult:
    cases, first = evidence.cases["settle"], sweeps[0]
    # A deal that went wrong on these terms counts against the check however it was asked.
    terms = [cases.terms.index(sweep.terms) for sweep in sweeps]
    covered = np.isin(cases.term, terms) & np.isin(cases.deals.player, first.hands)
    causes = [cause for cause in diagnosis.causes if covered[cause.rows.get("settle", slice(0))].any()]
    own = [cause for cause in diagnosis.causes if cause.check == check.id]
    detail = " ".join([*(cause.sentence for cause in own or causes), *map(_coverage, sweeps), _how(whole)])
    if own or causes or any(sweep.wrong for sweep in sweeps):
        return check.result(
            "fail",
            cases=first.deals,
            detail=detail,
            coverage="exhaustive" if first.complete else "sampled",
            counterexamples=[example for cause in own or causes for example in cause.counterexamples[:1]],
            caused_by=[] if own else [cause.id for cause in causes],
        )
    if not all(sweep.complete for sweep in sweeps):
        return check.result("error", cases=first.deals, detail=f"It did not finish. {detail}")
    if missing := [label(wager) for wager in evidence.spec.wagers if wager not in evidence.betting.wagers]:
        detail = f"The engine takes no {' or '.join(missing)}. {detail}"
        return check.result("not_tested", cases=first.deals, detail=detail)
    return check.result("pass", cases=first.deals, coverage="exhaustive", detail=detail)


def _coverage(sweep: Sweep) -> str:
    bets = " and ".join(f"{label(wager)} {money(stake)}" for wager, stake in sweep.terms.bets.items())
    decision = {"play": ", played", "fold": ", folded", None: ""}[sweep.terms.decision]
    share = "all" if sweep.complete else f"{sweep.deals:,} of"
    return f"{bets}{decision}: {share} {len(sweep.hands) * DEALER_HANDS:,} deals, {sweep.wrong_deals:,} wrong."


def _how(whole: Sweeps) -> str:
    resumed = f" Of all the sweeps, {whole.resumed:,} deals come from an interrupted audit." if whole.resumed else ""
    return (
        f"Each deal was put once, through `{whole.through}`, with the dealer's cards ascending and the "
        f"player's in one of the six orders, changing from hand to hand.{resumed}"
    )
