"""What answers imply beyond what they say: the lines behind a total, and the ending behind the amounts."""

from fractions import Fraction

import numpy as np

from tcpverify.evidence.observations import MISSING, HandAnswers, Observations, Settlements, Source
from tcpverify.game.prizes import Odds, exactly
from tcpverify.game.wagers import LINES
from tcpverify.judge.compare import HAND, ORDER, QUALIFYING, SHOWDOWN, SUM, marks_of, wrong
from tcpverify.oracle.endings import LOSE, PLAYED
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import has_latitude, latitude
from tcpverify.oracle.settle import Game, total

_ABOUT = {Source.CLASSIFY: HAND, Source.QUALIFIES: QUALIFYING, Source.COMPARE: ORDER}
_MOST_AMOUNTS = 60


def commonest(*columns: Array, where: Array) -> list[list[int]]:
    """The different rows among those marked, the commonest first."""
    rows, counts = np.unique(np.column_stack(columns)[where], axis=0, return_counts=True)
    return list(rows[np.argsort(-counts, kind="stable")[:_MOST_AMOUNTS]].tolist())


def simplest_odds(won: int, stake: int) -> Odds | None:
    """The plain odds that give this win to within a minor unit, if there are any."""
    tried = (Fraction(won, stake).limit_denominator(most) for most in (2, 5, 10, 100))
    return next((exactly(odds) for odds in tried if abs(odds * stake - won) < 1), None)


def owed(seen: Settlements, game: Game, paid: Array, lines: tuple[str, ...] = ()) -> Array:
    """What is due on these lines, or on the hand. Where the rules allow a range, it is the nearest to what was paid."""
    error, stated = game.wallet_error(seen.deals), seen.source.chosen
    if not has_latitude(game, meter_is_stated=stated):
        return np.asarray(total(game.settle(seen.deals), lines) + error)
    return np.asarray(np.clip(paid - error, *latitude(game, seen.deals, meter_is_stated=stated).of(lines)) + error)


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


def possible_endings(seen: Observations, game: Game) -> Array:
    """[row, dealer qualifies or not, player's hand worse, equal or better]: whether the answer fits that ending."""
    ending = np.arange(len(PLAYED))
    if isinstance(seen, HandAnswers):
        said = ending >= LOSE if seen.source is Source.QUALIFIES else ending % 3 - 1
        fits = (seen.value[:, None] == said) & seen.answered[:, None]
    else:
        assert isinstance(seen, Settlements)
        played = seen.answered & (seen.deals.stake("ante") > 0) & ~seen.folded
        telling = np.where(seen.itemised, SHOWDOWN, SHOWDOWN | SUM)
        fits = np.stack(
            [(wrong(seen, game, game.settle(seen.deals, each)) & telling == 0) & played for each in PLAYED], 1
        )
    return np.asarray(fits.reshape(-1, 2, 3))


def contradicted(seen: Observations, game: Game, left: Array) -> Array:
    """For each row, all of the game that its answer speaks against. `left` has its marks under that game."""
    if not isinstance(seen, Settlements):
        return np.asarray((left > 0) * np.uint32(_ABOUT[seen.source]))
    rows, marks = np.flatnonzero(left), left.copy()
    if seen.opens_round is not None:
        return np.asarray(marks | (left & SUM > 0) * np.uint32(marks_of(LINES) | ORDER | QUALIFYING))
    some = seen[rows]
    in_total = (left[rows] & SUM > 0) & ~some.itemised
    fits, each = possible_endings(some, game), np.arange(len(rows))
    qualifies, order = np.divmod(game.showdown(some.deals.player_kind, some.deals.dealer_kind), 3)
    otherwise = ~fits[each, qualifies, order]
    # Chosen cases can show the showdown by itself. In a dealt total, a second fault may hide it.
    hidden = in_total & (some.deals.stake("ante") > 0) & ~some.folded & (not seen.source.chosen)
    marks[rows] |= in_total * np.uint32(marks_of(LINES))
    marks[rows] |= (otherwise & fits[each, qualifies].any(axis=1) | hidden) * np.uint32(ORDER)
    marks[rows] |= (otherwise & fits[each, 1 - qualifies].any(axis=1) | hidden) * np.uint32(QUALIFYING)
    return marks
