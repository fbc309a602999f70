"""Three ways to bet on a hand from what was sent. Each bet is fixed before that hand or any later one is looked at."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tcpverify.judge.leaks.places import Place, earlier
from tcpverify.judge.leaks.targets import FIRST_RANK, STAKES, Targets, growth
from tcpverify.oracle.hands import HANDS, KIND, Array

_FIRST_BLOCK, _LONGEST_BLOCK = 12, 1_000
# The log of what a bet must have gained on earlier rounds for a token to make it. Among some 200 bets one does well
# by luck, and more so among many tokens.
_PROMISING, _PROMISING_IN_A_CROWD = 6.0, 9.0


class BetRecord(NamedTuple):
    """The bets of one purse in order. Each field is [bet]."""

    growth: Array  # the log of what the purse was multiplied by
    right: Array
    chance: Array
    topic: Array


def learned(place: Place, targets: Targets) -> Iterator[BetRecord]:
    """Each token takes the bet that did best on earlier blocks. In each round, the token with the best record bets."""
    rounds, shown = place.rounds, place.shown
    promising = _PROMISING_IN_A_CROWD if place.crowded else _PROMISING
    record = np.zeros((shown.shape[1], targets.growth.shape[1]), np.float32)  # [token, bet]
    times, chosen = np.zeros(shown.shape[1], np.float32), np.full(len(rounds), -1)
    start, end = 0, _FIRST_BLOCK
    while end < len(rounds):
        block = shown[start:end].astype(np.float32)
        record += block.T @ targets.growth[rounds[start:end]]
        times += block.sum(axis=0)
        start, end = end, end + min(end // 2, _LONGEST_BLOCK)
        # A token that has always been shown tells nothing.
        tokens = np.flatnonzero((record > promising).any(axis=1) & (times < start))
        if len(tokens):
            own = record[tokens] - times[tokens, None] * targets.blind[rounds[start - 1]]
            bets, best = own.argmax(axis=1), own.max(axis=1)
            possible = targets.chance[rounds[start:end, None], bets % len(targets.topics)] > 0
            merit = (shown[start:end, tokens] & possible) * best
            chosen[start:end] = np.where(merit.max(axis=1) > promising, bets[merit.argmax(axis=1)], -1)
    if (chosen >= 0).any():
        yield _purse(targets, rounds[chosen >= 0], chosen[chosen >= 0])


def as_read(rounds: Array, ranks: Array, targets: Targets) -> Iterator[BetRecord]:
    """Bets on the rank [row] that a value seems to name, which needs no learning."""
    possible = targets.chance[rounds, FIRST_RANK + ranks] > 0
    for stake in range(len(STAKES)):
        yield _purse(targets, rounds[possible], stake * len(targets.topics) + FIRST_RANK + ranks[possible])


def remembered(rounds: Array, codes: Array, targets: Targets) -> Iterator[BetRecord]:
    """Bets that a value [row] comes with the same hand, or kind of hand, as last time, unless it failed to then."""
    known = targets.hand[rounds] >= 0
    rounds, last = rounds[known], earlier(codes[known])
    hand = targets.hand[rounds]
    for topic, key, ways in (
        (targets.name, hand, np.asarray(~targets.seen[rounds[:, None], HANDS[hand[last]]].any(axis=1))),
        (f"the ranks in {targets.name}", KIND[hand], targets.ways[rounds, KIND[hand[last]]]),
    ):
        right = key == key[last]
        bet = (last >= 0) & ((last[last] < 0) | right[last]) & (ways > 0)
        chance = ways[bet] / targets.total[rounds[bet]]
        gained = growth(right[bet], chance, 0.5, targets.fresh[rounds[bet]])
        yield BetRecord(gained, right[bet], chance, np.full(len(chance), topic, object))


def _purse(targets: Targets, rounds: Array, bets: Array) -> BetRecord:
    target = bets % len(targets.topics)
    at = rounds, target
    return BetRecord(targets.growth[rounds, bets], targets.happened[at], targets.chance[at], targets.topics[target])
