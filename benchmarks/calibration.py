"""What the false-alarm and power benchmarks share: the forms in which cards reach the tests, and their pages."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.faulty_shuffles import strength
from tcpverify.game.cards import HIDDEN, card_numbers
from tcpverify.oracle.hands import Array
from tcpverify.stats.batteries import BlindBattery, OrderedBattery, Outcomes

PAGE = Path(__file__).parents[1] / "docs" / "measurements.md"
DETAILS = Path(__file__).parents[1] / "reports" / "calibration.md"  # tables too long for the page
WHOLE, DEALT, SORTED, FOLDED = FORMS = "whole decks", "six-card deals", "sorted hands", "hidden dealers"

_LEAST_PLAYED = strength(np.array(card_numbers("Qc6d4h")))


class _Rounds:
    """Sorted hands. Each chunk is a block at best play, one played and one folded."""

    def __init__(self, hides: bool) -> None:
        self._hides, self._battery = hides, BlindBattery()

    def feed(self, deals: Array) -> None:
        cards = np.sort(deals.reshape(-1, 2, 3)).reshape(-1, 6)
        best, _, folded = np.array_split(cards, 3)
        if self._hides:
            best[strength(best[:, :3]) < _LEAST_PLAYED, 3:] = folded[:, 3:] = HIDDEN
        self._battery.feed(cards)

    def finish(self) -> Outcomes:
        return self._battery.finish()


def outcomes(forms: Sequence[str], chunks: Iterable[Array]) -> dict[str, Outcomes]:
    """Tests one stream of decks in each of the forms."""
    batteries: dict[str, OrderedBattery | _Rounds] = {
        form: OrderedBattery() if form in (WHOLE, DEALT) else _Rounds(form == FOLDED) for form in forms
    }
    for decks in chunks:
        for form, battery in batteries.items():
            battery.feed(decks if form == WHOLE else decks[:, :6])
    return {form: battery.finish() for form, battery in batteries.items()}


def table(header: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    heading, *lines = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([heading, "|---" * labels + "|--:" * (len(header) - labels) + "|", *lines])


def write_block(name: str, text: str, page: Path = PAGE) -> None:
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{rest.split(end)[1]}", encoding="utf-8")
