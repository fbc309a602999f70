"""The words that sentences are made of, and tables that read them."""

import re
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from benchmarks.findings.cards import RANKS, Cards, Shape, shape_of
from benchmarks.findings.game import CATEGORIES
from benchmarks.findings.six_cards import NOTHING, PRIZES

T = TypeVar("T")


class Unread(Exception):
    """No table has these words."""


class Untrue(Exception):
    """The words are false, and this is why."""


def require(holds: object, why: str) -> None:
    if not holds:
        raise Untrue(why)


_NAMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
RANK_OF = {name: at + 2 for at, name in enumerate(_NAMES)}
LINE_OF = {"ante": "ante", "play": "play", "play bet": "play", "ante and play": "ante"} | {
    line.replace("_", " "): line for line in ("ante_bonus", "pair_plus", "six_card_bonus")
}
_PLURALS = ("high-card hands", "pairs", "flushes", "straights", "three of a kind hands", "straight flushes")
CATEGORY_OF = {name.replace("_", " "): name for name in (*CATEGORIES, *PRIZES, "mini_royal")}
CATEGORY_OF |= dict(zip(_PLURALS, CATEGORIES, strict=True)) | {"losing hand": NOTHING}


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


# In a pattern, <name> captures one of these; <name+> a list of them; <name?> matches one and captures nothing.
_SLOTS = {
    "line": r"(?:the |an )?(?:ante bonus|pair plus|six card bonus|ante|play bet|play)",
    "category": rf"(?:a )?{any_of(CATEGORY_OF)}",
    "hand": r"(?:suited |mixed )?[2-9tjqka]-[2-9tjqka]-[2-9tjqka]",
    "rank": any_of(RANK_OF),
    "suit": "(?:club|diamond|heart|spade)",
    "money": r"[\d,]+\.\d\d",
    "n": r"\d+(?:,\d{3})*",
    "fate": r"(?:pays nothing|(?:wins|pays) \d+ to 1|wins|is returned|is lost \d+ times over|is lost)",
    "any": ".+?",
}
_JOINS = r", and |, | and | or "


def _slot(found: re.Match[str]) -> str:
    one = _SLOTS[found[1]]
    return {"": f"({one})", "+": f"({one}(?:(?:{_JOINS}){one})*)", "?": one}[found[2]]


class Table(Generic[T]):
    """Patterns, each with what makes a meaning of its captures. Case is ignored, and the first to match is taken."""

    def __init__(self, rows: dict[str, Callable[..., T]]) -> None:
        self._rows = [(re.compile(re.sub(r"<(\w+)([+?]?)>", _slot, words)), make) for words, make in rows.items()]

    def read(self, text: str) -> T:
        for pattern, make in self._rows:
            if found := pattern.fullmatch(text.lower().removesuffix(".")):
                return make(*found.groups())
        raise Unread(text)

    def read_list(self, text: str) -> list[T]:
        """Reads "a, b and c", where an item may have a comma or an "and" of its own."""
        cuts = [found.span() for found in re.finditer(", and |, | and ", text)]
        for end, start in reversed([*cuts, (len(text), len(text))]):
            try:
                return [self.read(text[:end]), *(self.read_list(text[start:]) if text[start:] else ())]
            except Unread:
                continue
        raise Unread(text)


def look_up(meanings: dict[str, T], words: str) -> T:
    if words not in meanings:
        raise Unread(words)
    return meanings[words]


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) ", text)


def items(text: str) -> list[str]:
    return re.split(_JOINS, text)


def number(text: str) -> int:
    """A count; or money, in minor units."""
    return int(re.sub("[,.]", "", text))


def line_of(text: str) -> str:
    return look_up(LINE_OF, re.sub("^(the|an) ", "", text))


def category_of(text: str) -> str:
    return look_up(CATEGORY_OF, text.removeprefix("a "))


def multiple_of(fate: str) -> int:
    """What a line wins, in stakes."""
    if found := re.search(r"\d+", fate):
        return int(found[0]) * (-1 if "lost" in fate else 1)
    return {"wins": 1, "is lost": -1}.get(fate, 0)


def shapes_of(text: str) -> set[Shape]:
    """The shapes that a list such as "A-2-3 and suited K-A-2" names."""
    shapes = set()
    for name in items(text):
        suiting, _, held = name.rpartition(" ")
        ranks = tuple(sorted((RANKS.index(rank) + 2 for rank in held.upper().split("-")), reverse=True))
        ways = {"suited": [True], "mixed": [False]}.get(suiting, [False, True][: 1 + (len(set(ranks)) == 3)])
        shapes |= {Shape(ranks, suited) for suited in ways}
    return shapes


def named(text: str) -> Callable[[Cards], bool]:
    shapes = shapes_of(text)
    return lambda cards: shape_of(cards) in shapes
