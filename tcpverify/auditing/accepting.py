"""Reads the file of accepted findings, and holds it against a result."""

import hashlib
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from tcpverify.auditing.scrub import Scrubber
from tcpverify.game import document
from tcpverify.game.errors import InputError
from tcpverify.game.figures import listed
from tcpverify.game.values import Value
from tcpverify.result.acceptance import Acceptance, AcceptanceFile
from tcpverify.result.keys import split_key
from tcpverify.result.model import Result


class Accepted(NamedTuple):
    name: str
    sha256: str
    entries: list[Acceptance]


def read_accepted(path: Path) -> Accepted:
    try:
        data = document.read_bytes(path, "accepted findings")
        top = Value(document.parse(data)).section(["format", "accept"])
        if "format" in top and top["format"].raw != 1:
            top["format"].refuse(f"is {top['format'].shown}, and this tcpverify reads format 1.")
        entries: dict[str, Acceptance] = {}
        for value in top.entries("accept"):
            entry = _entry(value)
            if entries.setdefault(entry.key, entry) is not entry:
                value.child("key").refuse("is that of an earlier entry. Keep one of the two.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Accepted(Scrubber().scrub(str(path)), hashlib.sha256(data).hexdigest(), list(entries.values()))


def _entry(value: Value) -> Acceptance:
    table = value.section(["key", "reason", "by", "until"])
    return Acceptance(
        key=table.need("key", '"payouts.pair-plus/flush=3"').text(),
        reason=table.need("reason", '"Fixed in 2.4"').text(),
        by=table.need("by", '"QA"').text(),
        until=_day(table.need("until", "2027-03-31")).isoformat(),
    )


def _day(value: Value) -> date:
    if isinstance(value.raw, date):
        return value.raw.date() if isinstance(value.raw, datetime) else value.raw
    try:
        return date.fromisoformat(value.raw.strip() if isinstance(value.raw, str) else "")
    except ValueError:
        value.refuse(f"cannot be {value.shown}. Write the last day as year, month and day, such as 2027-03-31.")


def accept(result: Result, accepted: Accepted) -> None:
    """Marks each finding that has an entry in date, and notes each entry that is stale."""
    today = datetime.fromisoformat(result.started).date().isoformat()
    in_date = {entry.key: entry for entry in accepted.entries if entry.until >= today}
    for finding in result.findings:
        finding.accepted = in_date.get(finding.key)
    stale = list(_stale(result, accepted.entries, today))
    result.acceptances = AcceptanceFile(name=accepted.name, sha256=accepted.sha256, stale=stale)


def _stale(result: Result, entries: list[Acceptance], today: str) -> Iterator[str]:
    found, status = {finding.key for finding in result.findings}, {check.id: check.status for check in result.checks}
    for entry in entries:
        lead, check = f"The acceptance of {entry.key}, by {entry.by},", split_key(entry.key)[0]
        if entry.key not in found:
            kin = [key for key in found - {each.key for each in entries} if split_key(key)[0] == check]
            if kin:
                advice = f"The same check now has {listed(sorted(kin))}."
            elif status.get(check) in ("not_tested", "error") or check.partition(".")[0] not in result.scope:
                advice = "This audit did not test for it."
            else:
                advice = "If the fault is mended, remove the entry."
            yield f"{lead} matches no finding. {advice}"
        elif entry.until < today:
            yield f"{lead} ran out on {entry.until}."
