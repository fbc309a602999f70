"""Finds the few departures from the rules that account for one source's wrong answers.

The search is greedy, and keeps a theory only if the answers that were right stay right under it. It only proposes:
`proof` decides what may be said.
"""

from collections.abc import Sequence

import numpy as np

from tcpverify.evidence.observations import Observations, Source
from tcpverify.judge.compare import HAND, SHOWDOWN, SUM, wrong
from tcpverify.judge.diagnosis.line_up import LineUp
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game

_MOST_SUSPECTS = 24
_MOST_ON_TRUST = 7  # if more suspects still leave most of the faults, they only fit corners of nonsense
_MOST_DETOURS = 2  # steps that spoil right answers, taken in case a later step mends them
_FINALISTS = 4  # tried on every case, after all are tried on a sample
_HEATS = 3
_CHANCE_AGREEMENT = 1000  # one right answer in so many explained may be two faults cancelling
_KNOWN_AGREEMENT = 4  # the same, for suspects that another source has proved
_FEW_ROWS = 60

_Marks = tuple[Array, Array]  # under the spec, and under the theory so far


def fit(line_up: LineUp, marks: Array, known: Sequence[Suspect], *, may_guess: bool) -> list[Suspect]:
    """The theory of the rows, whose `marks` are as under the spec. `known` suspects and envy need no guess."""
    spec, seen = line_up.spec, line_up.seen
    theory, game, detours = list(known), game_with(spec, known), 0
    left = wrong(seen, game) if known else marks
    if _count(left & ~marks) * _KNOWN_AGREEMENT > _count(marks & ~left) and not _is_sound(
        seen, game, theory, marks, left
    ):
        theory, left = [], marks
    marks = marks | left  # what those spoil is not held against the suspects that follow
    kept = theory
    while left.any() and len(theory) < _MOST_SUSPECTS and detours <= _MOST_DETOURS:
        game = game_with(spec, theory)
        rows = line_up.sample(game, left)
        suspects = [*known, *line_up.of_envy(game), *(line_up.against(game, left, rows) if may_guess else ())]
        suspects = [suspect for suspect in suspects if suspect.sentence not in line_up.refuted]
        if (step := _best_step(line_up, theory, suspects, (marks, left), rows)) is None:
            break
        suspect, left, sound = step
        theory = [*theory, suspect]
        kept, detours = (theory, 0) if sound else (kept, detours + 1)
        if len(theory) - len(known) > _MOST_ON_TRUST and 2 * _count(left) > _count(marks):
            return _without_the_needless(line_up, [each for each in kept if each in known])
    return _without_the_needless(line_up, kept)


def misread_rows(seen: Observations, game: Game, theory: Sequence[Suspect]) -> Array:
    """Marks the rows in which a hand meets one of its own category, where the theory only guesses its place."""
    kinds = [suspect.misread for suspect in theory if suspect.misread is not None]
    if not kinds or seen.source in (Source.CLASSIFY, Source.QUALIFIES):
        return np.zeros(len(seen), bool)
    cases = Situations(seen, game)
    return np.asarray(cases.holding(np.any(kinds, axis=0)) & cases.same_category)


def a_few(rows: Array) -> Array:
    return rows[:: len(rows) // _FEW_ROWS + 1]


def _count(marks: Array) -> int:
    return int(np.bitwise_count(marks).sum())


def _is_sound(seen: Observations, game: Game, theory: Sequence[Suspect], marks: Array, left: Array) -> bool:
    """Whether the answers that the rules allow stay right under the theory, which leaves the marks `left`."""
    spoiled = left & ~marks
    if spoiled.any():
        showdown = (seen.deals.stake("ante") > 0) * np.uint32(SHOWDOWN | SUM) | np.uint32(HAND)
        spoiled &= ~(showdown * misread_rows(seen, game, theory))
    return _count(spoiled) * _CHANCE_AGREEMENT <= _count(marks & ~left)


def _best_step(
    line_up: LineUp, theory: list[Suspect], suspects: list[Suspect], state: _Marks, rows: Array
) -> tuple[Suspect, Array, bool] | None:
    """The suspect to add, the marks left with it added, and whether the theory is then sound."""
    seen, best = line_up.seen, None
    games = {suspect: game_with(line_up.spec, [*theory, suspect]) for suspect in suspects if suspect not in theory}

    def tried(suspect: Suspect, among: Observations, marks: Array, left: Array) -> tuple[bool, int, Array]:
        now = wrong(among, games[suspect])
        return _is_sound(among, games[suspect], [*theory, suspect], marks, now), _count(left) - _count(now), now

    suspects = list(games)
    for _ in range(_HEATS):
        sample, sample_state = seen[rows], [each[rows] for each in state]
        scores = {suspect: tried(suspect, sample, *sample_state)[:2] for suspect in suspects}
        suspects = sorted((s for s in scores if scores[s][1] > 0), key=scores.__getitem__, reverse=True)
        for suspect in suspects[:_FINALISTS]:
            sound, gain, now = tried(suspect, seen, *state)
            if gain > 0 and (best is None or (sound, gain) > best[:2]):
                best = sound, gain, suspect, now
            if not now.any():
                return suspect, now, sound
            # The right answers that it spoils, and the wrong ones that it misses, tell it apart in the next heat.
            rows = np.union1d(rows, np.r_[a_few(np.flatnonzero(now & ~state[0])), a_few(np.flatnonzero(now))])
        level = best and len(suspects) > _FINALISTS and scores[suspects[_FINALISTS]] >= scores.get(best[2], (False, 0))
        if (best and best[0] and not level) or not any(scores[suspect][0] for suspect in suspects[_FINALISTS:]):
            break
    return None if best is None else (best[2], best[3], best[0])


def _without_the_needless(line_up: LineUp, theory: list[Suspect]) -> list[Suspect]:
    def misses(theory: list[Suspect]) -> int:
        return _count(wrong(line_up.seen, game_with(line_up.spec, theory)))

    least = misses(theory) if theory else 0
    for suspect in theory:
        rest = [other for other in theory if other is not suspect]
        if (without := misses(rest)) <= least:
            theory, least = rest, without
    return theory
