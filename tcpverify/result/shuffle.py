"""The statistics behind the shuffle checks."""

from msgspec import Struct


class Statistic(Struct, kw_only=True):
    """One test of one sample."""

    check: str  # the id of the check that it belongs to
    name: str
    source: str  # where the cards came from, such as `shuffle`, `rounds` or `table`
    law: str  # its distribution under a fair shuffle
    value: float
    p: float
    adjusted_p: float  # the same after Holm's adjustment over the whole attempt
    detail: str = ""  # what is off, in plain words
    outright: bool = False  # it fails with no retest, whatever its p-value
    too_rare: bool = False  # it counts a prize, and would raise no alarm even if that never came
    names_the_cause: bool = False  # its detail says what is wrong with the shuffle, and not only what is off


class Attempt(Struct, kw_only=True):
    """One sample, whose tests are judged as one family."""

    samples: dict[str, int]  # the number of decks or deals, by source
    threshold: float  # an adjusted p-value below this raises an alarm
    alarm: bool  # some test raised one
    statistics: list[Statistic]


class Sensitivity(Struct, kw_only=True):
    """The smallest faults that would have raised an alarm in the first sample, with chance `power`."""

    source: str  # where the cards came from
    sample: int  # the number of decks or deals
    tests: int  # the size of the family
    power: float  # the chance of an alarm
    position_bias: float  # root mean square error in a card's chance of a position, as a share of that chance
    win_rate_shift: float | None  # a shift in the chance of outranking the dealer; null if that was not tested
    seed_bits: int | None  # the longest seed that would show if drawn at random for each whole deck


class Residuals(Struct, kw_only=True):
    """How far each count of card by position in the first sample is from chance, in standard deviations."""

    source: str  # where the cards came from
    positions: list[str]  # `1`, `2` and so on; or `player` and `dealer`
    values: list[list[float]]  # by position, then by card in the order 2c 2d 2h 2s 3c ... As


class ShuffleEvidence(Struct, kw_only=True):
    """The statistics behind the tests of the cards."""

    attempts: list[Attempt]  # the first sample, and then any retest
    decision_rule: str  # how they decide, in words
    false_alarm_rate: float  # the stated chance that the rule fails a fair shuffle
    sensitivity: list[Sensitivity] = []
    residuals: list[Residuals] = []
    limits: list[str] = []  # what these tests cannot show
