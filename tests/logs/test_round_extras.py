"""A log's accounts, seats, balances and order are read where they can be, and never change the rest."""

import json

import duckdb
import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.formats import text
from tcpverify.sources.logs.rounds.log import LogOptions, RoundLog

HAND = {"player_cards": "As2d3c", "dealer": "KhKd4s", "ante": "5", "decision": "play", "net": "15"}


@pytest.fixture
def log(tmp_path):
    def opened(columns, /, form="csv", **options):
        records = [HAND | dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        lines = [",".join(f'"{cell}"' for cell in row) for row in [records[0], *(each.values() for each in records)]]
        path = tmp_path / "log"
        path.write_text("\n".join(lines if form == "csv" else map(json.dumps, records)) + "\n", "utf-8")
        if form == "parquet":
            duckdb.sql(f"FROM read_json('{path}')").write_parquet(str(path := tmp_path / "log.parquet"))
        return RoundLog([str(path)], LogOptions(**options))

    return opened


def read(opened, name):
    return [value for chunk in opened.chunks() for value in getattr(chunk, name).tolist()]


def said(opened):
    return " ".join(opened.inputs()[0].understood)


@pytest.mark.parametrize("form", ["csv", "json", "parquet"])
def test_extras_stay_with_their_rows_across_seams(log, monkeypatch, form):
    monkeypatch.setattr(text, "BLOCK", 9_000)
    every, kept = range(900), [n for n in range(900) if n % 50]
    columns = {
        "round": every,
        "net": ["15" if n in kept else "?" for n in every],
        "User ID": [["", "ann", "a longer name"][n % 3] for n in every],
        "box": [n % 7 for n in every],
        "opening_balance": [n * 1_001 for n in every],
    }
    opened = log(columns, form, by=("box",))
    assert read(opened, "seat") == [n % 7 for n in kept]
    assert read(opened, "balance") == [n * 1_001 for n in kept]
    accounts = read(opened, "account")
    assert len(set(accounts)) == len(set(zip(accounts, [n % 3 for n in kept], strict=True))) == 3
    assert all(chunk.oldest_first and len(chunk.groups["box"][1]) == 7 for chunk in opened.chunks())
    assert "account from 'User ID', seat from 'box', balance_before from 'opening_balance'." in said(opened)
    assert "Not used" not in said(opened)


@pytest.mark.parametrize(
    ("names", "given", "expected"),
    [
        (["session_id", "user", "player_id"], {}, "account from 'player_id'. Not used: 'session_id', 'user'."),
        (["session_id", "player"], {}, "account from 'player'."),
        (["session_id"], {}, "account from 'session_id'."),
        (["position", "Seat", "SEAT"], {}, "seat from 'Seat'."),
        (["balance", "balance_after"], {}, "net. Not used: 'balance', 'balance_after'."),
        (["balance"], {"balance_before": "balance"}, "balance_before from 'balance'."),
        (["user", "id"], {"account": "id"}, "account from 'id'. Not used: 'user'. There is no round id"),
        (["seat"], {"seat": ""}, "Not used: 'seat'."),
        (["session_id"], {"round_id": "session_id"}, "net, round_id from 'session_id'."),
    ],
)
def test_which_column_is_taken(log, names, given, expected):
    assert expected in said(log({name: ["1"] for name in names}, columns=tuple(given.items())))


def test_a_player_column_that_may_be_the_kind_of_hand_is_no_account(log):
    (chunk,) = log({"player": ["Straight"], "p1": ["As"], "p2": ["2d"], "p3": ["3c"]}).chunks()
    assert (chunk.account, chunk.seat, chunk.balance, chunk.oldest_first) == (None, None, None, False)


def test_seats(log):
    seats = ["0", " 15", "03", "2.0", "16", "-1", "2.5", "", "left", "9" * 5_000]
    assert read(log({"seat": seats}), "seat") == [0, 15, 3, 2] + [-1] * 6


@pytest.mark.parametrize(
    ("ante", "balances"),
    [
        ("5", {"1200": 1200, "0": 0, "12.75": 13, "$7": 7, "1,234": -1, "1,234,567": 1_234_567}),
        ("5.00", {"12": 1200, "$1,234.56": 123_456, "1,234": 123_400, "0.30000000000000004": 30, "1,5": -1}),
        ("5,00 €", {"1.234,56 €": 123_456, "1 000": 100_000, "0,07": 7, "£3": 300, "1.5": -1}),
        ("5", dict.fromkeys(["", "n/a", "-5", "(5)", "1e5", "x1", "\uff11", "9" * 20, "9" * 5_000], -1)),
    ],
)
def test_balances_follow_the_other_amounts_and_settle_nothing(log, ante, balances):
    antes = {"ante": [ante] * len(balances)}
    without = log(antes)
    expected = read(without, "net"), without.inputs()[0].understood[-1]
    opened = log(antes | {"Start balance (USD)": list(balances)})
    assert read(opened, "balance") == list(balances.values())
    assert (read(opened, "net"), opened.inputs()[0].understood[-1]) == expected


def test_extras_do_not_make_a_header(tmp_path):
    (tmp_path / "log").write_text("account,seat,Konto,ante\n")
    with pytest.raises(InputError, match="Add a header"):
        RoundLog([str(tmp_path / "log")], LogOptions(columns=(("account", "Konto"),)))


def test_an_extra_key_met_late_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 9_000)
    (tmp_path / "log").write_text("\n".join(map(json.dumps, [HAND] * 500 + [HAND | {"seat": 1}])))
    assert len(read(RoundLog([str(tmp_path / "log")]), "net")) == 501


def test_the_roles_can_be_given_on_the_command_line(log, tmp_path):
    (path,) = log({"a": ["x"], "b": ["1"], "c": ["9"]}).names
    flags = ["--column=account=a", "--column=seat=b", "--column=balance-before=c", f"--out={tmp_path / 'out'}"]
    CliRunner().invoke(tcpverify, ["log", path, *flags])
    assert "seat from 'b', balance_before from 'c'" in (tmp_path / "out" / "result.json").read_text("utf-8")


def oldest_first(opened):
    (chunk,) = opened.chunks()
    return chunk.oldest_first


@pytest.mark.parametrize(
    "times",
    [
        ["2024-02-01T09:59:59.25Z", "2024-02-01T09:59:59.5Z", "2024-02-02T00:00:00Z"],
        ["20240201T095959", "20240201T100000", "20240201T100001"],
        ["1706831999000", "1706831999001", "1706832000000"],
        ["45323,5", "45323,75", "45324"],
        ["31/01/2024 23:00", "01/02/2024 9:00", "01/02/2024 10:00"],
        ["2/1/24 12:30 AM", "2/1/24 11:00 AM", "2/1/24 1:00 PM"],
        ["31 January 2024 10:00", "1 February 2024 9:00", "1 February 2024 10:00"],
        ["Jan 31, 2024 10:00", "Feb 1, 2024 9:00", "Feb 1, 2024 10:00"],
        ["9:59:00", "10:00:00", "10:00:01"],
    ],
)
def test_times_give_the_order_whatever_the_ids(log, times):
    assert oldest_first(log({"time": times, "round": [3, 2, 1]}))
    assert not oldest_first(log({"time": times[::-1], "round": [1, 2, 3]}))


def test_dates_alone_leave_the_order_to_the_ids(log):
    days = ["2024-02-01", "2024-02-01", "2024-02-02"]
    assert oldest_first(log({"time": days, "round": [1, 2, 3]}))
    assert not oldest_first(log({"time": days, "round": [2, 1, 3]}))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"round": [9, 9, 10, 11]}, True),
        ({"round": ["T1-9", "T1-10"]}, True),
        ({"round": [11, 10, 9]}, False),
        ({"round": ["a1", "b2", "c3"]}, False),
        ({"round": ["a", "b"]}, False),
        ({"round": [1]}, False),
        ({"round": [*range(10), 0]}, True),
        ({"round": [*range(9), 0]}, False),
        ({"round": [1, 2], "time": ["soon", "later"]}, True),
        ({"round": [1, 2], "date": ["2024-02-01"] * 2}, True),
        ({"round": [1, 2], "date": ["2024-02-01"] * 2, "time": ["10:00", "9:00"]}, False),
        ({"date": ["01/02/2024", "02/01/2024"]}, False),
        ({"time": [1_706_831_000 + n % 20 for n in range(100)]}, True),
    ],
)
def test_order(log, columns, expected):
    assert oldest_first(log(columns)) is expected
