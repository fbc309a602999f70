"""Chooses the cards of a stacked deal."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from tcpverify.game.cards import CARDS, join_cards, split_cards
from tcpverify.game.wagers import RANKING
from tcpverify.judge.table.model import TableModel
from tcpverify.oracle.endings import PLAYED
from tcpverify.oracle.hands import HANDS, KIND, Array
from tcpverify.result.model import Action

DEALER = -1  # in place of a seat
_DRAWS = 200  # for hands that share no card


class Stacker:
    def __init__(self, model: TableModel, rng: Random) -> None:
        self._game, self._rules, self._rng = model.game, model.jackpot, rng
        self.categories = list(dict.fromkeys([*self._rules.prizes, *self._rules.envy]))  # that win something

    def stack(self, seats: Sequence[int], categories: Mapping[int, str]) -> Action:
        """It has no hands if one deck cannot hold those named."""
        for _ in range(_DRAWS):
            hands = {holder: self._one_of(self._hands(category)) for holder, category in categories.items()}
            if len(set(split_cards("".join(hands.values())))) == 3 * len(hands):
                return self.around(seats, hands)
        return Action("stack")

    def around(self, seats: Sequence[int], hands: Mapping[int, str]) -> Action:
        """Those not given a hand, the dealer included, get one that wins nothing."""
        used, named = split_cards("".join(hands.values())), self.categories
        left, others = [card for card in CARDS if card not in used], [n for n in (*seats, DEALER) if n not in hands]
        while True:
            self._rng.shuffle(left)
            rest = {holder: "".join(left[3 * n : 3 * n + 3]) for n, holder in enumerate(others)}
            if not any(RANKING.paid_as(self._rules.category(hand), named) in named for hand in rest.values()):
                dealt = {**hands, **rest}
                return Action("stack", hands=tuple(dealt[seat] for seat in seats), dealer=dealt[DEALER])

    def showdowns(self, category: str) -> Iterator[tuple[str, str]]:
        """A hand of the category and the dealer's, for each way in which one deck lets it end."""
        hands, wanted = self._hands(category).tolist(), set(PLAYED)
        self._rng.shuffle(hands)
        for kind, hand in {int(KIND[hand]): hand for hand in hands}.items():
            endings = self._game.showdown(np.asarray(kind), KIND)
            if not np.isin(endings, list(wanted)).any():
                continue
            apart = ~np.isin(HANDS, HANDS[hand]).any(axis=1)
            for ending in sorted(wanted & set(endings[apart].tolist())):
                wanted.remove(ending)
                yield self._one_of(np.array([hand])), self._one_of(np.flatnonzero(apart & (endings == ending)))

    def _hands(self, category: str) -> Array:
        rows = [n for n, each in enumerate(RANKING.categories) if RANKING.paid_as(each, self.categories) == category]
        return np.flatnonzero(np.isin(self._game.prize_category, rows))

    def _one_of(self, hands: Array) -> str:
        return join_cards(self._rng.sample(HANDS[hands[self._rng.randrange(len(hands))]].tolist(), 3))
