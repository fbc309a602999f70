"""What the refunds, rollbacks and failures among one round's transactions take back."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from tcpverify.sources.logs.rounds.words import NO_BET, ON_ANTE, ON_PLAY, Kind


class Transaction(NamedTuple):
    kind: int
    amount: int  # to the player; a refund's may have no sign
    bet: int
    failed: bool
    id: int  # 0 if it has none


class Doubt(IntEnum):
    """Why a round's transactions do not show what the wallet did, whatever they add up to."""

    NONE = 0
    FAILED_REFUND = 1
    FAILURE_TAKEN_BACK = 2
    DONE_THEN_FAILED = 3
    EMPTY_REFUND = 4


DOUBTS = {
    Doubt.FAILED_REFUND: "A refund in its round failed, and the log does not show that it was made later or not due.",
    Doubt.FAILURE_TAKEN_BACK: "A refund in its round takes back a transaction that failed, so neither may have moved.",
    Doubt.DONE_THEN_FAILED: "One of its round's transactions is given as done, and then as failed.",
    Doubt.EMPTY_REFUND: "A refund in its round has no amount, so the log does not show what it took back.",
}


class Refunded(NamedTuple):
    amounts: list[int]  # of each transaction, with its sign
    cancelled: list[int]  # the places of bets that were taken back from a round that went on without them
    called_off: bool
    unclear: bool  # some refund could be read in another way
    doubt: Doubt


def refunded(round_: list[Transaction], *, signed: bool, folded: bool, ended: bool) -> Refunded:
    """Takes a round's transactions in the order of play. `ended` says that the log shows how its hand ended.

    A bet of 5, a rollback of 5 and a bet of 5 are one stake of 5. A win of 10, a rollback of 10 and a win of 20 pay 20,
    whether or not the rollback has a sign.
    """
    amounts = [0 if each.failed else each.amount for each in round_]
    moved = [at for at, each in enumerate(round_) if each.kind in (Kind.BET, Kind.WIN) and amounts[at]]
    refunds = [at for at, each in enumerate(round_) if each.kind == Kind.VOID and amounts[at]]
    standing, returned, unclear, all_at_once = list(moved), dict[int, int](), False, False
    for at in refunds:
        refund = round_[at]
        fits = [other for other in standing if _undoes(refund, round_[other], signed=signed)]
        unclear |= len({round_[other].kind for other in fits}) > 1
        if fits:
            undone = max(fits, key=lambda other: (other < at, -abs(at - other)))
            amounts[at] = -round_[undone].amount
            standing.remove(undone)
            returned |= {undone: at} if round_[undone].kind == Kind.BET else {}
            continue
        all_at_once = True
        staked, won = (
            sum(abs(amounts[o]) for o in standing if round_[o].kind == kind) for kind in (Kind.BET, Kind.WIN)
        )
        if not signed and won:
            # One row for several: the wins, the round's net, or all that it moved. Or the stakes, or part of a win.
            meant = {won: -won, abs(staked - won): staked - won, staked + won: staked - won}
            meant.pop(staked, None)
            amounts[at], unclear = meant.get(refund.amount, refund.amount), unclear or refund.amount not in meant
    cancelled = [
        bet
        for bet, refund in returned.items()
        if (folded and round_[bet].bet == ON_PLAY and any(round_[o].bet == ON_ANTE for o in standing))
        or any(_goes_on(round_[bet], round_[o], later=o > bet, after_refund=o > refund) for o in standing)
    ]
    is_level = sum(amounts) == 0
    keeps_win = any(round_[at].kind == Kind.WIN for at in standing) and not (all_at_once and is_level)
    keeps_ante = any(round_[at].kind == Kind.BET and round_[at].bet in (ON_ANTE, NO_BET) for at in standing)
    # With the Ante unreturned on a hand that was played out, the refund is a payment and not the end of the round.
    stands = keeps_win or (ended and keeps_ante and not all_at_once)
    called_off = bool(refunds) and refunds[-1] > max(moved, default=-1) and not stands and not cancelled
    unclear |= bool(standing) and any(round_[at].bet not in (ON_ANTE, ON_PLAY) for at in returned.keys() - cancelled)
    doubts = _doubts(round_, is_void=called_off and is_level)
    return Refunded(amounts, cancelled, called_off, unclear, next(doubts, Doubt.NONE))


def _undoes(refund: Transaction, other: Transaction, *, signed: bool) -> bool:
    is_opposite = refund.amount == -other.amount if signed else abs(refund.amount) == abs(other.amount)
    return is_opposite and (refund.bet == other.bet or NO_BET in (refund.bet, other.bet))


def _goes_on(returned: Transaction, other: Transaction, *, later: bool, after_refund: bool) -> bool:
    """Whether a bet stands in place of one that was returned, or shows that it was returned before the deal.

    Bets that name no wager may be the Ante and the Play bet, so only a later one replaces another.
    """
    replaces = other.bet == returned.bet and (later or other.bet != NO_BET)
    return other.kind == Kind.BET and (replaces or (other.bet == ON_ANTE and after_refund))


def _doubts(round_: list[Transaction], *, is_void: bool) -> Iterator[Doubt]:
    made = set[tuple[int, int, int]]()
    for at, each in enumerate(round_):
        if not each.failed:
            made.add((each.id, each.kind, each.amount))
        elif each.id and (each.id, each.kind, each.amount) in made:
            yield Doubt.DONE_THEN_FAILED
        if each.kind != Kind.VOID or is_void:
            continue
        if each.failed:
            if not any(other._replace(failed=True, id=each.id) == each for other in round_ if not other.failed):
                yield Doubt.FAILED_REFUND
        elif not each.amount:
            yield Doubt.EMPTY_REFUND
        else:
            before = [other for other in round_[:at] if other.kind != Kind.VOID and _undoes(each, other, signed=False)]
            if before and before[-1].failed:
                yield Doubt.FAILURE_TAKEN_BACK
