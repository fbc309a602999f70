"""Keeps credentials and home folders out of what is shown or handed on. It runs after replies are judged."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, Literal, Self, TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import OPS
from tcpverify.game.quoting import shell_word
from tcpverify.game.wagers import LINES
from tcpverify.result.model import EngineInfo

MASK = "***"  # for a credential on a command line
HIDDEN = "[hidden]"  # for what was sent to a server

_Value = TypeVar("_Value")
_Author = Literal["audit", "both", "engine"]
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
_NOBODYS = re.compile(r"/(home|Users)?|[A-Za-z]:\\(Users)?")
# Fields that may quote the engine. In any other, only paths are changed.
_QUOTING = {"problems", "notes", "detail", "sentence", "note", "unexplained", "actual", "player", "dealer"}
_ENGINES_OWN = {"name", "version", "output"}  # of EngineInfo
_SHORTEST_MASKED = 4
_PROTOCOL_WORD = re.compile(
    "|".join((*OPS, *LINES, *(name for line in LINES.values() for name in line.grading.categories)))
    + "|hello|id|protocol|name|version|ops|wagers|stakes|min|max|step|max_batch|results?|error|outcomes|index|net"
    + "|player|dealer|decision|fold|table|seats?|actions|bets|cards|balance|refused|sent|open|chip|undo|clear|deal|void"
    + "|repeat_bets|rebet_and_deal|double_and_deal|new_bet|mini_royal|true|false|null|pass|fail|incomplete"
    + "|(?:[2-9TJQKA][cdhs])+",
    re.IGNORECASE,
)
_AMOUNT = rf""""(?:{_PROTOCOL_WORD.pattern})":\s*-?\d+|\d+(?:[.,/]\d+)+"""
_WORD_OR_NUMBER = re.compile(r".{,5}|[A-Za-z_]{,15}|[\d.,]{,7}|(?:[2-9TJQKA][cdhs])+")


class Scrubber:
    def __init__(self, engine_words: Sequence[str] = (), sent: Iterable[str] = ()) -> None:
        """`engine_words` is a command line, whose credentials are found here. All that was `sent` is secret."""
        self._secrets = sorted(set(_secrets_in(engine_words)), key=len, reverse=True)
        masks = {
            form: MASK for each in self._secrets for form in (each, unquote(each)) if len(form) >= _SHORTEST_MASKED
        }
        self._masks = sorted((masks | dict.fromkeys(sent, HIDDEN)).items(), key=lambda pair: (-len(pair[0]), pair))
        self._as_given = {word: self.argument(word) for word in engine_words if word not in self._secrets}
        self._folders = _folders()
        folders = "|".join((*map(_any_spelling, sorted(self._folders, key=len, reverse=True)), _ANY_HOME))
        self._paths = re.compile(rf"{_PATH_START}({folders})(?![\w-]|\.\w)([\\/]?)")

    @classmethod
    def of(cls, target: Target | None) -> Self:
        """Returns the scrubber for what this engine has said so far."""
        return cls(target.words, target.secrets) if target else cls()

    def command(self, words: Sequence[str]) -> str:
        """Returns the words, scrubbed, as a shell would take them."""
        return " ".join(map(_quoted, (self._paths.sub(self._shortened, self.argument(word)) for word in words)))

    def scrub(self, value: _Value) -> _Value:
        """Returns a copy without secrets or home folders. Text outside a Struct is taken to quote the engine."""
        scrubbed: _Value = self._walk(value, "both")
        return scrubbed

    def without_secrets(self, text: str, author: _Author = "both") -> str:
        """Returns the text with secrets masked. One such as "ante" or "1" is masked only in the engine's own text."""
        for word, masked in self._as_given.items():
            text = text.replace(word, masked)
        masks = [pair for pair in self._masks if author == "engine" or not _commonplace(pair[0])]
        for secret, mask in masks:
            text = _mask_whole(text, secret, mask)
        for secret, mask in masks:
            text = _mask_cut(_mask_cut(text, secret, mask, 1), secret, mask, -1)
        return text

    def _walk(self, value: Any, author: _Author) -> Any:
        if isinstance(value, str):
            text = value if author == "audit" else self.without_secrets(value, author)
            return self._paths.sub(self._shortened, text) if "/" in text or "\\" in text else text
        if isinstance(value, Struct):
            fields = {name: self._walk(getattr(value, name), _author(value, name)) for name in value.__struct_fields__}
            return replace(value, **fields)
        if isinstance(value, dict):
            return {self._walk(key, "audit"): self._walk(item, author) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self._walk(item, author) for item in value)
        return value

    def argument(self, word: str) -> str:
        """Returns one word of a command line with its credentials masked."""
        if word in self._secrets:
            return MASK
        for secret in self._secrets:
            word = re.sub(rf"""(?<=[=: "']){re.escape(secret)}(?![^\s&;"'@])""", MASK, word)
            word = word if _WORD_OR_NUMBER.fullmatch(secret) else _mask_whole(word, secret, MASK)
        return word

    def _shortened(self, found: re.Match[str]) -> str:
        short = self._folders.get(_one_spelling(found[1]), "~")
        within = short == "." and found[2] and found.string[found.end() : found.end() + 1].strip()
        return "" if within else short + found[2]


def _author(struct: Struct, field: str) -> _Author:
    if isinstance(struct, EngineInfo) and field in _ENGINES_OWN:
        return "engine"
    return "both" if field in _QUOTING else "audit"


def _commonplace(text: str) -> bool:
    return len(text) < _SHORTEST_MASKED or bool(_PROTOCOL_WORD.fullmatch(text))


def _mask_whole(text: str, secret: str, mask: str) -> str:
    """Returns the text with the secret masked. A word or number must stand alone, and not be part of an amount."""
    pattern, kept = _spellings(secret), _AMOUNT if re.fullmatch(r"[\d.,]{,7}", secret) else "(?!)"
    if _WORD_OR_NUMBER.fullmatch(secret):
        pattern = rf"(?:(?<!\w)|(?<=%\w\w)|(?<=\\[nt])){pattern}(?!\w)"
    return re.sub(f"({kept})|{pattern}", lambda found: found[1] or mask, text, flags=re.IGNORECASE)


def _mask_cut(text: str, secret: str, mask: str, step: int) -> str:
    """Returns the text without the start of the secret, where an excerpt cut it off; or, with a step of -1, its end."""
    text, secret = text[::step], secret[::step]
    for found in reversed(list(re.finditer(_spellings(secret[:_SHORTEST_MASKED]), text, re.IGNORECASE))):
        end, length = found.end(), _SHORTEST_MASKED
        while length < len(secret) and (more := re.compile(_spellings(secret[length]), re.I).match(text, end)):
            end, length = more.end(), length + 1
        piece = secret[:length]
        if piece == secret or _commonplace(piece[::step]) or text[end : end + 1].isalnum():
            continue
        # Words and small numbers occur by chance, so they count only where the text visibly breaks off.
        ordinary = re.fullmatch(r"[A-Za-z_ -]*|[\d.,]{,7}", piece) and (length < 8 or not secret[length].isalnum())
        breaks_off = text[end : end + 3] in ("", "...") or text[end] == "'"
        starts_a_sentence = step < 0 and text[end - 1].isupper() and piece[-1].islower()
        if not ordinary or (breaks_off and not starts_a_sentence):
            text = text[: found.start()] + mask[::step] + text[end:]
    return text[::step]


def _spellings(secret: str) -> str:
    """Returns a pattern for the secret as typed, or as escaped for a URL, JSON or HTML."""

    def escaped(character: str) -> str:
        percent = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode(errors="replace"))
        literal = "[ +]" if character in " +" else re.escape(character)
        return rf"(?:{percent}|\\{{1,3}}u{ord(character):04x}|&#?\w{{1,8}};|\\{{0,3}}{literal})"

    return re.sub(r"[^A-Za-z0-9]", lambda found: escaped(found[0]), secret)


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
    """Returns what stands for each folder that is not to be named."""
    home = os.path.expanduser("~")
    folders = dict.fromkeys((os.path.normpath(home), os.path.realpath(home)) if os.path.isabs(home) else (), "~")
    with suppress(OSError):
        here = os.getcwd()
        folders[here] = "."
        # The shell's name for it may go through a link.
        if os.path.isabs(named := os.environ.get("PWD", "")) and os.path.samefile(named, here):
            folders[named] = "."
    return {_one_spelling(folder): short for folder, short in folders.items() if not _NOBODYS.fullmatch(folder)}


def _one_spelling(folder: str) -> str:
    return os.path.normcase(os.path.normpath(folder)) if sys.platform == "win32" else folder


def _any_spelling(folder: str) -> str:
    """Windows takes either case and either slash, and an engine's JSON doubles a backslash."""
    if sys.platform == "win32":
        return "(?i:" + r"[\\/]+".join(map(re.escape, re.split(r"\\+", folder))) + ")"
    return re.escape(folder)


def _quoted(word: str) -> str:
    expanded_by_shell = word.startswith("~/") and sys.platform != "win32"
    return f"~/{shell_word(word[2:])}" if expanded_by_shell else shell_word(word)
