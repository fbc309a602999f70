"""The bets on which `rounds` is asked to deal. The op takes its decision before the cards, so there is no best play."""

from collections.abc import Callable, Iterator
from itertools import islice
from math import ceil, log2
from random import Random

from tcpverify.evidence.betting import Betting
from tcpverify.game.wagers import Bet, Decision
from tcpverify.sources.bettor import Bettor, Staking, in_turn

_OPENING, _OPENING_STEPS = 0.25, 24  # the share of all rounds, and the stakes that it climbs through
_ROUNDS_TO_DOUBLE = 1_000  # on a slower climb the hold settles, and may never dip
_FEWEST_SITTINGS, _MOST_SITTINGS = 40, 400
_SHORT_BLOCKS = 8  # after each long one; a request holds one bet, so only these show a stake that has just changed
_DECISIONS: tuple[Decision, ...] = ("play", "play", "fold")
_UNSTEERED = 1 / 5  # of a black box's budget; the rest is enough to meet every required situation
_STEERED_BLOCK = 250


def blocks(betting: Betting, size: int, rng: Random) -> Iterator[tuple[Bet, int]]:
    """Bets, each with a number of rounds, that come to `size`."""
    for bet, count in _endless(Bettor(betting, rng), size, rng):
        if count := min(count, size):
            yield bet, count
        if not (size := size - count):
            return


def steered(
    betting: Betting, size: int, budget: int, wanted: Callable[[], set[Decision]], rng: Random
) -> Iterator[tuple[Bet, int]]:
    """The same, with every wager placed and the decisions `wanted` for as long as any is, up to the `budget`."""
    yield from blocks(betting, dealt := min(size, ceil(budget * _UNSTEERED)), rng)
    bettor, at_the_top = Bettor(betting, rng), in_turn(rng, [True, False, False])
    while dealt < budget and (decisions := wanted()):
        stakes = betting.at_the_top(betting.wagers) if next(at_the_top) else bettor.stakes(betting.wagers)
        for decision in sorted(decisions, reverse=True):
            if count := min(_STEERED_BLOCK, budget - dealt):
                yield Bet.of(stakes, decision), count
            dealt += count
    if dealt < size:
        yield from blocks(betting, size - dealt, rng)


def climb(betting: Betting, most_rounds: int) -> list[tuple[Bet, int]]:
    """The Ante alone, always played, which holds the least for the house, at stakes from the least to the most."""
    least, most = (end(betting.wager_sets[0][0]) for end in (betting.least, betting.most))
    rounds = min(most_rounds, round(_ROUNDS_TO_DOUBLE * (1 + log2(most / least))))
    stakes = (round(least * (most / least) ** (step / _OPENING_STEPS)) for step in range(1, _OPENING_STEPS + 1))
    return [
        (Bet.of(betting.legal(dict.fromkeys(betting.wager_sets[0], stake))), rounds // _OPENING_STEPS)
        for stake in stakes
    ]


def _endless(bettor: Bettor, size: int, rng: Random) -> Iterator[tuple[Bet, int]]:
    opening = int(size * _OPENING)
    yield from (climbed := climb(bettor.betting, opening))
    for _ in range(_OPENING_STEPS):  # the same bet gives the longest runs of wins
        yield Bet.of(bettor.stakes(bettor.betting.wager_sets[0])), opening // _OPENING_STEPS - climbed[0][1]
    length = size * (1 - _OPENING) / min(max(size // 500, _FEWEST_SITTINGS), _MOST_SITTINGS)
    decisions, stakings = in_turn(rng, _DECISIONS), in_turn(rng, [each for each in Staking if each is not Staking.FLAT])
    at_the_top = in_turn(rng, [True, *[False] * 5])
    while True:
        wagers, decision = next(bettor.wager_sets), next(decisions)
        first = bettor.betting.at_the_top(wagers) if next(at_the_top) else bettor.stakes(wagers)
        yield Bet.of(first, decision), round(length * rng.uniform(0.5, 1.5))
        for stakes in islice(bettor.progression(first, next(stakings)), 1, 1 + _SHORT_BLOCKS):
            yield Bet.of(stakes, rng.choice(_DECISIONS)), rng.randint(1, 2)
