"""The checks that the `full` profile adds: every deal, one by one."""

from functools import partial

import numpy as np

from tcpverify.evidence.observations import Source
from tcpverify.evidence.sweeps import Sweep
from tcpverify.game.figures import money
from tcpverify.game.wagers import label
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review
from tcpverify.oracle.hands import DEALER_HANDS


def _judge(check: Check, review: Review) -> Ruling:
    evidence, folds = review.evidence, check is EVERY_FOLD
    whole = evidence.sweeps
    sweeps = [each for each in (whole.sweeps if whole else ()) if (each.bet.decision == "fold") == folds]
    if not whole or not sweeps:
        # Where best play folds nothing, there is nothing to sweep.
        return Ruling("not_tested", "It needs `settle`, and hands to settle.", optional=whole is not None)
    seen, first = evidence.observed[Source.SETTLE], sweeps[0]
    # A deal that went wrong on these bets counts against the check however it was asked.
    covered = np.any([seen.on(sweep.bet) for sweep in sweeps], axis=0) & np.isin(seen.deals.player, first.hands)
    causes = [c for c in review.diagnosis.causes if Source.SETTLE in c.marks and c.marks[Source.SETTLE][covered].any()]
    resumed = f" Of all the sweeps, {whole.resumed:,} deals come from an interrupted audit." if whole.resumed else ""
    detail = (
        f"{' '.join(map(_coverage, sweeps))} Each deal was put once, through `{whole.through}`, with the dealer's "
        f"cards ascending and the player's in one of the six orders, changing from hand to hand.{resumed}"
    )
    complete = all(sweep.complete for sweep in sweeps)
    missing = [label(wager) for wager in evidence.spec.wagers if wager not in evidence.betting.wagers]
    if causes or any(sweep.wrong for sweep in sweeps):
        return Ruling("fail", detail, first.deals, complete and not missing, causes)
    if not complete:
        return Ruling("error", f"It did not finish. {detail}", first.deals)
    if missing:
        return Ruling("not_tested", f"The engine takes no {' or '.join(missing)}. {detail}", first.deals)
    return Ruling("pass", detail, first.deals, exhaustive=True)


def _coverage(sweep: Sweep) -> str:
    bets = " and ".join(f"{label(wager)} {money(stake)}" for wager, stake in sweep.bet.placed)
    decision = {"play": ", played", "fold": ", folded", None: ""}[sweep.bet.decision]
    share = "all" if sweep.complete else f"{sweep.deals:,} of"
    return f"{bets}{decision}: {share} {len(sweep.hands) * DEALER_HANDS:,} deals, {sweep.wrong_deals:,} wrong."


_Check = partial(Check, applies=lambda evidence: evidence.profile.every_deal and not evidence.black_box, judge=_judge)
EVERY_DEAL = _Check(
    id="payouts.every-deal",
    title="Every deal is paid by the rules",
    rule="Each of the 407,170,400 deals, played, pays what the rules say.",
    method="Each of the 22,100 hands is settled against all 18,424 dealer hands, and every settlement "
    "is compared with the oracle's. `sweep` is used if offered, and spot-checked against `settle`.",
)
EVERY_FOLD = _Check(
    id="payouts.every-fold",
    title="Every fold is paid by the rules",
    rule="Each deal that best play folds pays, when folded, what the rules say.",
    method="Each hand that best play folds is settled against all 18,424 dealer hands.",
)
CHECKS = (EVERY_DEAL, EVERY_FOLD)
