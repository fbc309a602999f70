"""Findings that a vendor has chosen to live with for a time. They bear on the exit code, never on the verdict."""

from msgspec import Struct


class Acceptance(Struct, kw_only=True):
    """One entry in the file of accepted findings."""

    key: str  # the finding's key
    reason: str
    by: str
    until: str  # the last day on which it holds, in UTC, as 2027-03-31


class AcceptanceFile(Struct, kw_only=True):
    """The file that `--accept` named, and what came of it."""

    name: str
    sha256: str
    stale: list[str] = []  # a sentence for each entry that has expired or matches nothing
