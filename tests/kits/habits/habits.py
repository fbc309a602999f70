"""An engine whose habit is chosen by the Ante's stake; test_sweeps.py lists them."""

from tcpverify_kit import serve

kept, cache, reused = [], {}, {}


class UnreadableError(Exception):
    def __str__(self):
        raise ValueError


def worth(player, dealer, bets):
    return (player[0] + 2 * player[1] + dealer[0] + dealer[2] // 8 + bets["pair_plus"]) % 5


def settle(player, dealer, bets, decision):
    habit, won, rare = bets["ante"], worth(player, dealer, bets), dealer in ([30, 40, 45], [31, 41, 46])
    if habit == 2:
        player.sort()
        dealer.reverse()
        bets["pair_plus"] += 1
    if habit == 3:
        player.append(dealer.pop())
        dealer.append(player.pop())
    if habit == 4 and rare:
        player.reverse()
    if habit == 5:
        for hand in kept:
            hand[0] += 1
        won, kept[:] = worth(player, dealer, bets), [player, dealer]
    if habit == 6:
        for given in (player, dealer, bets):
            won = cache.setdefault(id(given), (given, won))[1]
    if habit == 7:
        reused["ante"] = won
        return reused
    if habit >= 10 and rare:
        if habit >= 13:
            print("\u2660 \ud800")
            raise ValueError("a \ud800 b " + "\U0001f0a1" * 600) if habit == 13 else UnreadableError()
        return {"ante": won, {10: "play", 11: "prime", 12: "bonus"}[habit]: 9}
    return {"ante": won}


class Adapter:
    name, wagers, card_format = "a \udc00 b", ("ante", "pair_plus"), "rank_major"
    settle = staticmethod(settle)


serve(Adapter)
