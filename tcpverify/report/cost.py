"""A finding's cost in words."""

from fractions import Fraction

from tcpverify.game.figures import percent
from tcpverify.game.terms import wager_label
from tcpverify.result.model import Cost

_ALL_DEALS = "407,170,400"
_FAVOURS = {"player": "The player.", "house": "The house.", "neither": "Neither side overall."}


def cost_rows(cost: Cost) -> dict[str, str]:
    rows = {}
    about = "" if cost.exact else "about "
    if cost.deals is not None:
        rows["Deals touched"] = f"{about}{cost.deals:,} of {_ALL_DEALS}".capitalize()
        if cost.deals_under_best_play not in (None, cost.deals):
            rows["Deals touched"] += f"; {about}{cost.deals_under_best_play:,} under best play"
        rows["Deals touched"] += "."
        changes = [f"{wager_label(wager)} {about}{_points(Fraction(by))}" for wager, by in cost.return_change.items()]
        if changes or cost.favours:
            rows["Effect on return"] = f"{'; '.join(changes) or 'None under best play'}."
    if cost.favours:
        rows["Favours"] = _FAVOURS[cost.favours]
    kind = "Size" if cost.deals is None else "Exact" if cost.exact else "Estimate"
    return rows | {kind: cost.basis}


def _points(change: Fraction) -> str:
    """With enough places for even one deal to show."""
    places = next((places for places in range(4, 16) if abs(change) * 10**places >= 1), 16)
    return f"{'+' * (change > 0)}{percent(change, places).removesuffix('%')} points"
