"""A log gives the same rows however it was saved, and lists what it cannot read."""

import gzip
import hashlib
import json
import random

import duckdb
import numpy as np
import pytest

from tcpverify.game.cards import CARDS, join_cards
from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds import log as log_module
from tcpverify.sources.logs.rounds.formats import text
from tcpverify.sources.logs.rounds.log import LogOptions, RoundLog

HEADER = "round_id,player,dealer,ante,pair_plus,decision,net\n"
CLEAN = HEADER + "a1,As2d3c,KhKd4s,500,0,play,1500\na2,2c7d9s,,250,100,fold,-350\na3,TcTd9s,,0,125000,,125000\n"
ROWS = [
    ("a1", "As2d3c", "KhKd4s", [500, 0, 0, 0, 0], False, 1500),
    ("a2", "2c7d9s", "", [250, 100, 0, 0, 0], True, -350),
    ("a3", "TcTd9s", "", [0, 125000, 0, 0, 0], False, 125000),
]
GOOD = "g,As2d3c,KhKd4s,500,0,play,1500\n"
EUROPEAN = (
    "Casino export;;\r\n\r\nGame ID;Player Cards;Dealer Hand;ANTE BET;Pair+;Action;Net Win\r\n"
    "a1;AS 2D 3C;HK DK S4;5,00 €;;Raise;15,00 €\r\n;;;;;;\r\n"
    '"a2";"2c;7d;9s";-;2,5 €;1 €;FOLD;(3,50 €)\r\n a3 ;10C-10D-9S;XX XX XX;0;1.250,00 €;n/a;+1 250,00 €\r\n'
    "Total;;;7,50;1.251,00;;1.261,50"
)
NESTED = [
    {"id": "a1", "player": ["As", "2d", "3c"], "dealer": "K♥ K♦ 4♠", "bets": {"ante": 5}, "played": True, "net": 15},
    {"id": "a2", "player": "2c7d9s", "bets": {"ante": 2.5, "pairPlus": 1}, "played": False, "net": -3.5},
    {"id": "a3", "player": "ten of clubs, ten of diamonds, nine of spades", "bets": {"pairPlus": 1250}, "net": "1250"},
]
FORMS = {
    "clean": CLEAN,
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "spare delimiters": HEADER + CLEAN.removeprefix(HEADER).replace("\n", ",\n"),
    "two files joined": CLEAN.replace("a2,", "\ufeff" + HEADER + "a2,"),
    "European": EUROPEAN.encode("utf-8-sig"),
    "Windows code page": EUROPEAN.encode("cp1252"),
    "JSON Lines": "\n".join(map(json.dumps, NESTED)),
    "a column a card": "round,player,p1,p2,p3,d1,d2,d3,ante,play,pp,returned\n"
    "a1,Ann,As,2d,3c,Kh,Kd,4s,500,500,0,2500\na2,Bo,2c,7d,9s,,,,250,0,100,0\na3,Cy,10♣,10♦,9♠,,,,0,0,125000,250000\n",
    "each wager apart": "round,player,dealer,ante,pp,folded,ante_returned,ante_bonus,pp_net\n"
    "a1,As2d3c,KhKd4s,500,0,no,2000,500,0\na2,2c7d9s,,250,100,yes,0,,-100\na3,TcTd9s,,0,125000,,,,125000\n",
}


@pytest.fixture
def log(tmp_path):
    def opened(*contents, **options):
        paths = [tmp_path / f"log[{number}]" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return RoundLog([str(path) for path in paths], LogOptions(**options))

    return opened


def rows(log):
    return [
        (name, join_cards(player), join_cards(dealer) if dealer[0] < 52 else "", *rest)
        for chunk in log.chunks()
        for name, player, dealer, *rest in zip(
            chunk.round_ids(np.arange(len(chunk))),
            *(column.tolist() for column in (chunk.player, chunk.dealer, chunk.stakes, chunk.folded, chunk.net)),
            strict=True,
        )
    ]


def with_nets(*nets):
    return HEADER + "".join(f'{at},As2d3c,KhKd4s,5,0,play,"{net}"\n' for at, net in enumerate(nets))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_rows_twice(log, form):
    opened = log(FORMS[form])
    assert rows(opened) == rows(opened) == ROWS
    (file,) = opened.inputs()
    stored = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    assert (file.rows, file.unreadable, file.sha256) == (3, 0, hashlib.sha256(stored).hexdigest())


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet(log, tmp_path, pack):
    (tmp_path / "a.csv").write_text(CLEAN)
    columns = "round_id, player, dealer, {'ante': ante / 100, 'pp': pair_plus / 100} bets, decision"
    duckdb.sql(f"SELECT {columns}, (net / 100)::DECIMAL(18, 4) net FROM '{tmp_path}/a.csv'").write_parquet(
        str(tmp_path / "a.parquet")
    )
    stored = (tmp_path / "a.parquet").read_bytes()
    assert rows(log(pack(stored))) == ROWS
    with pytest.raises(InputError, match="as Parquet"):
        log(pack(stored[:-20]))


def test_many_rows_across_seams_keep_their_values_lines_and_keys(log, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 9_000)
    monkeypatch.setattr(log_module, "CHUNK", 1_000)
    rng, content, expected, lines, line = random.Random(1), ["note," + HEADER], [], [], 2
    for number in range(6_000):
        cards, gap, net = rng.sample(CARDS, 6), rng.choice(["", " ", "-"]), rng.randrange(-9_999, 9_999)
        note, name = rng.choice(["", '"one,\ntwo"', '"a ""b"""']), "r" * (number % 3 * 7) + str(number // 6)
        content.append(f"{note},{name},{gap.join(cards[:3])},{gap.join(cards[3:])},{number + 1},0,play,{net}\n")
        expected.append((name, "".join(cards[:3]), "".join(cards[3:]), [number + 1, 0, 0, 0, 0], False, net))
        lines.append(line)
        line += content[-1].count("\n")
    opened = log("".join(content).replace("\n", "\r\n"))
    assert rows(opened) == expected
    assert [line for chunk in opened.chunks() for line in chunk.line] == lines
    keys, names = [key for chunk in opened.chunks() for key in chunk.round_key], [row[0] for row in expected]
    assert len(set(keys)) == len(set(names)) == len(set(zip(keys, names, strict=True)))


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("b,As2d,KhKd4s,500,0,play,0", "'As2d' is not three cards"),
        ("b,As2d1c,KhKd4s,500,0,play,0", "not three cards"),
        ("b,As2d3c4c,KhKd4s,500,0,play,0", "not three cards"),
        ("b,,KhKd4s,500,0,play,0", "player's cards are missing"),
        ("b,As2d3c,KhKd4s,5x,0,play,0", "'5x' is not an amount"),
        ("b,As2d3c,KhKd4s,500,0,play,", "the cell is empty"),
        ("b,As2d3c,KhKd4s,500,0,play,--5", "not an amount"),
        ("b,As2d3c,KhKd4s,500,0,play,1.2E+11", "not an amount"),
        ("b,As2d3c,KhKd4s,500,0,play," + "9" * 20, "is over"),
        ("b,As2d3c,KhKd4s,500,0,hold,0", "not play or fold"),
        ("b,As2d3c,KhKd4s,500,0,,0", "no decision"),
        ("b,As2d3c,KhKd4s,NaN,0,play,0", "not an amount"),
        (",As2d3c,KhKd4s,500,0,play,0", "round id is missing"),
        ("b,As2d3c,KhKd4s,500,0,play,1,000", "8 cells"),
        ("b,As2d3c,Kh", "3 cells"),
    ],
)
def test_a_row_that_would_be_misread_is_listed(log, row, why):
    opened = log(f"{HEADER}{GOOD}\n{row}\n{GOOD}")
    assert len(rows(opened)) == 2
    ((_, line, reason),) = opened.unreadable()
    assert line == 4
    assert why in reason


def test_stray_quotes_swallow_no_rows(log):
    opened = log(f'note,{HEADER}"a,{GOOD}b,{GOOD}c",{GOOD}')
    assert len(rows(opened)) == 3


def test_all_unreadable_rows_are_counted_and_the_first_listed(log):
    opened = log(HEADER + "x\nb,?,,1,0,play,0\n" * 700)
    assert rows(opened) == []
    assert opened.inputs()[0].unreadable == 1_400
    assert [line for _, line, _ in opened.unreadable()] == list(range(2, 1_002))


def test_broken_json_lines_are_listed(log):
    opened = log(FORMS["JSON Lines"] + '\n{"net": 1, "net": 2}\n[1]\n{"id": \n' + '{"a":' * 5_000)
    assert rows(opened) == ROWS
    assert [line for _, line, _ in opened.unreadable()] == [4, 5, 6, 7]


@pytest.mark.parametrize("content", ["", "\n\n", HEADER])
def test_an_empty_log_has_no_rows(log, content):
    opened = log(content)
    assert rows(opened) == []
    assert opened.inputs()[0].rows == 0


@pytest.mark.parametrize(
    ("nets", "options", "minor"),
    [
        (["500", "-7"], {}, [500, -7]),
        (["500"], {"amounts": "major"}, [50_000]),
        (["500.0"], {"amounts": "minor"}, [500]),
        (["$5", "-$7"], {}, [500, -700]),
        (["0.29", "1,234", "1.10-", "\u22121'000.5"], {}, [29, 123_400, -110, -100_050]),
        (["1,234"], {"decimal": "point"}, [1_234]),
        (["1,234"], {"decimal": "comma", "places": 3}, [1_234]),
        (["¥500"], {"places": 0}, [500]),
        (["0.005", "0.30000000000000004", "1.50"], {}, [30, 150]),
    ],
)
def test_amounts_are_exact(log, nets, options, minor):
    assert [row[-1] for row in rows(log(with_nets(*nets), **options))] == minor


def test_one_unit_holds_for_all_files(log):
    opened = log(with_nets("5"), with_nets("2.50"))
    assert [row[-1] for row in rows(opened)] == [500, 250]
    assert all("major units" in " ".join(file.understood) for file in opened.inputs())


@pytest.mark.parametrize(
    ("content", "flag"),
    [
        (with_nets("1.234"), "line 2.*--decimal"),
        (with_nets("5", "1,234"), "line 3.*--decimal"),
        (with_nets(*["5"] * 5_000, "2.50"), "line 5,002.*--amounts"),
        (with_nets("2.50").replace("ante", "ante_cents"), "--amounts"),
        (CLEAN.replace("net", "payout"), "--payouts"),
        (CLEAN.replace("net", "outcome"), "--column net="),
        (CLEAN.replace("pair_plus", "Ante Bet"), "--column ante="),
        (CLEAN.replace("decision", "what"), "--column decision="),
        (HEADER.replace("decision", "play") + "a,As2d3c,KhKd4s,500,0,1,0\n", "--column played="),
        (HEADER + "a,0 1 2,3 4 5,500,0,play,0\n", "--numbering"),
        (HEADER + GOOD.replace("g", "1.23457E+11"), "rounded its ids"),
        (HEADER.replace("round_id", "game_id") + GOOD * 20, "--column round_id="),
        (GOOD, "Add a header"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
        (HEADER + "x" * 300_000 + "\n", "own line"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_doubt_stops_the_run_and_names_the_fix(log, content, flag):
    with pytest.raises(InputError, match=flag):
        rows(log(content))


def test_flags_settle_the_doubt(log):
    assert rows(log(CLEAN.replace("net", "Ergebnis"), columns=(("net", "ergebnis"),))) == ROWS
    assert rows(log(CLEAN.replace("net", "payout"), payouts="net")) == ROWS
    assert rows(log(CLEAN.replace("net", "payout"), payouts="returned"))[0][-1] == 500
    numbered = log(HEADER + "a,0 1 51,13 14 15,500,0,play,0\n", numbering="suit_major")
    assert rows(numbered)[0][1:3] == ("2c3cAs", "2d3d4d")


def test_wagers_paid_apart_are_kept_apart(log):
    (chunk,) = log(FORMS["each wager apart"]).chunks()
    assert {lines: part.tolist() for lines, part in chunk.parts.items()} == {
        ("ante", "play"): [1000, -250, 0],
        ("ante_bonus",): [500, 0, 0],
        ("pair_plus",): [0, -100, 125000],
    }


def test_a_staked_wager_with_no_result_is_unreadable(log):
    opened = log(FORMS["each wager apart"].replace(",-100", ","))
    assert len(rows(opened)) == 2
    assert opened.unreadable()[0][1:] == (3, "There is a stake but nothing under 'pp_net'.")


def test_an_ambiguous_amount_near_the_top_is_refused_before_any_work(log):
    with pytest.raises(InputError, match="--decimal"):
        log(with_nets("1,234"))


def test_without_ids_every_row_is_its_own_round(log):
    opened = log(*[CLEAN.replace("round_id", "seat")] * 2)
    assert len({key for chunk in opened.chunks() for key in chunk.round_key}) == 6
    assert "no round id" in " ".join(opened.inputs()[0].understood)


def labels(opened, name):
    return [chunk.groups[name][1][place] for chunk in opened.chunks() for place in chunk.groups[name][0]]


@pytest.mark.parametrize(
    ("time", "dates"),
    [
        ("2024-02-01T23:59:00Z", None),
        ("01/02/2024 10:00", "dmy"),
        ("2/1/24", "mdy"),
        ("01.02.2024", None),
        ("1 February 2024 10:00", None),
        ("1706831999000", None),
        ("45323.75", None),
    ],
)
def test_days(log, time, dates):
    assert labels(log(f"time,{HEADER}{time},{GOOD},{GOOD}", dates=dates), "day") == ["2024-02-01", "no date"]


def test_an_ambiguous_date_is_not_guessed(log):
    opened = log(f"date,{HEADER}01/02/2024,{GOOD}")
    assert [chunk.groups for chunk in opened.chunks()] == [{}]
    assert "--dates" in opened.inputs()[0].understood[-1]


def test_labels_past_the_limit_are_other(log):
    opened = log("Table," + HEADER + "".join(f"t{number},{GOOD}" for number in range(1_002)), by=("table",))
    assert labels(opened, "table") == [f"t{number}" for number in range(1_000)] + ["other"] * 2


def test_a_file_that_changes_between_passes_is_refused(log):
    opened = log(CLEAN)
    rows(opened)
    log(CLEAN + GOOD)
    with pytest.raises(InputError, match="changed"):
        rows(opened)
