"""What one line of a disputed hand wins, and why, in a player's words."""

from tcpverify.game.figures import Unit, money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, RANKING, WAGER_OF, a_hand
from tcpverify.judge.dispute import Due, Hand
from tcpverify.report.showdown import Showdown

_ROUNDED = {"down": "down to a multiple of", "up": "up to a multiple of"}


class PrizeWords:
    def __init__(self, hand: Hand, spec: Spec, showdown: Showdown) -> None:
        self._hand, self._spec, self._showdown = hand, spec, showdown

    def result(self, line: str, due: Due) -> str:
        """What follows the line's name and stake."""
        stake, table, grading = self._hand.bet.spots().get(line, 0), self._spec.prizes(line), LINES[line].grading
        paid_as, nothing = grading.paid_as(due.category, table), "loses" if stake else "none"
        if due.forfeited and self._hand.bet.decision == "fold":
            return f"{nothing}, as in this game it is not paid after a fold."
        if due.forfeited:
            return f"{nothing}, as in this game it needs the player to win, or a dealer who does not qualify."
        if table and paid_as not in table:
            *above, least = table
            better = " or better" * bool(above or least in grading.common[:-1])
            return f"{nothing}, as it needs {a_hand(least)}{better}."
        if due.prize.follows_the_stake and due.prize.odds < 0:
            return "loses."
        known = grading.paid_as(due.category, self._spec.told_apart(grading))
        made = self._showdown.category(due.category) if grading is RANKING else a_hand(known)
        why = f" for {made}" + f", paid as {a_hand(paid_as)}" * (a_hand(paid_as) != made) if table else ""
        if LINES[line].jackpot:
            return self._jackpot(due, stake, why)
        if due.prize.follows_the_stake and not due.prize.odds:
            return f"neither wins nor loses{why}. {self._money(stake)} is returned." if stake else f"none{why}."
        back = f" With the stake, {self._amounts(due, stake)} is returned." * bool(stake)
        if not (due.prize.follows_the_stake or due.capped):
            return f"wins {self._prize(due)}{why}.{back}"
        return f"wins {self._prize(due)}{why}, which {self._comes_to(line, due)}.{back}"

    def _jackpot(self, due: Due, stake: int, why: str) -> str:
        if due.prize.meter and self._hand.bet.meter is None:
            return f"pays the meter{why}. What the meter stood at is not given."
        comes_to = f"{self._amounts(due, stake)} comes back in all, as the stake is not returned"
        return f"pays {self._prize(due, for_one=True)}{why}. {comes_to}."

    def _comes_to(self, line: str, due: Due) -> str:
        won, rounding = f"a win of {self._amounts(due)}", self._spec.rounding
        if due.capped:
            return f"the game's cap on payouts cuts to {won}"
        if due.won < due.most:
            return f"is {won}, as the rules do not say how to round"
        if rounding and due.won != due.prize.odds * self._hand.bet.stakes[WAGER_OF[line]]:
            way = _ROUNDED.get(rounding.direction, "to the nearest")
            return f"is rounded {way} {self._money(rounding.unit)}: {won}"
        return f"is {won}"

    def _prize(self, due: Due, *, for_one: bool = False) -> str:
        return f"a fixed {self._money(due.prize.amount)}" if due.prize.amount else due.prize.in_words(for_one=for_one)

    def _amounts(self, due: Due, stake: int = 0) -> str:
        return " or ".join(self._money(stake + won) for won in sorted({due.won, due.most}))

    def _money(self, amount: int) -> str:
        return money(amount, Unit(*self._hand.currency))
