"""A jurisdiction, as its file states it and a result stores it."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from tcpverify.game.figures import listed, share_of

# How well a clause's text is known: from itself, an unofficial copy, the regulator's other pages, or others' summaries.
ReadFrom = Literal["original", "copy", "regulator", "summary"]
_Floor = Annotated[str, Meta(pattern=r"\A[0-9]{1,3}(\.[0-9]{1,12})?%\Z")]
_Confidence = Annotated[str, Meta(pattern=r"\A[5-9][0-9](\.[0-9]{1,12})?%\Z")]


class Clause(Struct, frozen=True, kw_only=True):
    """One clause of a standard."""

    cite: str  # its number or name
    asks: str  # what it asks, in a sentence
    read_from: ReadFrom  # how well its text is known
    checks: tuple[str, ...] = ()  # the ids and groups of checks that it rests on; none if no audit can show it
    can_only_fail: bool = False  # the checks can disprove it, but never show it


class Jurisdiction(Struct, frozen=True, kw_only=True):
    """A jurisdiction, stored whole so that the report can be drawn again without its file."""

    code: str  # its code; for a lab's own file, the file's name without the ending
    name: str  # as the report shows it
    source: str = ""  # what `--jurisdiction` takes: the code, or the path of a lab's own file
    sha256: str = ""  # only of a lab's own file
    minimum_return: _Floor | None = None  # the floor for every wager, on the initial basis
    confidence: _Confidence | None = None  # the level at which the tests of the cards are stated
    clauses: tuple[Clause, ...] = ()  # those that the report lists


def floor_in_force(of_the_spec: str | None, jurisdictions: Sequence[Jurisdiction]) -> tuple[str, str] | None:
    """The highest floor and whose it is. Nobody is named where only the spec has one."""
    floors = [(each.minimum_return, each.name) for each in jurisdictions if each.minimum_return]
    floors += [(of_the_spec, "the spec" * bool(floors))] if of_the_spec else []
    if not floors:
        return None
    highest = max((printed for printed, _ in floors), key=share_of)
    return highest, listed([whose for printed, whose in floors if share_of(printed) == share_of(highest)])
