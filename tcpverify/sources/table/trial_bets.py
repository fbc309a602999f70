"""Bets on one hand that lie on either side of each rule of staking, for tables with chips and without."""

from collections.abc import Iterator
from itertools import combinations

from tcpverify.judge.table.model import TableModel
from tcpverify.sources.bettor import Stakes


class TrialBets:
    def __init__(self, model: TableModel) -> None:
        self._model, self._betting, self._stakes = model, model.betting, model.stakes
        self.all_at_the_top = model.betting.legal(dict.fromkeys(self._stakes, model.betting.greatest))

    def at_the_limits(self, wager: str) -> Iterator[Stakes]:
        for amount in dict.fromkeys((self._betting.least(wager), self._betting.most(wager))):
            yield from filter(self._betting.takes, self._placings(wager, amount))

    def beyond_the_limits(self, wager: str) -> Iterator[Stakes]:
        rule = self._model.rules[wager]
        step = self._betting.ranges["ante" if rule.fixed else wager].step
        beyond = [rule.most + step, *[2 * rule.most] * rule.fixed] if rule.most else []
        if rule.least and rule.least > 1:
            beyond.append(rule.least - (step if step < rule.least else 1))
        for amount in dict.fromkeys(beyond):
            yield from self._placings(wager, amount)

    def without_an_ante(self) -> Iterator[Stakes]:
        """Every set of side bets, whether or not each has what it needs."""
        sides = [wager for wager in self._stakes if wager != "ante"]
        for size in range(len(sides)):
            yield from ({wager: self._stakes[wager] for wager in each} for each in combinations(sides, size + 1))

    def unequal(self) -> Iterator[Stakes]:
        """Each side bet that must equal the Ante, above it and below it, with both within their limits."""
        for wager in self._betting.equal_to_ante:
            same = self._stakes[wager]
            for moved in ("ante", wager):
                for other in {self._betting.nearest(amount, moved) for amount in (2 * same, same // 2)} - {same}:
                    yield {"ante": same, wager: same} | {moved: other}

    def _placings(self, wager: str, amount: int) -> Iterator[Stakes]:
        """Beside an Ante, and with none where it needs none."""
        usual = self._model.in_company(wager, amount, self._stakes["ante"])
        yield usual
        if (alone := self._model.with_no_ante(wager, amount)) and alone != usual:
            yield alone
