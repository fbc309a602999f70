import os
import runpy
import subprocess
import sys

import pytest

from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import Bet
from tcpverify.oracle.settle import Game
from tests.kits.talk import talk
from tests.kits.test_deal_and_decide import FOLD, PLAY, deal, earlier
from tests.kits.test_live_tables import OPEN
from tests.tools import ROOT

EXAMPLE = ROOT / "examples" / "websocket-game"
ADAPTER = [sys.executable, ROOT / "tcpverify" / "kits" / "tcpverify_kit.py", EXAMPLE / "adapter.py"]
STUD = Game.of(load_spec("three-card-stud").spec)
SERVER = runpy.run_path(str(EXAMPLE / "server.py"))
BOTH = {"ante": 500, "pair_plus": 300}


@pytest.fixture(scope="module")
def play():
    """The results of some steps, on a new connection to the example's server."""
    with subprocess.Popen([sys.executable, EXAMPLE / "server.py", "--port", "0"], stdout=subprocess.PIPE) as server:
        try:
            url = server.stdout.readline().decode().strip()
            assert url.startswith("ws://127.0.0.1:")
            env = {**os.environ, "GAME_URL": url}
            yield lambda *steps: talk(ADAPTER, {"op": "table", "cases": [OPEN, *steps]}, env=env)[0]["results"][1:]
        finally:
            server.terminate()


def owed(player, dealer, bets, decision):
    return sum(STUD.settle_one(player, dealer, Bet.of(bets, decision)).values())


def test_the_wallet_moves_as_the_oracle_says(play):
    rounds = [(BOTH, [PLAY]), (BOTH, [FOLD]), ({"pair_plus": 100}, []), ({"ante": 10_000}, [PLAY])] * 100
    results = iter(play(*(step for bets, decided in rounds for step in (deal(**bets), *decided))))
    balance = SERVER["WALLET"]
    for bets, decided in rounds:
        dealt = last = next(results)
        if decided:
            assert (set(dealt["sent"]), "dealer" in dealt) == ({"round", "player", "balance"}, False)
            last = next(results)
        balance += owed(dealt["seats"][0]["cards"], last["dealer"], bets, decided[0]["do"] if decided else None)
        assert last["balance"] == balance


@pytest.mark.parametrize("player", ["AsKsQs", "7c7d7h", "Ac2d3h", "2c3d4s", "Qc3c2c", "2c2dAh", "Qc3d2h", "Jc9d2h"])
def test_rare_hands_ties_and_the_edge_of_qualifying_are_paid_as_the_oracle_says(player):
    for dealer in ("Qd3s2s", "JdTh8s", "Ad2s3s", "5c5dKh", "4c5h6d"):
        session = SERVER["Session"]()
        session.deal(**BOTH)
        session.player, session.dealer = ([hand[:2], hand[2:4], hand[4:]] for hand in (player, dealer))
        session.act({"type": "play", "round": 1})
        assert session.balance - SERVER["WALLET"] == owed(player, dealer, BOTH, "play")


def test_what_a_client_must_not_do_is_refused_and_moves_no_money(play):
    bad_bets = [deal(), deal(ante=0), deal(ante=-500), deal(ante=99), deal(ante=500, pair_plus=10_001)]
    ante = deal(ante=500)
    results = play(*bad_bets, ante, ante, FOLD, FOLD, PLAY, ante, earlier(PLAY))
    assert [place for place, result in enumerate(results) if not result.get("refused")] == [5, 7, 10]
    assert [SERVER["WALLET"] - result["balance"] for result in results] == [0] * 5 + [500] * 5 + [1000] * 2
