"""Ways in which a deal could be rigged, each with the likelihood ratio that it gives against a fair deal.

A rig takes one event, such as the dealer winning, and a share of the rounds. In that share it deals again until the
event happens, or until it does not. Under a fair deal each ratio has a mean of exactly 1, whatever came before. So has
their product over any rounds chosen beforehand, and any weighted mean of such products: an e-value. By Markov's
inequality its reciprocal is a p-value, however few the rounds and however the play was steered.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tcpverify.game.cards import RANK_NAMES
from tcpverify.game.wagers import CATEGORIES, Grading, a_hand
from tcpverify.oracle.counts import pattern_kind, pattern_size
from tcpverify.oracle.endings import BEHIND, LOSE, PLAYED, UNQUALIFIED, WIN
from tcpverify.oracle.graders import GRADERS, among
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, HAND_COUNT, KIND_RANKS, Array
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game

# The first stops short of 1, so that one fair round among rigged ones does not hide them all.
SHARES = np.array([0.98, 0.7, 0.4, 0.2, 0.1, 0.05, 0.025, 0.012, 0.006, 0.003, 0.0015])
_SHARE_WEIGHTS = np.r_[4, np.ones(len(SHARES) - 1)]  # a handful of rounds can show only a rig of them all


class Event(NamedTuple):
    words: str  # "the dealer won"
    happens: Array  # [outcome]
    forced: float = 1  # the weights of the rig that brings it about, and of the one that prevents it
    prevented: float = 1
    once: bool = False  # the rig deals again only once


class Rigs:
    """The rigs of one draw, whose fair law is `chances` [what was given, outcome]."""

    def __init__(self, chances: Array, events: Sequence[Event], weight: float) -> None:
        self._chances, self._events = chances, events
        shifts = [_shift(chances, marks, event.once) for event in events for marks in (event.happens, ~event.happens)]
        # [given and outcome, rig], with the rigs in the order of event, direction and share
        self.log_ratios = np.log1p(np.stack(shifts, axis=-1)[..., None] * SHARES).reshape(chances.size, -1)
        weights = np.outer([(event.forced, event.prevented) for event in events], _SHARE_WEIGHTS).ravel()
        self.weights = weights * weight / weights.sum()

    def event(self, rig: int) -> Event:
        return self._events[rig // (2 * len(SHARES))]

    def seen_and_due(self, event: Event, counts: Array) -> tuple[int, float]:
        """How often the event came in `counts` [given and outcome], and how often it should have."""
        counts = counts.reshape(self._chances.shape)
        return int((counts @ event.happens).sum()), float(counts.sum(axis=1) @ (self._chances @ event.happens))


def least_log_ratios(rigs: int) -> Array:
    """The most [rig] that one round can count against each: whatever it shows, it may be one that was not rigged."""
    return np.resize(np.log1p(-SHARES), rigs)


def _shift(chances: Array, wanted: Array, once: bool) -> Array:
    """The likelihood ratio less 1, [given, outcome], where every round is rigged to give a wanted outcome."""
    chance = (chances @ wanted)[:, None]
    if once:
        return np.asarray(wanted - chance)
    return np.where(chance > 0, wanted / np.where(chance > 0, chance, 1) - 1, 0)


@lru_cache(maxsize=4)
def dealer_rigs(game: Game) -> Rigs:
    """Given the pattern of the player's hand, the outcome is how that hand would end if played."""

    def ends(*endings: int) -> Array:
        return np.isin(PLAYED, endings)

    events = [
        Event("the dealer qualified and held the better hand", ends(LOSE), forced=8),
        Event("the dealer qualified and held the better hand", ends(LOSE), forced=2, once=True),
        Event("the dealer held the better hand", ends(BEHIND, LOSE), forced=2),
        Event("the dealer qualified and held the worse hand", ends(WIN)),
        Event("the dealer did not qualify", ends(*UNQUALIFIED)),
    ]
    return Rigs(Analysis.of(game).endings[:, PLAYED] / DEALER_HANDS, events, 0.5)


@lru_cache(maxsize=4)
def player_rigs(game: Game) -> Rigs:
    """The outcome is the pattern of the player's hand."""
    kind = pattern_kind()
    ranks = KIND_RANKS[kind]
    events = [Event("the player's hand was worth playing", Analysis.of(game).best_play, 2, 2)]
    events += [
        Event(f"the player held {a_hand(name)} or better", game.or_better(number)[kind], prevented=3)
        for number, name in enumerate(CATEGORIES[1:-1], 1)
    ]
    events += [Event(f"the player held at least one {RANK_NAMES[n]}", (ranks == n).any(axis=1)) for n in (10, 11, 12)]
    return Rigs(pattern_size()[None] / HAND_COUNT, events, 0.3)


@lru_cache
def six_card_rigs(grading: Grading) -> Rigs:
    """The outcome is the category that the player's and the dealer's cards make together."""
    category = np.arange(len(grading.common))
    events = [
        Event(f"the six cards made {a_hand(name)} or better", category >= number, prevented=3)
        for number, name in enumerate(grading.common[1:], 1)
    ]
    counts = np.bincount(among(grading, grading.common), GRADERS[grading].counts())
    return Rigs(counts[None] / DEAL_COUNT, events, 0.05)


@lru_cache(maxsize=4)
def redeals(game: Game) -> tuple[Array, Array]:
    """Rigs that deal both hands again until the player does not win, if he always plays or if he plays best.

    Returns their log ratios [pattern and ending, rig], with one more ending for a hidden dealer, and their weights.
    """
    analysis = Analysis.of(game)
    chances, wins = analysis.endings[:, PLAYED] / DEALER_HANDS, np.isin(PLAYED, (*UNQUALIFIED, WIN))
    shifts = []
    for played in (np.ones_like(analysis.best_play), analysis.best_play):
        no_win = ~np.outer(played, wins)
        by_hand = (chances * no_win).sum(axis=1)
        shifts.append(np.column_stack([no_win, by_hand]) / (by_hand @ pattern_size() / HAND_COUNT) - 1)
    weights = np.tile(_SHARE_WEIGHTS, len(shifts))
    return np.log1p(np.stack(shifts, axis=-1)[..., None] * SHARES).reshape(
        -1, len(weights)
    ), 0.15 * weights / weights.sum()
