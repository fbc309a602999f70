"""The full profile, on the C example, which is quick enough to settle every deal in seconds."""

import json
import signal
import subprocess
import sys
import time
from fractions import Fraction

from tests.tools import audit, c_engine, tcpverify

FULL = ["--profile", "full", "--only", "payouts,rtp"]
DEALS = 407_170_400

# K-9-4 against the dealer's Q-8-3, in just these suits, loses where it should win.
ONE_WRONG_DEAL = """
#define settle honest_settle
#include "game.c"
#undef settle
static uint64_t set(const Card *c) { return 1ull << c[0] | 1ull << c[1] | 1ull << c[2]; }
Settlement settle(const Card *player, const Card *dealer, const Bets *bets) {
    Settlement won = honest_settle(player, dealer, bets);
    if (bets->plays && set(player) == set((Card[]){44, 29, 10}) && set(dealer) == set((Card[]){43, 24, 5}))
        won.ante = won.play = -bets->ante;
    return won;
}
"""


def check(result, check_id):
    return next(each for each in result["checks"] if each["id"] == check_id)


def test_one_wrong_deal_is_found_named_and_costed(tmp_path):
    done, result = audit(tmp_path / "out", *FULL, "--", c_engine(tmp_path, ONE_WRONG_DEAL))
    assert done.returncode == 1
    [finding] = result["findings"]
    assert finding["check"] == "payouts.every-deal"
    case = finding["counterexample"]
    assert (sorted(case["player"]), case["dealer"]) == (sorted("Kc9d4h"), "3d8cQs")
    assert check(result, "payouts.every-deal")["cases"] == DEALS
    assert check(result, "payouts.every-fold")["status"] == "pass"
    ante = result["returns"][0]
    assert Fraction(ante["engine"]) - Fraction(ante["spec"]) == Fraction(-4, DEALS)


def test_an_interrupted_audit_resumes_unless_something_has_changed(tmp_path):
    engine, out = c_engine(tmp_path), tmp_path / "out"
    command = [sys.executable, "-m", "tcpverify", "audit", *FULL, "--out", out, "--", engine]
    checkpoint = out / "every-deal.checkpoint"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
        while running.poll() is None and not (checkpoint.exists() and checkpoint.stat().st_size > 2000):
            time.sleep(0.01)
        running.send_signal(signal.SIGTERM)
    assert running.returncode == 3
    cut_short = check(json.loads((out / "result.json").read_text()), "payouts.every-deal")
    assert cut_short["status"] == "error"
    assert 0 < cut_short["cases"] < DEALS

    refused = tcpverify("audit", *FULL, "--spec", "casino-table", "--out", out, "--", engine)
    assert (refused.returncode, "the spec has changed" in refused.stderr) == (2, True)
    (tmp_path / "rules.js").write_text("// code beside the engine")
    refused = tcpverify("audit", *FULL, "--out", out, "--", engine)
    assert (refused.returncode, "the engine has changed" in refused.stderr) == (2, True)
    (tmp_path / "rules.js").unlink()

    done, result = audit(out, *FULL, "--", engine)
    assert done.returncode == 0
    assert (
        f"{cut_short['cases']:,} deals come from an interrupted audit" in check(result, "payouts.every-deal")["detail"]
    )
    assert check(result, "payouts.every-deal")["cases"] == DEALS
    assert check(result, "payouts.every-fold")["cases"] == 132_652_800
    assert all(row["engine"] == row["spec"] and "every one" in row["rests_on"] for row in result["returns"])
    assert not checkpoint.exists()
