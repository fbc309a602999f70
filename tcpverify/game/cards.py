"""Cards as the protocol writes them. Numbers run from 0 in the order 2c 2d 2h 2s 3c ... As."""

from collections.abc import Iterable

RANKS = "23456789TJQKA"
SUITS = "cdhs"
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
CARD_NUMBERS = {card: number for number, card in enumerate(CARDS)}
HIDDEN = 255  # in place of the number of each card in a dealer's hand that was not shown

RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")


def split_cards(text: str) -> list[str]:
    """Returns each card's two letters: 'Qc3d2h' as ['Qc', '3d', '2h']."""
    if len(text) == 6:  # a hand, many times in each round at the table
        return [text[:2], text[2:4], text[4:]]
    if len(text) == 12:  # or a deal
        return [text[:2], text[2:4], text[4:6], text[6:8], text[8:10], text[10:]]
    return [text[i : i + 2] for i in range(0, len(text), 2)]


def card_numbers(text: str) -> list[int]:
    if len(text) == 6:
        return [CARD_NUMBERS[text[:2]], CARD_NUMBERS[text[2:4]], CARD_NUMBERS[text[4:]]]
    return [CARD_NUMBERS[card] for card in split_cards(text)]


def join_cards(numbers: Iterable[int]) -> str:
    return "".join(CARDS[number] for number in numbers)


def card_name(number: int) -> str:
    """Returns a card's name in words: 51 as 'ace of spades'."""
    return f"{RANK_NAMES[number // 4]} of {SUIT_NAMES[number % 4]}"


def is_hand(text: object) -> bool:
    return isinstance(text, str) and text[:2] in CARD_NUMBERS and text[2:4] in CARD_NUMBERS and text[4:] in CARD_NUMBERS


def any_other_hand(cards: str) -> str:
    """Returns a hand that shares no card with these, to stand in for a dealer's on which nothing depends."""
    return "".join([card for card in CARDS if card not in cards][:3])
