"""A table's faults are all reported in one audit, and `replay` tells which have been mended."""

import pytest

from tcpverify.auditing.replay import replay
from tests.memory import in_memory
from tests.table.tables import audit_table, table_at
from tests.table.test_chipless import STUD, Game, played

NAME = "three-card-stud"
FAULTS = ("takes less than zero", "plays on credit", "takes zero")


def states(result, target):
    return [each.state for each in replay(result, target).findings]


@pytest.fixture(scope="module")
def three_faults():
    return audit_table(NAME, *FAULTS)


def test_faults_of_one_check_are_all_reported_the_gravest_first(three_faults):
    assert [each.check for each in three_faults.findings] == ["table.refusals"] * 3
    words = ("a chip of -", "a Play bet beyond the balance", "a chip of 0.00")
    assert all(said in each.sentence for said, each in zip(words, three_faults.findings, strict=True))


@pytest.mark.parametrize("left", [FAULTS, FAULTS[1:2], ()])
def test_replay_tells_each_repair(three_faults, left):
    assert states(three_faults, table_at(NAME, *left)) == ["fails" if fault in left else "fixed" for fault in FAULTS]


@pytest.mark.parametrize("fault", ["pays twice", "double Play"])
def test_a_fault_that_needs_a_win_is_shown_mended(fault):
    result = audit_table(NAME, fault)
    assert (states(result, table_at(NAME, fault)), states(result, table_at(NAME))) == (["fails"], ["fixed"])


def test_a_fault_on_rare_cards_is_not_called_mended():
    result = audit_table(NAME, "taxes clubs", rounds=1_000)
    assert set(states(result, table_at(NAME))) == {"unknown"}


def test_a_game_with_no_chips_is_replayed_too():
    result = played("pays again")
    again = [states(result, in_memory(Game(STUD, *quirks).adapter)) for quirks in (["pays again"], [])]
    assert again == [["fails"], ["fixed"]]
