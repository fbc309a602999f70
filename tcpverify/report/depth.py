"""How deep a result's evidence goes, from what its checks covered. A profile's name says only what was asked for."""

from typing import NamedTuple

from tcpverify.game.figures import counted
from tcpverify.result.model import Result

OBSERVED, SAMPLE, EVERY_PAIR, EVERY_DEAL = LEVELS = ("Observed play", "A sample", "Every pair of hands", "Every deal")
RULES_ONLY, NOTHING = "The rules alone", "No evidence"
_PAIRS = "all 548,756 pairings of hands, which stand for the 407,170,400 deals as hands of equal rank count as one"
# Each of these settles every pair if it is exhaustive. Earlier releases called a check sampled whenever it failed.
_OF_EVERY_PAIR = ("payouts.showdown", "payouts.dealer-qualifies", "payouts.fold")


class Depth(NamedTuple):
    level: str
    words: str  # what was covered, to follow the level and a colon


def depth_of(result: Result) -> Depth:
    ran = {check.id: check for check in result.checks if check.status in ("pass", "fail")}
    areas = {id.partition(".")[0] for id in ran}
    whole = {id for id, check in ran.items() if check.coverage == "exhaustive"}
    cut_short = any(check.status == "error" and check.id in _OF_EVERY_PAIR for check in result.checks)
    if not areas:
        return Depth(NOTHING, "no check reached an answer.")
    if areas == {"spec"}:
        return Depth(RULES_ONLY, "nothing was established about the game itself.")
    if result.evidence == "observed":
        rows = sum(file.rows for file in result.inputs)
        seen = f"{counted(rows, 'row')} of exported data, with" if result.inputs else "the game dealt"
        return Depth(OBSERVED, f"{seen} cards that the audit did not choose. A rare fault may have been missed.")
    if "payouts.every-deal" in whole:
        deals = ran["payouts.every-deal"].cases
        return Depth(EVERY_DEAL, f"payouts were checked on all {deals:,} deals. Stakes were sampled.")
    if whole.intersection(_OF_EVERY_PAIR) and not cut_short:
        return Depth(EVERY_PAIR, f"payouts were checked on {_PAIRS}. Suits and stakes were sampled.")
    if any(id.startswith("payouts.") and id != "payouts.answers" for id in ran):  # that one runs in any scope
        return Depth(SAMPLE, "payouts were checked on a selection of deals, so a rare fault may have been missed.")
    if "rtp.exact" in whole:
        return Depth(EVERY_PAIR, f"the return was worked out from {_PAIRS}. Payouts had no check of their own.")
    if "hands.ordering" in whole:
        return Depth(EVERY_PAIR, "the ranking, but no payout, was checked on every pairing whose order the game shows.")
    return Depth(SAMPLE, "only a selection of cases was tried, so a rare fault may have been missed.")
