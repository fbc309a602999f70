"""The reference engine, which shares no logic with the oracle, on each of the rules that casinos offer."""

import pytest

from tcpverify.reference.table import TableEngine
from tests import games
from tests.memory import audited, offering


@pytest.mark.parametrize("name", games.NAMES)
def test_the_reference_engine_passes_on_chosen_cards(name):
    spec, functions = games.game(name), ("classify", "compare", "qualifies", "settle", "set_meter")
    result = audited(lambda: offering(TableEngine(spec), *functions), "spec", "hands", "payouts", "rtp", spec=spec)
    assert ([each.sentence for each in result.findings], result.problems) == ([], [])
    assert {check.id: check.detail for check in result.checks if check.status != "pass"} == {}
