"""Every check in the product."""

from tcpverify.checks import every_deal, hands, payouts, rtp, shuffle_checks, spec
from tcpverify.checks.base import Check
from tcpverify.checks.rounds import ROUND_RESULTS

RANKS_AND_SUITS = Check(
    id="shuffle.ranks-and-suits",
    title="Ranks, suits and wins come as often as they should",
    rule="Suits, ranks, kinds of hand and the player's wins come at their exact odds.",
    method="These tests need to know which card each number is. When that is known, the other checks include them.",
    required=False,
)


def all_checks() -> tuple[Check, ...]:
    return (
        *spec.CHECKS,
        *hands.CHECKS,
        *payouts.CHECKS,
        *every_deal.CHECKS,
        *rtp.CHECKS,
        *shuffle_checks.CHECKS,
        RANKS_AND_SUITS,
        ROUND_RESULTS,
    )
