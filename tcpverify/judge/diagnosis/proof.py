"""Decides which suspects of a fitted theory may be named.

One is named only if the theory predicts every answer in its scope, if no rule that contradicts it there fits as well,
and if a case shows it by itself.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Observations, Settlements, Source
from tcpverify.evidence.table import ENVY
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, lines_of
from tcpverify.judge.compare import ORDER, QUALIFYING, SUM, marks_of, wrong
from tcpverify.judge.diagnosis.fit import a_few, fit
from tcpverify.judge.diagnosis.implied import contradicted
from tcpverify.judge.diagnosis.line_up import LineUp
from tcpverify.judge.diagnosis.telling import Telling
from tcpverify.judge.diagnosis.theory import Suspect, game_of, game_with
from tcpverify.judge.diagnosis.traits import shared_traits
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import HAND_COUNT, Array

_LEAST_TO_SORT = 3  # different deals; fewer wrong ones fit some rule by chance
_LEAST_TO_NAME = 8  # a fault that strikes every second deal spares none of so many once in 256 times
_LEAST_BESIDE_OTHERS = 12  # where as many are unexplained, fewer may be a corner of that fault
_MOST_RIVALS = 24
_MOST_FITS = 2  # a near miss that is taken first may keep the true rules from being tried
_MOST_COMPARED = 30_000  # rows
_DENSE, _WIDER = 0.25, 3  # of the cases described, the share that is wrong; and how much a corner may widen them


class Theory:
    """Some suspects, held against one source's answers."""

    def __init__(self, spec: Spec, seen: Observations, suspects: Sequence[Suspect]) -> None:
        self.spec, self.seen, self.suspects = spec, seen, list(suspects)
        self.game = game_with(spec, suspects)

    @cached_property
    def left(self) -> Array:
        """The marks that it does not explain."""
        return wrong(self.seen, self.game)

    @cached_property
    def _misses(self) -> tuple[Situations, Array, Array]:
        """The rows that it gets wrong, with what they speak against, and what they may hide."""
        rows = np.flatnonzero(self.seen.by_round(self.left > 0) if isinstance(self.seen, Settlements) else self.left)
        missed = self.seen[rows]
        against = contradicted(missed, self.game, self.left[rows])
        alone = isinstance(missed, Settlements) and ~missed.itemised & ~missed.folded & (missed.deals.wager_set == 1)
        return Situations(missed, self.game), against, (alone & (against & SUM > 0)) * np.uint32(ORDER | QUALIFYING)

    def replacing(self, suspect: Suspect, *others: Suspect) -> "Theory":
        suspects = [each for old in self.suspects for each in (others if old is suspect else [old])]
        return Theory(self.spec, self.seen, suspects)

    def refutes(self, suspect: Suspect, *, surely: bool = False) -> bool:
        """Whether some answer that it speaks of is not the one predicted. A wrong total may only hide the ending."""
        unmended = [other for other in self.suspects if not other.may_mend(suspect)]
        theory = self if len(unmended) == len(self.suspects) else Theory(self.spec, self.seen, unmended)
        cases, against, hidden = theory._misses
        if not surely:
            against = against | hidden
        elif isinstance(missed := cases.seen, Settlements):  # a total that is wrong anyway may be another fault's
            against = against * (missed.itemised | (wrong(missed, game_of(self.spec)) == 0))
        scope = suspect.scope(cases)
        return bool((scope & against)[~_put_down_to_another_wager(cases.seen, scope)].any())


def _put_down_to_another_wager(missed: Observations, scope: Array) -> Array:
    """Marks the wrong totals that hold a wager which goes wrong by itself, outside this scope."""
    excused = np.zeros(len(missed), bool)
    if not isinstance(missed, Settlements) or missed.opens_round is not None:
        return excused
    placed, ante = missed.deals.wager_set, 1
    for bit, wager in enumerate(WAGERS):
        own = marks_of(lines_of(wager)) | SUM | (ORDER | QUALIFYING) * (wager == "ante")
        alone = (placed == 1 << bit) | (placed == 1 << bit | ante) & (ante not in placed)
        if (alone & (scope == 0)).any():
            excused |= (placed & 1 << bit > 0) & (scope & own == 0)
    return np.asarray(excused & ~missed.itemised)


def showing(spec: Spec, seen: Observations, marks: Array, suspects: Sequence[Suspect]) -> Array:
    """Marks the rows with a wrong answer, by `marks`, that these suspects predict with no other's help."""
    return np.asarray(marks & ~wrong(seen, game_with(spec, suspects)) > 0)


@dataclass
class Proof:
    theory: Theory
    unproved: list[Suspect] = field(default_factory=list)  # they sort the rows, but are not named
    ambiguous: list[Suspect] = field(default_factory=list)  # those of them that a rival under another check fits too
    narrowed: list[Suspect] = field(default_factory=list)  # a wider rule fits too
    open_cases: list[Observations] = field(default_factory=list)  # their answers would tell rivals apart

    @property
    def named(self) -> list[Suspect]:
        return [suspect for suspect in self.theory.suspects if suspect not in self.unproved]


def prove(
    spec: Spec, seen: Observations, marks: Array, betting: Betting, known: Sequence[Suspect], *, may_guess: bool
) -> Proof:
    """The theory of one source's rows, with `marks` as under the spec. `known` suspects were judged elsewhere."""
    line_up = LineUp(spec, seen)
    for _ in range(_MOST_FITS):
        refuted = len(line_up.refuted)
        theory = _fitted(line_up, marks, known, may_guess=may_guess)
        while failing := next((s for s in theory.suspects if s not in known and _fails(theory, s, marks)), None):
            line_up.refuted.add(failing.sentence)
            narrower = (other for other in _rivals(line_up, theory, failing) if not _fails(*other, marks))
            theory = next(narrower, (theory.replacing(failing),))[0]
        if len(line_up.refuted) == refuted or not theory.left.any():
            break
    proof = Proof(theory)
    for suspect in theory.suspects:
        if suspect not in known:
            _contest(proof, line_up, suspect, marks, betting)
    return proof


def _fitted(line_up: LineUp, marks: Array, known: Sequence[Suspect], *, may_guess: bool) -> Theory:
    """Another order of hands, with pay tables to match, looks like categories that are taken for each other."""

    def fitted() -> Theory:
        return Theory(line_up.spec, line_up.seen, fit(line_up, marks, known, may_guess=may_guess))

    first = fitted()
    recast = {each.recasts for each in first.suspects if each.recasts and each not in known}
    exchanged = any(each[::-1] in recast for each in recast)
    if not (recast and line_up.seen.source is not Source.CLASSIFY and (exchanged or first.left.any())):
        return first
    line_up.recasting = False
    other = fitted()
    line_up.recasting = bool((other.left & ~first.left if exchanged else other.left).any())
    return first if line_up.recasting else other


def _deals_explained(theory: Theory, suspect: Suspect, marks: Array) -> int:
    deals = theory.seen.deals[np.flatnonzero(marks & theory.replacing(suspect).left & ~theory.left)]
    return len(np.unique(deals.player.astype(np.int64) * HAND_COUNT + deals.dealer))


def _fails(theory: Theory, suspect: Suspect, marks: Array) -> bool:
    """Whether it is refuted, or rests on too little. One that explains nothing only hides another's mistakes."""
    if theory.refutes(suspect):
        return True
    others = np.count_nonzero(theory.left) >= _LEAST_BESIDE_OTHERS
    least = 1 if theory.seen.source.chosen else _LEAST_BESIDE_OTHERS if others else _LEAST_TO_SORT
    return _deals_explained(theory, suspect, marks) < least or _is_a_corner(theory, suspect, marks)


def _is_a_corner(theory: Theory, suspect: Suspect, marks: Array) -> bool:
    """Whether what it explains looks like part of a fault that is left: one description fits both, and closely."""
    seen, left = theory.seen, theory.left & marks
    own = marks & theory.replacing(suspect).left & ~theory.left
    if seen.source is Source.SEATS or not np.bitwise_or.reduce(own) & np.bitwise_or.reduce(left):
        return False
    thinned = np.flatnonzero(np.random.default_rng(0).random(len(seen)) < _MOST_COMPARED / len(seen))
    seen, rest, both = seen[thinned], np.flatnonzero(left[thinned]), np.flatnonzero((left | own)[thinned])
    if len(rest) in (0, len(both)):
        return False
    cases = Situations(seen, game_of(theory.spec))
    traits, matching = shared_traits(cases, both, seen.answered)
    if not traits or len(both) < _DENSE * (alike := np.count_nonzero(matching)):
        return False
    return bool(alike <= _WIDER * np.count_nonzero(shared_traits(cases, rest, seen.answered)[1]))


def _rivals(line_up: LineUp, theory: Theory, suspect: Suspect) -> Iterator[tuple[Theory, Suspect]]:
    """Each other suspect that predicts all that this one does, and the theory with it in this one's place."""
    without, seen, found = theory.replacing(suspect), theory.seen, 0
    if seen.source is Source.SEATS:
        return
    explained = without.left & ~theory.left
    rows = line_up.sample(without.game, explained)
    sample = seen[rows]
    for other in line_up.against(without.game, explained, rows):
        if other.sentence == suspect.sentence or other in theory.suspects:
            continue
        rival = theory.replacing(suspect, other)
        if (wrong(sample, rival.game) & ~theory.left[rows]).any():
            continue
        if len(missed := np.flatnonzero(rival.left & ~theory.left)):
            sample = seen[rows := np.r_[rows, a_few(missed)]]
            continue
        yield rival, other
        if (found := found + 1) == _MOST_RIVALS:
            return


def _contest(proof: Proof, line_up: LineUp, suspect: Suspect, marks: Array, betting: Betting) -> None:
    """Names the first rule that is true whichever of the rivals holds; or none."""
    first = proof.theory
    fitting = [(first, suspect), *_rivals(line_up, first, suspect)]
    for theory, rule in fitting:
        telling = Telling(theory.seen, betting, theory.game)
        apart = [telling.apart(other.game) for other, _ in fitting if other is not theory]
        if theory is first:
            proof.open_cases += [cases for cases, _ in apart if len(cases)]
        if any((rule.scope(Situations(cases, theory.game)) & differs).any() for cases, differs in apart if len(cases)):
            continue
        if theory is not first and _fails(theory, rule, marks):
            continue
        proof.theory = theory
        proof.narrowed += [rule] * any(len(cases) for cases, _ in apart)
        # Rounds with envy are stacked to show each case, and are few. They will do if nothing else goes wrong.
        made_for_it = theory.seen.source.chosen or (rule.check == ENVY and not theory.left.any())
        thin = not made_for_it and _deals_explained(theory, rule, marks) < _LEAST_TO_NAME
        kin = (each for each in theory.suspects if each.cause == rule.cause)
        basis = [each for each in kin if each is rule or each.misread is not None or rule.follows_its_cause]
        if thin or not showing(theory.spec, theory.seen, marks & theory.replacing(rule).left, basis).any():
            proof.unproved.append(rule)
        return
    proof.unproved.append(suspect)
    proof.ambiguous += [suspect] * any(rule.check != suspect.check for _, rule in fitting)
