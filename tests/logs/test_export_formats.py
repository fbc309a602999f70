"""The same rounds give the same hands in every container, and with whatever an export adds round them."""

import gzip
import hashlib
import io
import json
import sys
import zipfile
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from tcpverify.game.errors import InputError
from tcpverify.sources.logs.rounds.formats import json_document, text
from tcpverify.sources.logs.rounds.log import RoundLog
from tests.logs.back_office import MONEY, as_csv, expected, hands_in, play, reasons, saved, without

ROWS = play(120)
CSV, HEADER = as_csv(ROWS), as_csv(ROWS).partition("\n")[0] + "\n"
FLOATS = [row | {name: float(row[name]) for name in MONEY} for row in ROWS]
TURNED = [dict(reversed(row.items())) for row in ROWS]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(**sheets):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                sheet.write_row(at + 2, 1, row)
    return data.getvalue()


def cells(rows):
    return [list(rows[0]), *([int(row["round_id"]), *list(row.values())[1:]] for row in rows)]


def parquet(**changed):
    columns = {name: [row[name] for row in ROWS] for name in ROWS[0]} | changed
    pyarrow.parquet.write_table(pa.table({n: c for n, c in columns.items() if c is not None}), data := io.BytesIO())
    return data.getvalue()


def bets(row):
    return [{"type": wager, "amount": row[wager]} for wager in ("ante", "pair_plus") if row[wager]]


SIGNS = str.maketrans("cdhs", "♣♦♥♠")
FORMS = {
    "count": CSV + "(120 rows)\n",
    "labelled total": CSV + "Total (120 rounds),,,1500.00,600.00,,-35.00\n",
    "unlabelled total": CSV + ",,,1500.00,600.00,,-35.00\n\nGenerated on 1 April\n",
    "units and a notice": CSV.replace("\n", "\n,,,EUR,EUR,,EUR\n", 1) + "Confidential\n",
    "SQL Server": CSV.replace("\n", "\n--------,------,------,----,---------,--------,---\n", 1)
    + "\n(120 rows affected)\n\nCompletion time: 2024-04-01T10:00:00\n",
    "parts in other orders": as_csv(ROWS[:50]) + as_csv(TURNED[50:]),
    "parts with titles": "".join(f"Game report\nDay {at}\n\n{as_csv(ROWS[at : at + 40])}" for at in (0, 40, 80)),
    "a part with another column": as_csv(ROWS[:50]) + as_csv([{"note": "x"} | row for row in ROWS[50:]]),
    "JSON in a cell": as_csv([row | {"raw": json.dumps(list(range(30)), indent=1)} for row in ROWS]),
    "a space before quotes": HEADER
    + "".join(", ".join(f'"{cell}"'.replace(" ", ",") for cell in row.values()) + "\n" for row in ROWS),
    "float noise": as_csv(
        [row | {"net": repr(row["net"] * 1.1 - row["net"] * 0.1 + 0.3 - 0.1 - 0.2)} for row in FLOATS]
    ),
    "exponents": as_csv([row | {name: f"{row[name]:E}" for name in MONEY} for row in ROWS]),
    "JSON Lines": lines(FLOATS),
    "JSON Lines of mixed types": lines(
        r | {"ante": str(r["ante"])} if at % 50 == 49 else r for at, r in enumerate(FLOATS)
    ),
    "bets in a list": lines(without(row, "ante", "pair_plus") | {"bets": bets(row)} for row in FLOATS),
    "a pretty array": json.dumps(FLOATS, indent=2),
    "a wrapped array": json.dumps({"date": "2024-04-01", "net": 0, "data": {"rounds": FLOATS}}),
    "pages": lines({"data": FLOATS[at : at + 60]} for at in (0, 60)),
    "zip": zipped(
        **{"april/a.csv": CSV, "__MACOSX/._a.csv": b"\0", "readme.txt": "From the cage", "n.json": '{"rows": 1}'}
    ),
    "zip of two": zipped(a=as_csv(ROWS[:50]), b=gzip.compress(lines(FLOATS[50:]).encode())),
    "xlsx": workbook(Cover=[["Monthly report"]], Rounds=[["Rounds"], *cells(FLOATS), ["Total", "", "", 1500]]),
    "xlsx of two sheets in a zip": zipped(book=workbook(A=cells(FLOATS[:50]), B=cells(FLOATS[50:]))),
    "decimal256": parquet(net=pa.array([row["net"] for row in ROWS], pa.decimal256(50, 10))),
    "float32": parquet(net=pa.array([row["net"] for row in FLOATS], pa.float32())),
    "a map": parquet(
        ante=None,
        pair_plus=None,
        bets=pa.array(
            [[(b["type"], b["amount"]) for b in bets(r)] for r in FLOATS], pa.map_(pa.string(), pa.float64())
        ),
    ),
    "suit signs as bytes": parquet(player=[row["player"].translate(SIGNS).encode() for row in ROWS]),
    "hands as lists": parquet(dealer=[row["dealer"].split() for row in ROWS]),
}


@pytest.mark.parametrize("block", [2_000, text.BLOCK])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_hands(tmp_path, monkeypatch, form, block):
    monkeypatch.setattr(text, "BLOCK", block)
    log = saved(tmp_path, FORMS[form])
    assert hands_in(log) == expected(ROWS)
    assert not log.unreadable()
    assert {file.sha256 for file in log.inputs()} == {hashlib.sha256((tmp_path / "export-0").read_bytes()).hexdigest()}


def test_standard_input_is_read_as_often_as_needed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stored := gzip.compress(CSV.encode()))))
    log = RoundLog(["-"])
    assert hands_in(log) == hands_in(log) == expected(ROWS)
    assert [(file.name, file.sha256) for file in log.inputs()] == [
        ("standard input", hashlib.sha256(stored).hexdigest())
    ]


def test_what_an_archive_holds_besides_is_named(tmp_path):
    assert "no rounds: 'readme.txt' and 'n.json'." in " ".join(saved(tmp_path, FORMS["zip"]).inputs()[0].understood)
    assert [name[-2:] for name in saved(tmp_path, FORMS["zip of two"]).names] == ["/a", "/b"]


def test_a_dealer_of_three_nulls_is_hidden(tmp_path):
    (chunk,) = saved(tmp_path, parquet(dealer=pa.array([[None] * 3] * 120, pa.list_(pa.string())))).chunks()
    assert (len(chunk), chunk.shown.any()) == (120, False)


@pytest.mark.parametrize("form", [as_csv, lines])
def test_lines_stay_true_across_blanks_and_damage(tmp_path, monkeypatch, form):
    monkeypatch.setattr(text, "BLOCK", 2_000)
    content = form(FLOATS).replace("\n", "\n\n", 70).split("\n")
    content[150] = content[150][:20]
    log = saved(tmp_path, "\n".join(content))
    found = [(i, line) for c in log.chunks() for i, line in zip(c.round_ids(range(len(c))), c.line, strict=True)]
    assert len(found) == 119
    assert all(name in content[line - 1] for name, line in found)
    assert list(reasons(log)) == [151]


def test_a_time_in_json_keeps_its_own_zone(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 2_000)
    (chunk,) = saved(tmp_path, lines(row | {"time": "2024-03-31T23:30:00-05:00"} for row in FLOATS)).chunks()
    assert (chunk.groups["day"][1], chunk.groups["month"][1]) == (["2024-03-31"], ["2024-03"])


@pytest.mark.parametrize(
    "tail", ["ERROR: the query was cancelled\n", "1001\n", ",,,5.00,0.00,,900.00\n" + as_csv(ROWS[:1], header=False)]
)
def test_what_may_be_a_lost_round_is_not_taken_for_a_footer(tmp_path, tail):
    log = saved(tmp_path, CSV + tail)
    hands_in(log)
    assert list(reasons(log)) == [122]


@pytest.mark.parametrize(
    ("amounts", "kind", "minor"),
    [(100, pa.float64(), 1), (100, pa.decimal128(18, 2), 1), (1, pa.float64(), 100), (1, pa.decimal128(18, 2), 100)],
)
def test_whole_cents_in_a_type_with_decimals_are_not_taken_for_dollars(tmp_path, amounts, kind, minor):
    columns = {name: pa.array([row[name] * amounts for row in ROWS], pa.decimal128(18, 2)).cast(kind) for name in MONEY}
    log = saved(tmp_path, parquet(**columns))
    assert hands_in(log) == expected(ROWS)
    assert log.unit_is_assumed == (minor == 1)


def test_cents_that_went_through_floats(tmp_path):
    assert hands_in(saved(tmp_path, [row | {n: row[n] * 100 for n in MONEY} for row in FLOATS])) == expected(ROWS)


def test_a_late_wager_is_asked_for_and_then_read(tmp_path):
    early = [row for row in ROWS if not row["pair_plus"]]
    content = as_csv([without(row, "pair_plus") for row in early]) + CSV
    with pytest.raises(InputError, match="--column pair_plus=pair_plus"):
        hands_in(saved(tmp_path, content))
    assert hands_in(saved(tmp_path, content, columns=(("pair_plus", "pair_plus"),))) == expected(early + ROWS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<html><body><table><tr><td>round_id</td></tr></table></body></html>", "web page"),
        (json.dumps(FLOATS, indent=2)[:-30], "not valid JSON on line"),
        (json.dumps({"data": [{"a": 1}]}, indent=2), "keys of a round"),
        ('{\n"a":' + "[" * 100_000, "nested"),
        (zipped(a=CSV)[:-30], "damaged"),
        (zipped(a=CSV, b=as_csv(ROWS, header=False)), "/b: none of its first"),
        (zipped(a=zipped(b=CSV)), "archive in an archive"),
        (zipped(**{str(n): "" for n in range(1_001)}), "1,000 files"),
        (zipped(**{"xl/workbook.xml": "x"}), "not a workbook"),
        (CSV + "Game No,Dealer Hand,Player Hand,Ante Bet,PP,Action,Profit\n", "line 122 is a header"),
        (gzip.compress(HEADER.encode() + b"\n" * 6_000_000), "hold no round"),
        (gzip.compress(b"\n" * 6_000_000), "hold no round"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        hands_in(saved(tmp_path, content))


def test_a_document_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(json_document, "MOST_BYTES", 1_000)
    with pytest.raises(InputError, match="Write it as JSON Lines"):
        saved(tmp_path, FORMS["a pretty array"])


def test_each_currency_has_its_own_places(tmp_path):
    row = ROWS[0] | {"pair_plus": ""}
    amounts = {"EUR": "5.50", "\uff4apy.": "1600", "KWD": "1.250", "BTC": "0.00000005", "FUN": "5"}
    rows = [row | {"ante": a, "net": a, "currency": code} for code, a in amounts.items()]
    (chunk,) = saved(tmp_path, rows).chunks()
    assert [chunk.currencies[at] for at in chunk.currency] == [
        ("EUR", 2),
        ("JPY", 0),
        ("KWD", 3),
        ("BTC", 8),
        ("FUN", 2),
    ]
    assert chunk.net.tolist() == [550, 1600, 1250, 5, 500]


def test_signs_on_amounts_are_currencies_too(tmp_path):
    pairs = [("€5", "5"), ("£5", "-£5"), ("5 EUR", "€5"), ("€5", "£5")]
    log = saved(tmp_path, [ROWS[0] | {"ante": ante, "pair_plus": Decimal(0), "net": net} for ante, net in pairs])
    (chunk,) = log.chunks()
    assert [chunk.currencies[at].code for at in chunk.currency] == ["EUR", "GBP", "EUR"]
    assert list(reasons(log)) == [5]
