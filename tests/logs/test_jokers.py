import random

import pytest

from tcpverify.game.cards import CARDS
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.source import ExportedFile


@pytest.mark.parametrize(("extra", "lines"), [("Joker", range(300)), ("1s", range(300)), ("JK", [200])])
def test_a_value_that_is_shuffled_in_with_the_cards_is_not_passed_over(tmp_path, extra, lines):
    rng = random.Random(1)
    decks = [rng.sample(CARDS, 52) for _ in range(300)]
    for line in lines:
        decks[line].insert(rng.randrange(4, 52) if len(lines) > 1 else 0, extra)
    (tmp_path / "decks.txt").write_text("".join(" ".join(deck) + "\n" for deck in decks))
    file = DeckFile(ExportedFile(str(tmp_path / "decks.txt")))
    assert sum(map(len, file.chunks())) == 300 - len(lines)
    assert file.unreadable.count == len(lines)
