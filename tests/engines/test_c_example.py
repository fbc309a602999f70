import json
import subprocess
from itertools import combinations

import pytest

from tcpverify.game.cards import CARDS
from tests.tools import ROOT, audit, need, statuses


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "engine"
    sources = sorted((ROOT / "examples/c-engine").glob("*.c"))
    subprocess.run([need("cc"), "-O2", "-Wall", "-Wextra", "-Werror", *sources, "-o", program], check=True)
    return program


def test_it_passes_a_quick_audit(engine, tmp_path):
    # Its shuffle cannot be seeded, so whether that passes is left to chance and not asserted.
    done, result = audit(tmp_path, "--profile", "quick", "--", engine)
    found = statuses(result)
    assert done.returncode != 3
    assert found["shuffle.card-position"] in ("pass", "fail")
    assert found["shuffle.real-deal"] in ("pass", "fail")
    assert {check for check in found if found[check] in ("fail", "error") and "shuffle." not in check} == set()
    assert {found[check] for check in ("hands.ordering", "payouts.ties", "rtp.claim")} == {"pass"}


@pytest.mark.parametrize("decision", ["play", "fold"])
def test_its_sweep_is_its_settle(engine, decision):
    def ask(op, cases):
        request = {"id": 1, "op": op, "bets": {"ante": 500, "pair_plus": 700}, "decision": decision, "cases": cases}
        done = subprocess.run([engine], input=json.dumps(request), capture_output=True, text=True, check=True)
        return json.loads(done.stdout)["results"]

    players = ["9c8d7h", "Qc3d2h"]
    for player, swept in zip(players, ask("sweep", players), strict=True):
        dealers = combinations([card for card in CARDS if card not in player], 3)
        settled = ask("settle", [[player, "".join(dealer)] for dealer in dealers])
        assert [swept["outcomes"][ord(code) - 48] for code in swept["index"]] == settled
