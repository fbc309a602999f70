"""Finds the few departures from the rules that account for an op's wrong answers.

The search is greedy. A theory is kept only if the answers that were right stay right under it, so a
fault that depends on a suit, a stake or the time is not mistaken for a rule.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tcpverify.diagnosis.hand_suspects import hand_suspects, misreading
from tcpverify.diagnosis.pay_suspects import cap_suspects, odds_suspects, pay_suspects, showdown_suspects
from tcpverify.diagnosis.theory import Suspect, game_with
from tcpverify.evidence.answers import ANSWERED, NET
from tcpverify.evidence.cases import Cases
from tcpverify.game.spec import Spec
from tcpverify.game.terms import LINES
from tcpverify.oracle.hands import Array, group
from tcpverify.oracle.ranking import STRAIGHT_FLUSH
from tcpverify.oracle.settle import ALONE, ENDINGS, FOLD, Game

_MOST_SUSPECTS = 24
_MOST_DETOURS = 2  # steps that spoil right answers, taken in case a later step mends them
_FINALISTS = 4  # tried on every case, after all are tried on a sample
_CHANCE_AGREEMENT = 1000  # one right answer in so many explained may be two faults cancelling
_MOST_MISSES = 0.25  # of the cases that a suspect speaks of; another fault may spoil a few
_MOST_READINGS = 60


def fit(spec: Spec, cases: Cases, wrong: Array) -> list[Suspect]:
    """`wrong` is what `cases.wrong` gives for the spec."""
    usual = [*hand_suspects(spec), *(pay_suspects(spec) if cases.settles else ())]
    theory: list[Suspect] = []
    kept, left, detours = theory, wrong, 0
    while left.any() and len(theory) < _MOST_SUSPECTS and detours <= _MOST_DETOURS:
        game = game_with(spec, theory)
        rows = _sample(cases, game, left)
        suspects = [*usual, *_read_off(spec, cases, game, left, rows)]
        step = _best_step(spec, theory, suspects, cases, (wrong, left), rows)
        if step is None:
            break
        suspect, left, sound = step
        theory = [*theory, suspect]
        kept, detours = (theory, 0) if sound else (kept, detours + 1)
    return _pruned(spec, kept, cases)


def misread_rows(cases: Cases, theory: Sequence[Suspect]) -> Array:
    """Cases with a hand whose strength the theory does not know."""
    kinds = [kind for suspect in theory if suspect.misread is not None for kind in suspect.misread]
    if not kinds:
        return np.zeros(len(cases), bool)
    return np.asarray(np.isin(cases.deals.player_kind, kinds) | np.isin(cases.deals.dealer_kind, kinds))


def _count(bits: Array) -> int:
    return int(np.bitwise_count(bits).sum())


def _spoiled(cases: Cases, theory: Sequence[Suspect], wrong: Array, left: Array) -> int:
    """Answers that the rules allow and the theory does not."""
    spoiled = left & ~wrong
    if cases.op != "classify" and spoiled.any():
        showdown = np.where(cases.deals.stake("ante") > 0, 0b11 | 1 << NET, 0) if cases.settles else 1
        spoiled = np.where(misread_rows(cases, theory), spoiled & (255 - showdown), spoiled)
    return _count(spoiled)


def _best_step(
    spec: Spec,
    theory: list[Suspect],
    suspects: list[Suspect],
    cases: Cases,
    bits: tuple[Array, Array],
    rows: Array,
) -> tuple[Suspect, Array, bool] | None:
    """The suspect to add, what is wrong with it added, and whether the theory is then sound."""

    def tried(suspect: Suspect, among: Cases, wrong: Array, left: Array) -> tuple[bool, int, Array]:
        now = among.wrong(game_with(spec, [*theory, suspect]))
        spoiled = _spoiled(among, [*theory, suspect], wrong, now)
        return spoiled * _CHANCE_AGREEMENT <= _count(wrong & ~now), _count(left) - _count(now), now

    sample, sample_bits = cases[rows], [each[rows] for each in bits]
    scores = {suspect: tried(suspect, sample, *sample_bits)[:2] for suspect in suspects if suspect not in theory}
    gainful = sorted((s for s in scores if scores[s][1] > 0), key=scores.__getitem__, reverse=True)
    best = None
    for suspect in gainful[:_FINALISTS]:
        sound, gain, now = tried(suspect, cases, *bits)
        if gain > 0 and (best is None or (sound, gain) > best[:2]):
            best = sound, gain, suspect, now
        if not now.any():
            break
    return None if best is None else (best[2], best[3], best[0])


def _pruned(spec: Spec, theory: list[Suspect], cases: Cases) -> list[Suspect]:
    """Without the suspects that later ones made needless, or that are right only some of the time."""
    game = game_with(spec, theory)
    left = cases.wrong(game)
    for suspect in theory if len(theory) > 1 or left.any() else ():
        rest = [other for other in theory if other is not suspect]
        without = game_with(spec, rest)
        left_without = cases.wrong(without)
        if _count(left_without) <= _count(left) or (
            suspect.misread is None and _hit_or_miss(cases, game, without, left)
        ):
            theory, game, left = rest, without, left_without
    return theory


def _hit_or_miss(cases: Cases, game: Game, without: Game, left: Array) -> bool:
    """Whether many of the answers that a suspect speaks of are still wrong, as when suits break ties."""
    if not left.any():
        return False
    if cases.settles:
        lines = (game.settle(cases.deals) != without.settle(cases.deals)) @ (1 << np.arange(NET))
        spoken = np.where(cases.has_lines, lines, (lines > 0) << NET)
    else:
        spoken = cases.expected(game) != cases.expected(without)
    return bool(np.count_nonzero(left & spoken) > _MOST_MISSES * np.count_nonzero(spoken))


def _sample(cases: Cases, game: Game, left: Array) -> Array:
    """A few right and a few more wrong cases from every situation, so that rare ones weigh as much."""
    deals = cases.deals
    situation = (game.category[deals.player_kind] * 7 + game.category[deals.dealer_kind]) * ENDINGS
    situation = ((situation + game.endings(deals)) * 16 + cases.wagers) * 256 + left
    rng = np.random.default_rng(0)
    rows = np.flatnonzero(cases.state == ANSWERED)
    rows = rows[np.argsort(situation[rows] + rng.random(len(rows)))]
    place = np.arange(len(rows)) - np.searchsorted(situation[rows], situation[rows])
    return np.asarray(rows[place < np.where(left[rows] > 0, 6, 2)])


def _read_off(spec: Spec, cases: Cases, game: Game, left: Array, rows: Array) -> Iterator[Suspect]:
    """Suspects that the wrong answers themselves suggest."""
    if cases.op == "classify":
        wrong = cases[np.flatnonzero(left)]
        yield from _misreadings(game, wrong.deals.player_kind, wrong.actual())
    if not cases.settles:
        return
    wrong = cases[rows[left[rows] > 0]]
    endings, won = game.endings(wrong.deals), implied_lines(wrong, game)
    ante = np.maximum(wrong.deals.stake("ante"), 1)
    on_ante, on_play = ante_and_play(wrong, game)
    whole = (endings != ALONE) & (on_ante % ante == 0) & (on_play % ante == 0)
    for ending, first, second in _commonest(endings, on_ante // ante, on_play // ante, where=whole):
        yield from showdown_suspects(spec, ending, first, second)

    misses = won[won != game.settle(wrong.deals).T]
    yield from cap_suspects(spec, [win for (win,) in _commonest(misses, where=misses > 0)[:3]])

    everywhere = cases[np.flatnonzero(left)]
    # A bonus needs no stake, so any engine may pay one. It comes last: at equal stakes a total cannot
    # tell it from a side bet, and the first suspect that fits is kept.
    for line in [*(table for table in spec.pays if table != "ante_bonus"), "ante_bonus"]:
        column, stake = LINES.index(line), wrong.deals.stake(line)
        odds, rest = np.divmod(won[column], np.maximum(stake, 1))
        differs = (stake > 0) & (rest == 0) & (won[column] != game.settle(wrong.deals)[:, column])
        for row, paid in _commonest(game.categories(line, wrong.deals), odds, where=differs & (endings != FOLD)):
            yield from odds_suspects(spec, line, row, paid)
        if line in ("pair_plus", "ante_bonus") and differs.any():
            yield from _paid_as_another(game, everywhere, line)


def implied_lines(cases: Cases, game: Game) -> Array:
    """Each line as given; or, from a total alone, as it must have been if all the others were right."""
    won = game.settle(cases.deals).T
    excess = cases.actual(NET) - game.leaked(cases.deals) - won.sum(axis=0)
    return np.where(cases.has_lines, [cases.actual(column) for column in range(NET)], won + excess)


def ante_and_play(cases: Cases, game: Game) -> tuple[Array, Array]:
    """The two lines as given; or a total alone, split as the rules would: one Ante at most on the Ante."""
    ante, won = cases.deals.stake("ante"), implied_lines(cases, game)
    both = won[0] + np.where(cases.has_lines, won[1], game.settle(cases.deals)[:, 1])
    on_ante = np.where(cases.has_lines, won[0], np.clip(both, -ante, ante))
    return on_ante, both - on_ante


def _commonest(*columns: Array, where: Array) -> list[list[int]]:
    rows, counts = np.unique(np.column_stack(columns)[where], axis=0, return_counts=True)
    return list(rows[np.argsort(-counts, kind="stable")[:_MOST_READINGS]].tolist())


def _paid_as_another(game: Game, wrong: Cases, line: str) -> Iterator[Suspect]:
    usable = np.flatnonzero((wrong.deals.stake(line) > 0) & ~wrong.deals.folded)
    wrong = wrong[usable[group((wrong.deals.player_kind[usable] * 16 + wrong.wagers[usable]).astype(np.int16))[0]]]
    paid, kinds = implied_lines(wrong, game)[LINES.index(line)], wrong.deals.player_kind
    for category, odds in enumerate(game.pays[line][: STRAIGHT_FLUSH + 1, ALONE]):
        differs = odds != game.pays[line][game.category[kinds], ALONE]
        taken = kinds[differs & (paid == odds * wrong.deals.stake(line))]
        yield from _misreadings(game, taken, np.full(len(taken), category))


def _misreadings(game: Game, kinds: Array, taken_for: Array) -> Iterator[Suspect]:
    found = defaultdict(set)
    for kind, category in set(zip(kinds.tolist(), taken_for.tolist(), strict=True)):
        found[int(game.category[kind]), category].add(kind)
    for (was, category), some in sorted(found.items()):
        yield misreading(np.array(sorted(some)), was, category)
