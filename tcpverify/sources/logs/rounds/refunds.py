"""What the refunds and rollbacks among one round's transactions take back."""

from typing import NamedTuple

from tcpverify.sources.logs.rounds.words import NO_BET, Kind


class Transaction(NamedTuple):
    kind: int
    amount: int  # to the player; a refund's may have no sign
    bet: int


class Refunded(NamedTuple):
    amounts: list[int]  # of each transaction, with its sign
    cancelled: list[int]  # the places of bets that were taken back while another stood in their stead
    called_off: bool  # it ends with a refund, and keeps no win or no stake
    keeps_win: bool
    unclear: bool  # some refund could be read in another way


def refunded(round_: list[Transaction], *, signed: bool) -> Refunded:
    """Takes a round's transactions in the order of play.

    A bet of 5, a rollback of 5 and a bet of 5 are one stake of 5. A win of 10, a rollback of 10 and a win of 20 pay 20,
    whether or not the rollback has a sign.
    """
    amounts, unclear, all_at_once = [each.amount for each in round_], False, False
    standing = [at for at, each in enumerate(round_) if each.kind in (Kind.BET, Kind.WIN) and each.amount]
    refunds, returned = [at for at, each in enumerate(round_) if each.kind == Kind.VOID], []
    for at in refunds:
        refund = round_[at]
        fits = [other for other in standing if _undoes(refund, round_[other], signed=signed)]
        unclear |= len({round_[other].kind for other in fits}) > 1
        if fits:
            undone = max(fits, key=lambda other: (other < at, -abs(at - other)))
            amounts[at] = -round_[undone].amount
            standing.remove(undone)
            returned += [undone] * (round_[undone].kind == Kind.BET)
            continue
        all_at_once = True
        staked, won = (
            sum(abs(amounts[o]) for o in standing if round_[o].kind == kind) for kind in (Kind.BET, Kind.WIN)
        )
        if not signed and won and refund.amount != staked:
            # One row for several: the wins, the round's net, or all that it moved.
            meant = {won: -won, abs(staked - won): staked - won, staked + won: staked - won}
            amounts[at], unclear = meant.get(refund.amount, refund.amount), unclear or refund.amount not in meant
    moved = [at for at, amount in enumerate(amounts) if amount and at not in refunds]
    staked = -sum(amounts[at] for at in moved if round_[at].kind == Kind.BET)
    keeps_win = any(round_[at].kind == Kind.WIN for at in standing) and not (all_at_once and sum(amounts) == 0)
    called_off = refunds[-1] > max(moved, default=-1) and (
        not keeps_win or sum(amounts[at] for at in refunds) == staked
    )
    again = [at for at in returned if any(_stands_for(round_[at], round_[o], later=o > at) for o in standing)]
    unclear |= any(round_[at].bet == NO_BET for at in returned) and bool(standing)
    return Refunded(amounts, again, called_off and not again, keeps_win, unclear)


def _undoes(refund: Transaction, other: Transaction, *, signed: bool) -> bool:
    is_opposite = refund.amount == -other.amount if signed else abs(refund.amount) == abs(other.amount)
    return is_opposite and (refund.bet == other.bet or NO_BET in (refund.bet, other.bet))


def _stands_for(returned: Transaction, other: Transaction, *, later: bool) -> bool:
    """Bets that name no wager may be the Ante and the Play bet, so only a later one replaces another."""
    return other.kind == Kind.BET and other.bet == returned.bet and (later or other.bet != NO_BET)
