"""The prizes of a spec's pay tables, and which of them some rounds were seen to pay."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Settlements
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge.situations import Situations
from tcpverify.oracle.graders import category_chances
from tcpverify.oracle.settle import Game


class PayLine(NamedTuple):
    table: str
    category: str

    @property
    def wager(self) -> str:
        return WAGER_OF[self.table]


def chances_of_lines(spec: Spec, game: Game) -> dict[PayLine, float]:
    chances = {table: category_chances(LINES[table].grading, game.category) for table in spec.pays}
    return {
        PayLine(table, category): float(chances[table][LINES[table].grading.categories.index(category)])
        for table, odds in spec.pays.items()
        for category in odds
    }


def lines_paid(seen: Settlements, spec: Spec, game: Game) -> set[PayLine]:
    """The lines on which the rules give some row a win."""
    due = game.settle(seen.deals)
    return {
        PayLine(table, LINES[table].grading.categories[row])
        for table in spec.pays
        if (won := due[table] > 0).any()
        for row in np.unique(game.categories(table, seen.deals)[won]).tolist()
    }


def never_paid(sources: Iterable[Settlements], spec: Spec, game: Game) -> str:
    """The lines, and any cap, that no row of these sources put to the test, in words; or nothing."""
    sources, parts = list(sources), []
    paid = set[PayLine]().union(*(lines_paid(seen, spec, game) for seen in sources))
    for table, odds in spec.pays.items():
        if missed := [label(category) for category in odds if PayLine(table, category) not in paid]:
            parts.append(f"{label(table)} on {'any hand' if len(missed) == len(odds) else listed(missed)}")
    if game.cap is not None and not any(Situations(seen, game).over_cap.any() for seen in sources):
        parts.append("a win above the cap")
    return "; ".join(parts)
