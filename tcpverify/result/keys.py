"""The form of a finding's key: a check, then any parts, as in `payouts.pair-plus/flush=3+straight=5`.

Users store keys, so a key never changes with a sentence. A part with `=` is about one row of a pay table.
"""

import re
from collections.abc import Iterable

UNEXPLAINED = "unexplained"
UNFAIR = "unfair-cards"  # which test shows them first differs from run to run, so an area stands in place of the check


def key_part(*words: object) -> str:
    """Returns the words in small letters, joined by hyphens."""
    return "-".join(re.findall(r"[a-z0-9]+(?:\.[0-9]+)?", " ".join(map(str, words)).lower()))


def make_key(check: str, parts: Iterable[str]) -> str:
    return "/".join(filter(None, [check, "+".join(sorted(set(filter(None, parts))))]))


def split_key(key: str) -> tuple[str, frozenset[str]]:
    check, _, parts = key.partition("/")
    return check, frozenset(parts.split("+"))


def names_a_rule(key: str) -> bool:
    """Whether the key says what is wrong, and not only where."""
    return not any(part == "" or part.startswith((UNEXPLAINED, UNFAIR)) for part in split_key(key)[1])


def are_of_other_rows(one: str, other: str) -> bool:
    """Whether both keys name only rows of pay tables, and none of the same."""
    parts = [split_key(key)[1] for key in (one, other)]
    rows = [{part.partition("=")[0] for part in each} for each in parts]
    return all("=" in part for each in parts for part in each) and rows[0].isdisjoint(rows[1])
