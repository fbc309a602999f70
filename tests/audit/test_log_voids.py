from dataclasses import replace

import numpy as np
import pytest

from tcpverify.auditing import log as auditing
from tcpverify.game.cards import HIDDEN
from tests.audit.logged import EUR, JPY, Log, audited, fair, in_turn, listing, off, outputs, part
from tests.memory import check_of

VOIDED = "payouts.voided-rounds"


def voided(hands, *, cards=True):
    hands = replace(hands, net=np.zeros(len(hands), np.int64), line=hands.line + 10_000)
    hidden = np.full_like(hands.player, HIDDEN)
    return part(hands if cards else replace(hands, player=hidden, dealer=hidden, stakes=0 * hands.stakes), slice(None))


def alone(voids):
    """A chunk with no other rows."""
    return replace(part(voids, slice(0)), voided=voids)


def test_voids_are_counted_apart_and_leave_the_return_alone(tmp_path, capsys):
    without = audited(tmp_path, fair())
    assert VOIDED not in {check.id for check in without.checks}
    result = audited(tmp_path, replace(fair(), voided=voided(fair(400, seed=1))))
    assert (result.verdict, result.cautions, result.live) == ("pass", [], without.live)
    assert (check_of(result, VOIDED).status, check_of(result, VOIDED).cases) == ("pass", 400)
    said = outputs(result, tmp_path, capsys)
    words = "Voided, and outside the return: 400 rounds, staking 4,000.00. Each returned what was staked."
    assert all(words in text for text in (said.page_one, said.terminal, said.markdown))
    assert not (tmp_path / "rounds.csv").exists()


@pytest.mark.parametrize("cards", [True, False])
def test_a_void_that_moved_money_is_a_finding(tmp_path, capsys, cards):
    voids = off(in_turn(voided(fair(10, seed=1), cards=cards), EUR, JPY), {2: -1_000, 5: 30})
    result = audited(tmp_path, Log(in_turn(fair(), EUR), alone(voids)))
    [finding] = result.findings
    assert (result.verdict, finding.check, result.log.voids.unreturned) == ("fail", VOIDED, 2)
    assert listing(tmp_path, "finding", "round_id", "decision", "owed_to_player", "overpaid", "currency") == [
        ("F1", "r10004", "void", "10.00", "0.00", "EUR"),
        ("F1", "r10007", "void", "0", "30", "JPY"),
    ]
    said = outputs(result, tmp_path, capsys)
    assert "In all, 10.00 EUR is owed to players and 30 JPY was overpaid." in said.page_one
    assert "expected 0.00 EUR, actual -10.00 EUR" in said.terminal
    assert ("None shows its cards" in said.page_one) != cards


def test_voids_of_good_hands_are_a_caution(tmp_path):
    hands = fair(1_000, seed=1)
    prizes = part(hands, hands.net >= 2_500)
    result = audited(tmp_path, replace(fair(), voided=voided(replace(prizes, dealer=prizes.dealer | HIDDEN))))
    [caution] = result.cautions
    assert caution.startswith("The voided rounds would have won far more than chance allows.")
    assert f"Of {len(prizes)} voided rounds that show the player's cards, {len(prizes)} held a flush or" in caution
    assert not result.findings


def test_voids_of_beaten_dealers_are_a_caution(tmp_path):
    hands = fair(300, seed=1, bets=(5, 0, 0, 0))
    won = part(hands, hands.net == 500)
    [caution] = audited(tmp_path, replace(fair(), voided=voided(won))).cautions
    assert f"Of {len(won)} voided rounds that show both hands, {len(won)} would have won the Ante" in caution


def test_a_void_that_is_logged_many_times_is_one_draw(tmp_path):
    best = part(fair(), np.full(50, fair().net.argmax()))
    voids = voided(part(fair(), np.r_[np.arange(200), best.line - 2]))
    assert audited(tmp_path, replace(fair(), voided=voids)).cautions == []


def test_a_log_of_voids_alone_is_not_a_pass(tmp_path, capsys):
    result = audited(tmp_path, alone(voided(fair(50))))
    assert result.verdict == "incomplete"
    assert "Every round that was audited was voided" in outputs(result, tmp_path, capsys).page_one


def test_rows_that_missed_the_card_tests_are_counted_and_a_filter_is_stated(tmp_path, capsys, monkeypatch):
    seen, judge = [], auditing.judge
    monkeypatch.setattr(auditing, "judge", lambda review, blank: seen.append(review.evidence) or judge(review, blank))
    player = fair().player.copy()
    player[:2, 0] = player[:2, 1]
    hands = replace(fair(), player=player, voided=voided(fair(30)))
    result = audited(tmp_path, Log(hands, where=("brand=A", "test!=1"), left_out=4_000, unreadable=100))
    assert seen[0].dropped == 4_132
    said = outputs(result, tmp_path, capsys)
    words = "Only the rows with brand=A and test!=1 were audited, which left out 4,000 rows."
    assert all(words in text for text in (said.page_one, said.terminal, said.markdown, said.junit))
    assert "Outside these totals, as impossible or not settled: 2 rows." in said.page_one
