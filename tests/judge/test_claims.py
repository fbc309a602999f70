from fractions import Fraction

import pytest

from tcpverify.game.spec import Claim
from tcpverify.judge.claims import judge_claim
from tcpverify.oracle.cases import Case, every_case
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tests import games

RULES = {
    ("ante", "initial"): Fraction(19671831, 20358520),
    ("ante", "total"): Fraction(33397711, 34084400),
    ("pair_plus", "initial"): Fraction(5123, 5525),
}
CASES = [Case(*key, figure) for key, figure in RULES.items()]


@pytest.mark.parametrize(
    ("claim", "holds", "says"),
    [
        (Claim("92.72%"), True, "Pair Plus return and the lowest on the table. The claim names no wager"),
        (Claim("93%"), True, "96.63% per Ante and 97.99% per total staked"),
        (Claim("92%"), True, "holds"),
        (Claim("92.73%"), False, "matches no wager"),
        (Claim("92.720%"), False, "is 92.724%"),
        (Claim("96.63%"), False, "It matches the Ante and Play return per Ante"),
        (Claim("96.62%", "ante"), True, "per Ante"),
        (Claim("97.99%", "ante"), True, "per total staked"),
        (Claim("97.99%", "ante", "initial"), False, "It matches the Ante and Play return per total staked"),
        (Claim("92.72%", "ante"), False, "It matches the Pair Plus return"),
        (Claim("92.72%", "pair_plus", "total"), True, "Pair Plus"),
    ],
)
def test_claims(claim, holds, says):
    judged = judge_claim(claim, CASES)
    assert judged.holds_for_spec is holds
    assert says in judged.explanation


def test_a_claim_with_no_wager_fails_when_another_wager_falls_below_it():
    judged = judge_claim(Claim("92.72%"), CASES, {("ante", basis): Fraction(9, 10) for basis in ("initial", "total")})
    assert judged.holds_for_engine is False
    assert "90.00%" in judged.explanation


def cases_of(name):
    spec = games.variant(table={"strategy": "K"}) if name == "auto" else games.game(name)
    return every_case(spec, Analysis.of(Game.of(spec)))


@pytest.mark.parametrize(
    ("game", "claim", "holds", "says"),
    [
        (None, Claim(house_edge="7.28%"), True, "7.28% house edge holds for the rules: it is the Pair Plus house edge"),
        (None, Claim(house_edge="7.27%"), True, "the highest on the table"),
        (None, Claim(house_edge="7.29%"), False, "is 7.28%"),
        (None, Claim(house_edge="3.38%", wager="ante"), False, "is 3.37%"),
        (None, Claim(house_edge="2.01%", wager="ante"), True, "house edge per total staked"),
        (None, Claim("92.72% - 97.99%"), True, "to 97.99% (the Ante and Play return per total staked)"),
        (None, Claim("96.63% to 92.72%"), True, "to 96.63%"),
        (None, Claim("92.72% - 97.99%", basis="initial"), False, "to 96.63%"),
        (None, Claim("90% - 99%"), False, "run from 92.72% (the Pair Plus return) to 97.99%"),
        (None, Claim("96.63% - 97.99%"), False, "from 92.72%"),
        (None, Claim("96.63% - 97.99%", "ante"), True, "the wager's returns run"),
        (None, Claim("92% - 94%", "pair_plus"), False, "is 92.72%, and does not vary"),
        (None, Claim(house_edge="2.01% - 7.28%"), True, "house edges run from 2.01%"),
        ("progressive-table", Claim("93.12%", "progressive"), True, "at the stated meter of 10,000.00"),
        ("progressive-table", Claim("52.40%", "progressive"), True, "at the seed of 1,000.00"),
        ("progressive-table", Claim("72.40%", "progressive"), True, "in the long run"),
        ("progressive-table", Claim("80%", "progressive"), False, "in the long run is 72.40%"),
        ("progressive-table", Claim("52.40% - 93.12%", "progressive"), True, "at the seed"),
        ("progressive-table", Claim("92.72%"), False, "in the long run, the lowest on the table, is 72.40%"),
        ("progressive-table", Claim("72.40%"), True, "in the long run"),
        ("progressive-table", Claim("52.40% - 97.99%"), True, "at the seed"),
        ("fixed-prizes", Claim("81.26% - 81.90%", "six_card_bonus"), True, "at the top stake of 10.00"),
        ("fixed-prizes", Claim("81.90%", "six_card_bonus"), True, "at a stake of 5.00"),
        ("fixed-prizes", Claim("81.90%"), False, "is 81.26%"),
        ("auto", Claim("96.63%", "ante"), False, "under the game's built-in strategy (king-high or better) is 95.01%"),
        ("auto", Claim("95.01%", "ante"), True, "built-in strategy"),
    ],
)
def test_edges_ranges_and_returns_that_vary(game, claim, holds, says):
    judged = judge_claim(claim, cases_of(game) if game else CASES)
    assert (judged.holds_for_spec, judged.printed) == (holds, claim.printed)
    assert says in judged.explanation


@pytest.mark.parametrize(("printed", "holds"), [("93.12%", False), ("52.40%", None), ("52.40% - 93.12%", None)])
def test_an_engine_that_departs_is_known_only_as_it_was_measured(printed, holds):
    claim, cases = Claim(printed, "progressive"), cases_of("progressive-table")
    assert judge_claim(claim, cases, {}).holds_for_engine is True
    assert judge_claim(claim, cases, {("progressive", "initial"): Fraction(9, 10)}).holds_for_engine is holds


def test_a_range_fails_for_an_engine_that_falls_outside_it():
    judged = judge_claim(Claim("92.72% - 97.99%"), CASES, {("pair_plus", "initial"): Fraction(99, 100)})
    assert (judged.holds_for_engine, "run from 96.63%" in judged.explanation) == (False, True)
