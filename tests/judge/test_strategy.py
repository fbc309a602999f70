"""A game that decides for the player is held to the spec's strategy."""

import pytest

from tcpverify.reference.table import TableEngine
from tests.games import variant
from tests.memory import BRIEF, audited, check_of, offering

FEW = BRIEF._replace(strategy_rounds=4_000)


def strategy_of(engine, *, rules=(), strategy="Q-6-4", profile=FEW, **declared):
    spec = variant(rules=rules, table={"strategy": strategy})
    adapter = lambda: offering(engine(spec), "play_round", **{"decides": True} | declared)  # noqa: E731
    result = audited(adapter, "payouts", spec=spec, profile=profile)
    return check_of(result, "payouts.strategy"), result


class PlaysQueenHigh(TableEngine):
    def decision_on(self, cards):
        return "play" if self.reaches(cards, "Q") else "fold"


class Overrules(TableEngine):
    def play_round(self, bets, decision):
        return super().play_round(bets, "auto" if decision else None)


class OverrulesBadly(Overrules, PlaysQueenHigh):
    pass


class ShortWhenItDecides(TableEngine):
    def play_round(self, bets, decision):
        dealt = super().play_round(bets, decision)
        dealt["result"]["net"] -= decision == "auto"
        return dealt


@pytest.mark.parametrize(("engine", "decides"), [(TableEngine, True), (Overrules, False)])
def test_a_game_that_keeps_to_its_strategy_passes(engine, decides):
    assert strategy_of(engine, decides=decides)[0].status == "pass"


@pytest.mark.parametrize(("engine", "decides"), [(PlaysQueenHigh, True), (OverrulesBadly, False)])
def test_a_departure_is_told_with_its_hands(engine, decides):
    check, _ = strategy_of(engine, decides=decides)
    assert check.status == "fail"
    assert check.detail.startswith("Deciding for the player, the game played hands from mixed Q-3-2 to mixed Q-6-3 in ")
    assert check.detail.endswith("its strategy is to play Q-6-4 or better, and fold the rest.")
    assert check.counterexamples[0].expected == {"decision": "fold"}


def test_best_play_follows_the_rules_and_the_suits():
    assert strategy_of(TableEngine, rules={"tie": "player"}, strategy="best")[0].status == "pass"


def test_a_game_that_only_does_as_it_is_told_shows_no_strategy():
    check, _ = strategy_of(TableEngine, decides=False)
    assert (check.status, check.required) == ("not_tested", True)


def test_too_few_rounds_to_meet_the_line_are_no_pass():
    assert "where the strategy changes" in strategy_of(TableEngine, profile=FEW._replace(strategy_rounds=1))[0].detail


def test_what_its_own_decisions_pay_is_judged():
    assert "payouts.wallet" in [each.check for each in strategy_of(ShortWhenItDecides)[1].findings]
