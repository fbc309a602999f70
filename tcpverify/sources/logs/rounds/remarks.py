"""Rows that an export adds about its rounds: titles, rules, totals and counts."""

import re
from collections.abc import Sequence

from tcpverify.game.spellings import cards_in

_FOOTER = re.compile(
    r"[-=_+|* ]{3,}$|#|\W*(?:(?:grand|sub|page|daily|day|report)[ -]?)?(?:totals?|sum|summe|summary|gesamt|totale)\b"
    r"|\(?[\d,. ]+ (?:rows?|row\(s\)|records?|rounds?|hands?|results?)"
    r"(?: (?:affected|selected|returned|exported|found|retrieved|in set.*))?\)?\.?$"
    r"|(?:count|rows|records|rounds|row count|record count|number of \w+)\b\W*[\d,. ]*$"
    r"|(?:report )?(?:generated|exported|printed|created)\b|completion time|page \d|\W*end of \w+\W*$"
    r"|\W*(?:strictly )?confidential|(?:for )?internal use|copyright|©|source:",
    re.IGNORECASE,
)


def holds_cards(cells: Sequence[str]) -> bool:
    return sum(len(cards_in(cell)) for cell in cells if len(cell) <= 200) >= 3


def is_footer(cells: Sequence[str]) -> bool:
    """Only words that are known to sum up or sign off count. Others, such as an error, may mean that rows are lost."""
    first = next((cell.strip() for cell in cells if cell.strip()), "")
    is_id = first.startswith("#") and first[1:2].isalnum() and len(cells) > 1
    return bool(_FOOTER.match(first[:200])) and not is_id and not holds_cards(cells)


def may_be_title(cells: Sequence[str]) -> bool:
    """Whether a row just above a header is a title, and not what is left of a round."""
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) <= 4 and bool(re.search(r"[^\W\d]{3}", filled[0])) and not holds_cards(cells)
