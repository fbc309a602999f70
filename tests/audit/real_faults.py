"""Faults met in public engines, planted in the reference engine: `real_faults.py NAME [net]`."""

import sys

from tcpverify.game.loader import load_spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.engine import ReferenceEngine as Engine
from tcpverify.reference.hands import ranks_of


class WheelIsNoStraight(Engine):
    def is_straight(self, cards):
        return ranks_of(cards) != [14, 3, 2] and super().is_straight(cards)


class WheelTooHigh(Engine):
    def tie_breakers(self, cards, category):
        return ranks_of(cards) if "straight" in category else super().tie_breakers(cards, category)


class PairsByTopCard(Engine):
    def tie_breakers(self, cards, category):
        return ranks_of(cards) if category == "pair" else super().tie_breakers(cards, category)


class OddCardIgnored(Engine):
    def tie_breakers(self, cards, category):
        return super().tie_breakers(cards, category)[: 1 if category == "pair" else 3]


class FlushByTopCard(Engine):
    def tie_breakers(self, cards, category):
        return super().tie_breakers(cards, category)[: 1 if category == "flush" else 3]


class FlushOverStraight(Engine):
    def category_rank(self, category):
        return super().category_rank({"flush": "straight", "straight": "flush"}.get(category, category))


class PairTakenForStraight(Engine):
    def is_straight(self, cards):
        return ranks_of(cards) == [14, 14, 2] or super().is_straight(cards)


class RanksAsText(Engine):
    def tie_breakers(self, cards, category):
        return [str(rank) for rank in super().tie_breakers(cards, category)]


class TieLoses(Engine):
    def showdown(self, player, dealer):
        return super().showdown(player, dealer).replace("push", "dealer")


class UnqualifiedIsCompared(Engine):
    def showdown(self, player, dealer):
        return "dealer" if self.order(player, dealer) < 0 else super().showdown(player, dealer)


class UnqualifiedTakesAnte(Engine):
    def ante(self, stake, outcome):
        return -stake if outcome == "no_qualify" else super().ante(stake, outcome)


class BonusOnlyOnWin(Engine):
    def ante_bonus(self, stake, player, outcome):
        return super().ante_bonus(stake, player, outcome) if outcome in ("player", "no_qualify") else 0


class NoBonus(Engine):
    def ante_bonus(self, stake, player, outcome):
        return 0


class StakesAsWinnings(Engine):
    def ante(self, stake, outcome):
        return 2 * stake if outcome in ("player", "no_qualify") else super().ante(stake, outcome)

    def play(self, stake, outcome):
        return 2 * stake if outcome == "player" else super().play(stake, outcome)


class PlayNeverDebited(Engine):
    def debit(self, bets, decision):
        return sum(bets.values())


class FlushPaysFour(Engine):
    def odds(self, table, line):
        return 4 if (table, line) == ("pair_plus", "flush") else super().odds(table, line)


class RoundsShortChange(Engine):
    def play_round(self, bets, decision):
        dealt = super().play_round(bets, decision)
        if dealt["result"].get("ante") == bets["ante"]:
            dealt["result"] = {**dealt["result"], "net": dealt["result"]["net"] - 1}
        return dealt


if __name__ == "__main__":
    engine = type("Planted", tuple(globals()[name] for name in sys.argv[1].split("+")), {})(load_spec().spec)
    if sys.argv[2:] == ["net"]:

        class WalletOnly:
            wagers = engine.wagers

            def settle(self, *case):
                return {"net": engine.settle(*case)["net"]}

        serve(WalletOnly())
    else:
        serve(engine)
