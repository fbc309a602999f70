"""What each wager returns with all the faults together."""

from collections.abc import Mapping
from fractions import Fraction

from tcpverify.evidence.observations import Source
from tcpverify.evidence.record import Evidence
from tcpverify.game.figures import fraction_text, listed, percent
from tcpverify.game.wagers import wager_label
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.cost import Costing
from tcpverify.result.model import Cost, PlayedReturn


def overall_returns(costing: Costing, costs: Mapping[Cause, Cost | None]) -> tuple[list[PlayedReturn], str]:
    """The returns, and the sentences that give them. `costs` has that of each finding."""
    review = costing.review
    standings, settled = review.standings, review.evidence.settlements
    if any(cause.marks.keys() & settled and not cause.finding for cause in review.diagnosis.causes):
        return [], ""  # a wrong payout that is out of scope has no cost, and the figures would pass over it
    paying = {cause: cost for cause, cost in costs.items() if cost and cause.marks.keys() & settled}
    sized = {cause: cost for cause, cost in paying.items() if cost.effect_is_known}
    changes = costing.changes_under([suspect for cause in sized for suspect in cause.suspects])
    for cost in (cost for cause, cost in sized.items() if not cause.suspects):
        changes |= {wager: changes.get(wager, 0) + Fraction(change) for wager, change in cost.return_change.items()}
    # The engine's own settlements were summed, but only those at the usual stakes, and none that it dealt itself.
    summed = all(cost.exact and Source.SETTLE in cause.marks for cause, cost in paying.items())

    returns, words = [], []
    for wager in review.evidence.spec.wagers:
        if not _was_seen_paid(wager, review.evidence):
            continue
        rules, own = standings.rules[wager, "initial"], standings.engine.figures.get((wager, "initial"))
        by_causes = rules + changes.get(wager, 0)
        exact = summed and own is not None and (standings.engine.covers_dealers(wager) or own == by_causes)
        figure = own if exact and own is not None else by_causes
        returns.append(PlayedReturn(wager=wager, spec=fraction_text(rules), engine=fraction_text(figure), exact=exact))
        shown = percent(figure) if exact else f"an estimated {percent(figure)}"
        words.append(f"{shown} on {wager_label(wager)} (the rules give {percent(rules)})")
    if not returns:
        return [], ""
    said = f"With a fair shuffle and the spec's best play, it returns {listed(words)}."
    if unsized := sorted((cause.finding for cause in paying if cause not in sized), key=lambda id: int(id[1:])):
        if any(
            standings.departures.get((each.wager, "initial")) not in (None, Fraction(each.engine)) for each in returns
        ):
            return [], ""  # the engine's own sum takes those in, and is the better figure
        said += f" That leaves out {listed(unsized)}, which could not be sized."
    return returns, said


def _was_seen_paid(wager: str, evidence: Evidence) -> bool:
    """Whether most settlements with the wager were answered. Those asked only to see the order of hands are too few."""
    about_payouts = {"payouts", "rtp"} & set(evidence.areas)
    settled = [seen for source, seen in evidence.settlements.items() if about_payouts or not source.chosen]
    answered = [seen.answered[seen.deals.stake(wager) > 0] for seen in settled]
    return any(2 * rows.sum() > len(rows) for rows in answered)
