"""Picks from an engine's output the few lines that say why it stopped."""

import re
from collections.abc import Iterator

_MOST_LINES, _LONGEST = 6, 400
_NEAR_THE_END = 30  # lines; an error before those is taken to be an old one
_OF_A_STACK = re.compile(r"\s+at \S|\s+\.\.\. \d+ |\s*--- End of |Node\.js v\d")
_AN_ERROR = re.compile(
    r"Exception in thread |Unhandled exception|Caused by: |(?:---> |\[cause\]: )?[\w.$]*(?:Error|Exception)\b[^(]"
)


def gist(output: str) -> str:
    """The last lines but those of a stack, on one line. The last error named leads them, if they would lose it."""
    lines = [*_messages(output)][-_NEAR_THE_END:] or [line.strip() for line in output.strip().splitlines()[-1:]]
    last = " | ".join(lines[-_MOST_LINES:])
    error = next((line for line in reversed(lines) if _AN_ERROR.match(line)), "")[: _LONGEST // 2]
    lead = "" if error in last[-_LONGEST:] else f"{error}... | "
    room = _LONGEST - len(lead)
    # The dots touch the cut, which is how a secret that was cut is known and masked.
    return lead + (f"...{last[-room:]}" if len(last) > room else last)


def _messages(output: str) -> Iterator[str]:
    """Node, Java and .NET print an error's message before its stack, and Node then lists its fields in braces."""
    in_fields = False
    for line in output.splitlines():
        in_fields = in_fields and line.startswith((" ", "}"))
        if _OF_A_STACK.match(line):
            in_fields = in_fields or line.endswith("{")
        elif line.strip() and (not in_fields or _AN_ERROR.match(line.strip())):
            yield line.strip()
        in_fields = in_fields and line != "}"
