"""Keeps other people's words as text, whatever shows them."""

import re
import unicodedata

# Controls, invisible formatting (bidi overrides among it), lone surrogates and line separators.
_HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_ILLEGAL_IN_XML = "\ufffe\uffff"
_KEPT = "\n\t\u200c\u200d"  # Persian and Indic scripts need the two joiners
# Where lists are separated by semicolons, a spreadsheet starts a new cell after each.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])')
# GitHub, Azure and TeamCity obey ##[, ##vso[ and ##teamcity[ anywhere in a line, and GitHub :: at its start.
_RUNNER_COMMAND = re.compile(r"##[A-Za-z]*\[|(?<![^\r\n])[^\S\r\n]*::")


def visible(text: str, limit: int = 5000) -> str:
    """`text`, cut at `limit`, with escapes for the characters that would act instead of show."""
    if len(text) > limit:
        text = text[:limit] + " [... the rest is in result.json]"
    return "".join(map(_shown, text.replace("\r\n", "\n")))


def one_line(text: str, limit: int = 5000) -> str:
    return " ".join(visible(text, limit).split())


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) (?=[A-Z0-9])", text)


def for_a_build_log(text: str) -> str:
    """`text` with nothing that a CI runner would obey. Within a string, JSON and TOML read the escape as it was."""
    return _RUNNER_COMMAND.sub(lambda found: f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}", text)


def spreadsheet_cell(text: str) -> str:
    """`text` on one line, with an apostrophe before what a spreadsheet would run as a formula. Not for numbers."""
    return _BEFORE_FORMULA.sub("'", one_line(text))


def _shown(character: str) -> str:
    hidden = unicodedata.category(character) in _HIDDEN_CATEGORIES or character in _ILLEGAL_IN_XML
    return ascii(character)[1:-1] if hidden and character not in _KEPT else character
