"""Round logs, dealt with a fixed seed and settled by the reference engine."""

import csv
import random
from decimal import Decimal
from threading import Event

import pytest
from msgspec.structs import replace

from tcpverify.auditing.log import audit_log
from tcpverify.game.cards import CARDS
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.folder import write_folder
from tcpverify.sources.logs.rounds.log import RoundLog

STUD = load_spec().spec


def play(spec, rounds=4000, seats=1):
    rng, engine, rows = random.Random(1), ReferenceEngine(spec), []
    for number in range(rounds):
        cards = rng.sample(CARDS, 3 + 3 * seats)
        for seat in range(1, seats + 1):
            player, bets = cards[3 * seat : 3 * seat + 3], {"ante": rng.choice([500, 1000]), "pair_plus": 700}
            decision = rng.choice(["play", "play", "fold"])
            net = engine.settle(player, cards[:3], bets, decision)["net"]
            hands = {"player": "".join(player), "dealer": "".join(cards[:3]) if decision == "play" else ""}
            rows.append({"round_id": f"r{number}", **hands, **bets, "decision": decision, "net": net})
    return rows


def audited(folder, rows, spec="three-card-stud"):
    path = folder / "log.csv"
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    result = audit_log(RoundLog([str(path)]), load_spec(spec), folder, lambda *_: None, Event())
    write_folder(result, folder)
    return result


def listing(folder):
    """The rows in question. These players also fold winners."""
    with (folder / "rounds.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if not row["cause"].startswith("A pair or better was folded")]


def status(result, check_id):
    return next(check.status for check in result.checks if check.id == check_id)


@pytest.mark.parametrize("bonus", ["paid", "lost"])
def test_either_reading_of_an_unstated_rule_passes(tmp_path, bonus):
    result = audited(tmp_path, play(replace(STUD, rules=replace(STUD.rules, ante_bonus_on_fold=bonus))))
    assert result.verdict == "pass"
    assert f"in this log it is {bonus}" in " ".join(result.notes)
    assert listing(tmp_path) == []


def test_mispaid_rounds_are_grouped_totalled_and_listed(tmp_path):
    generous = STUD.pays | {"pair_plus": STUD.pays["pair_plus"] | {"flush": 4}}
    rows, right = (
        play(replace(STUD, pays=generous, rules=replace(STUD.rules, tie="dealer")), 30_000),
        play(STUD, 30_000),
    )
    rows[0] |= {"round_id": "=HYPERLINK(1)", "net": rows[0]["net"] - 1}
    gaps = {line: due["net"] - row["net"] for line, (row, due) in enumerate(zip(rows, right, strict=True), 2)}
    result = audited(tmp_path, rows)

    assert result.verdict == "fail"
    by_start = {finding.sentence[:14]: finding.rounds for finding in result.findings}
    assert len(by_start) == 3
    assert by_start["Ties are paid "].overpaid == by_start["Pair Plus pays"].owed == 0
    listed = listing(tmp_path)
    assert {int(row["line"]): (Decimal(row["owed_to_player"]) - Decimal(row["overpaid"])) * 100 for row in listed} == {
        line: gap for line, gap in gaps.items() if gap
    }
    assert sum(each.owed - each.overpaid for each in by_start.values()) == sum(gaps.values())
    assert [row["finding"] for row in listed] == sorted(row["finding"] for row in listed)
    assert "'=HYPERLINK(1)" in [row["round_id"] for row in listed]


def test_impossible_rounds_are_findings(tmp_path):
    rows = [row | {"play": row["ante"] * (row["decision"] == "play")} for row in play(STUD, 1500)]
    played = [row for row in rows if row["decision"] == "play"]
    played[1]["dealer"] = played[1]["player"]
    played[2]["play"] *= 2
    played[3] |= {name: played[3][name] * 100 for name in ("ante", "pair_plus", "play", "net")}
    played[-1]["round_id"] = played[4]["round_id"]
    result = audited(tmp_path, rows, "casino-table")
    assert [finding.check for finding in result.findings] == ["payouts.possible-rounds"] * 4
    assert [int(row["line"]) for row in listing(tmp_path)] == [rows.index(played[n]) + 2 for n in (1, 2, 3, -1)]
    assert status(result, "payouts.logged-rounds") == "pass"


def test_hands_of_one_round_may_stand_apart_but_not_share_a_card(tmp_path):
    rows = play(STUD, 1500, seats=3)
    rows.sort(key=lambda row: row["ante"])
    assert audited(tmp_path, rows, "casino-table").verdict == "pass"
    assert "round id" in audited(tmp_path, rows).findings[0].sentence

    first, second, _ = (row for row in rows if row["round_id"] == "r7")
    second["player"] = first["player"][:2] + second["player"][2:]
    [finding] = audited(tmp_path, rows, "casino-table").findings
    assert (finding.sentence, finding.rounds.first[0].id) == ("A round holds the same card twice.", "r7")


@pytest.mark.parametrize("change", [{"dealer": ""}, {"net": "lots"}])
def test_a_row_that_cannot_be_settled_is_listed_and_never_passed(tmp_path, change):
    rows = play(STUD, 1500)
    line = next(number for number, row in enumerate(rows[900:], 902) if row["decision"] == "play")
    rows[line - 2] |= change
    assert audited(tmp_path, rows).verdict == "incomplete"
    assert [int(row["line"]) for row in listing(tmp_path)] == [line]


def test_whole_amounts_below_the_limits_need_their_unit_said(tmp_path):
    rows = [row | {name: row[name] // 100 for name in ("ante", "pair_plus", "net")} for row in play(STUD, 20)]
    with pytest.raises(InputError, match="--amounts major"):
        audited(tmp_path, rows, "casino-table")


def test_a_win_that_is_shown_but_not_returned_is_owed(tmp_path):
    rows = play(STUD, 1500)
    for row in rows:
        row["total_returned"] = row["net"] + row["pair_plus"] + row["ante"] * (1 + (row["decision"] == "play"))
    assert audited(tmp_path, rows).verdict == "pass"
    winner = next(row for row in rows if row["net"] > 0)
    owed, winner["total_returned"] = winner["total_returned"], 0
    [finding] = audited(tmp_path, rows).findings
    assert (finding.rounds.count, finding.rounds.owed) == (1, owed)


def test_an_empty_log_is_incomplete(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("round_id,player,dealer,ante,pair_plus,decision,net\n")
    result = audit_log(RoundLog([str(path)]), load_spec(), tmp_path, lambda *_: None, Event())
    assert result.verdict == "incomplete"
    assert "pass" not in {check.status for check in result.checks}
