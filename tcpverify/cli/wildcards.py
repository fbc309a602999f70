"""The command's arguments, with what a Windows shell leaves to the program: `*`, `?` and `~`."""

import glob
import os
import sys


def arguments() -> list[str]:
    return expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]


def expanded(words: list[str]) -> list[str]:
    """Click would also rewrite a `$` or `%` in a header, and a class path such as lib/* in an engine's command."""
    words = [os.path.expanduser(word) if word[:2] in ("~/", "~\\") else word for word in words]
    ours = words.index("--") if "--" in words else len(words)
    return [match for word in words[:ours] for match in _matches(word) or [word]] + words[ours:]


def _matches(word: str) -> list[str]:
    return sorted(glob.glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []
