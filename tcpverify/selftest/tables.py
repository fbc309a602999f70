"""The games at which planted tables are audited."""

from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Limits, Spec
from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.planted import Shelf, with_rules


def table_shelf() -> Shelf:
    return Shelf(classes=(ReferenceTable,), offers=("open_table",), areas=("table",))


def multi_hand() -> Spec:
    return load_spec("multi-hand").spec


def casino_table() -> Spec:
    return load_spec("casino-table").spec


def stud_with_limits() -> Spec:
    """No built-in game has both limits and doubling."""
    return replace(load_spec().spec, limits=Limits(min=500, max=10_000))


def ante_needed() -> Spec:
    return with_rules(stud_with_limits(), side_bets_need_ante=True)


def paid_at_deal() -> Spec:
    spec = load_spec().spec
    return replace(spec, table=replace(spec.table, pair_plus_paid="deal"))
