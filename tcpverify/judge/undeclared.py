"""Answers that a missing declaration explains. They leave an audit incomplete, and are no finding against the game."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tcpverify.evidence.observations import MISSING, Settlements, Source, State, columns_with
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.refusals import (
    FEWEST_REFUSED,
    NO_ANTE,
    BetClass,
    any_bet_on,
    of_stakes,
    unequal,
    without_an_ante,
)
from tcpverify.game.figures import listed, money
from tcpverify.game.wagers import LINES, WAGERS, label
from tcpverify.judge.compare import reading_of, wrong
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game, total

_SHAPES = (("play", "ante_bonus"), ("play",), ("ante_bonus",))
_FEWEST = 3  # cases in which a line is due


def set_aside_the_undeclared(evidence: Evidence) -> None:
    """Reads the evidence as if each missing declaration had been made, and adds a problem that names it."""
    said = [*_refused_bets(evidence), *_merged_lines(evidence)]
    if said:
        evidence.problems += said
        evidence.laws = [law for law in evidence.laws if law.status == "pass"]  # the others met those answers


def included_in_the_ante(settled: list[Settlements], game: Game) -> tuple[str, ...]:
    """The lines that are never paid by themselves, and whose amounts are mostly found in the Ante's."""
    given = [seen[np.flatnonzero(seen.answered & seen.itemised)] for seen in settled if seen.opens_round is None]
    if not (given := [seen for seen in given if len(seen)]):
        return ()
    due = [game.settle(seen.deals) for seen in given]

    def fits(lines: tuple[str, ...]) -> bool:
        if any(seen.line(line).any() for seen in given for line in lines):
            return False
        for line in lines:
            there = np.concatenate(
                [
                    (seen.line("ante") == total(owed, ("ante", *lines)))[owed[line] != 0]
                    for seen, owed in zip(given, due, strict=True)
                ]
            )
            if len(there) < _FEWEST or there.mean() <= 0.5:
                return False
        return True

    return next(filter(fits, _SHAPES), ())


def missing_shape(included: tuple[str, ...]) -> str:
    lines = ", ".join(f'"{line}"' for line in included)
    return (
        f"The amount under `ante` also holds {listed([label(line) for line in included])}, which the adapter does not "
        f"declare. Hint: declare `ante_includes` as [{lines}], in the kit or in each settlement."
    )


def regrouped(seen: Settlements, included: tuple[str, ...]) -> Settlements:
    def of(lines: tuple[str, ...]) -> Array:
        return np.where(seen.itemised, sum(seen.line(line) for line in lines or LINES), MISSING)

    wallet = {column: won for column, won in seen.paid.items() if column.wallet}
    return replace(seen, paid={column: of(column.lines) for column in columns_with(included)} | wallet)


def _merged_lines(evidence: Evidence) -> Iterator[str]:
    settled = evidence.settlements
    game = Game.of(reading_of(evidence.spec, settled.values()))
    faulty = [seen for seen in settled.values() if wrong(seen, game).any()]
    if included := included_in_the_ante(faulty, game):
        for seen in (seen for seen in faulty if not any(seen.line(line)[seen.itemised].any() for line in included)):
            evidence.observed[seen.source] = regrouped(seen, included)
        yield missing_shape(included)


def _refused_bets(evidence: Evidence) -> Iterator[str]:
    """Each class of bets on which every case threw, with an error of its own, while others were answered."""
    seen = evidence.settlements.get(Source.SETTLE)
    if not seen or not (seen.state == State.THREW.value).any() or not seen.answered.any():
        return
    state, threw, refused = seen.state.copy(), seen.state == State.THREW.value, []
    for kind, among in _classes(seen.stakes, seen.stakes[seen.answered]):
        rows = np.flatnonzero(among & threw)
        if len(rows) >= FEWEST_REFUSED and not (among & seen.answered).any():
            threw[rows] = False
            refused.append((kind, rows))
    # An error that also comes on bets which are taken is no refusal of the bet.
    elsewhere = {origin.error for origin in seen.origin[threw]}
    for kind, rows in refused:
        own = [origin.error for origin in seen.origin[rows] if origin.error not in elsewhere]
        if 2 * len(own) > len(rows):
            state[rows] = State.UNASKED
            yield kind.refused(own[0])
    evidence.observed[Source.SETTLE] = replace(seen, state=state)


def _classes(bets: Array, taken: Array) -> Iterator[tuple[BetClass, Array]]:
    """Each with its rows among the stakes `bets` [row, wager]. `taken` has those that were answered."""
    for at, wager in enumerate(WAGERS):
        yield any_bet_on(wager), bets[:, at] > 0
    yield NO_ANTE, bets[:, 0] == 0
    for at, wager in list(enumerate(WAGERS))[1:]:
        yield without_an_ante(wager), (bets[:, 0] == 0) & (bets[:, at] > 0)
    for at, wager in list(enumerate(WAGERS))[1:]:
        yield unequal(wager), (bets[:, [0, at]] > 0).all(axis=1) & (bets[:, at] != bets[:, 0])
    placed = taken[taken > 0]
    least, most, step = int(placed.min()), int(placed.max()), int(np.gcd.reduce(placed))
    yield of_stakes(f"every stake tried above {money(most)}"), bets.max(axis=1) > most
    for at, wager in enumerate(WAGERS):
        top = int(taken[:, at].max())
        yield of_stakes(f"every {label(wager)} stake tried above {money(top)}"), bets[:, at] > top
        low = int(taken[:, at].min(where=taken[:, at] > 0, initial=top))
        yield of_stakes(f"every {label(wager)} stake tried below {money(low)}"), (bets[:, at] > 0) & (bets[:, at] < low)
        above = unequal(wager)._replace(words=f"a {label(wager)} stake above the Ante")
        yield above, (bets[:, at] > bets[:, 0]) & (bets[:, 0] > 0)
    yield of_stakes(f"every stake tried below {money(least)}"), bets.min(axis=1, where=bets > 0, initial=least) < least
    yield of_stakes(f"a stake that is no multiple of {money(step)}"), (bets % step).max(axis=1) > 0
