"""How many deals a cause touches, what it does to the return, and whom it favours."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np

from tcpverify.diagnosis.causes import Cause, Diagnosis
from tcpverify.diagnosis.theory import game_with
from tcpverify.evidence.answers import ANSWERED
from tcpverify.evidence.cases import Run
from tcpverify.evidence.returns import exact_sum, paid
from tcpverify.evidence.rules import Evidence, pays_by_wallet
from tcpverify.game.figures import fraction_text
from tcpverify.game.terms import LINES, Decision, Terms
from tcpverify.oracle.counts import deals_by_kinds, pairs_that_meet
from tcpverify.oracle.hands import DEAL_COUNT, DEALER_HANDS, KIND_HAND, Array, patterns
from tcpverify.oracle.returns import Analysis, lines_of
from tcpverify.oracle.settle import ALONE, SIX_CARD_WAGERS, Deals, Game
from tcpverify.result.model import Cost, Favours

_DECISIONS: tuple[Decision, ...] = ("play", "fold")
_BASES = {
    Run.SWEEP: "Counted deal by deal.",
    Run.PAIRS: "Estimated from one deal for each pair of strengths.",
    Run.RANDOM: "Estimated from one deal for each of the player's hands.",
}
# The stakes, the time or an error decide when these show, and a count of deals would mislead.
_UNCOUNTABLE = ("payouts.stakes", "payouts.cap", "payouts.repeatable", "payouts.whole-units")


@dataclass
class _Tally:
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


@dataclass
class Costing:
    evidence: Evidence
    diagnosis: Diagnosis
    analysis: Analysis

    def of(self, cause: Cause) -> Cost | None:
        settles = len(self.evidence.cases["settle"]) > 0
        if settles and not any(self.evidence.cases[op].settles for op in cause.rows) and cause.rows:
            return Cost(basis="No settlement that was asked goes wrong through it.")
        fitted = cause.suspects and not any(suspect.misread is not None for suspect in cause.suspects)
        if fitted and cause.check not in _UNCOUNTABLE:
            return self._of_rule(cause, settles)
        if "settle" not in cause.rows:
            return None
        cases = self.evidence.cases["settle"][cause.rows["settle"]]
        if cause.check not in _UNCOUNTABLE:
            for run in _BASES:
                if cost := self._of_cases(cause, run):
                    return cost
        game = game_with(self.evidence.spec, [each for each in self.diagnosis.theory if each not in cause.suspects])
        cases = cases[np.flatnonzero(cases.state == ANSWERED)]
        excess = paid("ante", cases, by_wallet=True) - game.settle(cases.deals).sum(axis=1) - game.leaked(cases.deals)
        favours = _favours(set(np.sign(excess[excess != 0]).tolist())) if excess.any() else None
        why = "it does not depend on the cards alone" if cause.check in _UNCOUNTABLE else "too few cases show it"
        return Cost(favours=favours, basis=f"It cannot be sized, because {why}.")

    @cached_property
    def _deals_by_kinds(self) -> dict[str, Array]:
        """In all, and as best play takes them."""
        every, played = deals_by_kinds(), deals_by_kinds(self.analysis.best_play)
        return {"all": every, "play": played, "fold": every - played}

    def _of_rule(self, cause: Cause, settles: bool) -> Cost:
        """The rule that was found, by itself, against the spec over all deals."""
        spec, tally = self.evidence.spec, _Tally()
        right, faulty = Game.of(spec), game_with(spec, cause.suspects)
        meet = np.nonzero(pairs_that_meet())
        weights = {how: deals[meet] for how, deals in self._deals_by_kinds.items()}
        side = {"pair_plus": 1} if "pair_plus" in spec.pays else {}

        def excess(terms: Terms) -> dict[str, Array]:
            deals = Deals.on_terms(KIND_HAND[meet[0]], KIND_HAND[meet[1]], terms)
            lines = faulty.settle(deals) - right.settle(deals)
            lines[:, 0] += faulty.leaked(deals)
            return {
                wager: lines[:, [LINES.index(line) for line in lines_of(wager)]].sum(axis=1) for wager in terms.bets
            }

        for decision in _DECISIONS:
            by_wager = excess(Terms.of({"ante": 1, **side}, decision))
            rows = np.flatnonzero(np.any([each != 0 for each in by_wager.values()], axis=0))
            tally.deals[decision] = int(weights["all"][rows].sum())
            tally.best_play += int(weights[decision][rows].sum())
            for wager, each in by_wager.items():
                tally.add(wager, each[rows], weights[decision][rows])
        if side and not tally.best_play and not spec.rules.side_bets_need_ante:
            alone = excess(Terms.of(side))["pair_plus"]
            tally.best_play = tally.deals["alone"] = int(weights["all"][alone != 0].sum())
            tally.add("pair_plus", alone[alone != 0], weights["all"][alone != 0])
        by_table = [self._add_six_cards(tally, wager, right, faulty) for wager in SIX_CARD_WAGERS]
        if not settles or "settle" not in cause.rows:
            return tally.cost(False, "Worked out for an engine that settles every deal by this rule.")
        if self.evidence.profile.enumerates and all(by_table):
            return tally.cost(True, "Worked out over all deals from this rule, which holds on every pair of strengths.")
        return tally.cost(False, "Worked out over all deals from this rule, which was fitted to a sample of them.")

    def _add_six_cards(self, tally: _Tally, wager: str, right: Game, faulty: Game) -> bool:
        """Whether it is exact. Where the ending matters, it is taken as independent of the six cards."""
        excess = faulty.pays[wager] - right.pays[wager]
        if wager not in self.evidence.spec.pays or not excess.any():
            return True
        counts, endings = np.array(self.analysis.side_counts(wager), object), self.analysis.deals_by_ending
        uniform = bool((excess == excess[:, [ALONE]]).all())
        if uniform:
            excess, endings = excess[:, [ALONE]], np.array([DEAL_COUNT])
        deals = counts[:, None] * endings // DEAL_COUNT
        tally.add(wager, excess.ravel(), deals.ravel())
        touched = int(deals[excess != 0].sum())
        tally.best_play, tally.deals[wager] = max(tally.best_play, touched), touched
        return uniform

    def _of_cases(self, cause: Cause, run: Run) -> Cost | None:
        """From the wrong cases of one run, each standing for so many deals."""
        evidence, tally = self.evidence, _Tally()
        table, betting, sweeps = evidence.cases["settle"], evidence.betting, evidence.sweeps
        rows = cause.rows["settle"][table.run[cause.rows["settle"]] == run]
        if not len(rows) or (run == Run.SWEEP and not (sweeps and sweeps.complete)):
            return None
        cases, by_wallet = table[rows], pays_by_wallet(table)
        kinds = cases.deals.player_kind, cases.deals.dealer_kind
        plays = self.analysis.best_play[patterns()[1][cases.deals.player]]
        if run == Run.PAIRS:
            weight = self._deals_by_kinds["all"][kinds]
            best = np.where(
                cases.deals.folded, self._deals_by_kinds["fold"][kinds], self._deals_by_kinds["play"][kinds]
            )
        else:
            weight = np.full(len(rows), DEALER_HANDS)
            if sweeps and run == Run.SWEEP:
                weight = sweeps.weights()[np.searchsorted(np.flatnonzero(table.run == run), rows)]
            best = weight * ((plays != cases.deals.folded) | (cases.deals.stake("ante") == 0))
        others = [suspect for suspect in self.diagnosis.theory if suspect not in cause.suspects]
        game, under_best_play = game_with(evidence.spec, others), dict[tuple[str, ...], int]()
        won = game.settle(cases.deals)
        for number in np.unique(cases.term):
            terms, on = cases.terms[number], cases.term == number
            tally.deals[terms] = int(weight[on].sum())
            under_best_play[tuple(terms.bets)] = under_best_play.get(tuple(terms.bets), 0) + int(best[on].sum())
            for wager in terms.bets:
                # Each wager is counted once: alone where only a total shows it, and otherwise among the others.
                if terms.bets == ({wager: betting.usual[wager]} if by_wallet else betting.usual):
                    columns = [LINES.index(line) for line in lines_of(wager)]
                    excess = paid(wager, cases, by_wallet) - won[:, columns].sum(axis=1) - game.leaked(cases.deals)
                    given = on & (cases.state == ANSWERED)
                    tally.add(wager, excess[given], best[given], terms.bets[wager])
        tally.best_play = max(under_best_play.values())
        cost = tally.cost(run == Run.SWEEP, _BASES[run])
        if not tally.signs:
            cost.favours = None
        return cost
