"""What every output says about a result, worded once so that they agree."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

from tcpverify.game.figures import counted, listed, money, percent
from tcpverify.game.wagers import wager_label
from tcpverify.jurisdictions.groups import OF_THE_CARDS
from tcpverify.report.depth import depth_of
from tcpverify.report.resubmission import wording
from tcpverify.result.model import CheckResult, ClaimResult, FileDigest, Finding, InputFile, Result, Return
from tcpverify.result.observed import SituationSeen

REFERENCE_NOTICE = "This is an audit of tcpverify's own reference engine. It says nothing about any other engine."
INFERRED_NOTICE = "The spec was inferred from an engine's answers. This says nothing about any printed rules."
CONSISTENT = "consistent with every round seen"
STATUS_WORDS = {"pass": "Passed", "fail": "Failed", "error": "Did not finish", "not_tested": "Not tested"}
PARTLY = "Partly tested"
BASIS_WORDS = {"initial": "of the initial stake", "total": "of all money staked"}


def area_of(check: CheckResult) -> str:
    return check.id.partition(".")[0]


def status_word(check: CheckResult) -> str:
    return PARTLY if check.status == "not_tested" and check.cases else STATUS_WORDS[check.status]


def is_log(result: Result) -> bool:
    return bool(result.inputs) and "payouts" in result.scope


def is_measured(result: Result) -> bool:
    """Whether the returns of the game itself are known, and not only those of its rules."""
    rows = [row for row in result.returns if row.basis == "initial"]
    return bool(rows) and all(row.engine for row in rows)


def unmeasured(result: Result) -> str:
    some = any(row.engine for row in result.returns)
    return f"the game's own return was {'measured for only some wagers' if some else 'not measured'}"


def claims_measured(result: Result) -> bool:
    return all(claim.holds_for_engine is not None for claim in result.claims)


def is_reference(result: Result) -> bool:
    return result.engine is not None and result.engine.kind == "reference"


def notices(result: Result) -> list[str]:
    """What must be said wherever the verdict is."""
    return [how_deep(result), *warnings(result)]


def how_deep(result: Result) -> str:
    """How deep the evidence goes: 'Every deal: payouts were checked on ...'."""
    return reach(result) or ": ".join(depth_of(result))


def warnings(result: Result) -> list[str]:
    inferred = result.spec is not None and result.spec.content.inferred
    return [REFERENCE_NOTICE] * is_reference(result) + [INFERRED_NOTICE] * inferred + result.cautions


def is_observed(result: Result) -> bool:
    return result.evidence == "observed" and result.scope != ["spec"]


def reach(result: Result) -> str:
    """How rare a fault observed play could have met, or nothing if no payout was watched."""
    if not ((seen := result.observed) and seen.rarest_fault):
        return ""
    unseen = sum(each.required and not each.times for each in seen.situations)
    often = f"1 round in {seen.rarest_fault:,}" if seen.rarest_fault > 1 else "every round"
    return (
        f"Observed play: {counted(seen.rounds, 'round')}, on cards that the audit did not choose. A fault in "
        f"{often} would have been met with a chance of 99%; a rarer one may have been missed. "
        f"That covers only play like that {'logged' if result.inputs else 'seen'}"
        + f": {counted(unseen, 'required situation')} never came up" * bool(unseen)
        + "."
    )


def headline(result: Result) -> str:
    """The verdict, with its scope and its kind of evidence: 'PASS (hands only) on observed play'."""
    return scoped_verdict(result) + " on observed play" * is_observed(result) + _without_the_wallet(result)


def _without_the_wallet(result: Result) -> str:
    """A stake that is never debited shows nowhere else. Each row of a log has its net win, and is judged on it."""
    status = {check.id: check.status for check in result.checks}
    unseen = status.get("payouts.wallet") == "not_tested" and status.get("table.wallet") != "pass"
    in_scope = "payouts" in result.scope and not result.inputs
    return ", wallet not tested" * (result.verdict == "pass" and unseen and in_scope)


def scoped_verdict(result: Result) -> str:
    """The verdict, never without a narrowed scope: 'PASS (hands only)'."""
    verdict = result.verdict.upper()
    return f"{verdict} ({scope_in_words(result)} only)" if result.narrowed else verdict


def scope_in_words(result: Result) -> str:
    """A log is narrowed by what it holds, and not by area."""
    return "logged rounds" if is_log(result) else listed(_areas(result))


def _areas(result: Result) -> list[str]:
    return ["return" if area == "rtp" else area for area in result.scope]


def meaning(result: Result) -> str:
    if result.verdict == "fail":
        by_a_check = any(check.status == "fail" for check in result.checks)
        return "At least one check found a fault." if by_a_check else "Some answers break the rules."
    if result.verdict == "incomplete" and result.inputs:
        return "No fault was proved, but the data given does not settle the matter. This is not a pass."
    if result.verdict == "incomplete":
        return "No fault was found, but the audit could not test all that it must. This is not a pass."
    if result.narrowed:
        beyond = any(area_of(check) not in result.scope and check.status == "pass" for check in result.checks)
        return "Every required check in this scope passed." + " Nothing outside it was tested." * (not beyond)
    return "Every required check passed, and no fault was found."


def subject(result: Result) -> dict[str, str]:
    """Returns what was audited and how it went, by heading. What this audit lacks is left out."""
    facts = {
        "Game": result.spec.content.name if result.spec else "",
        "Engine": engine_name(result),
        "File": input_names(result),
        "Scope": ", ".join(_areas(result)) + profile_aside(result),
        "Checks": tally(result.checks),
    }
    return {heading: fact for heading, fact in facts.items() if fact}


def engine_name(result: Result) -> str:
    """With its version, unless that is only what a kit sends when it is given none."""
    if not (engine := result.engine):
        return ""
    return f"{engine.name or engine.target} {engine.version * (engine.version != 'unknown')}".strip()


def named_files(result: Result) -> list[FileDigest]:
    """Returns the files that the user named as the engine's. One on its command line may be only an adapter."""
    return [file for file in result.engine.files if file.named] if result.engine else []


def input_names(result: Result) -> str:
    return listed([file.name for file in result.inputs])


def input_rows(file: InputFile) -> str:
    left_out = f", {file.left_out:,} left out by the filter" * bool(file.left_out)
    return f"{counted(file.rows, 'row')} read, {file.unreadable:,} unreadable{left_out}."


def profile_aside(result: Result) -> str:
    """Returns words such as ' (quick profile)'. A file is tested whole, so it has none."""
    return "" if result.inputs else f" ({result.profile} profile)"


def tally(checks: Iterable[CheckResult]) -> str:
    """Returns the checks counted by status: '20 passed, 1 failed'."""
    counts = Counter(map(status_word, checks))
    *others, untested = STATUS_WORDS.values()
    parts = [f"{counts[word]} {word.lower()}" for word in (*others, PARTLY, untested) if word in counts]
    return ", ".join(parts) or "none run"


def is_needed(check: CheckResult, result: Result) -> bool:
    """Whether the audit cannot pass without this check."""
    return check.required and (area_of(check) in result.scope or not result.narrowed)


def unexplained_failures(result: Result) -> list[CheckResult]:
    """Failed checks that no finding accounts for."""
    explained = {finding.check for finding in result.findings}
    findings = {finding.id for finding in result.findings}
    return [
        check
        for check in result.checks
        if check.status == "fail" and check.id not in explained and findings.isdisjoint(check.caused_by)
    ]


def acceptance(finding: Finding) -> str:
    """Nothing, unless the finding is accepted."""
    if not (entry := finding.accepted):
        return ""
    return f'Still a fault. Accepted by {entry.by} until {entry.until}. Their reason, not checked: "{entry.reason}"'


def superseded(result: Result) -> str:
    """Which report this one replaces, if any, and what became of its findings."""
    if not (changes := result.supersedes):
        return ""
    return f"Replaces report {changes.old_result.id}. Findings: {wording.tally(changes)}."


def gaps(result: Result) -> dict[str, dict[str, list[CheckResult]]]:
    """The checks that reached no answer, by heading and then by reason."""
    groups: dict[str, dict[str, list[CheckResult]]] = {}
    for check in sorted(result.checks, key=lambda check: not is_needed(check, result)):
        if check.status == "error":
            heading = "Checks that did not finish"
        elif check.status == "not_tested":
            how = f"were {PARTLY.lower()}" if check.cases else "could not run"
            heading = f"{'Required' if is_needed(check, result) else 'Optional'} checks that {how}"
        else:
            continue
        groups.setdefault(heading, {}).setdefault(check.detail, []).append(check)
    return {
        heading: {_said_of(checks, why): checks for why, checks in reasons.items()}
        for heading, reasons in groups.items()
    }


def _said_of(checks: list[CheckResult], why: str) -> str:
    """A check's detail speaks of that one check as 'it'."""
    return f"For each: {why}" if len(checks) > 1 and re.search(r"\b[Ii]ts?\b", why) else why


def as_percent(fraction: str, places: int = 2) -> str:
    return percent(Fraction(fraction), places)


def engine_differs(row: Return) -> bool:
    """Compares exactly, since two returns that differ can print alike."""
    return row.engine is not None and Fraction(row.engine) != Fraction(row.spec)


def as_stated(result: Result, wager: str) -> str:
    """A wager's name, with the meter or the stake if its return holds only there."""
    sheet = next((each for each in (result.par.wagers if result.par else ()) if each.wager == wager), None)
    if sheet and sheet.jackpot:
        return wager_label(wager) + (f", at a meter of {money(sheet.jackpot.meter)}" if sheet.jackpot.meter else "")
    return wager_label(wager) + (f", at a stake of {money(sheet.stake)}" if sheet and sheet.stake else "")


def shuffle_failed(result: Result) -> bool:
    return any(check.status == "fail" and check.id in OF_THE_CARDS for check in result.checks)


def return_caveat(result: Result) -> str:
    """What must be said wherever a designed or an exact return is."""
    if shuffle_failed(result):
        return "Assuming a fair shuffle, but this shuffle failed its tests. Real returns may differ."
    tested = result.shuffle and any(each.statistics for each in result.shuffle.attempts)
    return f"Assuming a fair shuffle{', which was not tested' * (not tested)}."


def return_rows(result: Result) -> Iterator[tuple[str, str, str]]:
    """Yields each wager's name, then its return on the initial stake by the rules and by the engine."""
    for row in result.returns:
        if row.basis == "initial":
            engine = as_percent(row.engine) if row.engine else CONSISTENT if row.consistent else "not established"
            yield as_stated(result, row.wager), as_percent(row.spec), engine + " (differs)" * engine_differs(row)


def claim_outcome(claim: ClaimResult) -> str:
    for_spec, for_engine = claim.holds_for_spec, claim.holds_for_engine
    if claim.consistent:
        return f"holds for the rules, and is {CONSISTENT}"
    if for_engine is None:
        return f"{'holds' if for_spec else 'does not hold'} for the rules; not established for the engine"
    if for_spec == for_engine:
        return "holds for the rules and the engine" if for_spec else "holds for neither rules nor engine"
    return "holds for the rules, but not for the engine" if for_spec else "does not hold for the rules"


def claims_by_outcome(result: Result) -> dict[str, list[ClaimResult]]:
    groups: dict[str, list[ClaimResult]] = {}
    for claim in result.claims:
        groups.setdefault(claim_outcome(claim), []).append(claim)
    return groups


def situations_by_check(result: Result) -> dict[str, list[SituationSeen]]:
    """Each situation once, under the first check that needs it."""
    groups: dict[str, list[SituationSeen]] = {}
    for situation in result.observed.situations if result.observed else ():
        groups.setdefault(next(iter(situation.checks), ""), []).append(situation)
    return groups


def source_name(source: str) -> str:
    """Where a sample of cards came from, as a heading."""
    return {"shuffle": "Shuffles", "table": "Rounds at the table"}.get(source, "Dealt rounds")


def sample_size(source: str, size: int) -> str:
    return f"{size:,} {source_name(source).lower()}"
