"""What a round may pay, and what may be known of it, before it ends."""

from tcpverify.evidence.table import TIMING, Round, View
from tcpverify.game.cards import is_hand
from tcpverify.game.wagers import WAGERS
from tcpverify.judge.table.model import TableModel


def early_payments(model: TableModel, now: Round) -> set[int] | None:
    """The totals that may have been paid with a decision still due; None if the rules or the cards leave it open."""
    if now.needs_dealer or (model.has_progressive and model.jackpot.may_pay_more_than_odds(now)):
        return None
    totals = {0}
    if not now.early and not model.says_when_paid:
        return totals
    for seat, stakes in now.bets.items():
        lines = model.own_lines(now.cards[seat], stakes)
        if _may_meet_the_cap(model, stakes, lines):
            return None
        choices = [{0, lines.get("ante_bonus", 0) * (model.spec.rules.ante_bonus_paid == "always")}]
        for wager in stakes.keys() - {"ante"}:
            back = stakes[wager] + sum(lines.get(line.name, 0) for line in WAGERS[wager].lines)
            when = model.spec.table.when_paid(wager) if "ante" in stakes else "unstated"
            model.cases[TIMING] += bool(when != "unstated" and back and not now.decisions)
            choices.append({"deal": {back}, "round_end": {0}}.get(when, {0, back}))
        for amounts in choices:
            totals = {total + amount for total in totals for amount in amounts}
    return totals


def _may_meet_the_cap(model: TableModel, stakes: dict[str, int], lines: dict[str, int]) -> bool:
    """Whether a cap on the hand could cut its side bets or its bonus, since it may be shared in any way."""
    if model.game.hand_cap is None:
        return False
    ante, waits = stakes.get("ante", 0), model.spec.rules.ante_bonus_paid != "always"
    known = sum(won for line, won in lines.items() if won > 0 and line not in ("ante", "play"))
    bonus = model.game.most_won("ante_bonus", ante) if waits and ante else 0
    return known > 0 and known + bonus + 2 * ante > model.game.hand_cap


def exposure(now: Round, view: View) -> str:
    """How the table gives the dealer's hand away while a decision is due, if it does."""
    if is_hand(view.dealer):
        return "The dealer's cards are shown while a decision is still due."
    for seat, result in view.results.items():
        live = "ante" in now.bets.get(seat, ()) and now.decisions.get(seat) != "fold"
        if live and (result.won() if result.won("ante") is None else result.won("ante") or result.won("play")):
            return "A hand's result, which tells of the dealer's cards, is given while a decision is still due."
    return ""
