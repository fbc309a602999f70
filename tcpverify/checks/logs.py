"""The checks on each round of a log."""

from tcpverify.checks.base import Check

LOGGED_ROUNDS = Check(
    id="payouts.logged-rounds",
    title="Every logged round was paid by the rules",
    rule="What the log says each hand won or lost is what its cards, stakes and decision call for.",
    method="Every row is settled again by the oracle, and compared to the minor unit.",
)
POSSIBLE_ROUNDS = Check(
    id="payouts.possible-rounds",
    title="Every logged round could have happened",
    rule="A round holds no card twice, its Play bet equals its Ante, its stakes are within the limits, "
    "and its id is its own.",
    method="Every row is inspected, and compared with every other row that has its round id.",
)
CHECKS = (LOGGED_ROUNDS, POSSIBLE_ROUNDS)
