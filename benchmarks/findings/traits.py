"""Reads what some cases are said to share. Hands and endings are as the spec has them."""

import operator
from collections.abc import Callable
from functools import cache

from benchmarks.findings.cards import RANK, Cards, cards_of
from benchmarks.findings.cases import Answer, Case
from benchmarks.findings.claim import PLAIN
from benchmarks.findings.game import CATEGORIES, SHOWDOWNS, UNQUALIFIED, WAGER_OF
from benchmarks.findings.words import RANK_OF, Table, any_of, category_of, items, line_of, named, number

Trait = Callable[[Case, Answer], bool]  # of a case and the answer that is due

_ENDINGS = {
    "the player folds": ("fold",),
    "there is no ante": ("no_ante",),
    "the player ties with a qualifying dealer": ("tie",),
    "the player beats a qualifying dealer": ("win",),
    "the player loses to a qualifying dealer": ("loss",),
    "the player plays and the dealer does not qualify": UNQUALIFIED,
    "the player plays and the dealer qualifies": SHOWDOWNS,
    "the ante is due to win": ("win", *UNQUALIFIED),
    "the player plays": (*SHOWDOWNS, *UNQUALIFIED),
}
_RELATIONS = {"equal to": operator.eq, "above": operator.gt, "below": operator.lt, "other than": operator.ne}
_BOUNDS = {None: operator.eq, " or more": operator.ge, " or less": operator.le}
_PLACES = ("first", "second", "third")


def _ranks(cards: Cards) -> list[int]:
    return [RANK[card] for card in cards]


def _suits(cards: Cards) -> str:
    return "".join(cards)[1::2]


def _among(categories: list[str] | tuple[str, ...]) -> Callable[[Cards], bool]:
    return lambda cards: PLAIN.hand(cards).category in categories


def stake(case: Case, line: str) -> int:
    return 0 if line == "play" and case.decision != "play" else case.bets.get(WAGER_OF[line], 0)


_HOLDINGS = Table[Callable[[Cards], bool]](
    {
        "<category> or better": lambda least: _among(CATEGORIES[CATEGORIES.index(category_of(least)) :]),
        "<category+>": lambda names: _among([*map(category_of, items(names))]),
        "<hand+>": named,
        "only <suit>s": lambda suit: lambda cards: _suits(cards) == suit[0] * 3,
        "only (red|black) cards": lambda colour: (
            lambda cards: {*_suits(cards)} <= {*("dh" if colour == "red" else "cs")}
        ),
        "cards of one colour": lambda: lambda cards: len({suit in "dh" for suit in _suits(cards)}) == 1,
        "cards of one suit": lambda: lambda cards: len({*_suits(cards)}) == 1,
        "cards of more than one suit": lambda: lambda cards: len({*_suits(cards)}) > 1,
        "cards of three suits": lambda: lambda cards: len({*_suits(cards)}) == 3,
        "the <rank> of <suit>s": lambda rank, suit: (
            lambda cards: any(RANK[card] == RANK_OF[rank] and card[1] == suit[0] for card in cards)
        ),
        "an? <rank>": lambda rank: lambda cards: RANK_OF[rank] in _ranks(cards),
        "an? <rank> as the highest card": lambda rank: lambda cards: max(_ranks(cards)) == RANK_OF[rank],
        "two or more <rank>e?s": lambda rank: lambda cards: _ranks(cards).count(RANK_OF[rank]) > 1,
        "(a|no) <suit>": lambda some, suit: lambda cards: (suit[0] in _suits(cards)) == (some == "a"),
        "two or more <suit>s": lambda suit: lambda cards: _suits(cards).count(suit[0]) > 1,
        r"(\w[cdhs] \w[cdhs] \w[cdhs])": lambda held: lambda cards: {*map(str.lower, cards)} == {*cards_of(held)},
    }
)


def _of_hand(holder: str, test: Callable[[Cards], bool]) -> Trait:
    test = cache(test)  # a transcript may hold millions of cases
    if holder == "one hand or both":
        return lambda case, _: test(case.player) or test(case.dealer)
    return lambda case, _: test(case.dealer if holder in ("the dealer", "the second hand") else case.player)


def _sorted(holder: str, negated: str | None, end: str) -> Trait:
    return _of_hand(holder, lambda c: (_ranks(c) == sorted(_ranks(c), reverse=end == "highest")) != bool(negated))


def _placed(holder: str, place: str, suit: str | None, rank: str) -> Trait:
    at = _PLACES.index(place)
    return _of_hand(holder, lambda cards: cards[at][1] == suit[0] if suit else RANK[cards[at]] == RANK_OF[rank])


def _of_both(test: Callable[[Cards, Cards], object]) -> Trait:
    return lambda case, _: bool(test(case.player, case.dealer))


def _six_cards(names: str) -> Trait:
    prizes = [*map(category_of, items(names))]
    return _of_both(lambda one, other: PLAIN.six(one + other) in prizes)


def _of_stakes(test: Callable[..., object], *names: str) -> Trait:
    lines = [*map(line_of, names)]
    return lambda case, _: all(stakes := [stake(case, line) for line in lines]) and bool(test(*stakes))


def _due(name: str | None, test: Callable[[int], bool]) -> Trait:
    line = line_of(name) if name else "net"
    return lambda case, due: test(due[line]) and (line == "net" or stake(case, line) > 0)


_HOLDER = "(the player|the dealer|the hand|the first hand|the second hand|one hand or both)"
TRAITS = Table[Trait](
    {
        f"({any_of(_ENDINGS)})": lambda words: lambda case, _: PLAIN.round(*case[1:]).ending in _ENDINGS[words],
        f"{_HOLDER} holds? <any>": lambda holder, what: _of_hand(holder, _HOLDINGS.read(what)),
        f"{_HOLDER}'s cards (do not )?come (lowest|highest) rank first": _sorted,
        f"{_HOLDER}'s (first|second|third) card is an? (?:<suit>|<rank>)": _placed,
        "the (?:player's|first) hand is the (better|worse)": lambda way: _of_both(
            lambda one, other: PLAIN.compare(one, other) == (1 if way == "better" else -1)
        ),
        "the hands are equal": lambda: _of_both(lambda one, other: PLAIN.compare(one, other) == 0),
        "the hands are of one category": lambda: _of_both(
            lambda a, b: PLAIN.hand(a).category == PLAIN.hand(b).category
        ),
        "the hands have the same highest rank": lambda: _of_both(lambda a, b: max(_ranks(a)) == max(_ranks(b))),
        "the hands share a rank": lambda: _of_both(lambda a, b: {*_ranks(a)} & {*_ranks(b)}),
        "some of the six cards have the same rank": lambda: _of_both(lambda a, b: len({*_ranks(a + b)}) < 6),
        "the cards make <category+> for six card bonus": _six_cards,
        "<line> is (not )?placed": lambda name, absent: (
            lambda case, _: bool(stake(case, line_of(name))) != bool(absent)
        ),
        "<line> is due (a|no) prize": lambda name, some: _due(name, lambda won: (won > 0) == (some == "a")),
        "(?:<line>|the player) is due <money> or more": lambda name, least: _due(name, number(least).__le__),
        f"<line> stake is ({any_of(_RELATIONS)}) <line> stake": lambda a, how, b: _of_stakes(_RELATIONS[how], a, b),
        "<line> stake is <money>( or more| or less)?": lambda name, bound, how: _of_stakes(
            lambda staked: _BOUNDS[how](staked, number(bound)), name
        ),
        "<line> stake is from <money> to <money>": lambda name, least, most: _of_stakes(
            lambda staked: number(least) <= staked <= number(most), name
        ),
        "<line> stake is no multiple of <money>": lambda name, unit: _of_stakes(number(unit).__rmod__, name),
    }
)
