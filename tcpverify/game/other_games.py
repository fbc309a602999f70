"""Rules that casinos offer and no spec can state, known by the words that people write for them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tcpverify.game.values import Value, snake_case

_FREE_TEXT = ("name", "description", "assumptions", "erratum", "decision")
_ABSENT = ("false", "no", "none", "never", "0")


class _Rule(NamedTuple):
    name: str
    words: str  # searched for in "table.key=value", in snake case
    ours: str  # what every game here has instead
    as_ours: tuple[str, ...] = ()  # further values that say just that


_RULES = (
    _Rule(
        "an exposed dealer card",
        r"expos|up_?card|face_?up|open_card|dealer_(shows|show_|open|cards?_(up|shown|seen))|visible|reveal|flash"
        r"|(show|see)s?_(one_|a_)?dealer",
        "keeps the dealer's cards hidden until the player decides",
    ),
    _Rule("a Blind bet", r"blind", "has no Blind"),
    _Rule(
        "a raise of more than the Ante",
        r"raise|max_play|(^|\.)play(_bet)?[._](multip|max|times|size|limit|up_to)|(^|\.)play(_bet)?=.*(\dx|times)"
        r"|^rules\.play(_bet)?=",
        "has a Play bet equal to the Ante",
        ("1", "1x", "ante"),
    ),
    _Rule(
        "community cards",
        r"communit|(^|[._=])(board|flop)|(shared|common)_card",
        "gives each hand three cards of its own",
    ),
    _Rule("a bad-beat bet", r"bad_?beat", "has no such bet"),
    _Rule(
        "a low-hand bet",
        r"low(est)?_?(hand|ball|bet|bonus)|^(pays|wagers)\.low|pair_minus|muflis",
        "has no such bet",
    ),
    _Rule("jokers or wild cards", r"joker|wild|five_of_a_kind", "has none"),
    _Rule(
        "several decks, or any deck but one of 52 cards",
        r"(^|[._=\d])(multi)?(deck|pack|shoe)s?($|[._=])",
        "is dealt from one deck of 52 cards",
        ("1", "one", "single", "52", "standard"),
    ),
    _Rule(
        "a prize that is a share of the meter",
        r"^pays\.progressive\..*=(?!100_?%).*(%|per_?cent|half)|^pays\.\w+\.\w+\.(meter|jackpot|share|percent)"
        r"|(=|envy)(?!100_?%).*(%|\d|half|quarter|tenth)_?(of_|x_|\*_?)?(the_)?(meter|jackpot)"
        r"|(meter|jackpot)_(share|percent|fraction)|(share|percent\w*)_of_(the_)?(meter|jackpot)",
        'pays the whole meter, as "meter", or none of it',
    ),
)


def refuse_other_games(top: Value) -> None:
    """Raises InputError if a spec that could not be read asks for such a rule, or needlessly denies one."""
    met = [
        (value, rule)
        for words, value in _leaves(top, "")
        for rule in _RULES
        if re.search(rule.words, words[:300], re.ASCII)
    ]
    for value, rule in met:
        if not value.says(*_ABSENT, *rule.as_ours):
            value.refuse(
                f"tcpverify cannot certify a game with {rule.name}. No spec can state that rule, "
                "and one that left it out would describe another game."
            )
    for value, rule in met:
        value.refuse(f"is not needed, as every game that tcpverify certifies {rule.ours}. Remove it.")


def _leaves(value: Value, path: str) -> Iterator[tuple[str, Value]]:
    if isinstance(value.raw, dict) and value.raw:
        for typed, raw in value.raw.items():
            if snake_case(typed) not in _FREE_TEXT:
                yield from _leaves(value.under(typed, raw), f"{path}.{snake_case(typed)}".lstrip("."))
    elif isinstance(value.raw, list) and value.raw:
        for item in value.items():
            yield from _leaves(item, path)
    else:
        yield f"{path}={snake_case(value.raw if isinstance(value.raw, str) else value.shown)}", value
