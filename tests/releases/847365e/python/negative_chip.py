"""The live table takes a chip of less than nothing."""

from adapter import *


class open_table(Live):
    def chip(self, seat, wager, amount):
        if amount < 0 and self.phase == "betting":
            self.bets[wager] = self.bets.get(wager, 0) + amount
            return True
        return super().chip(seat, wager, amount)
