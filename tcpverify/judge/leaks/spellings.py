"""Finds whatever could be a card in a value. Most of it is not; betting tells which is."""

import re

from tcpverify.game.cards import RANK_NAMES, RANKS

MOST_READINGS = 64  # of one spelling in one text: a deck, and some to spare
_RANK_OF = {name: rank for names in (RANKS.lower(), RANK_NAMES) for rank, name in enumerate(names)}
_RANK_OF |= {"10": 8, "0": 8, "11": 9, "12": 10, "13": 11, "14": 12, "1": 12, "deuce": 0}
# Unicode has a knight between jack and queen.
_RANK_OF |= {chr(code): (code % 16 - 2 - (code % 16 > 12)) % 13 for code in range(0x1F0A1, 0x1F0DF)}
_RANK = "1[0-4]|[0-9tjqka]"
_NAME = "|".join((*RANK_NAMES, "deuce"))
_SUIT = "(?:clubs?|diamonds?|hearts?|spades?|[cdhs\u2660-\u2667])"
_CARDS = [
    re.compile(f"({_RANK}|{_NAME})(?:[ _-]?of[ _-]?|[ _:-])?{_SUIT}"),
    re.compile(f"{_SUIT}\ufe0f?[ _:-]?0?({_RANK})"),
    re.compile("([\U0001f0a1-\U0001f0de])"),
]
_RANKS = [*_CARDS, re.compile(f"({_NAME})"), re.compile("(?<![a-z0-9])([tjqka]|10|[2-9])(?![a-z0-9])")]
_NUMBER = re.compile(r"(?<![a-z0-9])[0-9]{1,2}(?![a-z0-9])")
CARD_KEY = f"(?:(?:{_RANK}|{_NAME})(?:[_-]of)?[_-]?{_SUIT}|{_SUIT}[_-]?(?:{_RANK}))+$"


def cards_in(text: str) -> list[str]:
    return [card[0] for spelling in _CARDS for card in spelling.finditer(text.lower())]


def ranks_in(value: object) -> dict[int, int]:
    """Returns the rank that each reading gives. A reading is numbered by its spelling and its turn in the text."""
    if type(value) is int and 0 <= value <= 59:
        value = str(value)
    if type(value) is not str:
        return {}
    text = value.lower()
    ways = [[_RANK_OF[name] for name in spelling.findall(text)] for spelling in _RANKS]
    numbers = [int(digits) for digits in _NUMBER.findall(text)]
    if numbers:  # counted by suit or by rank, from 0, 1 or face value, with the ace first or last
        for first, per_rank in ((0, 1), (1, 1), (2, 1), (0, 4), (4, 4), (8, 4), (1, 4), (5, 4)):
            ways.append([(number - first) // per_rank % 13 for number in numbers])
    return {
        way * MOST_READINGS + n: rank for way, ranks in enumerate(ways) for n, rank in enumerate(ranks[:MOST_READINGS])
    }
