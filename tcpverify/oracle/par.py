"""The PAR sheet: all that the rules alone say about what each wager pays."""

import math
from fractions import Fraction

import numpy as np

from tcpverify.game.figures import fraction_text, percent
from tcpverify.game.prizes import Odds
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, a_hand
from tcpverify.game.wording import least_in_words, strategy_in_words
from tcpverify.oracle.cases import Case, every_case, judge_floor, worst_cases
from tcpverify.oracle.counts import pattern_kind, pattern_size
from tcpverify.oracle.hands import DEAL_COUNT, Array
from tcpverify.oracle.jackpot import jackpot_odds
from tcpverify.oracle.outcomes import WagerOutcome, distribution, outcomes, variance
from tcpverify.oracle.ranges import net_range
from tcpverify.oracle.ranking import HIGH_CARD
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.stakes import largest_untouched_stake, shared_cap, stake_range, top_stakes, worst_rounding
from tcpverify.result.par import (
    AtStake,
    CapEffect,
    HandCap,
    JackpotFigures,
    ParOutcome,
    ParSheet,
    ParWager,
    ReturnRange,
    Strategy,
    WorstCase,
)

ROUNDS = tuple(10**power for power in range(3, 9))
CONFIDENCE = Fraction(95, 100)
_RANGE_METHOD = (
    f"A fair game's return on the initial bet falls in each range with a chance of at least {percent(CONFIDENCE, 0)}:"
    f" at most {percent((1 - CONFIDENCE) / 2, 1)} below it and as much above. The ranges come from the exact"
    " distribution of the total won, by Fourier inversion, for independent rounds at one stake under best play."
)


def par_sheet(spec: Spec, analysis: Analysis, cases: list[Case] | None = None) -> ParSheet:
    """`cases` saves working out `every_case` again."""
    cases, strategies = cases or every_case(spec, analysis), _strategies(spec, analysis)
    return ParSheet(
        deals=DEAL_COUNT,
        confidence=fraction_text(CONFIDENCE),
        range_method=_RANGE_METHOD,
        wagers=[_wager(spec, analysis, worst_cases(cases)[wager]) for wager in spec.wagers],
        strategies=strategies,
        built_in_strategy=strategies[-1].name if spec.table.strategy else "",
        hand_cap=_hand_cap(spec, analysis),
        floor=judge_floor(spec, cases),
    )


def _returns(rows: list[WagerOutcome]) -> tuple[Fraction, Fraction]:
    """Returns the return on the initial and the total basis."""
    net = Fraction(sum(row.pay * row.deals for row in rows))
    return 1 + net / DEAL_COUNT, 1 + net / _staked(rows)


def _staked(rows: list[WagerOutcome]) -> int:
    return sum(row.staked * row.deals for row in rows)


def _chance(deals: int) -> str:
    return fraction_text(Fraction(deals, DEAL_COUNT))


def _wager(spec: Spec, analysis: Analysis, worst: Case) -> ParWager:
    wager = worst.wager
    rows, deals_by_pay = outcomes(analysis, wager), distribution(analysis, wager)
    (initial, total), spread, top = _returns(rows), variance(deals_by_pay), max(deals_by_pay)
    least = WorstCase(return_initial=fraction_text(worst.figure), where=worst.where, exact=worst.exact)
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
        cap=_cap_effect(spec, analysis, wager),
        stake=analysis.game.stated_at[wager] if spec.has_fixed_prize(wager) else None,
        at_stakes=_at_stakes(spec, analysis, wager, initial),
        jackpot=_jackpot(spec, analysis, wager) if LINES[wager].jackpot else None,
        worst=least if worst.figure != initial else None,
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
        prize=row.prize,
    )


def _stored(pay: Odds) -> int | str:
    return int(pay) if pay.denominator == 1 else fraction_text(Fraction(pay))


def _range(deals_by_pay: dict[Odds, int], rounds: int) -> ReturnRange:
    parts = math.lcm(*(pay.denominator for pay in deals_by_pay))
    nets = net_range({int(pay * parts): deals for pay, deals in deals_by_pay.items()}, rounds, CONFIDENCE)
    low, high = (fraction_text(1 + Fraction(net, rounds * parts)) for net in (nets.low, nets.high))
    return ReturnRange(rounds=rounds, low=low, high=high, widened=nets.widened)


def _cap_effect(spec: Spec, analysis: Analysis, wager: str) -> CapEffect | None:
    game, stake = analysis.game, stake_range(spec, wager)[1]
    if not game.has_a_cap or stake is None or LINES[wager].jackpot:
        return None
    capped = Analysis(game.at(wager, stake))
    initial, total = _returns(outcomes(capped, wager))
    uncapped = analysis if game.uncapped.pays_as_stated(wager, stake) else Analysis(game.uncapped.at(wager, stake))
    return CapEffect(
        max_payout=game.cap,
        max_hand_payout=game.hand_cap,
        stake=stake,
        return_initial=fraction_text(initial),
        return_total=fraction_text(total),
        cost=fraction_text(_returns(outcomes(uncapped, wager))[0] - initial),
        largest_untouched_stake=largest_untouched_stake(game, wager),
        best_play=capped.best_play_in_words() if wager == "ante" else "",
    )


def _at_stakes(spec: Spec, analysis: Analysis, wager: str, stated: Fraction) -> list[AtStake]:
    (least, top), names = stake_range(spec, wager), dict[int, str]()
    if rounded := worst_rounding(spec, analysis, wager, analysis.best_play):
        names = {least: "the least stake, rounded"}
        names.setdefault(rounded.stake, "the worst stake found for rounding")
    if spec.has_fixed_prize(wager) and not LINES[wager].jackpot:
        names.setdefault(least, "the least stake")
        names.setdefault(top or least, "the top stake")

    def at(stake: int, name: str) -> AtStake:
        game, uncapped = (each.at(wager, stake) for each in (analysis.game, analysis.game.uncapped))
        initial, total = _returns(outcomes(Analysis(game), wager))
        is_capped = any(not np.array_equal(game.pays[line], uncapped.pays[line]) for line in game.pays)
        return AtStake(
            name=name + ", where the cap applies too" * is_capped,
            stake=stake,
            return_initial=fraction_text(initial),
            return_total=fraction_text(total),
            cost=fraction_text(stated - initial),
        )

    return [at(stake, name) for stake, name in names.items()]


def _jackpot(spec: Spec, analysis: Analysis, wager: str) -> JackpotFigures:
    odds = jackpot_odds(spec, analysis, wager)
    rate, long_run = odds.contribution, odds.long_run
    # Seeds can be held back from the contribution only if it is enough to pay for them.
    covers_seeds = rate is not None and odds.at(odds.seed or 0) - odds.without_the_meter <= rate
    return JackpotFigures(
        meter=spec.jackpot.meter,
        chance=fraction_text(odds.chance),
        return_without_meter=fraction_text(odds.without_the_meter),
        break_even_meter=odds.break_even,
        envy=fraction_text(odds.envy),
        seed=odds.seed,
        return_at_seed=fraction_text(odds.at(odds.seed)) if odds.seed else None,
        contribution=None if rate is None else fraction_text(rate),
        return_long_run=None if long_run is None else fraction_text(long_run),
        return_long_run_own_seed=fraction_text(odds.without_the_meter + rate) if rate and covers_seeds else None,
    )


def _hand_cap(spec: Spec, analysis: Analysis) -> HandCap | None:
    if not spec.limits.max_hand_payout or len(stakes := top_stakes(spec)) < 2:
        return None
    shared, staked = shared_cap(analysis, stakes, analysis.best_play), sum(stakes.values()) * DEAL_COUNT
    return HandCap(
        max_hand_payout=spec.limits.max_hand_payout,
        stakes=stakes,
        return_initial=fraction_text(1 + Fraction(sum(shared.net.values()) - shared.cut, staked)),
        cost=fraction_text(Fraction(shared.cut, staked)),
        exact=shared.exact,
    )


def _strategies(spec: Spec, analysis: Analysis) -> list[Strategy]:
    category, kinds = analysis.game.category, pattern_kind()
    ways = {
        "best play": analysis.best_play,
        "always play": np.ones(len(kinds), bool),
        **{f"{least_in_words(rank)} or better": analysis.played_under(rank) for rank in "JQKA"},
        f"{a_hand(spec.rules.hand_order[-2])} or better": category[kinds] > HIGH_CARD,
    }
    if built_in := spec.table.strategy:
        ways[f"built in: {strategy_in_words(built_in)}"] = analysis.played_under(built_in)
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
