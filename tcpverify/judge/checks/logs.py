"""The checks on each round of a log."""

from collections import Counter
from collections.abc import Sequence

from tcpverify.evidence.logs import Unverified
from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Subject
from tcpverify.game.figures import Unit, counted, money, money_in_words
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.review import Review
from tcpverify.result.model import Status

UNRETURNED = "A voided round did not return exactly its stakes."
_CUT_SHORT = "The audit was interrupted, so some rows may not have been judged."
_UNVERIFIED = {
    Unverified.CAP: "A payout cap may explain why {rows} won less than the pay table gives, first on {where}. The spec "
    "does not give the cap in that currency, so the shortfall is no finding, though the return shows it as "
    "mis-payment. Audit each currency by itself, with --where and a spec whose cap is in that currency's minor units.",
    Unverified.AMOUNT: "The spec does not give its prizes, envy or unit of rounding in the currency of {rows} that "
    "they may explain, first on {where}. The difference is no finding, though the return shows it as mis-payment. "
    "Audit each currency by itself, with --where and a spec whose amounts are in that currency's minor units.",
    Unverified.METER: "The jackpot on {rows} is not verified, as the log does not give the meter, first on {where}. "
    "Export the meter as it stood, and name its column with --column meter=NAME.",
    Unverified.METER_BELIED: "The jackpot on {rows} is not verified, as the rest of the round, or the rounds just "
    "before it, contradict the winner's meter, first on {where}. Hold the payment against the jackpot's own records. "
    "If the log mixes tables, name their column with --column table=NAME.",
    Unverified.METER_RESET: "The jackpot on {rows} is not verified, as more was paid than a meter that stands at its "
    "seed, first on {where}. The log may give the meter after its reset. Export the meter as it stood before the win, "
    "and name its column with --column meter=NAME.",
    Unverified.METER_SHARED: "The jackpot on {rows} is not verified, as several hands won the meter in one round and "
    "the spec does not say what each then gets, first on {where}.",
    Unverified.ENVY: "What looks like envy on {rows} is not verified, as the log shows no hand that earned it, first "
    "on {where}. Export every seat of each round, under one round id.",
    Unverified.ENVY_APART: "The envy logged on {rows} is not verified, as it is not what the row's total holds, first "
    "on {where}. Export a total that includes the envy.",
}


def money_at_stake(causes: Sequence[Cause]) -> str:
    """What the mis-paid rows of a log come to, or nothing if there are none."""
    listed = [c.rounds for c in causes if c.rounds and (Source.LOG in c.marks or c.check == VOIDED_ROUNDS.id)]
    owed, overpaid = Counter[Unit](), Counter[Unit]()
    for sums in (sums for each in listed for sums in each.by_currency):
        owed[sums.currency] += sums.owed
        overpaid[sums.currency] += sums.overpaid
    partial = any(each.partial for each in listed)
    if not owed:
        return "The audit was interrupted before the money was totalled." * partial
    [unit, *others], aside = owed, ""
    if others:
        owing, excess = (money_in_words(+sums) or "nothing" for sums in (owed, overpaid))
    else:
        owing, excess = money(owed[unit], unit), money(overpaid[unit], unit)
        aside = ", in the log's own unit" * (unit.places is None)
    among = "Totals are partial: in the rows listed before the interruption" if partial else "In all"
    return f"{among}, {owing} is owed to players and {excess} was overpaid{aside}."


def _ruling(review: Review, causes: Sequence[Cause], detail: str, cases: int, *, unjudged: bool = False) -> Ruling:
    partial = review.evidence.log.facts.partial
    status: Status = "fail" if causes else "error" if unjudged or partial else "pass"
    return Ruling(status, f"{detail} {_CUT_SHORT * (partial and not causes)}".strip(), cases, not partial, causes)


def _paid(check: Check, review: Review) -> Ruling:
    causes = [cause for cause in review.diagnosis.causes if Source.LOG in cause.marks]
    seen, unsettled = review.evidence.observed.get(Source.LOG), review.evidence.log.unsettled
    detail = money_at_stake(causes)
    if unsettled.count:
        where, rows = f"line {unsettled.first[0].line} of {unsettled.first[0].file}", counted(unsettled.count, "row")
        detail += f" The dealer's hand is missing from {rows} whose pay depends on it, first on {where}."
    for why, rounds in review.evidence.log.unverified.items():
        where = f"line {rounds.first[0].line} of {rounds.first[0].file}"
        detail += " " + _UNVERIFIED[why].format(rows=counted(rounds.count, "row"), where=where)
    cases = int(seen.weight.sum()) if seen else 0
    return _ruling(review, causes, detail, cases, unjudged=bool(unsettled.count or review.evidence.log.unverified))


def _possible(check: Check, review: Review) -> Ruling:
    log = review.evidence.log
    detail = "The stakes were not checked against the limits." * bool(log.facts.limits_unchecked)
    causes = review.own_causes(check.id)
    if review.evidence.spec.table.hands == 1 and log.repeats_ids:
        detail += " The spec allows one hand a round; for a game with more seats, set table.hands."
    return _ruling(review, causes, detail.strip(), log.rows)


def _voided(check: Check, review: Review) -> Ruling:
    causes, voids = review.own_causes(check.id), review.evidence.log.facts.voids
    detail, alone = money_at_stake(causes), review.evidence.log.voided_alone
    if alone:
        detail += (
            f" The void of {counted(alone, 'hand')} due the meter or a top prize is not verified, as other seats of "
            "the round stand. The log cannot show that the prize was not owed."
        )
    return _ruling(review, causes, detail, voids.count if voids else 0, unjudged=bool(alone))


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
    "any meter is at least its seed, and its id is its own.",
    method="Every row is inspected, and compared with every other row that has its round id.",
    subjects=(Subject.LOG,),
    judge=_possible,
)
VOIDED_ROUNDS = Check(
    id="payouts.voided-rounds",
    title="Every voided round returned its stakes",
    rule="A round that was voided, cancelled or rolled back leaves the player neither up nor down.",
    method="The net win of each such row must be 0. The check is listed only for a log that holds one.",
    subjects=(Subject.LOG,),
    applies=lambda evidence: bool(evidence.log.facts.voids),
    judge=_voided,
)
CHECKS = (LOGGED_ROUNDS, POSSIBLE_ROUNDS, VOIDED_ROUNDS)
