"""Reads the sentences about categories, the order of hands and the qualifier."""

from collections.abc import Callable, Collection

from benchmarks.findings.cards import ACE, ACE_LOW, QUEEN, RANKS, Cards, Ranks, Shape, shape_of
from benchmarks.findings.cases import Case
from benchmarks.findings.claim import OF_THE_ORDER, PLAIN, Claim, Fields
from benchmarks.findings.game import CATEGORIES, Change, Key, Rules, pair_first
from benchmarks.findings.words import RANK_OF, Table, category_of, items, named, require, shapes_of

Test = Callable[[Cards], bool]
_RUNS = ("straight", "straight_flush")
_ACE_LOW_PLACES = {"second-highest": 13.5, "highest": 15}
_CARDS = {"highest": 0, "middle": 1, "lowest": 2}


def _of(*categories: str) -> Test:
    return lambda cards: PLAIN.hand(cards).category in categories


def _cards(shape: Shape) -> Cards:
    suits = "ccc" if shape.suited else "cdh"
    return tuple(RANKS[rank - 2] + suit for rank, suit in zip(shape.ranks, suits, strict=True))


def _strength(shape: Shape) -> Key:
    return PLAIN.hand(_cards(shape)).strength


def _counts_as(test: Test, taken: str, settable: bool = False) -> Claim:
    """`taken` is a category, or else "a run" or "no run", which go by the suits."""

    def regrade(cards: Cards, was: str) -> str:
        by_suits = {"a run": _RUNS, "no run": ("high_card", "flush")}.get(taken, (taken, taken))
        return by_suits[shape_of(cards).suited] if test(cards) else was

    def scope(case: Case) -> Fields:
        if test(case.player):
            return ("category", "qualifies", *OF_THE_ORDER, "ante_bonus", "pair_plus")
        return OF_THE_ORDER if case.dealer and test(case.dealer) else ()

    return Claim(lambda rules: rules.regrades.append(regrade), scope, test, settable)


def _hands_count_as(hands: str, found: str, right: str) -> Claim:
    shapes = shapes_of(hands)
    due = {CATEGORIES[int(_strength(shape)[0])] for shape in shapes}
    meant = {"no straight": set(CATEGORIES) - set(_RUNS), "a straight": set(_RUNS), "the lowest straight": set(_RUNS)}
    require(due <= (meant.get(right) or {category_of(right)}), f"the rules make it {due}")
    # Suited, "a straight" is a straight flush; unless only suited hands are named.
    run = found == "a straight" and len({shape.suited for shape in shapes}) > 1
    taken = "no run" if found == "no straight" else "a run" if run else category_of(found)
    return _counts_as(named(hands), taken, hands == "a-2-3" and taken == "no run")


def _ordering(change: Change, meet: Callable[[Cards, Cards], bool], settable: bool = False) -> Claim:
    def scope(case: Case) -> Fields:
        compared = case.op == "compare" or case.decision == "play"
        return OF_THE_ORDER if compared and (meet(case.player, case.dealer) or meet(case.dealer, case.player)) else ()

    return Claim(change, scope, settable=settable)


def _ace_low(place: str) -> Claim:
    moved, test = {Shape(ACE_LOW, suited): _ACE_LOW_PLACES[place] for suited in (False, True)}, named("a-2-3")
    return _ordering(lambda rules: rules.straights.update(moved), lambda one, _: test(one), settable=True)


def _placed(places: dict[str, float], against: Collection[str] = CATEGORIES) -> Claim:
    moved, met = _of(*places), _of(*against)

    def meet(one: Cards, other: Cards) -> bool:
        return moved(one) and met(other) and PLAIN.hand(one).category != PLAIN.hand(other).category

    last = min(CATEGORIES, key=lambda category: places.get(category, CATEGORIES.index(category)))
    return _ordering(lambda rules: rules.order.update(places), meet, settable=last == "high_card")


def in_order(best_first: str) -> Claim:
    places = {category_of(name): place for place, name in enumerate(reversed(best_first.split(" over ")))}
    return _placed({name: place for name, place in places.items() if place != CATEGORIES.index(name)})


def best_three(rank: str) -> Claim:
    best = RANKS.index(rank.upper()) + 2
    return _ordering(
        lambda rules: rules.tie_breaks.update(three_of_a_kind=lambda ranks: (ranks[0] == best, ranks[0])),
        lambda one, other: _of("three_of_a_kind")(one) and _of("three_of_a_kind")(other),
        settable=True,
    )


def _swapped(one: str, other: str) -> Claim:
    one, other = category_of(one), category_of(other)
    return _placed({one: CATEGORIES.index(other), other: CATEGORIES.index(one)})


def _beside(moved: str, side: str, other: str, against: Collection[str] = CATEGORIES) -> Claim:
    return _placed(
        {category_of(moved): CATEGORIES.index(category_of(other)) + (0.5 if side == "above" else -0.5)}, against
    )


def _moved(hand: str, side: str, beside: str, right: str, under: str | None = None) -> Claim:
    def like(name: str, shape: Shape) -> Key:
        """A hand that is not said to be suited or mixed is as the moved one is, if it can be."""
        return _strength(min(shapes_of(name), key=lambda other: other.suited != shape.suited))

    places = {}
    for shape in shapes_of(hand):
        *first, last = like(beside, shape)
        places[shape] = place = (*first, last + {"above": 0.25, "below": -0.25, "with": 0}[side])
        require(not under or place < like(under, shape), f"{under} is not above {beside}")
        due = {"rank it higher": _strength(shape) > place, "rank it lower": _strength(shape) < place}
        require(due.get(right, shape.ranks == ACE_LOW), f"the rules do not {right}")
    return _ordering(
        lambda rules: rules.restrengths.append(lambda cards, _, was: places.get(shape_of(cards), was)),
        lambda one, _: shape_of(one) in places,
    )


def _usual_key(ranks: Ranks, category: str) -> Key:
    return pair_first(ranks) if category == "pair" else (3,) if category in _RUNS and ranks == ACE_LOW else ranks


def _revalued(order: str) -> Callable[[Ranks, str], Key]:
    worth = {RANKS.index(rank) + 2: at for at, rank in enumerate(order.upper().split())}
    return lambda ranks, category: _usual_key(tuple(sorted(map(worth.__getitem__, ranks), reverse=True)), category)


def _by_cards(*turns: str | None) -> Callable[[Ranks, str], Key]:
    return lambda ranks, _: tuple(ranks[_CARDS[turn]] for turn in turns if turn)


_CARD = "(highest|middle|lowest)"
_KEYS = Table[Callable[[Ranks, str], Key]](
    {
        "on their highest card, then the next": lambda: _by_cards(*_CARDS),
        "on their top card only": lambda: _by_cards("highest"),
        "on their top two cards only": lambda: _by_cards("highest", "middle"),
        "on their lowest card first": lambda: _by_cards(*reversed(_CARDS)),
        f"on their {_CARD} card(?:, then their {_CARD})?(?:, then their {_CARD}|, and no other| only)": _by_cards,
        "on the sum of their ranks": lambda: lambda ranks, _: (sum(ranks),),
        "without their odd card": lambda: _by_cards("middle"),
        "on their odd card first": lambda: lambda ranks, _: pair_first(ranks)[::-1],
        "on their odd card only": lambda: lambda ranks, _: pair_first(ranks)[1:],
        "with the lower odd card winning": lambda: lambda ranks, _: (ranks[1], -pair_first(ranks)[1]),
        "as if all were equal": _by_cards,
        "in reverse": lambda: lambda ranks, category: tuple(-rank for rank in _usual_key(ranks, category)),
        "with ranks sorted as text, <any> from the lowest": _revalued,
        "with the ace as the lowest card": lambda: _revalued("a 2 3 4 5 6 7 8 9 t j q k"),
    }
)


def _within(names: str | None, how: str) -> Claim:
    categories, key = [*map(category_of, items(names))] if names else CATEGORIES, _KEYS.read(how)

    def keyed(category: str) -> Callable[[Ranks], Key]:
        return lambda ranks: key(ranks, category)

    return _ordering(
        lambda rules: rules.tie_breaks.update({category: keyed(category) for category in categories}),
        lambda one, other: PLAIN.hand(one).category == PLAIN.hand(other).category in categories,
    )


def _qualifier(change: Change, among: Test = lambda _: True, settable: bool = False) -> Claim:
    def scope(case: Case) -> Fields:
        return ("qualifies", "ante", "play") if among(case.dealer or case.player) else ()

    return Claim(change, scope, settable=settable)


def least_qualifying(rank: int) -> Claim:
    return _qualifier(lambda rules: setattr(rules, "least_qualifying", rank), settable=True)


def _qualifies(test: Test, among: Test = lambda _: True) -> Claim:
    def change(rules: Rules) -> None:
        rules.requalifies.append(lambda cards, _, was: test(cards) if among(cards) else was)

    return _qualifier(change, among)


def _at_least(hand: str | None, category: str | None = None) -> Test:
    if hand is None:
        return lambda _: False
    least = _strength(min(shapes_of(hand), key=lambda shape: shape.suited != ("flush" in (category or ""))))
    return lambda cards: PLAIN.hand(cards).strength >= least


def least_hand(hand: str) -> Claim:
    return _qualifies(_at_least(hand))._replace(settable=True)


_ASKS = "; the rules ask for queen-high or better"
_RIGHT = "; the rules (rank it higher|rank it lower|make it the lowest straight)"
HAND_SENTENCES: dict[str, Callable[..., Claim]] = {
    "a-2-3 counts as the (second-highest|highest) straight; the rules make it the lowest straight": _ace_low,
    "k-a-2 counts as a straight; under the rules a straight cannot turn the corner": lambda: _counts_as(
        named("k-a-2"), "a run"
    ),
    "there are no straights: they count as high-card hands, or as flushes when suited": lambda: _counts_as(
        _of(*_RUNS), "no run"
    ),
    "<category> count as <category>": lambda was, taken: _counts_as(_of(category_of(was)), category_of(taken)),
    "<hand+> counts? as <any>; the rules make (?:it|each) <any>": _hands_count_as,
    "a pair of <rank>e?s counts as a high card": lambda rank: _counts_as(
        lambda cards: _of("pair")(cards) and shape_of(cards).ranks[1] == RANK_OF[rank], "high_card"
    ),
    "hands rank as in five-card poker, a flush over a straight over three of a kind; the rules have the reverse": (
        lambda: _placed({"three_of_a_kind": 2, "straight": 3, "flush": 4})
    ),
    r"the best three of a kind is (\w)-\w-\w, and the rest go by rank; under the rules the best is a-a-a": best_three,
    "<category> and <category> change places in the order of hands": _swapped,
    "<category> beats <category>; the rules rank it lower": lambda low, high: _beside(
        low, "above", high, [category_of(high)]
    ),
    "<category> ranks just (above|below) <category>; the rules rank it (?:lower|higher)": _beside,
    "(?:<category+>|hands of one category) are compared <any>; the rules compare "
    "(?:the pair, then the odd card|each card that counts, best first)": _within,
    f"<hand> (?:ties|ranks just) (with|above|below) <hand>{_RIGHT}": _moved,
    f"<hand> ranks between <hand> and <hand>{_RIGHT}": lambda hand, low, high, right: _moved(
        hand, "above", low, right, high
    ),
    f"the dealer qualifies with any hand{_ASKS}": lambda: least_qualifying(2),
    f"the dealer qualifies with <rank>-high or better{_ASKS}": lambda rank: least_qualifying(RANK_OF[rank]),
    f"the dealer needs a pair or better to qualify{_ASKS}": lambda: least_qualifying(ACE + 1),
    f"the dealer qualifies on the top card alone, even with a pair or better{_ASKS}": lambda: _qualifies(
        lambda cards: shape_of(cards).ranks[0] >= QUEEN
    ),
    f"the dealer qualifies as if the ace were the lowest card{_ASKS}": lambda: _qualifies(
        lambda cards: any(QUEEN <= rank < ACE for rank in shape_of(cards).ranks), _of("high_card")
    ),
    f"the dealer qualifies with <hand> or better{_ASKS}": least_hand,
    f"the dealer does not qualify with <hand>{_ASKS}": lambda hand: _qualifies(lambda _: False, named(f"mixed {hand}")),
    f"the dealer does not qualify with <category>(?: below <hand>)?{_ASKS}": lambda category, hand: _qualifies(
        _at_least(hand, category), _of(category_of(category))
    ),
}
