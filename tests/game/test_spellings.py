import pytest

from tcpverify.game.cards import CARDS, card_name, join_cards
from tcpverify.game.errors import InputError
from tcpverify.game.spellings import cards_in, read_cards, spells_cards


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


@pytest.mark.parametrize(
    "text",
    ["Ten of Diamonds, ace_of_spades, two hearts", "(10, d) (14, spades) (2, h)", "T d, s A,\n2 h", "Td - As - 2h"],
)
def test_words_numbered_ranks_and_gaps(text):
    assert join_cards(cards_in(text)) == "TdAs2h"
    assert spells_cards(text)


def test_every_card_by_its_name():
    assert cards_in(", ".join(map(card_name, range(52)))) == list(range(52))


def test_letters_that_happen_to_spell_a_word_are_letters():
    assert read_cards("DJACKS") == "JdAcKs"


@pytest.mark.parametrize(
    "text", ["", " - ", "of", "1d", "1 0d", "15d", "AsK", "As??2c", "12 13 14", "As Joker", "\ud800"]
)
def test_what_spells_no_cards(text):
    assert not spells_cards(text)
