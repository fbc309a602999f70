"""What a sentence speaks of. A scope gives each row the marks, as in `compare`, of the answers that it claims."""

from collections.abc import Callable, Sequence

import numpy as np

from tcpverify.game.wagers import PRIZE_LINES, RANKING
from tcpverify.judge.compare import HAND, ORDER, QUALIFYING, SUM, marks_of
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array

Where = Callable[[Situations], Array]  # marks some rows
Scope = Callable[[Situations], Array]


def marking(marks: int, where: Where = Situations.every) -> Scope:
    return lambda cases: where(cases) * np.uint32(marks)


def of_lines(lines: Sequence[str], where: Where = Situations.every) -> Scope:
    """What these lines pay, on the rows that stake them."""

    def scope(cases: Situations) -> Array:
        staked = np.bitwise_or.reduce([cases.staked(line) * np.uint32(marks_of([line])) for line in lines])
        return np.asarray(staked * where(cases))

    return scope


def of_the_wallet(line: str) -> Scope:
    return marking(SUM, lambda cases: cases.staked(line))


def of_meetings(meet: Callable[[Array, Array], Array]) -> Scope:
    """Which hand is the better, where their two categories meet this test either way round."""

    def where(cases: Situations) -> Array:
        return np.asarray(meet(cases.category, cases.dealer_category) | meet(cases.dealer_category, cases.category))

    return marking(ORDER, where)


def of_hands(kinds: Array, *, among_their_like: bool) -> Scope:
    """All that follows from the category of the kinds marked; and their place within it, if that is claimed too."""
    prizes = of_lines([name for name, line in PRIZE_LINES.items() if line.grading is RANKING])

    def scope(cases: Situations) -> Array:
        mine, theirs = kinds.take(cases.seen.deals.player_kind), kinds.take(cases.seen.deals.dealer_kind)
        placed = (mine | theirs) & (among_their_like | ~cases.same_category)
        held = (prizes(cases) | np.uint32(HAND)) * mine
        return np.asarray(held | placed * np.uint32(ORDER) | theirs * np.uint32(QUALIFYING))

    return scope
