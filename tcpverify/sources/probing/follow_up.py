"""After wrong answers, asks the cases that prove their likely causes or tell two of them apart."""

from collections.abc import Iterator

import numpy as np

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Observations, Purpose, Settlements, Source
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import reading_of, wrong
from tcpverify.judge.diagnosis.causes import BY_DIRECTNESS
from tcpverify.judge.diagnosis.fit import a_few
from tcpverify.judge.diagnosis.proof import Theory, prove
from tcpverify.judge.diagnosis.telling import Telling
from tcpverify.judge.diagnosis.theory import Suspect
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game
from tcpverify.sources.probing.prober import Prober, Questions

_MOST_TURNS = 4  # each answers one theory, and may suggest the next
_MOST_OF_A_RIVAL = 200
_MOST_PAIRS = 20_000  # that are wrong, and as many that are right


def follow_up(prober: Prober, spec: Spec, betting: Betting) -> None:
    spec = reading_of(spec, filter(None, [prober.tally.of(Source.SETTLE)]))
    known: list[Suspect] = []
    for source in (source for source in BY_DIRECTNESS if source.chosen):
        named, placed = list[Suspect](), set[int]()
        for turn in range(_MOST_TURNS):
            seen = prober.tally.of(source)
            # An engine that throws or dies would make each further case slow, and leave the proof with gaps.
            if not seen or not seen.answered.all() or not (marks := wrong(seen, Game.of(spec))).any():
                break
            seen, marks = _thinned(seen, marks)
            proof = prove(spec, seen, marks, betting, known, may_guess=True)
            theory, named = proof.theory, proof.named
            cases = [each[:: len(each) // _MOST_OF_A_RIVAL + 1] for each in proof.open_cases]
            telling = Telling(seen, betting, theory.game)
            cases += [telling.proving()] if theory.suspects else []
            if moved := [kind for each in theory.suspects if each not in known for kind in {*each.moved} - placed]:
                cases.append(telling.against_all(moved))
                placed.update(moved)
            questions = [*_as_questions(cases), *(_wager_by_wager(theory, betting) if turn == 0 else ())]
            answers = [prober.ask(source, each) for each in questions]
            surprised = any(wrong(each, theory.game).any() for each in answers)
            if not theory.suspects or not (proof.open_cases or (surprised and (turn == 0 or not theory.left.any()))):
                break
        known += [suspect for suspect in named if suspect not in known]


def _thinned(seen: Observations, marks: Array) -> tuple[Observations, Array]:
    """Some of the pairs of strengths will do to choose questions by, as the diagnosis then goes by all."""
    pairs, kept = seen.asked_for(Purpose.PAIRS), np.ones(len(seen), bool)
    for rows in (np.flatnonzero(pairs & (marks > 0)), np.flatnonzero(pairs & (marks == 0))):
        kept[np.random.default_rng(0).permutation(rows)[_MOST_PAIRS:]] = False
    return (seen, marks) if kept.all() else (seen[kept], marks[kept])


def _as_questions(blocks: list[Observations]) -> Iterator[Questions]:
    if blocks:
        cases = blocks[0].joined(blocks)
        for bet, rows in cases.by_bet().items():
            yield Questions(Purpose.FOLLOW_UP, (cases.player[rows], cases.dealer[rows]), bet)


def _wager_by_wager(theory: Theory, betting: Betting) -> Iterator[Questions]:
    """Some unexplained totals again with each wager by itself, to show which of them is wrong."""
    seen = theory.seen
    if isinstance(seen, Settlements):
        several = ~seen.itemised & (np.bitwise_count(seen.deals.wager_set) > 1)
        some = seen[a_few(np.flatnonzero(theory.left * several))]
        for bet, rows in some.by_bet().items() if len(some) else ():
            for wager in bet.stakes:
                needed = [each for each in betting.needs(wager) if each in bet.stakes][:1]
                alone = bet.of({name: bet.stakes[name] for name in (*needed, wager)}, bet.decision).at(bet.meter)
                yield Questions(Purpose.FOLLOW_UP, (some.player[rows], some.dealer[rows]), alone)
