"""The tests of the cards, taken together, at a jurisdiction's level of confidence."""

from tcpverify.game.figures import percent, share_of
from tcpverify.result.model import Result
from tcpverify.result.shuffle import Attempt
from tcpverify.stats.decision import LEAST_SAMPLE, is_alarm


def rejects(first: Attempt, confidence: str) -> bool:
    """Whether the tests of a sample reject a fair shuffle."""
    level = float(1 - share_of(confidence))
    return any(is_alarm(each, level) for each in first.statistics)


def rejected(result: Result, confidence: str) -> bool | None:
    """None if too few cards were tested to say that they were not.

    The first sample decides. A retest is drawn only after an alarm, so to let it clear one would be to try until the
    cards pass, at a level other than the one stated.
    """
    if not (result.shuffle and result.shuffle.attempts and (first := result.shuffle.attempts[0]).statistics):
        return None
    if rejects(first, confidence):
        return True
    return False if max(first.samples.values(), default=0) >= LEAST_SAMPLE else None


def chance_of_rejection(confidence: str) -> str:
    """The most often that a fair game is rejected: '1 time in 20'."""
    level = 1 - share_of(confidence)
    if level.numerator == 1:
        return f"1 time in {level.denominator:,}"
    return f"{percent(level, len(confidence.removesuffix('%').partition('.')[2]))} of the time"
