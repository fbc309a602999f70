"""Each wager's return in every case that the rules allow, for holding against a claim or a floor."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from tcpverify.game.figures import money, percent_below, share_of
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_STAKE
from tcpverify.game.wagers import LINES, Basis, wager_label
from tcpverify.game.wording import strategy_in_words
from tcpverify.oracle.hands import DEAL_COUNT, Array
from tcpverify.oracle.jackpot import jackpot_odds
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.stakes import shared_cap, stake_range, top_stakes, worst_rounding
from tcpverify.result.par import Floor

# A "cut" is the work of a cap or of rounding, which a printed return may leave out.
Kind = Literal["stated", "top_stake", "seed", "long_run", "cut"]
_NO_LONG_RUN = {
    "stated": "The spec gives no seed, so the jackpot counts at the stated meter; at a lower one it returns less.",
    "seed": "The spec gives no contribution, so the jackpot counts at its seed; in the long run it returns more.",
}


class Case(NamedTuple):
    wager: str
    basis: Basis
    figure: Fraction
    kind: Kind = "stated"
    where: str = ""  # follows "returns 92.72%"
    exact: bool = True  # otherwise the return is at least this
    by_strategy: bool = False  # under a built-in one, and not under best play


def every_case(spec: Spec, analysis: Analysis) -> list[Case]:
    """Each wager's stated case comes first. Where the game decides for the player, all are under its strategy."""
    plays = analysis.played_under(spec.table.strategy or "best")
    cases = [case for wager in spec.wagers for case in _cases_of(spec, analysis, wager, plays)]
    if spec.limits.max_hand_payout and len(stakes := top_stakes(spec)) > 1:
        shared = shared_cap(analysis, stakes, plays)
        where = "with every wager at its top stake, if the cap on the hand falls on this one"
        for wager, cut in shared.cut_by_adding.items():
            figure = 1 + Fraction(shared.net[wager] - cut, stakes[wager] * DEAL_COUNT)
            cases += [Case(wager, "initial", figure, "cut", where, shared.exact)] * bool(cut)
    if not spec.table.strategy:
        return cases
    under = f"under the game's built-in strategy ({strategy_in_words(spec.table.strategy)})"
    best = analysis.returns(spec.wagers)
    swayed = {"ante"} | {c.wager for c in cases if c.kind == "stated" and c.figure != best[c.wager, c.basis]}
    differs = not (plays == analysis.best_play).all()
    return [
        case._replace(where=f"{under} {case.where}".strip(), by_strategy=differs) if case.wager in swayed else case
        for case in cases
    ]


def _cases_of(spec: Spec, analysis: Analysis, wager: str, plays: Array) -> Iterator[Case]:
    def cases(of: Analysis, kind: Kind, where: str) -> list[Case]:
        if wager == "ante":
            figures = of.ante_returns(plays if spec.table.strategy else of.best_play)
        else:
            figures = {(wager, "initial"): of.side_return(wager, plays if spec.table.strategy else None)}
        return [Case(wager, basis, figure, kind, where) for (_, basis), figure in figures.items()]

    game, (least, top), stated = analysis.game, stake_range(spec, wager), cases(analysis, "stated", "")
    if LINES[wager].jackpot:
        yield from _at_each_meter(spec, analysis, stated[0])
    elif spec.has_fixed_prize(wager):
        yield from (case._replace(where=f"at a stake of {money(game.stated_at[wager])}") for case in stated)
        where = f"at the top stake of {money(top)}" if top else "at the largest stakes, to which no limit is set"
        yield from cases(Analysis(game.uncapped.at(wager, top or MAX_STAKE)), "top_stake", where)
    else:
        yield from stated
    if top and game.has_a_cap and not LINES[wager].jackpot:
        yield from cases(Analysis(game.at(wager, top)), "cut", "at the top stake, where the cap applies")
    if rounded := worst_rounding(spec, analysis, wager, plays):
        for stake in {least, rounded.stake}:
            where = f"at a stake of {money(stake)}, once wins are rounded{' and capped' * game.has_a_cap}"
            yield from cases(Analysis(game.at(wager, stake)), "cut", where)
        if rounded.beyond:
            where = "at the stakes where rounding costs most"
            yield Case(wager, "initial", stated[0].figure - rounded.beyond, "cut", where, exact=False)


def _at_each_meter(spec: Spec, analysis: Analysis, stated: Case) -> Iterator[Case]:
    odds, meter = jackpot_odds(spec, analysis, stated.wager), spec.jackpot.meter
    if not meter:
        yield stated
        return
    yield stated._replace(where=f"at the stated meter of {money(meter)}")
    folded_away = odds.at(meter) - stated.figure
    if odds.seed:
        where = f"at the seed of {money(odds.seed)}"
        yield stated._replace(figure=odds.at(odds.seed) - folded_away, kind="seed", where=where)
    if odds.long_run is not None:
        yield stated._replace(figure=odds.long_run - folded_away, kind="long_run", where="in the long run")


def lasting(cases: list[Case]) -> list[Case]:
    """Without the meters that a jackpot only passes through: it counts in the long run, or else at its seed."""
    kinds = {case.kind for case in cases}
    counted = next((kind for kind in ("long_run", "seed") if kind in kinds), "stated")
    return [case for case in cases if not LINES[case.wager].jackpot or case.kind in (counted, "cut")]


def worst_cases(cases: list[Case]) -> dict[str, Case]:
    """By wager, on the initial basis."""
    worst: dict[str, Case] = {}
    for case in lasting(cases):
        if case.basis == "initial" and case.figure < worst.setdefault(case.wager, case).figure:
            worst[case.wager] = case
    return worst


def below(cases: list[Case], floor: Fraction) -> dict[str, Case]:
    """By wager, the worst case that is known to be under the floor. A mere bound proves nothing."""
    return {wager: c for wager, c in worst_cases([c for c in cases if c.exact]).items() if c.figure < floor}


def floor_in_words(printed: str, whose: str) -> str:
    return f"the floor of {printed}" + f" for {whose}" * bool(whose)


def shortfalls(spec: Spec, cases: list[Case], printed: str, whose: str = "") -> dict[str, str]:
    """What to say of each wager that the rules put under the floor."""
    floor, aim = share_of(printed), floor_in_words(printed, whose)
    return {
        wager: f"{_returns(case, floor)}, below {aim}. {_jackpot_note(spec, case)}".strip()
        for wager, case in below(cases, floor).items()
    }


def judge_floor(spec: Spec, cases: list[Case], printed: str | None = None, whose: str = "") -> Floor | None:
    """The rules alone against a floor, by default the spec's."""
    if not (printed := printed or spec.minimum_return):
        return None
    if short := shortfalls(spec, cases, printed, whose):
        return Floor(printed=printed, holds=False, explanation=" ".join(short.values()))
    worst, aim = worst_cases(cases).values(), floor_in_words(printed, whose) if whose else printed
    if unsettled := [case for case in worst if case.figure < share_of(printed)]:
        holds, words = None, [f"{_returns(case)}; whether it reaches {aim} is not established." for case in unsettled]
    else:
        holds, words = True, [f"By the rules, every wager returns at least {aim}."]
        words += [f"{_returns(case)}." for case in worst if case.where]
    words += filter(None, (_jackpot_note(spec, case) for case in worst))
    return Floor(printed=printed, holds=holds, explanation=" ".join(words))


def _returns(case: Case, floor: Fraction = Fraction(0)) -> str:
    figure = "at least " * (not case.exact) + percent_below(case.figure, floor, 4)
    return f"{wager_label(case.wager)} returns {figure} {case.where or 'by the rules'}"


def _jackpot_note(spec: Spec, case: Case) -> str:
    return _NO_LONG_RUN.get(case.kind, "") if spec.rules_of(case.wager).meter else ""
