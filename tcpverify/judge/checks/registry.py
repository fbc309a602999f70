"""Every check in the product, and the one place where they are run."""

from tcpverify.evidence.record import Subject
from tcpverify.judge.checks import every_deal, logs, payouts, progressive, ranking, rtp, shuffle, spec, strategy, table
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review


def all_checks() -> tuple[Check, ...]:
    """In the order of a report."""
    payout_checks = (*payouts.checks(), *strategy.CHECKS, *every_deal.CHECKS, *logs.CHECKS)
    return (
        *spec.CHECKS,
        *ranking.CHECKS,
        *payout_checks,
        *rtp.CHECKS,
        *shuffle.CHECKS,
        *table.CHECKS,
        *progressive.CHECKS,
    )


def run_checks(review: Review) -> list[tuple[Check, Ruling]]:
    """Judges, once, each check that is due, and each that a cause names where that can fail the audit."""
    evidence, rulings = review.evidence, []
    for check in all_checks():
        counts = check.area in evidence.areas or check.in_any_scope or evidence.subject is Subject.LOG
        if not (check.is_due(evidence) or (counts and review.own_causes(check.id))):
            continue
        if evidence.subject is Subject.ENGINE and not evidence.hello and check.area not in ("spec", "rtp"):
            ruling = Ruling("not_tested", "The engine could not be asked.")
        else:
            ruling = check.judge(check, review)
        if ruling.status == "pass" and not ruling.cases:
            ruling = Ruling("not_tested", "There was no case to test.")
        rulings.append((check, ruling))
    return rulings
