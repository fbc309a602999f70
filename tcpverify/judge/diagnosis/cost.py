"""How many deals a cause touches, what it does to the return, and whom it favours."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from tcpverify.evidence.observations import Purpose, Source
from tcpverify.game.figures import counted, fraction_text
from tcpverify.game.wagers import WAGERS, Bet, Decision, lines_of
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.theory import game_with
from tcpverify.judge.returns import exact_sum, paid_on, pays_by_wallet
from tcpverify.judge.review import Review
from tcpverify.oracle.counts import deals_by_kinds, pairs_that_meet
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, HAND_COUNT, KIND_HAND, Array, patterns
from tcpverify.oracle.settle import ALONE, Deals, Game, total
from tcpverify.result.model import Cost, Favours

_DECISIONS: tuple[Decision, ...] = ("play", "fold")
_FEWEST_TO_FAVOUR = 8  # fewer wrong rounds may all lean one way by chance
_BASES = {
    Purpose.SWEEP: "Counted deal by deal.",
    Purpose.PAIRS: "Estimated from one deal for each pair of strengths.",
    Purpose.RANDOM: "Estimated from one deal for each of the player's hands.",
}
# The stakes, the time or an error decide when these show, and a count of deals would mislead.
_UNCOUNTABLE = ("payouts.stakes", "payouts.cap", "payouts.repeatable", "payouts.whole-units")


@dataclass
class _Sums:
    deals: dict[object, int] = field(default_factory=dict)  # by way of playing
    best_play: int = 0
    changes: dict[str, Fraction] = field(default_factory=dict)
    signs: set[int] = field(default_factory=set)

    def add(self, wager: str, excess: Array, deals_under_best_play: Array, stake: int = 1) -> None:
        change = Fraction(exact_sum(excess, deals_under_best_play), DEAL_COUNT * stake)
        self.changes[wager] = self.changes.get(wager, Fraction(0)) + change
        self.signs |= {sign for sign in (1, -1) if (excess * sign > 0).any()}

    def cost(self, exact: bool, basis: str) -> Cost:
        changes = {wager: change for wager, change in self.changes.items() if change}
        return Cost(
            deals=max(self.deals.values(), default=0),
            deals_under_best_play=self.best_play,
            return_change={wager: fraction_text(change) for wager, change in changes.items()},
            favours=_favours({1 if change > 0 else -1 for change in changes.values()} or self.signs),
            exact=exact,
            basis=basis,
        )


def _favours(signs: set[int]) -> Favours:
    return "neither" if len(signs) != 1 else "player" if 1 in signs else "house"


class Costing:
    def __init__(self, review: Review) -> None:
        self.review, self.evidence, self.diagnosis = review, review.evidence, review.diagnosis

    def of(self, cause: Cause) -> Cost | None:
        """The cause's cost, or None if it is not about what is paid."""
        settled = self.evidence.settlements
        spoilt = [settled[source][rows] for source, rows in cause.rows.items() if source in settled and len(rows)]
        if cause.marks and not spoilt and Source.SETTLE in settled:
            return Cost(basis="No settlement that was asked goes wrong through it.")
        fitted = cause.suspects and not any(suspect.misread is not None for suspect in cause.suspects)
        if fitted and cause.suspects[0].fold_of in self.diagnosis.wavering:
            return Cost(deals=self._of_rule(cause, True).deals, basis="The deals on which the two readings differ.")
        if fitted and cause.check not in _UNCOUNTABLE:
            return self._of_rule(cause, bool(spoilt))
        if not spoilt:
            return None
        if cause.suspects and self.evidence.watched and cause.check not in _UNCOUNTABLE:
            return self._of_rule(cause, True)  # with no chosen cases to count, a misread hand ranks as was fitted
        for purpose in _BASES if Source.SETTLE in cause.marks and cause.check not in _UNCOUNTABLE else ():
            if cost := self._of_cases(cause, purpose):
                return cost
        seen, game = spoilt[0], self._game_without(cause, spoilt[0].source)
        excess = (seen.net - total(game.settle(seen.deals)) - game.wallet_error(seen.deals))[seen.answered]
        known = excess.any() and seen.source is not Source.SEATS
        known = known and not (self.evidence.black_box and len(excess) < _FEWEST_TO_FAVOUR)
        why = "too few chosen cases show it"
        if cause.check in _UNCOUNTABLE:
            why = "it does not depend on the cards alone"
        elif sighted := self.evidence.sighted:
            wrong = sum(int(each.weight.sum()) for each in spoilt)
            why = f"no rule was found for it. It spoils {wrong:,} of the {counted(sighted.rounds, 'round')} seen"
        favours = _favours(set(np.sign(excess[excess != 0]).tolist())) if known else None
        return Cost(favours=favours, basis=f"It cannot be sized, because {why}.")

    def _game_without(self, cause: Cause, source: Source) -> Game:
        theory = self.diagnosis.theories.get(source, [])
        return game_with(self.diagnosis.spec, [suspect for suspect in theory if suspect not in cause.suspects])

    @cached_property
    def _deals_by_kinds(self) -> dict[str, Array]:
        """In all, and as best play takes them."""
        every, played = deals_by_kinds(), deals_by_kinds(self.review.analysis.best_play)
        return {"all": every, "play": played, "fold": every - played}

    def _of_rule(self, cause: Cause, settles: bool) -> Cost:
        """The rule that was found, by itself, against the spec over all deals."""
        spec, sums = self.diagnosis.spec, _Sums()
        right, faulty = Game.of(spec), game_with(spec, cause.suspects)
        meet = np.nonzero(pairs_that_meet())
        weights = {how: deals[meet] for how, deals in self._deals_by_kinds.items()}
        side = {wager: 1 for wager in spec.wagers[1:] if WAGERS[wager].by_ranking}

        def excess(bet: Bet) -> dict[str, Array]:
            deals = Deals.on(KIND_HAND[meet[0]], KIND_HAND[meet[1]], bet)
            won, due = faulty.settle(deals), right.settle(deals)
            won["ante"] = won["ante"] + faulty.wallet_error(deals)
            return {wager: total(won, lines_of(wager)) - total(due, lines_of(wager)) for wager in bet.stakes}

        for decision in _DECISIONS:
            by_wager = excess(Bet.of({"ante": 1, **side}, decision))
            rows = np.flatnonzero(np.any([each != 0 for each in by_wager.values()], axis=0))
            sums.deals[decision] = int(weights["all"][rows].sum())
            sums.best_play += int(weights[decision][rows].sum())
            for wager, each in by_wager.items():
                sums.add(wager, each[rows], weights[decision][rows])
        for wager in side if not sums.best_play and not spec.rules.side_bets_need_ante else ():
            alone = excess(Bet.of({wager: 1}))[wager]
            sums.deals[wager] = int(weights["all"][alone != 0].sum())
            sums.best_play = max(sums.best_play, sums.deals[wager])
            sums.add(wager, alone[alone != 0], weights["all"][alone != 0])
        by_table = [self._add_by_table(sums, wager, right, faulty) for wager in spec.wagers[1:] if wager not in side]
        if not settles:
            return sums.cost(False, "Worked out for an engine that settles every deal by this rule.")
        if Source.SETTLE in cause.marks and self.evidence.profile.enumerates and all(by_table):
            return sums.cost(True, "Worked out over all deals from this rule, which holds on every pair of strengths.")
        return sums.cost(False, "Worked out over all deals from this rule, which was fitted to a sample of them.")

    def _add_by_table(self, sums: _Sums, wager: str, right: Game, faulty: Game) -> bool:
        """Adds a wager that the ranking does not decide, taking the ending as independent. Returns if it is exact."""
        excess = faulty.pays[wager] - right.pays[wager]
        if not excess.any():
            return True
        analysis = self.review.analysis
        counts, endings = np.array(analysis.side_counts(wager), object), analysis.deals_by_ending
        uniform = bool((excess == excess[:, [ALONE]]).all())
        if uniform:
            excess, endings = excess[:, [ALONE]], np.array([DEAL_COUNT])
        deals = counts[:, None] * endings // DEAL_COUNT
        sums.add(wager, excess.ravel(), deals.ravel())
        touched = int(deals[excess != 0].sum())
        sums.best_play, sums.deals[wager] = max(sums.best_play, touched), touched
        return uniform

    def _of_cases(self, cause: Cause, purpose: Purpose) -> Cost | None:
        """The cost by the wrong cases that were asked for one purpose, each standing for so many deals."""
        settled, sweeps, sums = self.evidence.settlements[Source.SETTLE], self.evidence.sweeps, _Sums()
        seen = settled[(cause.marks[Source.SETTLE] > 0) & settled.asked_for(purpose)]
        if not len(seen) or (purpose == Purpose.SWEEP and not (sweeps and sweeps.complete)):
            return None
        if purpose == Purpose.PAIRS:
            kinds = seen.deals.player_kind, seen.deals.dealer_kind
            deals = {how: each[kinds] for how, each in self._deals_by_kinds.items()}
            weight, best = deals["all"], np.where(seen.folded, deals["fold"], deals["play"])
        else:
            plays = self.review.analysis.best_play[patterns()[1][seen.deals.player]]
            weight = seen.weight * np.int64(DEALER_HANDS if purpose == Purpose.RANDOM else 1)
            best = weight * ((plays != seen.folded) | (seen.deals.stake("ante") == 0))

        game, usual = self._game_without(cause, Source.SETTLE), self.evidence.betting.usual
        due, under_best_play = game.settle(seen.deals), Counter[object]()
        by_wallet, asked = pays_by_wallet(settled), settled.asked_for(purpose)
        for bet, rows in seen.by_bet().items():
            # Some sets of wagers are tried on only a sample of the hands.
            if purpose == Purpose.RANDOM and np.count_nonzero(settled.on(bet) & asked) < HAND_COUNT:
                continue
            sums.deals[bet] = int(weight[rows].sum())
            under_best_play[bet.placed] += int(best[rows].sum())
            for wager, stake in bet.placed:
                # Each wager is counted once: alone where only a total shows it, and otherwise among the others.
                if bet.stakes == ({wager: usual[wager]} if by_wallet else usual):
                    owed = total(due, lines_of(wager)) + game.wallet_error(seen.deals)
                    given = rows[seen.answered[rows]]
                    sums.add(wager, (paid_on(wager, seen, by_wallet) - owed)[given], best[given], stake)
        if not under_best_play:
            return None
        sums.best_play = max(under_best_play.values())
        cost = sums.cost(purpose == Purpose.SWEEP, _BASES[purpose])
        if not sums.signs:
            cost.favours = None
        return cost
