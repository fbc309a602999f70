"""What keeps a check from passing when play was only watched."""

from tcpverify.evidence import table
from tcpverify.judge.checks.base import Ruling
from tcpverify.judge.review import Review
from tcpverify.result.observed import in_brief

NO_RESULTS = "No round showed what it paid. It needs `rounds` that carry their `result`, or a table."


def unseen(check: str, review: Review) -> Ruling | None:
    """The ruling on a check that lacks a required situation."""
    evidence = review.evidence
    if not (evidence.sighted and evidence.sighted.rounds):
        cut_short = evidence.table.cut_short if evidence.table else ""
        no_bet = NO_RESULTS if evidence.black_box else "No row could be settled."
        return Ruling("not_tested", review.no_stakes or cut_short or no_bet)
    if missing := evidence.sighted.unseen(check):
        return Ruling("not_tested", f"Not seen in the play observed: {in_brief(missing)}.")
    return None


def rarer_unseen(check: str, review: Review) -> str:
    sighted = review.evidence.sighted
    missing = sighted.unseen(check, required=False) if sighted else []
    return f"Too rare to require, and not seen: {in_brief(missing)}." if missing else ""


def trouble_in_play(review: Review) -> Ruling | None:
    """The table may have failed on a bet that it should refuse, so only `table.answers` can call that a fault."""
    play, causes = review.evidence.table, review.own_causes(table.ANSWERS)
    if causes or (play and play.starts.fault):
        why = "Play at the table ended in an error, or the engine died or hung"
        return Ruling("not_tested", why + "." * (not causes), cites=causes)
    cards = review.evidence.cards
    stopped = review.evidence.problems or (cards and (cards.fault or cards.starts.fault))
    return Ruling("not_tested", "Play did not run to its end.") if stopped else None
