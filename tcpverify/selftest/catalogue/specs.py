"""Faults in what is printed, and in the return."""

from msgspec.structs import replace

from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Claim, Example, Spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.planted import Shelf

shelf = Shelf(one_finding=True, areas=("spec",))


def _example_omits_bonus() -> Spec:
    example = Example(player="9c8d7h", dealer="QdTs3h", bets={"ante": 1000}, decision="play", net=2000)
    return replace(load_spec().spec, examples=(example,))


def _pay_lines_swapped() -> Spec:
    spec = load_spec().spec
    return replace(spec, pays=spec.pays | {"pair_plus": spec.pays["pair_plus"] | {"straight": 3, "flush": 6}})


def _return_overstated() -> Spec:
    return replace(load_spec().spec, claims=(Claim("97.68%", "pair_plus"),))


shelf.add(
    "example-omits-bonus", "spec.examples", "A worked example leaves out its Ante Bonus", printed=_example_omits_bonus
)
shelf.add(
    "pay-lines-swapped",
    "spec.pay-tables",
    "The printed table pays a flush above a straight",
    printed=_pay_lines_swapped,
)
shelf.add(
    "return-overstated",
    "rtp.claim",
    "The printed return is that of a better pay table",
    printed=_return_overstated,
    areas=("rtp",),
)


@shelf.plant("rtp.exact", "Pair Plus pays a straight 5 to 1, not 6; only the return is audited", areas=("rtp",))
class StraightPaysFive(ReferenceEngine):
    def odds(self, table: str, line: str) -> int | None:
        return 5 if (table, line) == ("pair_plus", "straight") else super().odds(table, line)
