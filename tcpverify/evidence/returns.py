"""The engine's exact returns, from its own settlements."""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from tcpverify.evidence.answers import ANSWERED, NET
from tcpverify.evidence.cases import Cases, Run
from tcpverify.evidence.rules import Evidence, pays_by_wallet
from tcpverify.exact.counts import dealers_by_pattern, pattern_kind, pattern_size
from tcpverify.exact.hands import DEAL_COUNT, HAND_COUNT, KIND_COUNT, Array
from tcpverify.exact.returns import ANTE_LINES, Analysis, Returns, ante_returns
from tcpverify.game.terms import LINES, Basis, Decision, Terms

_ON_PAIRS = "Its settlements of all 548,756 pairs of strengths, taking it that only strengths matter."
_ON_HANDS = "Its settlements of all 22,100 hands, each against one dealer hand."


@dataclass
class EngineReturns:
    figures: Returns = field(default_factory=dict)
    with_best_play: Returns = field(default_factory=dict)  # where another play does better
    rests_on: dict[str, str] = field(default_factory=dict)  # by wager

    def set_ante(self, played: Array, folded: Array, size: Array, plays: Array, stake: int) -> None:
        """From each group of hands' winnings against all dealer hands, played and folded."""

        def under(plays: Array) -> tuple[int, int]:
            return exact_sum(np.where(plays, played, folded), size), int(size[plays].sum())

        (net, hands), (best, best_hands) = under(plays), under(played > folded)
        self.figures |= ante_returns(Fraction(net, stake), hands)
        if best > net:
            self.with_best_play = ante_returns(Fraction(best, stake), best_hands)


def exact_sum(amounts: Array, weights: Array) -> int:
    """In Python's integers, which cannot overflow."""
    return int(amounts.astype(object) @ weights.astype(object))


def engine_returns(evidence: Evidence, analysis: Analysis) -> EngineReturns:
    found, reader = EngineReturns(), _Reader(evidence)
    betting, plays = evidence.betting, analysis.best_play
    if "ante" in betting.wagers and (ante := reader.by_pattern("ante")):
        found.set_ante(*ante, pattern_size(), plays, betting.usual["ante"])
        found.rests_on["ante"] = _ON_PAIRS
    if "pair_plus" in betting.wagers:
        stake = betting.usual["pair_plus"]
        key: tuple[str, Basis] = "pair_plus", "initial"
        alone = reader.won("pair_plus", Run.RANDOM, betting.alone("pair_plus"))
        if alone and len(alone[1]) == HAND_COUNT:
            found.figures[key] = 1 + Fraction(sum(alone[1].tolist()), HAND_COUNT * stake)
            found.rests_on["pair_plus"] = _ON_HANDS
            # Where it is right alone but not beside an Ante, the figure that differs is the one to show.
            right_alone = found.figures[key] == analysis.returns(("ante", "pair_plus"))[key]
            if right_alone and "ante" in betting.wagers and (beside := reader.by_pattern("pair_plus")):
                net = exact_sum(np.where(plays, *beside), pattern_size())
                found.figures[key] = 1 + Fraction(net, DEAL_COUNT * stake)
                found.rests_on["pair_plus"] = f"{_ON_PAIRS} The bet is beside an Ante, under best play."
    return found


class _Reader:
    """Picks one wager's winnings out of settlements: from the lines, or from the wallet if that differs."""

    def __init__(self, evidence: Evidence) -> None:
        self.cases, self.betting = evidence.cases["settle"], evidence.betting
        self.by_wallet = pays_by_wallet(self.cases)

    def won(self, wager: str, run: Run, terms: Terms) -> tuple[Cases, Array] | None:
        cases = self.cases.on_terms(run, terms)
        if not len(cases) or (cases.state != ANSWERED).any():
            return None
        if not self.by_wallet:
            lines = ANTE_LINES if wager == "ante" else (wager,)
            return cases, np.sum([cases.actual(LINES.index(line)) for line in lines], axis=0)
        total = np.where(cases.has_net, cases.actual(NET), cases.lines_total())
        if list(terms.bets) == [wager]:
            return cases, total
        ante = self.won("ante", run, self.betting.alone("ante", terms.decision or "play"))
        if list(terms.bets) == ["ante", wager] and ante and len(ante[1]) == len(total):
            return cases, total - ante[1]
        return None

    def by_pattern(self, wager: str) -> tuple[Array, Array] | None:
        """What one hand of each pattern wins against all its dealer hands, played and folded."""
        played, folded = (self._against_all(wager, decision) for decision in ("play", "fold"))
        return None if played is None or folded is None else (played, folded)

    def _against_all(self, wager: str, decision: Decision) -> Array | None:
        alone = self.by_wallet and wager == "ante"
        terms = self.betting.alone(wager, decision) if alone else self.betting.together(decision)
        if not (found := self.won(wager, Run.PAIRS, terms)):
            return None
        cases, won = found
        fits = int(np.abs(won).max()) < 2**47
        by_kinds = np.zeros((KIND_COUNT, KIND_COUNT), np.int64 if fits else object)
        by_kinds[cases.deals.player_kind, cases.deals.dealer_kind] = won
        return np.asarray((by_kinds[pattern_kind()] * dealers_by_pattern()).sum(axis=1))
