"""`rtp.floor` and `rtp.claim` in an audit, where a wager's worst case is not the one that the engine is measured in."""

import pytest
from msgspec.structs import replace

from tcpverify.game.spec import Claim
from tcpverify.reference.engine import ReferenceEngine
from tests import games
from tests.memory import audited, check_of, offering

SPEC = replace(games.game("progressive-table"), minimum_return="72%", claims=(Claim("72.40%", "progressive"),))
STINGY = replace(SPEC, pays=SPEC.pays | {"progressive": SPEC.pays["progressive"] | {"three_of_a_kind": 79}})


@pytest.mark.parametrize(("played", "status"), [(SPEC, "pass"), (STINGY, "not_tested")], ids=["right", "stingy"])
def test_an_engine_above_the_floor_at_the_stated_meter_is_not_passed_for_the_long_run(played, status):
    result = audited(lambda: offering(ReferenceEngine(played), "settle"), "rtp", spec=SPEC)
    assert [check_of(result, check).status for check in ("rtp.floor", "rtp.claim")] == [status, status]
    assert "in the long run" in check_of(result, "rtp.floor").detail
