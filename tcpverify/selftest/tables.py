"""The games at which planted tables are audited."""

from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Edited, Shelf

MULTI_HAND, CASINO = Edited("multi-hand"), Edited("casino-table")
LIMITED = Edited(limits={"min": 500, "max": 10_000})  # no built-in game has both limits and doubling
ANTE_NEEDED = Edited(**LIMITED.changes, rules={"side_bets_need_ante": True})
PAID_AT_DEAL = Edited(table={"pair_plus_paid": "deal"})
TIED = Edited("multi-hand", wager_rules={"pair_plus": {"equals": "ante"}})
ANY_ORDER = Edited("multi-hand", table={"decision_order": "any"})


def table_shelf(printed: Edited | None = None) -> Shelf:
    return Shelf(classes=(ReferenceTable,), offers=("open_table",), areas=("table",), printed=printed)
