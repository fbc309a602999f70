from fractions import Fraction

import pytest

from tcpverify.game.figures import money, percent


@pytest.mark.parametrize(
    ("fraction", "places", "text"),
    [
        (Fraction(5123, 5525), 2, "92.72%"),
        (Fraction(5123, 5525), 4, "92.7240%"),
        (Fraction(5123, 5525), 0, "93%"),
        (Fraction(1005, 100_000), 2, "1.01%"),  # a float gives 1.00%
        (Fraction(-1005, 100_000), 2, "-1.01%"),
        (Fraction(-1, 10**9), 2, "0.00%"),
        (Fraction(99_999, 100_000), 2, "100.00%"),
    ],
)
def test_percent(fraction, places, text):
    assert percent(fraction, places) == text


@pytest.mark.parametrize(
    ("amount", "text"),
    [(0, "0.00"), (-5, "-0.05"), (123_450, "1,234.50"), (2**53 + 1, "90,071,992,547,409.93")],
)
def test_money(amount, text):
    assert money(amount) == text
