import gzip
import hashlib

import pytest

from tcpverify.game.errors import InputError
from tcpverify.sources.logs import source
from tcpverify.sources.logs.source import ExportedFile

LINES = ["Title", "10♦ A♠ 2♥ 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc", "", "last"]


def read(folder, data):
    (folder / "file").write_bytes(data)
    file = ExportedFile(str(folder / "file"))
    return file, [pair for first, lines in file.blocks() for pair in enumerate(lines, first)]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_however_saved_the_lines_are_the_same(tmp_path, encoding, ending, pack):
    data = pack(ending.join(LINES).encode(encoding))
    file, lines = read(tmp_path, data)
    assert lines == list(enumerate(LINES, 1))
    assert file.sha256 == hashlib.sha256(data).hexdigest()


def test_lines_keep_their_numbers_across_blocks(tmp_path):
    _, lines = read(tmp_path, "".join(f"{n}\r\n" for n in range(1, 200_001)).encode())
    assert lines == [(n, str(n)) for n in range(1, 200_001)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"Ah Kd 2c\n" * 999)[:-9], "cut short"),
        (b"PK\x03\x04", "workbook"),
        (bytes(range(256)), "not text"),
        (b"ok\n" + b"x" * 70_000, "line 2 has over"),
        (b"\n" * 1_001, "over 1,000 lines"),
    ],
    ids=range(5),
)
def test_refusals_name_the_cause(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr(source, "MOST_LINES", 1_000)
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data)
