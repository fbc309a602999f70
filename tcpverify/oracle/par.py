"""The PAR sheet: all that the rules alone say about what each wager pays."""

import math
from fractions import Fraction

import numpy as np

from tcpverify.game.figures import fraction_text, percent
from tcpverify.game.prizes import Odds
from tcpverify.game.spec import Limits, Spec
from tcpverify.oracle.counts import pattern_kind, pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, Array
from tcpverify.oracle.outcomes import WagerOutcome, distribution, outcomes, variance
from tcpverify.oracle.ranges import net_range
from tcpverify.oracle.ranking import HIGH_CARD
from tcpverify.oracle.returns import Analysis, Returns, top_odds
from tcpverify.result.par import CapEffect, ParOutcome, ParSheet, ParWager, ReturnRange, Strategy

ROUNDS = tuple(10**power for power in range(3, 9))
CONFIDENCE = Fraction(95, 100)
_RANGE_METHOD = (
    f"A fair game's return on the initial bet falls in each range with a chance of at least {percent(CONFIDENCE, 0)}:"
    f" at most {percent((1 - CONFIDENCE) / 2, 1)} below it and as much above. The ranges come from the exact"
    " distribution of the total won, by Fourier inversion, for independent rounds at one stake under best play."
)
_HIGH_CARDS = {"J": "jack", "Q": "queen", "K": "king", "A": "ace"}


def par_sheet(spec: Spec, analysis: Analysis) -> ParSheet:
    return ParSheet(
        deals=DEAL_COUNT,
        confidence=fraction_text(CONFIDENCE),
        range_method=_RANGE_METHOD,
        wagers=[_wager(analysis, wager, spec.limits) for wager in spec.wagers],
        strategies=_strategies(analysis),
    )


def capped_returns(spec: Spec, analysis: Analysis) -> Returns:
    """Each wager's return at the top stake, if there is a cap."""
    effects = {wager: _cap_effect(analysis, wager, spec.limits, Fraction()) for wager in spec.wagers}
    return {(wager, "initial"): Fraction(effect.return_initial) for wager, effect in effects.items() if effect}


def _returns(rows: list[WagerOutcome]) -> tuple[Fraction, Fraction]:
    """Returns the return on the initial and the total basis."""
    net = Fraction(sum(row.pay * row.deals for row in rows))
    return 1 + net / DEAL_COUNT, 1 + net / _staked(rows)


def _staked(rows: list[WagerOutcome]) -> int:
    return sum(row.staked * row.deals for row in rows)


def _chance(deals: int) -> str:
    return fraction_text(Fraction(deals, DEAL_COUNT))


def _wager(analysis: Analysis, wager: str, limits: Limits) -> ParWager:
    rows, deals_by_pay = outcomes(analysis, wager), distribution(analysis, wager)
    (initial, total), spread, top = _returns(rows), variance(deals_by_pay), max(deals_by_pay)
    return ParWager(
        wager=wager,
        outcomes=[_outcome(row, _staked(rows)) for row in rows],
        return_initial=fraction_text(initial),
        return_total=fraction_text(total),
        house_edge_initial=fraction_text(1 - initial),
        house_edge_total=fraction_text(1 - total),
        hit_frequency=_chance(sum(row.deals for row in rows if row.pay > 0)),
        variance=fraction_text(spread),
        standard_deviation=math.sqrt(spread),
        top_award=_stored(top),
        top_award_probability=_chance(deals_by_pay[top]),
        ranges=[_range(deals_by_pay, rounds) for rounds in ROUNDS],
        cap=_cap_effect(analysis, wager, limits, initial),
    )


def _outcome(row: WagerOutcome, all_staked: int) -> ParOutcome:
    share = fraction_text(Fraction((row.pay + row.staked) * row.deals, all_staked))
    return ParOutcome(
        name=row.name,
        count=row.deals,
        probability=_chance(row.deals),
        pay=_stored(row.pay),
        staked=row.staked,
        share=share,
    )


def _stored(pay: Odds) -> int | str:
    return int(pay) if pay.denominator == 1 else fraction_text(Fraction(pay))


def _range(deals_by_pay: dict[Odds, int], rounds: int) -> ReturnRange:
    parts = math.lcm(*(pay.denominator for pay in deals_by_pay))
    nets = net_range({int(pay * parts): deals for pay, deals in deals_by_pay.items()}, rounds, CONFIDENCE)
    low, high = (fraction_text(1 + Fraction(net, rounds * parts)) for net in (nets.low, nets.high))
    return ReturnRange(rounds=rounds, low=low, high=high, widened=nets.widened)


def _cap_effect(analysis: Analysis, wager: str, limits: Limits, uncapped: Fraction) -> CapEffect | None:
    game, cap, stake = analysis.game, limits.max_payout, limits.max
    if cap is None or stake is None:
        return None
    capped = Analysis(game.at(wager, stake))
    initial, total = _returns(outcomes(capped, wager))
    return CapEffect(
        max_payout=cap,
        stake=stake,
        return_initial=fraction_text(initial),
        return_total=fraction_text(total),
        cost=fraction_text(uncapped - initial),
        largest_untouched_stake=cap // max(top_odds(game, wager), 1),
        best_play=capped.best_play_in_words() if wager == "ante" else "",
    )


def _strategies(analysis: Analysis) -> list[Strategy]:
    category, kinds = analysis.game.category, pattern_kind()
    ways = {
        "best play": analysis.best_play,
        "always play": np.ones(len(kinds), bool),
        **{f"{name}-high or better": analysis.played_under(rank) for rank, name in _HIGH_CARDS.items()},
        "a pair or better": category[kinds] > HIGH_CARD,
    }
    best = analysis.ante_returns(analysis.best_play)["ante", "initial"]
    return [_strategy(analysis, name, plays, best) for name, plays in ways.items()]


def _strategy(analysis: Analysis, name: str, plays: Array, best: Fraction) -> Strategy:
    figures = analysis.ante_returns(plays)
    return Strategy(
        name=name,
        hands_played=int(pattern_size()[plays].sum()),
        return_initial=fraction_text(figures["ante", "initial"]),
        return_total=fraction_text(figures["ante", "total"]),
        cost=fraction_text(best - figures["ante", "initial"]),
        standard_deviation=math.sqrt(variance(distribution(analysis, "ante", plays))),
    )
