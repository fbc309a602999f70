"""A table with a wallet and a stacked deck, on the Python kit."""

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
