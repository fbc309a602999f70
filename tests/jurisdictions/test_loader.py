"""Jurisdictions' files, as shipped and as a lab writes them."""

import hashlib
import re
from pathlib import Path

import msgspec
import pytest

from tcpverify.game.errors import InputError
from tcpverify.jurisdictions.groups import GROUPS, RECORDS
from tcpverify.jurisdictions.loader import built_in_codes, built_in_jurisdictions, load_jurisdictions
from tcpverify.result.reading import read_result
from tests.report.results import passing

MANUAL = (Path(__file__).parents[2] / "docs" / "filing.md").read_text(encoding="utf-8")
OWN = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def loaded(folder, text, encoding="utf-8"):
    (folder / "own.toml").write_bytes(text.encode(encoding))
    return load_jurisdictions([str(folder / "own.toml")])[0]


def test_the_built_in_floors_and_levels():
    assert {each.code: (each.minimum_return, each.confidence) for each in built_in_jurisdictions()} == {
        **dict.fromkeys(["gb", "us-nj", "ca-on"], (None, None)),
        "it": ("90%", None),
        "mt": ("85%", None),
        "gli-19": ("75%", "99%"),
        "us-pa": (None, "95%"),
        "us-cfr-547": (None, "99%"),
    }


def test_a_code_is_read_in_any_case_and_counts_once():
    assert [each.source for each in load_jurisdictions(["US_NJ", "GB", "us-nj"])] == ["us-nj", "gb"]


@pytest.mark.parametrize(
    ("name", "said"), [("UK", "Did you mean gb?"), ("gli19", "Did you mean gli-19?"), ("", "empty")]
)
def test_an_unknown_code_is_refused_with_a_suggestion(name, said):
    with pytest.raises(InputError, match=re.escape(said)):
        load_jurisdictions([name])


def test_the_manual_names_every_code_and_group():
    assert all(f"`{name}`" in MANUAL for name in (*built_in_codes(), *GROUPS, *RECORDS))


def test_a_labs_file_is_identified_and_read_however_it_was_saved(tmp_path):
    own = loaded(tmp_path, OWN)
    assert (own.code, own.sha256) == ("own", hashlib.sha256(OWN.encode()).hexdigest())
    assert [clause.read_from for clause in own.clauses] == ["original", "original", "summary", "original"]
    assert loaded(tmp_path, OWN.replace("\n", "\r\n"), "utf-16").clauses == own.clauses
    assert loaded(tmp_path, OWN.replace('"4.10"', "4.10")).clauses == own.clauses


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2\nnovelty = 1", "reads format 1, not 2"),
        ("minimum_return", "minimum_retrun", "Did you mean minimum_return?"),
        ('"randomness"', '"randomnes"', "Did you mean randomness?"),
        ('"rtp.floor"', '"rtp.flor"', "Did you mean rtp.floor?"),
        ('minimum_return = "88%"', "", "rtp.floor needs a floor"),
        ('"88%"', '"880%"', "up to 100%"),
        ('"99%"', '"5%"', "confidence level from 50%"),
        ('"99%"', '"100%"', "below 100%"),
        ('confidence = "99%"', "", 'names a level, 99%. Add it above the clauses: confidence = "99%"'),
        ('confidence = "99%"', 'confidence = "95%"', "names a level, 99%"),
        ('read_from = "original"', "", r"clauses[1].read_from: missing"),
        ('"summary"', '"secondary"', "Use one of: original, copy, regulator, summary"),
        ("Ruritania", "R" * 81, "Keep at most 80"),
        (OWN[OWN.index("[[") :], "", "clauses: missing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(tmp_path, old, new, said):
    with pytest.raises(InputError, match=f"own.toml: .*{re.escape(said)}"):
        loaded(tmp_path, OWN.replace(old, new))


def test_a_stored_result_holds_the_whole_file_and_refuses_damage(tmp_path):
    own = loaded(tmp_path, OWN)
    stored = msgspec.json.encode(passing(jurisdictions=[own]))
    (tmp_path / "result.json").write_bytes(stored)
    assert read_result(tmp_path).jurisdictions == [own]
    for old, new in [(b'"88%"', b'"1e999999999%"'), (b'"99%"', b'"100%"')]:
        (tmp_path / "result.json").write_bytes(stored.replace(old, new))
        with pytest.raises(InputError, match="jurisdictions"):
            read_result(tmp_path)
