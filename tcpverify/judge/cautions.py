"""What a reader must know of the tests of fairness, or of a log, before trusting the verdict."""

from collections.abc import Iterator, Sequence

from tcpverify.evidence import cards as ids
from tcpverify.evidence import table
from tcpverify.evidence.record import Evidence, Subject
from tcpverify.game.figures import counted, listed, money_in_words
from tcpverify.oracle.cases import floor_in_words
from tcpverify.result.jurisdiction import floor_in_force
from tcpverify.result.model import CheckResult, LogFacts
from tcpverify.stats import decision

_NAMED_WAGERS = 8
_PATHS = {"shuffle": "the engine's shuffle", "rounds": "the engine's own rounds", "table": "the live table"}


def cautions(evidence: Evidence, checks: Sequence[CheckResult]) -> Iterator[str]:
    if "rtp" not in evidence.areas and (floor := floor_in_force(None, evidence.jurisdictions)):
        why = "a file of decks shows no wagers" if evidence.subject is Subject.DECKS else "`rtp` is out of scope"
        yield f"Not tested: {floor_in_words(*floor)}, as {why}."
    if evidence.subject is Subject.LOG:
        yield from _of_a_log(evidence.log.facts)
    if evidence.subject is not Subject.ENGINE or not evidence.hello:
        return
    offered = dict.fromkeys(evidence.hello.wagers if {"settle", "rounds", "table"} & set(evidence.hello.ops) else ())
    if others := [f"`{wager:.40}`" for wager in offered if wager not in evidence.spec.wagers]:
        named = listed(others[:_NAMED_WAGERS] + ["more"] * (len(others) > _NAMED_WAGERS))
        yield f"Not tested: the engine also takes {named}, which the spec lacks. The verdict does not cover that."
    status = {check.id: check.status for check in checks}
    fairness = {"shuffle": ids.DEALT_HANDS, "rounds": ids.REAL_DEAL, "table": table.FAIR_DEAL}
    fairness |= {"table": ids.REAL_DEAL} if evidence.only_a_table else {}
    attempts = evidence.cards.attempts if evidence.cards else []
    failed = {each.source for each in decision.failures(attempts)}
    paths = [op for op in _PATHS if op in evidence.hello.ops and op not in failed]
    if untested := [_PATHS[op] for op in paths if status.get(fairness[op]) not in ("pass", "fail")]:
        yield f"Not tested for fairness: the cards of {listed(untested)}."
    if (play := evidence.table) and play.stopped and play.rounds < evidence.profile.table_rounds:
        asked = counted(evidence.profile.table_rounds, "round")
        yield f"Only {play.rounds:,} of {asked} were played at the table, because {play.stopped}."
    if play and (times := play.cases[table.REFILLED]):
        yield f"The game refilled a low wallet in {counted(times, 'round')}, whose pay was not judged."
    alarms = decision.alarms(attempts[0]) if len(attempts) > 1 else []
    cleared = [each for each in alarms if each.source not in failed and status.get(each.check) != "error"]
    for alarm in {each.source: each for each in reversed(cleared)}.values():  # the strongest of each source
        yield (
            f"The cards of {_PATHS[alarm.source]} raised an alarm (adjusted p = {alarm.adjusted_p:.1g}) that a larger, "
            f"fresh sample did not confirm. {decision.reasons([alarm])} "
            "Chance raises one in up to 1 audit in 100; if it comes again, look into it."
        )


def _of_a_log(facts: LogFacts) -> Iterator[str]:
    at_least = "at least " * facts.partial
    if facts.where:
        kept = listed(facts.where)
        yield f"Only the rows with {kept} were audited, which left out {at_least}{counted(facts.left_out, 'row')}."
    if facts.limits_unchecked:
        yield f"The stake limits were not checked: the spec names no currency, and {facts.limits_unchecked}."
    if facts.voids and facts.voids.suspicion:
        yield f"The voided rounds would have won far more than chance allows. {facts.voids.suspicion} Ask why."
    if folds := facts.folded_winners:
        cost = money_in_words({each.currency: each.amount for each in folds.cost})
        yield (
            f"Players folded {at_least}{counted(folds.count, 'hand')} of a pair or better, at an expected cost to "
            f"them of {at_least}{cost}. That is allowed, but a timeout or a broken button looks the same."
        )
