"""Wrong payouts that come from how a table is run, and not from a rule of the game."""

from collections.abc import Collection, Iterator

import numpy as np

from tcpverify.evidence.observations import MISSING, Purpose, Settlements
from tcpverify.evidence.table import CONTROLS, ENVY, JACKPOT, PLAY_BET, SEATS, TIMING, WALLET
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.judge.compare import EVERY_LINE, SUM, marks_of
from tcpverify.judge.diagnosis.envy_suspects import earned_by
from tcpverify.oracle.hands import Array
from tcpverify.oracle.latitude import wins_an_unknown_meter
from tcpverify.oracle.settle import Game, total

_PATTERN = 4  # fewer wrong rounds than this may share a trait by chance
_OTHER_LINES = EVERY_LINE - marks_of([JACKPOT_WAGER])

SENTENCES = {
    PLAY_BET: "Some rounds are paid as if the Play bet were not the Ante: each error goes with its win or loss.",
    TIMING: "Some side bets without an Ante were due a prize, and got nothing at the deal.",
    SEATS: "Rounds of several hands are paid wrongly, in a way that no single hand showed.",
    CONTROLS: "Some rounds are paid wrongly, all of them dealt by a control that places the bets again.",
    WALLET: "A round of several hands was not paid as the rules say.",
    JACKPOT: "The wallet is paid wrongly in some rounds that win the meter.",
    ENVY: "Some rounds with a hand that earns envy are paid wrongly.",
}


def own_envy(seen: Settlements, game: Game) -> Array:
    """What each hand earns every other bettor, if it has the bet itself."""
    return earned_by(game, seen.deals.player)


def dealer_could_be_envied(seen: Settlements, game: Game) -> Array:
    """Marks the rows whose dealer shows a hand that would earn a seat's neighbours envy."""
    return np.asarray(earned_by(game, seen.deals.dealer) > 0)


def bears_on_envy(seen: Settlements, game: Game) -> Array:
    """Marks the rounds with both a hand that earns envy, even the dealer's, and a bet on the jackpot, on any seats."""
    held = seen.by_round(own_envy(seen, game) + dealer_could_be_envied(seen, game)) > 0
    return np.asarray(held & (seen.by_round(seen.deals.stake(JACKPOT_WAGER)) > 0))


def single_hands(seen: Settlements, game: Game, left: Array, breached: Collection[str]) -> Iterator[tuple[str, Array]]:
    """Checks of the table, each with the wrong rows that it explains. `breached` are those already known to fail."""
    rest = left > 0
    if rest.any() and seen.deals.stake(JACKPOT_WAGER)[rest].all():
        over, envy = seen.net - total(game.settle(seen.deals)), own_envy(seen, game)
        unknown = wins_an_unknown_meter(game, seen.deals)
        if ((envy > 0) & ((over == envy) | unknown))[rest].all() and not unknown[rest].all():  # it envies itself
            yield ENVY, np.flatnonzero(rest)
            return
        if (game.wins_the_meter(seen.deals) & (left == SUM))[rest].all():
            yield JACKPOT, np.flatnonzero(rest)
            return
        if (dealer_could_be_envied(seen, game) & np.isin(over, game.jackpot.envy) & (over > 0))[rest].all():
            yield ENVY, np.flatnonzero(rest)
            return
    # The meter's own finding has the figures of these, and counts them.
    short = rest & wins_an_unknown_meter(game, seen.deals) & (left & _OTHER_LINES == 0)
    if JACKPOT in breached and short.any():
        rest &= ~short
        yield JACKPOT, np.flatnonzero(short)
    unpaid = (seen.deals.stake("ante") == 0) & (seen.shown == MISSING) & (seen.net == -seen.stakes.sum(axis=1))
    for check, trait in ((TIMING, unpaid), (CONTROLS, seen.asked_for(Purpose.REBET))):
        having = rest & trait
        telling = having.sum() == rest.sum() or (check == TIMING and check in breached)
        if telling and having.sum() >= (1 if check in breached else _PATTERN):
            rest &= ~having
            yield check, np.flatnonzero(having)
    # A larger or smaller bet errs in step with the Play line, on wins and losses alike, and never on a push.
    rows = np.flatnonzero(rest)
    due = game.settle(seen.deals[rows])
    line, excess = due["play"], seen.net[rows] - total(due)
    in_step = len(set(np.sign(excess) * np.sign(line)) - {0}) == 1 and excess.all()
    if in_step and set(np.sign(line)) == {1, -1} and (np.sign(line + excess) == np.sign(line)).all():
        yield PLAY_BET, rows


def several_hands(seen: Settlements, game: Game, left: Array, breached: Collection[str]) -> str:
    """The check that wrong rounds of several hands fail, if single hands show nothing like them."""
    winner, wrong_line = wins_an_unknown_meter(game, seen.deals), left & EVERY_LINE > 0
    only_jackpots = (seen.by_round(winner) > 0)[left > 0].all() and not (wrong_line & ~winner).any()
    if only_jackpots and (JACKPOT in breached or wrong_line.any()):
        return JACKPOT
    if bears_on_envy(seen, game)[left > 0].all():
        return ENVY
    rounds = np.count_nonzero(seen.by_round(left > 0) * seen.opens_round)
    return SEATS if rounds >= _PATTERN or SEATS in breached else WALLET
