import pytest

# An engine with hands and nothing else: right, wrong, or short of what `hands` needs.
_HANDS = """
name, version = "Tiny *engine*", "1"
ORDER = ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]

with open("starts", "a") as starts:
    starts.write("x")


def strength(hand):
    ranks = sorted(("23456789TJQKA".index(card[0]) for card in hand), reverse=True)
    if ranks == [12, 1, 0] and {wheel}:
        ranks = [1, 0, -1]
    ranks.sort(key=ranks.copy().count, reverse=True)
    distinct, flush = len(set(ranks)), len({{card[1] for card in hand}}) == 1
    straight = distinct == 3 and ranks[0] - ranks[2] == 2
    kind = 4 if distinct == 1 else 1 if distinct == 2 else 3 * straight + 2 * flush
    return (kind, *ranks)


def classify(hand):
    return ORDER[strength(hand)[0]]


def qualifies(hand):
    return strength(hand) >= (0, 10)
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with an adapter for each verdict of `--only hands`, such as pass.py."""
    (tmp_path / "pass.py").write_text(_HANDS.format(wheel=True))
    (tmp_path / "fail.py").write_text(_HANDS.format(wheel=False))
    (tmp_path / "incomplete.py").write_text("def shuffle():\n    return []\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path
