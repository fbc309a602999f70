"""A finding's cost in words, and whom it favours."""

from fractions import Fraction

from tcpverify.game.figures import Unit, money_in_words, percent
from tcpverify.game.wagers import wager_label
from tcpverify.result.model import Cost, Finding, LoggedRounds, Owing

_ALL_DEALS = "407,170,400"
_FAVOURS = {"player": "the player", "house": "the house", "neither": "neither side overall"}


def cost_rows(finding: Finding) -> dict[str, str]:
    rows = (logged_rows(finding.rounds) if finding.rounds else {}) | (_rows(finding.cost) if finding.cost else {})
    return rows | {"Favours": f"{_favoured(finding) or 'not known'}.".capitalize()}


def favours(finding: Finding) -> str:
    """Whom a finding favours, as a sentence, with its effect on return where that is known."""
    if not (side := _favoured(finding)):
        return "Whom it favours is not known."
    changes = "; ".join(_changes(finding.cost)) if finding.cost else ""
    return f"Favours {side}{f' (return: {changes})' * bool(changes)}."


def _favoured(finding: Finding) -> str:
    if finding.cost and finding.cost.favours:
        return _FAVOURS[finding.cost.favours]
    if finding.check == "shuffle.predictable":
        return "whoever foretells the cards"
    if finding.check == "rtp.floor":
        return _FAVOURS["house"]
    sums = _sums(finding.rounds) if finding.rounds else []
    owed, overpaid = any(each.owed for each in sums), any(each.overpaid for each in sums)
    if owed and overpaid:
        return "the house in some rounds and the player in others"
    return "the house" if owed else "the player" if overpaid else ""


def logged_rows(rounds: LoggedRounds) -> dict[str, str]:
    if not rounds.first:
        return {"Rows of the log": "Not counted, as the audit was interrupted"}
    rows = {"Rows of the log": f"{rounds.count:,}"}
    if rounds.first[0].due is not None:
        sums = _sums(rounds)
        rows["Owed to players"] = _in_words({each.currency: each.owed for each in sums})
        rows["Overpaid"] = _in_words({each.currency: each.overpaid for each in sums})
    return {name: f"At least {words} (partial)" if rounds.partial else words for name, words in rows.items()}


def _sums(rounds: LoggedRounds) -> list[Owing]:
    """The first release stored no currencies."""
    return rounds.by_currency or [Owing(currency=Unit(), owed=rounds.owed, overpaid=rounds.overpaid)]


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
    changes = _changes(cost)
    if changes or (cost.favours and cost.effect_is_known):
        rows["Effect on return"] = f"{'; '.join(changes) or 'None under best play'}."
    kind = "Size" if cost.deals is None and not changes else "Exact" if cost.exact else "Estimate"
    return rows | {kind: cost.basis}


def _changes(cost: Cost) -> list[str]:
    about = "" if cost.exact else "about "
    return [f"{wager_label(wager)} {about}{_points(Fraction(by))}" for wager, by in cost.return_change.items()]


def _points(change: Fraction) -> str:
    """Returns a change of return in percentage points, with enough places for even one deal to show."""
    places = next((places for places in range(4, 16) if abs(change) * 10**places >= 1), 16)
    return f"{'+' * (change > 0)}{percent(change, places).removesuffix('%')} points"
