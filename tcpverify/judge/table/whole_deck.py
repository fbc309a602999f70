"""Whether the deck is whole again for each round.

Null law: each round is dealt from all 52 cards, whatever came before. Then a round that shows b cards shares
none with a given a cards with chance C(52 - a, b) / C(52, b), independently of every earlier round.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import comb

import numpy as np

from tcpverify.evidence.table import Round
from tcpverify.game.cards import CARD_NUMBERS, CARDS, card_name, split_cards

FALSE_ALARMS = 1e-8  # for each of the five tests
MOST_PAIRS = 1_000  # in a group; a subtler fault is left to the tests of the cards
_GROUPS = ("a played hand", "a folded hand", "a hand with no Ante", "several hands")


def _shown(now: Round) -> set[str]:
    return set(split_cards("".join([*now.cards.values(), now.dealer or ""])))


def group_of(now: Round) -> str:
    decision = next(iter(now.decisions.values()), None)
    return _GROUPS[3 if len(now.cards) > 1 else ("play", "fold", None).index(decision)]


class WholeDeckTest:
    def __init__(self, runs: Sequence[Sequence[Round]]) -> None:
        """Takes runs of rounds, each played one after another."""
        self.pairs, self._chance_unseen = 0, 1.0  # the chance is that of one given card
        self._chances: dict[str, list[float]] = {group: [] for group in _GROUPS}
        self._returned, self._seen = Counter[str](), set[str]()
        for before, now in (pair for run in runs for pair in pairwise(run)):
            group = group_of(before)
            if len(self._chances[group]) == MOST_PAIRS:
                continue
            # After a fold or a full table, it is the seats' cards that may have been left out.
            old = _shown(before) if group == _GROUPS[0] else set(split_cards("".join(before.cards.values())))
            new = _shown(now)
            self._chances[group].append(1 - comb(52 - len(old), len(new)) / comb(52, len(new)))
            self._returned[group] += bool(old & new)
            self._seen |= new
            self._chance_unseen *= 1 - len(new) / 52
            self.pairs += 1

    @property
    def enough(self) -> bool:
        """Whether a card that never came back would have been noticed."""
        return 52 * self._chance_unseen < FALSE_ALARMS

    def fault(self) -> str:
        for group, chances in self._chances.items():
            if _at_most(self._returned[group], chances) < FALSE_ALARMS:
                return (
                    f"After {group}, one of its cards was dealt in the next round {self._returned[group]:,} times in "
                    f"{len(chances):,}. With a whole deck that happens about {round(sum(chances)):,} times."
                )
        if self.enough and (missing := [card for card in CARDS if card not in self._seen]):
            more = f", nor were {len(missing) - 1} other cards" * (len(missing) > 1)
            return f"The {card_name(CARD_NUMBERS[missing[0]])} was never dealt in {self.pairs:,} later rounds{more}."
        return ""


def _at_most(count: int, chances: list[float]) -> float:
    """The exact lower tail of a sum of independent trials."""
    law = np.ones(1)
    for chance in chances:
        law = np.convolve(law, (1 - chance, chance))[: count + 1]
    return float(law.sum())
