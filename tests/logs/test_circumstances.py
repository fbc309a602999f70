"""Logs of several players at once, each of whom doubles after a loss and leaves when well ahead."""

import random
from threading import Event

import pytest

from tcpverify.auditing.log import audit_log
from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.crooked import winning_dealer
from tcpverify.sources.logs.rounds.log import RoundLog
from tests.memory import check_of

SPEC = load_spec()
COLUMNS = ("round_id", "player_id", "seat", "balance_before", "player_cards", "dealer", "ante", "decision", "net")


def play(cheats=lambda row: False, rounds=4_000):
    rng, engine, rows = random.Random(0), ReferenceEngine(SPEC.spec), []
    engine.shuffle = lambda: rng.sample(CARDS, 52)
    chairs = [None] * 20
    for number in range(rounds):
        if not (row := chairs[chair := rng.randrange(20)]) or not row["ante"] * 2 <= row["balance_before"] < 20_000:
            row = {"player_id": f"u{number}", "seat": chair % 3, "balance_before": 5_500, "ante": 100, "wins": 0}
        cards = rng.sample(CARDS, 6)
        player, dealer = (
            cards[:3],
            winning_dealer(engine, cards[:3], cards[3:], cards[:3]) if cheats(row) else cards[3:],
        )
        net = engine.settle(player, dealer, {"ante": row["ante"]}, "play")["net"]
        hands = {"player_cards": " ".join(player), "dealer": " ".join(dealer)}
        rows.append(row | hands | {"round_id": number, "decision": "play", "net": net})
        after = {"ante": 100, "wins": row["wins"] + 1} if net > 0 else {"ante": 2 * row["ante"], "wins": 0}
        chairs[chair] = row | after | {"balance_before": row["balance_before"] + net}
    return rows


def audit(rows, folder, without=()):
    columns = [column for column in COLUMNS if column not in without]
    lines = [",".join(columns), *(",".join(str(row[column]) for column in columns) for row in rows)]
    (folder / "play.csv").write_text("\n".join(lines))
    return audit_log(RoundLog([str(folder / "play.csv")]), SPEC, folder, lambda *_: None, Event())


@pytest.mark.parametrize(
    ("order", "left_out"),
    [
        (list, ""),
        (lambda rows: sorted(rows, key=lambda row: row["player_id"]), ""),
        (lambda rows: rows[::-1], "the streak, the house's hold and the engine's age."),
    ],
)
def test_fair_play_passes_in_any_order_though_stakes_follow_results(order, left_out, tmp_path):
    result = audit(order(play()), tmp_path)
    assert result.verdict == "pass"
    assert check_of(result, "shuffle.circumstances").detail.rpartition(": ")[2] == left_out


@pytest.mark.parametrize(
    ("cheats", "words"),
    [
        (lambda row: row["wins"] >= 3, "run of wins was at least 3"),
        (lambda row: row["seat"] == 2, "At seat 2,"),
        (lambda row: row["balance_before"] < 5_000, "balance was under 50.00"),
        (lambda row: row["ante"] == 400, "4.00 and under 5.00"),
    ],
)
def test_cards_that_depend_on_a_players_circumstances_fail(cheats, words, tmp_path):
    [finding] = [each for each in audit(play(cheats, 8_000), tmp_path).findings if each.check.startswith("shuffle.")]
    assert words in finding.sentence


def test_a_pass_names_what_the_columns_did_not_allow(tmp_path):
    result = audit(play(), tmp_path, without=("seat", "balance_before", "player_id"))
    assert check_of(result, "shuffle.circumstances").detail.endswith(": the seat and the balance.")


def test_a_log_with_no_top_prizes_fails(tmp_path):
    engine = ReferenceEngine(SPEC.spec)
    rows = [row for row in play(rounds=12_000) if engine.classify(row["player_cards"].split()) != "straight_flush"]
    assert "straight flush 0 times" in check_of(audit(rows, tmp_path), "shuffle.prizes").detail
