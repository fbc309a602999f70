"""Reads a TOML file that a person wrote (a spec, settings or a column map), whichever editor saved it."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16

# Closing quotes are optional, so that an unfinished string costs one pass and no more.
_TEXT_AND_COMMENTS = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_SYNTAX_FIXES = (
    (r"=\s*[“”„‘’]|[“”]\s*$", 'Use straight quotes ("), not curly ones.'),  # noqa: RUF001
    (r"=\s*(True|TRUE|False|FALSE)\b", "Write true or false in small letters."),
    (r"^[\w-]+( [\w-]+)+\s*=|^\[+[\w.-]+( [\w.-]+)+\]", "Join the words of a key with underscores."),
    (r"""=\s*[^\s"'\[{]""", 'Put anything but a plain number in quotes, such as "40:1" or "push".'),
    (r"^[\w-]+\s*:", "Write key = value."),
)


class Printed(NamedTuple):
    """A TOML number with a point, as typed: 92.70 claims more than 92.7 does."""

    digits: str


def read_bytes(path: Path, kind: str = "a spec") -> bytes:
    """Returns the file's bytes. `kind` is what to call the file if it is too large."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Give the path of a TOML file.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"is over {MAX_BYTES // 1024} KiB, the most for {kind}. Is it the right file?")
    return data


def parse(data: bytes) -> dict[str, object]:
    """Returns the TOML's top table. The message of its InputError is to follow the file's name."""
    try:
        text = decode_file(data).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        _refuse_deep_nesting(text)
        return tomllib.loads(text, parse_float=Printed)
    except UnicodeError:
        raise InputError("is not a text file. Save it as plain text in UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_message(str(error), text)) from None
    except ValueError:
        raise InputError("holds a number with thousands of digits. Shorten it.") from None


def _refuse_deep_nesting(text: str) -> None:
    """Raises InputError for nesting that would stall tomllib, which recurses on brackets and is quadratic in dots."""
    depth = dots = 0
    for mark in re.findall(r"[\[\]{}.,=\n]", _TEXT_AND_COMMENTS.sub("", text)):
        depth = max(0, depth + (mark in "[{") - (mark in "]}"))
        dots = dots + 1 if mark == "." else 0
        if max(depth, dots) > MAX_DEPTH:
            raise InputError(f"is nested more than {MAX_DEPTH} deep. Is it the right file?")


def _syntax_message(complaint: str, text: str) -> str:
    place = re.search(r"at line (\d+)", complaint)
    lines = text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()[:80]
    if re.match("Cannot (overwrite|declare|redefine)|Duplicate", complaint):
        fix = "Give each key and each [table] once; write [[claims]] with two brackets for several."
    elif re.match(r"Invalid hex value|Unescaped '\\'|Escaped character", complaint):
        fix = "In double quotes a backslash starts an escape. Write a path in single quotes, or with forward slashes."
    else:
        fixes = (fix for pattern, fix in _SYNTAX_FIXES if re.search(pattern, line))
        fix = next(fixes, 'A line is a [table] heading or key = "value", with quotes and brackets closed.')
    return f"line {number} is not valid TOML: {line!r}: {complaint.split(' (at ')[0][:120]}. {fix}"
