import pytest

from tcpverify.game.cards import CARDS
from tcpverify.game.errors import InputError
from tcpverify.game.spellings import read_cards


@pytest.mark.parametrize(
    "text",
    ["TdAs2h", "10D AS 2H", "D10SAH2", "10♦, a♠\ufe0f, 2♡", "['td', 'as', '2h']", "d-10|s-a|h-2", " 10dSA2h"],
)
def test_spellings_of_one_hand(text):
    assert read_cards(text) == "TdAs2h"


def test_a_whole_deck_either_way_round():
    deck = "".join(CARDS)
    assert read_cards(deck.lower()) == deck
    assert read_cards("".join(suit + rank.replace("T", "10") for rank, suit in CARDS)) == deck


@pytest.mark.parametrize("text", ["1d", "11d", "Kx", "K", "Kd 8", "d1", "Joker", "D100"])
def test_what_is_no_card_is_refused(text):
    with pytest.raises(InputError, match="cannot read a card"):
        read_cards(text)
