"""What the rules of the progressive make of a round's hands."""

from collections.abc import Mapping
from fractions import Fraction

from tcpverify.evidence.table import Round
from tcpverify.game.figures import share_of
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import JACKPOT_WAGER, RANKING
from tcpverify.oracle.hands import index_of
from tcpverify.oracle.settle import Game


class JackpotRules:
    def __init__(self, spec: Spec, game: Game) -> None:
        rules, self._game = spec.jackpot, game
        self.prizes, self.envy, self.seed = spec.prizes(JACKPOT_WAGER), rules.envy, rules.seed
        self.survives_a_fold = spec.rules.progressive_on_fold == "paid"
        self.share: Fraction | None = None  # of one bet, which goes on the meter
        if rules.contribution:
            self.share = share_of(rules.contribution) * (rules.stake or 0)
        self.most_share = Fraction(rules.stake or 0) if self.share is None else self.share

    def category(self, cards: str) -> str:
        hand = index_of(cards)
        return RANKING.categories[self._game.prize_category[hand]] if hand >= 0 else ""

    def wins_the_meter(self, cards: str) -> bool:
        return self.pays_the_meter(self.category(cards))

    def pays_the_meter(self, category: str) -> bool:
        prize = self.prizes.get(RANKING.paid_as(category, self.prizes))
        return bool(prize and prize.meter)

    def could_be_won(self, cards: str, stakes: Mapping[str, int]) -> bool:
        return bool(cards) and stakes.get(JACKPOT_WAGER, 0) > 0 and self.wins_the_meter(cards)

    def is_envied(self, cards: str) -> bool:
        return self.earns_envy(self.category(cards))

    def earns_envy(self, category: str) -> bool:
        return RANKING.paid_as(category, self.envy) in self.envy

    def is_live(self, now: Round, seat: int) -> bool:
        return self.survives_a_fold or now.decisions.get(seat) != "fold"

    def winners(self, now: Round) -> list[int]:
        """The seats that win the meter."""
        return [seat for seat in now.bettors if self.wins_the_meter(now.cards[seat]) and self.is_live(now, seat)]

    def may_pay_more_than_odds(self, now: Round) -> bool:
        """Whether some bettor holds a hand that wins the meter, or envy for the others."""
        return any(self.wins_the_meter(now.cards[seat]) or self.is_envied(now.cards[seat]) for seat in now.bettors)

    def is_left_open(self, now: Round) -> bool:
        """No spec says how two hands share the meter, nor whether a hand that folded its prize away is envied."""
        if len(now.bettors) < 2:
            return False
        forfeited = (seat for seat in now.bettors if not self.is_live(now, seat))
        return len(self.winners(now)) > 1 or any(self.is_envied(now.cards[seat]) for seat in forfeited)
