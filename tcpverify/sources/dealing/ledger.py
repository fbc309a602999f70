"""Gathers the many short batches of `rounds`, and hands their payouts and their cards to the judge."""

from collections.abc import Callable
from typing import Self

import numpy as np

from tcpverify.evidence.play import PlayedRounds
from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import Bet
from tcpverify.judge.tally import Tally
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.oracle.settle import Deals, Game, on_six_cards, total
from tcpverify.sources.dealing.reader import DealtRounds, paid_rounds
from tcpverify.stats.history import History

_ROUNDS_AT_ONCE = 10_000


class RoundsLedger:
    """The rounds of one life of an engine. A `patient` one keeps them all until it is flushed."""

    def __init__(
        self, game: Game, tally: Tally, feed: Callable[[PlayedRounds, History], None] | None, *, patient: bool = False
    ) -> None:
        self._game, self._tally, self._feed, self._patient = game, tally, feed, patient
        self._batches: list[tuple[DealtRounds, Bet]] = []
        self._history, self._waiting, self._hides = History(), 0, False
        self.has_results = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.flush()

    def enter(self, dealt: DealtRounds, bet: Bet) -> None:
        self._batches.append((dealt, bet))
        self._waiting += len(dealt.cards)
        if self._waiting >= _ROUNDS_AT_ONCE and not self._patient:
            self.flush()

    def flush(self) -> None:
        batches, waiting, self._batches, self._waiting = self._batches, self._waiting, [], 0
        if not waiting:
            return
        sizes = [len(dealt.cards) for dealt, _ in batches]
        cards, folded = (np.concatenate([dealt[n] for dealt, _ in batches]) for n in (0, 1))
        stakes = np.repeat(np.array([bet.row for _, bet in batches], np.int64), sizes, axis=0)
        results = [result for dealt, _ in batches for result in dealt.results]
        if paid := paid_rounds(DealtRounds(cards, folded, results), stakes):
            self._tally.add(paid)
            self.has_results = True
        self._tally.lacking_a_dealer += int(np.count_nonzero(on_six_cards(stakes) & (cards[:, 3] == HIDDEN)))
        if self._feed:
            asked_to_play = np.repeat([bet.decision == "play" for _, bet in batches], sizes)
            self._feed(self._played(cards, stakes, folded, asked_to_play), self._history)

    def _played(self, cards: Array, stakes: Array, folded: Array, asked_to_play: Array) -> PlayedRounds:
        deals = Deals(hand_index(cards[:, :3]), hand_index(np.minimum(cards[:, 3:], 51)), stakes, folded)
        net = total(self._game.settle(deals))
        # An engine that hides the dealer beside a bet on six cards may be showing him only when that bet wins.
        on_six = on_six_cards(stakes)
        self._hides |= bool((on_six & (cards[:, 3] == HIDDEN)).any())
        if self._hides:
            cards[on_six & (folded | ~asked_to_play), 3:] = HIDDEN
        return PlayedRounds(
            cards=cards,
            stakes=stakes,
            folded=folded,
            net=net,
            staked=stakes.sum(axis=1),
            play_bets=deals.stake("ante") * ~folded,
            asked_to_fold=~asked_to_play,
            finished=asked_to_play if self._hides else None,
        )
