"""The columns that may say whether a row took effect."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from tcpverify.sources.logs.rounds.amounts import BLANKS
from tcpverify.sources.logs.rounds.columns import plain
from tcpverify.sources.logs.rounds.words import NO, says_done, says_undone, says_void

Test = Callable[[str], bool]

_OF_A_PERSON = re.compile(r"kyc|aml|account|player|user|customer|member|session|verif|bonus|promo")
_A_STATUS = re.compile(r"status(?:code|text)?$")
_MAY_BE_A_STATUS = re.compile(r"(?:state|result|outcome)$")
_A_SUCCESS = re.compile(r"success(?:ful)?$|succeeded$|^(?:is)?ok$")


def second_status(name: str, top: Callable[[], list[str]], *, of_a_wallet: bool) -> Test | None:
    """If an unused column is named like a status, returns a test of the cells that say their row went wrong."""
    name = plain(name[:200])
    if _OF_A_PERSON.search(name):
        return None
    if _A_SUCCESS.search(name):
        return lambda text: text.lower() in NO
    if of_a_wallet and _A_STATUS.search(name):
        is_strange = strange_among(top())
        return lambda text: says_undone(text) or says_void(text) or is_strange(text)
    return says_undone if _A_STATUS.search(name) or _MAY_BE_A_STATUS.search(name) else None


def strange_among(statuses: Iterable[str]) -> Test:
    """Returns a test of a transaction's status that says nothing we know, and is not the commonest of `statuses`."""
    usual = Counter(text.casefold() for text in statuses if not says_undone(text)).most_common(1)
    return partial(_is_strange, usual[0][0] if usual else "")


def _is_strange(usual: str, text: str) -> bool:
    is_known = says_done(text) or says_void(text) or says_undone(text)
    return not (is_known or text.casefold() == usual or text.lower() in BLANKS)
