"""Reads a finding that names a cause, and finds the part of the engine that it is true of."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.findings.claim import Claim, Said, refutation
from benchmarks.findings.hand_claims import HAND_SENTENCES
from benchmarks.findings.pay_claims import PAY_SENTENCES
from benchmarks.findings.subject import Some, Subject
from benchmarks.findings.words import Table, Untrue, items, sentences

OPS = ("classify", "compare", "qualifies", "settle")


class Limit(NamedTuple):
    holds: Sequence[str] = OPS
    fails: Sequence[str] = ()


class Cause(NamedTuple):
    claims: list[Claim]
    limit: Limit


def _ops(names: str) -> list[str]:
    return [name.strip("`").replace("rounds", "settle") for name in items(names)]


CAUSES = Table[Claim](HAND_SENTENCES | PAY_SENTENCES)
_PARTS = Table[Claim | Limit | None](
    {
        "this holds for <any>, but not for every answer of <any>": lambda holds, fails: Limit(_ops(holds), _ops(fails)),
        "the cases seen do not show whether it goes further": lambda: None,
        "<any>": CAUSES.read,
    }
)


def read_cause(text: str) -> Cause:
    parts = [*map(_PARTS.read, sentences(text))]
    limit = next((part for part in parts if isinstance(part, Limit)), Limit())
    return Cause([part for part in parts if isinstance(part, Claim)], limit)


def holding_part(subject: Subject, claim: Claim, together: Sequence[Sequence[Claim]], ops: Sequence[str] = OPS) -> Some:
    """The fewest departures of which the claim is true, by itself or with one of the sets that it was made in."""
    whys = []
    for claims in dict.fromkeys(map(tuple, together)):
        said = Said(subject.reading, claims)
        for some, game in subject.parts.items():
            if (why := refutation(subject.engine, game, subject.right, said, claim, ops)) is None:
                return some
            whys.append(why)
    raise Untrue(whys[-1])  # that of the whole engine, beside all that was said of it
