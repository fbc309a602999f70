"""The check on what an engine says it paid in its own rounds."""

from tcpverify.checks.rules import RuleCheck, everything

ROUND_RESULTS = RuleCheck(
    id="shuffle.round-results",
    title="Real rounds are paid by the rules",
    rule="The result that the engine reports for a round that it dealt is the one that the cards call for.",
    method="Every reported result is settled again from its cards, bets and decision.",
    required=False,
    scope={"rounds": everything},
    needs="`rounds` that carry their `result`",
    enumerated=False,
    follows=lambda cause, evidence: "rounds" in cause.rows,
)
