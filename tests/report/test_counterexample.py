import pytest

from tcpverify.report.counterexample import faces, hands, rows
from tcpverify.result.model import Counterexample
from tests.report.results import TIE


def test_a_missing_line_is_zero_but_a_missing_net_is_unknown():
    assert rows(TIE) == [
        ("Ante", "0.00", "-5.00", True),
        ("Play", "0.00", "0.00", False),
        ("Change in the wallet", "0.00", "not given", False),
    ]


def test_an_engine_that_sends_only_net_is_not_blamed_for_lines():
    case = Counterexample(expected={"ante": 500, "net": 500}, actual={"net": 0})
    assert [(row.actual, row.differs) for row in rows(case)] == [("not given", False), ("0.00", True)]


@pytest.mark.parametrize(
    ("key", "expected", "actual", "shown"),
    [
        ("ante", 500, 500.0, ("+5.00", "+5.00", False)),
        ("ante", 500, 500.5, ("+5.00", "500.5 minor units", True)),
        ("ante", 500, None, ("+5.00", "null", True)),
        ("comparison", 1, 0, ("the first", "neither: a tie", True)),
        ("comparison", 1, [1], ("the first", "[1]", True)),
        ("qualifies", True, False, ("yes", "no", True)),
        ("category", "high_card", "high card", ("high card", '"high card"', True)),
        ("category", "high_card", "", ("high card", '""', True)),
    ],
)
def test_answers_are_put_in_words(key, expected, actual, shown):
    assert rows(Counterexample(expected={key: expected}, actual={key: actual}))[0][1:] == shown


def test_compared_hands_are_not_called_player_and_dealer():
    case = Counterexample(op="compare", player="2c3c4c", dealer="AsAdAh")
    assert [holder for holder, _ in hands(case)] == ["First hand", "Second hand"]


def test_only_real_cards_are_drawn():
    assert faces("TdAs") == [("10", "♦", "ten of diamonds", True), ("A", "♠", "ace of spades", False)]
    assert faces("TdA") == faces("Td1x") == []
