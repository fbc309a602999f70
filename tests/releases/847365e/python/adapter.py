"""The wallet example, with a live table."""

import table

name, wagers = "Wallet table", ["ante", "pair_plus"]
card_format, make_card = "rank_suit", table.Card
deal_order, deal_from = "pdpdpd", "back"
money_format, payout_format = "decimal", "returned"
strength, qualifies, shuffle = table.score, table.qualifies, table.shuffled_deck
game = table.Table(balance=0)


def classify(hand):
    return table.score(hand)[0]


def settle_deck(deck, bets, decision):
    game.stacked, game.balance = deck, 100_000
    game.deal(bets["ante"], bets["pair_plus"])
    if decision:
        game.play() if decision == "play" else game.fold()
    return {**game.paid, "before": 100_000, "after": game.balance}


def play_round(bets, decision):
    result = settle_deck(None, bets, decision)
    return {"player": game.player, "dealer": game.dealer, "result": result}


class Live:
    """Chips leave the wallet at the deal."""

    def __init__(self, balance):
        self.game, self.bets, self.phase = table.Table(balance), {}, "betting"

    def chip(self, seat, wager, amount):
        if self.phase != "betting" or seat != 0 or not 0 < amount <= self.game.balance - sum(self.bets.values()):
            return False
        self.bets[wager] = self.bets.get(wager, 0) + amount

    def deal(self):
        if self.phase != "betting" or not self.bets:
            return False
        self.game.deal(self.bets.get("ante", 0), self.bets.get("pair_plus", 0))
        self.phase = "deciding" if "ante" in self.bets else "ended"

    def play(self, seat):
        if self.phase != "deciding" or seat != 0 or self.game.balance < self.game.ante:
            return False
        self.game.play()
        self.bets["play"], self.phase = self.game.ante, "ended"

    def fold(self, seat):
        if self.phase != "deciding" or seat != 0:
            return False
        self.game.fold()
        self.phase = "ended"

    def new_bet(self):
        if self.phase != "ended":
            return False
        self.bets, self.phase = {}, "betting"

    def view(self):
        seat = {"bets": self.bets} if self.phase == "betting" else {"bets": self.bets, "cards": self.game.player}
        dealer = self.game.dealer if self.phase == "ended" else None
        return {"balance": self.game.balance, "seats": [seat], "dealer": dealer}


open_table = Live
