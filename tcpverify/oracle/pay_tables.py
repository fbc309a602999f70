"""Each line's prizes, by the category that it looks at and by how the hand ended, and what they win on a stake."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.prizes import Prize, Rounding
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, Line
from tcpverify.oracle.endings import ALONE, ENDINGS, FOLD, PLAYED, TIE, TIE_PAYS, UNQUALIFIED, WIN
from tcpverify.oracle.hands import Array


class _Parts(NamedTuple):
    """By cell. The odds are `whole` + `rest` / `per`, which keeps their product with any stake within 64 bits."""

    whole: Array
    rest: Array
    per: Array
    amount: Array
    meter: Array


@dataclass(frozen=True, eq=False)
class PayTable:
    """A cell is a place in the flattened table: category * ENDINGS + ending."""

    prizes: Array  # [category, ending] of Prize

    def changed(
        self, new: Callable[[Prize, Prize], Prize], rows: Sequence[int] | None = None, endings: Sequence[int] = ()
    ) -> "PayTable":
        """The table with some cells made anew, each from its own prize and the one that its row pays with no Ante."""
        prizes = self.prizes.copy()
        for row in range(len(prizes)) if rows is None else rows:
            for ending in endings or range(ENDINGS):
                prizes[row, ending] = new(self.prizes[row, ending], self.prizes[row, ALONE])
        return PayTable(prizes)

    @cached_property
    def _parts(self) -> _Parts:
        cells = [
            (*divmod(each.odds.numerator, each.odds.denominator), each.odds.denominator, each.amount, each.meter)
            for each in self.prizes.flat
        ]
        return _Parts(*np.array(cells, np.int64).T.copy())

    @cached_property
    def has_fractions(self) -> bool:
        return bool(self._parts.rest.any())

    @cached_property
    def has_amounts(self) -> bool:
        """Whether some prize does not follow the stake."""
        return bool(self._parts.amount.any() or self._parts.meter.any())

    def multiples(self, stake: int, meter: int) -> Array:
        """[category, ending]: the exact net win for each unit of this stake; as Fractions unless all are whole."""
        if not (self.has_fractions or self.has_amounts):
            return self._parts.whole.reshape(self.prizes.shape)
        cells = [each.multiple(stake, meter) for each in self.prizes.flat]
        return np.array(cells, np.int64 if all(type(each) is int for each in cells) else object).reshape(-1, ENDINGS)

    def wins(self, cells: Array, stakes: Array, meter: Array | int, rounding: Rounding | None) -> Array:
        """The net win of each stake. With no rule for it, a fraction of a minor unit is dropped."""
        parts = self._parts
        won = parts.whole.take(cells) * stakes
        if self.has_fractions:
            rest, per = parts.rest.take(cells), parts.per.take(cells)
            more, left = np.divmod(rest * stakes, per)
            won = np.where(rest > 0, _rounded(won + more, left, per, rounding), won) if rounding else won + more
        if self.has_amounts:
            won = won + (parts.amount.take(cells) + parts.meter.take(cells) * meter) * (stakes != 0)
        return np.asarray(won)

    def uneven(self, cells: Array, stakes: Array, unit: int) -> Array:
        """Marks the wins at fractional odds that are no whole number of units."""
        if not self.has_fractions:
            return np.zeros(len(cells), bool)
        rest, per = self._parts.rest.take(cells), self._parts.per.take(cells)
        return np.asarray((rest > 0) & ((rest * stakes % per > 0) | (self.wins(cells, stakes, 0, None) % unit > 0)))

    def against_a_half(self, cells: Array, stakes: Array, unit: int) -> Array:
        """Whether what each win holds beyond whole units is less than half of one (-1), just half (0) or more (1)."""
        rest, per = self._parts.rest.take(cells), self._parts.per.take(cells)
        beyond = self.wins(cells, stakes, 0, None) % unit * per + rest * stakes % per
        return np.asarray(np.sign(2 * beyond - unit * per))

    def pays_the_meter(self, cells: Array) -> Array:
        return np.asarray(self._parts.meter.take(cells) > 0)


def _rounded(won: Array, left: Array, per: Array, rounding: Rounding) -> Array:
    """The win `won` + `left` / `per`, as a whole number of units."""
    units, over = np.divmod(won, rounding.unit)
    twice_over, unit = 2 * (over * per + left), rounding.unit * per
    goes_up = {
        "down": False,
        "up": twice_over > 0,
        "nearest": twice_over >= unit,
        "nearest_even": twice_over + units % 2 > unit,
    }[rounding.direction]
    return np.asarray((units + goes_up) * rounding.unit)


def pay_tables(spec: Spec) -> dict[str, PayTable]:
    """What a spec leaves `unstated` after a fold is taken as lost."""
    return {name: (_by_cards if line.paid_on else _by_showdown)(spec, line) for name, line in LINES.items()}


def _by_showdown(spec: Spec, line: Line) -> PayTable:
    showdown = (-1, TIE_PAYS[spec.rules.tie], 1)
    unqualified = {"ante_wins": (1, 1, 1), "push": (0, 0, 0), "ante_wins_if_higher": (0, 0, 1)}
    odds = (0, 0, 0, *showdown, 0, 0)
    if line.name == "ante":
        odds = (*unqualified.get(spec.rules.dealer_not_qualified, showdown), *showdown, -1, 0)
    return _table((tuple(map(Prize, odds)),) * len(line.grading.categories))


def _by_cards(spec: Spec, line: Line) -> PayTable:
    printed, losing = spec.prizes(line.name), Prize(line.losing)
    paid = settled_by_table(spec, line.name)
    prizes = (printed.get(line.grading.paid_as(category, printed), losing) for category in line.grading.categories)
    return _table(tuple(tuple(prize if ending in paid else losing for ending in range(ENDINGS)) for prize in prizes))


def settled_by_table(spec: Spec, line: str) -> tuple[int, ...]:
    """The endings on which the line's pay table applies."""
    won = (*UNQUALIFIED, *[TIE] * (spec.rules.tie == "player"), WIN)
    played = won if line == "ante_bonus" and spec.rules.ante_bonus_paid != "always" else PLAYED
    return (*played, ALONE, *([FOLD] if spec.on_fold(line) == "paid" else []))


@lru_cache(256)
def _table(rows: tuple[tuple[Prize, ...], ...]) -> PayTable:
    return PayTable(np.array(rows, object))
