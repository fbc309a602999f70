"""Keeps credentials and home folders out of a result, which is made to be handed on."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

MASK = "***"

_Value = TypeVar("_Value")
_NAME = (
    r"(?<![\w.-])(?!--no-)[\w.-]{0,60}?"
    r"(?:token|secret|passw(?:or)?d|passphrase|(?<!by)pass|pwd|key|auth|authorization|credential|cookie)s?"
    r"(?:[_.-](?!file|path|dir)\w{1,20})?"
)
_FLAG = re.compile(rf"(?=-){_NAME}", re.IGNORECASE)
_ASSIGNMENT = re.compile(rf"(?:-[\w-]+=)?{_NAME}(?:=|: )(?:bearer |basic )?(.+)", re.IGNORECASE | re.DOTALL)
_WITHIN_A_WORD = re.compile(
    rf"""(?:{_NAME}(?:=|["']?: |["']:)|(?=-){_NAME} +|\bbearer +)(?:bearer |basic )?"""
    r"""(?:"([^"]+)"|'([^']+)'|([^\s&;"']+))|(?<![\w.%+-])[\w.%+-]*:(?!//)([^\s/]+)@""",
    re.IGNORECASE,
)
# A path starts a word, or follows a flag such as -I, a colour code or an escaped line break.
_PATH_START = r"(?:(?<![\w.~-])|(?<=-[A-Z])|(?<=\dm)|(?<=\\[nt]))"
_ANY_HOME = r"(?:/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+)[\w.@-]*\w"
# Where the engine's own words are quoted.
_QUOTING = {"output", "problems", "error", "detail", "sentence", "note", "unexplained", "name", "version", "actual"}
_SHORTEST_MASKED = 4


class Scrubber:
    def __init__(self, engine_words: Sequence[str] = ()) -> None:
        self._secrets = sorted(set(_secrets_in(engine_words)), key=len, reverse=True)
        spellings = {form for each in self._secrets for form in (each, unquote(each), json.dumps(each)[1:-1])}
        # A password such as "pass" or "1000" must not rewrite a status or a return.
        plain = {each for each in spellings if len(each) < 8 or re.fullmatch(r"[a-z_]{,15}|\d{,11}", each)}
        self._anywhere = re.compile(_any_of(spellings - plain))
        self._in_quotes = re.compile(rf"(?<!\w)(?:{_any_of({s for s in plain if len(s) >= _SHORTEST_MASKED})})(?!\w)")
        self._as_given = {word: self._masked(word) for word in engine_words if word not in self._secrets}
        self._folders = _folders()
        self._paths = re.compile(rf"{_PATH_START}({_any_of(set(self._folders))}|{_ANY_HOME})(?![\w-]|\.\w)([\\/]?)")

    def command(self, words: Sequence[str]) -> str:
        """As a shell would take it."""
        return " ".join(map(_quoted, (self._paths.sub(self._shortened, self._masked(word)) for word in words)))

    def scrub(self, value: _Value) -> _Value:
        scrubbed: _Value = self._walk(value, quoting=False)
        return scrubbed

    def _walk(self, value: Any, *, quoting: bool) -> Any:
        if isinstance(value, str):
            return self._text(value, quoting=quoting)
        if isinstance(value, Struct):
            fields = {name: getattr(value, name) for name in value.__struct_fields__}
            return replace(value, **self._walk(fields, quoting=False))
        if isinstance(value, dict):
            return {
                self._walk(key, quoting=False): self._walk(item, quoting=quoting or key in _QUOTING)
                for key, item in value.items()
            }
        if type(value) in (list, tuple):
            return type(value)(self._walk(item, quoting=quoting) for item in value)
        return value

    def _text(self, text: str, *, quoting: bool) -> str:
        if self._secrets:
            text = self._anywhere.sub(MASK, text)
            if quoting:
                for word, masked in self._as_given.items():
                    text = text.replace(word, masked)
                text = self._in_quotes.sub(MASK, text)
        return self._paths.sub(self._shortened, text) if "/" in text or "\\" in text else text

    def _masked(self, word: str) -> str:
        if word in self._secrets:
            return MASK
        for secret in self._secrets:
            word = re.sub(rf"""(?<=[=: "']){re.escape(secret)}(?![^\s&;"'@])""", MASK, word)
        return self._anywhere.sub(MASK, word)

    def _shortened(self, found: re.Match[str]) -> str:
        short = self._folders.get(found[1], "~")
        within = short == "." and found[2] and found.string[found.end() : found.end() + 1].strip()
        return "" if within else short + found[2]


def _secrets_in(words: Sequence[str]) -> Iterator[str]:
    for flag, word in pairwise(("", *words)):
        if _FLAG.fullmatch(flag) and word and not word.startswith("--") and not os.path.isfile(word):
            yield word
        elif flag in ("-u", "--user") and word.partition(":")[2] and not word.endswith(".py"):
            yield word.partition(":")[2]
        # What follows a shell's -c is a script, in which a value ends at a space.
        elif not re.fullmatch(r"-[a-z]*c", flag) and (assignment := _ASSIGNMENT.fullmatch(word)):
            yield assignment[1]
        for groups in _WITHIN_A_WORD.findall(word):
            yield from filter(None, groups)


def _folders() -> dict[str, str]:
    """What stands for each folder that is not to be named."""
    home = os.path.expanduser("~")
    folders = dict.fromkeys((os.path.normpath(home), os.path.realpath(home)) if os.path.isabs(home) else (), "~")
    with suppress(OSError):
        here = os.getcwd()
        folders[here] = "."
        # The shell's name for it may go through a link.
        if os.path.isabs(named := os.environ.get("PWD", "")) and os.path.samefile(named, here):
            folders[named] = "."
    return {folder: short for folder, short in folders.items() if folder not in ("/", "/home", "/Users")}


def _any_of(texts: set[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"


def _quoted(word: str) -> str:
    return f"~/{shlex.quote(word[2:])}" if word.startswith("~/") else shlex.quote(word)
