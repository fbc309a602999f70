"""All that a crooked game might deal by. Each circumstance sorts rounds into bands."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np

from tcpverify.evidence.cards import (
    AGE,
    ASKED,
    BALANCE,
    CHANGE,
    DECISION,
    HOLD,
    LAST_DECISION,
    LOSS,
    PLACING,
    SEAT,
    STAKE,
    STREAK,
    WAGER_SET,
)
from tcpverify.evidence.play import Placing, PlayedRounds
from tcpverify.game.figures import listed, money
from tcpverify.game.loader import MAX_HANDS
from tcpverify.game.wagers import CATEGORIES, WAGERS, a_hand, label
from tcpverify.oracle.hands import Array
from tcpverify.stats.history import BIG_WIN, WINDOWS, Past, Totals

HAND = "the player's hand"  # a topic only for the dealer's luck


@dataclass(frozen=True, eq=False)
class Circumstance:
    """Sorts rounds into bands. It must be known before the deal, or be `after_the_deal`, or fair games would fail."""

    topic: str
    bands: int
    words: Callable[[int, int], str]  # for the bands from one up to another: "when the stake was under 5.00"
    edges: Array | None = None  # the least value of each band but the first; without them, bands have no order
    after_the_deal: bool = False  # it rightly depends on the player's hand, so only the dealer's is tested
    indirect: bool = False  # it can vary though its topic does not

    def band(self, values: Array, known: Array | None = None) -> tuple["Circumstance", Array]:
        """Itself, with each row's band: one past the last where the value is not known."""
        dtype = np.min_scalar_type(self.bands)
        bands = values.astype(dtype) if self.edges is None else _edges_reached(values, self.edges, dtype)
        return self, bands if known is None else bands * known + ~known * dtype.type(self.bands)


def _edges_reached(values: Array, edges: Array, dtype: np.dtype) -> Array:
    """As edges.searchsorted(values, "right"). Few edges lie among the values, so comparing with each is far faster."""
    least, most = values.min(), values.max()
    low, high = edges.searchsorted([least, most], "right").tolist()
    if low == high:
        return np.full(len(values), low, dtype)
    edges = edges[low:high]
    if values.dtype.kind == "i":  # narrow integers compare fastest
        narrow = np.min_scalar_type(min(least, -most - 1))
        values, edges = values.astype(narrow), np.ceil(edges).astype(narrow)
    return np.asarray((values >= edges[:, None]).view(np.uint8).sum(axis=0, dtype=dtype, initial=low))


def _scale(topic: str, what: str, edges: Sequence[float], shown: Callable[..., str] = "{:,}".format) -> Circumstance:
    """An edge that is given twice makes a band of that one value."""
    again = [False, *(edge == last for last, edge in pairwise(edges))]

    def words(low: int, high: int) -> str:
        limits = [f"{'over' if again[low - 1] else 'at least'} {shown(edges[low - 1])}"] if low else []
        if high <= len(edges):
            limits.append(f"{'at most' if again[high - 1] else 'under'} {shown(edges[high - 1])}")
        return f"when {what} was {' and '.join(limits) or 'known'}"

    return Circumstance(topic, len(edges) + 1, words, np.where(again, np.nextafter(edges, np.inf), edges))


def _choice(topic: str, names: Sequence[str], *, after_the_deal: bool = False) -> Circumstance:
    return Circumstance(topic, len(names), lambda low, high: names[low], after_the_deal=after_the_deal)


def _decades(faces: Sequence[float], powers: range) -> list[int]:
    return sorted({int(face * 10**power) for power in powers for face in faces})


_STAKES = _decades((1, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5), range(8))
_HOLDS = (-50, -20, -10, -5, *range(11), 12, 15, 20, 30, 50)
_AGES = _decades((1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9), range(8))
_RUNS = (*range(1, 11), 12, 15)
_times = "{:g} times".format
_percent = "{}%".format

_STAKED = replace(_scale(STAKE, "the round's whole stake", _STAKES, money), indirect=True)
_CHANGE = _scale(CHANGE, "the stake's rise on the round before", (-75, -49, 0, 0, 50, 100, 200, 400, 900), _percent)
_SIDE_BETS = _choice(WAGER_SET, [f"when side bets came to {how} the Ante" for how in ("less than", "just", "over")])
_DECIDED = _choice(DECISION, ["in hands that were played", "in hands that were folded"], after_the_deal=True)
_ASKED = _choice(ASKED, ["in rounds to be played", "in rounds to be folded"])
_LAST_DECISION = _choice(LAST_DECISION, ["after a round with no fold", "after a fold"])
_HAND = _choice(HAND, [f"when the player held {a_hand(name)}" for name in CATEGORIES], after_the_deal=True)
_HANDS = _scale(SEAT, "the number of hands in the round", range(2, MAX_HANDS + 1))
_WINS, _LOSSES = (_scale(STREAK, f"the player's run of {runs}", _RUNS) for runs in ("wins", "losses"))
_SINCE_BIG_WIN = _scale(STREAK, f"the number of rounds since a win of {BIG_WIN} stakes or more", (2, 3, 4, 6, 11, 21))
_BALANCE = _scale(BALANCE, "the balance", _decades((1, 2, 5), range(2, 10)), money)
_COVER = _scale(
    BALANCE, "the balance, against the stake,", [1.5, 2, 3, 4, 5, 7, *_decades((1, 2, 5), range(1, 5))], _times
)
_AHEAD = _scale(
    BALANCE, "the player's net win so far, in stakes,", (-50, -20, -10, -5, 0, 0, 5, 10, 20, 50), "{:g}".format
)
_HOUSE_HOLDS, _PLAYER_HOLDS = (
    [
        _scale(HOLD, f"the house's hold of {basis}{whose}", _HOLDS, _percent)
        for basis in ("initial stakes", "all stakes")
    ]
    for whose in ("", " from this player")
)
_RECENT = {n: _scale(HOLD, f"the house's hold over the last {n:,} rounds", _HOLDS, _percent) for n in WINDOWS}
_LAST_WIN = _scale(STREAK, "the last round's net win, in stakes,", (-1, 0, 0, 1, 2, 3, 5, 10, 20))
_LAST_HAND = Circumstance(
    STREAK,
    len(CATEGORIES),
    lambda low, high: (
        f"after the player had held {listed([a_hand(name) for name in CATEGORIES[low:high]]).replace(' and ', ' or ')}"
    ),
    np.arange(1, len(CATEGORIES)),
)
_SHARE = replace(
    _scale(STAKE, "the first hand's stake, against the mean of its round,", (0.25, 0.5, 1, 1, 1.5, 2), _times),
    indirect=True,
)
_PLACING = _choice(PLACING, [f"when the bets were placed {how.value}" for how in Placing])
_LOST = _choice(LOSS, ["in rounds whose replies all came", "in rounds whose ending was lost on the way"])
_CYCLE = _choice(AGE, [f"in round {n} of each hundred" for n in range(1, 101)])
_HOUSE_AGE = _scale(AGE, "the number of rounds dealt so far", _AGES)
_PLAYER_AGE = _scale(AGE, "the number of rounds that the player had played", _decades((1, 2, 3, 5), range(4)))


@cache
def _stake_on(wager: str) -> Circumstance:
    return _scale(STAKE, f"the stake on {label(wager)}", _STAKES, money)


@cache
def _wager_sets(wagers: tuple[str, ...]) -> Circumstance:
    def words(placed: int, _: int) -> str:
        names = [label(wager) for bit, wager in enumerate(wagers) if placed >> bit & 1]
        return f"when the bets were on {listed(names)}{' alone' * (len(names) == 1)}"

    return Circumstance(WAGER_SET, 1 << len(wagers), words)


@cache
def _placed(wager: str) -> Circumstance:
    return _choice(WAGER_SET, [f"when {label(wager)} was {how}" for how in ("not staked", "staked")])


@cache
def seats(first: int) -> Circumstance:
    """`first` is the number by which seat 0 is told: 1 at the table, 0 where a log's own numbers stand."""
    return _choice(SEAT, [f"at seat {seat + first}" for seat in range(MAX_HANDS)])


def of_the_round(rounds: PlayedRounds, category: Array) -> Iterator[tuple[Circumstance, Array]]:
    """Each circumstance that needs no earlier round, with the band of each row. `category` is the player's hand's."""
    stakes = dict(zip(WAGERS, rounds.stakes.T, strict=True))
    placed = {wager: stake > 0 for wager, stake in stakes.items()}
    yield _STAKED.band(rounds.staked)
    for wager in WAGERS:
        yield _placed(wager).band(placed[wager])
        if placed[wager].any():
            yield _stake_on(wager).band(stakes[wager], placed[wager])
    yield _wager_sets(tuple(WAGERS)).band(rounds.deals.wager_set)
    side_bets = sum(stake for wager, stake in stakes.items() if wager != "ante")
    yield _SIDE_BETS.band(np.sign(side_bets - stakes["ante"]) + 1, placed["ante"] & (side_bets > 0))
    yield _DECIDED.band(rounds.folded, placed["ante"])
    yield _HAND.band(category)
    if rounds.asked_to_fold is not None:
        yield _ASKED.band(rounds.asked_to_fold, placed["ante"])
    if rounds.hands is not None:
        yield _HANDS.band(rounds.hands)
        yield _SHARE.band(sum(stakes.values()) * rounds.hands / rounds.staked, rounds.hands > 1)
    if rounds.placing is not None:
        yield _PLACING.band(rounds.placing)
    if rounds.lost is not None:
        yield _LOST.band(rounds.lost)
    if rounds.balance is not None:
        yield _BALANCE.band(rounds.balance, rounds.balance >= 0)
        yield _COVER.band(rounds.balance / rounds.staked, rounds.balance >= 0)


def of_the_past(rounds: PlayedRounds, past: Past) -> Iterator[tuple[Circumstance, Array]]:
    """The same, for those that earlier rounds decide."""
    later, last_staked = past.last_staked > 0, _divisor(past.last_staked)
    yield _CHANGE.band(100 * (rounds.staked / last_staked - 1), later)
    yield _LAST_DECISION.band(past.last_folded, later)
    yield _LAST_WIN.band(past.last_net / last_staked, later)
    yield _LAST_HAND.band(past.last_category, later)
    yield _WINS.band(past.streak)
    yield _LOSSES.band(-past.streak)
    yield _SINCE_BIG_WIN.band(past.since_big_win, past.since_big_win > 0)
    yield from _holds(_HOUSE_HOLDS, past.house)
    for window, (net, staked) in past.recent.items():
        yield _hold(_RECENT[window], net, staked)
    yield _HOUSE_AGE.band(past.house.rounds)
    yield _CYCLE.band(past.house.rounds % 100)
    if rounds.account is not None:
        yield _AHEAD.band(past.player.net / rounds.staked, later)
        yield from _holds(_PLAYER_HOLDS, past.player)
        yield _PLAYER_AGE.band(past.player.rounds)


def _holds(bases: Sequence[Circumstance], totals: Totals) -> Iterator[tuple[Circumstance, Array]]:
    for basis, staked in zip(bases, (totals.staked, totals.staked + totals.play_bets), strict=True):
        yield _hold(basis, totals.net, staked)


def _hold(scale: Circumstance, net: Array, staked: Array) -> tuple[Circumstance, Array]:
    return scale.band(net * -100.0 / _divisor(staked), staked > 0)


def _divisor(staked: Array) -> Array:
    """With 1 in place of 0, which is there only until a round has been played."""
    return staked if staked.min() > 0 else np.maximum(staked, 1)
