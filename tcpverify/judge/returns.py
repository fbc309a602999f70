"""The engine's exact returns, from its own settlements."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

import numpy as np

from tcpverify.evidence.observations import Purpose, Settlements, Source, State
from tcpverify.evidence.record import Evidence
from tcpverify.game.prizes import Odds
from tcpverify.game.wagers import LINES, WAGER_OF, WAGERS, Bet, Decision, lines_of
from tcpverify.oracle.counts import dealers_by_pattern, pattern_pay_kind, pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, HAND_COUNT, KIND_COUNT, PAY_KIND, PAY_KIND_HAND, Array, patterns
from tcpverify.oracle.returns import Analysis, Returns, ante_returns
from tcpverify.oracle.settle import Game, total

_ON_DEALS = "Its settlements of every one of the 407,170,400 deals, under best play."
_ON_PAIRS = "Its settlements of all 548,756 pairs of strengths, taking it that only strengths matter."
_ON_HANDS = "Its settlements of all 22,100 hands, each against one dealer hand."


@dataclass
class EngineReturns:
    figures: Returns = field(default_factory=dict)
    with_best_play: Returns = field(default_factory=dict)  # where another play does better
    rests_on: dict[str, str] = field(default_factory=dict)  # by wager

    def covers_dealers(self, wager: str) -> bool:
        return self.rests_on[wager] != _ON_HANDS

    def withdraw(self, wager: str) -> None:
        self.figures = {key: figure for key, figure in self.figures.items() if key[0] != wager}
        self.with_best_play = {key: figure for key, figure in self.with_best_play.items() if key[0] != wager}
        del self.rests_on[wager]

    def set_ante(self, played: Array, folded: Array, size: Array, plays: Array, stake: int) -> None:
        """From each group of hands' winnings against all dealer hands, played and folded."""

        def under(plays: Array) -> tuple[Odds, int]:
            return exact_sum(np.where(plays, played, folded), size), int(size[plays].sum())

        (net, hands), (best, best_hands) = under(plays), under(played > folded)
        self.figures |= ante_returns(Fraction(net, stake), hands)
        if best > net:
            self.with_best_play = ante_returns(Fraction(best, stake), best_hands)


def pays_by_wallet(seen: Settlements) -> bool:
    """Whether the wallet tells of money that the lines do not."""
    return bool((seen.net != seen.sum_of_lines).any())


def paid_on(wager: str, seen: Settlements, by_wallet: bool) -> Array:
    """What the engine paid on the wager's lines; or by the wallet, which holds every wager placed."""
    return seen.net if by_wallet else np.asarray(sum(map(seen.line, lines_of(wager))))


def exact_sum(amounts: Array, weights: Array) -> Odds:
    """The weighted sum, in Python's own numbers, which cannot overflow."""
    whole: Odds = amounts.astype(object) @ weights.astype(object)
    return whole


def engine_returns(evidence: Evidence, game: Game, analysis: Analysis) -> EngineReturns:
    """Every return that the chosen cases fix exactly. `game` has the engine's reading of any `unstated` rule."""
    if Source.SETTLE not in evidence.observed:
        return EngineReturns()
    found, reader = EngineReturns(), _Winnings(evidence, game)
    betting, plays = evidence.betting, analysis.best_play
    rules = analysis.returns(evidence.spec.wagers)
    # Where even the usual stake is capped or rounded, the engine's figure would not be the one that the rules print.
    wagers = [wager for wager in betting.wagers if game.pays_as_stated(wager, betting.usual[wager])]
    capped = (line for wager in betting.wagers for line in lines_of(wager) if not LINES[line].jackpot)
    if game.hand_cap and sum(game.uncapped.most_won(n, betting.usual[WAGER_OF[n]]) for n in capped) > game.hand_cap:
        wagers = []
    if "ante" in wagers and (ante := reader.by_pattern("ante")):
        stake, pattern = betting.usual["ante"], patterns()[1]
        if over := reader.over_the_rules("ante", plays[pattern]):
            # Folds of hands that best play plays are not swept; the pairs of strengths stand for them.
            played = analysis.if_played[pattern].astype(object) * stake + over[0]
            swept = analysis.if_folded[pattern].astype(object) * stake + over[1]
            folded = np.where(plays[pattern], ante[1][pattern], swept)
            found.set_ante(played, folded, np.ones(HAND_COUNT, int), plays[pattern], stake)
        else:
            found.set_ante(*ante, pattern_size(), plays, stake)
        found.rests_on["ante"] = _ON_DEALS if over else _ON_PAIRS
    for wager in wagers:
        if wager != "ante" and (side := _side_return(wager, reader, rules[wager, "initial"], plays)):
            found.figures[wager, "initial"], found.rests_on[wager] = side
    return found


def _side_return(wager: str, reader: "_Winnings", rules: Fraction, plays: Array) -> tuple[Fraction, str] | None:
    """The best-founded figure, unless the bet is already wrong by itself."""
    stake, figure = reader.betting.usual[wager], None
    if WAGERS[wager].by_ranking:
        alone = reader.won(wager, Purpose.RANDOM, reader.betting.alone(wager))
        if alone and len(alone[1]) == HAND_COUNT:
            figure = 1 + Fraction(sum(alone[1].tolist()), HAND_COUNT * stake), _ON_HANDS
    wrong_alone = figure is not None and figure[0] != rules
    if over := reader.over_the_rules(wager, plays[patterns()[1]]):
        excess = sum(np.where(plays[patterns()[1]], *over).tolist())
        if excess or not wrong_alone:
            return rules + Fraction(excess, DEAL_COUNT * stake), _ON_DEALS
    if figure and not wrong_alone and "ante" in reader.betting.wagers and (beside := reader.by_pattern(wager)):
        net = exact_sum(np.where(plays, *beside), pattern_size())
        return 1 + Fraction(net, DEAL_COUNT * stake), f"{_ON_PAIRS} The bet is beside an Ante, under best play."
    return figure


class _Winnings:
    """Picks one wager's winnings out of settlements: from the lines, or from the wallet if that differs."""

    def __init__(self, evidence: Evidence, game: Game) -> None:
        self._seen, self.betting = evidence.settlements[Source.SETTLE], evidence.betting
        self.by_wallet = pays_by_wallet(self._seen)
        self._sweeps, self._game = evidence.sweeps, game
        self._rows = cache(self._find)

    def _find(self, purpose: Purpose, bet: Bet) -> Settlements:
        rows = np.flatnonzero(self._seen.on(bet) & self._seen.asked_for(purpose))
        in_one_block = len(rows) and rows[-1] - rows[0] == len(rows) - 1  # a slice copies nothing
        return self._seen[slice(rows[0], rows[-1] + 1) if in_one_block else rows]

    def over_the_rules(self, wager: str, plays: Array) -> tuple[Array, Array] | None:
        """By hand, played and folded: what the sweeps paid beyond the rules, over all dealer hands."""
        played = self._excess(wager, "play")
        folded = np.zeros(HAND_COUNT, object) if plays.all() else self._excess(wager, "fold")
        return None if played is None or folded is None else (played, folded)

    def _excess(self, wager: str, decision: Decision) -> Array | None:
        bet = self.betting.alone(wager, decision) if self.by_wallet else self.betting.together(decision)
        sweep = self._sweeps.on(bet) if self._sweeps else None
        if not sweep or not sweep.complete or any(group.answer.state != State.ANSWERED for group in sweep.wrong):
            return None
        seen, excess = self._rows(Purpose.SWEEP, bet), np.zeros(HAND_COUNT, object)
        due = total(self._game.settle(seen.deals), () if self.by_wallet else lines_of(wager))
        np.add.at(excess, seen.deals.player, (paid_on(wager, seen, self.by_wallet) - due) * seen.weight.astype(object))
        if self.by_wallet and list(bet.stakes) != [wager]:
            beside = self._excess(next(iter(bet.stakes)), decision)
            return None if beside is None else excess - beside
        return excess

    def won(self, wager: str, purpose: Purpose, bet: Bet) -> tuple[Settlements, Array] | None:
        """The cases asked on this bet, with the wager's win in each; None if any win is unknown."""
        seen = self._rows(purpose, bet)
        if not len(seen) or not seen.answered.all():
            return None
        paid = paid_on(wager, seen, self.by_wallet)
        if not self.by_wallet or list(bet.stakes) == [wager]:
            return seen, paid
        first, *others = bet.stakes
        beside = self.won(first, purpose, self.betting.on((first,), bet.decision or "play"))
        if others == [wager] and beside and len(beside[1]) == len(paid):
            return seen, paid - beside[1]
        return None

    def by_pattern(self, wager: str) -> tuple[Array, Array] | None:
        """What one hand of each pattern wins against all its dealer hands, played and folded."""
        played, folded = (self._against_all(wager, decision) for decision in ("play", "fold"))
        return None if played is None or folded is None else (played, folded)

    def _against_all(self, wager: str, decision: Decision) -> Array | None:
        alone = self.by_wallet and wager == "ante"
        bet = self.betting.alone(wager, decision) if alone else self.betting.together(decision)
        if not (found := self.won(wager, Purpose.PAIRS, bet)):
            return None
        seen, won = found
        fits = int(np.abs(won).max()) < 2**47
        by_kinds = np.zeros((len(PAY_KIND_HAND), KIND_COUNT), np.int64 if fits else object)
        by_kinds[PAY_KIND[seen.deals.player], seen.deals.dealer_kind] = won
        return np.asarray((by_kinds[pattern_pay_kind()] * dealers_by_pattern()).sum(axis=1))
