"""Causes, their cost, and the game inferred, on the reference engine playing by other rules."""

import sys
from fractions import Fraction

import pytest

from tcpverify.game.loader import built_in_specs, load_spec
from tests.brief import brief_audit, run
from tests.tools import C_EXAMPLE, audit, c_engine, failed, statuses

DEALS = 407_170_400
PLANTED = """
import sys
from tcpverify.game.loader import load_spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.engine import ReferenceEngine

class Planted(ReferenceEngine):
    def pair_plus(self, stake, player, outcome):
        spades = "spades" in sys.argv and all(card[1] == "s" for card in player.cards) and player.category == "flush"
        withheld = "unqualified" in sys.argv and outcome == "no_qualify"
        return -stake if spades or withheld else super().pair_plus(stake, player, outcome)

engine = Planted(load_spec(sys.argv[1]).spec)

class Adapter:
    wagers = engine.wagers

    def settle(self, *case):
        won = engine.settle(*case)
        return {"net": won["net"]} if "net" in sys.argv else won

serve(Adapter())
"""
TIES_LOSE = ('tie = "push"', 'tie = "dealer"')


def engine(folder, *changes, style=()):
    text = built_in_specs()["three-card-stud"].read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    (folder / "played.toml").write_text(text)
    return ["--", sys.executable, "-c", PLANTED, folder / "played.toml", *style]


def test_three_faults_give_three_findings_each_with_its_exact_cost(tmp_path):
    game = (C_EXAMPLE / "game.c").read_text()  # in C, as an exact cost takes every pair of strengths
    for old, new in (("{-1, 0, 1}", "{-1, -1, 1}"), ("{-1, 1, 3,", "{-1, 1, 4,"), ("ace_low = ", "ace_low = 0 && ")):
        game = game.replace(old, new)
    _, result = audit(tmp_path, "--only", "hands,payouts,rtp", "--", c_engine(tmp_path, game))
    findings = {finding["check"]: finding for finding in result["findings"]}
    assert findings.keys() == {"payouts.ties", "payouts.pair-plus", "hands.ace-low-straight"}
    assert all(finding["cost"]["exact"] for finding in findings.values())

    ties = findings["payouts.ties"]
    assert ties["sentence"] == "Ties are paid to the dealer; the rules return both bets."
    assert sorted(ties["counterexample"]["player"][::2]) == sorted("Q32")
    assert (ties["cost"]["deals_under_best_play"], ties["cost"]["favours"]) == (267_648, "house")
    assert Fraction(ties["cost"]["return_change"]["ante"]) == Fraction(-14_269_076 + 13_733_780, DEALS)

    flush = findings["payouts.pair-plus"]["cost"]
    assert (flush["deals"], flush["favours"]) == (1_096 * 18_424, "player")
    assert flush["return_change"] == {"pair_plus": "274/5525"}
    assert "lowest straight" in findings["hands.ace-low-straight"]["assumptions"][0]

    claim = next(check for check in result["checks"] if check["id"] == "rtp.claim")
    assert findings["payouts.pair-plus"]["id"] in claim["caused_by"]
    assert result["played"]["unexplained"] == []
    coverage = {check["id"]: check["coverage"] for check in result["checks"]}
    assert {coverage[failed] for failed in findings} == {coverage["payouts.ante-bonus"]} == {"exhaustive"}


@pytest.mark.parametrize("style", [(), ("net",)])
def test_lost_ties_fail_only_their_own_check_and_its_consequences(tmp_path, style):
    _, result = brief_audit(tmp_path, "--only", "hands,payouts,rtp", *engine(tmp_path, TIES_LOSE, style=style))
    assert failed(result) == {"payouts.ties", "rtp.exact"} | ({"payouts.wallet"} if style else set())
    assert statuses(result)["payouts.highest-only"] == statuses(result)["hands.ace-low-straight"] == "pass"
    [finding] = result["findings"]
    assert not finding["cost"]["exact"]
    assert "Estimate" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("style", [(), ("net",)])
def test_a_fault_that_fits_no_rule_is_listed_as_such_and_estimated(tmp_path, style):
    _, result = brief_audit(tmp_path, "--only", "payouts", *engine(tmp_path, style=["spades", *style]), every_hand=True)
    [finding] = result["findings"]
    assert "the player holds only spades" in finding["sentence"]
    assert result["played"]["unexplained"] == [finding["sentence"]]
    assert (finding["cost"]["deals"], finding["cost"]["exact"]) == (274 * 18_424, False)
    assert Fraction(finding["cost"]["return_change"]["pair_plus"]) == Fraction(-4 * 274, 22_100)


def test_a_return_that_misses_a_fault_seen_elsewhere_is_withdrawn(tmp_path):
    _, result = brief_audit(tmp_path, "--only", "rtp", *engine(tmp_path, style=["unqualified"]), every_hand=True)
    assert statuses(result) == {"rtp.exact": "fail", "rtp.claim": "not_tested"}
    assert [row["engine"] for row in result["returns"]] == [None] * 3


def test_infer_names_a_built_in_game(tmp_path):
    done = run("infer", "--", sys.executable, "-m", "tcpverify.reference", "multi-hand")
    assert done.returncode == 0
    assert "This engine plays `multi-hand`: a flush pays 4 to 1, not 3, and a fold loses Pair Plus." in done.stderr


def test_infer_recovers_rules_and_tables_from_a_wallet_and_marks_the_spec(tmp_path):
    changes = [TIES_LOSE, ('"Q"', '"J"'), ("= 30", "= 33"), ("three_of_a_kind = 4", "three_of_a_kind = 3")]
    changes += [("[table]", "[pays.prime]\nsix_cards = 5\nthree_cards = 3\n[table]"), ('"unstated"', '"lost"')]
    command, out = engine(tmp_path, *changes, style=["net"]), tmp_path / "inferred.toml"
    assert run("infer", "--out", out, *command).returncode == 0
    inferred, played = load_spec(str(out)).spec, load_spec(str(tmp_path / "played.toml")).spec
    assert (inferred.rules, inferred.pays, inferred.inferred) == (played.rules, played.pays, True)
    assert run("infer", "--out", out, *command).returncode == 2
    done, _ = audit(tmp_path / "out", "--spec", out, "--only", "spec")
    assert "inferred" in done.stdout
