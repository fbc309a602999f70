"""Words as the user's shell takes them: sh, or on Windows the Command Prompt."""

import re
import shlex
import sys
from collections.abc import Iterable


def shell_word(word: str) -> str:
    return for_cmd(word) if sys.platform == "win32" else shlex.quote(word)


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(shell_word, words))


def for_cmd(word: str) -> str:
    """Returns the word so that it passes unchanged through cmd.exe, and then through a program's own parsing."""
    if "%" in word:  # quotes do not keep a variable from being expanded, and a caret works only outside them
        return "^%".join(piece and for_cmd(piece) for piece in word.split("%"))
    if re.fullmatch(r"[\w+:./\\~-]+", word):
        return word
    # A backslash is special only before a quote. cmd.exe knows nothing of \", so a quote is doubled.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
