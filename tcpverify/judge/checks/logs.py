"""The checks on each round of a log."""

from collections.abc import Sequence

from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Subject
from tcpverify.game.figures import counted, money
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.review import Review


def money_at_stake(causes: Sequence[Cause]) -> str:
    """What the mis-paid rows of a log come to, or nothing if there are none."""
    listed = [cause.rounds for cause in causes if cause.rounds and Source.LOG in cause.marks]
    owed, overpaid = sum(each.owed for each in listed), sum(each.overpaid for each in listed)
    return f"In all, {money(owed)} is owed to players and {money(overpaid)} was overpaid." if listed else ""


def _paid(check: Check, review: Review) -> Ruling:
    causes = [cause for cause in review.diagnosis.causes if Source.LOG in cause.marks]
    seen, unsettled = review.evidence.observed.get(Source.LOG), review.evidence.log.unsettled
    detail = money_at_stake(causes)
    if unsettled.count:
        where, rows = f"line {unsettled.first[0].line} of {unsettled.first[0].file}", counted(unsettled.count, "row")
        detail += f" The dealer's hand is missing from {rows} whose pay depends on it, first on {where}."
    cases = int(seen.weight.sum()) if seen else 0
    return Ruling("fail" if causes else "error" if detail else "pass", detail.strip(), cases, True, causes)


def _possible(check: Check, review: Review) -> Ruling:
    causes = review.own_causes(check.id)
    return Ruling("fail" if causes else "pass", "", review.evidence.log.rows, True, causes)


LOGGED_ROUNDS = Check(
    id="payouts.logged-rounds",
    title="Every logged round was paid by the rules",
    rule="What the log says each hand won or lost is what its cards, stakes and decision call for.",
    method="Every row is settled again by the oracle, and compared to the minor unit.",
    subjects=(Subject.LOG,),
    judge=_paid,
)
POSSIBLE_ROUNDS = Check(
    id="payouts.possible-rounds",
    title="Every logged round could have happened",
    rule="A round holds no card twice, its Play bet equals its Ante, its stakes are within the limits, "
    "and its id is its own.",
    method="Every row is inspected, and compared with every other row that has its round id.",
    subjects=(Subject.LOG,),
    judge=_possible,
)
CHECKS = (LOGGED_ROUNDS, POSSIBLE_ROUNDS)
