"""The rules of the test servers' game. They share nothing with tcpverify but the spec files."""

import tomllib
from collections import Counter
from itertools import combinations
from pathlib import Path

SPECS = Path(__file__).parents[2] / "specs"
PLAYABLE = ("three-card-stud", "casino-table", "six-card-royal")

# A card is (rank, suit): ranks from 2 to 14, and suits from 0 to 3 for clubs, diamonds, hearts and spades.
DECK = [(rank, suit) for rank in range(2, 15) for suit in range(4)]
ACE = 14


def ranks_of(cards):
    return sorted((rank for rank, _ in cards), reverse=True)


def suited(cards):
    return len({suit for _, suit in cards}) == 1


def five_card_lines(cards):
    """Every line of the Six Card Bonus that five cards make."""
    ranks = ranks_of(cards)
    counts = sorted(Counter(ranks).values(), reverse=True)
    straight = counts[0] == 1 and (ranks[0] - ranks[4] == 4 or ranks[:2] == [ACE, 5])
    flush = suited(cards)
    made = {
        "royal_flush": straight and flush and ranks[4] == 10,
        "straight_flush": straight and flush,
        "four_of_a_kind": counts[0] == 4,
        "full_house": counts == [3, 2],
        "flush": flush,
        "straight": straight,
        "three_of_a_kind": counts[0] == 3,
    }
    return [line for line, holds in made.items() if holds]


class Rules:
    def __init__(self, name, planted):
        if name not in PLAYABLE:
            raise ValueError(f"The test servers play {', '.join(PLAYABLE)}, not {name}.")
        spec = tomllib.loads((SPECS / f"{name}.toml").read_text(encoding="utf-8"))
        self.planted = planted
        self.pays = spec["pays"]
        self.wagers = ["ante", *(wager for wager in self.pays if wager != "ante_bonus")]
        self.fold_loses_pair_plus = spec["rules"]["pair_plus_on_fold"] == "lost"
        limits = spec.get("limits", {})
        self.min, self.max = limits.get("min", 100), limits.get("max", 50_000)
        self.cap = 2 * self.max if "caps_wins" in planted else limits.get("max_payout")
        self.qualifier = 13 if "qualifies_on_king" in planted else 11 if "qualifies_on_jack" in planted else 12
        middle = ["straight", "flush"] if "flush_beats_straight" in planted else ["flush", "straight"]
        self.order = ["high_card", "pair", *middle, "three_of_a_kind", "straight_flush"]
        if "short_pay" in planted:
            self.pays["pair_plus"]["straight"] -= 1

    def read(self, hand):
        """The category, and the ranks that break a tie."""
        ranks = ranks_of(hand)
        if ranks == [ACE, 3, 2] and "no_low_straight" not in self.planted:
            ranks = [3, 2, 1]
        if ranks[0] == ranks[2]:
            return "three_of_a_kind", ranks
        if len(set(ranks)) == 2:
            return "pair", sorted(ranks, key=ranks.count, reverse=True)
        if ranks[0] - ranks[2] == 2:
            return "straight_flush" if suited(hand) else "straight", ranks
        return "flush" if suited(hand) else "high_card", ranks

    def strength(self, hand):
        category, ranks = self.read(hand)
        return self.order.index(category), ranks

    def outcome(self, player, dealer):
        ours, theirs = self.strength(player), self.strength(dealer)
        if theirs < (0, [self.qualifier]):
            return "unqualified"
        if ours == theirs:
            return "loss" if "ties_lose" in self.planted else "tie"
        return "win" if ours > theirs else "loss"

    def odds(self, table, hand, otherwise):
        category, ranks = self.read(hand)
        pays = self.pays[table]
        if category == "straight_flush" and ranks[0] == ACE and "mini_royal" in pays:
            return pays["mini_royal"]
        return pays.get(category, otherwise)

    def six_card_odds(self, cards):
        pays = self.pays["six_card_bonus"]
        return max((pays[line] for five in combinations(cards, 5) for line in five_card_lines(five)), default=-1)

    def settle(self, player, dealer, bets, decision):
        """The net win on each line that was in play. `bets` has only the wagers placed."""
        lines = {}
        if decision == "fold":
            lines["ante"] = -bets["ante"]
        elif decision == "play":
            outcome = self.outcome(player, dealer)
            ante, play = {"unqualified": (1, 0), "win": (1, 1), "tie": (0, 0), "loss": (-1, -1)}[outcome]
            withheld = outcome == "loss" and "no_bonus_on_loss" in self.planted
            bonus = 0 if withheld else self.odds("ante_bonus", player, 0)
            lines = {"ante": ante * bets["ante"], "play": play * bets["ante"], "ante_bonus": bonus * bets["ante"]}
        if "pair_plus" in bets:
            lost = decision == "fold" and self.fold_loses_pair_plus
            lines["pair_plus"] = bets["pair_plus"] * (-1 if lost else self.odds("pair_plus", player, -1))
        if "six_card_bonus" in bets:
            lines["six_card_bonus"] = bets["six_card_bonus"] * self.six_card_odds(player + dealer)
        return {line: min(win, self.cap) for line, win in lines.items()} if self.cap else lines
