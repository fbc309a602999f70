"""What changed between two results."""

from msgspec import Struct


class Compared(Struct, kw_only=True):
    """One of the two results."""

    id: str  # the report's id
    verdict: str
    finished: str  # when it ended
    sha256: str = ""  # of its result.json; empty for the result that holds this comparison


class ComparedFinding(Struct, kw_only=True):
    """A finding of either result."""

    key: str  # its key; or its check, if it has none
    check: str  # the check that names the cause
    sentence: str  # the newer result's, if it has the finding
    old_id: str = ""  # its id in the older result; empty if that lacks it
    new_id: str = ""  # the same for the newer result
    untested: str = ""  # why the newer result cannot show that it is fixed
    note: str = ""  # anything else needed to read it


class Change(Struct, kw_only=True):
    """One thing that differs between the two results."""

    what: str
    old: str  # its value before; empty if it was not there
    new: str  # its value now; empty if it is gone


class Comparison(Struct, kw_only=True):
    """What changed between two results. `compare --json` prints this object."""

    old_result: Compared  # the earlier result
    new_result: Compared  # the later result
    fixed: list[ComparedFinding] = []  # findings that are shown to be gone
    new: list[ComparedFinding] = []  # findings that only the later result has
    remaining: list[ComparedFinding] = []  # findings that were found again, or are `untested`
    rules: list[Change] = []  # changes in the spec
    returns: list[Change] = []  # changes in the returns
    engine_files: list[Change] = []  # changes in the files tested
    coverage: list[Change] = []  # changes in what was tested
    cautions: list[str] = []  # what to know before relying on the comparison
