"""Cards as people write them (Td, 10D, D10, 10♦), read into the protocol's text."""

import re

from tcpverify.game.errors import InputError

# The last two pick a text or an emoji glyph.
SUIT_SIGNS = dict(zip("♣♧♦♢♥♡♠♤", "ccddhhss", strict=True)) | {"\ufe0e": "", "\ufe0f": ""}
# Where cards are the numbers 0 to 51: the card, in the protocol's order, that each stands for.
NUMBERINGS = {
    "rank_major": tuple(range(52)),
    "suit_major": tuple(number % 13 * 4 + number // 13 for number in range(52)),
    "suit_major_ace_first": tuple((number - 1) % 13 * 4 + number // 13 for number in range(52)),
}

_PLAIN = str.maketrans(SUIT_SIGNS)
_GAP = r"""[\s,;|/_.:+\-\[\](){}'"]*+"""
_RANK = "(?P<rank>10|[2-9tjqka])"
_SUIT = "(?P<suit>[cdhs])"
_LEADING_GAP = re.compile(_GAP)
_RANK_FIRST = re.compile(_RANK + _GAP + _SUIT + _GAP)
_SUIT_FIRST = re.compile(_SUIT + _GAP + _RANK + _GAP)


def read_cards(text: str) -> str:
    """'10♦ as, H2' as 'TdAs2h'. It neither counts the cards nor looks for repeats.

    No letter is both a rank and a suit, so each card's first character tells which comes first.
    """
    plain = text.lower().translate(_PLAIN)
    gap = _LEADING_GAP.match(plain)
    at = gap.end() if gap else 0
    cards = []
    while at < len(plain):
        card = _RANK_FIRST.match(plain, at) or _SUIT_FIRST.match(plain, at)
        if card is None:
            raise InputError(
                f"cannot read a card at {plain[at : at + 12]!r}. "
                "Write a rank (2 to 10, T, J, Q, K, A) and a suit (c, d, h, s), such as Td or 10♦."
            )
        cards.append(card["rank"].replace("10", "t").upper() + card["suit"])
        at = card.end()
    return "".join(cards)
