"""Ways of ordering hands wrongly: whole categories, the cards within one, or a single hand out of place."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np

from tcpverify.evidence.observations import Observations, Source
from tcpverify.game.cards import RANKS
from tcpverify.game.spec import Rules, Spec
from tcpverify.game.wagers import CATEGORIES, a_hand, label
from tcpverify.judge.compare import ORDER
from tcpverify.judge.diagnosis.category_suspects import cause_of
from tcpverify.judge.diagnosis.hand_names import (
    ACE_LOW_WORDS,
    TRIPLE,
    categories_named,
    hands_named,
    opening,
    ranks_of,
    suiting,
)
from tcpverify.judge.diagnosis.implied import possible_endings
from tcpverify.judge.diagnosis.scopes import Scope, marking, of_meetings
from tcpverify.judge.diagnosis.theory import Change, Draft, Move, Stage, Suspect
from tcpverify.judge.situations import ACE_LOW
from tcpverify.oracle.hands import KIND_COUNT, KIND_RANKS, KIND_SUITED, Array, group
from tcpverify.oracle.ranking import (
    ACE_TWO_THREE,
    FLUSH,
    HIGH,
    HIGH_CARD,
    LOW,
    MIDDLE,
    MINI_ROYAL,
    ODD_CARD,
    PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    Ranking,
    rank_key,
    ranking,
    ranking_of,
)
from tcpverify.oracle.settle import Game
from tcpverify.result.keys import key_part

_EVERY_CATEGORY = tuple(range(MINI_ROYAL))
_NO_RUNS = (HIGH_CARD, PAIR, FLUSH, THREE_OF_A_KIND)
_FIVE_CARD_ORDER = (HIGH_CARD, PAIR, THREE_OF_A_KIND, STRAIGHT, FLUSH, STRAIGHT_FLUSH)
_HANDS_TRIED = 2  # beside A-2-3 and K-A-2: the sets of ranks that are in the most wrong comparisons
_LEAST_SHARE = 0.2  # of the wrong comparisons; a hand in fewer is not what is out of place


@lru_cache(8)
def usual_orders(rules: Rules) -> tuple[Suspect, ...]:
    ranks = ranking_of(rules)
    of_categories, of_threes = _category_orders(ranks.order), _best_threes(rules.best_three_of_a_kind)
    return (*of_categories, *of_threes, *_orders_within(rules, ranks), *_orders_of_ranks(rules))


def _ordering(cause: str, key: str, sentence: str, apply: Change, scope: Scope, about: str = "") -> Suspect:
    return Suspect(cause, "hands.ordering", Stage.ORDER, sentence, apply, scope, about, key=key)


def _among(categories: tuple[int, ...]) -> Array:
    return np.isin(np.minimum(np.arange(len(CATEGORIES)), STRAIGHT_FLUSH), categories)


def _category_orders(places: tuple[int, ...]) -> Iterator[Suspect]:
    """`places` has the place of each category in the spec's order."""
    ranked = tuple(sorted(_EVERY_CATEGORY, key=places.__getitem__))

    def suspect(worst_first: tuple[int, ...], sentence: str, some: tuple[int, ...], others: tuple[int, ...]) -> Suspect:
        """It speaks of `some` categories against `others`."""
        one, other = _among(some), _among(others)

        def meet(mine: Array, theirs: Array) -> Array:
            apart = np.minimum(mine, STRAIGHT_FLUSH) != np.minimum(theirs, STRAIGHT_FLUSH)
            return np.asarray(one[mine] & other[theirs] & apart)

        def apply(draft: Draft) -> None:
            draft.order = tuple(worst_first.index(ranked[place]) for place in draft.order)

        key = key_part(
            *(CATEGORIES[each] for each, right in zip(worst_first, ranked, strict=True) if each != right), "rising"
        )
        return _ordering(f"categories: {worst_first}", key, sentence, apply, of_meetings(meet), "rules.hand_order")

    sentence = (
        "Hands rank as in five-card poker, a flush over a straight over three of a kind; the rules have the reverse."
    )
    if as_in_poker := ranked == _EVERY_CATEGORY:
        yield suspect(_FIVE_CARD_ORDER, sentence, (FLUSH, STRAIGHT, THREE_OF_A_KIND), _EVERY_CATEGORY)
    for low, high in combinations(ranked, 2):
        swapped = tuple({low: high, high: low}.get(each, each) for each in ranked)
        sentence = (
            f"{opening(label(CATEGORIES[low]))} and {label(CATEGORIES[high])} change places in the order of hands."
        )
        if not (as_in_poker and swapped == _FIVE_CARD_ORDER):
            yield suspect(swapped, sentence, (low, high), _EVERY_CATEGORY)
        if places[high] == places[low] + 1:
            sentence = f"{opening(a_hand(CATEGORIES[low]))} beats {a_hand(CATEGORIES[high])}; the rules rank it lower."
            yield suspect(swapped, sentence, (low,), (high,))
    for moved, beside in permutations(ranked, 2):
        if abs(rise := places[beside] - places[moved]) > 1:
            order = [each for each in ranked if each != moved]
            order.insert(places[beside], moved)
            side, way = ("above", "lower") if rise > 0 else ("below", "higher")
            sentence = f"{opening(a_hand(CATEGORIES[moved]))} ranks just {side} {a_hand(CATEGORIES[beside])}"
            yield suspect(tuple(order), f"{sentence}; the rules rank it {way}.", (moved,), _EVERY_CATEGORY)

    def reverse(draft: Draft) -> None:
        draft.order, draft.within = tuple(STRAIGHT_FLUSH - place for place in draft.order), -draft.within

    yield _ordering("reversed", "reversed", "The worse hand beats the better one.", reverse, marking(ORDER))


def _best_threes(right: str) -> Iterator[Suspect]:
    """Another three of a kind is the best, and the rest go by rank."""
    scope = marking(ORDER, lambda cases: (cases.category == THREE_OF_A_KIND) & cases.same_category)
    for rank in (rank for rank in RANKS if rank != right):
        found, best = ("-".join(each * 3) for each in (rank, right))
        sentence = f"The best three of a kind is {found}, and the rest go by rank; under the rules the best is {best}."
        apply = _keyed((THREE_OF_A_KIND,), ranking(best_three_of_a_kind=rank).within)
        yield _ordering(
            "within: best three", key_part("best", found), sentence, apply, scope, "rules.best_three_of_a_kind"
        )


def _within(rules: Rules, categories: tuple[int, ...], how: str, apply: Change) -> Suspect:
    name = "Hands of one category" if categories == _EVERY_CATEGORY else opening(categories_named(categories))
    right = "the pair, then the odd card" if categories == (PAIR,) else "each card that counts, best first"
    if THREE_OF_A_KIND in categories and rules.best_three_of_a_kind != "A":
        right += f", but make {'-'.join(rules.best_three_of_a_kind * 3)} the best three of a kind"
    among = _among(categories)
    scope = marking(ORDER, lambda cases: among.take(cases.category) & cases.same_category)
    key = key_part(*(["all"] if categories == _EVERY_CATEGORY else [CATEGORIES[each] for each in categories]), how)
    return _ordering(f"within: {name}", key, f"{name} are compared {how}; the rules compare {right}.", apply, scope)


def _keyed(categories: tuple[int, ...], key: Array | int) -> Change:
    among = _among(categories)

    def apply(draft: Draft) -> None:
        draft.within = np.where(among.take(draft.category), key, draft.within)

    return apply


def _keys_by_cards() -> dict[str, Array]:
    """Every way of comparing sorted cards in turn, the likeliest first."""
    keys = {
        "on their highest card, then the next": rank_key(HIGH, MIDDLE, LOW),
        "on their top card only": rank_key(HIGH),
        "on their top two cards only": rank_key(HIGH, MIDDLE),
        "on their lowest card first": rank_key(LOW, MIDDLE, HIGH),
        "on the sum of their ranks": rank_key(0, 1, LOW + MIDDLE + HIGH),
    }
    cards = {"lowest": LOW, "highest": HIGH, "middle": MIDDLE}
    for first, *others in (turns for count in (1, 2, 3) for turns in permutations(cards, count)):
        later = "".join(f", then their {each}" for each in others) + (" only", ", and no other", "")[len(others)]
        keys[f"on their {first} card{later}"] = rank_key(*(cards[each] for each in (first, *others)))
    return keys


def _orders_within(rules: Rules, ranks: Ranking) -> Iterator[Suspect]:
    category, within, _ = ranks
    by_cards = _keys_by_cards()
    by_pair = {
        "without their odd card": rank_key(MIDDLE),
        "on their odd card first": rank_key(ODD_CARD, MIDDLE),
        "on their odd card only": rank_key(ODD_CARD),
        "with the lower odd card winning": rank_key(MIDDLE, 12 - ODD_CARD),
    }
    # Runs and three of a kind have one card that counts. Any other key could only move A-2-3, which has its own rules.
    keyed = [(HIGH_CARD,), (PAIR,), (FLUSH,), (HIGH_CARD, FLUSH), (HIGH_CARD, PAIR, FLUSH), _EVERY_CATEGORY]
    for categories in [*keyed, (STRAIGHT,), (THREE_OF_A_KIND,), (STRAIGHT_FLUSH,), (STRAIGHT, STRAIGHT_FLUSH)]:
        keys = (by_pair if categories == (PAIR,) else {}) | (by_cards if categories in keyed else {})
        keys |= {"as if all were equal": np.zeros(KIND_COUNT, int), "in reverse": 2**16 - within}
        among = _among(categories).take(category)

        def order(key: Array, among: Array = among) -> bytes:
            return group((np.minimum(category, STRAIGHT_FLUSH) * 2**20 + key)[among])[1].tobytes()

        tried = {order(within)}
        for how, key in keys.items():
            if order(key) not in tried:
                tried.add(order(key))
                yield _within(rules, categories, how, _keyed(categories, key))


def _orders_of_ranks(rules: Rules) -> Iterator[Suspect]:
    as_text = ("23456789AJKQT", "T23456789AJKQ", "TJQKA23456789")
    misordered = {f"with ranks sorted as text, {' '.join(order)} from the lowest": order for order in as_text}
    for how, order in (misordered | {"with the ace as the lowest card": "A23456789TJQK"}).items():
        value = np.array([order.index(rank) for rank in RANKS])
        for categories in (_EVERY_CATEGORY, _NO_RUNS, (HIGH_CARD, FLUSH), *((each,) for each in _NO_RUNS)):
            for sorts_again in (False, True):
                yield _within(rules, categories, how, _revalued(value, categories, sorts_again))


def _revalued(value: Array, categories: tuple[int, ...], sorts_again: bool) -> Change:
    ranks = np.sort(value[KIND_RANKS], axis=1) if sorts_again else value[KIND_RANKS]
    by_cards, by_pair = rank_key(ranks[:, 2], ranks[:, 1], ranks[:, 0]), rank_key(value[MIDDLE], value[ODD_CARD])
    runs = _among(() if sorts_again else (STRAIGHT, STRAIGHT_FLUSH))

    def apply(draft: Draft) -> None:
        key = np.where(runs.take(draft.category), rank_key(value[np.clip(draft.within >> 10, 0, 12)]), by_cards)
        _keyed(categories, np.where(draft.category == PAIR, by_pair, key))(draft)

    return apply


def moved_hands(spec: Spec, seen: Observations, game: Game, against: Array) -> Iterator[Suspect]:
    """Where the engine's own comparisons put the hands that it misorders most. `against` marks the wrong ones."""
    mine, theirs = (TRIPLE[kinds[against]] for kinds in (seen.deals.player_kind, seen.deals.dealer_kind))
    counts = np.bincount(np.r_[mine, theirs], minlength=TRIPLE.max() + 1)
    often = [
        each for each in np.argsort(-counts, kind="stable")[:_HANDS_TRIED] if counts[each] >= _LEAST_SHARE * len(mine)
    ]
    for triple in dict.fromkeys(each for each in (*TRIPLE[ACE_LOW], *often) if counts[each]):
        kinds = np.flatnonzero(triple == TRIPLE).tolist()
        # A settlement compares two hands only if the dealer's qualifies.
        shown = [kind for kind in kinds if seen.source is Source.COMPARE or game.qualifies[kind]]
        moves = [move for kind in shown for move in _best_places(seen, game, kind)]
        twinned = (_with_its_twin(move) for move in moves if len(shown) > 1)
        for some in dict.fromkeys([*filter(None, twinned), *((move,) for move in moves)]):
            yield _moving(spec, game, some)


def _best_places(seen: Observations, game: Game, kind: int) -> Iterator[Move]:
    """The lowest and the highest of the places in the game's order that leave the fewest of its comparisons wrong."""
    mine, theirs = seen.deals.player_kind, seen.deals.dealer_kind
    decides = game.qualifies[theirs] | (seen.source is Source.COMPARE)
    rows = np.flatnonzero(((mine == kind) != (theirs == kind)) & decides)
    fits, holds = possible_endings(seen[rows], game)[:, 1], mine[rows] == kind
    fits = np.where(holds[:, None], fits, fits[:, ::-1])  # as this hand fares
    others = np.flatnonzero(np.arange(KIND_COUNT) != kind)
    first, level = group(game.strength[others])
    met = level[np.searchsorted(others, np.where(holds, theirs[rows], mine[rows]))]
    loses, ties, wins = (np.bincount(met, fits[:, outcome], len(first)) for outcome in range(3))
    beaten, beaten_by = np.r_[0, np.cumsum(wins)], np.r_[np.cumsum(loses[::-1])[::-1], 0]
    agreeing = np.empty(2 * len(first) + 1)  # below the first level, on it, above it, and so on
    agreeing[::2], agreeing[1::2] = beaten + beaten_by, beaten[:-1] + ties + beaten_by[1:]
    for place in dict.fromkeys(np.flatnonzero(agreeing == agreeing.max())[[0, -1]].tolist()):
        below, above = (int(others[first[np.clip(at, 0, len(first) - 1)]]) for at in ((place - 1) // 2, place // 2))
        alike = np.minimum(game.category[[below, above]], STRAIGHT_FLUSH) == min(game.category[kind], STRAIGHT_FLUSH)
        from_above = place == 0 or (alike[1] and not alike[0])
        move = Move(kind, below, 0) if place % 2 else Move(kind, above, -1) if from_above else Move(kind, below, 1)
        if game.strength[kind] != game.strength[move.beside] + move.side or not move.side:
            yield move


def _with_its_twin(move: Move) -> tuple[Move, ...]:
    """The same move for the mixed and the suited hand, each beside one of its own suiting; or none."""
    kinds, beside = (np.flatnonzero(TRIPLE[kind] == TRIPLE).tolist() for kind in move[:2])
    if len(beside) < len(kinds) or KIND_SUITED[move.kind] != KIND_SUITED[move.beside]:
        return ()
    return tuple(Move(*pair, move.side) for pair in zip(kinds, beside, strict=True))


def _moving(spec: Spec, game: Game, moves: tuple[Move, ...]) -> Suspect:
    kinds = np.isin(np.arange(KIND_COUNT), [move.kind for move in moves])

    landmarks = np.isin(np.arange(KIND_COUNT), [move.beside for move in moves])  # they must stand where they should

    def name(other: int, kind: int) -> str:
        return suiting(other) * bool(KIND_SUITED[other] != KIND_SUITED[kind]) + ranks_of(other)

    def place(move: Move) -> str:
        kind, beside, side = move
        if side == 0:
            return f"ties with {name(beside, kind)}"
        higher = np.flatnonzero((game.strength > game.strength[beside]) & ~kinds)
        if side > 0 and len(higher):
            above = int(higher[game.strength[higher].argmin()])
            if min(game.category[above], STRAIGHT_FLUSH) == min(game.category[beside], STRAIGHT_FLUSH):
                return f"ranks between {name(beside, kind)} and {name(above, kind)}"
        return f"ranks just {'above' if side > 0 else 'below'} {name(beside, kind)}"

    places, (kind, beside, side) = {place(move) for move in moves}, moves[0]
    found = places.pop() if len(places) == 1 else f"ranks just above {ranks_of(beside)}"
    reading, ace_low = spec.rules.ace_low_straight, ACE_TWO_THREE[kind]
    strength = ranking_of(spec.rules).strength()
    too_low = 2 * strength[kind] > 2 * strength[beside] + side
    right = f"rank it {'higher' if too_low else 'lower'}"
    if ace_low and (reading == "none" or len(moves) > 1 or not KIND_SUITED[kind]):
        right = f"make it {ACE_LOW_WORDS[reading]}"
    return Suspect(
        cause=cause_of(kinds),
        check="hands.ace-low-straight" if ACE_LOW[kind] else "hands.ordering",
        stage=Stage.ORDER,
        sentence=f"{opening(hands_named(kinds)[0])} {found}; the rules {right}.",
        apply=lambda draft: draft.moves.extend(moves),
        scope=marking(ORDER, lambda cases: cases.holding(kinds | landmarks)),
        about="rules.ace_low_straight" if ace_low else "",
        key=key_part(ranks_of(kind), "too low" if too_low else "too high"),
        moved=tuple(move.kind for move in moves),
    )
