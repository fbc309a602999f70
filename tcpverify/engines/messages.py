"""The protocol's messages, and the ways in which an exchange goes wrong."""

from typing import Any

import msgspec
from msgspec import UNSET, Raw, Struct

from tcpverify.evidence.offer import Hello
from tcpverify.game.wagers import Bet

PROTOCOL = 1
OPS = ("classify", "compare", "qualifies", "settle", "sweep", "shuffle", "rounds")


class ProtocolError(Exception):
    """The adapter broke the protocol, so the audit is incomplete."""


class Refusal(ProtocolError):
    """The adapter would not serve one request, but can be asked others."""


class SessionLost(ProtocolError):
    """The way to the engine broke, so what a request that changes state did is unknown. It is no fault of the game."""


class Interrupted(ProtocolError):
    def __init__(self) -> None:
        super().__init__("The audit was interrupted before it finished.")


class EngineFault(Exception):
    """The engine died or hung, which on a legal case fails the audit."""

    def __init__(self, message: str, *, hung: bool = False) -> None:
        super().__init__(message)
        self.hung = hung


class Reply(Struct):
    id: Any = UNSET
    results: list[Raw] | None = None
    error: Any = UNSET
    protocol: Any = UNSET


_reply_decoder = msgspec.json.Decoder(Reply)


def excerpt(data: bytes | Raw, most: int = 120) -> str:
    text = bytes(memoryview(data)[: most + 1]).decode(errors="replace").strip()
    return text if len(text) <= most else text[:most] + "..."


def read_reply(line: bytes) -> Reply | None:
    """Returns the reply on a line of output, or None if the line is only something that the engine printed."""
    line = line.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not line.startswith(b"{"):
        return None
    try:
        reply = _reply_decoder.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if b'"id"' not in line:
            return None
        raise ProtocolError(
            f"The adapter sent a garbled reply ({error}): {excerpt(line)} "
            "Hint: write each reply as one JSON object on one line, with `results` as a list."
        ) from None
    answers = reply.results is not None or reply.error is not UNSET or reply.protocol is not UNSET
    return reply if answers and reply.id is not UNSET else None


def read_hello(reply: Reply, line: bytes) -> Hello:
    if reply.protocol != PROTOCOL or reply.protocol is True:
        stated = "no protocol version" if reply.protocol is UNSET else f"protocol {reply.protocol!r:.40}"
        raise ProtocolError(
            f"The reply to hello states {stated}, and this tcpverify speaks protocol {PROTOCOL}. "
            f'Hint: reply with "protocol":{PROTOCOL}.'
        )
    try:
        fields = msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"))
        hello = msgspec.convert({k: v for k, v in fields.items() if v is not None}, Hello, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ProtocolError(f"The reply to hello cannot be used: {error}.") from None
    if hello.stakes.min > hello.stakes.max:
        raise ProtocolError("The reply to hello gives a least stake above the greatest.")
    return hello


def bet_fields(bet: Bet | None) -> dict[str, Any]:
    """Returns a bet as the fields of a request."""
    if bet is None:
        return {}
    given = {"bets": bet.stakes, "decision": "auto" if bet.auto else bet.decision, "meter": bet.meter}
    return {name: value for name, value in given.items() if value is not None}
