"""Ways of letting the wrong dealer hands qualify."""

from collections.abc import Callable, Iterator

import numpy as np

from tcpverify.evidence.observations import Observations
from tcpverify.game.cards import RANKS
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, a_hand
from tcpverify.game.wording import least_in_words
from tcpverify.judge.compare import QUALIFYING
from tcpverify.judge.diagnosis.hand_names import ranks_of
from tcpverify.judge.diagnosis.implied import possible_endings
from tcpverify.judge.diagnosis.scopes import marking
from tcpverify.judge.diagnosis.theory import Change, Draft, Stage, Suspect, assigning
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import KIND_COUNT, Array
from tcpverify.oracle.ranking import ACE, HIGH, HIGH_CARD, MIDDLE, mixed_kind, ranking_of
from tcpverify.oracle.settle import Game
from tcpverify.result.keys import key_part


def _words(least: str) -> str:
    return "any hand" if least == "always" else f"{least_in_words(least)} or better"


def _suspect(spec: Spec, key: str, found: str, apply: Change, category: int | None = None) -> Suspect:
    """It speaks of every dealer hand, or of those of one category."""
    sentence = f"The dealer {found}; the rules ask for {_words(spec.rules.dealer_qualifies)}."
    scope = marking(
        QUALIFYING, Situations.every if category is None else lambda cases: cases.dealer_category == category
    )
    check, about = "payouts.dealer-qualifies", "rules.dealer_qualifies"
    return Suspect("qualifier", check, Stage.ORDER, sentence, apply, scope, about, key=key_part(key))


def _requalifying(kinds: Callable[[Draft], Array], qualify: Array | bool = False) -> Change:
    return lambda draft: draft.requalified.append((kinds(draft), qualify))


def _from_any_hand(change: Change) -> Change:
    """For a rule that stands in place of the spec's, where that is a whole hand and so may be of any category."""

    def apply(draft: Draft) -> None:
        draft.qualifier = "always" if "-" in draft.qualifier else draft.qualifier
        change(draft)

    return apply


def usual_qualifiers(spec: Spec) -> Iterator[Suspect]:
    right = spec.rules.dealer_qualifies
    for rank in ("always", *RANKS[4:]):
        if rank != right:
            yield _suspect(spec, f"from {rank}", f"qualifies with {_words(rank)}", assigning(qualifier=rank))
    above_high_cards = f"needs {a_hand(spec.rules.hand_order[-2])} or better to qualify"
    yield _suspect(
        spec,
        "no high cards",
        above_high_cards,
        _from_any_hand(_requalifying(lambda draft: draft.category == HIGH_CARD)),
    )
    if "-" in right:
        yield _suspect(
            spec, f"above {right}", f"must beat {right} to qualify", _requalifying(lambda _: mixed_kind(right))
        )
    elif right != "always":
        least = RANKS.index(right)
        by_top_card = _requalifying(lambda _: least > HIGH)
        yield _suspect(
            spec, "top card alone", "qualifies on the top card alone, even with a pair or better", by_top_card
        )
        ace_low = _requalifying(lambda draft: (draft.category == HIGH_CARD) & (HIGH == ACE) & (least > MIDDLE))
        yield _suspect(spec, "ace low", "qualifies as if the ace were the lowest card", ace_low)
        lowest = _requalifying(lambda draft: (draft.category == HIGH_CARD) & (least == HIGH) & (MIDDLE == 1))
        yield _suspect(spec, f"above {right}-3-2", f"does not qualify with {right}-3-2", lowest)


def qualifying_lines(spec: Spec, seen: Observations, game: Game, against: Array) -> Iterator[Suspect]:
    """Where the engine's own answers draw the line, in each category that `against` marks wrong answers in."""
    dealer, strength = seen.deals.dealer_kind, ranking_of(spec.rules).strength()
    fits = possible_endings(seen, game)[np.arange(len(seen)), :, game.order(seen.deals) + 1]
    fails, qualifies = (np.bincount(dealer, fits[:, each], KIND_COUNT) for each in range(2))
    for category in np.unique(game.category[dealer[against]]).tolist():
        among = game.category == category
        kinds = np.flatnonzero(among)[np.argsort(strength[among])]
        agreeing = np.r_[0, np.cumsum(fails[kinds])] + np.r_[np.cumsum(qualifies[kinds][::-1])[::-1], 0]
        for place in dict.fromkeys(np.flatnonzero(agreeing == agreeing.max())[[0, -1]].tolist()):
            apply = _requalifying(lambda _, among=among: among, np.isin(np.arange(KIND_COUNT), kinds[place:]))  # type: ignore[misc]
            least = ranks_of(kinds[place]) if place < len(kinds) else ""
            if place and category != HIGH_CARD:
                found = f"does not qualify with {a_hand(CATEGORIES[category])}" + f" below {least}" * bool(least)
                yield _suspect(spec, f"not every {CATEGORIES[category]}", found, apply, category=category)
            elif place and least:
                key = "too easily" if game.qualifies[kinds[place:]].sum() < len(kinds[place:]) else "too seldom"
                yield _suspect(spec, key, f"qualifies with {least} or better", _from_any_hand(apply))
