"""Rows that a file lacks never get the shuffle blamed, and a few hide no plain fault."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.dropped_rows import (
    WORST_DECKS,
    WORST_ROUNDS,
    analysis,
    deck_evidence,
    fair_decks,
    judged,
    log_evidence,
    without_highest,
)
from benchmarks.simulated_logs import Play, simulate
from tcpverify.judge.dropped import of_any_test
from tcpverify.judge.review import Review
from tests.audit.test_decks import having, run
from tests.logs.exports import fair, lines
from tests.stats.dealing import swapping


def dealt(play):
    return simulate(analysis(), play, np.random.default_rng(0))


def all_but(count, rows):
    return np.random.default_rng(0).permutation(rows) >= count


def test_lines_damaged_by_one_card_do_not_fail_a_fair_file(tmp_path):
    deals = fair(1_500, 6)
    text = [f"?!{line[2:]}" if line.startswith("Ad") else line for line in lines(deals)]
    result, lost = run(tmp_path, text), np.count_nonzero(deals[:, 0] == 49)
    assert (result.verdict, result.findings) == ("incomplete", [])
    said = having(result, "error")["shuffle.card-position"]
    assert f"the {lost} missing rows may explain" in said
    assert "ace of diamonds was never dealt in position 1" in said
    assert f"lack the cards of {lost} rows" in result.problems[-1]
    assert run(tmp_path, [line for line in text if "?" not in line]).verdict == "fail"


def test_dealers_that_are_too_few_to_be_folds_count_as_missing(tmp_path):
    result = run(tmp_path, [*lines(fair(1_200, 6)), "Ah Kd 2c", "Ah Kd oops 2c 3c 4c"])
    assert "with any 2 rows put back" in result.shuffle.decision_rule


@pytest.mark.parametrize("fault", [["As Kd 2c As" + lines(fair(1))[0][11:]], lines(fair(1))])
def test_what_dropping_cannot_cause_still_fails(tmp_path, fault):
    assert run(tmp_path, [*lines(fair(400)), *fault, *["oops"] * 100]).verdict == "fail"


@pytest.mark.parametrize(
    ("play", "worst", "lost", "check"),
    [
        (Play(5_000), "biggest wins", 25, "shuffle.dealt-hands"),
        (Play(5_000), "biggest wins", 500, "rtp.actual-return"),
        (Play(5_000), "folds", 1_600, "shuffle.dealt-hands"),
        (Play(5_000), "the dealer's ace of spades", 150, "shuffle.card-position"),
        (Play(5_000), "wins after a win", 900, "shuffle.circumstances"),
        (Play(1_500, seats=4), "wins on the Play bet", 1_200, "shuffle.dealt-hands"),
    ],
)
def test_a_fair_log_less_its_worst_rows_is_incomplete(play, worst, lost, check):
    log = dealt(play)
    evidence = log_evidence(log, without_highest(WORST_ROUNDS[worst](log), lost))
    assert check in having(judged(replace(evidence, dropped=0)), "fail")
    result = judged(evidence)
    assert (result.verdict, result.findings) == ("incomplete", [])
    assert check in having(result, "error")
    (problem,) = result.problems
    assert f"{lost:,} rows" in problem
    assert "--where" in problem


@pytest.mark.parametrize("lost", [4, 200])
def test_each_bound_is_at_least_the_p_value_of_the_whole_file(lost):
    decks = fair_decks(np.random.default_rng(0), 1_000)
    whole = deck_evidence(decks, np.ones(len(decks), bool)).cards.attempts[0].statistics
    # With the rows back, these would be cut into other blocks or cells, or have nothing to bound.
    apart = ("drift", "coupon collector", "repeated decks", "player by dealer category")
    for worst in WORST_DECKS.values():
        evidence = deck_evidence(decks, without_highest(worst(decks), lost))
        assert not Review(evidence).failures
        for each in (each for each in whole if each.name not in apart):
            assert evidence.cards.restored[each.check, each.name](lost) >= each.p * (1 - 1e-9), each.name


def test_every_test_of_cards_has_a_bound_that_starts_at_its_p_value():
    log, decks = dealt(Play(2_000, seats=2, redraws=0.5)), swapping(lambda place: 52)(np.random.default_rng(0), 1_000)
    for evidence in (log_evidence(log, np.ones(4_000, bool)), deck_evidence(decks, np.ones(1_000, bool))):
        for each in evidence.cards.attempts[0].statistics:
            if each.check != "rtp.actual-return" and each.name != "repeated decks":
                assert min(1, evidence.cards.restored[each.check, each.name](0)) == pytest.approx(each.p), each.name


@pytest.mark.parametrize(("lost", "return_fails"), [(3, True), (200, False)])
def test_a_rigged_log_with_a_few_rows_missing_fails(lost, return_fails):
    result = judged(log_evidence(dealt(Play(20_000, redraws=0.4)), all_but(lost, 20_000)))
    assert (result.verdict, result.problems) == ("fail", [])
    assert "shuffle.dealt-hands" in having(result, "fail")
    assert "rtp.actual-return" in having(result, "fail" if return_fails else "error")


def test_rigged_decks_with_one_in_a_hundred_missing_fail():
    decks = swapping(lambda place: 52)(np.random.default_rng(0), 5_000)
    assert judged(deck_evidence(decks, all_but(50, 5_000))).verdict == "fail"


def test_few_seeds_fail_however_many_rows_were_left_out():
    deals = np.tile(fair(50, 6), (30, 1)).astype(np.uint8)
    evidence = replace(deck_evidence(deals, np.ones(len(deals), bool)), dropped=100_000)
    assert list(having(judged(evidence), "fail")) == ["shuffle.duplicates"]


def test_cards_too_even_are_doubted_only_if_enough_rows_went():
    rng = np.random.default_rng(0)
    squares = [deck[(row[:, None] + np.arange(6) * 5) % 52] for deck, row in fair_decks(rng, 60).reshape(30, 2, 52)]
    evidence = deck_evidence(np.vstack(squares), np.ones(30 * 52, bool))
    assert "more evenly" in having(judged(replace(evidence, dropped=5)), "fail")["shuffle.card-position"]
    result = judged(replace(evidence, dropped=500))
    assert "more evenly" in having(result, "error")["shuffle.card-position"]
    assert not any(each.outright for each in result.shuffle.attempts[0].statistics)


def test_a_fair_log_with_voids_and_no_alarm_passes():
    assert judged(log_evidence(dealt(Play(3_000)), all_but(60, 3_000))).verdict == "pass"


def test_the_bound_for_any_test_counts_the_ways_to_drop_rows():
    assert of_any_test(1e-9, 8, 2) == pytest.approx(45e-9)
    assert of_any_test(0, 10_000, 10_000) == 1
