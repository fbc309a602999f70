"""Every check in the product."""

from tcpverify.checks import every_deal, hands, logs, payouts, rtp, shuffle_checks, spec, table
from tcpverify.checks.base import Check
from tcpverify.checks.live_return import ACTUAL_RETURN
from tcpverify.checks.rounds import ROUND_RESULTS


def all_checks() -> tuple[Check, ...]:
    return (
        *spec.CHECKS,
        *hands.CHECKS,
        *payouts.CHECKS,
        *every_deal.CHECKS,
        *rtp.CHECKS,
        ACTUAL_RETURN,
        *shuffle_checks.CHECKS,
        shuffle_checks.RANKS_AND_SUITS,
        ROUND_RESULTS,
        *table.CHECKS,
        *logs.CHECKS,
    )
