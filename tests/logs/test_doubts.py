"""The reading is doubted before the game, and a real fault is not excused by it."""

import json
import re
import shlex
from decimal import Decimal

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.game.errors import InputError
from tests.logs.back_office import (
    MONEY,
    as_csv,
    audited,
    expected,
    hands_in,
    owed,
    play,
    reasons,
    saved,
    staked,
    without,
)
from tests.tools import as_printed

ROWS = play()
ODD = [at for at, row in enumerate(ROWS) if row["net"]][3:30:9]


def each(change):
    return [change(at, row) for at, row in enumerate(ROWS)]


def odd_ones(usual, **change):
    return each(lambda at, row: row | usual | (change if at in ODD else {}))


MISREAD = {
    "--negate Profit": each(lambda at, row: without(row, "net") | {"Profit": -row["net"]}),
    "--negate ante --negate pair_plus": each(lambda at, row: row | {w: -row[w] for w in ("ante", "pair_plus")}),
    "--column net= --column returned=net": each(lambda at, row: row | {"net": row["net"] + staked(row)}),
    "--column 'pair_plus=Side Bet'": each(lambda at, row: without(row, "pair_plus") | {"Side Bet": row["pair_plus"]}),
    "--column player=dealer --column dealer=player": each(
        lambda a, r: r | {"player": r["dealer"], "dealer": r["player"]}
    ),
    "--id-within table": each(lambda at, row: row | {"round_id": at // 3, "table": "ABC"[at % 3]}),
    "--id-within date": each(
        lambda at, row: row | {"round_id": at % 20, "date": f"2024-03-0{1 + at // 20} 10:{at:02}"}
    ),
    "--column round_id=": each(lambda at, row: row | {"round_id": "123456789012345000"}),
    "--void code=9": odd_ones({"code": 1}, code=9, net=0),
    "--where 'status!=OPEN'": odd_ones({"status": "DONE"}, status="OPEN", net=-1),
    "--where jackpot=0": odd_ones({"jackpot": 0}, jackpot=1, net=-1),
}


@pytest.fixture
def run(tmp_path):
    def ran(rows, *words):
        (tmp_path / "log.csv").write_text(as_csv(rows))
        return CliRunner().invoke(tcpverify, ["log", str(tmp_path / "log.csv"), f"--out={tmp_path / 'out'}", *words])

    return ran


@pytest.mark.parametrize("flags", MISREAD)
def test_the_run_stops_and_its_flags_clear_the_log(run, tmp_path, flags):
    stopped, printed = run(MISREAD[flags]), as_printed(flags)
    assert (stopped.exit_code, re.findall(r"If that is so, say (.*)\. To judge", stopped.output)) == (2, [printed])
    run(MISREAD[flags], *shlex.split(flags))
    result = json.loads((tmp_path / "out" / "result.json").read_text("utf-8"))
    assert (result["findings"], result["inputs"][0]["unreadable"]) == ([], 0)
    assert printed in result["reproduce"]


def test_refunds_with_the_sign_of_their_bets(tmp_path):
    rows = []
    for at, row in enumerate(ROWS):
        back = (
            {"type": "Cancel", "net": -staked(row)} if at in ODD else {"type": "Win", "net": row["net"] + staked(row)}
        )
        rows += [row | {"type": "Bet", "net": -staked(row)}, row | back]
    with pytest.raises(InputError, match=as_printed("--negate type=Cancel")):
        audited(tmp_path, rows)
    result = audited(tmp_path, rows, negate=("type=Cancel",))
    assert (result.findings, result.log.voids.count) == ([], 3)


def test_files_that_overlap_are_not_held_against_the_game(tmp_path):
    with pytest.raises(InputError, match=r"overlap: line 2 of .*export-1 is also in .*export-0"):
        audited(tmp_path, ROWS[:35], ROWS[30:])


def test_a_status_whose_rows_are_mostly_right_excuses_none(tmp_path):
    rows = [row | {"status": "resettled" if at >= 480 else "done"} for at, row in enumerate(play(500))]
    rows[-1]["net"] -= 1
    assert owed(audited(tmp_path, rows)) == (100, 0)


def test_seats_that_the_spec_lacks_are_named(tmp_path):
    cards = {"round_id": 1, "dealer": "2c 2d 2h", "pair_plus": 0, "decision": "fold", "ante": 5, "net": -5}
    rows = [cards | {"player": f"{rank}c {rank}d {rank}h", "user": rank} for rank in "34567"]
    result = audited(tmp_path, rows)
    assert "set table.hands" in next(check.detail for check in result.checks if check.id == "payouts.possible-rounds")


def test_as_read_judges_the_log_all_the_same(run):
    assert run(MISREAD["--void code=9"], "--as-read").exit_code == 1


def test_a_real_fault_is_found_once_the_sign_is_given(tmp_path):
    rows = [
        row | {"Profit": row["Profit"] + Decimal("0.04") * (at == 9)}
        for at, row in enumerate(MISREAD["--negate Profit"])
    ]
    with pytest.raises(InputError, match="and 1 if"):
        audited(tmp_path, rows)
    assert owed(audited(tmp_path, rows, negate=("Profit",))) == (4, 0)


@pytest.mark.parametrize(
    "rows",
    [
        each(lambda at, row: row | {"expected": row["net"], "net": row["net"] - (at in ODD), "balance": 100 + at}),
        odd_ones({"version": "2.3"}, version="2.4", net=-1),
        odd_ones({"outcome": "done"}, outcome="push", net=0),
        each(lambda at, row: row | {"round_id": 0 if at == 9 else at, "table": "AB"[at % 2]}),
        each(lambda at, row: row | {"round_id": 0 if at in ODD else at, "reference": f"x{at}"}),
    ],
)
def test_a_real_fault_beside_unused_columns_still_fails(tmp_path, rows):
    assert audited(tmp_path, rows).verdict == "fail"


def test_a_last_row_with_no_line_end_is_doubted_only_if_it_may_be_cut(tmp_path):
    last = next(row for row in ROWS if row["net"] <= -10)
    whole = as_csv([*ROWS[20:], last])[:-1]
    assert hands_in(saved(tmp_path, whole[:-3]))[-1:] == expected([last])
    assert len(hands_in(saved(tmp_path, whole[:-1] + "1"))) == 41
    assert len(hands_in(log := saved(tmp_path, whole[:-4]))) == 40
    assert "cut short" in reasons(log)[42]


def test_a_decision_with_no_ante_is_unreadable_unless_the_amounts_fit(tmp_path):
    side_bet = {"player": "2c 7d 9s", "ante": "", "pair_plus": 5, "decision": "fold", "net": -5}
    log = saved(tmp_path, [ROWS[0] | side_bet, ROWS[0] | side_bet | {"net": -15}])
    assert (len(hands_in(log)), reasons(log)) == (1, {3: "There is a decision but no Ante."})


def test_whole_numbers_are_owed_in_the_logs_own_unit(tmp_path):
    result = audited(
        tmp_path, each(lambda at, row: row | {n: int(row[n]) - 5 * (n == "net" and at == 9) for n in MONEY})
    )
    assert "In all, 5 is owed to players and 0 was overpaid, in the log's own unit." in result.notes


def test_whole_numbers_that_look_like_cents_are_said_to_be_taken_so(tmp_path):
    rows = each(lambda at, row: row | {n: int(100 * row[n]) - 5 * (n == "net" and at == 9) for n in MONEY})
    assert "0.01 here is 1 as the log writes it" in audited(tmp_path, rows).cautions[-1]


TABLES = each(lambda at, row: row | {"Table": ["A", "b", ""][at % 3], "date": f"2024-0{3 + at % 2}-01"})


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["table=a"], lambda at: at % 3 == 0),
        (["table=A", "table=B"], lambda at: at % 3 != 2),
        (["table!=", "date=2024-03*"], lambda at: at % 3 != 2 and at % 2 == 0),
        (["pair_plus=0"], lambda at: not ROWS[at]["pair_plus"]),
    ],
)
def test_where_leaves_rows_out_and_counts_them(tmp_path, where, kept):
    log, rows = saved(tmp_path, TABLES, where=tuple(where)), [row for at, row in enumerate(ROWS) if kept(at)]
    assert (hands_in(log), log.inputs()[0].left_out) == (expected(rows), 60 - len(rows))


def test_where_is_in_the_result_and_other_games_settle_nothing(tmp_path):
    rows = [{"game": "slots", "net": "1,234"}] * 3 + [row | {"game": "tcp"} for row in ROWS]
    result = audited(tmp_path, rows, where=("game=tcp",))
    assert (result.log.where, result.log.left_out, result.findings) == (["game=tcp"], 3, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": ("table=Z",)}, "No row meets.*'A', 'b'"),
        ({"where": ("table",)}, "COLUMN=VALUE"),
        ({"where": ("desk=A",)}, "no columns named 'desk'"),
        ({"negate": ("Table",)}, "not read as an amount"),
    ],
)
def test_a_flag_that_cannot_apply_is_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        saved(tmp_path, TABLES, **options)


def test_a_full_temporary_folder_costs_only_the_listing(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.write", full)
    result = audited(tmp_path, odd_ones({}, net=-1))
    assert (result.verdict, sum(finding.rounds.count for finding in result.findings)) == ("fail", 3)
    assert "could not be listed" in result.cautions[-1]
    assert not any("rounds.csv" in note for note in result.notes)
