"""Sweeps of a few hands, against engines too slow to sweep whole."""

import sys

import numpy as np
import pytest

from tcpverify.engines.launch import find_engine
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.sweeps import Sweep
from tcpverify.game.cards import card_numbers, join_cards
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.wagers import Bet
from tcpverify.oracle.hands import HANDS, hand_index
from tcpverify.oracle.settle import Game
from tcpverify.sources.probing.sweep import Sweeper, plan_sweeps

SIDE_BETS = """
[pays.prime]
six_cards = 4
three_cards = 3
[pays.six_card_bonus]
royal_flush = 1000
straight_flush = 200
four_of_a_kind = 100
full_house = 20
flush = 15
straight = 10
three_of_a_kind = 7
"""
ENGINE = """
import sys
from tcpverify.game.loader import load_spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.engine import ReferenceEngine

class Planted(ReferenceEngine):
    def settle(self, player, dealer, bets, decision):
        won = super().settle(player, dealer, bets, decision)
        if set(player) == {"Ah", "Kh", "Qh"} and set(dealer) == {"Jh", "Th", "2c"}:
            return {"net": 1 / 0 if sys.argv[2] == "throws" else won["net"] - 1}
        return won

serve(Planted(load_spec(sys.argv[1]).spec))
"""
SOME_HANDS = hand_index(np.array([card_numbers(hand) for hand in ("AhKhQh", "7c7d2s", "Qs6d3c")])).astype(np.intp)


@pytest.mark.parametrize("fault", ["short-changes", "throws"])
@pytest.mark.parametrize("through", ["sweep", "settle"])
@pytest.mark.parametrize(
    "bet",
    [
        Bet.of({"ante": 500, "pair_plus": 700}),
        Bet.of({"ante": 500, "pair_plus": 700, "six_card_bonus": 1100, "prime": 1300}, "fold"),
    ],
)
def test_the_one_wrong_deal_is_found(tmp_path, bet, through, fault):
    spec = tmp_path / "spec.toml"
    spec.write_text(built_in_specs()["three-card-stud"].read_text() + SIDE_BETS)
    sweep = Sweep(bet, SOME_HANDS)
    with find_engine([sys.executable, "-c", ENGINE, str(spec), fault], "").start() as engine:
        engine.offers = lambda op: op in (through, "settle")
        found = Sweeper(1).run(Supervisor(engine), Game.of(load_spec(str(spec)).spec), [sweep], lambda *progress: None)
    assert (found.through, sweep.complete, sweep.deals) == (through, True, 3 * 18_424)
    [wrong] = sweep.wrong
    assert (join_cards(HANDS[wrong.dealer]), wrong.deals) == ("2cThJh", 1)


def test_a_wallet_alone_needs_each_wager_swept_by_itself():
    betting, game = Betting.of(load_spec().spec), Game.of(load_spec().spec)
    planned = [(list(each.bet.stakes), each.bet.decision, len(each.hands)) for each in plan_sweeps(betting, game, True)]
    assert planned == [
        (["ante", "pair_plus"], "play", 22_100),
        (["ante", "pair_plus"], "fold", 7_200),
        (["ante"], "play", 22_100),
        (["ante"], "fold", 7_200),
        (["pair_plus"], None, 22_100),
    ]
    assert len(plan_sweeps(betting, game, False)) == 2
