"""What an audit found for each clause of a jurisdiction. A tick is only for what was really done."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from tcpverify.game.figures import counted, listed, listed_briefly, share_of
from tcpverify.game.wagers import HAND_ORDER, wager_label
from tcpverify.jurisdictions.groups import LOGGED_RETURN, OF_THE_CARDS, Group, group_of, tests_the_cards
from tcpverify.jurisdictions.loader import as_worded_today, built_in_jurisdictions, report_standard
from tcpverify.report import levels, summary, untested
from tcpverify.report.floors import against_floor
from tcpverify.result.jurisdiction import Clause, Jurisdiction
from tcpverify.result.model import WORST_FIRST, Result, Status

# A mark for each way of knowing a text other than from itself, and what it means.
NOT_ORIGINAL = {
    "copy": ("*", "Taken from an unofficial copy; the official text was not consulted."),
    "regulator": ("†", "Taken from the regulator's explanatory pages; the text itself was not consulted."),
    "summary": ("‡", "Taken from third-party summaries; the original was not consulted."),
}
_ON_RETURN = {"rtp.exact", "rtp.claim"}
_MOST_CITED = 3
_DEALT_BY = {"shuffle": {"shuffle", "rounds"}, "table": {"table"}}  # by area, the ops that it plays


class Support(NamedTuple):
    status: Status  # which mark it gets; "error" is the mark of what is unfinished
    outcome: str
    detail: str = ""


_NOT_SHOWN = Support("not_tested", "Not shown", "an audit can only disprove it")


def shown(result: Result) -> list[Jurisdiction]:
    return [*(_asked_for(result) or built_in_jurisdictions()), report_standard()]


def _asked_for(result: Result) -> list[Jurisdiction]:
    return list(map(as_worded_today, result.jurisdictions))


def support(result: Result, jurisdiction: Jurisdiction, clause: Clause) -> Support:
    """The weakest of all that the clause rests on."""
    parts = [_rests_on(result, jurisdiction, name) for name in clause.checks]
    weakest = min(parts, key=lambda part: WORST_FIRST.index(part.status), default=_NOT_SHOWN)
    if clause.can_only_fail and weakest.status != "fail":
        return _NOT_SHOWN
    if weakest.status == "not_tested" and any(part.status == "pass" for part in parts):
        needed = group_of(clause.checks[parts.index(weakest)]).needed
        return Support("error", summary.PARTLY, _lacks(result, needed[:1]) if needed else weakest.detail)
    if weakest.status == "pass":
        return weakest._replace(detail="; ".join(dict.fromkeys(part.detail for part in parts if part.detail)))
    return weakest


def jurisdiction_lines(result: Result) -> list[str]:
    """One line for each jurisdiction that was asked for."""
    return [f"{each.name}: {'; '.join(_in_brief(result, each))}." for each in _asked_for(result)]


def levels_in_words(result: Result, jurisdictions: Iterable[Jurisdiction]) -> str:
    """The statistics at each level that these name, beside the rule that gave the verdict."""
    named = sorted({each.confidence for each in jurisdictions if each.confidence}, key=share_of)
    if not any(levels.rejected(result, each) is not None for each in named):
        return f"No test of the cards was applied at {' or '.join(named)}." * bool(named)
    assert result.shuffle
    first, *retests = result.shuffle.attempts
    least = min(0 if each.outright else each.adjusted_p for each in first.statistics)
    outcomes = {"reject": True, "do not reject": False, "are too small to judge": None}
    found = {words: [at for at in named if levels.rejected(result, at) is it] for words, it in outcomes.items()}
    return (
        f"Taken together (Holm), the {len(first.statistics):,} tests of the {'first ' * bool(retests)}sample "
        + ", and ".join(f"{words} the cards at {listed(at)}" for words, at in found.items() if at)
        + f": the least adjusted p is {f'{least:.3g}' if least >= 1e-6 else 'under 0.000001'}. A fair game is rejected "
        + listed([f"up to {levels.chance_of_rejection(each)} at {each}" for each in named])
        + f". {'The retest does not count at these levels. ' * bool(retests)}"
        + "The verdict follows this report's own decision rule instead."
    )


def beyond(jurisdiction: Jurisdiction) -> list[Clause]:
    """What it asks that this tool does not cover."""
    return [clause for clause in jurisdiction.clauses if not clause.checks]


def mark(clause: Clause) -> str:
    return NOT_ORIGINAL[clause.read_from][0] if clause.read_from in NOT_ORIGINAL else ""


def footnotes(jurisdictions: Iterable[Jurisdiction]) -> list[str]:
    used = {clause.read_from for each in jurisdictions for clause in each.clauses}
    return [" ".join(note) for read_from, note in NOT_ORIGINAL.items() if read_from in used]


def _in_brief(result: Result, jurisdiction: Jurisdiction) -> Iterator[str]:
    if printed := jurisdiction.minimum_return:
        floor = against_floor(result, printed)
        if floor is None or floor.holds is None:
            yield f"floor of {printed} {'not established' if floor else 'not tested'}"
        elif not floor.holds:
            yield f"floor of {printed} not met ({floor.lowest})"
        elif doubt := _doubt_on_return(result):
            yield f"floor of {printed} in doubt ({doubt})"
        elif summary.is_measured(result):
            yield f"floor of {printed} met"
        else:
            yield f"the rules meet the floor of {printed} ({summary.unmeasured(result)})"
    if jurisdiction.confidence:
        yield _level_in_brief(result, jurisdiction.confidence)
    # The floor has been told already.
    others = [clause for clause in jurisdiction.clauses if clause.checks != ("rtp.floor",)]
    statuses = [(clause.cite, support(result, jurisdiction, clause).status) for clause in others]
    if faults := list(dict.fromkeys(cite for cite, status in statuses if status == "fail")):
        yield f"fault found under {listed_briefly(faults, _MOST_CITED)}"
    elif others:
        yield _tally(result, jurisdiction)


def _tally(result: Result, jurisdiction: Jurisdiction) -> str:
    """Every clause once, with those on the floor and the statistics."""
    found = [support(result, jurisdiction, clause) for clause in jurisdiction.clauses]
    counts = Counter("partly" if each.outcome.startswith("Partly") else each.status for each in found)
    words = {
        "fail": "showed a fault",
        "pass": "showed no fault",
        "error": "{} in doubt",
        "partly": "{} partly tested",
        "not_tested": "{} not tested",
    }
    told = [f"{n} {said.format('was' if n == 1 else 'were')}" for kind, said in words.items() if (n := counts[kind])]
    return f"of {counted(len(found), 'clause')} listed in all, {listed(told)}"


def _lacks(result: Result, ids: Iterable[str]) -> str:
    """What these checks ask, in words. Of alternatives joined by "|", the first stands for all."""
    firsts = dict.fromkeys(each.partition("|")[0] for each in ids)
    titles = untested.QUESTIONS | {check.id: check.title for check in result.checks}
    if firsts.keys() - titles:
        from tcpverify.judge.checks.registry import all_checks  # slow to import

        titles |= {each.id: each.title for each in all_checks()}
    asked = [untested.asked(id, titles.get(id, id), result) for id in firsts]
    rest = len(asked) - _MOST_CITED
    return "not shown: " + "; ".join([*asked[:_MOST_CITED], f"and {rest} more"] if rest > 1 else asked)


def _level_in_brief(result: Result, confidence: str) -> str:
    if (rejected := levels.rejected(result, confidence)) is None:
        return f"cards not tested at {confidence}"
    if not rejected:
        return f"statistical tests do not reject the cards at {confidence}"
    chance = f" (as they do fair cards up to {levels.chance_of_rejection(confidence)})"
    return f"statistical tests reject the cards at {confidence}" + chance * (not _failed(result, OF_THE_CARDS))


def _rests_on(result: Result, jurisdiction: Jurisdiction, name: str) -> Support:
    if name in _RECORDS:
        return _RECORDS[name](result)
    if name == "rtp.floor":
        return _floor(result, jurisdiction.minimum_return)
    if name == "usual-ranking" and (difference := _other_ranking(result)):
        return Support("fail", "Rules differ", difference)
    found = _from_checks(result, name, jurisdiction.confidence)
    return found if group_of(name).needed or found.status == "fail" else _NOT_SHOWN


def _among(check: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(check, each) for pattern in patterns for each in pattern.split("|"))


def _failed(result: Result, patterns: Collection[str], but: Collection[str] = ()) -> list[str]:
    """The findings behind the checks that failed, accepted or not; or the checks themselves, where none is."""

    def counts(check: str) -> bool:
        return _among(check, patterns) and not _among(check, but)

    checks = [check for check in result.checks if check.status == "fail" and counts(check.id)]
    causes = {cause for check in checks for cause in check.caused_by}
    findings = [each.id for each in result.findings if each.id in causes or counts(each.check)]
    return findings or [check.id for check in checks]


def _from_checks(result: Result, name: str, confidence: str | None) -> Support:
    group = LOGGED_RETURN if name == "rtp.exact" and result.live else group_of(name)
    of_cards = tests_the_cards(name)
    every = group.needed + group.if_run + group.faults
    if faults := _failed(result, every, but=group.doubts):
        return Support("fail", "Fault found", listed_briefly(faults, _MOST_CITED))
    checks = [check for check in result.checks if _among(check.id, every)]
    passed = [check.id for check in checks if check.status == "pass"]
    if not any(_among(check, group.needed + group.if_run) for check in passed):
        return Support("not_tested", "Not tested")
    if doubts := _failed(result, (*group.doubts, *OF_THE_CARDS) if of_cards else group.doubts):
        return Support("error", "In doubt", listed_briefly(doubts, _MOST_CITED))
    if of_cards and confidence and levels.rejected(result, confidence):
        chance = levels.chance_of_rejection(confidence)
        return Support("error", f"Rejected at {confidence}", f"as a fair game is up to {chance}")
    lacking = [each.partition("|")[0] for each in group.needed if not any(_among(check, [each]) for check in passed)]
    lacking += [
        check.id
        for check in checks
        if check.status != "pass" and (check.status == "error" or check.required or _among(check.id, group.if_run))
    ]
    if lacking:
        return Support("error", summary.PARTLY, _lacks(result, lacking))
    if group is LOGGED_RETURN and (unseen := _not_logged(result)):
        return Support("error", summary.PARTLY, f"the figure is that of the rules; {unseen}")
    if unplayed := _out_of_scope(result, every):
        return Support("error", summary.PARTLY, f"{listed(unplayed)} out of scope")
    if same := _not_varied(result, group):
        return Support("error", summary.PARTLY, f"not compared by {' or '.join(same)}")
    if of_cards and confidence and levels.rejected(result, confidence) is None:
        return Support("error", summary.PARTLY, f"not at {confidence}")
    if of_cards and result.log and result.log.voids and result.log.voids.suspicion:
        return Support("error", "In doubt", "voided rounds were too good for chance")
    on_return = name in _ON_RETURN
    if doubt := _doubt_on_return(result) if on_return else _doubt(result, on_rules=not of_cards):
        return Support("error", "In doubt", doubt)
    basis = [f"at {confidence}"] * bool(of_cards and confidence) + list(group.caveats) + _basis(result, name)
    return Support("pass", "No fault seen" if summary.is_observed(result) else "No fault found", ", ".join(basis))


def _not_logged(result: Result) -> str:
    """What a log lacks of all that a black box must show before `rtp.exact` passes."""
    played = {each.wager for each in result.live.wagers} if result.live else set()
    if unbet := [each for each in (result.spec.content.wagers if result.spec else ()) if each not in played]:
        return f"the log has no bet on {listed([wager_label(each) for each in unbet])}"
    if not result.observed:
        return "the situations that came up were not recorded"
    unseen = sum(bool(each.wager and each.required and not each.times) for each in result.observed.situations)
    return f"the log lacks {counted(unseen, 'situation')} on which it depends" * bool(unseen)


def _basis(result: Result, name: str) -> list[str]:
    """How far a tick goes, where that is less than its clause may suggest."""
    if name == "rtp.claim":
        given = "the return as given in the specification (no advertisement was read)"
        return [
            given if summary.claims_measured(result) else f"{given} matches the rules; {summary.unmeasured(result)}"
        ]
    if name == "rtp.exact" and not summary.is_measured(result):
        return [f"the figure is that of the rules; {summary.unmeasured(result)}"]
    return ["net wins as logged; no balance was checked"] * (name == "settlement" and summary.is_log(result))


def _out_of_scope(result: Result, checks: Collection[str]) -> list[str]:
    """The areas of these checks in which the engine deals, and which were left out."""
    ops = result.engine.ops if result.engine else []
    return [
        area
        for area, dealt_by in _DEALT_BY.items()
        if area not in result.scope and dealt_by.intersection(ops) and any(f"{area}." in check for check in checks)
    ]


def _not_varied(result: Result, group: Group) -> list[str]:
    """A test of dependence passes even if the rounds were all alike in some way, and then lacks that statistic."""
    first = result.shuffle.attempts[0].statistics if result.shuffle and result.shuffle.attempts else []
    made = {(each.source, each.name) for each in first if each.name.startswith("cards by ")}
    return [
        topic
        for topic in group.varied
        if not made or any((source, f"cards by {topic}") not in made for source, _ in made)
    ]


def _doubt(result: Result, *, on_rules: bool) -> str:
    """Why checks that passed still earn no tick."""
    if on_rules and result.spec and result.spec.content.inferred:
        return "the rules were inferred from the engine"
    return "the audit was not complete" * bool(result.problems)


def _doubt_on_return(result: Result) -> str:
    if _failed(result, OF_THE_CARDS):
        return "assumes a fair shuffle, and the shuffle failed"
    return _doubt(result, on_rules=True)


def _floor(result: Result, printed: str | None) -> Support:
    if not (floor := against_floor(result, printed) if printed else None):
        return Support("not_tested", "Not tested")
    if floor.holds is None:
        return Support("error", "Not established", f"by the rules alone, lowest is {floor.lowest}")
    if not floor.holds:
        return Support("fail", "Below", floor.lowest)
    if doubt := _doubt_on_return(result):
        return Support("error", "In doubt", f"lowest is {floor.lowest}; {doubt}")
    if not summary.is_measured(result):
        return Support("pass", "The rules meet the floor", f"lowest is {floor.lowest}; {summary.unmeasured(result)}")
    return Support("pass", "Not below", f"lowest is {floor.lowest}")


def _other_ranking(result: Result) -> str:
    """The checks hold the engine to the spec, so they speak for the usual ranking only where the spec has it."""
    rules = result.spec.content.rules if result.spec else None
    if rules and (rules.hand_order, rules.best_three_of_a_kind) != (HAND_ORDER, "A"):
        return "the spec ranks hands in another order"
    if rules and rules.ace_low_straight != "lowest":
        return "the spec does not make 3-2-A the lowest straight"
    return ""


def _digests(result: Result) -> Support:
    if summary.named_files(result):
        return Support("pass", "Recorded", "for the files named")
    return Support("not_tested", "Not recorded", "no engine file was named")


def _contents(result: Result) -> Support:
    parties = result.parties
    stated = {
        "tester": parties.tester,
        "customer": parties.customer,
        "authoriser": parties.authoriser,
        "addresses": parties.tester_address and parties.customer_address,
        "location": parties.location,
        "engine files": result.engine is None or summary.named_files(result),
    }
    if missing := [name for name, given in stated.items() if not given]:
        return Support("error", "Partly recorded", f"lacks {listed(missing)}")
    return Support("pass", "Recorded", "the parties must still sign")


_RECORDS: dict[str, Callable[[Result], Support]] = {
    "digests": _digests,
    "report-contents": _contents,
    "decision-rule": lambda _: Support("pass", "Recorded"),
}
