"""Each wager's worst case and the rest of the PAR sheet, for the rules that casinos offer."""

from fractions import Fraction

import numpy as np
import pytest
from msgspec.structs import replace

from tcpverify.game.spec import TableRules
from tcpverify.game.wagers import Bet
from tcpverify.oracle import stakes
from tcpverify.oracle.cases import every_case, judge_floor, worst_cases
from tcpverify.oracle.hands import DEAL_COUNT, HAND_COUNT
from tcpverify.oracle.outcomes import outcomes
from tcpverify.oracle.par import par_sheet
from tcpverify.oracle.ranges import net_range
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Deals, Game
from tests import games

PROGRESSIVE = games.game("progressive-table")
PRIME = {"prime": {"six_cards": 4, "three_cards": 3}}


def cases(spec):
    return every_case(spec, Analysis(Game.of(spec)))


def sheet(spec):
    return par_sheet(spec, Analysis(Game.of(spec)))


def floor(spec, printed):
    return judge_floor(replace(spec, minimum_return=printed), cases(spec))


def with_jackpot(**keys):
    own = PROGRESSIVE.wager_rules | {"progressive": replace(PROGRESSIVE.jackpot, **keys)}
    return replace(PROGRESSIVE, wager_rules=own)


def test_the_progressive():
    wager = sheet(PROGRESSIVE).wagers[-1]
    jackpot = wager.jackpot
    assert (wager.return_initial, wager.stake, jackpot.break_even_meter) == ("1029/1105", 100, 1_152_000)
    figures = (jackpot.envy, jackpot.return_at_seed, jackpot.return_long_run, jackpot.return_long_run_own_seed)
    assert [Fraction(each) * 22_100 for each in figures] == [175, 11_580, 11_580 + 4_420, 10_580 + 4_420]
    assert [row.prize for row in wager.outcomes] == ["the meter", "500 for 1", "100 for 1", "90 for 1", ""]
    assert sheet(with_jackpot(contribution="4%")).wagers[-1].jackpot.return_long_run_own_seed is None


@pytest.mark.parametrize(
    ("keys", "reaches", "misses", "says"),
    [
        ({}, "72.39%", "72.4%", "72.3982% in the long run"),
        ({"contribution": None}, "52.39%", "52.4%", "so the jackpot counts at its seed"),
        ({"seed": None, "meter": 900_000}, "88.59%", "88.6%", "so the jackpot counts at the stated meter"),
    ],
)
def test_the_floor_on_a_progressive(keys, reaches, misses, says):
    judged = [floor(with_jackpot(**keys), printed) for printed in (reaches, misses)]
    assert [(each.holds, says in each.explanation) for each in judged] == [(True, True), (False, True)]


def test_a_fixed_prize_at_the_least_and_the_top_stake():
    wager = sheet(games.game("fixed-prizes")).wagers[-1]
    nets = {each.stake: (Fraction(each.return_initial) - 1) * 20_358_520 for each in wager.at_stakes}
    assert nets == {500: -3_684_496, 1000: -3_814_496}
    assert (wager.outcomes[0].prize, wager.worst.where) == ("a fixed 1,000,000.00", "at the top stake of 10.00")


def test_a_fixed_prize_is_worth_nothing_where_the_stake_has_no_limit():
    spec = games.variant(pays={"pair_plus": {"mini_royal": {"fixed": 20_000}, **games.PAIR_PLUS}}, limits={"min": 100})
    assert worst_cases(cases(spec))["pair_plus"].figure == pytest.approx(Fraction(5123, 5525) - Fraction(160, 22_100))


@pytest.mark.parametrize("direction", ["down", "nearest"])
def test_the_worst_stake_for_rounding_is_that_of_hands_settled_at_every_stake(direction):
    spec = games.variant(
        rules={"rounding": direction, "rounding_unit": 5},
        pays={"pair_plus": games.PAIR_PLUS | {"flush": "10 to 3", "pair": "3 to 2"}},
        limits={"min": 10, "max": 90},
    )
    game, hands = Game.of(spec), np.arange(HAND_COUNT)
    won = {s: game.settle(Deals.on(hands, hands, Bet.of({"pair_plus": s})))["pair_plus"] for s in range(10, 91)}
    returns = {stake: 1 + Fraction(int(each.sum()), stake * HAND_COUNT) for stake, each in won.items()}
    assert worst_cases(cases(spec))["pair_plus"].figure == min(returns.values()) < returns[10]
    least, worst = sheet(spec).wagers[1].at_stakes
    assert (Fraction(least.return_initial), Fraction(worst.return_initial)) == (returns[10], min(returns.values()))


def test_stakes_too_many_to_try_give_a_bound_and_no_pass(monkeypatch):
    monkeypatch.setattr(stakes, "_MOST_STAKES", 1)
    pays = {"pair_plus": games.PAIR_PLUS | {"flush": 3.5}}
    spec = games.variant(rules={"rounding": "down"}, pays=pays, limits={"min": 2})
    assert [floor(spec, printed).holds for printed in ("93%", "95%", "95.3%")] == [True, None, False]


def test_a_cap_on_the_hand():
    spec = games.variant(limits={"max": 1, "max_hand_payout": 30})
    assert (Fraction(sheet(spec).hand_cap.return_initial) - 1) * 2 * DEAL_COUNT == -63_577_840
    # The Ante alone is not touched, and so Pair Plus may bear the whole cut.
    assert (worst_cases(cases(spec))["pair_plus"].figure - 1) * DEAL_COUNT == -63_577_840 + 13_733_780
    assert [floor(spec, printed).holds for printed in ("87%", "88%")] == [True, False]
    assert floor(games.variant(limits={"max": 1, "max_payout": 30}), "88%").holds


def test_a_cap_on_the_hand_is_only_bounded_beside_a_bet_on_six_cards():
    exact = worst_cases(cases(games.variant(limits={"max": 1, "max_hand_payout": 30})))["pair_plus"]
    spec = games.variant(pays=PRIME, limits={"max": 1, "max_hand_payout": 30})
    bound = worst_cases(cases(spec))["pair_plus"]
    assert (bound.exact, exact.figure - bound.figure) == (False, Fraction(4 * 100, 22_100))
    assert [floor(spec, printed).holds for printed in ("85%", "88%", "91%")] == [True, None, False]


def test_each_wager_meets_the_cap_at_its_own_top_stake():
    spec = games.variant(limits={"max": 1000, "max_payout": 4000}, wagers={"pair_plus": {"max": 100}})
    assert [(w.cap.stake, Fraction(w.cap.cost) > 0) for w in sheet(spec).wagers] == [(1000, True), (100, False)]
    tied = {"pair_plus": {"max": 1000, "equals": "ante", "needs": "ante"}}
    assert stakes.stake_range(games.variant(limits={"min": 5, "max": 100}, wagers=tied), "pair_plus") == (5, 100)


def test_a_built_in_strategy_is_listed_and_held_to_the_floor():
    spec = replace(games.variant(pays={"pair_plus": games.PAIR_PLUS | {"flush": 4}}), table=TableRules(strategy="K"))
    par = sheet(spec)
    assert (par.built_in_strategy, par.strategies[-1].hands_played) == ("built in: king-high or better", 12_740)
    assert "95.0145% under the game's built-in strategy (king-high or better), below" in floor(spec, "96%").explanation


def test_a_side_bet_is_lost_with_the_pairs_that_a_strategy_folds():
    spec = games.variant(rules={"pair_plus_on_fold": "lost"}, table={"strategy": "3-3-2"})
    assert worst_cases(cases(spec))["pair_plus"].figure == Fraction(5123, 5525) - Fraction(2 * 288, 22_100)


def test_names_follow_the_order_of_hands():
    order = ["three_of_a_kind", "straight_flush", "straight", "pair", "flush", "high_card"]
    par = sheet(games.variant(rules={"hand_order": order}))
    assert [row.name.replace(" ", "_") for row in par.wagers[1].outcomes][:5] == order[:5]
    assert (par.strategies[-1].name, par.strategies[-1].hands_played) == ("a flush or better", 5_660)


@pytest.mark.parametrize("name", games.NAMES)
def test_the_outcomes_have_their_own_names_and_add_up(name):
    analysis = Analysis(Game.of(spec := games.game(name)))
    for wager in spec.wagers:
        rows = outcomes(analysis, wager)
        assert len({row.name for row in rows}) == len(rows)
        net = Fraction(sum(row.pay * row.deals for row in rows), sum(row.deals for row in rows))
        assert 1 + net == analysis.returns(spec.wagers)[wager, "initial"]


def test_a_range_is_found_for_pays_that_no_machine_word_holds():
    low, high, widened = net_range({-(10**9): 3, 0: 1, 10**30: 1}, 10**6, Fraction(95, 100))
    assert widened
    assert 0.199 * 10**36 < low < 0.2 * 10**36 < high < 0.201 * 10**36
