"""Whether a later audit that lacks a finding would have met it, had the fault still been there."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.figures import counted, listed_briefly, money, share_of
from tcpverify.report import summary
from tcpverify.result.jurisdiction import floor_in_force
from tcpverify.result.keys import are_of_other_rows, split_key
from tcpverify.result.model import CheckResult, Finding, Result

_MOST_MISSED = 0.01  # the chance that a fault which is still there is called fixed
_DEPTHS = tuple(PROFILES)
_ASKED_OF_EVERY_HAND = ("classify", "qualifies")
_MOST_NAMED = 4


def failed_by(finding: Finding, result: Result) -> list[str]:
    """The checks that a finding fails, its own first."""
    return [finding.check, *(check.id for check in result.checks if finding.id in check.caused_by)]


def why_not_shown_fixed(finding: Finding, old: Result, new: Result, fresh: Sequence[Finding]) -> str:
    """`fresh` are the findings that only the new result has. Returns nothing for a finding that is fixed."""
    before, now = ({check.id: check for check in each.checks} for each in (old, new))
    # Where the ops that showed it are not known, the checks that it failed stand for them.
    failed = [finding.check] if finding.shown_by else failed_by(finding, old)
    reached = {id for id, check in now.items() if check.status in ("pass", "fail")}
    # A check that another fault obscures did run. Only the finding's own must also reach an answer.
    ran = reached | {id for id, check in now.items() if check.obscured_by and id != finding.check}
    if unrun := [id for id in failed if id not in ran]:
        return f"The new audit did not test {listed_briefly(unrun, _MOST_NAMED)}."
    if hiding := [each.id for each in fresh if _may_hide(each, finding, new)]:
        return f"Its check fails for a new reason ({', '.join(hiding)}), which may hide it or be another form of it."
    if finding.check not in before:
        return "No check accounted for it, so none can show that it is gone."
    reasons = (*_asked_less(finding, old, new), *_met_by_chance(finding, before[finding.check], now, old, new))
    return next(iter(reasons), "")


def _may_hide(later: Finding, earlier: Finding, new: Result) -> bool:
    if are_of_other_rows(earlier.key, later.key):
        return False
    if later.check == earlier.check or split_key(later.key)[0] == split_key(earlier.key)[0] != "":
        return True
    # The diagnosis tells apart two faults that each follow a rule.
    vague = later.times_met is not None or earlier.times_met is not None or not earlier.cost
    return vague and earlier.check in failed_by(later, new)


def _asked_less(finding: Finding, old: Result, new: Result) -> Iterator[str]:
    case = finding.counterexample
    if summary.is_reference(new) and not summary.is_reference(old):
        yield "The new audit is of tcpverify's own reference engine."
    if old.engine and not new.engine:
        yield "It was found in an engine, and the new audit ran none."
    if new.engine and not old.engine:
        yield "It was found in exported play, and only later play can show that it has stopped."
    if (old.evidence, new.evidence) == ("probed", "observed"):
        yield "It was found on cards that the audit chose, and the new audit only watched play."
    if old.engine and new.engine:
        ops = finding.shown_by or ([case.op] if case and case.op in old.engine.ops else [])
        yield from (
            f"It showed through `{op}`, which the new audit did not judge." for op in ops if not _judged(op, new)
        )
        (least, most), step = new.engine.stakes_used or (0, 0), new.engine.stake_step or 1
        for stake in case.bets.values() if case else ():
            skipped = step != (old.engine.stake_step or 1) and (stake - least) % step
            if skipped or (new.evidence == "probed" and not least <= stake <= most):
                yield f"It showed at a stake of {money(stake)}, which the new audit did not reach."
    if new.log and new.log.where and new.log.where != (old.log.where if old.log else []):
        yield "The new audit kept only some of the log's rows."
    if finding.check == "rtp.floor" and _floor(new) < _floor(old):
        yield "The new audit applied a lower floor."


def _judged(op: str, result: Result) -> bool:
    """Whether an engine's answers to the op were held against the rules."""
    if not result.engine or op not in result.engine.ops:
        return False
    area = {"rounds": "shuffle", "table": "table"}.get(op)
    return area is None or area in result.scope or (result.evidence == "observed" and "payouts" in result.scope)


def _floor(result: Result) -> Fraction:
    in_force = floor_in_force(result.spec.content.minimum_return if result.spec else None, result.jurisdictions)
    return share_of(in_force[0]) if in_force else Fraction(0)


def _met_by_chance(
    finding: Finding, before: CheckResult, checks: dict[str, CheckResult], old: Result, new: Result
) -> Iterator[str]:
    """Null law: the fault is still there, and each of the cases met so far fell in either audit by its size."""
    now, op = checks[finding.check], finding.counterexample.op if finding.counterexample else ""
    if finding.times_met is None:
        follows_a_rule = bool(finding.cost and finding.cost.exact) or finding.check.startswith(("spec.", "rtp.c"))
        if not follows_a_rule and _is_shallower(old, new):
            yield "The new audit tested less deeply than the one that found it."
        return
    every_deal = "payouts.every-deal" in checks and checks["payouts.every-deal"].status == "pass"
    if (op == "settle" and every_deal) or (op in _ASKED_OF_EVERY_HAND and now.coverage == "exhaustive"):
        return
    if op in ("settle", "compare", *_ASKED_OF_EVERY_HAND) and _asks_the_same(old, new):
        return
    if (before.cases / max(1, before.cases + now.cases)) ** finding.times_met > _MOST_MISSED:
        cases = counted(finding.times_met, "case")
        yield f"It was met in only {cases}, so the new audit could have missed it by chance."


def _asks_the_same(old: Result, new: Result) -> bool:
    return all(getattr(old, name) == getattr(new, name) for name in ("seed", "profile", "tool_version", "software"))


def _is_shallower(old: Result, new: Result) -> bool:
    if old.profile in _DEPTHS and new.profile in _DEPTHS and _DEPTHS.index(new.profile) < _DEPTHS.index(old.profile):
        return True
    before, now = (
        each.shuffle.attempts[0].samples if each.shuffle and each.shuffle.attempts else {} for each in (old, new)
    )
    # Samples of one profile differ a little in size.
    return any(source in now and 2 * now[source] < size for source, size in before.items())
