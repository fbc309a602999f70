"""Each spot's own limits and needs, and the rules that change what is paid before a round ends."""

import pytest

from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.catalogue.progressive_table import PROGRESSIVE, SpotFaults
from tests import games
from tests.table.styles import audit, failed, statuses


class PaysEarly(ReferenceTable):
    def pays_pair_plus_at_deal(self):
        return True


def test_a_table_that_pays_early_passes_under_every_awkward_rule_at_once():
    spec = games.variant(
        rules={"rounding": "nearest", "rounding_unit": 25, "ante_bonus_paid": "win_or_not_qualified"},
        pays={"pair_plus": games.PAIR_PLUS | {"spade_royal": 100, "pair": "3 to 2"}},
        limits={"min": 110, "max": 10_000, "max_hand_payout": 20_000},
        wagers={"pair_plus": {"min": 50, "max": 5_000, "equals": "ante"}},
    )
    result = audit(spec, PaysEarly, rounds=200)
    assert (result.verdict, statuses(result)["table.limits"]) == ("pass", "pass")


def test_with_no_rounding_rule_only_stakes_that_win_whole_amounts_are_dealt_on():
    dealt = set()

    class Watched(ReferenceTable):
        def start_round(self):
            super().start_round()
            dealt.update(seat.bets["ante"] for seat in self.seats if "ante" in seat.bets)

    assert audit(games.game("fractions"), Watched).verdict == "pass"
    assert {stake % 2 for stake in dealt} == {0}


@pytest.mark.parametrize(
    ("table", "style", "check", "words"),
    [
        (SpotFaults.own_maximum_ignored, "no chips", "table.limits", "100.01 on Pair Plus, whose maximum is 100.00"),
        (SpotFaults.fixed_stake_lowered, "with the deal", "table.limits", "Progressive, whose only stake is 1.00"),
        (SpotFaults.progressive_stands_alone, "chips", "table.refusals", "lacks its Ante or Pair Plus"),
        (SpotFaults.progressive_needs_an_ante, "no chips", "table.refusals", "refused a deal with Progressive and no"),
    ],
)
def test_a_rule_broken_on_one_wager_is_one_finding(table, style, check, words):
    result = audit(PROGRESSIVE.load(), type("Unstacked", (table,), {"stacks": False}), style, rounds=20)
    assert (failed(result), [words in each.sentence for each in result.findings]) == ({check}, [True])
