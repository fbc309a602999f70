"""What a file's reader needs to know of the names of columns."""

import re
from collections.abc import Iterable, Sequence

from tcpverify.game.errors import InputError
from tcpverify.game.wagers import WAGERS
from tcpverify.sources.logs.rounds.columns import EXTRAS, MARKS, is_known, is_mark, plain, role_of
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.remarks import holds_cards


class NoRounds(InputError):
    """A file holds neither a header nor cards. Beside others in an archive or a workbook, it is passed over."""


def no_rounds_in(file: str, start: str) -> InputError:
    """For JSON that begins with this text, and has no keys that are known."""
    kind = InputError if holds_cards(re.findall(r'"([^"]*)"', start[:20_000])) else NoRounds
    return kind(
        f"Cannot read {file}: it is JSON, but none of its objects has the keys of a round. "
        "Name them with --column ROLE=NAME."
    )


class Headings:
    def __init__(self, options: LogOptions) -> None:
        self._given = {plain(name): (role, name) for role, name in options.columns if name and role not in EXTRAS}

    def knows(self, name: str) -> bool:
        return is_known(name) or plain(name) in self._given

    def score(self, names: Iterable[str]) -> int:
        """Returns how much some cells look like a header. Two is enough."""
        return sum(map(self.knows, set(names)))

    def with_promised(self, names: Sequence[str]) -> list[str]:
        """Adds the columns that are named but first come further down. Any other that is absent is likelier a slip."""
        present, rare = set(map(plain, names)), {*WAGERS, *MARKS, "play", "ante_bonus"}
        absent = [(role, name) for key, (role, name) in self._given.items() if key not in present]
        return [*names, *(name for role, name in absent if role in rare and _matters(name))] if names else []

    def refuse_late(self, file: str, names: Iterable[str], line: int) -> None:
        """Stops at a column that was not among the first, if rows would be misread without it."""
        for name in filter(_matters, names):
            raise InputError(
                f"Cannot read {file}: the column {name[:40]!r} is first met on line {line:,} or soon after. "
                f"Name it with --column {role_of(name) or is_mark(name) or 'ROLE'}={name[:40]}."
            )


def _matters(name: str) -> bool:
    return is_known(name) or bool(is_mark(name)) or name.startswith("bets.")
