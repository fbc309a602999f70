"""Plays one sitting, in as few requests as its player's need to see the cards and the wallet allows."""

from itertools import islice
from random import Random

from tcpverify.engines.messages import SessionLost
from tcpverify.evidence.betting import Betting
from tcpverify.judge.table.session import LostTrack, Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import (
    CLEAR,
    DEAL,
    DOUBLE,
    NEW_BET,
    REBET,
    REPEAT,
    UNDO,
    chip,
    chips,
    deal_on,
    decision,
)
from tcpverify.sources.table.sittings import Bets, Deciding, Manner, Sitting, most_lost

_MOST_WAITING = 90  # actions


def sit(player: Player, sitting: Sitting, rng: Random, reserve: int = 0) -> Session:
    """Returns the session, which ends early if the model loses track or the wallet is down to `reserve`."""
    session = player.play([Action("open", balance=sitting.balance)])
    if session.opened:
        try:
            _play(player, session, sitting, rng, reserve)
        except (LostTrack, SessionLost):
            session.lost_track = True
    return session


def _play(player: Player, session: Session, sitting: Sitting, rng: Random, reserve: int) -> None:
    waiting: list[Action] = []
    at_risk = 0  # the most that the rounds not yet seen to end can lose
    first: Bets = {}
    last: Bets = {}

    def send() -> None:
        player.take(session, *waiting)
        waiting.clear()

    for bets in islice(sitting.bets, sitting.rounds):
        first = first or bets
        if waiting and (most_lost(bets) > session.bank - reserve - at_risk or len(waiting) >= _MOST_WAITING):
            send()
            at_risk = 0
        if most_lost(bets) > session.bank - reserve and most_lost(bets := first) > session.bank - reserve:
            break
        waiting += _dealing(player, sitting.manner, bets, last, rng)
        at_risk, last = at_risk + most_lost(bets), bets
        seats = [seat for seat, stakes in bets.items() if "ante" in stakes]
        if player.model.spec.table.decision_order == "any":
            rng.shuffle(seats)
        if sitting.deciding is Deciding.BEST and seats:
            send()
            if not (now := session.round) or not now.waiting:
                return
            at_risk = most_lost(bets)
            waiting += [decision(seat, player.model.is_worth_playing(now.cards[seat])) for seat in seats]
        else:
            waiting += [decision(seat, sitting.deciding is Deciding.PLAY) for seat in seats]
    send()


def _dealing(player: Player, manner: Manner, bets: Bets, last: Bets, rng: Random) -> list[Action]:
    """The actions that place the bets and deal, after a round on the `last` ones."""
    if player.model.chipless:
        return [deal_on(bets[0])]
    model, usable = player.model, player.model.actions - player.shunned
    cleared = [NEW_BET] if last and NEW_BET.do in model.actions else []
    if manner is Manner.BUTTONS and last:
        again = [[REBET]] * (REBET.do in usable) + [[*cleared, REPEAT, DEAL]] * (REPEAT.do in usable)
        if bets == last and again:
            return rng.choice(again)
        if DOUBLE.do in usable and bets == {seat: {w: 2 * n for w, n in own.items()} for seat, own in last.items()}:
            return [DOUBLE]
    placed = [action for seat, stakes in bets.items() for action in chips(stakes, seat)]
    if manner is Manner.STACKS and not model.betting.equal_to_ante:
        placed = [part for whole in placed for part in _stacked(whole, model.betting)]
    if manner is not Manner.FIDGETS:
        return [*cleared, *placed, DEAL]
    regrets = [[placed[0], control] for control in (UNDO, CLEAR) if control.do in usable] or [[]]
    too_late = [DEAL, *placed[: model.judges_each_chip]] if any("ante" in each for each in bets.values()) else []
    return [*cleared, *rng.choice(regrets), *placed, DEAL, *too_late]


def _stacked(whole: Action, betting: Betting) -> list[Action]:
    """The same bet in two chips, if each could be a bet by itself."""
    wager, amount = whole.wager or "", whole.amount or 0
    half = betting.nearest(amount // 2, wager)
    if amount - half not in betting.ranges[wager]:
        return [whole]
    return [chip(wager, part, whole.seat or 0) for part in (half, amount - half)]
