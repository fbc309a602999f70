import json
import math

import pytest
from msgspec.structs import replace

from tcpverify.game.errors import InputError
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.report.folder import write_folder
from tcpverify.result.model import SpecInfo
from tcpverify.result.reading import MAX_BYTES, read_result
from tests.report.results import attempt, bare, failing, incomplete, passing, shuffle


@pytest.fixture
def record(tmp_path):
    write_folder(failing(notes=['café \\" ' + "[" * 99]), tmp_path)
    return tmp_path / "result.json"


@pytest.mark.parametrize("make", [bare, passing, failing, incomplete])
def test_a_result_reads_back_from_its_file_or_folder(tmp_path, make):
    write_folder(make(), tmp_path)
    assert read_result(tmp_path) == read_result(tmp_path / "result.json") == make()


@pytest.mark.parametrize("name", built_in_specs())
def test_every_built_in_spec_reads_back(tmp_path, name):
    spec = load_spec(name).spec
    write_folder(bare(spec=SpecInfo(source=name, sha256="", content=spec)), tmp_path)
    assert read_result(tmp_path).spec.content == spec


def test_statistics_that_are_not_finite_read_back(tmp_path):
    first = attempt()
    first.statistics = [replace(first.statistics[0], value=v, detail="nan") for v in (math.inf, -math.inf, math.nan)]
    write_folder(passing(shuffle=shuffle(first)), tmp_path)
    assert repr(read_result(tmp_path).shuffle.attempts) == repr([first])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_result_saved_by_an_editor_is_the_same(record, encoding):
    clean = read_result(record)
    text = json.dumps(json.loads(record.read_text()), indent=1, ensure_ascii=False)
    record.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_result(record) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:300], "cut short"),
        (lambda data: b"<!doctype html>", "not JSON"),
        (lambda data: b"\x81\x8d\x90", "not a text file"),
        (lambda data: data.replace(b'"spec": "', b'"spec": "1e999999999", "was": "'), "returns.0.spec.*not a fraction"),
        (lambda data: b"[]", "not a tcpverify result"),
        (lambda data: b"9" * 5000, "thousands of digits"),
        (lambda data: b"[" * 100_000, "nested more than 32"),
        (lambda data: data.ljust(MAX_BYTES + 1), "over 16 MiB"),
        (lambda data: b'{"format": 2}', "format 2.*Upgrade"),
        (lambda data: data.replace(b'"verdict"', b'"v"'), "verdict"),
        (lambda data: data.replace(b'"started": "', b'"started": "at '), "not a tcpverify result"),
        (lambda data: data.replace(b'"dealer_qualifies": "', b'"dealer_qualifies": "Z'), "rules.dealer_qualifies"),
        (lambda data: data.replace(b'"straight": ', b'"straight": 99999999999999999999'), r"pays\.\w+\.straight"),
    ],
)
def test_what_is_no_result_is_refused_by_name(record, change, message):
    record.write_bytes(change(record.read_bytes()))
    with pytest.raises(InputError, match=rf"result\.json: .*{message}"):
        read_result(record)


def test_a_folder_without_a_result_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"result\.json: cannot be read"):
        read_result(tmp_path)


def test_an_unpayable_line_is_read_from_the_words_of_the_first_release(record):
    stored = json.loads(record.read_text())
    case = stored["findings"][0]["counterexample"]
    del case["unpayable"]
    case["actual"] = {"error": "cannot be paid: pair_plus = 350.5"}
    record.write_text(json.dumps(stored))
    assert read_result(record).findings[0].counterexample.unpayable == "pair_plus"
