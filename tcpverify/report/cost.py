"""A finding's cost in words."""

from fractions import Fraction

from tcpverify.game.figures import Unit, money_in_words, percent
from tcpverify.game.wagers import wager_label
from tcpverify.result.model import Cost, Finding, LoggedRounds, Owing

_ALL_DEALS = "407,170,400"
_FAVOURS = {"player": "The player.", "house": "The house.", "neither": "Neither side overall."}


def cost_rows(finding: Finding) -> dict[str, str]:
    return (logged_rows(finding.rounds) if finding.rounds else {}) | (_rows(finding.cost) if finding.cost else {})


def logged_rows(rounds: LoggedRounds) -> dict[str, str]:
    if not rounds.first:
        return {"Rows of the log": "Not counted, as the audit was interrupted"}
    rows = {"Rows of the log": f"{rounds.count:,}"}
    if rounds.first[0].due is not None:
        # The first release stored no currencies.
        sums = rounds.by_currency or [Owing(currency=Unit(), owed=rounds.owed, overpaid=rounds.overpaid)]
        rows["Owed to players"] = _in_words({each.currency: each.owed for each in sums})
        rows["Overpaid"] = _in_words({each.currency: each.overpaid for each in sums})
    return {name: f"At least {words} (partial)" if rounds.partial else words for name, words in rows.items()}


def _in_words(amounts: dict[Unit, int]) -> str:
    """Beside other amounts, a currency with none is left out."""
    return money_in_words({unit: amount for unit, amount in amounts.items() if amount} or amounts)


def _rows(cost: Cost) -> dict[str, str]:
    rows = {}
    about = "" if cost.exact else "about "
    if cost.deals is not None:
        best = cost.deals_under_best_play
        aside = f"; {about}{best:,} under best play" if best not in (None, cost.deals) else ""
        rows["Deals touched"] = f"{about}{cost.deals:,} of {_ALL_DEALS}{aside}.".capitalize()
    changes = [f"{wager_label(wager)} {about}{_points(Fraction(by))}" for wager, by in cost.return_change.items()]
    if changes or (cost.favours and cost.deals is not None):
        rows["Effect on return"] = f"{'; '.join(changes) or 'None under best play'}."
    if cost.favours:
        rows["Favours"] = _FAVOURS[cost.favours]
    kind = "Size" if cost.deals is None and not changes else "Exact" if cost.exact else "Estimate"
    return rows | {kind: cost.basis}


def _points(change: Fraction) -> str:
    """Returns a change of return in percentage points, with enough places for even one deal to show."""
    places = next((places for places in range(4, 16) if abs(change) * 10**places >= 1), 16)
    return f"{'+' * (change > 0)}{percent(change, places).removesuffix('%')} points"
