"""Finds the few departures from the rules that account for one source's wrong answers.

The search is greedy. A theory is kept only if the answers that were right stay right under it, so a
fault that depends on a suit, a stake or the time is not mistaken for a rule.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tcpverify.evidence.observations import MISSING, HandAnswers, Observations, Settlements, Source
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import CATEGORIES, LINES, RANKING, WAGERS
from tcpverify.judge.compare import HAND, SHOWDOWN, SUM, expected, marks_of, wrong
from tcpverify.judge.diagnosis.hand_suspects import hand_suspects, misreading
from tcpverify.judge.diagnosis.pay_suspects import cap_suspects, odds_suspects, pay_suspects, showdown_suspects
from tcpverify.judge.diagnosis.theory import Suspect, game_with
from tcpverify.oracle.hands import Array, group
from tcpverify.oracle.ranking import STRAIGHT_FLUSH
from tcpverify.oracle.settle import ALONE, ENDINGS, FOLD, Game, total

_MOST_SUSPECTS = 24
_MOST_DETOURS = 2  # steps that spoil right answers, taken in case a later step mends them
_FINALISTS = 4  # tried on every case, after all are tried on a sample
_HEATS = 3
_CHANCE_AGREEMENT = 1000  # one right answer in so many explained may be two faults cancelling
_MOST_MISSES = 0.25  # of the cases that a suspect speaks of; another fault may spoil a few
_FEW_DEALT = 50  # among fewer, even odds may miss that seldom
_MOST_AMOUNTS = 60
_LEAST_DEALT = 3  # fewer wrong hands fit some rule by chance
_LEAST_BESIDE_OTHERS = 12  # where as many are unexplained, fewer may be a corner of that fault

_Marks = tuple[Array, Array]  # under the spec, and under the theory so far


def fit(spec: Spec, seen: Observations, marks: Array, known: Sequence[Suspect], *, may_guess: bool) -> list[Suspect]:
    """The theory of these rows, whose `marks` are as under the spec. `known` suspects are tried first, or alone."""
    theory, left, detours = list(known), wrong(seen, game_with(spec, known)) if known else marks, 0
    if not _is_sound(seen, theory, marks, left):
        theory, left = [], marks
    usual = [*hand_suspects(spec), *(pay_suspects(spec) if isinstance(seen, Settlements) else ())]
    kept = theory
    while left.any() and len(theory) < _MOST_SUSPECTS and detours <= _MOST_DETOURS:
        game = game_with(spec, theory)
        rows = _sample(seen, game, left)
        suspects = [*known, *usual, *_read_off(spec, seen, game, left, rows)] if may_guess else [*known]
        if (step := _best_step(spec, theory, suspects, seen, (marks, left), rows)) is None:
            break
        suspect, left, sound = step
        theory = [*theory, suspect]
        kept, detours = (theory, 0) if sound else (kept, detours + 1)
    return _pruned(spec, kept, seen, known)


def misread_rows(seen: Observations, theory: Sequence[Suspect]) -> Array:
    """Marks the rows with a hand whose strength the theory does not know."""
    kinds = [kind for suspect in theory if suspect.misread is not None for kind in suspect.misread]
    if not kinds:
        return np.zeros(len(seen), bool)
    return np.asarray(np.isin(seen.deals.player_kind, kinds) | np.isin(seen.deals.dealer_kind, kinds))


def _count(marks: Array) -> int:
    return int(np.bitwise_count(marks).sum())


def _is_sound(seen: Observations, theory: Sequence[Suspect], marks: Array, left: Array) -> bool:
    """Whether the answers that the rules allow stay right under the theory, which leaves the marks `left`."""
    spoiled = left & ~marks
    if seen.source is not Source.CLASSIFY and spoiled.any():
        showdown = (seen.deals.stake("ante") > 0) * np.uint32(SHOWDOWN | SUM) | np.uint32(HAND)
        spoiled &= ~(showdown * misread_rows(seen, theory))
    return _count(spoiled) * _CHANCE_AGREEMENT <= _count(marks & ~left)


def _best_step(
    spec: Spec, theory: list[Suspect], suspects: list[Suspect], seen: Observations, state: _Marks, rows: Array
) -> tuple[Suspect, Array, bool] | None:
    """The suspect to add, the marks left with it added, and whether the theory is then sound."""

    def tried(suspect: Suspect, among: Observations, marks: Array, left: Array) -> tuple[bool, int, Array]:
        now = wrong(among, game_with(spec, [*theory, suspect]))
        return _is_sound(among, [*theory, suspect], marks, now), _count(left) - _count(now), now

    best = None
    for _ in range(_HEATS):
        sample, sample_state = seen[rows], [each[rows] for each in state]
        scores = {suspect: tried(suspect, sample, *sample_state)[:2] for suspect in suspects if suspect not in theory}
        suspects = sorted((s for s in scores if scores[s][1] > 0), key=scores.__getitem__, reverse=True)
        for suspect in suspects[:_FINALISTS]:
            sound, gain, now = tried(suspect, seen, *state)
            if gain > 0 and (best is None or (sound, gain) > best[:2]):
                best = sound, gain, suspect, now
            if not now.any():
                break
            # The right answers that it spoils will tell it apart in the next heat.
            spoiled = np.flatnonzero(now & ~state[0])
            rows = np.union1d(rows, spoiled[:: len(spoiled) // _MOST_AMOUNTS + 1])
        if (best and best[0]) or not any(scores[suspect][0] for suspect in suspects[_FINALISTS:]):
            break
    return None if best is None else (best[2], best[3], best[0])


def _pruned(spec: Spec, theory: list[Suspect], seen: Observations, known: Sequence[Suspect]) -> list[Suspect]:
    """The theory without suspects that others make needless, that are right only at times, or that few hands show."""
    game = game_with(spec, theory)
    left = wrong(seen, game) if theory else seen.state
    least = _LEAST_BESIDE_OTHERS if np.count_nonzero(left) >= _LEAST_BESIDE_OTHERS else _LEAST_DEALT
    for suspect in theory:
        rest = [other for other in theory if other is not suspect]
        without = game_with(spec, rest)
        left_without = wrong(seen, without)
        thin = not seen.source.chosen and np.count_nonzero(left_without != left) < least
        doubtful = thin or (suspect.misread is None and _hit_or_miss(seen, game, without, left))
        if _count(left_without) <= _count(left) or (doubtful and suspect not in known):
            theory, game, left = rest, without, left_without
    return theory


def _hit_or_miss(seen: Observations, game: Game, without: Game, left: Array) -> bool:
    """Whether many of the answers that a suspect speaks of are still wrong, as when suits break ties."""
    if not left.any():
        return False
    if isinstance(seen, Settlements):
        won, otherwise = game.settle(seen.deals), without.settle(seen.deals)
        lines = np.bitwise_or.reduce([(won[line] != otherwise[line]) * marks_of([line]) for line in LINES])
        spoken = np.where(seen.itemised, lines, (lines > 0) * SUM)
    else:
        spoken = (expected(seen, game) != expected(seen, without)) * HAND
    cases = np.count_nonzero(spoken)
    allowed = _MOST_MISSES * cases if seen.source.chosen or cases >= _FEW_DEALT else 0
    return bool(np.count_nonzero(left & spoken) > allowed)


def _sample(seen: Observations, game: Game, left: Array) -> Array:
    """A few right and a few more wrong rows from every situation, so that rare ones weigh as much."""
    if seen.source is Source.SEATS:  # its rounds cannot be split
        return np.arange(len(seen))
    deals = seen.deals
    situation = (game.category[deals.player_kind] * len(CATEGORIES) + game.category[deals.dealer_kind]) * ENDINGS
    situation = ((situation + game.endings(deals)) << len(WAGERS) | deals.wager_set) * 2 * HAND + left
    rows = np.random.default_rng(0).permutation(np.flatnonzero(seen.answered))
    rows = rows[np.argsort(situation[rows])]
    place = np.arange(len(rows)) - np.searchsorted(situation[rows], situation[rows])
    return np.asarray(rows[place < np.where(left[rows] > 0, 6, 2)])


def _read_off(spec: Spec, seen: Observations, game: Game, left: Array, rows: Array) -> Iterator[Suspect]:
    """Suspects that the wrong answers themselves suggest."""
    everywhere, some = seen[np.flatnonzero(left)], seen[rows[left[rows] > 0]]
    if isinstance(everywhere, HandAnswers) and seen.source is Source.CLASSIFY:
        yield from _misreadings(game, everywhere.deals.player_kind, everywhere.value)
    if not (isinstance(some, Settlements) and isinstance(everywhere, Settlements)):
        return
    endings, won, due = game.endings(some.deals), implied_lines(some, game), game.settle(some.deals)
    ante = np.maximum(some.deals.stake("ante"), 1)
    on_ante, on_play = ante_and_play(some, game)
    whole = (endings != ALONE) & (on_ante % ante == 0) & (on_play % ante == 0)
    for ending, first, second in _commonest(endings, on_ante // ante, on_play // ante, where=whole):
        yield from showdown_suspects(spec, ending, first, second)
    misses = np.concatenate([won[line][won[line] != due[line]] for line in LINES])
    yield from cap_suspects(spec, [win for (win,) in _commonest(misses, where=misses > 0)[:3]])
    # A bonus needs no stake, so any engine may pay one. It comes last: at equal stakes a total cannot
    # tell it from a side bet, and the first suspect that fits is kept.
    for line in [*(table for table in spec.pays if table != "ante_bonus"), "ante_bonus"]:
        stake = some.deals.stake(line)
        odds, rest = np.divmod(won[line], np.maximum(stake, 1))
        differs = (stake > 0) & (rest == 0) & (won[line] != due[line])
        for row, paid in _commonest(game.categories(line, some.deals), odds, where=differs & (endings != FOLD)):
            yield from odds_suspects(spec, line, row, paid)
        if LINES[line].grading is RANKING and differs.any():
            yield from _paid_as_another(game, everywhere, line)


def implied_lines(seen: Settlements, game: Game) -> dict[str, Array]:
    """Each line as given; or, from a total alone, as it must have been if all the others were right."""
    due = game.settle(seen.deals)
    excess = np.where(seen.itemised, 0, seen.net - game.wallet_error(seen.deals) - total(due))
    return {line: np.where(seen.line(line) == MISSING, due[line] + excess, seen.line(line)) for line in LINES}


def ante_and_play(seen: Settlements, game: Game) -> tuple[Array, Array]:
    """The two lines as given; or a total alone, split as the rules would: one Ante at most on the Ante."""
    ante, won = seen.deals.stake("ante"), implied_lines(seen, game)
    both = won["ante"] + np.where(seen.itemised, won["play"], game.settle(seen.deals)["play"])
    on_ante = np.where(seen.itemised, won["ante"], np.clip(both, -ante, ante))
    return on_ante, both - on_ante


def _commonest(*columns: Array, where: Array) -> list[list[int]]:
    rows, counts = np.unique(np.column_stack(columns)[where], axis=0, return_counts=True)
    return list(rows[np.argsort(-counts, kind="stable")[:_MOST_AMOUNTS]].tolist())


def _paid_as_another(game: Game, seen: Settlements, line: str) -> Iterator[Suspect]:
    usable = np.flatnonzero((seen.deals.stake(line) > 0) & ~seen.folded)
    seen = seen[usable[group((seen.deals.player_kind << len(WAGERS) | seen.deals.wager_set)[usable])[0]]]
    paid, kinds = implied_lines(seen, game)[line], seen.deals.player_kind
    for category, odds in enumerate(game.pays[line][: STRAIGHT_FLUSH + 1, ALONE]):
        differs = odds != game.pays[line][game.category[kinds], ALONE]
        taken = kinds[differs & (paid == odds * seen.deals.stake(line))]
        yield from _misreadings(game, taken, np.full(len(taken), category))


def _misreadings(game: Game, kinds: Array, taken_for: Array) -> Iterator[Suspect]:
    found = defaultdict(set)
    for kind, category in set(zip(kinds.tolist(), taken_for.tolist(), strict=True)):
        found[int(game.category[kind]), category].add(kind)
    for (was, category), some in sorted(found.items()):
        yield misreading(np.array(sorted(some)), was, category)
