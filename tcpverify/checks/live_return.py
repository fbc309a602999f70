"""The check of what a round log really returned."""

from tcpverify.checks.base import Check

ACTUAL_RETURN = Check(
    id="rtp.actual-return",
    title="Real play returns what the game is designed to",
    rule="Apart from mis-payments and departures from best play, each wager's return is within chance of its design.",
    method="What the cards won is set against its exact expectation, overall, by stake and by group, "
    "with a bound that holds for any strategy, stakes and sample size, and for hands that share a dealer.",
)
