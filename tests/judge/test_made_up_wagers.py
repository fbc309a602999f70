"""Two wagers that the product has never heard of, audited with nothing added but their declarations."""

from fractions import Fraction
from math import comb
from unittest.mock import patch

import numpy as np
import pytest

from tcpverify.engines.answers import read_answer
from tcpverify.game import wagers
from tcpverify.game.loader import load_spec
from tcpverify.game.wagers import Grading, Line, Wager, register
from tcpverify.kits import tcpverify_kit as kit
from tcpverify.oracle.graders import GRADERS, Grader
from tcpverify.oracle.hands import DEAL_COUNT, HANDS
from tcpverify.reference.table import TableEngine
from tcpverify.report.folder import write_folder
from tcpverify.result.reading import read_result
from tests.memory import audited, check_of, logged, offering

ACES = Grading(("nothing", "lone_ace", "pair_of_aces"), sees_dealer=True)
SPEC = """
format = 1
name = "Stud with two more spots"
[rules]
dealer_qualifies = "Q"
ace_low_straight = "lowest"
tie = "push"
pair_plus_on_fold = "paid"
ante_bonus_on_fold = "lost"
[pays]
ante_bonus = { straight = 1, three_of_a_kind = 4, straight_flush = 5 }
pair_plus = { pair = 1, flush = 3, straight = 6, three_of_a_kind = 30, straight_flush = 40 }
flush_up = { flush = 9, straight = 10, three_of_a_kind = 11, straight_flush = 12 }
house_aces = { lone_ace = 2, pair_of_aces = 20 }
"""
ONE_ACE, TWO_ACES = 4 * comb(48, 2), 6 * 48 + 4  # of the dealer's 22,100 hands
RETURNS = {
    "flush_up": Fraction(1096 * 10 + 720 * 11 + 52 * 12 + 48 * 13, 22_100),
    "house_aces": Fraction(ONE_ACE * 3 + TWO_ACES * 21, 22_100),
}


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    registries = (wagers.WAGERS, wagers.LINES, wagers.PRIZE_LINES, wagers.WAGER_OF, GRADERS)
    patches = [patch.dict(each) for each in registries]
    # A kit is a vendor's file, which lists the wagers of its day.
    patches += [
        patch.object(kit, name, (*getattr(kit, name), *RETURNS)) for name in ("_WAGERS", "_LINES", "_SETTLEMENT_KEYS")
    ]
    for each in patches:
        each.start()
    read_answer.cache_clear()  # an answer is read into the lines of its day
    register(Wager((Line("flush_up", "Flush Up", "A bet on a flush or better.", (0, 9, 10, 11, 12)),), 1700))
    register(Wager((Line("house_aces", "House Aces", "A bet on the dealer's aces.", (2, 20), ACES),), 1900))
    GRADERS[ACES] = Grader(
        grade=lambda player, dealer: np.minimum((HANDS[dealer] >= 48).sum(axis=-1), 2),
        counts=lambda: [hands * DEAL_COUNT // 22_100 for hands in (comb(48, 3), ONE_ACE, TWO_ACES)],
    )
    path = tmp_path_factory.mktemp("spec") / "two-more.toml"
    path.write_text(SPEC)
    yield load_spec(str(path)).spec
    for each in patches:
        each.stop()
    read_answer.cache_clear()


class WithTwoMore(TableEngine):
    def lines(self, player, dealer, bets, decision):
        lines, aces = super().lines(player, dealer, bets, decision), sum(card[0] == "A" for card in dealer.cards)
        made = {
            "flush_up": player.pay_line,
            "house_aces": ("nothing", "lone_ace", "pair_of_aces", "pair_of_aces")[aces],
        }
        return lines | {wager: self.side_bet(wager, bets[wager], made[wager]) for wager in made if bets.get(wager)}


class BothShort(WithTwoMore):
    def odds(self, table, line):
        short = (table, line) in (("flush_up", "flush"), ("house_aces", "lone_ace"))
        return super().odds(table, line) - 1 if short else super().odds(table, line)


def test_a_correct_engine_passes_every_area_with_the_right_returns_and_a_report(spec, tmp_path):
    result = audited(lambda: offering(WithTwoMore(spec), "settle", "play_round", "open_table"), spec=spec)
    assert result.findings == []
    assert (result.verdict, result.engine.wagers) == ("pass", ["ante", "pair_plus", "flush_up", "house_aces"])
    assert {check_of(result, id).status for id in ("payouts.flush-up", "payouts.house-aces", "table.wallet")} == {
        "pass"
    }
    assert {row.wager: Fraction(row.spec) for row in result.returns if row.wager in RETURNS} == RETURNS
    write_folder(result, tmp_path)
    assert read_result(tmp_path) == result
    page = (tmp_path / "report.html").read_text()
    assert [
        words for words in ("Flush Up", "House Aces", "payouts.house-aces", "pair of aces") if words not in page
    ] == []


@pytest.mark.parametrize("source", ["settle", "play_round", "open_table", "log"])
def test_a_fault_in_each_is_named_and_costed(spec, source, tmp_path):
    if source == "log":
        result = logged(BothShort(spec), tmp_path, spec)
    else:
        area = {"settle": "payouts", "play_round": "shuffle", "open_table": "table"}[source]
        result = audited(lambda: offering(BothShort(spec), source), "payouts", area, spec=spec)
    due = {
        "payouts.flush-up": (
            "Flush Up pays 8 to 1 on a flush; under the rules it pays 9 to 1.",
            {"flush_up": str(Fraction(-1096, 22_100))},
        ),
        "payouts.house-aces": (
            "House Aces pays 1 to 1 on a lone ace; under the rules it pays 2 to 1.",
            {"house_aces": str(Fraction(-ONE_ACE, 22_100))},
        ),
    }
    assert {each.check: (each.sentence, each.cost.return_change) for each in result.findings} == due
