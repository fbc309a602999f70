"""Whether every card is as likely as any other in every place."""

import numpy as np
from scipy import special

from tcpverify.exact.hands import Array
from tcpverify.game.cards import card_name
from tcpverify.stats.laws import (
    BEYOND_CHANCE,
    LEAST_FOR_APPROXIMATION,
    Outcome,
    about,
    chi_square,
    least_likely,
    times,
)

_EXACT = "exact binomial, two-sided, times {:,} counts"


class Positions:
    """Card by position, for whole decks or their first cards. Only positions in every row are kept."""

    def __init__(self) -> None:
        self.table = np.zeros((52, 52), np.int64)  # [position, card]
        self.rows = 0

    def feed(self, cards: Array) -> None:
        width = min(len(self.table), cards.shape[1])
        cells = cards[:, :width] + np.arange(width, dtype=np.uint16) * 52
        self.table = self.table[:width] + np.bincount(cells.ravel(), minlength=width * 52).reshape(-1, 52)
        self.rows += len(cards)

    def finish(self) -> list[Outcome]:
        if not self.rows:
            return []
        width = len(self.table)
        dealt = 6 if width == 52 else width
        where = "in the first six cards" if width == 52 else ""
        card = worst_card("worst card dealt", self.table[:dealt].sum(axis=0), self.rows, dealt / 52, where)
        found = [card, self._worst_cell(self.table)]
        if self.rows >= LEAST_FOR_APPROXIMATION:
            found.append(self._fit("card by position", self.table))
            if width > 6:
                found.append(self._fit("card by position, first six", self.table[:6]))
        return found

    def _worst_cell(self, table: Array) -> Outcome:
        cell, p = least_likely(table, self.rows, 1 / 52)
        position, card = divmod(cell, 52)
        count = int(table[position, card])
        detail = _dealt(card, count, f"in position {position + 1}", self.rows / 52)
        return Outcome("worst cell", _EXACT.format(table.size), float(count), p, detail)

    def _fit(self, name: str, table: Array) -> Outcome:
        """Pearson's sum, rescaled because a card that is in one position cannot be in another."""
        width, totals = len(table), _pearson(table.sum(axis=0))
        value, degrees = 51 / 52 * (_pearson(table) - totals), 51 * (width - 1)
        if width < 52:
            value, degrees = value + 51 / (52 - width) * totals, degrees + 51
        detail = f"cards favour some positions (most of all, {self._worst_cell(table).detail})"
        return _evenness(name, value, degrees, detail)


def worst_card(name: str, counts: Array, trials: Array | int, chance: float, where: str) -> Outcome:
    card, p = least_likely(counts, trials, chance)
    expected = float(np.broadcast_to(trials, 52)[card]) * chance
    detail = _dealt(card, int(counts[card]), where, expected)
    return Outcome(name, _EXACT.format(52), float(counts[card]), p, detail)


def cards_in_hands(name: str, counts: Array, detail: str) -> Outcome:
    """How often each card of a pack was among three drawn from it."""
    pack = len(counts)
    return _evenness(name, (pack - 1) / (pack - 3) * _pearson(counts), pack - 1, detail)


def _evenness(name: str, value: float, degrees: int, detail: str) -> Outcome:
    outcome = chi_square(name, value, degrees, detail)
    if special.chdtr(degrees, value) >= BEYOND_CHANCE:
        return outcome
    return outcome._replace(
        outright=f"the cards are spread more evenly than chance allows ({name}: {value:,.1f}, "
        f"where a fair shuffle gives about {degrees:,})"
    )


def _pearson(counts: Array) -> float:
    return float(((counts - counts.mean()) ** 2).sum() / counts.mean())


def _dealt(card: int, count: int, where: str, expected: float) -> str:
    words = ["dealt", where, times(count)] if count else ["never dealt", where]
    return f"the {card_name(card)} was {' '.join(filter(None, words))}; {about(expected)} expected"
