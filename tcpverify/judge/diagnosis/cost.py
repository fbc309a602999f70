"""How many deals a cause touches, what it does to the return, and whom it favours."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from dataclasses import replace as changed
from fractions import Fraction
from functools import cache, lru_cache
from math import lcm

import numpy as np
from msgspec.structs import replace

from tcpverify.evidence.observations import MISSING, Purpose, Settlements, Source
from tcpverify.game.figures import counted, fraction_text, money
from tcpverify.game.wagers import JACKPOT_WAGER, LINES, WAGERS, Bet, Decision, label, lines_of
from tcpverify.judge.compare import wrong
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.judge.diagnosis.fit import misread_rows
from tcpverify.judge.diagnosis.implied import owed
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.judge.returns import exact_sum, paid_on, pays_by_wallet
from tcpverify.judge.review import Review
from tcpverify.oracle.counts import deals_by_kinds, pay_kinds_that_meet
from tcpverify.oracle.endings import ALONE, ENDINGS
from tcpverify.oracle.hands import (
    DEAL_COUNT,
    DEALER_HANDS,
    HAND_COUNT,
    KIND,
    KIND_HAND,
    PAY_KIND,
    PAY_KIND_HAND,
    Array,
    patterns,
)
from tcpverify.oracle.pay_tables import PayTable
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game, total
from tcpverify.result.model import Cost, Favours

_DECISIONS: tuple[Decision, ...] = ("play", "fold")
_FEWEST_TO_FAVOUR = 8  # fewer wrong rounds may all lean one way by chance
_FEWEST_TO_SIZE = 100  # different wrong deals, which give their rate to about a tenth
_BEYOND_NOISE = Fraction(1, 100)  # of the return
_PARTS = 10**6  # of a stake, to which an estimate is kept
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


def _is_noise(errors: Array) -> bool:
    """Whether the sum is within three standard errors of what errors of either sign alike would give."""
    return bool(errors.sum() ** 2 < 9 * (errors**2).sum())


def _where_they_differ(one: PayTable, other: PayTable) -> Array:
    """The prizes of both."""
    differs = one.prizes != other.prizes
    return np.concatenate([one.prizes[differs], other.prizes[differs]])


@lru_cache(1)
def _deals_by_kinds(analysis: Analysis) -> dict[str, Array]:
    """In all, and as best play takes them."""
    every, played = (deals_by_kinds(among, by_pay_kind=True) for among in (None, analysis.best_play))
    return {"all": every, "play": played, "fold": every - played}


def _settled_alike(analysis: Analysis, right: Game, faulty: Game) -> tuple[Array, Array, dict[str, Array]]:
    """A player's and a dealer's hand for each way that a pay kind ends in the two games, and the deals that end so."""
    players, dealers = np.nonzero(pay_kinds_that_meet())
    way, kinds = players, KIND[PAY_KIND_HAND].take(players)
    for game in (right, faulty):
        way = way * ENDINGS + game.showdown(kinds, dealers)
    if faulty.envy_rule:  # it may look at the dealer's hand
        way = np.arange(len(way))
    example = np.full(way.max() + 1, -1)
    example[way] = np.arange(len(way))
    met, weights = example >= 0, {}
    for how, deals in _deals_by_kinds(analysis).items():
        np.add.at(by_way := np.zeros(len(met), np.int64), way, deals[pay_kinds_that_meet()])
        weights[how] = by_way[met]
    return PAY_KIND_HAND[players[example[met]]], KIND_HAND[dealers[example[met]]], weights


class Costing:
    def __init__(self, review: Review) -> None:
        self.review, self.evidence, self.diagnosis = review, review.evidence, review.diagnosis
        self._over_all_deals = cache(self._sum_over_all_deals)  # a lone cause is also all the causes together

    def of(self, cause: Cause) -> Cost | None:
        """The cause's cost, or None if it is not about what is paid."""
        settled = self.evidence.settlements
        spoilt = [settled[source][rows] for source, rows in cause.rows.items() if source in settled and len(rows)]
        if cause.marks and not spoilt and Source.SETTLE in settled:
            if self.diagnosis.wrong[Source.SETTLE].any():
                return Cost(basis="It cannot be sized, because no wrong settlement could be put down to it.")
            if settled[Source.SETTLE].answered.all():
                return Cost(basis="Every settlement that was asked is right.")
        countable = cause.check not in _UNCOUNTABLE and not any(suspect.by_stakes for suspect in cause.suspects)
        if cause.suspects and cause.suspects[0].fold_of in self.diagnosis.wavering:
            return Cost(deals=self._of_rule(cause, True).deals, basis="The deals on which the two readings differ.")
        if cause.suspects and countable:
            ruled = self._of_rule(cause, bool(spoilt))
            if ruled.deals or not spoilt:
                return ruled
            if envy := self._of_envy(cause):
                return envy
            countable = False  # it shows only at other stakes, or at another meter, than the spec states
        if not spoilt:
            return None
        for purpose in _BASES if Source.SETTLE in cause.marks and countable else ():
            if cost := self._of_cases(cause, purpose):
                # Where only totals count, a side bet shows by itself, and the pairs of strengths are not put to that.
                if purpose is Purpose.PAIRS and pays_by_wallet(settled[Source.SETTLE]):
                    by_hands = self._of_cases(cause, Purpose.RANDOM)
                    if not by_hands and (spoilt[0].deals.stake("ante") == 0).any():
                        break
                    cost.return_change = (by_hands.return_change if by_hands else {}) | cost.return_change
                return cost if cost.exact else replace(cost, favours=self._leaning(cause, spoilt[0], cost))
        # Two findings with no rule may each hold some rounds of the other's fault.
        alone = not any(other.marks and not other.suspects for other in self.diagnosis.causes if other is not cause)
        if countable and alone and self.evidence.watched and (cost := self._of_rounds(cause, spoilt[0].source)):
            return replace(cost, favours=self._leaning(cause, spoilt[0], cost))
        why = "no even sample of the deals can be put down to it"
        if not countable:
            why = f"it {'does' if cause.suspects else 'may'} not depend on the cards alone"
        elif sighted := self.evidence.sighted:
            spoils = sum(int(each.weight.sum()) for each in spoilt)
            why = f"no rule was found for it. It spoils {spoils:,} of the {counted(sighted.rounds, 'round')} seen"
        return Cost(favours=self._leaning(cause, spoilt[0]), basis=f"It cannot be sized, because {why}.")

    def _leaning(self, cause: Cause, spoilt: Settlements, estimate: Cost | None = None) -> Favours | None:
        """Whom the wrong amounts favour. Where they go both ways, only a large estimate of their sum can say."""
        game = self._game_without(cause, spoilt.source)
        excess = (spoilt.net - owed(spoilt, game, spoilt.net))[spoilt.answered]
        few = self.evidence.black_box and len(excess) < _FEWEST_TO_FAVOUR
        if few or spoilt.source is Source.SEATS or not len(excess):
            return None
        if len(signs := set(np.sign(excess[excess != 0]).tolist())) < 2:
            return _favours(signs)
        changes = [Fraction(change) for change in estimate.return_change.values()] if estimate else []
        large = {1 if change > 0 else -1 for change in changes if abs(change) >= _BEYOND_NOISE}
        return _favours(large) if large else None

    def _of_rounds(self, cause: Cause, source: Source) -> Cost | None:
        """The cost by the mean error in the rounds that were dealt and decided as best play would."""
        dealt = ~self.evidence.settlements[source].asked_for(Purpose.PRIZES)  # stacked hands are no sample
        seen, mine = self.evidence.settlements[source][dealt], cause.marks[source][dealt] > 0
        deals, sums = seen.deals, _Sums()
        different = len(np.unique(deals.player[mine] * np.int64(HAND_COUNT) + deals.dealer[mine]))
        if source is Source.SEATS or different < _FEWEST_TO_SIZE or not (seen.net[mine] != MISSING).all():
            return None
        game, plays = self._game_without(cause, source), self.review.analysis.best_play[patterns()[1]]
        by_wallet = not seen.itemised.all() or pays_by_wallet(seen)
        owner = next((wager for wager in WAGERS if cause.check == LINES[wager].check), "ante")
        if by_wallet and not deals.stake(owner)[mine].all():  # a total does not say whose error it is
            return None
        for wager in [owner] if by_wallet else self.evidence.spec.wagers:
            stake = deals.stake(wager)
            paid = paid_on(wager, seen, by_wallet)
            error = np.where(mine, paid - owed(seen, game, paid, () if by_wallet else lines_of(wager)), 0)
            if error.min() < 0 < error.max() and _is_noise(error / np.maximum(stake, 1)):
                return None
            # What goes wrong only beside some wagers has no one cost.
            if error.any() and not np.isin(deals.wager_set[stake > 0], deals.wager_set[mine]).all():
                return None
            for decision in (True, False):
                as_best = (plays[deals.player] == decision) & ((seen.folded != decision) | (deals.stake("ante") == 0))
                rows = np.flatnonzero(as_best & (stake > 0) & seen.answered)
                if not len(rows):
                    if error.any():
                        return None
                    continue
                # Each stake's errors are summed first, which keeps the fractions few.
                stakes, at = np.unique(stake[rows], return_inverse=True)
                errors = np.zeros(len(stakes), object)
                np.add.at(errors, at, error[rows].astype(object) * seen.weight[rows])
                mean = sum(Fraction(e * _PARTS // s, _PARTS) for e, s in zip(errors, stakes.tolist(), strict=True))
                share = Fraction(int((plays == decision).sum()), HAND_COUNT * int(seen.weight[rows].sum()))
                sums.changes[wager] = sums.changes.get(wager, Fraction(0)) + mean * share
        rounds = counted(int(seen.weight.sum()), "round")
        changes = {
            wager: fraction_text(change.limit_denominator(_PARTS)) for wager, change in sums.changes.items() if change
        }
        return Cost(return_change=changes, basis=f"Estimated from the mean error in the {rounds} seen.")

    def _game_without(self, cause: Cause, source: Source) -> Game:
        theory = self.diagnosis.theories.get(source, [])
        return game_with(self.diagnosis.spec, [suspect for suspect in theory if suspect not in cause.suspects])

    def _of_rule(self, cause: Cause, settles: bool) -> Cost:
        """The rule that was found, by itself, against the spec over all deals."""
        sums, independent = self._over_all_deals(tuple(cause.suspects), cause.check == "payouts.rounding")
        exact = settles and independent and self._holds_on_every_pair(cause)
        proof = "holds on every pair of strengths" if exact else "was fitted to a sample of them"
        basis = f"Worked out over all deals from this rule, which {proof}."
        if not settles:
            basis = "Worked out for an engine that settles every deal by this rule."
        return sums.cost(exact, " ".join([basis, *self._terms(cause, sums)]))

    def _of_envy(self, cause: Cause) -> Cost | None:
        """The cost of other amounts of envy, which the spec's returns leave out."""
        right, faulty = self.diagnosis.game, game_with(self.diagnosis.spec, cause.suspects)
        if faulty.envy_rule or faulty.jackpot == right.jackpot:
            return None
        excess, sums = np.subtract(faulty.jackpot.envy, right.jackpot.envy), _Sums()
        deals = np.array(self.review.analysis.side_counts(JACKPOT_WAGER))
        sums.add(JACKPOT_WAGER, excess, deals, self._least(JACKPOT_WAGER))
        sums.best_play = sums.deals[JACKPOT_WAGER] = int(deals[excess != 0].sum())
        return sums.cost(False, "Worked out over all deals from this rule, for each other seat with the bet.")

    def _terms(self, cause: Cause, sums: _Sums) -> Iterator[str]:
        """The stakes and the meter for which a rule's cost is worked out, where it would differ at others."""
        spec, right = self.diagnosis.spec, self.diagnosis.game
        faulty = game_with(spec, cause.suspects)
        for wager in (wager for wager, change in sums.changes.items() if change):
            tables = [(right.tables[line], faulty.tables[line]) for line in lines_of(wager)]
            prizes = [prize for one, other in tables for prize in _where_they_differ(one, other)]
            cut = faulty.misread_meter or wager in faulty.altered
            if LINES[wager].jackpot and right.jackpot.meter and (cut or any(prize.meter for prize in prizes)):
                yield f"The meter is taken at {money(right.jackpot.meter)}."
            elif not LINES[wager].jackpot and (cause.check == "payouts.rounding" or any(p.amount for p in prizes)):
                yield f"It is for the least stake on {label(wager)}, {money(self._least(wager))}."

    def _least(self, wager: str) -> int:
        betting = self.evidence.betting
        return self.diagnosis.game.stated_at.get(wager) or (betting.least(wager) if wager in betting.wagers else 1)

    def _plain_stake(self, wager: str, *games: Game) -> int:
        """A stake at which every win is whole; or the stated one, where a prize does not follow it."""
        tables = [game.tables[line] for game in games for line in lines_of(wager)]
        if LINES[wager].jackpot or any(table.has_amounts for table in tables):
            return self._least(wager)
        return lcm(*(prize.odds.denominator for table in tables for prize in table.prizes.flat))

    def _holds_on_every_pair(self, cause: Cause) -> bool:
        """Whether it was asked so, and predicted even the answers that its sentence leaves open."""
        if Source.SETTLE not in cause.holds_in or not self.evidence.profile.enumerates:
            return False
        seen = self.evidence.observed[Source.SETTLE]
        game = game_with(self.diagnosis.spec, self.diagnosis.theories[Source.SETTLE])
        guessed = seen[np.flatnonzero(misread_rows(seen, game, cause.suspects))]
        return bool(seen.answered.all()) and not wrong(guessed, game).any()

    def changes_under(self, suspects: list[Suspect]) -> dict[str, Fraction]:
        """By wager, what these rules together do to its return."""
        return dict(self._over_all_deals(tuple(suspects), False)[0].changes)

    def _sum_over_all_deals(self, suspects: tuple[Suspect, ...], rounded: bool) -> tuple[_Sums, bool]:
        """The sums for these rules, before any cap, and whether they are exact. Only the least stake is `rounded`."""
        spec, sums = self.diagnosis.spec, _Sums()
        right, faulty = (game.uncapped for game in (Game.of(spec), game_with(spec, suspects)))
        if not rounded:
            right, faulty = (changed(game, rounding=None) for game in (right, faulty))
        players, dealers, weights = _settled_alike(self.review.analysis, right, faulty)
        stakes = {w: self._least(w) if rounded else self._plain_stake(w, right, faulty) for w in spec.wagers}
        side = {wager: stakes[wager] for wager in spec.wagers[1:] if WAGERS[wager].by_ranking}

        def excess(bet: Bet) -> tuple[dict[str, Array], Array]:
            """By wager; and the rows on which that or any line differs, as errors may cancel."""
            deals = Deals.on(players, dealers, bet)
            won, due = faulty.settle(deals), right.settle(deals)
            lines = {wager: lines_of(wager) for wager in bet.stakes}
            over = {w: total(won, own) + faulty.wallet_error(deals, own) - total(due, own) for w, own in lines.items()}
            differing = [won[line] != due[line] for own in lines.values() for line in own]
            return over, np.flatnonzero(np.any([*differing, *over.values()], axis=0))

        for decision in _DECISIONS:
            by_wager, rows = excess(Bet.of({"ante": stakes["ante"], **side}, decision))
            sums.deals[decision] = int(weights["all"][rows].sum())
            sums.best_play += int(weights[decision][rows].sum())
            for wager, each in by_wager.items():
                sums.add(wager, each[rows], weights[decision][rows], stakes[wager])
        by_itself = [wager for wager in side if spec.stake_rule(wager).needs != ("ante",)]
        for wager in by_itself if not sums.best_play else ():
            alone = excess(Bet.of({wager: stakes[wager]}))[0][wager]
            sums.deals[wager] = int(weights["all"][alone != 0].sum())
            sums.best_play = max(sums.best_play, sums.deals[wager])
            sums.add(wager, alone[alone != 0], weights["all"][alone != 0], stakes[wager])
        exact = True
        for wager in (wager for wager in spec.wagers[1:] if wager not in side):
            games = [game.at(wager, stakes[wager]) if rounded else game for game in (right, faulty)]
            exact &= self._add_by_table(sums, wager, *games)
        return sums, exact

    def _add_by_table(self, sums: _Sums, wager: str, right: Game, faulty: Game) -> bool:
        """Adds a wager that the ranking does not decide, taking the ending as independent. Returns if it is exact."""
        odds = faulty.pays[wager]
        excess = (
            odds
            + sum(error(odds, np.ones_like(odds)) for error in faulty.wallet_errors.get(wager, ()))
            - right.pays[wager]
        )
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
            kinds = PAY_KIND[seen.deals.player], seen.deals.dealer_kind
            deals = {how: each[kinds] for how, each in _deals_by_kinds(self.review.analysis).items()}
            weight, best = deals["all"], np.where(seen.folded, deals["fold"], deals["play"])
        else:
            plays = self.review.analysis.best_play[patterns()[1][seen.deals.player]]
            weight = seen.weight * np.int64(DEALER_HANDS if purpose == Purpose.RANDOM else 1)
            best = weight * ((plays != seen.folded) | (seen.deals.stake("ante") == 0))

        game, usual = self._game_without(cause, Source.SETTLE), self.evidence.betting.usual
        under_best_play = Counter[object]()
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
                    paid, given = paid_on(wager, seen, by_wallet), rows[seen.answered[rows]]
                    sums.add(wager, (paid - owed(seen, game, paid, lines_of(wager)))[given], best[given], stake)
        if not under_best_play:
            return None
        sums.best_play = max(under_best_play.values())
        cost = sums.cost(purpose == Purpose.SWEEP, _BASES[purpose])
        if not sums.signs:
            cost.favours = None
        return cost
