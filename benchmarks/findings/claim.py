"""What a named cause claims, and the test of it against a game."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from benchmarks.findings.cards import Cards
from benchmarks.findings.cases import Answer, Case, answer, fresh_cases, value
from benchmarks.findings.game import Change, Game, House
from benchmarks.findings.generator import Engine

Fields = tuple[str, ...]
PLAIN = Game(House())  # for how the spec reads hands, which no house changes
_SUMS = ("showdown", "wallet")
OF_THE_ORDER = ("comparison", "ante", "play")


class Claim(NamedTuple):
    change: Change  # makes the spec's game into the one that the sentence describes
    scope: Callable[[Case], Fields]  # the parts of a case's answer that it speaks of
    unplaced: Callable[[Cards], bool] | None = None  # hands given a category, but no place within it
    settable: bool = False  # a spec could say it


class Said:
    """The game that some claims describe together."""

    def __init__(self, house: House, claims: Sequence[Claim]) -> None:
        self._unplaced = [claim.unplaced for claim in claims if claim.unplaced]
        self.game = Game(house, [claim.change for claim in claims])
        for test in self._unplaced:
            self.game.rules.mark(test)

    def leaves_open(self, case: Case) -> bool:
        """Whether the words do not tell which hand is the better."""
        if not self._unplaced or not (case.op == "compare" or case.decision == "play"):
            return False
        one, other = self.game.hand(case.player), self.game.hand(case.dealer)
        return one.category == other.category and not (one.marks | other.marks).isdisjoint(self._unplaced)

    def misses(self, case: Case, given: Answer, fields: Fields) -> bool:
        """Whether it predicts any of these parts of an answer wrongly."""
        said = answer(self.game, case)
        if said == given:
            return False
        skipped = (*OF_THE_ORDER, "showdown", "net") if self.leaves_open(case) else ()
        return any(value(said, field) != value(given, field) for field in fields if field not in skipped)


def spoken_of(claim: Claim, case: Case, given: Answer) -> Fields:
    return tuple(field for field in claim.scope(case) if field in given or ("net" in given and field in _SUMS))


def refutation(engine: Engine, game: Game, right: Game, said: Said, claim: Claim, ops: Sequence[str]) -> str | None:
    """Why the claim is false of a game, if it is.

    Where only a wallet shows, it stands if it is true of the hidden lines, or if it predicts the wallet.
    """
    by_lines, by_wallet, departs = None, None, False
    for case in fresh_cases(engine, [game, right, said.game]):
        if case.op not in ops or not (fields := spoken_of(claim, case, given := answer(game, case))):
            continue
        if not departs and given != (due := answer(right, case)):
            departs = answer(said.game, case) != due or said.leaves_open(case)
        hidden = engine.wallet_only and case.op == "settle"
        if not by_lines and said.misses(case, given, fields):
            by_lines = _contrast(case, given, said, fields)
        if not by_wallet and said.misses(case, given, ("net",) if hidden else fields):
            by_wallet = _contrast(case, given, said, ("net",) if hidden else fields)
        if by_lines and by_wallet:
            return by_wallet
    return None if departs else "nothing that it speaks of departs from the rules"


def _contrast(case: Case, given: Answer, said: Said, fields: Fields) -> str:
    found, claimed = ({field: value(each, field) for field in fields} for each in (given, answer(said.game, case)))
    return f"{case} gives {found}, not {claimed}"
