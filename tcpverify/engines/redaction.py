"""Keeps credentials out of whatever a server says, before anything else reads it."""

import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

HIDDEN = "[hidden]"
_SHORT = 6  # a shorter value is hidden only as a whole word, or "1" would riddle every message
_SCHEMES = ("basic", "bearer", "token")

# A header's value may be "play" or "2c" by chance, and hiding that would change the engine's answers.
_PROTOCOL_TEXT = re.compile(
    r"id|protocol|name|version|ops|wagers|stakes|min|max|step|max_batch|results?|error|outcomes|index"
    r"|classify|compare|qualifies|settle|sweep|shuffle|rounds|player|dealer|decision|fold"
    r"|ante|play|ante_bonus|pair_plus|six_card_bonus|prime|net"
    r"|mini_royal|straight_flush|three_of_a_kind|straight|flush|pair|high_card"
    r"|(?:[2-9TJQKA][cdhs]){3,52}|[0-o]{18424}"
)
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NUMERIC_VERSION = re.compile(rb'("version"\s*:\s*)([0-9][0-9.]*)(?=\s*[,}])')


class Redactor:
    def __init__(self, values: Iterable[str]) -> None:
        secrets = sorted({part for value in values for part in _parts(value) if part}, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_spellings, secrets)) or "(?!)", re.IGNORECASE)
        # Letters and digits survive any escaping but \u, so a plain search clears most replies.
        self._signs = {max(re.findall(rb"[a-z0-9]*", secret.encode().lower()), key=len) for secret in secrets}
        self._string = lru_cache(maxsize=256)(self._redact_string)

    def text(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, text)

    def reply(self, body: bytes) -> bytes:
        """The same JSON, with credentials hidden in its free text."""
        if not self._signs:
            return body
        lower = body.lower()
        if b"\\u" not in lower and not any(sign in lower for sign in self._signs):
            return body
        body = _NUMERIC_VERSION.sub(rb'\1"\2"', body)
        return _JSON_STRING.sub(lambda match: self._string(match[0]), body)

    def _redact_string(self, quoted: bytes) -> bytes:
        try:
            text = json.loads(quoted.decode())
        except ValueError:
            return self.text(quoted.decode(errors="replace")).encode()
        return quoted if _PROTOCOL_TEXT.fullmatch(text) else json.dumps(self.text(text)).encode()


def _parts(value: str) -> Iterator[str]:
    """A server may echo just the token of `Bearer token`, one cookie, or the password of a Basic login."""
    yield value
    for word in re.split(r"[\s;,&]+", value):
        if word.lower() not in _SCHEMES:
            yield word
            yield word.rstrip("=").split("=", 1)[-1].strip('"')
    if value.lower().startswith("basic "):
        with suppress(ValueError):
            yield from b64decode(value[6:]).decode().split(":", 1)


def _spellings(secret: str) -> str:
    """A pattern for the secret as typed, or as escaped for a URL, JSON or HTML."""
    pattern = "".join(map(_character, secret))
    return pattern if len(secret) >= _SHORT else rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"


def _character(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in character.encode())
    literal = "[ +]" if character in " +" else re.escape(character)
    return rf"(?:{percent}|\\{{1,3}}u{ord(character):04x}|&#?\w{{1,8}};|\\{{0,3}}{literal})"
