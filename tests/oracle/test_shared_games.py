import numpy as np
import pytest

from tcpverify.game.loader import load_spec
from tcpverify.judge.diagnosis.cost import _deals_by_kinds, _settled_alike
from tcpverify.oracle.counts import pay_kinds_that_meet
from tcpverify.oracle.hands import DEAL_COUNT, KIND, KIND_HAND, PAY_KIND_HAND
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.selftest.planted import Edited


def test_a_game_is_shared_only_while_its_spec_is_unchanged():
    spec = load_spec().spec
    game = Game.of(spec)
    assert Game.of(spec) is game
    edited = Edited().load()
    Game.of(edited)
    edited.pays["pair_plus"]["pair"] += 1
    assert Game.of(edited).pays["pair_plus"].sum() > game.pays["pair_plus"].sum()


@pytest.mark.parametrize("how", ["all", "play"])
def test_deals_that_are_settled_alike_add_up_as_all_the_pairs_do(how):
    right = Game.of(load_spec().spec)
    faulty = Game.of(Edited(rules={"dealer_qualifies": "K", "ace_low_straight": "none"}).load())

    def by_endings(players, dealers, deals):
        endings = [game.showdown(KIND[players], KIND[dealers]).astype(int) for game in (right, faulty)]
        return np.bincount((right.prize_category[players].astype(int) * 6 + endings[0]) * 6 + endings[1], deals)

    players, dealers, weights = _settled_alike(analysis := Analysis.of(right), right, faulty)
    meet = np.nonzero(pay_kinds_that_meet())
    every_pair = by_endings(PAY_KIND_HAND[meet[0]], KIND_HAND[meet[1]], _deals_by_kinds(analysis)[how][meet])
    assert by_endings(players, dealers, weights[how]).tolist() == every_pair.tolist()
    assert weights["all"].sum() == DEAL_COUNT
