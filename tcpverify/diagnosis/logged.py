"""The causes of the mis-paid rounds in a log."""

from collections.abc import Iterator

import numpy as np

from tcpverify.diagnosis.fit import fit
from tcpverify.diagnosis.residue import GROUPS, residues
from tcpverify.diagnosis.theory import game_with
from tcpverify.evidence.answers import ANSWERED, NET, Answer
from tcpverify.evidence.cases import Cases, Run
from tcpverify.game.spec import Spec
from tcpverify.game.terms import Terms
from tcpverify.oracle.hands import Array
from tcpverify.oracle.ranking import THREE_OF_A_KIND
from tcpverify.oracle.settle import TIE, Game
from tcpverify.sources.logs.hands import LoggedHands

_KEPT = 30_000  # of wrong rows, of right ones, and of rare right ones
_LEAST_FOR_A_RULE = 3  # fewer wrong rounds fit some rule by chance
_ALIKE = "The Ante and Pair Plus stakes are equal in these rounds, so a total cannot show which was at fault."
_SPLIT = "The total is right, but it is divided wrongly between the wagers."

Rows = tuple[Array, Array, Array, Array, Array]  # player, dealer, stakes, folded, net


def _rows(hands: LoggedHands, rows: Array) -> Rows:
    return hands.player[rows], hands.dealer[rows], hands.stakes[rows], hands.folded[rows], hands.net[rows]


def _as_cases(player: Array, dealer: Array, stakes: Array, folded: Array, net: Array) -> Cases:
    bets, term = np.unique(np.column_stack([stakes, folded]), axis=0, return_inverse=True)
    terms = [Terms(a, b, c, d, ("fold" if fold else "play") if a else None) for a, b, c, d, fold in bets.tolist()]
    nets, code = np.unique(net, return_inverse=True)
    answers = [Answer(ANSWERED, (*[0] * NET, each), has_net=True) for each in nets.tolist()]
    # Beside a side bet in a simple ratio to it, a wrong prize can look like another ending of the Ante.
    clear = (stakes[:, 1:] * 2 % np.maximum(stakes[:, :1], 1) > 0) | (stakes[:, 1:] == 0)
    run = np.where(clear.all(axis=1), Run.RANDOM, Run.DEALT)
    return Cases("rounds", player, dealer, run, term.ravel(), code, terms, answers)


class LogSample:
    """Enough of a log to fit rules to: wrong rounds, and right ones that a rule must not contradict."""

    def __init__(self) -> None:
        self._blocks: list[Rows] = []
        self._room = [_KEPT] * 3

    def add(self, hands: LoggedHands, game: Game, settled: Array, wrong: Array) -> None:
        kinds = [wrong, settled & ~wrong]
        if self._room[2]:
            rare = (game.categories("pair_plus", hands.deals) >= THREE_OF_A_KIND) | (game.endings(hands.deals) == TIE)
            kinds.append(kinds[1] & rare)
        for number, among in enumerate(kinds):
            if self._room[number] and len(rows := np.flatnonzero(among)[: self._room[number]]):
                self._room[number] -= len(rows)
                self._blocks.append(_rows(hands, rows))

    def causes(self, spec: Spec) -> "LogCauses":
        return LogCauses(spec, _as_cases(*(np.concatenate(column) for column in zip(*self._blocks, strict=True))))


class LogCauses:
    def __init__(self, spec: Spec, sample: Cases) -> None:
        self._right = Game.of(spec)
        wrong = sample.wrong(self._right)
        theory = fit(spec, sample, wrong) if np.count_nonzero(wrong) >= _LEAST_FOR_A_RULE else []
        left = np.count_nonzero(sample.wrong(game_with(spec, theory))) if theory else 0

        def without(cause: str) -> Game:
            return game_with(spec, [suspect for suspect in theory if suspect.cause != cause])

        thin = {s.cause for s in theory if np.count_nonzero(sample.wrong(without(s.cause))) - left < _LEAST_FOR_A_RULE}
        theory = [suspect for suspect in theory if suspect.cause not in thin]
        self._game = game_with(spec, theory)
        stakes = sample.deals.stakes[wrong > 0]
        alike = (stakes[:, 0] == stakes[:, 1]).all()

        def sentence(cause: str) -> str:
            words = " ".join(dict.fromkeys(s.sentence for s in theory if s.cause == cause))
            return f"{words} {_ALIKE}" if alike and words.startswith(("Pair Plus", "Ante Bonus")) else words

        self._without = {
            sentence(cause): without(cause) for cause in dict.fromkeys(suspect.cause for suspect in theory)
        }

    def sort(self, hands: LoggedHands, rows: Array) -> Iterator[tuple[str, Array]]:
        """Each wrong row once, under the sentence of its cause; under the first, where two meet."""
        cases = _as_cases(*_rows(hands, rows))
        wrong, left = cases.wrong(self._right), cases.wrong(self._game)
        yield _SPLIT, rows[wrong == 0]
        explained = (wrong > 0) & (left == 0)
        for sentence, game in self._without.items():
            mine = explained & (cases.wrong(game) > 0)
            explained &= ~mine
            yield sentence, rows[mine]
        if explained.any():  # two causes that would each give the same amount
            yield next(iter(self._without)), rows[explained]
        rest = np.flatnonzero(wrong & left)
        for group, among, _ in residues(cases[rest], self._game, left[rest]):
            yield f"{GROUPS[group][1]}.", rows[rest[among]]
