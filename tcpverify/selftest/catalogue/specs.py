"""Faults in what is printed, and in the return."""

from tcpverify.game.prizes import Entry
from tcpverify.game.spec import Claim, Example
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.planted import Edited, Shelf

shelf = Shelf(one_finding=True, areas=("spec",))

_NO_BONUS = Edited(examples=[Example("9c8d7h", {"ante": 1000}, dealer="QdTs3h", decision="play", net=2000)])
_SWAPPED = Edited(pays={"pair_plus": {"straight": 3, "flush": 6}})
_BOAST = Edited(claims=[Claim("97.68%", "pair_plus")])

shelf.add("example-omits-bonus", "spec.examples", "A worked example leaves out its Ante Bonus", printed=_NO_BONUS)
shelf.add("pay-lines-swapped", "spec.pay-tables", "The printed table pays a flush above a straight", printed=_SWAPPED)
shelf.add(
    "return-overstated", "rtp.claim", "The printed return is that of a better pay table", printed=_BOAST, areas=("rtp",)
)


@shelf.plant("rtp.exact", "Pair Plus pays a straight 5 to 1, not 6; only the return is audited", areas=("rtp",))
class StraightPaysFive(ReferenceEngine):
    def odds(self, table: str, line: str) -> Entry | None:
        return 5 if (table, line) == ("pair_plus", "straight") else super().odds(table, line)
