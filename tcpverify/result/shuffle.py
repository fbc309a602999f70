"""The statistics behind the shuffle checks."""

from msgspec import Struct


class Statistic(Struct, kw_only=True):
    check: str  # the id of the check that it belongs to
    name: str
    source: str  # "shuffle" or "rounds": where the cards came from
    law: str  # its distribution under a fair shuffle
    value: float
    p: float
    adjusted_p: float  # Holm, over the whole attempt
    detail: str = ""  # what is off, in plain words
    outright: bool = False  # it fails with no retest, whatever its p-value


class Attempt(Struct, kw_only=True):
    samples: dict[str, int]  # decks or deals, by source
    threshold: float
    alarm: bool
    statistics: list[Statistic]


class ShuffleEvidence(Struct, kw_only=True):
    attempts: list[Attempt]
    decision_rule: str
    false_alarm_rate: float
