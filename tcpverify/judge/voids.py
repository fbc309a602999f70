"""Rounds that were called off: how many, whether their stakes came back, and whether they held the good cards."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from tcpverify.evidence.logs import LoggedHands
from tcpverify.game.figures import Unit
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, a_hand
from tcpverify.judge.log_laws import laws_of
from tcpverify.judge.voided_winners import known_hands
from tcpverify.oracle.endings import UNQUALIFIED, WIN
from tcpverify.oracle.hands import DEALER_HANDS, KIND, Array, disjoint, patterns
from tcpverify.result.model import Amount, Voids
from tcpverify.stats.tails import binomial_at_least

_BEYOND_CHANCE = 0.001  # for all the counts together
_WINS = {"would have won the Ante if played": (*UNQUALIFIED, WIN), "beat a dealer who qualified": (WIN,)}

_Count = tuple[int, int, float, str]  # so many of so many rounds, the chance of each, and what they did


class VoidTally:
    def __init__(self, spec: Spec) -> None:
        self._analysis, self._unreturned = laws_of(spec)[0], 0
        self._order = spec.rules.hand_order
        self._counts, self._staked = Counter[Unit](), Counter[Unit]()
        self._shown: list[tuple[Array, Array, Array]] = []  # round keys and both hands, where the player's is given

    def add(self, voided: LoggedHands) -> None:
        self._unreturned += int(np.count_nonzero(voided.net))
        for unit, rows in voided.by_currency():
            self._counts[unit] += len(stakes := voided.stakes[rows])
            self._staked[unit] += sum(stakes.sum(axis=1).tolist())
            self._staked[unit] += 0 if voided.play is None else sum(voided.play[rows].tolist())
        player, dealer = known_hands(voided.player), known_hands(voided.dealer)
        dealer[~disjoint(player, dealer)] = -1
        self._shown.append((voided.round_key[player >= 0], player[player >= 0], dealer[player >= 0]))

    def finish(self) -> Voids | None:
        if not self._counts:
            return None
        staked = [Amount(currency=unit, count=n, amount=self._staked[unit]) for unit, n in self._counts.most_common()]
        keys, player, dealer = map(np.concatenate, zip(*self._shown, strict=True))
        first = np.unique(keys, return_index=True)[1]  # the hands of one round are not independent
        return Voids(
            count=self._counts.total(),
            unreturned=self._unreturned,
            staked=staked,
            with_cards=len(keys),
            suspicion=_least_likely(list(self._good_cards(player[first], dealer[first]))),
        )

    def _good_cards(self, player: Array, dealer: Array) -> Iterator[_Count]:
        """The dealer is counted only given the player's hand, which may decide whether the dealer's is shown."""
        game = self._analysis.game
        every = game.strength[KIND]
        for name in self._order[-2::-1] if len(player) else ():
            least = game.strength[game.category == CATEGORIES.index(name)].min()
            held = f"held {a_hand(name)}{' or better' * (name != self._order[0])}"
            chance = float((every >= least).mean())
            yield int((every[player] >= least).sum()), len(player), chance, f"show the player's cards, {{}} {held}"
        player, dealer = player[dealer >= 0], dealer[dealer >= 0]
        for words, endings in _WINS.items() if len(player) else ():
            won = int(np.isin(game.showdown(KIND[player], KIND[dealer]), endings).sum())
            chances = self._analysis.endings[:, endings].sum(axis=1)[patterns()[1][player]] / DEALER_HANDS
            yield won, len(player), float(chances.mean()), f"show both hands, {{}} {words}"


def _least_likely(counts: list[_Count]) -> str:
    """A sentence on the count that is furthest above chance, if one is far above it.

    Where chances differ from round to round, the binomial tail at their mean is an upper bound (Hoeffding, 1956).
    """
    tails = {each: float(binomial_at_least(*each[:3])) for each in counts if each[0] >= each[1] * each[2] + 1}
    if not tails or min(tails.values()) * len(counts) >= _BEYOND_CHANCE:
        return ""
    seen, rounds, chance, words = min(tails, key=tails.__getitem__)
    usual = f"about {round(rounds * chance):,}" if rounds * chance >= 1 else "fewer than 1"
    return f"Of {rounds:,} voided rounds that {words.format(f'{seen:,}')}, where chance gives {usual}."
