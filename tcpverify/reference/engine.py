"""Three Card Poker, one round at a time, by the rules of a spec.

Each rule is one small method, so that a subclass can change one rule and keep the others.
"""

import math
import secrets
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from tcpverify import __version__
from tcpverify.game.cards import CARDS
from tcpverify.game.prizes import METER, Entry, Fixed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Decision
from tcpverify.reference.best_play import BestPlay
from tcpverify.reference.ranks import ACE, RANK_VALUES, prime_category, ranks_of, six_card_category

Cards = Sequence[str]
Money = dict[str, int]

DECK_ORDERS = math.factorial(len(CARDS))
ACE_TWO_THREE = [ACE, 3, 2]
ACE_KING_QUEEN = [ACE, ACE - 1, ACE - 2]
PAID_AS = {  # by a table that lacks the line
    "spade_royal": "mini_royal",
    "mini_royal": "straight_flush",
    "three_aces": "three_of_a_kind",
    "diamond_super_royal": "super_royal",
    "super_royal": "royal_flush",
    "royal_flush": "straight_flush",
    "six_cards": "three_cards",
}


class Hand(NamedTuple):
    """Three cards and what the engine makes of them."""

    cards: tuple[str, ...]
    category: str
    strength: tuple[int, ...]
    qualifies: bool
    pay_line: str


class ReferenceEngine:
    """Also its own adapter: `serve(ReferenceEngine(spec))` puts it on the protocol."""

    name = "tcpverify reference engine"
    version = __version__
    minds_card_order = False  # a subclass whose rules look at the order of a hand's cards must say so

    def __init__(self, spec: Spec) -> None:
        self.rules = spec.rules
        self.pays = spec.pays
        self.wagers = spec.wagers
        self.equal_to_ante = spec.equal_to_ante
        self.max_payout = spec.limits.max_payout
        self.max_hand_payout = spec.limits.max_hand_payout
        self.needs = {wager: spec.stake_rule(wager).needs for wager in spec.wagers}
        self.meter = spec.jackpot.meter or 0
        self.strategy, self.decides = spec.table.strategy, spec.table.strategy is not None
        self._plain_ante = spec.whole_step("ante") * spec.rules.rounding_unit
        limits = [spec.stake_rule(wager) for wager in spec.wagers]
        least = min(rule.least or 1 for rule in limits)
        self.stakes = {
            "min": least,
            "max": max(rule.most or max(1_000_000, 100 * (rule.least or 1)) for rule in limits),
        }
        read = cache(self.read)
        self._read = read if self.minds_card_order else cache(lambda cards: read(tuple(sorted(cards))))

    # Hands

    def is_straight(self, cards: Cards) -> bool:
        high, middle, low = ranks = ranks_of(cards)
        if ranks == ACE_TWO_THREE:
            return self.rules.ace_low_straight != "none"
        return high == middle + 1 == low + 2

    def is_flush(self, cards: Cards) -> bool:
        return cards[0][1] == cards[1][1] == cards[2][1]

    def category(self, cards: Cards) -> str:
        if self.is_straight(cards):
            return "straight_flush" if self.is_flush(cards) else "straight"
        if self.is_flush(cards):
            return "flush"
        different_ranks = len({cards[0][0], cards[1][0], cards[2][0]})
        return {1: "three_of_a_kind", 2: "pair", 3: "high_card"}[different_ranks]

    def category_rank(self, category: str) -> int:
        return self.rules.hand_order[::-1].index(category)

    def tie_breakers(self, cards: Cards, category: str) -> list[int]:
        """The ranks that order hands of one category, the weightiest first."""
        high, middle, low = ranks = ranks_of(cards)
        if category == "pair":
            return [middle, low if high == middle else high]
        is_straight = category in ("straight", "straight_flush")
        if is_straight and ranks == ACE_TWO_THREE and self.rules.ace_low_straight == "lowest":
            return [3, 2, 1]
        if is_straight and ranks == ACE_TWO_THREE and self.rules.ace_low_straight == "highest":
            return [ACE + 1, 0, 0]
        if category == "three_of_a_kind" and high == RANK_VALUES[self.rules.best_three_of_a_kind] != ACE:
            return [ACE + 1] * 3
        # With its ace left high, A-3-2 falls between A-K-Q and K-Q-J: the second highest straight.
        return ranks

    def strength(self, cards: Cards) -> tuple[int, ...]:
        category = self.category(cards)
        return (self.category_rank(category), *self.tie_breakers(cards, category))

    def qualifies(self, cards: Cards) -> bool:
        return self.reaches(cards, self.rules.dealer_qualifies)

    def reaches(self, cards: Cards, least: str) -> bool:
        """Whether a hand is as good as a high card, "Q", or as a whole hand, "Q-6-4"."""
        if "-" in least:
            mixed = [rank + suit for rank, suit in zip(least.split("-"), "cdh", strict=True)]
            return self.strength(cards) >= self.strength(mixed)
        if least == "always" or self.category(cards) != "high_card":
            return True
        return ranks_of(cards)[0] >= RANK_VALUES[least]

    def pay_line(self, cards: Cards) -> str:
        category = self.category(cards)
        if category == "straight_flush" and ranks_of(cards) == ACE_KING_QUEEN:
            return "spade_royal" if cards[0][1] == "s" else "mini_royal"
        return "three_aces" if category == "three_of_a_kind" and cards[0][0] == "A" else category

    def read(self, cards: tuple[str, ...]) -> Hand:
        """Called once for each hand; the answer is kept."""
        return Hand(cards, self.category(cards), self.strength(cards), self.qualifies(cards), self.pay_line(cards))

    def classify(self, cards: Cards) -> str:
        return self._read(tuple(cards)).category

    def compare(self, first: Cards, second: Cards) -> int:
        return self.order(self._read(tuple(first)), self._read(tuple(second)))

    def order(self, first: Hand, second: Hand) -> int:
        return (first.strength > second.strength) - (first.strength < second.strength)

    # The lines of a settlement, each a net win

    def showdown(self, player: Hand, dealer: Hand) -> str:
        """How a played hand ends: "no_qualify", "player", "dealer" or "push"."""
        if not dealer.qualifies:
            return "no_qualify"
        order = self.order(player, dealer)
        if order == 0:
            return self.rules.tie
        return "player" if order > 0 else "dealer"

    def odds(self, table: str, line: str) -> Entry | None:
        """The one line that a table pays, or None. A top line that it lacks is paid as the line below."""
        pays = self.pays.get(table, {})
        while line not in pays and line in PAID_AS:
            line = PAID_AS[line]
        return pays.get(line)

    def prize(self, stake: int, entry: Entry) -> int:
        if isinstance(entry, int):
            return stake * entry
        if isinstance(entry, Fixed):
            return entry.fixed
        won, staked = entry.split(" to ")
        return self.rounded(Fraction(stake * int(won), int(staked)))

    def rounded(self, win: Fraction) -> int:
        unit = self.rules.rounding_unit
        match self.rules.rounding:
            case "up":
                return math.ceil(win / unit) * unit
            case "nearest":
                return math.floor(win / unit + Fraction(1, 2)) * unit
            case "nearest_even":
                return round(win / unit) * unit
        return math.floor(win / unit) * unit

    def ante(self, stake: int, outcome: str) -> int:
        if outcome in ("player", "no_qualify"):
            return stake
        return 0 if outcome == "push" else -stake

    def unqualified_ante(self, stake: int, player: Hand, dealer: Hand) -> int:
        """The Ante against a dealer who does not qualify."""
        if (rule := self.rules.dealer_not_qualified) == "ante_wins":
            return self.ante(stake, "no_qualify")
        outcome = {1: "player", 0: self.rules.tie, -1: "dealer"}[self.order(player, dealer)]
        if rule == "ante_by_showdown":
            return self.ante(stake, outcome)
        return stake if rule == "ante_wins_if_higher" and self.order(player, dealer) > 0 else 0

    def play(self, stake: int, outcome: str) -> int:
        if outcome == "player":
            return stake
        return -stake if outcome == "dealer" else 0

    def ante_bonus(self, stake: int, player: Hand, outcome: str) -> int:
        if outcome == "fold" and self.rules.ante_bonus_on_fold != "paid":
            return 0
        return self.prize(stake, self.odds("ante_bonus", player.pay_line) or 0)

    def earns_bonus(self, outcome: str) -> bool:
        return self.rules.ante_bonus_paid == "always" or outcome in ("player", "no_qualify")

    def side_bet(self, wager: str, stake: int, line: str) -> int:
        odds = self.odds(wager, line)
        return -stake if odds is None else self.prize(stake, odds)

    def pair_plus(self, stake: int, player: Hand, outcome: str | None) -> int:
        if outcome == "fold" and self.rules.pair_plus_on_fold != "paid":
            return -stake
        return self.side_bet("pair_plus", stake, player.pay_line)

    def six_card_bonus(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return self.side_bet("six_card_bonus", stake, six_card_category(player.cards + dealer.cards))

    def prime(self, stake: int, player: Hand, dealer: Hand, outcome: str | None) -> int:
        return self.side_bet("prime", stake, prime_category(player.cards, dealer.cards))

    def progressive(self, stake: int, player: Hand, outcome: str | None) -> int:
        """The stake never comes back beside the meter or a fixed prize."""
        entry = self.odds("progressive", player.pay_line)
        if entry is None or (outcome == "fold" and self.rules.progressive_on_fold != "paid"):
            return -stake
        if entry == METER:
            return self.meter - stake
        return self.prize(stake, entry) - stake * isinstance(entry, Fixed)

    def set_meter(self, amount: int) -> None:
        self.meter = amount

    def lines(self, player: Hand, dealer: Hand, bets: Money, decision: Decision | None) -> Money:
        """Each line's method is told the outcome: the showdown's, "fold", or None with no Ante."""
        lines = {}
        outcome = None
        if stake := bets.get("ante"):
            for wager in self.equal_to_ante:
                if bets.get(wager) and bets[wager] != stake:
                    raise ValueError(f"this game takes {wager} only at the Ante's stake")
            outcome = "fold" if decision == "fold" else self.showdown(player, dealer)
            qualified = outcome != "no_qualify"
            lines["ante"] = self.ante(stake, outcome) if qualified else self.unqualified_ante(stake, player, dealer)
            lines["play"] = self.play(stake, outcome)
            lines["ante_bonus"] = self.ante_bonus(stake, player, outcome) * self.earns_bonus(outcome)
        for wager, needs in self.needs.items():
            if needs and bets.get(wager) and not any(map(bets.get, needs)):
                raise ValueError(f"this game takes {wager} only beside {' or '.join(needs)}")
        if stake := bets.get("pair_plus"):
            lines["pair_plus"] = self.pair_plus(stake, player, outcome)
        if stake := bets.get("six_card_bonus"):
            lines["six_card_bonus"] = self.six_card_bonus(stake, player, dealer, outcome)
        if stake := bets.get("prime"):
            lines["prime"] = self.prime(stake, player, dealer, outcome)
        if self.max_payout is not None:
            lines = self.capped(lines, self.max_payout)
        if self.max_hand_payout is not None:
            lines = self.capped_together(lines, self.max_hand_payout)
        if stake := bets.get("progressive"):
            lines["progressive"] = self.progressive(stake, player, outcome)
        return lines

    def capped(self, lines: Money, most: int) -> Money:
        return {line: min(won, most) for line, won in lines.items()}

    def capped_together(self, lines: Money, most: int) -> Money:
        """What the wins come to above the cap is taken off the largest first."""
        over, lines = sum(won for won in lines.values() if won > 0) - most, dict(lines)
        for line in sorted(lines, key=lines.__getitem__, reverse=True):
            taken = max(0, min(over, lines[line]))
            lines[line], over = lines[line] - taken, over - taken
        return lines

    # The wallet

    def debit(self, bets: Money, decision: Decision | None) -> int:
        """What leaves the wallet: every bet before the deal, and the Play bet after it."""
        return sum(bets.values()) + (bets.get("ante", 0) if decision == "play" else 0)

    def credit(self, bets: Money, decision: Decision | None, lines: Money) -> int:
        """What comes back: each spot's stake with its win, which is nothing for a spot that lost."""
        play = bets.get("ante", 0) if decision == "play" else 0
        return sum(bets.values()) + play + sum(lines.values())

    def wallet(self, bets: Money, decision: Decision | None, lines: Money) -> int:
        return self.credit(bets, decision, lines) - self.debit(bets, decision)

    def settle(self, player: Cards, dealer: Cards, bets: Money, decision: Decision | None) -> Money:
        lines = self.lines(self._read(tuple(player)), self._read(tuple(dealer)), bets, decision)
        lines["net"] = self.wallet(bets, decision, lines)
        return lines

    # Deciding for the player

    def decision_on(self, cards: Cards) -> Decision:
        plays = (
            self._best_play.plays(cards) if self.strategy == "best" else self.reaches(cards, self.strategy or "always")
        )
        return "play" if plays else "fold"

    @cached_property
    def _best_play(self) -> BestPlay:
        def gain(player: Cards, dealer: Cards) -> int:
            bets = {"ante": self._plain_ante}
            return self.settle(player, dealer, bets, "play")["net"] - self.settle(player, dealer, bets, "fold")["net"]

        return BestPlay(self.strength, gain)

    # Dealing

    def shuffle(self) -> list[str]:
        """One number below 52! from the operating system names one order, so all are equally likely."""
        number = secrets.randbelow(DECK_ORDERS)
        left, deck = list(CARDS), []
        for size in range(len(left), 0, -1):
            number, place = divmod(number, size)
            deck.append(left.pop(place))
        return deck

    def deal(self) -> tuple[list[str], list[str]]:
        deck = self.shuffle()
        return deck[:3], deck[3:6]

    def play_round(self, bets: Money, decision: Decision | None) -> dict[str, object]:
        """The kit passes "auto" as the decision where it is to be the engine's own."""
        player, dealer = self.deal()
        own = {"decision": (decision := self.decision_on(player))} if str(decision) == "auto" else {}
        meter = {"meter": self.meter} if self.meter and bets.get("progressive") else {}
        return {
            "player": player,
            "dealer": dealer,
            "result": self.settle(player, dealer, bets, decision) | meter,
            **own,
        }
