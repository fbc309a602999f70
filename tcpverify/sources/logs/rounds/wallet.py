"""Joins a wallet's transactions into rounds, wherever in the log each one stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import scramble
from tcpverify.sources.logs.rounds.entries import Entries, Faults, Gap, RowCounts, joined
from tcpverify.sources.logs.rounds.gaps import Rules
from tcpverify.sources.logs.rounds.voids import as_voided
from tcpverify.sources.logs.rounds.words import FOLDED, NO_BET, PLAYED, UNSAID, Kind

MOST_TRANSACTIONS = 5_000_000  # all are held at once


class _Rounds:
    """Which rows make each round. Rounds are in the order of their first rows, since later ones follow the cards."""

    def __init__(self, keys: Array) -> None:
        self._order = np.argsort(keys, kind="stable")
        ordered = keys[self._order]
        self._starts = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
        self._by_first = np.argsort(self._order[self._starts])
        self.first = self._order[self._starts][self._by_first]
        self.of_row = np.empty(len(keys), np.int32)
        self.of_row[self._order] = np.repeat(np.argsort(self._by_first), np.diff(self._starts, append=len(keys)))

    def sum(self, column: Array) -> Array:
        return np.asarray(np.add.reduceat(column[self._order], self._starts, dtype=np.int64)[self._by_first])

    def max(self, column: Array) -> Array:
        return np.asarray(np.maximum.reduceat(column[self._order], self._starts)[self._by_first])

    def agreed(self, column: Array) -> tuple[Array, Array]:
        """Returns each round's value, and a mask of those whose rows give two. 0 says nothing."""
        value = self.max(column)
        return value, self.max((column != 0) & (column != value[self.of_row]))


class Wallet:
    def __init__(self, parts: Sequence[Entries], spoilt: Array, lost: int, rules: Rules | None) -> None:
        """`spoilt` has the round keys of unreadable rows, and `lost` counts those whose round is not known."""
        rows = joined(parts)
        assert rows.kind is not None
        assert rows.marked_void is not None
        self._rows, self._kind, self._rounds = rows, rows.kind, _rounds_of(rows)
        rounds = self._rounds
        self._file = np.repeat([part.file for part in parts], [len(part) for part in parts])[rounds.first]
        self._faults: Faults = [(np.isin(rows.round_key[rounds.first], spoilt), "A row of its round cannot be read.")]
        net, self._void = self._money()
        unclear = rounds.max(rows.marked_void) & ~self._void & (net != 0)
        self._void |= rounds.max(rows.marked_void)
        bets = rounds.sum(self._kind == Kind.BET)
        self._faults += [
            (bets == 0, "The log has no bet for its round."),
            (unclear, "It is marked void, but no transaction shows whether its amounts were taken back."),
        ]
        hands, undivided = self._hands(net)
        self._faults += [(marked & ~self._void, reason) for marked, reason in hands.omissions()]
        self._joined = replace(hands, gap=self._gaps(hands, bets, undivided, lost, rules) if rules else None)
        del self._rows, self._kind, self._rounds

    def rounds(self, file: int, counts: RowCounts, size: int) -> Iterator[Entries]:
        """Yields the rounds that begin in one file, so many at a time."""
        every = np.flatnonzero(self._file == file)
        for start in range(0, len(every), size):
            rows = every[start : start + size]
            some = replace(self._joined.take(rows), file=file, kind=self._void[rows])
            some = counts.without(some, [(marked[rows], reason) for marked, reason in self._faults])
            voided = some.take(np.flatnonzero(void := np.asarray(some.kind)))
            yield replace(some.take(np.flatnonzero(~void)), voided=as_voided(voided, voided.net))

    def _money(self) -> tuple[Array, Array]:
        """Returns all that each round moved, and a mask of those that end with a refund."""
        rounds, amount = self._rounds, self._rows.net
        bet, win, refund = (self._kind == kind for kind in (Kind.BET, Kind.WIN, Kind.VOID))
        if np.sign(amount[bet]).sum() <= 0:
            net = rounds.sum(amount)
        elif np.sign(amount[win]).sum() < 0:  # as the house sees it
            net = -rounds.sum(amount)
        else:  # without signs, so that a refund may take back a win as well as return a bet
            staked, won, back = (rounds.sum(amount * marked) for marked in (bet, win, refund))
            takes_win = (back != staked) & rounds.max(refund & (amount == rounds.max(amount * win)[rounds.of_row]))
            net = np.where(back == staked + won, 0, won - staked + np.where(takes_win, -back, back))
            net[(back == staked - won) & (back != 0)] = 0
        place = np.arange(1, len(amount) + 1)
        has_both = rounds.max(bet) & rounds.max(win)
        if np.sign(rounds.max(place * win) - rounds.max(place * bet))[has_both].sum() < 0:  # newest first
            place = place[::-1]
        return net, rounds.max(place * refund) > rounds.max(place * (~refund & (amount != 0)))

    def _hands(self, net: Array) -> tuple[Entries, Array]:
        """Returns the rounds, and a mask of those whose bets name no wager."""
        rows, rounds = self._rows, self._rounds
        decision, disagree = rounds.agreed(rows.decision)
        cards = []
        for hand in (rows.player, rows.dealer):
            disagree |= rounds.agreed(_numbered(hand))[1]
            shown = rounds.max(np.arange(len(hand)) * (hand[:, 0] != HIDDEN))
            cards.append(hand[np.maximum(shown, rounds.first)])
        self._faults.append((disagree, "The rows of its round disagree on the cards or the decision."))
        undivided = np.zeros(len(net), bool)
        if rows.bet is None:
            stakes = [rounds.max(np.abs(stake)) for stake in rows.stakes.T]
            play = None if rows.play is None else rounds.max(np.abs(rows.play))
        else:
            staked = np.abs(rows.net) * (self._kind == Kind.BET)
            *stakes, play = (rounds.sum(staked * (rows.bet == bet)) for bet in range(len(WAGERS) + 1))
            undivided = (unnamed := rounds.sum(staked * (rows.bet == NO_BET))) > 0
            half = unnamed // 2 * ((decision == PLAYED) & (play == 0))
            stakes[0], play = stakes[0] + unnamed - half, play + half
        if play is not None:  # no Play bet is a fold, unless the log cannot tell one bet from another
            implied = np.where(play > 0, PLAYED, np.where(undivided, UNSAID, FOLDED))
            decision = np.where(decision == UNSAID, implied, decision)
        folded = (stakes[0] != 0) & (decision == FOLDED)
        hands = replace(rows.take(rounds.first), player=cards[0], dealer=cards[1], stakes=np.stack(stakes).T)
        return replace(hands, net=net, play=play, decision=decision, folded=folded, gap=None), undivided

    def _gaps(self, hands: Entries, bets: Array, undivided: Array, lost: int, rules: Rules) -> Array:
        rows, rounds, gap = self._rows, self._rounds, np.zeros(len(hands), np.uint8)
        sound = ~np.logical_or.reduce([self._void, *(marked for marked, _ in self._faults)])
        broken = np.zeros(len(hands), bool)
        for some in np.array_split(np.flatnonzero(sound), 1 + len(hands) // 100_000):
            broken[some] = rules.broken_by(hands.take(some))
        # How far apart a round's rows stand says how near to the edge one may have been parted.
        last = rounds.max(np.arange(len(rows)))
        reach = max(1, int(np.quantile(last - rounds.first, 0.99, method="higher")))
        at_edge = (rounds.first < reach) | (last >= len(rows) - reach)
        gap[at_edge & (~rounds.max(self._kind == Kind.WIN) | (bets < bets.max()))] = Gap.EDGE
        if broken.sum() <= lost:
            gap[broken] = Gap.LOST_ROW
        if (doubted := np.flatnonzero(broken & undivided)).size:
            step = int(np.gcd.reduce(rows.net[self._kind == Kind.BET]))
            if rules.shows_side_bets(hands.take(doubted), step // 2 if step % 2 == 0 else step):
                gap[doubted] = Gap.SPLIT
        return gap if rows.gap is None else np.where(rounds.max(rows.gap) == Gap.CUT, Gap.CUT, gap)


def _numbered(hand: Array) -> Array:
    """Returns a number for each hand, whatever the order of its cards; 0 for one that is not shown."""
    return np.asarray((np.sort(hand).astype(np.int32) + 1) @ np.array([1, 1 << 8, 1 << 16]) * (hand[:, 0] != HIDDEN))


def _rounds_of(rows: Entries) -> _Rounds:
    """Seats of one round are told apart by account and seat, and by their cards if every row shows them."""
    keys = rows.round_key
    for column in (rows.account, rows.seat, rows.currency):
        keys = keys if column is None else scramble(keys) ^ column.astype(np.uint64)
    rounds, hand = _Rounds(keys), _numbered(rows.player)
    seats = rounds.agreed(hand)[1] & ~rounds.max(hand == 0)
    return _Rounds(scramble(keys) ^ (hand * seats[rounds.of_row]).astype(np.uint64)) if seats.any() else rounds
