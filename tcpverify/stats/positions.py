"""Whether every card is as likely as any other in every place."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import special

from tcpverify.game.cards import RANK_NAMES, SUIT_NAMES, card_name
from tcpverify.oracle.hands import Array
from tcpverify.stats.decision import BEYOND_CHANCE
from tcpverify.stats.drift import Drift
from tcpverify.stats.laws import (
    LEAST_FOR_APPROXIMATION,
    Outcome,
    Spread,
    about,
    least_likely,
    least_likely_with,
    spread_test,
    times,
)

Namer = Callable[[int], str]

_EXACT = "exact binomial, two-sided, times {:,} counts"


def by_name(card: int) -> str:
    return f"the {card_name(card)}"


def by_number(card: int) -> str:
    return f"card number {card} of 0-51"


def _by_position(cards: Array) -> Array:
    cells = cards.T.astype(np.uint16)
    cells += np.arange(len(cells), dtype=np.uint16)[:, None] * 52
    return np.bincount(cells.ravel("K"), minlength=52 * 52).reshape(52, 52)


class Positions:
    """Card by position, for whole decks or their first cards. Only positions in every row are kept."""

    def __init__(self, name: Namer = by_name) -> None:
        self.rows = 0
        self._name, self._width, self._drift = name, 52, Drift(_by_position)

    @property
    def table(self) -> Array:
        """The counts [position, card]."""
        return sum(self._drift.tables, np.zeros((52, 52), np.int64))[: self._width]

    def feed(self, cards: Array) -> None:
        self._width = min(self._width, cards.shape[1])
        self._drift.feed(cards)
        self.rows += len(cards)

    def finish(self) -> list[Outcome]:
        if not self.rows:
            return []
        table = self.table
        dealt = 6 if self._width == 52 else self._width
        where = "in the first six cards" if self._width == 52 else ""
        card = worst_card("worst card dealt", table[:dealt].sum(axis=0), self.rows, dealt / 52, where, self._name)
        cell = self._worst_cell(table)
        found = [card, cell]
        if self.rows >= LEAST_FOR_APPROXIMATION:
            found.append(_fit("card by position", table, cell))
            if self._width > 6:
                found.append(_fit("card by position, first six", table[:6], self._worst_cell(table[:6])))
        return found

    def drift(self) -> list[Outcome]:
        if self.rows < LEAST_FOR_APPROXIMATION:
            return []
        return self._drift.finish(lambda table: unevenness(table[: self._width]), "cards favoured some positions")

    def _worst_cell(self, table: Array) -> Outcome:
        cell, p = least_likely(table, self.rows, 1 / 52)
        position, card = divmod(cell, 52)
        count = int(table[position, card])
        detail = _dealt(self._name(card), count, f"in position {position + 1}", self.rows / 52)
        restored = partial(least_likely_with, counts=table, trials=self.rows, chance=1 / 52)
        return Outcome("worst cell", _EXACT.format(table.size), float(count), p, detail, restored=restored)


def unevenness(table: Array) -> Spread:
    """Pearson's sum, rescaled because a card in one position cannot be in another."""
    width, totals = len(table), _pearson(table.sum(axis=0))
    value, degrees = 51 / 52 * (_pearson(table) - totals), 51 * (width - 1)
    short = _shortfall(table.sum(axis=0))
    pulls = 51 / 52 * (_shortfall(table) - short)
    if width < 52:
        value, degrees, pulls = value + 51 / (52 - width) * totals, degrees + 51, pulls + 51 / (52 - width) * short
    return Spread(value, degrees, table[0].sum(), pulls.max(axis=1).sum())


def hand_unevenness(counts: Array) -> Spread:
    """As `unevenness`, from counts [card] of how often each card of a pack was among three drawn from it."""
    pack = len(counts)
    scale = (pack - 1) / (pack - 3)
    return Spread(scale * _pearson(counts), pack - 1, counts.sum() / 3, scale * np.sort(_shortfall(counts))[-3:].sum())


def worst_card(
    name: str, counts: Array, trials: Array | int, chance: float, where: str, namer: Namer = by_name
) -> Outcome:
    card, p = least_likely(counts, trials, chance)
    expected = float(np.broadcast_to(trials, 52)[card]) * chance
    detail = _dealt(namer(card), int(counts[card]), where, expected)
    restored = partial(least_likely_with, counts=counts, trials=trials, chance=chance)
    return Outcome(name, _EXACT.format(52), float(counts[card]), p, detail, restored=restored)


def cards_in_hands(name: str, counts: Array, detail: str) -> Outcome:
    return _evenness(name, hand_unevenness(counts), detail)


def suits_and_ranks(counts: Array, drawn: int, where: str) -> list[Outcome]:
    """Tests suits and ranks, from counts [card] of how often each was among `drawn` cards of a deck."""
    found = []
    for kind, axis, names in (("suit", 0, SUIT_NAMES), ("rank", 1, RANK_NAMES)):
        totals = counts.reshape(13, 4).sum(axis=axis)
        worst = int(np.abs(totals - totals.mean()).argmax())
        detail = _dealt(f"the {kind} {names[worst]}", int(totals[worst]), where, totals.mean())
        scale, pull = 51 / (52 - drawn), drawn * _shortfall(totals).max()
        spread = Spread(scale * _pearson(totals), len(names) - 1, totals.sum() / drawn, scale * pull)
        found.append(spread_test(f"{kind} frequencies", spread, detail))
    return found


def _fit(name: str, table: Array, worst: Outcome) -> Outcome:
    return _evenness(name, unevenness(table), f"cards favour some positions (most of all, {worst.detail})")


def _evenness(name: str, spread: Spread, detail: str) -> Outcome:
    outcome, value, degrees = spread_test(name, spread, detail), spread.value, spread.degrees
    if special.chdtr(degrees, value) >= BEYOND_CHANCE:
        return outcome
    return outcome._replace(
        outright=f"the cards are spread more evenly than chance allows ({name}: {value:,.1f}, "
        f"where a fair shuffle gives about {degrees:,})",
        restored=lambda missing: float(special.chdtr(degrees, spread.most(missing)) >= BEYOND_CHANCE),
    )


def _shortfall(counts: Array) -> Array:
    return np.asarray(1 - counts / counts.mean())


def _pearson(counts: Array) -> float:
    mean = counts.mean()
    return float(((counts - mean) ** 2).sum() / mean)


def _dealt(what: str, count: int, where: str, expected: float) -> str:
    words = ["dealt", times(count), where] if count else ["never dealt", where]
    return f"{what} was {' '.join(filter(None, words))}; {about(expected)} expected"
