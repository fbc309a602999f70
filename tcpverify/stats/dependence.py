"""Whether the cards depend on anything: the bet, the seat, or how the play has gone.

Rounds are counted by each circumstance's bands. Every band, and every stretch of neighbouring bands, is tested against
the exact law by the e-values of `rigs`. The order within a hand is ignored, and the dealer is only tested given the
player's hand, so the laws hold with sorted hands and however that hand decides whether the dealer's is shown.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import exp, isqrt, log
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.cards import (
    CIRCUMSTANCES,
    DEALT_HANDS,
    NOT_ALWAYS_DUE,
    OF_THE_BET,
    OF_THE_PLAY,
    STAKES_AND_DECISIONS,
)
from tcpverify.evidence.play import LaterHands, PlayedRounds
from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import WAGERS, Grading
from tcpverify.oracle.endings import PLAYED
from tcpverify.oracle.graders import GRADERS, among
from tcpverify.oracle.hands import KIND, Array, both_hands, marked, patterns
from tcpverify.oracle.settle import Game, any_staked
from tcpverify.stats import circumstances
from tcpverify.stats.batteries import Outcomes
from tcpverify.stats.circumstances import Circumstance
from tcpverify.stats.decision import ALARM, LIKELIHOOD_RATIO
from tcpverify.stats.history import History
from tcpverify.stats.laws import Outcome, about
from tcpverify.stats.margins import Margins
from tcpverify.stats.rigs import Rigs, dealer_rigs, least_log_ratios, player_rigs, redeals, six_card_rigs

_UNSEEN = len(PLAYED)  # in place of an ending, where the dealer's hand was hidden
_PATTERNS = len(patterns()[0])
_BATCHES_AT_ONCE = 4  # so that each table of counts is seldom fetched into the processor's cache
_LEAST_COMPARED = 100  # rounds outside a circumstance's commonest band
_BETTER_FIT = log(20_000)  # by which some rounds must outdo all rounds, before the cards are said to depend on them
_EVERY_ROUND = Circumstance("", 1, lambda low, high: "over all rounds")


class _Stretch(NamedTuple):
    """Some bands of one circumstance."""

    log_e: float
    circumstance: Circumstance
    low: int
    high: int


class Dependence:
    def __init__(self, game: Game, first_seat: int) -> None:
        self._game, self._seats = game, circumstances.seats(first_seat)
        self._margins = Margins(game)
        self._gradings = list(dict.fromkeys(_six_card_gradings().values()))
        # A row of counts holds each pattern of hand by ending, and then the categories of each grading of six cards.
        sizes = [_PATTERNS * (_UNSEEN + 1), *(len(grading.common) for grading in self._gradings)]
        self._starts = np.cumsum([0, *sizes])
        self._counts: dict[Circumstance, Array] = {}  # [band, cell]
        self._waiting: dict[Circumstance, list[tuple[Array, Array]]] = defaultdict(list)  # bands and cells to count
        self._unseen = dict.fromkeys(self._gradings, 0)  # rounds that bet on six cards and did not show them
        self._met: dict[bool, list[tuple[Array, Array]]] = {}  # see `_log_ratios`
        self.uncompared: list[str] = []  # the topics that `finish` had too little to test

    def feed(self, rounds: PlayedRounds, history: History) -> None:
        deals, shown = rounds.deals, rounds.cards[:, 3] != HIDDEN
        pattern, kinds = patterns()[1].take(deals.player), (deals.player_kind, deals.dealer_kind)
        self._margins.feed(*(marked(each, shown) for each in (pattern, *kinds)))
        banded = [_EVERY_ROUND.band(np.zeros(len(rounds), np.uint8))]
        category = self._game.category.take(deals.player_kind)
        banded += circumstances.of_the_round(rounds, category)
        if rounds.in_order:
            banded += circumstances.of_the_past(rounds, history.before(rounds, category))
        if rounds.seat is not None:
            banded.append(self._seats.band(rounds.seat, rounds.seat >= 0))
        self._count(banded, self._cells(pattern, *kinds, shown))
        for rows, cells in self._six_cards(rounds, shown):
            self._count([(circumstance, bands.take(rows)) for circumstance, bands in banded], cells)

    def feed_later(self, hands: LaterHands) -> None:
        """Hands of one round are not independent, so these count only by seat, where no two meet."""
        player, dealer = both_hands(hands.cards)
        cells = self._cells(patterns()[1][player], KIND[player], KIND[dealer], hands.cards[:, 3] != HIDDEN)
        self._count([self._seats.band(hands.seat, hands.seat >= 0)], cells)

    def _cells(self, pattern: Array, player_kind: Array, dealer_kind: Array, shown: Array) -> Array:
        ending = np.maximum(self._game.showdown(player_kind, dealer_kind), ~shown * np.uint8(_UNSEEN))
        return np.asarray(pattern * (_UNSEEN + 1) + ending)

    def _six_cards(self, rounds: PlayedRounds, shown: Array) -> Iterator[tuple[Array, Array]]:
        """The rows that bet on each grading, with their cells. Only there must the dealer be shown on any cards."""
        for grading, start in zip(self._gradings, self._starts[1:], strict=False):
            staked = bets_on(grading, rounds)
            self._unseen[grading] += int(np.count_nonzero(staked & ~shown))
            if len(rows := np.flatnonzero(staked & shown)):
                player, dealer = rounds.deals.player[rows], rounds.deals.dealer[rows]
                yield (
                    rows,
                    start + among(grading, grading.common).take(GRADERS[grading].grade(player, dealer)).astype(np.intp),
                )

    def _count(self, banded: list[tuple[Circumstance, Array]], cells: Array) -> None:
        width, cells = self._starts[-1], cells.astype(np.int32)
        by_cell = np.bincount(cells, minlength=width).astype(np.int32)
        for circumstance, bands in banded:
            if circumstance not in self._counts:
                self._counts[circumstance] = np.zeros((circumstance.bands + 1, width), np.int32)
            if bands.min() == bands.max():
                self._counts[circumstance][bands[0]] += by_cell
            else:
                self._waiting[circumstance].append((bands, cells))
                if len(self._waiting[circumstance]) == _BATCHES_AT_ONCE:
                    self._count_waiting(circumstance)

    def _count_waiting(self, circumstance: Circumstance) -> None:
        counts, width = self._counts[circumstance].ravel(), np.int32(self._starts[-1])
        for bands, cells in self._waiting.pop(circumstance):
            np.add.at(counts, bands * width + cells, np.int32(1))

    def finish(self) -> Outcomes:
        """A test for each topic. What is no worse in some rounds than in all goes to a test of the whole deal."""
        if _EVERY_ROUND not in self._counts:
            return {}
        for circumstance in list(self._waiting):
            self._count_waiting(circumstance)
        self._met.clear()
        found = {circumstance: self._stretches(circumstance) for circumstance in self._counts}
        overall = float(found[_EVERY_ROUND][0][0])
        by_topic: dict[str, list[Circumstance]] = defaultdict(list)
        for circumstance in found:
            by_topic[circumstance.topic].append(circumstance)

        @cache
        def weakened(circumstance: Circumstance, missing: int) -> Array:
            return (self._stretches(circumstance, missing) if missing else found[circumstance])[0]

        def evidence(among: list[Circumstance], apart: bool, missing: int) -> _Stretch:
            """The mean e-value of the stretches that do, or do not, stand apart; with the bands of the strongest."""
            parts = []
            for each in among:
                log_e, log_weight, ends = found[each]
                counts = (log_e + log_weight > max(overall, 0) + _BETTER_FIT) == apart
                log_e = np.where(counts, weakened(each, missing) + log_weight, -np.inf)
                parts.append(_Stretch(float(np.logaddexp.reduce(log_e)), each, *ends[log_e.argmax()].tolist()))
            return _mean(parts)

        def tested(name: str, *parts: tuple[list[Circumstance], bool]) -> Outcome:
            def mean(missing: int) -> _Stretch:
                return _mean([evidence(among, apart, missing) for among, apart in parts])

            return self._outcome(name, mean(0))._replace(restored=lambda missing: exp(-max(0, mean(missing).log_e)))

        outcomes: Outcomes = {STAKES_AND_DECISIONS: [], CIRCUMSTANCES: []}
        self.uncompared = []
        for topic in (*OF_THE_BET, *OF_THE_PLAY):
            among = by_topic[topic]
            test = tested(f"cards by {topic}", (among, True)) if among else None
            if test and (test.p < ALARM or any(self._varies(each) for each in among if not each.indirect)):
                outcomes[STAKES_AND_DECISIONS if topic in OF_THE_BET else CIRCUMSTANCES].append(test)
            elif topic not in NOT_ALWAYS_DUE:
                self.uncompared.append(topic)
        whole = ([_EVERY_ROUND], False), (list(found), False), (by_topic[circumstances.HAND], True)
        return outcomes | {DEALT_HANDS: [tested("rigged rounds", *whole), *self._margins.finish()]}

    def _varies(self, circumstance: Circumstance) -> bool:
        rounds = self._draws(circumstance, self._counts[circumstance][:-1])[-1][1].sum(axis=1)
        return bool(rounds.sum() - rounds.max() >= _LEAST_COMPARED)

    def _draws(self, circumstance: Circumstance, counts: Array) -> list[tuple[Rigs, Array]]:
        """Each draw that may be tested, with its counts [band, given and outcome]. The last has the most rounds."""
        by_hand = counts[:, : self._starts[1]].reshape(len(counts), _PATTERNS, _UNSEEN + 1)
        draws = [(dealer_rigs(self._game), by_hand[:, :, :_UNSEEN].reshape(len(counts), -1))]
        if not circumstance.after_the_deal:
            for grading, start, end in zip(self._gradings, self._starts[1:], self._starts[2:], strict=False):
                if is_fair_sample(int(self._counts[_EVERY_ROUND][:, start:end].sum()), self._unseen[grading]):
                    draws.append((six_card_rigs(grading), counts[:, start:end]))
            draws.append((player_rigs(self._game), by_hand @ np.ones(_UNSEEN + 1, np.int32)))
        return draws

    def _log_ratios(self, circumstance: Circumstance, counts: Array) -> tuple[Array, Array]:
        """Each rig's log likelihood ratio [band, rig], and the logs of their weights [rig], which sum to 1 at most.

        Those of the draws come first, in their order, and then any that deal both hands again.
        """
        # Most cells are empty. The rows of the others are picked out once, as that takes longer than the products.
        if (late := circumstance.after_the_deal) not in self._met:
            held = sum(self._counts[each].sum(axis=0) for each in (_EVERY_ROUND, self._seats) if each in self._counts)
            whole = self._parts(circumstance, np.atleast_2d(held))
            self._met[late] = [(np.flatnonzero(own), log_ratios[own[0] > 0]) for own, log_ratios, _ in whole]
        parts = self._parts(circumstance, counts)
        ratios = [
            own.take(met, axis=1).astype(float) @ log_ratios
            for (own, *_), (met, log_ratios) in zip(parts, self._met[late], strict=True)
        ]
        weights = np.concatenate([weights for *_, weights in parts])
        return np.hstack(ratios), np.log(weights / max(1, weights.sum()))

    def _parts(self, circumstance: Circumstance, counts: Array) -> list[tuple[Array, Array, Array]]:
        """For each family of rigs: its counts [band, cell], its log ratios [cell, rig] and its weights."""
        parts = [(own, rigs.log_ratios, rigs.weights) for rigs, own in self._draws(circumstance, counts)]
        if not circumstance.after_the_deal:
            parts.append((counts[:, : self._starts[1]], *redeals(self._game)))
        return parts

    def _stretches(self, circumstance: Circumstance, missing: int = 0) -> tuple[Array, Array, Array]:
        """For each stretch of bands: its log e-value, the log of its weight, and its ends [stretch, 2].

        Any `missing` rounds are taken to lie in the stretch, and to count against every rig.
        """
        counts = self._counts[circumstance][:-1]
        filled = counts.any(axis=1)
        if not filled.any():
            return np.zeros(1), np.zeros(1), np.zeros((1, 2), int)
        ratios, log_weights = self._log_ratios(circumstance, counts[filled])
        sums = np.vstack([np.zeros(len(log_weights)), np.cumsum(ratios, axis=0)])
        # Stretches that differ only by empty bands are worked out once, under the ends of the weightiest.
        ends, weights = _stretches_of(circumstance.bands, circumstance.edges is not None)
        low, high = np.r_[0, np.cumsum(filled)][ends.T]
        _, firsts, same = np.unique(low * len(sums) + high, return_index=True, return_inverse=True)
        terms = sums[high[firsts]] - sums[low[firsts]] + (log_weights + missing * least_log_ratios(len(log_weights)))
        top = terms.max(axis=1)
        log_e = top + np.log(np.exp(np.maximum(terms - top[:, None], -50), dtype=np.float32).sum(axis=1))
        return log_e, np.log(np.bincount(same, weights)), ends[firsts]

    def _outcome(self, name: str, stretch: _Stretch) -> Outcome:
        log_e = max(stretch.log_e, 0)
        return Outcome(
            name, LIKELIHOOD_RATIO, log_e / log(10), float(np.exp(-log_e)), self._told(stretch) if log_e else ""
        )

    def _told(self, stretch: _Stretch) -> str:
        """The event of the likeliest rig of one draw, counted in the stretch and outside it."""
        _, circumstance, low, high = stretch
        counts = self._counts[circumstance]
        inside = counts[low:high].sum(axis=0)
        both = np.stack([inside, counts.sum(axis=0) - inside])
        ratios, log_weights = self._log_ratios(circumstance, both)
        draws = self._draws(circumstance, both)
        rig = int((ratios[0] + log_weights)[: sum(len(rigs.weights) for rigs, _ in draws)].argmax())
        for rigs, (here, elsewhere) in draws:  # noqa: B007
            if rig < len(rigs.weights):
                break
            rig -= len(rigs.weights)
        event = rigs.event(rig)
        (seen, due), (seen_elsewhere, due_elsewhere) = (rigs.seen_and_due(event, each) for each in (here, elsewhere))
        told = f"{circumstance.words(low, high)}, {event.words} {seen:,} times in {here.sum():,}; {about(due)} expected"
        return told + f" (in the other hands, {seen_elsewhere:,} for {about(due_elsewhere)})" * bool(elsewhere.any())


def bets_on(grading: Grading, rounds: PlayedRounds) -> Array:
    """Marks the rounds with a bet that this grading decides, which must then show the dealer."""
    staked = any_staked(rounds.stakes, [wager for wager, own in _six_card_gradings().items() if own is grading])
    return np.asarray(staked if rounds.finished is None else staked & rounds.finished)


def is_fair_sample(shown: int, hidden: int) -> bool:
    """Whether so few are hidden that they could move a count by only a tenth of its standard deviation or so."""
    return shown > 0 and hidden <= isqrt(shown) // 10


def _six_card_gradings() -> dict[str, Grading]:
    return {name: wager.lines[0].grading for name, wager in WAGERS.items() if wager.sees_dealer}


def _mean(parts: list[_Stretch]) -> _Stretch:
    strongest = max(parts, key=lambda part: part.log_e)
    return strongest._replace(log_e=float(np.logaddexp.reduce([part.log_e for part in parts])) - log(len(parts)))


@cache
def _stretches_of(bands: int, ordered: bool) -> tuple[Array, Array]:
    """The ends [stretch, 2] and weights, weightiest first. Half the weight is on all below or above some edge."""
    if not ordered:
        return np.arange(bands)[:, None] + [0, 1], np.full(bands, 1 / bands)
    ends = np.column_stack(np.triu_indices(bands + 1, 1))
    open_ended = (ends[:, 0] == 0) | (ends[:, 1] == bands)
    weights = np.where(open_ended, 0.5 / open_ended.sum(), 0.5 / (~open_ended).sum())
    order = np.lexsort((ends[:, 1] - ends[:, 0], ~open_ended))
    return ends[order], weights[order]
