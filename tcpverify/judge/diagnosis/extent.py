"""The situations that an unexplained cause spoils every time.

One fault that fits no rule keeps any other in the same answers from being named, and takes it in. These situations go
into its key, so that accepting the first does not accept a wrong prize or ending that comes later. Only chosen
cases serve: dealt rounds meet the exceptions in some runs and not in others, and the key would waver.
"""

from collections.abc import Iterator

import numpy as np

from tcpverify.evidence.observations import Settlements
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import FOLD, LOSE, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game

_ENDINGS = {"unqualified": UNQUALIFIED, "loss": (LOSE,), "tie": (TIE,), "win": (WIN,), "fold": (FOLD,)}
_LEAST_ROWS = 4


def always_spoiled(spec: Spec, game: Game, seen: Settlements, own: Array, wrong: Array) -> Iterator[str]:
    """`own` marks the cause's rows, and `wrong` those of any cause."""
    counted = seen.answered & (own | ~wrong)
    for name, rows in _situations(spec, Situations(seen, game)):
        spoiled = own[rows & counted]
        if len(spoiled) >= _LEAST_ROWS and spoiled.all():
            yield f"every {name}"


def _situations(spec: Spec, cases: Situations) -> Iterator[tuple[str, Array]]:
    folded, deals = cases.seen.folded, cases.seen.deals
    yield from ((name, cases.ends(*endings)) for name, endings in _ENDINGS.items())
    for line in spec.pays:
        grading, held, staked = LINES[line].grading, cases.game.categories(line, deals), cases.staked(line)
        paid_as = np.array([grading.paid_as(each, spec.pays[line]) for each in grading.categories])
        for prize in spec.pays[line]:
            yield f"{line} {prize}", staked & ~folded & (paid_as == prize).take(held)
        yield f"{line} folded", staked & folded & np.isin(paid_as, list(spec.pays[line])).take(held)
