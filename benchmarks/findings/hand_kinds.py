"""Departures in how hands are read, ordered and qualified."""

from collections.abc import Callable
from random import Random

from benchmarks.findings.cards import ACE, ACE_LOW, JACK, KING, QUEEN, TEN, WRAPPED, Ranks, Shape, shape_of
from benchmarks.findings.departures import Drawn, kind
from benchmarks.findings.game import CATEGORIES, Key, Rules, pair_first
from benchmarks.findings.six_cards import MISREADINGS

_SUITING = {"mixed": (False,), "suited": (True,), "mixed and suited": (False, True)}


def _suiting(rng: Random) -> str:
    return rng.choice([*_SUITING, "mixed and suited"])


@kind()
def ace_low_rank(rng: Random) -> Drawn:
    places = {"second": 13.5, "highest": 15, "above 2-3-4 only": 4.5, "equal to A-K-Q": 14, "equal to 2-3-4": 4}
    which, place = _suiting(rng), rng.choice(list(places))
    moved = {Shape(ACE_LOW, suited): places[place] for suited in _SUITING[which]}
    return f"{which}, {place}", lambda rules: rules.straights.update(moved)


@kind()
def ace_low_is_no_straight(rng: Random) -> Drawn:
    which = _suiting(rng)

    def change(rules: Rules) -> None:
        for suited in _SUITING[which]:
            rules.straights.pop(Shape(ACE_LOW, suited), None)

    return which, change


@kind()
def wrap_around(rng: Random) -> Drawn:
    places = {"lowest": 2, "second": 13.5, "highest": 15, "equal to A-K-Q": 14}
    place = rng.choice(list(places))
    added = {Shape(WRAPPED, suited): places[place] for suited in (False, True)}
    return f"K-A-2 {place}", lambda rules: rules.straights.update(added)


@kind()
def missing_straights(rng: Random) -> Drawn:
    which = rng.choice(["all", "all", "with an ace", "A-K-Q"])
    tops = {"all": range(16), "with an ace": (3, ACE), "A-K-Q": (ACE,)}[which]

    def change(rules: Rules) -> None:
        rules.straights = {shape: top for shape, top in rules.straights.items() if which != "all" and top not in tops}

    return which, change


@kind()
def missing_category(rng: Random) -> Drawn:
    slips = [("straight_flush", "flush"), ("straight_flush", "straight"), ("three_of_a_kind", "pair")]
    missed, taken = rng.choice([*slips, ("flush", "high_card")])
    return f"{missed} as {taken}", lambda rules: rules.regrades.append(lambda _, was: taken if was == missed else was)


@kind()
def swapped_categories(rng: Random) -> Drawn:
    at = rng.choice([1, 2, 2, 3, 4])
    low, high = CATEGORIES[at : at + 2]
    return f"{low}, {high}", lambda rules: rules.order.update({low: rules.order[high], high: rules.order[low]})


@kind()
def five_card_order(rng: Random) -> Drawn:
    return "flush, straight, three of a kind", lambda rules: rules.order.update(three_of_a_kind=2, straight=3, flush=4)


@kind()
def high_card_tie_break(rng: Random) -> Drawn:
    keys: dict[str, Callable[[Ranks], Key]] = {
        "top card only": lambda ranks: ranks[:1],
        "top two cards": lambda ranks: ranks[:2],
        "lowest card first": lambda ranks: ranks[::-1],
        "sum of ranks": lambda ranks: (sum(ranks),),
    }
    how, where = rng.choice(list(keys)), rng.choice([("high_card",), ("flush",), ("high_card", "flush")])
    return f"{', '.join(where)}: {how}", lambda rules: rules.tie_breaks.update(dict.fromkeys(where, keys[how]))


@kind()
def pair_tie_break(rng: Random) -> Drawn:
    keys: dict[str, Callable[[Ranks], Key]] = {
        "no odd card": lambda ranks: ranks[1:2],
        "odd card first": lambda ranks: pair_first(ranks)[::-1],
        "highest card first": lambda ranks: ranks,
        "lowest card first": lambda ranks: ranks[::-1],
    }
    how = rng.choice(list(keys))
    return how, lambda rules: rules.tie_breaks.update(pair=keys[how])


@kind()
def no_tie_break(rng: Random) -> Drawn:
    where = rng.choice([*((category,) for category in CATEGORIES[1:]), CATEGORIES])
    return ", ".join(where), lambda rules: rules.tie_breaks.update(dict.fromkeys(where, lambda _: ()))


@kind()
def aces_rank_low(rng: Random) -> Drawn:
    def low(ranks: Ranks) -> Ranks:
        return tuple(sorted((1 if rank == ACE else rank for rank in ranks), reverse=True))

    keys: dict[str, Callable[[Ranks], Key]] = {"high_card": low, "flush": low, "three_of_a_kind": low}
    keys["pair"] = lambda ranks: pair_first(low(ranks))
    where = rng.choice([("pair",), ("three_of_a_kind",), tuple(keys)])
    return ", ".join(where), lambda rules: rules.tie_breaks.update({category: keys[category] for category in where})


@kind()
def qualifying_rank(rng: Random) -> Drawn:
    rank = rng.choice([2, TEN, JACK, KING, KING, ACE, ACE + 1])
    return f"rank {rank}", lambda rules: setattr(rules, "least_qualifying", rank)


@kind()
def qualifying_test(rng: Random) -> Drawn:
    tests: dict[str, Callable[[Ranks, str, bool], bool]] = {
        "top card only": lambda ranks, _, was: was and ranks[0] >= QUEEN,
        "low pairs fail": lambda ranks, category, was: was and (category != "pair" or ranks[1] >= QUEEN),
        "Q-6-4 or better": lambda ranks, category, was: was and (category != "high_card" or ranks >= (QUEEN, 6, 4)),
        "above Q-3-2": lambda ranks, category, was: was and (category != "high_card" or ranks != (QUEEN, 3, 2)),
        "ace counts low": lambda ranks, category, was: (
            was and (category != "high_card" or QUEEN in ranks or KING in ranks)
        ),
    }
    how = rng.choice(list(tests))
    return how, lambda rules: rules.requalifies.append(
        lambda cards, category, was: tests[how](shape_of(cards).ranks, category, was)
    )


@kind(six_cards=True)
def six_card_misreading(rng: Random) -> Drawn:
    how = rng.choice(MISREADINGS)
    return how, lambda rules: setattr(rules, "misread", rules.misread | {how})
