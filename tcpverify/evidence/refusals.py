"""Classes of bets that an engine may refuse as a whole, each with the declaration or spec key that would say so."""

from functools import cache
from typing import NamedTuple

from tcpverify.game.wagers import label

FEWEST_REFUSED = 8  # cases, for a habit to be told from a fault on some cards


class BetClass(NamedTuple):
    words: str
    hint: str

    def refused(self, error: str = "") -> str:
        return f"The engine refuses {self.words}{f' ({error})' * bool(error)}. Hint: {self.hint}."


NO_ANTE = BetClass("a side bet with no Ante", "if its rules ask for one, set `rules.side_bets_need_ante` in the spec")


@cache
def without_an_ante(wager: str) -> BetClass:
    hint = f'if its rules ask for one, set `needs = "ante"` or "ante_or_pair_plus" under [wagers.{wager}] in the spec'
    return BetClass(f"{label(wager)} with no Ante", hint)


def any_bet_on(wager: str) -> BetClass:
    return BetClass(f"any bet on {label(wager)}", f"if it has no such wager, leave {wager} out of `wagers`")


@cache
def unequal(wager: str) -> BetClass:
    hint = f'if its rules tie the two, set `equals = "ante"` under [wagers.{wager}] in the spec'
    return BetClass(f"a {label(wager)} stake that differs from the Ante", hint)


def of_stakes(words: str) -> BetClass:
    return BetClass(
        words, "declare the engine's `stakes`, and give the spec any printed limits, in [limits] or [wagers.NAME]"
    )
