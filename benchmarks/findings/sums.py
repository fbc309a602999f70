"""What one game costs beside another, over every deal."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property

from benchmarks.findings.cases import STAKES, differ, ways_to_bet
from benchmarks.findings.census import DEALS, Situation, situations, six_card_situations
from benchmarks.findings.game import Amounts, Game
from benchmarks.findings.generator import Engine

# As published for the spec's pay tables and Q-6-4, in hundredths of a percent.
PUBLISHED = {"ante": 9663, "pair_plus": 9272, "six_card_bonus": 9144}


class Sums:
    """A wager's figures may differ by what is staked beside it. Each way of betting is a fair reading."""

    def __init__(self, engine: Engine, game: Game, base: Game) -> None:
        self._engine, self._games = engine, (game, base)
        self._three, self._six = self._merged(situations(self._games)), six_card_situations(self._games)

    def _merged(self, found: Sequence[Situation]) -> list[Situation]:
        deals, first = dict[Hashable, Fraction](), dict[Hashable, Situation]()
        for each in found:
            key = each.best_play, *(game.round(each.player, each.dealer, {}, "play")[:4] for game in self._games)
            deals[key] = deals.get(key, 0) + each.deals
            first.setdefault(key, each)
        return [each._replace(deals=deals[key]) for key, each in first.items()]

    def _excess(self, each: Situation, bets: Amounts, decision: str | None) -> int:
        given, due = (game.settle(each.player, each.dealer, bets, decision)["net"] for game in self._games)
        return given - due

    def changes(self, stakes: Sequence[int] = STAKES[0]) -> dict[str, set[Fraction]]:
        """The change in each wager's return under best play. A side bet's is what placing it adds."""
        ante, *sides = ({wager: stake} for wager, stake in zip(self._engine.house.wagers, stakes, strict=False))

        def mean(bets: Amounts, over: Sequence[Situation]) -> Fraction:
            excesses = (
                (each.deals, self._excess(each, bets, each.best_play if "ante" in bets else None)) for each in over
            )
            return Fraction(sum(deals * excess for deals, excess in excesses if excess)) / DEALS

        found = {"ante": {mean(ante, self._three) / stakes[0]}}
        for side in sides:
            [(wager, stake)] = side.items()
            over = self._six if wager == "six_card_bonus" else self._three
            found[wager] = {(mean(ante | side, over) - mean(ante, over)) / stake}
            if not self._engine.house.needs_ante:
                found[wager].add(mean(side, over) / stake)
        return found

    @cached_property
    def usual_changes(self) -> dict[str, set[Fraction]]:
        return self.changes()

    @cached_property
    def all_changes(self) -> list[dict[str, set[Fraction]]]:
        return [self.usual_changes, *map(self.changes, STAKES[1:])]

    @cached_property
    def signs(self) -> set[int]:
        """Which ways single rounds err, at any stakes."""
        ways = [way for stakes in STAKES for way in ways_to_bet(self._engine.house, stakes)]
        excesses = {self._excess(each, *way) for each in (*self._three, *self._six) for way in ways}
        return {1 if excess > 0 else -1 for excess in excesses if excess}

    @cached_property
    def deals(self) -> tuple[Fraction, Fraction]:
        """The most that go wrong on any one way of betting; and the most under best play."""
        every, best = Counter[Hashable](), Counter[Hashable]()
        for bets, decision in ways_to_bet(self._engine.house, STAKES[0]):
            # Six cards are counted apart from the three-card hands, so with that wager the larger count is taken.
            for at, over in enumerate((self._three, self._six)):
                own = {wager: stake for wager, stake in bets.items() if at or wager != "six_card_bonus"}
                for each in over:
                    given, due = (game.settle(each.player, each.dealer, own, decision) for game in self._games)
                    if at and given["six_card_bonus"] == due["six_card_bonus"]:
                        continue
                    if differ(self._engine, given, due):
                        every[at, *bets, decision] += each.deals  # type: ignore[assignment]
                        best[at, *bets] += each.deals * (decision in (None, each.best_play))  # type: ignore[assignment]
        return Fraction(max(every.values(), default=0)), Fraction(max(best.values(), default=0))
