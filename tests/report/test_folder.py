import msgspec
import pytest

from tcpverify.game.errors import InputError
from tcpverify.report.folder import DRAWN, prepare_folder, write_folder
from tcpverify.result.model import Counterexample, Result
from tests.report.results import check, failing, passing


def record(folder):
    return msgspec.json.decode((folder / "result.json").read_bytes(), type=Result)


def test_each_default_folder_is_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = {prepare_folder(None).resolve() for _ in range(3)}
    assert len(folders) == 3
    assert folders == set((tmp_path / "reports").resolve().iterdir())


@pytest.mark.parametrize("out", ["taken", "taken/below"])
def test_a_file_in_the_way_is_refused_and_kept(tmp_path, out):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(InputError, match=r"taken.*--out"):
        prepare_folder(tmp_path / out)
    assert (tmp_path / "taken").read_text() == "mine"


def test_a_folder_in_an_outputs_place_is_refused_before_the_audit(tmp_path):
    (tmp_path / "junit.xml").mkdir()
    with pytest.raises(InputError, match=r"junit\.xml in it is a folder"):
        prepare_folder(tmp_path)


def test_the_record_reads_back_and_no_draft_is_left(tmp_path):
    folder = prepare_folder(tmp_path / "a" / "b")
    write_folder(failing(), folder)
    assert record(folder) == failing()
    assert {path.name for path in folder.iterdir()} == {"result.json", "manifest.json", *DRAWN}


def test_what_json_cannot_hold_is_spelt_out(tmp_path):
    case = Counterexample(actual={"ante": float("nan"), "error": "caf\udce9"})
    write_folder(failing(checks=[check("payouts.ties", "fail", counterexamples=[case])]), tmp_path)
    assert record(tmp_path).checks[0].counterexamples[0].actual == {"ante": "nan", "error": r"caf\udce9"}


def test_a_drawing_that_breaks_leaves_the_record_and_no_earlier_pass(tmp_path):
    write_folder(passing(), tmp_path)
    with pytest.raises(ValueError, match="isoformat"):
        write_folder(failing(finished="never"), tmp_path)
    assert record(tmp_path).verdict == "fail"
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["result.json"]


def test_a_folder_that_has_gone_is_a_plain_error(tmp_path):
    with pytest.raises(InputError, match="gone"):
        write_folder(passing(), tmp_path / "gone")
