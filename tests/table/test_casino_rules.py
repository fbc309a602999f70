"""Each spot's own limits and needs, and the rules that change what is paid before a round ends."""

import pytest

from tcpverify.reference.table import ReferenceTable
from tcpverify.selftest.catalogue.progressive_table import (
    PROGRESSIVE,
    DoublesTheFixedStake,
    MeterMovesAtTheChip,
    SpotFaults,
)
from tcpverify.sources.table.hostile_client import HostileClient
from tcpverify.sources.table.scenarios import Scenarios
from tests import games
from tests.table.styles import audit, seated, statuses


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
        (SpotFaults.own_maximum_ignored, "no chips", "limits", "100.01 on Pair Plus, whose maximum is 100.00"),
        (SpotFaults.ante_held_to_side_limit, "chips", "limits", "though each spot was within the limits"),
        (SpotFaults.fixed_stake_raised, "chips", "limits", "1.01 on Progressive, whose only stake is 1.00"),
        (SpotFaults.fixed_stake_lowered, "with the deal", "limits", "0.99 on Progressive, whose only stake is 1.00"),
        (SpotFaults.progressive_stands_alone, "with the deal", "refusals", "lacks its Ante or Pair Plus"),
        (SpotFaults.progressive_needs_an_ante, "chips", "refusals", "refused a deal with Progressive and no Ante"),
        (DoublesTheFixedStake, "chips", "controls", "Progressive spot of seat 1 holds 2.00"),
    ],
)
def test_a_rule_broken_on_one_wager_fails_its_check(table, style, check, words):
    breaches = breaches_at(table, style)
    assert {each.check for each in breaches} == {f"table.{check}"}
    assert any(words in each.sentence for each in breaches)


def test_doubling_may_be_refused_beside_a_fixed_stake():
    assert breaches_at(MeterMovesAtTheChip, "chips") == []


class SharesTheAnte(ReferenceTable):
    def has_needed_ante(self, bets):
        return any(chip.wager == "ante" for chip in self.chips) or super().has_needed_ante(bets)


def test_each_seat_is_held_to_each_rule_of_staking_by_itself():
    spec = games.variant(
        table={"hands": 2}, limits={"min": 500, "max": 5_000}, wagers={"pair_plus": {"equals": "ante"}}
    )
    said = " ".join(each.sentence for each in breaches_at(SpotFaults.only_first_seat_checked, "chips", spec))
    assert ("unequal to its Ante" in said, "whose minimum is" in said) == (True, True)
    assert ["lacks its Ante" in each.sentence for each in breaches_at(SharesTheAnte, "chips")] == [True] * 3


def breaches_at(table, style, spec=None):
    player = seated(spec or PROGRESSIVE.load(), table, style=style)
    if player.model.chipless:
        HostileClient(player, refills=True).play(10)
    for script in () if player.model.chipless else Scenarios(player.model).rules():
        player.play(script)
    return [breach for session in player.sessions for breach in session.breaches]
