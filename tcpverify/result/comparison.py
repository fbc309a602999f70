"""What changed between two results."""

from msgspec import Struct


class Compared(Struct, kw_only=True):
    """One of the two results."""

    id: str
    verdict: str
    finished: str
    sha256: str = ""  # of its result.json; empty for the result that holds this comparison


class ComparedFinding(Struct, kw_only=True):
    key: str
    check: str
    sentence: str  # the newer result's, if it has the finding
    old_id: str = ""  # F1, F2, ...; empty where that result lacks it
    new_id: str = ""
    untested: str = ""  # why the newer result cannot show that it is fixed
    note: str = ""


class Change(Struct, kw_only=True):
    what: str
    old: str  # empty if it was not there
    new: str


class Comparison(Struct, kw_only=True):
    old_result: Compared
    new_result: Compared
    fixed: list[ComparedFinding] = []
    new: list[ComparedFinding] = []
    remaining: list[ComparedFinding] = []  # found again, or `untested`
    rules: list[Change] = []
    returns: list[Change] = []
    engine_files: list[Change] = []
    coverage: list[Change] = []
    cautions: list[str] = []
