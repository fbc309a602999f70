"""Ways of misreading, misordering or misqualifying hands."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from tcpverify.game.cards import RANK_NAMES, RANKS
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, a_hand
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning
from tcpverify.judge.situations import ACE_LOW
from tcpverify.oracle.hands import KIND_COUNT, KIND_RANKS, KIND_SUITED, Array
from tcpverify.oracle.ranking import (
    ACE_TWO_THREE,
    FLUSH,
    HIGH,
    HIGH_CARD,
    KING_ACE_TWO,
    LOW,
    MIDDLE,
    MINI_ROYAL,
    ODD_CARD,
    PAIR,
    STRAIGHT,
    STRAIGHT_FLUSH,
    THREE_OF_A_KIND,
    rank_key,
    ranking,
)

_RUN = np.where(KIND_SUITED, STRAIGHT_FLUSH, STRAIGHT)
_ABOVE_ALL, _BELOW_ALL = 2**19, -1
_ACE_LOW_WORDS = {
    "lowest": "the lowest straight",
    "second_highest": "the second-highest straight",
    "none": "no straight",
    "highest": "the highest straight",
}
_PLURALS = ("High-card hands", "Pairs", "Flushes", "Straights", "Three of a kind hands", "Straight flushes")
_EVERY_CATEGORY = tuple(range(len(CATEGORIES)))


def hand_suspects(spec: Spec) -> Iterator[Suspect]:
    yield from _aces(spec)
    yield from _category_orders()
    yield from _orders_within()
    yield from _qualifiers(spec)


def misreading(kinds: Array, was: int, taken_for: int) -> Suspect:
    """Some hands of one category are taken for another."""
    names = ["-".join(RANKS[rank] for rank in ranks[::-1]) for ranks in KIND_RANKS[kinds][:3]]
    more = f" and {len(kinds) - 3} more" if len(kinds) > 3 else ""
    return Suspect(
        cause="ace low" if ACE_TWO_THREE[kinds].all() else f"misread {was}",
        check="hands.ace-low-straight" if ACE_LOW[kinds].all() else "hands.classify",
        sentence=f"{', '.join(names)}{more} counts as {a_hand(CATEGORIES[taken_for])}; "
        f"the rules make it {a_hand(CATEGORIES[was])}.",
        stage=Stage.CATEGORY,
        apply=_placing(kinds, np.full(KIND_COUNT, taken_for), rank_key(HIGH, MIDDLE, LOW)),
        misread=kinds,
    )


def _placing(kinds: Array, category: Array, within: Array | int) -> Change:
    def apply(draft: Draft) -> None:
        draft.category[kinds] = category[kinds]
        draft.within[kinds] = np.broadcast_to(within, KIND_COUNT)[kinds]

    return apply


def _aces(spec: Spec) -> Iterator[Suspect]:
    right, check = spec.rules.ace_low_straight, "hands.ace-low-straight"
    for reading, words in _ACE_LOW_WORDS.items():
        if reading != right:
            sentence = f"A-2-3 counts as {words}; the rules make it {_ACE_LOW_WORDS[right]}."
            placed, setting = ((_RUN, _ABOVE_ALL), None) if reading == "highest" else (ranking(reading), reading)
            apply = _placing(ACE_TWO_THREE, *placed)
            yield Suspect("ace low", check, Stage.CATEGORY, sentence, apply, "rules.ace_low_straight", setting)
    sentence = "K-A-2 counts as a straight; under the rules a straight cannot turn the corner."
    for within in (rank_key(HIGH, MIDDLE, LOW), _BELOW_ALL, _ABOVE_ALL):
        apply = _placing(KING_ACE_TWO, _RUN, within)
        yield Suspect("round the corner", check, Stage.CATEGORY, sentence, apply, misread=np.flatnonzero(KING_ACE_TWO))


def _ordering(cause: str, sentence: str, apply: Change) -> Suspect:
    return Suspect(cause, "hands.ordering", Stage.ORDER, sentence, apply)


def _category_orders() -> Iterator[Suspect]:
    def placed(*order: int) -> Change:
        def apply(draft: Draft) -> None:
            draft.order = tuple(order[place] for place in draft.order)

        return apply

    for low, high in combinations(range(6), 2):
        order = list(range(6))
        order[low], order[high] = high, low
        sentence = f"{a_hand(CATEGORIES[low]).capitalize()} beats {a_hand(CATEGORIES[high])}; the rules rank it lower."
        yield _ordering(f"categories {low} {high}", sentence, placed(*order))
    five_card = "Hands rank as in five-card poker; the rules put three of a kind over a straight over a flush."
    yield _ordering("five-card order", five_card, placed(0, 1, 4, 3, 2, 5))

    def reverse(draft: Draft) -> None:
        draft.order, draft.within = tuple(5 - place for place in draft.order), -draft.within

    yield _ordering("reversed", "The worse hand beats the better one.", reverse)


def _keyed(categories: tuple[int, ...], key: Array | int) -> Change:
    def apply(draft: Draft) -> None:
        draft.within = np.where(np.isin(draft.category, categories), key, draft.within)

    return apply


def _orders_within() -> Iterator[Suspect]:
    by_cards: dict[str, Array | int] = {
        "on their highest card, then the next": rank_key(HIGH, MIDDLE, LOW),  # first, as it departs the least
        "on their top card only": rank_key(HIGH),
        "on their top two cards only": rank_key(HIGH, MIDDLE),
        "on their lowest card first": rank_key(LOW, MIDDLE, HIGH),
        "on their highest card and then their lowest": rank_key(HIGH, LOW, MIDDLE),
        "on the sum of their ranks": rank_key(0, 1, LOW + MIDDLE + HIGH),
        "as if all were equal": 0,
    }
    by_pair: dict[str, Array | int] = {
        "without their odd card": rank_key(MIDDLE),
        "on their odd card first": rank_key(ODD_CARD, MIDDLE),
        "on their odd card only": rank_key(ODD_CARD),
        "with the lower odd card winning": rank_key(MIDDLE, 12 - ODD_CARD),
    }
    groups: list[tuple[str, tuple[int, ...]]] = [(_PLURALS[one], (one,)) for one in range(STRAIGHT_FLUSH)]
    groups += [
        (_PLURALS[STRAIGHT_FLUSH], (STRAIGHT_FLUSH, MINI_ROYAL)),
        ("Flushes and high-card hands", (FLUSH, HIGH_CARD)),
        ("Flushes, pairs and high-card hands", (FLUSH, PAIR, HIGH_CARD)),
        ("Hands of one category", _EVERY_CATEGORY),
    ]
    for name, categories in groups:
        right = "the pair, then the odd card" if categories == (PAIR,) else "each card that counts, best first"
        for how, key in (by_cards | by_pair if categories == (PAIR,) else by_cards).items():
            sentence = f"{name} are compared {how}; the rules compare {right}."
            yield _ordering(f"within {name}", sentence, _keyed(categories, key))

    misordered = (
        ("Ranks are compared as text, not by value.", "23456789AJKQT"),
        ("Ranks are compared as text, not by value.", "T23456789AJKQ"),
        ("Ranks are compared as text, not by value.", "TJQKA23456789"),
        ("The ace is compared as the lowest card; the rules make it the highest.", "A23456789TJQK"),
    )
    for sentence, order in misordered:
        value = np.array([order.index(rank) for rank in RANKS])
        for categories in (_EVERY_CATEGORY, (HIGH_CARD, PAIR, FLUSH, THREE_OF_A_KIND), (PAIR,)):
            for sorts_again in (False, True):
                yield _ordering("ranks", sentence, _revalued(value, categories, sorts_again))


def _revalued(value: Array, categories: tuple[int, ...], sorts_again: bool) -> Change:
    def apply(draft: Draft) -> None:
        ranks = np.sort(value[KIND_RANKS], axis=1) if sorts_again else value[KIND_RANKS]
        key = rank_key(ranks[:, 2], ranks[:, 1], ranks[:, 0])
        if not sorts_again:
            runs = np.isin(draft.category, (STRAIGHT, STRAIGHT_FLUSH, MINI_ROYAL))
            key = np.where(runs, rank_key(value[np.clip(draft.within >> 10, 0, 12)]), key)
        key = np.where(draft.category == PAIR, rank_key(value[MIDDLE], value[ODD_CARD]), key)
        _keyed(categories, key)(draft)

    return apply


def _qualifiers(spec: Spec) -> Iterator[Suspect]:
    def words(rank: str) -> str:
        return "any hand" if rank == "always" else f"{RANK_NAMES[RANKS.index(rank)]}-high or better"

    def suspect(found: str, apply: Change, setting: str | None = None) -> Suspect:
        sentence, about = f"The dealer {found}; the rules ask for {words(right)}.", "rules.dealer_qualifies"
        return Suspect("qualifier", "payouts.dealer-qualifies", Stage.ORDER, sentence, apply, about, setting)

    def barring(kinds: Array) -> Change:
        return assigning(never_qualifies=kinds)

    right = spec.rules.dealer_qualifies
    for rank in ("always", *RANKS[4:]):
        if rank != right:
            yield suspect(f"qualifies with {words(rank)}", assigning(qualifier=rank), rank)
    high_card = ranking(spec.rules.ace_low_straight).category == HIGH_CARD
    yield suspect("needs a pair or better to qualify", barring(high_card))
    if right != "always":
        least = RANKS.index(right)
        yield suspect("qualifies on the top card alone, even with a pair or better", barring(least > HIGH))
        lowest = high_card & (least == HIGH) & (MIDDLE == 1)
        yield suspect(f"does not qualify with {right}-3-2", barring(lowest))
