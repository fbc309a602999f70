"""The grammar of cards as people write them: Td, 10D, D10, 10♦, (14, spades) or ten of diamonds.

Text is brought down to two small letters a card. No letter is both a rank and a suit, so their order and the gaps
between them never matter. Each step works on bytes and keeps line feeds, so that it can take a whole file at once.
"""

import re
import unicodedata

from tcpverify.game.cards import CARDS, RANK_NAMES, RANKS, SUIT_NAMES, join_cards
from tcpverify.game.errors import InputError

# Where cards are the numbers 0 to 51: the card, in the protocol's order, that each stands for.
NUMBERINGS = {
    "rank_major": tuple(range(52)),
    "suit_major": tuple(number % 13 * 4 + number // 13 for number in range(52)),
    "suit_major_ace_first": tuple((number - 1) % 13 * 4 + number // 13 for number in range(52)),
}
CARD_OF_LETTERS = {both.lower().encode(): number for number, card in enumerate(CARDS) for both in (card, card[::-1])}
JOINERS = b"-/_.:+"  # between cards, but also inside dates and times
GAP_BEFORE_SUIT = re.compile(rb"(?<=[0-9tjqka])[ _-]+(?=[cdhs]\b)")
GAP_AFTER_SUIT = re.compile(rb"(?<=\b[cdhs])[ _-]+(?=[0-9tjqka])")

_SEPARATORS = b"\t\v\f\x1a\x1f,;|[](){}'\"="
_SPACED = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_SIGNS = {
    **dict(zip("♣♧♦♢♥♡♠♤", "ccddhhss", strict=True)),
    **dict.fromkeys("\ufe0e\ufe0f", ""),  # these pick a text or an emoji glyph
    **dict.fromkeys("\u00a0\u202f\u2009\u3000\u200b‘’“”", " "),  # noqa: RUF001
    **dict.fromkeys("–—−", "-"),  # noqa: RUF001
}
_WORDS = [
    *((word, suit[0]) for suit in SUIT_NAMES for word in (suit, suit[:-1])),
    *zip(RANK_NAMES, RANKS.lower(), strict=True),
    *((word, " ") for word in ("_of_", " of ", "card ", "rank ", "suit ", "rank.", "suit.", " : ")),
    ("of", ""),
]


def simplify(text: str) -> bytes:
    """Returns text in small letters, with letters for suit signs and spaces for separators: '10♦,A♠' as b'10d as'."""
    if not text.isascii():
        for sign, plain in _SIGNS.items():
            text = text.replace(sign, plain)
        text = unicodedata.normalize("NFKC", text)  # full-width letters and digits
    return text.encode(errors="replace").lower().translate(_SPACED)


def abbreviate(text: bytes) -> bytes:
    """Returns simplified text with letters for words: b'ten of diamonds' as b't d'."""
    for word, letter in _WORDS:
        text = text.replace(word.encode(), letter.encode())
    return text


def compact(text: bytes) -> bytes:
    """Returns simplified text with no gaps, and letters for the ranks 10 to 14: b'10-d 14s' as b'tdas'."""
    if b"1" in text:
        text = text.replace(b"10", b"t")
    if b"1" in text:
        for number, rank in ((b"11", b"j"), (b"12", b"q"), (b"13", b"k"), (b"14", b"a")):
            text = text.replace(number, rank)
    return text.translate(None, b" " + JOINERS)


def lettered_cards(text: bytes) -> list[int]:
    """Returns the numbers of the cards in simplified text that has no words; none unless all of it is cards."""
    letters = compact(text)
    cards = [CARD_OF_LETTERS.get(letters[at : at + 2], -1) for at in range(0, len(letters), 2)]
    return [] if -1 in cards else cards


def cards_in(text: str) -> list[int]:
    """Returns the numbers of the cards that text spells in any way; none unless all of it is cards."""
    simple = simplify(" ".join(text.split()))
    return lettered_cards(simple) or lettered_cards(abbreviate(simple))  # letters first: 'dJ Ac Ks' may be 'djacks'


def spells_cards(text: str) -> bool:
    """Returns whether text is one or more cards, in any spelling, and nothing else."""
    return bool(cards_in(text))


def read_cards(text: str) -> str:
    """Returns a spec's cards as the protocol writes them: '10♦ as, H2' as 'TdAs2h'. Repeats are not looked for."""
    # A program may write 11 for a jack, but from a person it is as likely a slip or an ace.
    if not (cards := cards_in(text)) or re.search(b"1[1-4]", simplify(text)):
        raise InputError(
            f"cannot read a card in {text[:60]!r}. "
            "Write a rank (2 to 10, T, J, Q, K, A) and a suit (c, d, h, s), such as Td or 10♦."
        )
    return join_cards(cards)
