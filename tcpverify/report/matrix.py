"""From each rule to the checks that test it."""

from tcpverify.game.wagers import JACKPOT_WAGER, PRIZE_LINES, label
from tcpverify.game.wording import rules_in_words
from tcpverify.result.model import CheckResult, Result

# Keyed by the headings of `rules_in_words`.
SPEC_RULES = {
    "The deal": (
        "shuffle.integrity",
        "table.whole-deck",
        "table.seats",
        "table.hidden-dealer",
        "table.hidden-next-deal",
    ),
    "Hand ranking": ("hands.classify", "hands.ordering"),
    "Aces": ("hands.ace-low-straight",),
    "Wagers": ("payouts.wagers-together", "payouts.stakes", "table.timing"),
    "Ante and Play": ("payouts.showdown", "payouts.fold", "payouts.strategy", "table.play-bet"),
    "Dealer qualifies": ("payouts.dealer-qualifies",),
    "Ties": ("payouts.ties",),
    "Highest winner only": ("payouts.highest-only",),
    "Limits": ("table.limits", "payouts.cap", "payouts.rounding"),
    "Least return": ("rtp.floor",),
}
GENERAL_RULES = {
    "Whole rounds follow the rules": (
        "payouts.every-deal",
        "payouts.every-fold",
        "shuffle.round-results",
        "payouts.logged-rounds",
        "payouts.possible-rounds",
        "payouts.voided-rounds",
    ),
    "The return": ("rtp.exact", "rtp.claim", "rtp.actual-return"),
    "The cards: randomness": (
        "shuffle.duplicates",
        "shuffle.card-position",
        "shuffle.dealt-hands",
        "shuffle.ranks-and-suits",
        "shuffle.deck-order",
        "shuffle.independence",
        "shuffle.real-deal",
        "shuffle.prizes",
        "shuffle.fresh-starts",
        "shuffle.connections",
        "table.fair-deal",
        "table.prizes",
        "table.fresh-starts",
        "table.connections",
    ),
    "The cards: prediction": ("shuffle.predictable",),
    "The cards: influences": ("shuffle.stakes-and-decisions", "shuffle.circumstances", "table.circumstances"),
    "Money is accounted for": ("payouts.whole-units", "payouts.wallet", "table.wallet", "table.void"),
    "The controls work": ("table.controls", "table.refusals"),
    "The engine is dependable": (
        "hands.answers",
        "hands.repeatable",
        "payouts.answers",
        "payouts.repeatable",
        "shuffle.answers",
        "table.answers",
    ),
    "The specification": ("spec.examples", "spec.pay-tables"),
}
OF_THE_PROGRESSIVE = ("table.meter", "table.jackpot", "table.envy")


def checks_by_rule(result: Result) -> dict[str, list[CheckResult]]:
    """Returns each check once, under its rule. A rule of the spec is listed even if it has none."""
    stated = [heading for heading, _ in rules_in_words(result.spec.content)] if result.spec else []
    rule_of = {check: rule for rule, checks in (SPEC_RULES | GENERAL_RULES).items() for check in checks}
    rule_of |= {line.check: line.label for line in PRIZE_LINES.values()}
    rule_of |= dict.fromkeys(OF_THE_PROGRESSIVE, label(JACKPOT_WAGER))
    rows: dict[str, list[CheckResult]] = {rule: [] for rule in (*stated, *SPEC_RULES, *GENERAL_RULES)}
    for check in result.checks:
        rows.setdefault(rule_of.get(check.id, "Other rules"), []).append(check)
    return {rule: checks for rule, checks in rows.items() if checks or rule in stated}
