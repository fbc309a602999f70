from fractions import Fraction

import pytest

from tcpverify.game.spec import Claim
from tcpverify.judge.claims import judge_claim

RULES = {
    ("ante", "initial"): Fraction(19671831, 20358520),
    ("ante", "total"): Fraction(33397711, 34084400),
    ("pair_plus", "initial"): Fraction(5123, 5525),
}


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
    judged = judge_claim(claim, RULES)
    assert judged.holds_for_spec is holds
    assert says in judged.explanation


def test_a_claim_with_no_wager_fails_when_another_wager_falls_below_it():
    judged = judge_claim(Claim("92.72%"), RULES, RULES | {("ante", "initial"): Fraction(9, 10)})
    assert judged.holds_for_engine is False
    assert "90.00%" in judged.explanation
