"""The prizes of a spec's pay tables, and which of them some rounds were seen to pay."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Settlements
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ENDINGS
from tcpverify.oracle.graders import among, category_counts
from tcpverify.oracle.hands import DEAL_COUNT
from tcpverify.oracle.latitude import unknown_meter
from tcpverify.oracle.pay_tables import settled_by_table
from tcpverify.oracle.settle import Game


class PayLine(NamedTuple):
    table: str
    category: str

    @property
    def wager(self) -> str:
        return WAGER_OF[self.table]


def chances_of_lines(spec: Spec, game: Game) -> dict[PayLine, float]:
    chances = dict[PayLine, float]()
    for table, entries in spec.pays.items():
        grading = LINES[table].grading
        deals = np.bincount(among(grading, entries), category_counts(grading, game.prize_category))
        chances |= {PayLine(table, each): deals[grading.categories.index(each)] / DEAL_COUNT for each in entries}
    return chances


def lines_paid(seen: Settlements, spec: Spec, game: Game) -> set[PayLine]:
    """The lines that settle some row. One that pays the meter counts only where that was known."""
    deals, paid = seen.deals, set()
    for table, entries in spec.pays.items():
        line, cells = LINES[table], game.cells(table, deals)
        rows = (deals.stake(table) > 0) & np.isin(cells % ENDINGS, settled_by_table(spec, table))
        rows &= ~(game.tables[table].pays_the_meter(cells) & unknown_meter(deals)) | seen.source.chosen
        made = (line.grading.categories[row] for row in np.unique(cells[rows] // ENDINGS).tolist())
        paid |= {PayLine(table, line.grading.paid_as(category, entries)) for category in made}
    return {each for each in paid if each.category in spec.pays[each.table]}


def never_paid(sources: Iterable[Settlements], spec: Spec, game: Game) -> str:
    """The lines, and any cap, that no row of these sources put to the test, in words; or nothing."""
    sources, parts = list(sources), []
    paid = set[PayLine]().union(*(lines_paid(seen, spec, game) for seen in sources))
    for table, odds in spec.pays.items():
        if missed := [label(category) for category in odds if PayLine(table, category) not in paid]:
            parts.append(f"{label(table)} on {'any hand' if len(missed) == len(odds) else listed(missed)}")
    if game.has_a_cap and not any(Situations(seen, game).over_cap.any() for seen in sources):
        parts.append("a win above the cap")
    return "; ".join(parts)
