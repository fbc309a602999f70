"""A check's row in the table of checks: no more than the check showed, and nothing that is said elsewhere."""

import re
from typing import NamedTuple

from tcpverify.jurisdictions.groups import OF_THE_CARDS
from tcpverify.report import summary, untested
from tcpverify.report.text import sentences
from tcpverify.result.model import CheckResult, Result, findings_behind

NOTES = {
    "†": "The rule holds, though some of these cases go wrong in another way, as the findings named say.",
    "‡": "This check found nothing, but the cards failed another. It is no assurance that they are fair.",
}
_ANOTHER_WAY = re.compile(r"The rule holds, though some of these cases go wrong in another way(?: \(([^()]*)\))?\.")
_OF_THE_RULES = {
    "rtp.exact": "The cases tried agree with the rules' return",
    "rtp.claim": "The printed return matches the rules",
    "rtp.floor": "The rules meet the floor",
}
# As earlier releases stored them.
_REWORDED = {
    "The cards dealt in real rounds are fair": "Rounds that the engine dealt on request have fair cards",
    "Real rounds are paid by the rules": "Rounds that the engine dealt on request are paid by the rules",
}


class Row(NamedTuple):
    title: str
    words: str  # printed under it
    more: str = ""  # only on screen
    mark: str = ""  # a key of NOTES
    cited: str = ""  # the findings that go with the mark


def row(check: CheckResult, result: Result) -> Row:
    title, words = _title(check, result), _own_words(check, result)
    if check.status != "pass":
        return Row(title, words)
    if _only_of_the_rules(check, result):
        return Row(title, f"{summary.unmeasured(result).capitalize()}.", words)
    if check.id in ("rtp.exact", "rtp.claim") and (result.returns or result.claims):
        return Row(title, "")
    if found := _ANOTHER_WAY.search(words):
        return Row(title, words.replace(found[0], "").strip(), mark="†", cited=found[1] or "")
    said = sentences(words) if check.id == "shuffle.predictable" else [words]
    mark = "‡" * (check.id in OF_THE_CARDS and summary.shuffle_failed(result))
    return Row(title, " ".join(said[:2]), " ".join(said[2:]), mark)


def notes(result: Result) -> list[str]:
    used = {row(check, result).mark for check in result.checks}
    return [f"{mark} {note}" for mark, note in NOTES.items() if mark in used]


def _only_of_the_rules(check: CheckResult, result: Result) -> bool:
    measured = summary.claims_measured if check.id == "rtp.claim" else summary.is_measured
    return check.id in _OF_THE_RULES and not measured(result)


def _title(check: CheckResult, result: Result) -> str:
    if check.status not in ("pass", "fail"):
        return "W" + untested.question(check, result)[1:]
    if check.status == "pass" and _only_of_the_rules(check, result):
        return _OF_THE_RULES[check.id]
    if check.id == "payouts.wallet" and summary.is_log(result):
        return untested.LOGGED_WIN.capitalize()
    return _REWORDED.get(check.title, check.title)


def _own_words(check: CheckResult, result: Result) -> str:
    """Its detail, less what its findings or the section on returns say already."""
    told = [finding.sentence for finding in findings_behind(check, result)]
    told += [claim.explanation for claim in result.claims if check.id == "rtp.claim"]
    detail = check.detail
    for words in told:
        detail = detail.replace(words, "")
    if check.id == "payouts.wallet" and summary.is_log(result):
        detail += " Only the net win of each row was checked, and no player's balance."
    return detail.strip()
