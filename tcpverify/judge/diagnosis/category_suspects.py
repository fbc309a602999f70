"""Ways of putting hands in the wrong category."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tcpverify.game.cards import RANK_NAMES
from tcpverify.game.figures import listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, a_hand
from tcpverify.judge.compare import ORDER
from tcpverify.judge.diagnosis.hand_names import ACE_LOW_WORDS, PLURALS, TRIPLE, hands_named, opening, ranks_of
from tcpverify.judge.diagnosis.scopes import marking, of_hands
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect
from tcpverify.judge.situations import ACE_LOW
from tcpverify.oracle.hands import KIND_COUNT, KIND_SUITED, Array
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
    rank_key,
    ranking,
    ranking_of,
)
from tcpverify.result.keys import key_part

_RUN, _NO_RUN = np.where(KIND_SUITED, STRAIGHT_FLUSH, STRAIGHT), np.where(KIND_SUITED, FLUSH, HIGH_CARD)
_RUNS = (STRAIGHT, STRAIGHT_FLUSH, MINI_ROYAL)
_ABOVE_ALL, _BELOW_ALL = 2**19, -1
_MOST_LISTED = 4  # sets of ranks in one sentence
_ACE_LOW_RULE = "rules.ace_low_straight"


def cause_of(kinds: Array) -> str:
    """The cause that all faults of these hands share."""
    return f"hand {ranks_of(int(kinds.argmax()))}" if len(np.unique(TRIPLE[kinds])) == 1 else "misread"


def ace_low_readings(spec: Spec) -> Iterator[Suspect]:
    """The other places among the straights that A-2-3 is commonly given."""
    right, scope = spec.rules.ace_low_straight, of_hands(ACE_TWO_THREE, among_their_like=True)
    if right != "none":  # it stays a straight, so nothing is said of its prizes
        scope = marking(ORDER, lambda cases: cases.holding(ACE_TWO_THREE))
    for reading in (reading for reading in ACE_LOW_WORDS if reading not in (right, "none")):
        sentence = f"A-2-3 counts as {ACE_LOW_WORDS[reading]}; the rules make it {ACE_LOW_WORDS[right]}."
        apply, check = _placing(ACE_TWO_THREE, *ranking(reading)[:2]), "hands.ace-low-straight"
        cause, key = cause_of(ACE_TWO_THREE), key_part("A-2-3", reading)
        yield Suspect(cause, check, Stage.CATEGORY, sentence, apply, scope, _ACE_LOW_RULE, key=key)


def usual_misreadings(spec: Spec) -> Iterator[Suspect]:
    """Those that are tried even where no answer gives a category."""
    right, _, places = ranking_of(spec.rules)
    for kinds in (ACE_TWO_THREE, KING_ACE_TWO):
        taken = _NO_RUN if np.isin(right[kinds], _RUNS).all() else _RUN
        for some in (kinds, kinds & ~KIND_SUITED, kinds & KIND_SUITED):
            yield from _misreading(spec, some, taken)
    runs = np.isin(right, _RUNS)
    sentence = "There are no straights: they count as high-card hands, or as flushes when suited."
    yield from _in_each_place(runs, _NO_RUN, sentence, "no-straights")
    for was, category in zip(*np.nonzero(~np.eye(MINI_ROYAL, dtype=bool)), strict=True):
        if places[category] < places[was]:
            yield from _whole_category(right, was, category)
    for rank, name in enumerate(RANK_NAMES):
        sentence = f"A pair of {name}{'es' if name == 'six' else 's'} counts as a high card."
        key = key_part("pair", name, "as high card")
        yield from _in_each_place((right == PAIR) & (rank == MIDDLE), _NO_RUN, sentence, key)


def misreadings(spec: Spec, kinds: Array, taken_for: Array) -> Iterator[Suspect]:
    """Hands of these kinds seem to be taken for those categories."""
    right, taken = ranking(spec.rules.ace_low_straight).category, np.full(KIND_COUNT, -1)
    taken[kinds] = taken_for
    changed = (taken >= 0) & (taken != right)
    for target, was_run in ((_NO_RUN, True), (_RUN, False)):
        some = np.isin(TRIPLE, TRIPLE[changed & (taken == target) & (np.isin(right, _RUNS) == was_run)])
        if (
            0 < len(np.unique(TRIPLE[some])) <= _MOST_LISTED
            and (LOW[some] < MIDDLE[some]).all()
            and some.sum() % 2 == 0
        ):
            yield from _misreading(spec, some, target)
    for was, category in sorted(set(zip(right[changed].tolist(), taken[changed].tolist(), strict=True))):
        some = (right == was) & (taken == category)
        if max(was, category) < MINI_ROYAL:
            yield from _whole_category(right, was, category)
        if len(np.unique(TRIPLE[some])) <= _MOST_LISTED:
            yield from _misreading(spec, some, taken)


def _whole_category(right: Array, was: int, category: int) -> Iterator[Suspect]:
    sentence = f"{opening(PLURALS[was])} count as {PLURALS[category]}."
    kinds, key = np.minimum(right, STRAIGHT_FLUSH) == was, key_part(CATEGORIES[was], "as", CATEGORIES[category])
    suspects = _in_each_place(kinds, np.full(KIND_COUNT, category), sentence, key)
    return (replace(suspect, recasts=(was, category)) for suspect in suspects)


def _misreading(spec: Spec, kinds: Array, taken: Array) -> Iterator[Suspect]:
    names, reading, first = hands_named(kinds), spec.rules.ace_low_straight, int(kinds.argmax())
    counts, them = ("counts", "it") if len(names) == 1 else ("count", "each")
    found, right = a_hand(CATEGORIES[taken[first]]), a_hand(CATEGORIES[ranking(reading).category[first]])
    if len(np.unique(taken[kinds])) > 1:  # both mixed and suited
        found, right = ("a straight", "no straight") if taken[first] == STRAIGHT else ("no straight", "a straight")
        right = ACE_LOW_WORDS[reading] if names == ["A-2-3"] else right
    sentence = f"{opening(listed(names))} {counts} as {found}; the rules make {them} {right}."
    if names == ["K-A-2"]:
        sentence = "K-A-2 counts as a straight; under the rules a straight cannot turn the corner."
    return _in_each_place(kinds, taken, sentence, key_part(*names, "as", CATEGORIES[taken[first]]))


def _in_each_place(kinds: Array, taken: Array, sentence: str, key: str) -> Iterator[Suspect]:
    """The sentence leaves open where the hands stand in their new category, so the likely places are all tried."""
    by_cards = np.where(taken == PAIR, rank_key(MIDDLE, ODD_CARD), rank_key(HIGH, MIDDLE, LOW))
    ace_as_one = np.where(ACE_TWO_THREE, rank_key(MIDDLE), by_cards)
    check = "hands.ace-low-straight" if ACE_LOW[kinds].all() else "hands.classify"
    about = _ACE_LOW_RULE if ACE_TWO_THREE[kinds].all() else ""
    places: Sequence[Array | int] = (
        (by_cards, _BELOW_ALL, _ABOVE_ALL) if len(np.unique(TRIPLE[kinds])) == 1 else (by_cards, ace_as_one)
    )
    cause, scope = cause_of(kinds), of_hands(kinds, among_their_like=False)
    for within in places:
        apply = _placing(kinds, taken, within)
        yield Suspect(cause, check, Stage.CATEGORY, sentence, apply, scope, about, key=key, misread=kinds)


def _placing(kinds: Array, category: Array, within: Array | int) -> Change:
    def apply(draft: Draft) -> None:
        draft.category = np.where(kinds, category, draft.category)
        draft.within = np.where(kinds, within, draft.within)

    return apply
