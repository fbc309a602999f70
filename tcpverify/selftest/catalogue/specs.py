"""Faults in what is printed, and in the return."""

from functools import partial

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

_LOW_EDGE = Edited(claims=[Claim(house_edge="2.32%", wager="pair_plus")])
_WIDE_RANGE = Edited(claims=[Claim("92.72% - 99.00%")])
_JACKPOT_FLOOR = Edited("progressive-table", minimum_return="85%")

misprint = partial(shelf.add, areas=("rtp",))
misprint("edge-understated", "rtp.claim", "The printed house edge is that of a better pay table", printed=_LOW_EDGE)
misprint("range-too-wide", "rtp.claim", "A printed range of returns ends above every wager's", printed=_WIDE_RANGE)
misprint("jackpot-below-floor", "rtp.floor", "A jackpot reaches the floor only at a high meter", printed=_JACKPOT_FLOOR)


@shelf.plant("rtp.exact", "Pair Plus pays a straight 5 to 1, not 6; only the return is audited", areas=("rtp",))
class StraightPaysFive(ReferenceEngine):
    def odds(self, table: str, line: str) -> Entry | None:
        return 5 if (table, line) == ("pair_plus", "straight") else super().odds(table, line)
